// Traces the lattice's nodes, as if there were no spheres.
#define ARGS LatticeArgs
#include "lens_lattice.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, nodes_image);
BUFFER(NEW_NODES_BUFFER, writeonly, vec4 new_nodes[]);

void store_node(ivec2 node, vec4 entry)
{
	if (ON_SOFTWARE != 0)
		imageStore(nodes_image, in_array(node_index(node)), entry);
	else
		new_nodes[node_index(node)] = entry;
}

void main()
{
	ivec2 node = THIS_PIXEL;
	if (outside(node, 2 * ivec2(args.cells_across, args.cells_down) + 1))
		return;
	HitRecord end = trace_camera_ray(camera_ray(NODE_SPACING * node + ivec2(0, args.band_top)));
	store_node(node, vec4(place_of(end), path_signature(end)));
	if (HAS(WITH_TRANSLUCENCY))
		store_node(node + 2 * veil_of(ivec2(0)), vec4(end.translucent.xyz, path_signature(end)));
}
