// The outputs of the scene view's fragment shaders: colour, velocity and depth. src/render_raster.cpp has the passes.
#pragma once

#include "scene_camera.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 motion;

// Writes premultiplied colour and a reversed depth, which runs from 1 at the camera to 0 at infinity on both APIs.
// `depth` is the distance from the camera, in r_s.
void write_fragment(vec3 radiance, float coverage, float depth)
{
	color = coverage * vec4(min(radiance, MAX_RADIANCE), 1);
	motion = HAS(WITH_MOTION) && coverage >= 0.5 ? straight_ray_motion(gl_FragCoord.xy, depth) : vec4(0);
	gl_FragDepth = view.camera.distance / (view.camera.distance + depth);
}
