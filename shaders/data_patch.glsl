// Rays at the corners of each patch's cells. The unit square is laid on the observer's sky as angle round the hole and
// rings out from it, so that it covers the source whatever the camera's aim.
#pragma once

#include "scene_camera.glsl"

THREADS(PROFILE_THREADS);
BUFFER(PATCHES_BUFFER, readonly, vec2 patches[]);

ivec2 place_in_patch(int index)
{
	int within = index % PATCH_RAYS;
	return ivec2(within % (PATCH_CELLS + 1), within / (PATCH_CELLS + 1));
}

vec2 patch_point(int index)
{
	return patches[index / PATCH_RAYS] + args.cell * place_in_patch(index);
}

// The aim, and in w the solid angle for a unit of the square's area.
vec4 patch_ray(int index)
{
	vec2 point = patch_point(index);
	float rings = asinh(args.widest / args.finest), ring = point.y * rings, angle = args.finest * sinh(ring);
	vec2 out_by = cos_sin(angle);
	return vec4(out_by.y * cos_sin(2 * PI * (point.x - 0.5)), out_by.x,
	            2 * PI * abs(out_by.y) * rings * args.finest * cosh(ring));
}
