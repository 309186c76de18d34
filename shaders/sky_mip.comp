// Makes one mip level of the sky from the level before. Texels are weighted by solid angle, so the last level, of one
// texel, is the sky's mean radiance.
#define ARGS SkyLevelArgs
#include "sky_equirect.glsl"

THREAD_PER_PIXEL;
TEXTURE(SKY_TEXTURE, sky);
OUTPUT(RESULT_IMAGE, mip);

const float MAX_HALF_FLOAT = 65504;

void main()
{
	ivec2 pixel = THIS_PIXEL, size = imageSize(mip);
	if (out_of_bounds(pixel, size))
		return;
	vec4 power = integrate_sky_cell(sky, args.sky_level, pixel, size).power;
	imageStore(mip, pixel, vec4(min(power.rgb / power.a, MAX_HALF_FLOAT), 1));
}
