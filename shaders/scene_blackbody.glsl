// The colour of heat, from the table that src/render_heat.cpp makes.
#pragma once

#include "scene_camera.glsl"

ARRAY(BLACKBODY_ARRAY, blackbodies);

// Its colour at unit luminance, and log2 of its luminance.
vec4 heat_entry(int row, float kelvin)
{
	float along = saturate((log2(max(kelvin, 1.)) - COLDEST_LOG2) / (HOTTEST_LOG2 - COLDEST_LOG2));
	float entry = along * (BLACKBODY_ENTRIES - 1), lower = min(floor(entry), BLACKBODY_ENTRIES - 2);
	int index = row * BLACKBODY_ENTRIES + int(lower);
	return mix(ENTRY(blackbodies, index), ENTRY(blackbodies, index + 1), entry - lower);
}

// Its radiance, over a luminance of 2^stops.
vec3 blackbody_color(int row, float kelvin, float stops)
{
	vec4 body = heat_entry(row, kelvin);
	return body.rgb * exp2(clamp(body.a - stops, -100., 40.));
}

// What a frequency shift g does to light known only by its colour. Its spectrum is taken to be white heat's.
vec3 shift_tint(float g)
{
	if (!HAS(WITH_HOLE | WITH_BOOST))
		return vec3(1);
	return blackbody_color(TRUE_HEAT, g * WHITE_KELVIN, light.white.a) / light.white.rgb;
}
