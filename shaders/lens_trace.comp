// Traces rays and stores where they end, with no shading. With NO_LIST it traces the lattice's nodes. With LIST_TRACED
// it fills the G-buffer, with the ray through the centre of each pixel of the traced tiles.
#include "lens_lattice.glsl"

THREAD_PER_PIXEL; // LIST_THREADS in all
OUTPUT(RESULT_IMAGE, new_nodes_texture);
BUFFER(NEW_NODES_BUFFER, writeonly, vec4 new_nodes_buffer[]);
LAYERED_OUTPUT(GBUFFER_IMAGE, new_gbuffer);

void store_layer(ivec2 at, int layer, vec4 value)
{
	if (args.list == LIST_TRACED)
		imageStore(new_gbuffer, ivec3(at, layer), value);
	else if (ON_SOFTWARE != 0)
		imageStore(new_nodes_texture, array_texel(node_index(at, layer)), value);
	else
		new_nodes_buffer[node_index(at, layer)] = value;
}

void main()
{
	ivec2 at = THIS_PIXEL;
	if (args.list == LIST_TRACED ? !find_traced_pixel(at) : out_of_bounds(at, lattice_size()))
		return;
	vec2 point = args.list == LIST_TRACED ? band_to_picture(at) + 0.5 : vec2(band_to_picture(NODE_SPACING * at));
	HitRecord record = trace_camera_ray(camera_ray(point));
	store_layer(at, END_LAYER, pack_end(record));
	if (HAS(WITH_TRANSLUCENCY))
		store_layer(at, TRANSLUCENT_LAYER, pack_translucent_layer(record));
}
