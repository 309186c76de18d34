// How fast each image moves across the picture. A moment ago this pixel's ray ended a little elsewhere, and the
// inverse of the lens's Jacobian turns that into pixels. One thread serves a small block.
#include "lens_lattice.h"
#include "ray_trace.glsl"

THREAD_PER_PIXEL;
layout(rgba16f, BINDING(IMAGES, MOTION_IMAGE)) uniform image2D motion;

const float NUDGE = 0.5; // pixels

void main()
{
	ivec2 corner = MOTION_BLOCK * THIS_PIXEL;
	if (outside(corner, imageSize(motion)))
		return;
	vec4 ends[4];
	for (int ray = 0; ray < 4; ray++) {
		if (ray == 3)
			view = per_frame.previous;
		HitRecord end = trace_camera_ray(camera_ray(corner + 0.5 * MOTION_BLOCK + NUDGE * vec2(ray == 1, ray == 2)));
		ends[ray] = end.hit == HIT_SPHERE ? vec4(end.sphere_hit.normal, path_signature(end)) : vec4(end.place, end.hit);
	}
	if (ends[0].w == HIT_HOLE || vec3(ends[1].w, ends[2].w, ends[3].w) != ends[0].www)
		return; // it keeps the velocity that straight rays give
	float scale = inversesqrt(length2(ends[1].xyz - ends[0].xyz) + length2(ends[2].xyz - ends[0].xyz) + TINY);
	vec3 dx = scale * (ends[1] - ends[0]).xyz, dy = scale * (ends[2] - ends[0]).xyz,
	     was = scale * (ends[3] - ends[0]).xyz;
	vec3 normal = cross(dx, dy);
	vec2 pixels = NUDGE * vec2(dot(cross(was, dy), normal), dot(cross(dx, was), normal)) / (length2(normal) + 1e-12);
	vec2 velocity = pixels / (MOMENT_AGO * view.full_height);
	for (int within = 0; within < MOTION_BLOCK * MOTION_BLOCK; within++) {
		ivec2 pixel = min(corner + ivec2(within % MOTION_BLOCK, within / MOTION_BLOCK), imageSize(motion) - 1);
		imageStore(motion, pixel, vec4(velocity / max(length(velocity), 1.), imageLoad(motion, pixel).zw));
	}
}
