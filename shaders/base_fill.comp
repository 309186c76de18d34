// Only writes the pixels: the benchmark's measure of the device's own limit.
#include "base.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, picture);

void main()
{
	if (!outside(THIS_PIXEL, imageSize(picture)))
		imageStore(picture, THIS_PIXEL, vec4(0, 0, 0, 1));
}
