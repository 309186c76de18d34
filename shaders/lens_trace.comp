// Traces one sample of every pixel in the rough cells, into the pool.
#define ARGS LatticeArgs
#include "lens_lattice.glsl"

THREADS(LIST_THREADS);
BUFFER(POOL_BUFFER, writeonly, uvec4 pool[]);

void main()
{
	int thread = int(gl_GlobalInvocationID.x), index = thread / CELL_PIXELS, within = thread % CELL_PIXELS;
	if (index >= heads[LIST_ROUGH].count || (args.traced_before != 0 && pool_holds_all()))
		return;
	ivec2 pixel = corner_of(listed_cell(LIST_ROUGH, index)) + ivec2(within % CELL, within / CELL);
	End end = trace(aim_at(pixel + sample_offset));
	uvec3 place = floatBitsToUint(place_of(end));
	if (HAS(WITH_SPHERES) && end.hit == HIT_SPHERE)
		place = uvec3(pack_unit(end.contact.normal), pack_unit(end.contact.heading), 0);
	pool[pool_start(index) + within] = uvec4(place, signature_of(end));
}
