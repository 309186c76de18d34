// Colour maps, laid out in Oklab (Ottosson 2020) so that equal steps look equal. They return encoded sRGB.
#pragma once

#include "base.glsl"
#include "base_shared.h"

// The hue is in degrees. The matrices are written by rows, so the vectors multiply them from the left.
vec3 oklch_to_srgb(float lightness, float chroma, float hue)
{
	const mat3 LAB_TO_LMS = mat3(1, 0.3963378, 0.2158038, 1, -0.1055613, -0.0638542, 1, -0.0894842, -1.2914855);
	const mat3 LMS_TO_RGB =
	    mat3(4.0767417, -3.3077116, 0.2309699, -1.2684380, 2.6097574, -0.3413194, -0.0041961, -0.7034186, 1.7076147);
	vec3 lms = vec3(lightness, chroma * cos(radians(hue)), chroma * sin(radians(hue))) * LAB_TO_LMS;
	return srgb_encode(clamp(lms * lms * lms * LMS_TO_RGB, 0., 1.));
}

// From indigo at 0, through red, to pale yellow at 1.
vec3 sequential_colormap(float t)
{
	return oklch_to_srgb(mix(0.24, 0.96, t), 0.09 + 0.36 * t * (1 - t), mix(-85., 105., t));
}

// From red at -1, through near white at 0, to blue at 1.
vec3 diverging_colormap(float t)
{
	return oklch_to_srgb(0.97 - 0.55 * abs(t), 0.16 * abs(t) * (2 - abs(t)), (t < 0 ? 48 : 238) + 24 * t);
}

// From black at 0, through red and yellow, to white at 1, as radio astronomers show intensity.
vec3 heat_colormap(float t)
{
	float chroma = 0.19 * sqrt(saturate(4 * t * (1 - t))) * saturate(0.3 + 3 * t);
	return oklch_to_srgb(pow(max(t, 1e-9), 0.72), chroma, mix(22., 105., t * t));
}

// Colours a value with one of the MAP_ constants. A diverging map has the same scale on both sides of its centre.
vec3 mapped_color(float value, vec2 range, int map)
{
	const float SMALLEST_NORMAL = 2e-38; // fluxes can be far below TINY
	value = clamp(value, range.x, range.y);
	if (map == MAP_DIVERGING_1 || map == MAP_DIVERGING_0) {
		float center = map == MAP_DIVERGING_1 ? 1. : 0.;
		return diverging_colormap((value - center) / max(max(center - range.x, range.y - center), SMALLEST_NORMAL));
	}
	float t = (value - range.x) / max(range.y - range.x, SMALLEST_NORMAL);
	return map == MAP_HEAT ? heat_colormap(t) : sequential_colormap(t);
}
