// Clears a picture and does nothing else: the benchmark times it to find the memory bandwidth limit on a frame.
#include "base.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, picture);

void main()
{
	if (!out_of_bounds(THIS_PIXEL, imageSize(picture)))
		imageStore(picture, THIS_PIXEL, vec4(0, 0, 0, 1));
}
