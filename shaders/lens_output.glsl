// Writes what the lens's shading kernels make: radiance, depth for the effects, and the geometry that `inspect` shows.
#pragma once

#include "lens_lattice.glsl"

#include "disk_light.glsl"

ACCUMULATOR(RESULT_IMAGE, color);
OUTPUT(MOTION_IMAGE, motion);

// In these functions, `pixel` is in the picture's coordinates, not the band's.

// The alpha channel holds the Karis weight; see lens_shade.comp.
void store_color(ivec2 pixel, vec3 radiance, float karis_weight)
{
	bool is_shown = is_in_image(pixel + 0.5);
	imageStore(color, pixel, is_shown ? vec4(min(radiance, MAX_RADIANCE), karis_weight) : vec4(0, 0, 0, 1));
}

// Shows where the ray ended, or which kind of tile it is in.
void store_geometry(ivec2 pixel, vec3 endpoint, int list)
{
	const vec3 LIST_COLORS[] = {vec3(0.02, 0.08, 0.3), vec3(0.03, 0.25, 0.08), vec3(0.03, 0.2, 0.2),
	                            vec3(1, 0.1, 0.02)};
	imageStore(color, pixel, vec4(per_frame.inspect == INSPECT_RAYS ? endpoint : LIST_COLORS[list - LIST_SKY], 1));
}

// Depth is the straight distance from the camera to where the ray ended. But light that has orbited the hole comes to a
// focus there, so it takes the hole's distance, as the shadow does.

// `endpoint` is x, y and delay. A long detour tells that the light has orbited the hole.
float disk_depth(vec3 endpoint)
{
	float to_hole = view.camera.distance, straight = distance(vec3(endpoint.xy, 0), position_of(view.camera));
	float shapiro_delay = log(max(to_hole, straight)), detour = endpoint.z - (straight - to_hole) - shapiro_delay;
	return mix(straight, to_hole, smoothstep(3., 6., detour));
}

// The sky is at infinity, except where the lens shrinks it greatly.
float sky_depth(RayDifferentials ray)
{
	float shrinking = sqrt(max(length2(ray.dx), length2(ray.dy))) / view.pixel_angle;
	return view.camera.distance / max(HAS(WITH_HOLE) ? smoothstep(8., 30., shrinking) : 0., 1e-9);
}

// The depth of a ray's end, unless that is on a sphere.
float end_depth(RayLayers layers, int signature)
{
	if (layers.hit == HIT_HOLE || (is_photon_ring(signature) && !layers.has_translucent))
		return view.camera.distance;
	return layers.hit == HIT_DISK ? disk_depth(layers.end.endpoint) : sky_depth(layers.end);
}

// The translucent layer gives the depth where it is dense enough, and sooner in front of the distant sky.
void store_depth(ivec2 pixel, float depth, vec3 translucent_endpoint, float translucent_alpha)
{
	if (translucent_alpha > (depth > 4 * view.camera.distance ? 0.05 : 0.5))
		depth = disk_depth(translucent_endpoint);
	imageStore(motion, pixel, straight_ray_motion(pixel + 0.5, depth));
}
