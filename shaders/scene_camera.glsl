// The scene's uniforms, and the camera model: from a point of the picture to a ray, and from the world to the picture.
// A point is in pixels from the top left corner, so a pixel's centre is at its index plus a half.
#pragma once

#include "base.glsl"
#include "scene_world.h"

UNIFORMS(SceneUniforms, world);
View view = world[HIDDEN_ZERO].view;
Hole hole = world[HIDDEN_ZERO].hole;
Bvh bvh = world[HIDDEN_ZERO].bvh;
Light light = world[HIDDEN_ZERO].light;
Gas gas = world[HIDDEN_ZERO].gas;
FrameUniforms per_frame = world[HIDDEN_ZERO].per_frame;

// Returns the point's offset from the picture's centre, in pixels to the right and upward.
vec2 offset_from_center(vec2 point)
{
	return vec2(point.x - 0.5 * view.width, view.center_row - point.y);
}

// Converts an offset_from_center to clip-space x and y. `pixels` comes multiplied by `depth`, the clip-space w.
vec2 to_clip_space(vec2 pixels, float depth)
{
	return 2 * vec2(pixels.x, (view.center_row - 0.5 * view.height) * depth - pixels.y) / vec2(view.width, view.height);
}

// Returns the point's position on an image plane one unit in front of the camera.
vec2 on_image_plane(vec2 point)
{
	return offset_from_center(point) * view.pixel_angle;
}

float sinc(float angle)
{
	return angle < 1e-4 ? 1. : cos_sin(angle).y / angle;
}

// The equirectangular or equidistant fisheye direction, as (right, up, forward) of the picture.
vec3 panoramic_direction(vec2 point)
{
	vec2 plane = on_image_plane(point);
	vec2 angles = PI * offset_from_center(point) * vec2(2 / view.width, 1 / view.full_height);
	vec2 longitude = cos_sin(angles.x), latitude = cos_sin(angles.y); // each is (cos, sin)
	if (view.projection == PROJECTION_EQUIRECT)
		return vec3(latitude.x * longitude.y, latitude.y, latitude.x * longitude.x);
	float angle = length(plane);
	return vec3(plane * sinc(angle), cos_sin(angle).x);
}

// False outside a fisheye's circle.
bool is_in_image(vec2 point)
{
	return !HAS(PANORAMIC) || view.projection != PROJECTION_FISHEYE ||
	       2 * length(offset_from_center(point)) <= view.full_height;
}

// The direction of the point's ray, as a unit vector (right, up, inward) in the observer's frame. If the camera moves
// relative to the observer, this includes the aberration.
vec3 camera_ray(vec2 point)
{
	vec3 aim = HAS(PANORAMIC) ? panoramic_direction(point) : vec3(on_image_plane(point), 1); // in the camera's frame
	vec3 local_dir = aim.z * view.local_axes[2].xyz + aim.x * view.local_axes[0].xyz + aim.y * view.local_axes[1].xyz;
	return normalize(HAS(WITH_BOOST) ? local_dir - length(aim) * view.velocity.xyz : local_dir);
}

// The Doppler factor along a ray: the frequency at the camera over that at the observer.
float doppler(vec3 local_dir)
{
	return HAS(WITH_BOOST) ? dot(view.velocity, vec4(local_dir, 1)) : 1.;
}

// Roughly a pixel's angular size for a ZAMO. Aberration compresses the view ahead of a moving camera.
float pixel_angle_along(vec3 local_dir)
{
	return view.pixel_angle * doppler(local_dir) /
	       (HAS(INGOING) ? max(1 - view.camera.infall_speed * local_dir.z, 0.05) : 1.);
}

// The ingoing Kerr azimuth minus the Boyer-Lindquist azimuth: the integral of a / Delta from infinity.
float ingoing_azimuth_shift(float u)
{
	u = min(u, hole.u_capture); // it diverges at the horizon, and nothing can be hit deeper than this
	return HAS(INGOING) ? hole.spin / (hole.outer_horizon - hole.inner_horizon) *
	                          log((1 - u * hole.outer_horizon) / (1 - u * hole.inner_horizon))
	                    : 0.;
}

