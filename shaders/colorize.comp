// Channel args.x through its colour map, over the range amounts.xy. It is transparent where there is no value,
// and in any rows that the picture has beyond the channel's.
#include "colormap.glsl"

THREAD_PER_PIXEL;
TEXTURE(0, values);
OUTPUT(0, picture);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(picture)))
		return;
	vec4 color = vec4(0);
	if (!outside(pixel, textureSize(values, 0))) {
		float value = texelFetch(values, pixel, 0).r;
		if ((floatBitsToUint(value) & 0x7fffffffu) <= 0x7f800000u)
			color = vec4(channel_color(args.x, value, amounts.xy), 1);
	}
	imageStore(picture, pixel, color);
}
