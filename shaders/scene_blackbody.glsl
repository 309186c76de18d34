// Black-body colours, from the table that src/render_blackbody.cpp makes.
#pragma once

#include "scene_camera.glsl"

TEXTURE(BLACKBODY_TEXTURE, blackbodies);

// Returns the colour at unit luminance in rgb, and log2 of the luminance in w. `row` is PLANCK_ROW or DISK_ROW.
vec4 blackbody_entry(int row, float kelvin)
{
	float fraction = saturate((log2(max(kelvin, 1.)) - COLDEST_LOG2) / (HOTTEST_LOG2 - COLDEST_LOG2));
	float entry = fraction * (BLACKBODY_ENTRIES - 1), lower = min(floor(entry), BLACKBODY_ENTRIES - 2);
	ivec2 texel = ivec2(lower, row); // interpolated by hand, because a sampler's weights have only 8 bits
	return mix(texelFetch(blackbodies, texel, 0), texelFetch(blackbodies, texel + ivec2(1, 0), 0), entry - lower);
}

// Returns the radiance, in units in which a luminance of 2^log2_unit is 1.
vec3 blackbody_color(int row, float kelvin, float log2_unit)
{
	vec4 body = blackbody_entry(row, kelvin);
	return body.rgb * exp2(clamp(body.a - log2_unit, -100., 40.));
}

// Returns the factor by which a frequency ratio g changes light that has a colour but no spectrum, such as the sky's.
// The spectrum is taken to be that of a black body at WHITE_KELVIN.
vec3 shift_tint(float g)
{
	if (!HAS(WITH_HOLE | WITH_BOOST))
		return vec3(1);
	return blackbody_color(PLANCK_ROW, g * WHITE_KELVIN, light.white.a) / light.white.rgb;
}
