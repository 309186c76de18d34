// Shades the rough cells from the pool, but for their spheres. A ray's footprint is the way to its neighbours' ends.
#define ARGS LatticeArgs
#include "lens_pool.glsl"

// The sky is one image, however a ray came to it; the disk is one whether or not it is veiled.
vec4 end_at(int slot)
{
	int signature = int(pool[slot].w);
	return vec4(uintBitsToFloat(pool[slot].xyz),
	            hit_in(signature) == HIT_SKY ? HIT_SKY : hit_in(signature) + 4 * crossings_in(signature));
}

void main()
{
	Sample own;
	if (!find_sample(int(gl_GlobalInvocationID.x), own))
		return;
	int signature = int(pool[own.slot].w), hit = hit_in(signature);
	if (HAS(ONLY_GEOMETRY))
		add_geometry(own.pixel, hit == HIT_SPHERE ? normal_in(pool[own.slot]) : end_at(own.slot).xyz, LIST_ROUGH);
	if (HAS(ONLY_GEOMETRY) || hit == HIT_SPHERE)
		return;

	ivec4 near = neighbors_of(own);
	vec4 end = end_at(own.slot), around[4] = {end_at(near.x), end_at(near.y), end_at(near.z), end_at(near.w)};
	Footprint seen = footprint_from(own, end, around, hit == HIT_SKY ? end.xyz : vec3(0, 0, 1), 0.3);
	bool left_to_ring = own.ring_slot >= 0 && is_photon_ring(signature);
	Sight sight = see_hole();
	if (hit == HIT_SKY && !left_to_ring) {
		vec3 starlight =
		    background_stars(normalize(seen.place), seen.dx, seen.dy, sample_offset(args.sample_number) - 0.5);
		sight = Sight(sky_tint(own.arriving) * (lensed_sky(seen) + starlight), HUGE);
	} else if (HAS(WITH_HOLE) && hit == HIT_DISK && !left_to_ring) {
		sight = through_disk(sight, seen, own.arriving);
	}
	add_sample(own, sight);
}
