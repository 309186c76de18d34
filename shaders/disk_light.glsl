// The light of the disk: a black body at g T, with eddies that heat and cool it.
#pragma once

#include "disk.glsl"
#include "scene_blackbody.glsl"

TEXTURE(NOISE_TEXTURE, noise);

const vec2 NOISE_SCALE = vec2(1 / (2 * PI), 0.8); // turns of the noise for each radian, and each e-fold of radius
const float TRAILING = 1.1;                       // radians that an eddy lags for each e-fold, half way through life

// Eddies are born, sheared by the orbits and gone within one lifetime, so they never wind up. `polar` and the
// footprints are azimuth and log radius.
float eddies(vec2 polar, vec2 dx, vec2 dy, float omega, float phase, int layer)
{
	float generation = floor(phase), age = phase - generation - 0.5;
	float orbit = omega * age * moment.eddy_life, shear = 1.5 * orbit + TRAILING;
	vec2 seed = halves(hash(ivec3(moment.eddy_generation + int(generation), layer, 0)));
	vec2 uv = vec2(polar.x - orbit + TRAILING * polar.y, polar.y) * NOISE_SCALE + seed;
	vec2 across = vec2(dx.x + shear * dx.y, dx.y) * NOISE_SCALE, down = vec2(dy.x + shear * dy.y, dy.y) * NOISE_SCALE;
	float lod = 0.5 * log2(max(dot(across, across), dot(down, down)) * NOISE_SIDE * NOISE_SIDE + TINY);
	return cos(PI * age) * textureLod(noise, uv, lod).r; // two layers half a life apart keep a steady variance
}

// The factor on the temperature. Toward the outer edge the disk frays and cools, so that it ends with no hard line.
float heat_of(float u, float pattern)
{
	float rim = saturate(1 - (u - hole.u_outer) / min(0.2 * hole.u_outer, 0.25 * (hole.u_inner - hole.u_outer)));
	return exp(moment.turbulence * (0.125 * pattern * (1 + rim) - 0.55 * rim * rim));
}

// The pattern is seen as it was when the light left.
float turbulence(vec2 position, vec2 dx, vec2 dy, float u, float delay)
{
	vec2 radial = position / dot(position, position), around = vec2(-radial.y, radial.x);
	vec2 polar = vec2(angle_of(position.x, position.y), -log(u));
	dx = vec2(dot(dx, around), dot(dx, radial));
	dy = vec2(dot(dy, around), dot(dy, radial));
	float omega = 2 * angular_velocity(u), phase = moment.eddy_phase - delay / moment.eddy_life;
	float pattern = eddies(polar, dx, dy, omega, phase, 0) + eddies(polar, dx, dy, omega, phase + 0.5, 1);
	return heat_of(u, pattern);
}

vec3 disk_radiance(float u, Photon arriving, float heat)
{
	return light.disk_gain * heat_color(DISK_HEAT, heat * disk_redshift(u, arriving) * disk_temperature(u), 0.);
}

// `place` is x, y and delay; dx and dy are its footprint.
vec3 shade_disk(vec3 place, vec3 dx, vec3 dy, Photon arriving)
{
	float u = clamp(0.5 / length(place.xy), hole.u_outer, hole.u_inner);
	return disk_radiance(u, arriving, turbulence(place.xy, dx.xy, dy.xy, u, place.z));
}
