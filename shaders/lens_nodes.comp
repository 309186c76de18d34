// Traces the lattice's nodes, as if there were no spheres, and empties the lists.
#define ARGS LatticeArgs
#include "lens_lattice.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, new_nodes);

void main()
{
	ivec2 node = THIS_PIXEL;
	if (node == ivec2(0))
		for (int list = 0; list < LIST_COUNT; list++)
			heads[list] = ListHead(0,
			                       list == LIST_RING   ? CELL_PIXELS * RING_NODES / LIST_THREADS
			                       : list == LIST_RAYS ? min(view.samples, SAMPLES_AT_ONCE)
			                                           : 1,
			                       1, 0);
	if (outside(node, 2 * ivec2(args.cells_across, args.cells_down) + 1))
		return;
	End end = trace(aim_at(NODE_SPACING * node + ivec2(0, args.band_top)));
	imageStore(new_nodes, node, vec4(place_of(end), signature_of(end)));
	if (HAS(WITH_VEIL))
		imageStore(new_nodes, node + 2 * veil_of(ivec2(0)), vec4(end.veil.xyz, signature_of(end)));
}
