// What the photon ring's passes share. A pixel's slot is its count through the cells on the ring's list.
#pragma once

#include "lens_pool.glsl"

BUFFER(RING_BUFFER, writeonly, vec4 ring[]); // w is 1 in the pixels that it crosses, and 0 in the rest

const float WIDE = 0.03; // of a gap, on the sky

ivec2 ring_pixel(int slot)
{
	return corner_of(listed_cell(LIST_RING, slot / CELL_PIXELS)) + in_cell(slot);
}

// Between two rays, each a place and a signature, there is more to see.
bool differ(vec4 one, vec4 two, const float widest)
{
	int hit = hit_in(int(one.w));
	if (hit == HIT_HOLE && hit_in(int(two.w)) == HIT_HOLE)
		return false;
	return one.w != two.w || (is_photon_ring(int(one.w)) && (hit == HIT_DISK || distance(one.xyz, two.xyz) > widest));
}
