// A channel through its colour map. It is transparent where there is no value, and in any
// rows that the picture has beyond the channel's.
#define ARGS ColorizeArgs
#include "base_colormap.glsl"

THREAD_PER_PIXEL;
LAYERED_TEXTURE(SOURCE_TEXTURE, values);
OUTPUT(RESULT_IMAGE, picture);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(picture)))
		return;
	vec4 color = vec4(0);
	if (!outside(pixel, textureSize(values, 0).xy)) {
		float value = texelFetch(values, ivec3(pixel, args.layer), 0).r;
		vec3 scaled = vec3(value, args.low, args.high);
		scaled = args.logarithmic != 0 ? log2(max(scaled, 2e-38)) : scaled;
		if (is_not_nan(value))
			color = vec4(mapped_color(scaled.x, scaled.yz, args.map), 1);
	}
	imageStore(picture, pixel, color);
}