// Converts a direction from the observer's (right, up, inward) to the world's axes.
vec3 world_direction(Observer from, vec3 local_dir)
{
	return local_dir.x * from.e_phi.xyz - local_dir.y * from.e_theta.xyz - local_dir.z * from.e_r.xyz;
}

vec3 position_of(Observer observer)
{
	return observer.distance * observer.e_r.xyz;
}

// The ZAMO at a position outside the horizon. src/render_scene.cpp computes the camera's Observer, in double precision.
Observer observer_at(vec3 position)
{
	float distance = max(length(position), 1e-9), r = 2 * distance; // in r_s, and in M
	float mass = HAS(WITH_HOLE) ? 1. : 0., a = mass * hole.spin;
	vec3 e_r = length2(position) > 0 ? normalize(position) : vec3(0, 0, 1);
	float sine = length(e_r.xy), sigma = r * r + square(a * e_r.z), delta = max(r * (r - 2 * mass) + a * a, 0.);
	float A = square(r * r + a * a) - square(a * sine) * delta;
	vec3 e_phi = sine > 0 ? vec3(-e_r.y, e_r.x, 0) / sine : vec3(0, 1, 0);
	return Observer(vec4(e_r, 0), vec4(cross(e_phi, e_r), 0), vec4(e_phi, 0), distance, 1 / r, sine,
	                sqrt(sigma / A * delta), 2 * a * r / A, sqrt(A / sigma), sqrt(sigma), // lapse, omega and the roots
	                sqrt(sigma) * sqrt(delta) / (r * r),                                  // radial_rate
	                0., ingoing_azimuth_shift(1 / r));
}

// The inverse of world_direction.
vec3 to_observer_axes(Observer from, vec3 direction)
{
	return vec3(dot(direction, from.e_phi.xyz), -dot(direction, from.e_theta.xyz), -dot(direction, from.e_r.xyz));
}

vec3 to_view_space(vec3 position)
{
	vec4 point = vec4(position, 1);
	return vec3(dot(view.axes[0], point), dot(view.axes[1], point), dot(view.axes[2], point));
}

// A straight ray. It is anchored at its closest approach to the origin, which stays precise however far away it starts.
struct Line {
	vec3 anchor, direction;
	float start; // the observer's signed distance from the anchor
};

Line line_from(Observer from, vec3 local_dir)
{
	vec3 anchor = world_direction(from, vec3(local_dir.xy * local_dir.z, -dot(local_dir.xy, local_dir.xy)));
	return Line(from.distance * anchor, world_direction(from, local_dir), -from.distance * local_dir.z);
}

// The motion buffer's texel for a straight ray. xy: the screen-space velocity, in picture heights a frame. z: the
// camera's distance from the hole over the depth. The velocity is 0 unless the camera is a pinhole with no aberration.
vec4 straight_ray_motion(vec2 point, float depth)
{
	float inverse_depth = min(view.camera.distance / max(depth, TINY), 1e4);
	vec3 direction = world_direction(view.camera, camera_ray(point)), now, previous;
	for (int axis = 0; axis < 3; axis++) {
		now[axis] = dot(view.axes[axis].xyz, direction);
		previous[axis] =
		    dot(per_frame.previous_axes[axis].xyz, direction) + per_frame.previous_axes[axis].w * inverse_depth;
	}
	vec2 moved =
	    now.xy / (now.z * view.pixel_angle) - previous.xy / (max(previous.z, 1e-3) * per_frame.previous_pixel_angle);
	return vec4(HAS(PANORAMIC | WITH_BOOST | INGOING) ? vec2(0)
	                                                  : clamp(vec2(moved.x, -moved.y) / view.full_height, -1., 1.),
	            inverse_depth, 1);
}
