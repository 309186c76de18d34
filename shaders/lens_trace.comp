// Traces a sample of every pixel in the rough cells, into the pool. If that has room, the first of a batch of samples
// is traced with the rest, so that they all wait for the slowest ray once.
#define ARGS LatticeArgs
#include "lens_lattice.glsl"

THREADS(LIST_THREADS);
BUFFER(POOL_BUFFER, writeonly, uvec4 pool[]);
BUFFER(VEILS_BUFFER, writeonly, vec4 veils[]);

void main()
{
	int thread = int(gl_GlobalInvocationID.x), index = thread / CELL_PIXELS, within = thread % CELL_PIXELS;
	int number = args.sample_number + int(gl_WorkGroupID.y);
	if (HAS(WITH_SPHERES) && thread == 0)
		heads[LIST_DULL] = heads[LIST_POLISHED] = ListHead(0, 1, 1, 0);
	if (index >= heads[LIST_ROUGH].count || gl_WorkGroupID.y >= (pool_holds_all() ? args.sample_count : 1))
		return;
	ivec2 pixel = corner_of(listed_cell(LIST_ROUGH, index)) + ivec2(within % CELL, within / CELL);
	End end = trace(aim_at(pixel + sample_offset(number)));
	uvec3 place = floatBitsToUint(place_of(end));
	if (HAS(WITH_SPHERES) && end.hit == HIT_SPHERE)
		place = uvec3(floatBitsToUint(folded(end.contact.normal)), packSnorm2x16(folded(end.contact.heading)));
	pool[pool_start(index, number) + within] = uvec4(place, signature_of(end));
	if (HAS(WITH_VEIL))
		veils[pool_start(index, number) + within] = end.veil;
}
