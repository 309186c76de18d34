// The stars of the smooth cells of sky, which are added to what lens_smooth.comp has left there.
#pragma once

#include "lens_shade.glsl"

THREADS(LIST_THREADS);
BUFFER(CROWDED_BUFFER, restrict, ListHead crowded; int crowded_cells[]); // each by its place on the sky's list

// The picture is a mean of samples, so these have only their share of it.
vec3 starlight_gain(vec2 point)
{
	return sky_tint(photon_at_camera(aim_at(point))) * batch_share();
}

void add_starlight(ivec2 pixel, vec3 radiance)
{
	if (radiance != vec3(0) && is_in_picture(pixel) && is_on_film(pixel + 0.5))
		imageStore(color, pixel, vec4(min(imageLoad(color, pixel).rgb + radiance, BRIGHTEST), 1));
}
