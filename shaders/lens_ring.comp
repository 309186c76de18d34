// The photon ring is far thinner than a pixel, and a few samples would break it into dots. In the cells that it
// crosses they leave it out, and each is given its light from here, where it has many more rays.
#define ARGS LatticeArgs
#include "disk_light.glsl"
#include "lens_lattice.glsl"
#include "sky.glsl"

THREADS(LIST_THREADS);
BUFFER(RING_BUFFER, writeonly, vec4 ring[]);
shared vec3 seen[LIST_THREADS];

const float SKY_BLUR = 0.5; // radians: a pixel here holds much of the sky

vec3 light_from(End end)
{
	if (!is_photon_ring(signature_of(end)))
		return vec3(0);
	if (end.hit == HIT_DISK)
		return disk_light(end.u, end.photon, 1., vec2(0)).rgb;
	vec3 east = SKY_BLUR * east_of(end.place);
	return background(end.place, east, cross(end.place, east)) * shift_tint(1 / max(end.photon.E, 1e-3));
}

// The rays are evenly spaced across the ring, which runs round the hole, and scattered along it.
void main()
{
	int thread = int(gl_LocalInvocationID.x), ray = thread % RING_RAYS, index = int(gl_WorkGroupID.x);
	int within = (int(gl_WorkGroupID.y) * LIST_THREADS + thread) / RING_RAYS;
	vec2 middle = corner_of(listed_cell(LIST_RING, index)) + ivec2(within % CELL, within / CELL) + 0.5;
	vec3 aim = aim_at(middle), outward = vec3(aim.xy * aim.z, -dot(aim.xy, aim.xy));
	vec2 across = normalize(vec2(dot(outward, view.aim[0].xyz), -dot(outward, view.aim[1].xyz)) + 1e-20);
	vec2 offset = vec2((ray + 0.5) / RING_RAYS, fract((ray + 0.5) * 0.618034)) - 0.5;
	seen[thread] = light_from(trace(aim_at(middle + offset.x * across + 0.1 * offset.y * vec2(-across.y, across.x))));
	barrier();
	if (ray > 0)
		return;
	vec3 sum = vec3(0);
	for (int other = 0; other < RING_RAYS; other++)
		sum += seen[thread + other];
	ring[index * CELL_PIXELS + within] = vec4(sum / RING_RAYS, 1);
}
