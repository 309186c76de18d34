// The fastest velocity in each block of args.xy pixels, and args.z more on every side. Along, down and then
// round, it gives motion blur's tile-max and neighbour-max.
#include "look.glsl"

THREAD_PER_PIXEL;
OUTPUT(0, fastest);

void main()
{
	ivec2 block = THIS_PIXEL;
	if (outside(block, imageSize(fastest)))
		return;
	vec2 best = vec2(0);
	for (int y = -args.z; y < args.y + args.z; y++)
		for (int x = -args.z; x < args.x + args.z; x++) {
			vec2 velocity = fetch(source, block * args.xy + ivec2(x, y)).xy;
			best = dot(velocity, velocity) > dot(best, best) ? velocity : best;
		}
	imageStore(fastest, block, vec4(best, 0, 0));
}
