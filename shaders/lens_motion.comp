// Screen-space velocities for motion blur. A pixel's ray is traced again from where the camera was a moment ago, and
// the inverse of the lens's Jacobian turns the change in its end into pixels. A thread serves a block of pixels.
#include "lens_lattice.h"
#include "ray_trace.glsl"

THREAD_PER_PIXEL;
layout(rgba16f, BINDING(IMAGES, MOTION_IMAGE)) uniform image2D motion; // velocity in xy, and inverse depth in z

const float NUDGE = 0.5; // pixels, for the Jacobian's finite differences

// The four rays of a block.
const int CENTER = 0, ACROSS = 1, DOWN = 2, EARLIER = 3;

// Finds the velocity, in picture heights per frame, from where the four rays ended. Each end's w tells which object it
// is on. Returns false if they do not all see one image.
bool find_velocity(vec4 ends[4], out vec2 velocity)
{
	vec4 dx = ends[ACROSS] - ends[CENTER], dy = ends[DOWN] - ends[CENTER], change = ends[EARLIER] - ends[CENTER];
	float jump = max(length(dx), max(length(dy), length(change)));
	float scale = inversesqrt(length2(dx.xyz) + length2(dy.xyz) + TINY); // keeps the products from underflowing
	vec3 x = scale * dx.xyz, y = scale * dy.xyz, moved = scale * change.xyz, normal = cross(x, y);
	vec2 pixels = NUDGE * vec2(dot(cross(moved, y), normal), dot(cross(x, moved), normal)) / (length2(normal) + 1e-12);
	velocity = pixels / (VELOCITY_TIME_STEP * view.full_height);
	velocity /= max(length(velocity), 1.);
	return jump < 0.5 * min(length(ends[CENTER].xyz), 1.9); // under 1, so any change of w fails
}

void main()
{
	ivec2 corner = MOTION_BLOCK * THIS_PIXEL;
	if (out_of_bounds(corner, imageSize(motion)))
		return;
	vec3 eye = position_of(view.camera);
	float to_hole = view.camera.distance;
	vec4 ends[4], fronts[4]; // a front is where a ray first meets the disk, translucent or not
	for (int ray = 0; ray < 4; ray++) {
		if (ray == EARLIER)
			view = per_frame.previous;
		vec2 point = corner + 0.5 * MOTION_BLOCK + NUDGE * vec2(ray == ACROSS, ray == DOWN);
		HitRecord record = trace_camera_ray(camera_ray(point));
		ends[ray] = vec4(record.hit == HIT_HOLE ? vec3(0) : record.endpoint, record.hit);
		if (record.hit == HIT_SPHERE)
			ends[ray] = vec4(record.sphere_hit.normal, path_signature(record));
		fronts[ray] = vec4(record.hit == HIT_DISK ? record.endpoint.xy : vec2(0), 0, 0);
		if (record.translucent.w != 0)
			fronts[ray].xy = record.translucent.xy;
	}
	vec2 end_velocity, front_velocity;
	bool has_end = find_velocity(ends, end_velocity), has_front = find_velocity(fronts, front_velocity);
	float front_inverse_depth = to_hole / distance(fronts[CENTER].xyz, eye);
	// Each pixel takes the velocity of the layer whose depth it has. Failing that, it keeps its straight_ray_motion.
	for (int index = 0; index < MOTION_BLOCK * MOTION_BLOCK; index++) {
		ivec2 pixel = min(corner + ivec2(index % MOTION_BLOCK, index / MOTION_BLOCK), imageSize(motion) - 1);
		vec4 straight = imageLoad(motion, pixel);
		bool on_front = fronts[CENTER].xy != vec2(0) && abs(straight.z / front_inverse_depth - 1) < 0.2;
		if (on_front ? has_front : has_end)
			imageStore(motion, pixel, vec4(on_front ? front_velocity : end_velocity, straight.zw));
	}
}
