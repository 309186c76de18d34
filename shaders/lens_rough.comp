// Shades the rough cells from the pool. A ray's footprint is the way to its neighbours' ends.
#define ARGS LatticeArgs
#include "lens_shade.glsl"

THREADS(LIST_THREADS);
BUFFER(POOL_BUFFER, readonly, uvec4 pool[]);

// The way to a neighbour that saw the same image, or zero if neither did.
vec3 footprint(int slot, int along, int stride, uvec4 end)
{
	uvec4 before = pool[along > 0 ? slot - stride : slot + stride];
	uvec4 after = pool[along < CELL - 1 ? slot + stride : slot - stride];
	uvec4 neighbor = after.w == end.w ? after : before;
	vec3 place = uintBitsToFloat(end.xyz);
	bool alike = neighbor.w == end.w || (hit_in(int(end.w)) == HIT_SKY && hit_in(int(neighbor.w)) == HIT_SKY);
	return alike ? uintBitsToFloat(neighbor.xyz) - place : vec3(0);
}

void main()
{
	int thread = int(gl_GlobalInvocationID.x), index = thread / CELL_PIXELS, within = thread % CELL_PIXELS;
	if (index >= heads[LIST_ROUGH].count)
		return;
	ivec2 in_cell = ivec2(within % CELL, within / CELL), pixel = corner_of(listed_cell(LIST_ROUGH, index)) + in_cell;
	int slot = pool_start(index) + within;
	uvec4 end = pool[slot];
	int hit = hit_in(int(end.w));
	if (HAS(ONLY_GEOMETRY)) {
		add_geometry(pixel, hit == HIT_SPHERE ? unpack_unit(end.x) : uintBitsToFloat(end.xyz), LIST_ROUGH);
		return;
	}

	Footprint seen =
	    Footprint(uintBitsToFloat(end.xyz), footprint(slot, in_cell.x, 1, end), footprint(slot, in_cell.y, CELL, end));
	// With no neighbour one way, the footprint is taken to be round; with none at all, to be unlensed.
	vec3 normal = hit == HIT_SKY ? seen.place : vec3(0, 0, 1);
	if (seen.dx == vec3(0))
		seen.dx = seen.dy == vec3(0) ? view.pixel * cross(seen.place, vec3(0.6, 0, 0.8)) : cross(normal, seen.dy);
	if (seen.dy == vec3(0))
		seen.dy = cross(normal, seen.dx);

	Photon arriving = photon_from(view.camera, aim_at(pixel + sample_offset));
	bool left_to_ring = (listed[LIST_ROUGH * band_cells + index] & ON_RING) != 0 && is_photon_ring(int(end.w));
	Sight sight = see_hole();
	if (hit == HIT_SKY)
		sight = see_sky(seen, arriving);
	else if (HAS(WITH_HOLE) && hit == HIT_DISK && !left_to_ring)
		sight = see_disk(seen, arriving);
	else if (HAS(WITH_SPHERES) && hit == HIT_SPHERE)
		sight = see_sphere(int(end.w) / 4, unpack_unit(end.x), unpack_unit(end.y), arriving);
	add_sample(pixel, sight);
}
