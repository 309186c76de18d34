// Traces the middle ray of every pixel in the rough cells, into the pool.
#define ARGS LatticeArgs
#include "lens_packing.glsl"

THREADS(LIST_THREADS);
BUFFER(POOL_BUFFER, writeonly, uvec4 pool[]);
BUFFER(VEILS_BUFFER, writeonly, vec4 veils[]);

void main()
{
	int slot = int(gl_GlobalInvocationID.x);
	if (slot >= heads[LIST_ROUGH].count * CELL_PIXELS)
		return;
	HitRecord end = trace_camera_ray(camera_ray(rough_pixel(slot) + 0.5));
	pool[slot] = pooled(end);
	if (HAS(WITH_TRANSLUCENCY))
		veils[slot] = end.translucent;
}
