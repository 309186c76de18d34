// The pinhole camera: from pixels to rays, and back.
#pragma once

#include "base.glsl"
#include "scene_world.h"

UNIFORMS(World, world);
View view = world[HIDDEN_ZERO].view;
Hole hole = world[HIDDEN_ZERO].hole;
SphereTree sphere_tree = world[HIDDEN_ZERO].sphere_tree;
Light light = world[HIDDEN_ZERO].light;
Moment moment = world[HIDDEN_ZERO].moment;

// On the plane one unit ahead. A pixel's centre is at its index plus a half.
vec2 on_film(vec2 point)
{
	return (point - 0.5 * vec2(view.width, view.height)) * vec2(view.pixel, -view.pixel);
}

// A unit vector, as (right, up, inward) of the observer.
vec3 aim_at(vec2 point)
{
	vec2 film = on_film(point);
	return normalize(view.aim[2].xyz + film.x * view.aim[0].xyz + film.y * view.aim[1].xyz);
}

vec3 world_direction(Observer from, vec3 aim)
{
	return aim.x * from.e_phi.xyz - aim.y * from.e_theta.xyz - aim.z * from.e_r.xyz;
}

vec3 position_of(Observer observer)
{
	return observer.distance * observer.e_r.xyz;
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
	vec3 direction = world_direction(view.camera, aim_at(point)), now, earlier;
	for (int axis = 0; axis < 3; axis++) {
		now[axis] = dot(view.axes[axis].xyz, direction);
		earlier[axis] = dot(moment.earlier_axes[axis].xyz, direction) + moment.earlier_axes[axis].w * nearness;
	}
	vec2 moved = now.xy / (now.z * view.pixel) - earlier.xy / (max(earlier.z, 1e-3) * moment.earlier_pixel);
	return vec4(clamp(vec2(moved.x, -moved.y) / view.height, -1., 1.), nearness, 1);
}
