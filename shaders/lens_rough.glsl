// The light at the end of a ray in a rough cell.
#pragma once

#include "lens_pool.glsl"
#include "lens_shade.glsl"
#include "sphere_mirror.glsl"

// Beside the photon ring, the lens is too far from linear for stars.
vec3 rough_starlight(int signature, int slot, Footprint seen, vec2 off_center)
{
	if (hit_in(signature) != HIT_SKY || (is_photon_ring(signature) && ring_slot_of(slot) >= 0))
		return vec3(0);
	return background_stars(normalize(seen.place), seen.dx, seen.dy, off_center);
}

Sight see_sphere(uvec4 end, vec2 point, Photon arriving)
{
	int sphere = int(end.w) / 4;
	vec3 normal = normal_in(end), heading = unfolded(unpackSnorm2x16(end.z)), camera = position_of(view.camera);
	float depth = distance(surface_point(sphere, normal, camera), camera);
	float pixel = max(pixel_toward(camera_ray(point)) * depth / spheres[sphere].shape.w, 1e-9);
	vec3 radiance = shade_seen_sphere(sphere, normal, heading, sample_size() * pixel, arriving);
	radiance *= HAS(WITH_INSPECT) ? vec3(1) : sphere_shift(sphere, normal, camera, arriving, 1.);
	return Sight(outlined(radiance, sphere, normal, heading, pixel), depth);
}
