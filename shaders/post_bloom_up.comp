// Keeps a share of a level, and adds a share of the level half its size.
#define ARGS BloomArgs
#include "post.glsl"

THREAD_PER_PIXEL;
ACCUMULATOR(RESULT_IMAGE, level);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (!outside(pixel, imageSize(level)))
		imageStore(level, pixel,
		           args.own_share * imageLoad(level, pixel) +
		               args.share_below *
		                   blend_four(source, scaled_into(source, pixel + 0.5, imageSize(level).x, 0.5), 0.5));
}
