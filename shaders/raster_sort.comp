// Sorts the spheres from back to front, so that the impostors' anti-aliased edges blend correctly. It is a bitonic sort
// (Batcher 1968) in one workgroup. Every comparison faces the same way, so the count need not be a power of two.
#define ARGS SortArgs
#include "base.glsl"
#include "scene_world.h"

const int SORT_THREADS = 256;
THREADS(SORT_THREADS);
BUFFER(SPHERES_BUFFER, readonly, GpuSphere spheres[]);
BUFFER(ORDER_BUFFER, coherent, SortEntry order[]);

// One stage of the sorting network: orders each pair of entries whose indices differ in the bits of `mask`.
void compare_and_swap(int mask)
{
	memoryBarrierBuffer();
	barrier();
	for (int index = int(gl_LocalInvocationID.x); index < args.count; index += SORT_THREADS) {
		int partner = index ^ mask;
		if (partner > index && partner < args.count && order[index].depth_key < order[partner].depth_key) {
			SortEntry nearer = order[index];
			order[index] = order[partner];
			order[partner] = nearer;
		}
	}
}

void main()
{
	// The key is the squared length of a tangent from the eye, which geometers call the power of a point. Unlike the
	// distance to the centre, it puts spheres of any sizes in visibility order.
	for (int sphere = int(gl_LocalInvocationID.x); sphere < args.count; sphere += SORT_THREADS) {
		vec4 shape = spheres[sphere].shape;
		order[sphere] =
		    SortEntry(abs(length2(shape.xyz - vec3(args.eye_x, args.eye_y, args.eye_z)) - square(shape.w)), sphere);
	}
	for (int run = 2; run < 2 * args.count; run *= 2) {
		compare_and_swap(run - 1);
		for (int gap = run / 4; gap > 0; gap /= 2)
			compare_and_swap(gap);
	}
}
