// Adds many entries to the lattice's lists. A group counts among itself first, which spares their heads.
#pragma once

#include "lens_lists.glsl"

shared int counts[LIST_COUNT], starts[LIST_COUNT];

// Every thread of the group must call it; one with no entry names the list -1. Returns the entry's place.
int append_to(int list)
{
	int thread = int(gl_LocalInvocationIndex), rank = 0;
	if (thread < LIST_COUNT)
		counts[thread] = 0;
	barrier();
	if (list >= 0)
		rank = atomicAdd(counts[list], 1);
	barrier();
	if (thread < LIST_COUNT && counts[thread] > 0)
		starts[thread] = lengthen_list(thread, counts[thread]);
	barrier();
	return starts[max(list, 0)] + rank;
}
