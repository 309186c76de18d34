// Equirectangular skies: +z along the top row, -x at the centre, and +y to its right.
#pragma once

#include "base.glsl"

vec2 equirect_uv(vec3 direction)
{
	return vec2(0.5 + precise_atan2(direction.y, -direction.x) / (2 * PI),
	            precise_atan2(length(direction.xy), direction.z) / PI);
}

vec3 equirect_direction(vec2 uv)
{
	float theta = PI * uv.y, turn = 2 * PI * (uv.x - 0.5);
	return vec3(-sin(theta) * cos(turn), sin(theta) * sin(turn), cos(theta));
}

vec3 east_of(vec3 direction)
{
	return normalize(vec3(-direction.y, direction.x, 0) + vec3(1e-9, 0, 0));
}
