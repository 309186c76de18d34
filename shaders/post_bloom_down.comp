// Halves the picture under the weights 1 3 3 1, to which every pixel gives the same total wherever it falls: no
// energy is lost, and a moving star does not flicker.
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, halved);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (!outside(pixel, imageSize(halved)))
		imageStore(halved, pixel, blend_four(source, scaled_into(source, pixel + 0.5, imageSize(halved).x, 2.), 0.75));
}
