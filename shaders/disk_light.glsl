// The light of the disk: a black body at g T, with eddies that heat it, cool it and fray its outer edge.
#pragma once

#include "disk.glsl"
#include "scene_blackbody.glsl"

TEXTURE(NOISE_TEXTURE, noise);

const vec2 NOISE_SCALE = vec2(1 / (2 * PI), 0.55); // turns of the noise for each radian, and each e-fold of radius
const float TRAILING = 1.9;                        // radians that an eddy lags for each e-fold, half way through life
const float FINER = 5;                             // from each look at the noise to the next

// Eddies are born, sheared by the orbits and gone within one lifetime, so they never wind up. `polar` and the
// footprints are azimuth and log radius. It gives the clumps, and the filaments that they stir.
vec2 eddies(vec2 polar, vec2 dx, vec2 dy, float omega, float phase, int layer)
{
	float generation = floor(phase), age = phase - generation - 0.5;
	float orbit = omega * age * per_frame.eddy_life, shear = 1.5 * orbit + TRAILING;
	float number = per_frame.eddy_generation + generation;
	number -= per_frame.eddy_loop * floor((number + 0.5) / max(per_frame.eddy_loop, 1.));
	vec2 seed = halves(hash(ivec3(number, layer, 0)));
	vec2 uv = vec2(polar.x - orbit + TRAILING * polar.y, polar.y) * NOISE_SCALE + seed;
	vec2 across = vec2(dx.x + shear * dx.y, dx.y) * NOISE_SCALE, down = vec2(dy.x + shear * dy.y, dy.y) * NOISE_SCALE;
	float lod = 0.5 * log2(max(dot(across, across), dot(down, down)) * NOISE_SIDE * NOISE_SIDE + TINY) - 0.5;

	vec4 large = textureLod(noise, uv, lod);
	uv = FINER * (uv + large.zw * vec2(0.004, 0.008));
	vec4 middle = textureLod(noise, uv, lod + log2(FINER));
	vec4 small = textureLod(noise, FINER * (uv + middle.zw * vec2(0.004, 0.008)), lod + 2 * log2(FINER));
	vec2 pattern =
	    vec2(0.85 * large.x + 0.45 * middle.x + 0.2 * small.x, 0.6 * large.y + 0.65 * middle.y + 0.45 * small.y);
	return cos(PI * age) * pattern; // two layers half a life apart keep a steady variance
}

// The pattern is seen as it was when the light left.
vec2 turbulence(vec2 position, vec2 dx, vec2 dy, float u, float delay)
{
	vec2 radial = position / dot(position, position), around = vec2(-radial.y, radial.x);
	vec2 polar = vec2(precise_atan2(position.y, position.x), -log(u));
	dx = vec2(dot(dx, around), dot(dx, radial));
	dy = vec2(dot(dy, around), dot(dy, radial));
	float omega = 2 * angular_velocity(u), phase = per_frame.eddy_phase - delay / per_frame.eddy_life;
	return eddies(polar, dx, dy, omega, phase, 0) + eddies(polar, dx, dy, omega, phase + 0.5, 1);
}

float disk_opacity(float u, float density)
{
	float rim = saturate((hole.u_opaque - u) / max(hole.u_opaque - hole.u_outer, TINY));
	return square(smoothstep(0., 1., (1 - rim) * (1 + rim * (1.1 * density - 0.1))));
}

// Its radiance, and in w how much it hides of what lies behind. `shift` is any beyond the ray's own.
vec4 disk_light(float u, Photon arriving, float shift, vec2 pattern)
{
	float density = 0.6 * pattern.x + 0.75 * pattern.y;
	float heat = exp(per_frame.turbulence * mix(0.09, 0.17, light.glow) * (pattern.x + 0.7 * pattern.y));
	float gain = exp(per_frame.turbulence * (mix(0.45, 0.7, light.glow) * density - 0.1));
	float g = pow(max(shift * disk_redshift(u, arriving), 1e-6), light.beaming);
	return disk_opacity(u, density) *
	       vec4(light.disk_gain * gain * blackbody_color(DISK_HEAT, heat * g * disk_temperature(u), 0.), 1);
}

// `place` is x, y and delay; dx and dy are its footprint.
vec4 shade_disk(vec3 place, vec3 dx, vec3 dy, Photon arriving, float shift)
{
	float u = clamp(0.5 / length(place.xy), hole.u_outer, hole.u_inner);
	return disk_light(u, arriving, shift, turbulence(place.xy, dx.xy, dy.xy, u, place.z));
}
