// Shows a channel through its colour map. A pixel is transparent where the value is NaN, and in the rows below the
// channel that are left for a colour bar.
#define ARGS ColorizeArgs
#include "base_colormap.glsl"

THREAD_PER_PIXEL;
LAYERED_TEXTURE(SOURCE_TEXTURE, values);
OUTPUT(RESULT_IMAGE, picture);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (out_of_bounds(pixel, imageSize(picture)))
		return;
	vec4 color = vec4(0);
	if (!out_of_bounds(pixel, textureSize(values, 0).xy)) {
		float value = texelFetch(values, ivec3(pixel, args.layer), 0).r;
		vec3 value_and_range = vec3(value, args.low, args.high);
		if (args.logarithmic != 0)
			value_and_range = log2(max(value_and_range, 2e-38)); // the least normal float, rounded up
		if (is_not_nan(value))
			color = vec4(mapped_color(value_and_range.x, value_and_range.yz, args.map), 1);
	}
	imageStore(picture, pixel, color);
}
