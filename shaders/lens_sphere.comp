// Shades one list of the middle rays that met a sphere.
#define ARGS LatticeArgs
#include "lens_rough.glsl"

void main()
{
	int index = int(gl_GlobalInvocationID.x);
	if (index >= heads[args.list].count)
		return;
	int slot = listed[listed_pixel_at(args.list, index)];
	ivec2 pixel = rough_pixel(slot);
	Photon arriving = photon_at_camera(camera_ray(pixel + 0.5));
	Sight sight = see_sphere(pool[slot], pixel + 0.5, arriving);
	if (HAS(WITH_TRANSLUCENCY) && veils[slot].w != 0)
		sight = through_disk(sight, footprint_near(slot, veils[slot], true), arriving);
	store_sight(pixel, sight);
}
