// Writes what the lens's shading kernels make: radiance, depth for the effects, and the geometry that `inspect` shows.
#pragma once

#include "lens_lattice.glsl"

#include "disk_light.glsl"

ACCUMULATOR(RESULT_IMAGE, color);
OUTPUT(MOTION_IMAGE, motion);

// `pixel` counts from the corner of the whole picture, even when that is rendered in horizontal bands.

// The alpha channel holds the Karis weight; see lens_shade.comp.
void store_color(ivec2 pixel, vec3 radiance, float karis_weight)
{
	bool is_shown = is_in_image(pixel + 0.5);
	imageStore(color, pixel, is_shown ? vec4(min(radiance, MAX_RADIANCE), karis_weight) : vec4(0, 0, 0, 1));
}

// Shows the ray's end point as a colour, or the work list that lens_classify.comp put its tile in.
void store_geometry(ivec2 pixel, vec3 endpoint, int list)
{
	const vec3 LIST_COLORS[] = {vec3(0.02, 0.08, 0.3), vec3(0.03, 0.25, 0.08), vec3(0.03, 0.2, 0.2),
	                            vec3(1, 0.1, 0.02)};
	imageStore(color, pixel, vec4(per_frame.inspect == INSPECT_RAYS ? endpoint : LIST_COLORS[list - LIST_SKY], 1));
}

// ---- Depth, for fog, depth of field and motion blur
// It is the straight distance from the camera to the ray's end. But the photon ring appears to lie at the hole, so
// light that has orbited the hole takes the hole's distance, as the shadow does.

// `endpoint` is x and y on the disk, and the time delay. A delay of several r_s/c beyond that of a straight path and
// the Shapiro delay, which is ln(r) in these units, means that the light has orbited the hole.
float disk_depth(vec3 endpoint)
{
	float to_hole = view.camera.distance, straight = distance(vec3(endpoint.xy, 0), position_of(view.camera));
	float shapiro_delay = log(max(to_hole, straight)), detour = endpoint.z - (straight - to_hole) - shapiro_delay;
	return mix(straight, to_hole, smoothstep(3., 6., detour));
}

// The sky is at infinity, except near the shadow, where lensing demagnifies it greatly.
float sky_depth(RayDifferentials ray)
{
	float demagnification = sqrt(max(length2(ray.dx), length2(ray.dy))) / view.pixel_angle;
	return view.camera.distance / max(HAS(WITH_HOLE) ? smoothstep(8., 30., demagnification) : 0., 1e-9);
}

// The depth of a ray's end, unless that is on a sphere.
float end_depth(RayLayers layers, int signature)
{
	if (layers.hit == HIT_HOLE || (is_photon_ring(signature) && !layers.has_translucent))
		return view.camera.distance;
	return layers.hit == HIT_DISK ? disk_depth(layers.end.endpoint) : sky_depth(layers.end);
}

// Stores the depth, with the velocity that follows from it. Where the disk's translucent layer is dense enough, its
// depth wins. Against the distant sky, a much lower alpha is enough.
void store_depth(ivec2 pixel, float depth, vec3 translucent_endpoint, float translucent_alpha)
{
	if (translucent_alpha > (depth > 4 * view.camera.distance ? 0.05 : 0.5))
		depth = disk_depth(translucent_endpoint);
	imageStore(motion, pixel, straight_ray_motion(pixel + 0.5, depth));
}
