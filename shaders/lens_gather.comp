// Lists the samples that met a sphere, by whether it traces reflections, so that no thread of that costly shader idles.
#define ARGS LatticeArgs
#include "lens_pool.glsl"
#include "sphere_light.glsl"

shared int counts[LIST_COUNT], starts[LIST_COUNT];

void main()
{
	int thread = int(gl_LocalInvocationID.x), count = int(gl_GlobalInvocationID.x), list = -1, rank = 0;
	if (thread < LIST_COUNT)
		counts[thread] = 0;
	barrier();
	Sample own;
	int signature = find_sample(count, own) ? int(pool[own.slot].w) : HIT_SKY;
	if (hit_in(signature) == HIT_SPHERE) {
		list = spheres[signature / 4].roughness < ROUGHEST_MIRROR ? LIST_POLISHED : LIST_DULL;
		rank = atomicAdd(counts[list], 1);
	}
	barrier();
	if (thread < LIST_COUNT && counts[thread] > 0)
		starts[thread] = lengthen_list(thread, counts[thread], LIST_THREADS);
	barrier();
	if (list >= 0)
		listed[listed_pixel_at(list, starts[list] + rank)] = count;
}
