// From linear Rec. 709 radiance to linear display values between 0 and 1. Matrices are written row by row.
#pragma once

#include "base.glsl"

// Stephen Hill's fit to the ACES reference and sRGB output transforms.
vec3 aces(vec3 color)
{
	const mat3 INTO = mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
	const mat3 BACK = mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
	vec3 x = color * INTO / 0.6; // the fit is dark beside the other curves: this evens their middle greys
	return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081) * BACK;
}

// Troy Sobotka's AgX: the primaries drawn inward, 16.5 stops of log, and Benjamin Wrensch's fit to its sigmoid.
vec3 agx(vec3 color)
{
	const mat3 INSET = mat3(0.842479, 0.078434, 0.079224, 0.042328, 0.878469, 0.079166, 0.042376, 0.078434, 0.879143);
	const mat3 OUTSET =
	    mat3(1.196879, -0.098021, -0.099030, -0.052897, 1.151903, -0.098961, -0.052972, -0.098043, 1.151074);
	vec3 x = clamp((log2(max(color * INSET, 1e-10)) + 12.47393) / 16.5, 0., 1.);
	vec3 curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
	return pow(max(curve * OUTSET, 1e-10), vec3(2.2));
}

// Khronos PBR Neutral: colours pass unchanged, less a specular floor, until the brightest primary nears 1.
vec3 neutral(vec3 color)
{
	const float FLOOR = 0.04, KNEE = 0.8 - FLOOR, PALING = 0.15;
	float least = min(min(color.r, color.g), min(color.b, 2 * FLOOR));
	color -= least - least * least / (4 * FLOOR);
	float peak = max(max(color.r, color.g), max(color.b, KNEE));
	float pressed = 1 - square(1 - KNEE) / (peak + 1 - 2 * KNEE);
	return mix(vec3(pressed), color * pressed / peak, 1 / (PALING * (peak - pressed) + 1));
}

vec3 tone_mapped(vec3 color, int tonemap)
{
	color = clamp(color, 0., 1e6);
	color = tonemap == TONEMAP_ACES      ? aces(color)
	        : tonemap == TONEMAP_AGX     ? agx(color)
	        : tonemap == TONEMAP_NEUTRAL ? neutral(color)
	                                     : color;
	return clamp(color, 0., 1.);
}
