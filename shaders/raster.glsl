// What the scene view's fragment shaders share.
#pragma once

#include "sphere_path.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 motion;

// The depth buffer runs from 1 at the camera to 0 at infinity, and is written here to be the same on both APIs.
void write_fragment(vec3 radiance, float coverage, float depth)
{
	color = coverage * vec4(min(radiance, BRIGHTEST), 1);
	motion = HAS(WITH_MOTION) && coverage >= 0.5 ? motion_of(gl_FragCoord.xy, depth) : vec4(0);
	gl_FragDepth = view.camera.distance / (view.camera.distance + depth);
}

vec3 marker_radiance(float n_dot_v)
{
	return mix(vec3(0.004), 0.8 * AMBER, square(square(1 - n_dot_v)));
}

vec3 sphere_radiance(int sphere, vec3 normal, vec3 heading, float pixel)
{
	if (spheres[sphere].is_marker != 0)
		return marker_radiance(saturate(-dot(normal, heading)));
	vec3 lamp = normalize(0.6 * view.axes[1].xyz - 0.5 * view.axes[0].xyz - heading); // over the left shoulder
	vec3 lamplight = per_frame.lamp * spheres[sphere].albedo.rgb * square(0.55 + 0.45 * dot(normal, lamp));
	return add_outline(shade_seen_sphere(sphere, normal, heading, pixel) + lamplight,
	                   selection_outline(sphere, normal, heading, pixel));
}
