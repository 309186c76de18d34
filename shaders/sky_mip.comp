// A level of the sky from the one before, by solid angle. The last, of one texel, is the sky's mean.
#define ARGS SkyLevelArgs
#include "sky_patch.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, smaller);

void main()
{
	ivec2 pixel = THIS_PIXEL, size = imageSize(smaller);
	if (outside(pixel, size))
		return;
	vec4 power = sky_patch(pixel, size, args.sky_level).power;
	imageStore(smaller, pixel, vec4(min(power.rgb / power.a, 65504.), 1));
}
