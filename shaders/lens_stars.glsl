// The stars of the smooth cells of sky, which are added to what lens_smooth.comp has left there.
#pragma once

#include "lens_shade.glsl"

THREADS(LIST_THREADS);

// The picture is a mean of samples, so these have only their share of it.
vec3 starlight_gain(vec2 point)
{
	return sky_tint(photon_at_camera(camera_ray(point))) * batch_share();
}

vec3 color_at(ivec2 pixel)
{
	return imageLoad(color, min(pixel, ivec2(view.width, view.height) - 1)).rgb;
}

void add_starlight(ivec2 pixel, vec3 before, vec3 radiance)
{
	if (radiance != vec3(0) && is_in_picture(pixel) && is_in_image(pixel + 0.5))
		imageStore(color, pixel, vec4(min(before + radiance, BRIGHTEST), 1));
}
