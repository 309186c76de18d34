// Shades the rough cells' pixels as if the lens were linear about their middle rays, but for those that met a sphere.
#define ARGS LatticeArgs
#include "lens_linear.glsl"
#include "lens_rough.glsl"

void shade(int slot, ivec2 pixel, int signature)
{
	Middle middle;
	middle.on_sky = hit_in(signature) == HIT_SKY, middle.on_disk = HAS(WITH_HOLE) && hit_in(signature) == HIT_DISK;
	middle.translucent = middle.seen = footprint_near(slot, spot_at(slot, false), false);
	middle.starlight = rough_starlight(signature, slot, middle.seen, vec2(0));
	middle.veiled = HAS(WITH_TRANSLUCENCY) && veils[slot].w != 0;
	if (middle.veiled)
		middle.translucent = footprint_near(slot, veils[slot], true);
	Photon arriving = photon_at_camera(camera_ray(pixel + 0.5));
	store_sight(pixel, mean_of_samples(middle, arriving, 0, view.samples > SAMPLES_AT_ONCE ? 1 : view.samples));
}

void main()
{
	int slot = int(gl_GlobalInvocationID.x);
	if (!is_shown(slot))
		return;
	uvec4 end = pool[slot];
	bool on_sphere = hit_in(int(end.w)) == HIT_SPHERE;
	if (HAS(ONLY_GEOMETRY))
		add_geometry(rough_pixel(slot), on_sphere ? normal_in(end) : spot_of(end).xyz, LIST_ROUGH);
	else if (!on_sphere)
		shade(slot, rough_pixel(slot), int(end.w));
}
