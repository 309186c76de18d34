// One step down or up the bloom pyramid, after Jimenez (2014). Both directions filter the source with four bilinear
// taps, so they share one pipeline. Every texel of the source gets the same total weight: no energy is lost, and a
// moving star does not flicker.
#define ARGS BloomArgs
#include "post.glsl"

THREAD_PER_PIXEL;
ACCUMULATOR(RESULT_IMAGE, level);

void main()
{
	ivec2 pixel = THIS_PIXEL, size = imageSize(level);
	if (out_of_bounds(pixel, size))
		return;
	vec4 sum =
	    args.source_weight * four_taps(source, scale_point(pixel + 0.5, size.x, source, args.scale), args.spread);
	if (args.own_weight > 0)
		sum += args.own_weight * imageLoad(level, pixel);
	imageStore(level, pixel, sum);
}
