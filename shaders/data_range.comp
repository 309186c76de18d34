// Finds the least and greatest finite value in each column of a channel, over some of its rows.
#define ARGS RangeArgs
#include "base.glsl"

THREADS(RANGE_THREADS);
LAYERED_TEXTURE(SOURCE_TEXTURE, values);
BUFFER(RESULT_BUFFER, writeonly, vec2 ranges[]);

const float FLOAT_MAX = 3.4e38;

void main()
{
	int x = int(gl_GlobalInvocationID.x);
	if (x >= textureSize(values, 0).x)
		return;
	vec2 range = vec2(FLOAT_MAX, -FLOAT_MAX);
	for (int y = args.first_row; y < args.first_row + args.row_count; y++) {
		float value = texelFetch(values, ivec3(x, y, args.layer), 0).r;
		if (is_not_nan(value) && abs(value) < FLOAT_MAX)
			range = vec2(min(range.x, value), max(range.y, value));
	}
	ranges[x] = range;
}
