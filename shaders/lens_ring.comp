// The photon ring is far thinner than a pixel, and a few samples would break it into dots. In the cells that it
// crosses, they leave it out, and it is added here from many more.
#define ARGS LatticeArgs
#include "disk_light.glsl"
#include "lens_lattice.glsl"

THREADS(LIST_THREADS);
ACCUMULATOR(RESULT_IMAGE, color);
shared vec3 seen[LIST_THREADS];

void main()
{
	int thread = int(gl_LocalInvocationID.x), ray = thread % RING_RAYS;
	int within = (int(gl_WorkGroupID.y) * LIST_THREADS + thread) / RING_RAYS;
	ivec2 pixel = corner_of(listed_cell(LIST_RING, int(gl_WorkGroupID.x))) + ivec2(within % CELL, within / CELL);
	End end = trace(aim_at(pixel + vec2((ray + 0.5) / RING_RAYS, fract((ray + 0.5) * 0.618034))));
	seen[thread] = is_photon_ring(signature_of(end)) ? disk_radiance(end.u, end.photon, heat_of(end.u, 0.)) : vec3(0);
	barrier();
	if (ray > 0 || outside(pixel, ivec2(view.width, view.height)))
		return;
	vec3 sum = vec3(0);
	for (int other = 0; other < RING_RAYS; other++)
		sum += seen[thread + other];
	imageStore(color, pixel, vec4(min(imageLoad(color, pixel).rgb + sum / RING_RAYS, BRIGHTEST), 1));
}
