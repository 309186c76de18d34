// The camera: from pixels to rays, and back.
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

// In pixels, right and up. A pixel's centre is at its index plus a half.
vec2 from_middle(vec2 point)
{
	return vec2(point.x - 0.5 * view.width, view.middle - point.y);
}

// The way back, for the rasteriser. `depth` is the divisor that it will apply.
vec2 clip_of(vec2 pixels, float depth)
{
	return 2 * vec2(pixels.x, (view.middle - 0.5 * view.height) * depth - pixels.y) / vec2(view.width, view.height);
}

// On the plane one unit ahead.
vec2 on_image_plane(vec2 point)
{
	return from_middle(point) * view.pixel;
}

float sinc(float angle)
{
	return angle < 1e-4 ? 1. : cos_sin(angle).y / angle;
}

// As (right, up, forward) of the picture.
vec3 panoramic_direction(vec2 point)
{
	vec2 film = on_image_plane(point), turn = PI * from_middle(point) * vec2(2 / view.width, 1 / view.full_height);
	vec2 longitude = cos_sin(turn.x), latitude = cos_sin(turn.y);
	if (view.projection == PROJECTION_EQUIRECT)
		return vec3(latitude.x * longitude.y, latitude.y, latitude.x * longitude.x);
	float angle = length(film);
	return vec3(film * sinc(angle), cos_sin(angle).x);
}

// Of a pixel there, in the camera's own frame.
float solid_angle_at(vec2 point)
{
	vec2 film = on_image_plane(point), turn = PI * vec2(2 / view.width, 1 / view.full_height);
	if (HAS(PANORAMIC) && view.projection == PROJECTION_EQUIRECT)
		return turn.x * turn.y * sinc(turn.y / 2) * cos(turn.y * from_middle(point).y);
	return square(view.pixel) * (HAS(PANORAMIC) ? sinc(length(film)) : pow(1 + dot(film, film), -1.5));
}

bool is_in_image(vec2 point)
{
	return !HAS(PANORAMIC) || view.projection != PROJECTION_FISHEYE ||
	       2 * length(from_middle(point)) <= view.full_height;
}

// A unit vector, as (right, up, inward) of the observer, past whom the camera may be moving.
vec3 camera_ray(vec2 point)
{
	vec3 own = HAS(PANORAMIC) ? panoramic_direction(point) : vec3(on_image_plane(point), 1);
	vec3 aim = own.z * view.aim[2].xyz + own.x * view.aim[0].xyz + own.y * view.aim[1].xyz;
	return normalize(HAS(WITH_BOOST) ? aim - length(own) * view.velocity.xyz : aim);
}

// The frequency that the camera sees from there, over the observer's.
float doppler(vec3 aim)
{
	return HAS(WITH_BOOST) ? dot(view.velocity, vec4(aim, 1)) : 1.;
}

// Roughly the angle that a pixel would cover for one who hovers: the view ahead of a moving camera is drawn in.
float pixel_toward(vec3 aim)
{
	return view.pixel * doppler(aim) / (HAS(INGOING) ? max(1 - view.camera.fall * aim.z, 0.05) : 1.);
}

// The integral of a / Delta from infinity, by which the ingoing azimuth is ahead of Boyer and Lindquist's.
float ingoing_turn(float u)
{
	u = min(u, hole.u_lost); // nothing lies deeper
	return HAS(INGOING) ? hole.spin / (hole.outer_horizon - hole.inner_horizon) *
	                          log((1 - u * hole.outer_horizon) / (1 - u * hole.inner_horizon))
	                    : 0.;
}

vec3 world_direction(Observer from, vec3 aim)
{
	return aim.x * from.e_phi.xyz - aim.y * from.e_theta.xyz - aim.z * from.e_r.xyz;
}

vec3 position_of(Observer observer)
{
	return observer.distance * observer.e_r.xyz;
}

// The metric at a position outside the horizon. src/render_describe.cpp works out the camera's, in double precision.
Observer observer_at(vec3 position)
{
	float distance = max(length(position), 1e-9), r = 2 * distance, mass = HAS(WITH_HOLE) ? 1. : 0.,
	      a = mass * hole.spin;
	vec3 e_r = length2(position) > 0 ? normalize(position) : vec3(0, 0, 1);
	float sine = length(e_r.xy), sigma = r * r + square(a * e_r.z), delta = max(r * (r - 2 * mass) + a * a, 0.);
	float A = square(r * r + a * a) - square(a * sine) * delta;
	vec3 e_phi = sine > 0 ? vec3(-e_r.y, e_r.x, 0) / sine : vec3(0, 1, 0);
	return Observer(vec4(e_r, 0), vec4(cross(e_phi, e_r), 0), vec4(e_phi, 0), distance, 1 / r, sine,
	                sqrt(sigma / A * delta), 2 * a * r / A, sqrt(A / sigma), sqrt(sigma),
	                sqrt(sigma) * sqrt(delta) / (r * r), 0., ingoing_turn(1 / r));
}

vec3 aim_along(Observer from, vec3 direction)
{
	return vec3(dot(direction, from.e_phi.xyz), -dot(direction, from.e_theta.xyz), -dot(direction, from.e_r.xyz));
}

vec3 seen_from_camera(vec3 position)
{
	vec4 point = vec4(position, 1);
	return vec3(dot(view.axes[0], point), dot(view.axes[1], point), dot(view.axes[2], point));
}

// A straight ray is held by its point nearest the origin, which stays exact however far away the camera is.
struct Line {
	vec3 anchor, direction;
	float start; // where along it the observer stands
};

Line line_from(Observer from, vec3 aim)
{
	vec3 anchor = world_direction(from, vec3(aim.xy * aim.z, -dot(aim.xy, aim.xy)));
	return Line(from.distance * anchor, world_direction(from, aim), -from.distance * aim.z);
}

// What the effects read: velocity in picture heights a frame, and nearness, the camera's distance over the depth.
vec4 motion_of(vec2 point, float depth)
{
	float nearness = min(view.camera.distance / max(depth, TINY), 1e4);
	vec3 direction = world_direction(view.camera, camera_ray(point)), now, earlier;
	for (int axis = 0; axis < 3; axis++) {
		now[axis] = dot(view.axes[axis].xyz, direction);
		earlier[axis] = dot(per_frame.previous_axes[axis].xyz, direction) + per_frame.previous_axes[axis].w * nearness;
	}
	vec2 moved = now.xy / (now.z * view.pixel) - earlier.xy / (max(earlier.z, 1e-3) * per_frame.previous_pixel);
	return vec4(HAS(PANORAMIC | WITH_BOOST | INGOING) ? vec2(0)
	                                                  : clamp(vec2(moved.x, -moved.y) / view.full_height, -1., 1.),
	            nearness, 1);
}
