// One ray of the telescope, which is so far away that its rays are parallel. A position in its image plane is in r_s
// from the hole, to the right and upward, before the picture is rolled.
#pragma once

#include "gas_transfer.glsl"

struct TelescopeRay {
	HitRecord hit;
	vec4 flux;           // I, Q, U and V in Jy, on the picture's axes: north is up and east is left
	float spot_distance; // of its closest approach to the spot's centre, in r_s
};

// `offset` is in pixels from the picture's centre, to the right and downward.
vec2 pixel_position(vec2 offset)
{
	return view.pixel_angle * view.camera.distance *
	       (offset.x * view.local_axes[0].xy - offset.y * view.local_axes[1].xy);
}

float pixel_area()
{
	return square(view.pixel_angle * view.camera.distance);
}

// The flux is that of `area` square r_s of the image plane, if all of it were as bright as this ray.
TelescopeRay trace_telescope_ray(vec2 position, float area)
{
	vec3 local_dir = normalize(vec3(position / view.camera.distance, 1));
	HitRecord hit = trace_camera_ray(local_dir);
	Transfer transfer = integrate_gas(view.camera, local_dir, hit.path_time, 1.);
	vec4 flux = received_stokes(hit, transfer, gas.log2_jansky + safe_log2(area));
	// Q + iU turns by twice the position angle of the spin axis, whose cosine and sine are `roll`.
	vec2 roll = vec2(view.local_axes[0].x, -view.local_axes[0].y);
	flux.yz = complex_multiply(flux.yz, complex_multiply(roll, roll));
	return TelescopeRay(hit, flux + 0., transfer.spot_distance / 2); // + 0 turns -0 into 0, and / 2 turns M into r_s
}
