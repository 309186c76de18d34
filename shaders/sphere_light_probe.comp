// A sphere's light probe: rays from its centre, through the curved world, summed into spherical harmonics.
// With light probes in the variant, the other spheres are lit by the last round's, which adds a bounce.
#include "disk_light.glsl"
#include "ray_trace.glsl"
#include "sphere_surface.glsl"

const int RAY_THREADS = 64;
THREADS(RAY_THREADS);
BUFFER(RESULT_BUFFER, writeonly, vec4 new_light_probes[]);
shared vec4 sums[RAY_THREADS][HARMONICS];

// Evenly over the sphere, on a Fibonacci spiral.
vec3 spiral(int index, int count)
{
	float z = 1 - (2. * index + 1) / count, around = 2 * PI * halves(uint(index) * 0x9e3779b9u).y;
	return vec3(sqrt(1 - z * z) * vec2(cos(around), sin(around)), z);
}

vec4 light_from(End end)
{
	if (HAS(WITH_HOLE) && end.hit == HIT_DISK)
		return vec4(min(disk_radiance(end.u, end.photon, 1.), BRIGHTEST), 1);
	if (end.hit == HIT_SPHERE)
		return vec4(shade_sphere(end.contact.sphere, end.contact.normal, end.contact.heading, 0.25), 1);
	return vec4(0, 0, 0, end.hit == HIT_HOLE);
}

void main()
{
	int sphere = int(gl_WorkGroupID.x), thread = int(gl_LocalInvocationID.x), rays = args.count;
	Observer from = spheres[sphere].observer;
	vec4 own[HARMONICS];
	for (int i = 0; i < HARMONICS; i++)
		own[i] = vec4(0);
	for (int ray = thread; ray < rays; ray += RAY_THREADS) {
		vec3 aim = spiral(ray, rays);
		vec4 seen = light_from(trace_search(from, aim, Search(position_of(from), sphere, 0., 0.)));
		float basis[HARMONICS] = harmonics(world_direction(from, aim));
		for (int i = 0; i < HARMONICS; i++)
			own[i] += seen * basis[i];
	}
	for (int i = 0; i < HARMONICS; i++)
		sums[thread][i] = own[i];
	barrier();
	if (thread < HARMONICS) {
		vec4 total = vec4(0);
		for (int other = 0; other < RAY_THREADS; other++)
			total += sums[other][thread];
		new_light_probes[HARMONICS * sphere + thread] = total / rays;
	}
}
