// A sphere's light probe: rays from all over its surface, through the curved world, summed into spherical harmonics.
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

// As it would be far away: `lapse` is what it loses on the way out.
vec4 light_from(HitRecord end, float lapse)
{
	if (HAS(WITH_HOLE) && end.hit == HIT_DISK)
		return min(disk_light(end.u, end.photon, lapse, vec2(0)), BRIGHTEST);
	if (end.hit == HIT_SPHERE && spheres[end.sphere_hit.sphere].is_lamp == 0) {
		SphereHit hit = end.sphere_hit;
		SpecularLobe lobe = specular_lobe(hit.sphere, hit.normal, hit.heading, 0.25);
		vec3 sky = sky_blurred(lobe.direction, lobe.roughness, lobe.angle);
		SurfaceLight surface = shade_surface(hit.sphere, hit.normal, hit.heading, lobe, sky, false);
		return vec4(surface.base + surface.reflectance * surface.glossy, 1);
	}
	return vec4(0, 0, 0, end.hit != HIT_SKY);
}

void main()
{
	int sphere = int(gl_WorkGroupID.x), thread = int(gl_LocalInvocationID.x), rays = args.count;
	vec4 shape = spheres[sphere].shape;
	// A small sphere's rays go straight out. One that is large beside its distance from the hole has a different view
	// from each point, so its rays fan out, at most as a matte surface gathers light. That blur is divided out below.
	float fan = HAS(WITH_HOLE) ? saturate(2 * shape.w / max(length(shape.xyz), TINY) - 0.5) : 0.;
	vec2 blur = mix(vec2(1), vec2(2. / 3, 0.25), fan * fan);
	vec4 own[HARMONICS];
	for (int i = 0; i < HARMONICS; i++)
		own[i] = vec4(0);
	for (int ray = thread; ray < rays; ray += RAY_THREADS) {
		vec3 normal = spiral(ray, rays), start = shape.xyz + shape.w * normal;
		vec3 direction = normalize(normal + 0.999 * fan * spiral(int(scramble(ray) % uint(rays)), rays));
		Observer from = observer_at(start);
		vec4 seen = vec4(0, 0, 0, 1);
		if (!HAS(WITH_HOLE) || from.u < 0.99 * hole.u_horizon)
			seen =
			    light_from(trace_search(from, aim_along(from, direction), Search(start, sphere, 0., 0.)), from.lapse);
		float basis[HARMONICS] = harmonics(normal);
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
		new_light_probes[HARMONICS * sphere + thread] = total / rays /
		                                                (thread == 0  ? 1.
		                                                 : thread < 4 ? blur.x
		                                                              : blur.y);
	}
}
