// Keeps amounts.x of a level, and adds amounts.y of the level half its size.
#include "look.glsl"

THREAD_PER_PIXEL;
ACCUMULATOR(0, level);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (!outside(pixel, imageSize(level)))
		imageStore(level, pixel,
		           amounts.x * imageLoad(level, pixel) + amounts.y * blend_four(source, (pixel + 0.5) / 2, 0.5));
}
