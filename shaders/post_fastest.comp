// The fastest velocity in each tile, and a margin on every side. Along, down and then
// round, it gives motion blur's tile-max and neighbour-max.
#define ARGS TileArgs
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, fastest);

void main()
{
	ivec2 block = THIS_PIXEL;
	if (outside(block, imageSize(fastest)))
		return;
	vec2 best = vec2(0);
	for (int y = -args.margin; y < args.height + args.margin; y++)
		for (int x = -args.margin; x < args.width + args.margin; x++) {
			vec2 velocity = fetch(source, block * ivec2(args.width, args.height) + ivec2(x, y)).xy;
			best = dot(velocity, velocity) > dot(best, best) ? velocity : best;
		}
	imageStore(fastest, block, vec4(best, 0, 0));
}
