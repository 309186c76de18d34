// Colour maps, laid out in Ottosson's Oklab so that equal steps look equal. They return sRGB.
#pragma once

#include "base.glsl"
#include "base_shared.h"

vec3 from_oklch(float lightness, float chroma, float hue)
{
	const mat3 TO_CONES = mat3(1, 0.3963378, 0.2158038, 1, -0.1055613, -0.0638542, 1, -0.0894842, -1.2914855);
	const mat3 TO_RGB =
	    mat3(4.0767417, -3.3077116, 0.2309699, -1.2684380, 2.6097574, -0.3413194, -0.0041961, -0.7034186, 1.7076147);
	vec3 cones = vec3(lightness, chroma * cos(radians(hue)), chroma * sin(radians(hue))) * TO_CONES;
	return srgb_encode(clamp(cones * cones * cones * TO_RGB, 0., 1.));
}

// Indigo through red to pale yellow, rising evenly in lightness.
vec3 sequential(float t)
{
	return from_oklch(mix(0.24, 0.96, t), 0.09 + 0.36 * t * (1 - t), mix(-85., 105., t));
}

// Red through near white, at 0, to blue.
vec3 diverging(float t)
{
	return from_oklch(0.97 - 0.55 * abs(t), 0.16 * abs(t) * (2 - abs(t)), t < 0 ? 48 + 24 * t : 238 + 24 * t);
}

// Black through red and yellow to white, as radio astronomers show a ring.
vec3 heat(float t)
{
	return from_oklch(pow(max(t, 1e-9), 0.72), 0.19 * sqrt(saturate(4 * t * (1 - t))) * saturate(0.3 + 3 * t),
	                  mix(22., 105., t * t));
}

// A diverging map is white at 1, whatever its range, and has the same scale on both sides.
vec3 mapped_color(float value, vec2 range, int map)
{
	value = clamp(value, range.x, range.y);
	if (map == MAP_ABOUT_ONE)
		return diverging((value - 1) / max(max(1 - range.x, range.y - 1), TINY));
	float t = (value - range.x) / max(range.y - range.x, 2e-38);
	return map == MAP_HEAT ? heat(t) : sequential(t);
}
