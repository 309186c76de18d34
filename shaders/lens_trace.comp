// Traces rays and stores where they end, with no shading. With NO_LIST it traces the lattice's nodes. With LIST_TRACED
// it fills the G-buffer, with the ray through the centre of each pixel of the traced tiles.
#include "lens_lattice.glsl"

THREAD_PER_PIXEL; // LIST_THREADS in all
LAYERED_OUTPUT(RESULT_IMAGE, hits);

void main()
{
	ivec2 at = THIS_PIXEL;
	if (args.list == LIST_TRACED ? !find_traced_pixel(at) : out_of_bounds(at, lattice_size()))
		return;
	vec2 point = args.list == LIST_TRACED ? band_to_picture(at) + 0.5 : vec2(band_to_picture(NODE_SPACING * at));
	HitRecord record = trace_camera_ray(camera_ray(point));
	imageStore(hits, ivec3(at, END_LAYER), pack_end(record));
	if (HAS(WITH_TRANSLUCENCY))
		imageStore(hits, ivec3(at, TRANSLUCENT_LAYER), pack_translucent_layer(record));
}
