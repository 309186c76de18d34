// Traces one sample of every pixel in the rough cells, into the pool.
#define ARGS LatticeArgs
#include "lens_lattice.glsl"

THREADS(LIST_THREADS);
BUFFER(POOL_BUFFER, writeonly, uvec4 pool[]);
BUFFER(VEILS_BUFFER, writeonly, vec4 veils[]);

void main()
{
	int thread = int(gl_GlobalInvocationID.x), index = thread / CELL_PIXELS, within = thread % CELL_PIXELS;
	if (index >= heads[LIST_ROUGH].count || (args.traced_before != 0 && pool_holds_all()))
		return;
	ivec2 pixel = corner_of(listed_cell(LIST_ROUGH, index)) + ivec2(within % CELL, within / CELL);
	End end = trace(aim_at(pixel + sample_offset(args.sample_number)));
	uvec3 place = floatBitsToUint(place_of(end));
	if (HAS(WITH_SPHERES) && end.hit == HIT_SPHERE)
		place = uvec3(floatBitsToUint(folded(end.contact.normal)), packSnorm2x16(folded(end.contact.heading)));
	pool[pool_start(index) + within] = uvec4(place, signature_of(end));
	if (HAS(WITH_VEIL))
		veils[pool_start(index) + within] = end.veil;
}
