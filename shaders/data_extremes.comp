// The least and greatest finite value in each column of a channel.
#define ARGS ColorizeArgs
#include "base.glsl"

THREADS(GROUP_WIDTH *GROUP_HEIGHT);
LAYERED_TEXTURE(SOURCE_TEXTURE, values);
BUFFER(RESULT_BUFFER, writeonly, vec2 extremes[]);

const float LARGEST = 3.4e38;

void main()
{
	ivec2 size = textureSize(values, 0).xy;
	int x = int(gl_GlobalInvocationID.x);
	if (x >= size.x)
		return;
	vec2 range = vec2(LARGEST, -LARGEST);
	for (int y = 0; y < size.y; y++) {
		float value = texelFetch(values, ivec3(x, y, args.layer), 0).r;
		if (is_not_nan(value) && abs(value) < LARGEST)
			range = vec2(min(range.x, value), max(range.y, value));
	}
	extremes[x] = range;
}
