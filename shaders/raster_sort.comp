// Orders the spheres from back to front, by Batcher's bitonic network. In this form
// every comparison faces the same way, so places past the end can be left out, and any count works.
#define ARGS SortArgs
#include "base.glsl"
#include "scene_world.h"

const int SORT_THREADS = 256;
THREADS(SORT_THREADS);
BUFFER(SPHERES_BUFFER, readonly, GpuSphere spheres[]);
BUFFER(ORDER_BUFFER, coherent, Ranked order[]);

// Compares each place with the one whose index differs from it in the bits of `mask`.
void exchange(int mask)
{
	memoryBarrierBuffer();
	barrier();
	for (int place = int(gl_LocalInvocationID.x); place < args.count; place += SORT_THREADS) {
		int partner = place ^ mask;
		if (partner > place && partner < args.count && order[place].farness < order[partner].farness) {
			Ranked nearer = order[place];
			order[place] = order[partner];
			order[partner] = nearer;
		}
	}
}

void main()
{
	// The length of a tangent, squared, puts spheres of any sizes in the right order; the centre's distance does not.
	for (int sphere = int(gl_LocalInvocationID.x); sphere < args.count; sphere += SORT_THREADS) {
		vec4 shape = spheres[sphere].shape;
		order[sphere] =
		    Ranked(abs(length2(shape.xyz - vec3(args.eye_x, args.eye_y, args.eye_z)) - square(shape.w)), sphere);
	}
	for (int run = 2; run < 2 * args.count; run *= 2) {
		exchange(run - 1);
		for (int gap = run / 4; gap > 0; gap /= 2)
			exchange(gap);
	}
}
