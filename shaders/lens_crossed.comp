// Lists the pixels that the photon ring crosses, and clears the rest of their cells in the ring's buffer.
#define ARGS LatticeArgs
#include "lens_append.glsl"
#include "lens_ring.glsl"

vec4 middle_ray(ivec2 pixel)
{
	int slot = slot_at(pixel);
	return vec4(spot_at(max(slot, 0), false).xyz, signature_at(slot));
}

bool is_crossed(ivec2 pixel)
{
	vec4 own = middle_ray(pixel);
	bool differs = false, near = false;
	for (int around = 0; around < 9; around++) {
		vec4 other = middle_ray(pixel + ivec2(around % 3, around / 3) - 1);
		differs = differs || differ(own, other, 4 * WIDE);
		near = near || is_photon_ring(int(other.w)) || hit_in(int(other.w)) == HIT_HOLE;
	}
	return differs && near;
}

void main()
{
	int slot = int(gl_GlobalInvocationID.x), list = -1;
	if (slot < min(heads[LIST_RING].count, args.ring_room) * CELL_PIXELS) {
		ring[slot] = vec4(0);
		list = is_crossed(ring_pixel(slot)) ? LIST_CROSSED : -1;
	}
	int place = append_to(list);
	if (list >= 0)
		listed[listed_pixel_at(list, place)] = slot;
}
