// Shades one list of the samples that met a sphere.
#define ARGS LatticeArgs
#include "lens_pool.glsl"
#include "sphere_mirror.glsl"

void main()
{
	Sample own;
	int index = int(gl_GlobalInvocationID.x);
	if (index >= heads[args.list].count || !find_sample(listed[listed_pixel_at(args.list, index)], own))
		return;
	uvec4 end = pool[own.slot];
	int sphere = int(end.w) / 4;
	vec3 normal = normal_in(end), heading = unfolded(unpackSnorm2x16(end.z)), camera = position_of(view.camera);
	float depth = distance(surface_point(sphere, normal, camera), camera);
	float pixel = max(pixel_toward(aim_at(own.pixel + 0.5)) * depth / spheres[sphere].shape.w, 1e-9);
	vec3 radiance = shade_seen_sphere(sphere, normal, heading, sample_size() * pixel, own.arriving);
	radiance *= HAS(WITH_INSPECT) ? vec3(1) : sphere_shift(sphere, normal, camera, own.arriving, 1.);
	add_sample(own, Sight(outlined(radiance, sphere, normal, heading, pixel), depth));
}
