// Makes the light probes, with one workgroup for each sphere. It traces rays outward from all over the surface, along
// geodesics, and projects what they see on to nine spherical harmonics. A coefficient holds the light from the disk and
// the other spheres in rgb, and in alpha the coverage of the sky by them and by the hole.
// The spheres that the rays hit are lit by the previous dispatch's probes, so each dispatch adds a bounce.
#include "disk_light.glsl"
#include "ray_trace.glsl"
#include "sphere_surface.glsl"

const int RAY_THREADS = 64;
THREADS(RAY_THREADS);
BUFFER(RESULT_BUFFER, writeonly, vec4 new_light_probes[]);
shared vec4 thread_sums[RAY_THREADS][HARMONICS];

// One of `count` directions that a Fibonacci lattice spreads evenly over the sphere.
vec3 fibonacci_direction(int index, int count)
{
	const uint GOLDEN_FRACTION = 0x9e3779b9u; // 0.618 in fixed point; random_pair only converts the product to a float
	float z = 1 - (2. * index + 1) / count, phi = 2 * PI * random_pair(uint(index) * GOLDEN_FRACTION).y;
	return vec3(sqrt(1 - z * z) * vec2(cos(phi), sin(phi)), z);
}

// Shades a sphere with no shadows and no further rays.
vec3 shade_probe_hit(SphereHit hit, vec3 origin)
{
	const float CONE_WIDTH = 0.25; // in radii: the rays are sparse
	SpecularLobe lobe = reflection_lobe(hit.sphere, hit.normal, hit.incident, CONE_WIDTH);
	Lighting lighting = gather_light(hit.sphere, lobe, sky_blurred(lobe.direction, lobe.roughness, lobe.angle), false);
	if (is_glass(hit.sphere)) {
		bool from_inside = is_inside(origin, spheres[hit.sphere].shape);
		float reflectance = glass_reflectance(hit.sphere, -dot(hit.normal, hit.incident), 1 / spheres[hit.sphere].ior);
		return mix(frosted_transmission(hit.sphere, hit.normal, hit.incident, from_inside), lighting.specular,
		           reflectance);
	}
	SurfaceLight surface = shade_surface(hit.sphere, hit.normal, hit.incident, lighting.irradiance);
	return surface.base + surface.reflectance * lighting.specular;
}

// Returns the radiance, redshifted as if it went on to infinity, and the coverage. Point lights are left black, because
// shading adds them itself.
vec4 trace_probe_ray(int sphere, vec3 origin, vec3 direction)
{
	Observer from = observer_at(origin);
	if (HAS(WITH_HOLE) && from.u >= 0.99 * hole.u_horizon)
		return vec4(0, 0, 0, 1);
	HitRecord record = trace_ray(from, to_observer_axes(from, direction), SphereQuery(origin, sphere, 0., 0.));
	if (HAS(WITH_HOLE) && record.hit == HIT_DISK)
		return min(disk_light(record.u, record.photon, from.lapse, vec2(0)), MAX_RADIANCE);
	if (record.hit == HIT_SPHERE && spheres[record.sphere_hit.sphere].is_point_light == 0)
		return vec4(shade_probe_hit(record.sphere_hit, origin), 1);
	return vec4(0, 0, 0, record.hit != HIT_SKY);
}

void main()
{
	int sphere = int(gl_WorkGroupID.x), thread = int(gl_LocalInvocationID.x), rays = args.count;
	vec4 shape = spheres[sphere].shape;
	// A small sphere's rays leave along the normal. A sphere that is large for its distance from the hole has a
	// different view from each point, so its rays spread out, up to a cosine distribution. The result is deconvolved by
	// that kernel.
	float spread = HAS(WITH_HOLE) ? saturate(2 * shape.w / max(length(shape.xyz), TINY) - 0.5) : 0.;
	vec2 kernel = mix(vec2(1), vec2(2. / 3, 0.25), spread * spread); // toward a clamped cosine's band weights
	vec4 sums[HARMONICS];
	for (int i = 0; i < HARMONICS; i++)
		sums[i] = vec4(0);
	for (int ray = thread; ray < rays; ray += RAY_THREADS) {
		vec3 normal = fibonacci_direction(ray, rays);
		vec3 jitter = fibonacci_direction(int(hash_uint(ray) % uint(rays)), rays);
		vec4 seen = trace_probe_ray(sphere, shape.xyz + shape.w * normal, normalize(normal + 0.999 * spread * jitter));
		float basis[HARMONICS] = spherical_harmonics(normal);
		for (int i = 0; i < HARMONICS; i++)
			sums[i] += seen * basis[i];
	}
	for (int i = 0; i < HARMONICS; i++)
		thread_sums[thread][i] = sums[i];
	barrier();
	if (thread < HARMONICS) {
		vec4 total = vec4(0);
		for (int other = 0; other < RAY_THREADS; other++)
			total += thread_sums[other][thread];
		new_light_probes[HARMONICS * sphere + thread] = total / rays / band_weight(thread, kernel);
	}
}
