// Stars are points, so they are in no texture. Each lives in a cell of a grid on a cube's faces, and is drawn
// as a Gaussian as wide as the pixel's footprint: the lens then brightens and stretches it, and it never flickers.
#pragma once

#include "scene_camera.glsl"
#include "sky_equirect.glsl"

const float STAR_SIZE = 1. / 2600; // its own radius, in picture heights
const float PIXEL_BLUR = 0.5;      // the Gaussian's radius, in footprints

struct Starlight {
	vec2 uv;
	int face;
	vec3 inverse; // of the Gaussian's covariance: xx, xy, yy
	float peak, radius;
};

// `cells` is across half a face. A star's flux is drawn from a power law whose mean is 1.
vec3 star_layer(Starlight seen, const float cells, const float mean_radiance)
{
	const float MARGIN = 0.2; // keeps a star's glow inside its cell
	vec2 cell = floor(seen.uv * cells);
	uint bits = hash(ivec3(cell, seen.face + 8 * int(cells)));
	vec2 offset = (seen.uv * cells - cell - mix(vec2(MARGIN), vec2(1 - MARGIN), halves(bits))) / cells;
	vec2 traits = halves(scramble(bits));
	float flux = 0.045 / square(traits.x + 0.043) / (cells * cells);
	float glow = seen.peak * exp(-0.5 * dot(seen.inverse, offset.xxy * offset.xyy * vec3(1, 2, 1)));
	float warmth = 2 * traits.y - 1;
	vec3 tint = 1 + warmth * vec3(0.5, -0.08, -0.75);
	// Once a footprint holds several stars, their mean is all that can be seen.
	return mean_radiance * mix(flux * glow * tint, vec3(1), smoothstep(0.4 * MARGIN, MARGIN, seen.radius * cells));
}

vec3 stars(vec3 direction, vec3 dx, vec3 dy)
{
	vec3 size = abs(direction);
	int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
	mat3 rays = axis == 0   ? mat3(direction.yzx, dx.yzx, dy.yzx)
	            : axis == 1 ? mat3(direction.zxy, dx.zxy, dy.zxy)
	                        : mat3(direction, dx, dy);
	vec2 uv = rays[0].xy / rays[0].z;
	vec2 across = PIXEL_BLUR * (rays[1].xy - uv * rays[1].z) / rays[0].z;
	vec2 down = PIXEL_BLUR * (rays[2].xy - uv * rays[2].z) / rays[0].z;
	float own = square(clamp(STAR_SIZE * view.pixel * view.height, 1e-6, 5e-4));
	vec3 spread = across.xxy * across.xyy + down.xxy * down.xyy;
	float determinant = square(across.x * down.y - across.y * down.x) + own * (spread.x + spread.z + own);
	Starlight seen =
	    Starlight(uv, 2 * axis + int(rays[0].z < 0), vec3(spread.z + own, -spread.y, spread.x + own) / determinant,
	              inversesqrt(determinant) / (2 * PI), sqrt(spread.x + spread.z + own));

	float crowding = 1 + 2.5 / (1 + square(dot(direction, GALACTIC_POLE) / 0.16));
	return star_layer(seen, 9., 6e-4) + star_layer(seen, 31., 8e-4) + crowding * star_layer(seen, 97., 5e-4);
}
