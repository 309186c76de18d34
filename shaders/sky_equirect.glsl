// The equirectangular projection of skies: +z is along the top row, -x at the centre, and +y to the right of that.
#pragma once

#include "sky_lighting.h"

#include "base.glsl"

vec2 equirect_uv(vec3 direction)
{
	return vec2(0.5 + precise_atan2(direction.y, -direction.x) / (2 * PI),
	            precise_atan2(length(direction.xy), direction.z) / PI);
}

vec3 equirect_direction(vec2 uv)
{
	float theta = PI * uv.y, longitude = 2 * PI * (uv.x - 0.5);
	return vec3(-sin(theta) * cos(longitude), sin(theta) * sin(longitude), cos(theta));
}

// Returns the derivative of equirect_uv. Differences between neighbouring pixels would jump at the seam.
vec2 equirect_derivative(vec3 direction, vec3 derivative)
{
	float sin2_theta = max(dot(direction.xy, direction.xy), 1e-12);
	float d_longitude = (direction.y * derivative.x - direction.x * derivative.y) / sin2_theta;
	float d_theta =
	    (direction.z * dot(direction.xy, derivative.xy) - sin2_theta * derivative.z) * inversesqrt(sin2_theta);
	return vec2(clamp(d_longitude, -PI, PI) / (2 * PI), d_theta / PI);
}

// Returns a unit vector perpendicular to the direction and to the z axis.
vec3 east_of(vec3 direction)
{
	return normalize(vec3(-direction.y, direction.x, 0) + vec3(1e-9, 0, 0));
}

// Integrates a mip level over one cell of a grid that covers the sky. The cell's edges may cut through texels.
TreeNode integrate_sky_cell(sampler2D image, int level, ivec2 cell, ivec2 cells)
{
	ivec2 size = textureSize(image, level);
	ivec2 low = cell * size, high = low + size; // in units of 1 / cells of a texel, so that they are exact
	vec2 to_uv = 1. / (cells * size);
	TreeNode sum = TreeNode(vec4(0), vec4(0));
	for (int y = low.y / cells.y; y * cells.y < high.y; y++) {
		for (int x = low.x / cells.x; x * cells.x < high.x; x++) {
			ivec2 from = max(ivec2(x, y) * cells, low), to = min(ivec2(x + 1, y + 1) * cells, high);
			vec2 middle = 0.5 * (from + to) * to_uv, extent = (to - from) * to_uv;
			float solid_angle = 2 * PI * PI * extent.x * extent.y * sin(PI * min(middle.y, 1 - middle.y));
			vec3 radiance = texelFetch(image, ivec2(x, y), level).rgb;
			sum.power += solid_angle * vec4(radiance, 1);
			sum.center.xyz += solid_angle * (luminance(radiance) + 1e-9) * equirect_direction(middle);
			SOFTWARE_BREAK_IF((x + 1) * cells.x >= high.x);
		}
		SOFTWARE_BREAK_IF((y + 1) * cells.y >= high.y);
	}
	return sum;
}
