// The colour of the disk: a black body at temperature g T, where g is the redshift factor. Procedural turbulence heats
// it, cools it, and makes its outer rim translucent. disk_noise.comp makes the noise texture.
#pragma once

#include "disk.glsl"
#include "ray_differentials.glsl"
#include "scene_blackbody.glsl"

TEXTURE(NOISE_TEXTURE, noise);

const vec2 NOISE_SCALE = vec2(1 / (2 * PI), 0.55); // periods of the noise per radian, and per e-fold of radius
const float TRAILING = 1.9;           // radians of spiral per e-fold of radius, half way through a lifetime
const float LACUNARITY = 5;           // the ratio of frequencies from one noise lookup to the next
const vec2 WARP = vec2(0.004, 0.008); // how far each lookup displaces the next, in periods

// One layer of eddies, advected by the orbits. It fades in and out within a lifetime and is then reseeded, so that
// shear never winds it up (Neyret 2003). `polar`, dx and dy are (azimuth, log radius). Returns (clumps, filaments).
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
	uv = LACUNARITY * (uv + large.zw * WARP);
	vec4 middle = textureLod(noise, uv, lod + log2(LACUNARITY));
	vec4 small = textureLod(noise, LACUNARITY * (uv + middle.zw * WARP), lod + 2 * log2(LACUNARITY));
	vec2 pattern = vec2(0.85, 0.6) * large.xy + vec2(0.45, 0.65) * middle.xy + vec2(0.2, 0.45) * small.xy;
	return cos(PI * age) * pattern; // two layers half a lifetime apart sum to a constant variance
}

// The pattern as it was when the light left the disk. dx and dy are the filter's axes, in r_s.
vec2 turbulence(vec2 position, vec2 dx, vec2 dy, float u, float delay)
{
	vec2 radial = position / dot(position, position), around = vec2(-radial.y, radial.x);
	vec2 polar = vec2(precise_atan2(position.y, position.x), -log(u));
	dx = vec2(dot(dx, around), dot(dx, radial));
	dy = vec2(dot(dy, around), dot(dy, radial));
	float omega = 2 * angular_velocity(u), phase = per_frame.eddy_phase - delay / per_frame.eddy_life;
	return eddies(polar, dx, dy, omega, phase, 0) + eddies(polar, dx, dy, omega, phase + 0.5, 1);
}

// Runs from 0 where the disk's translucent rim starts to 1 at the outer edge.
float rim_position(float u)
{
	return saturate((hole.u_opaque - u) / max(hole.u_opaque - hole.u_outer, TINY));
}

// Alpha falls from 1 to 0 across the rim, and later where the turbulence is dense.
float disk_opacity(float u, float density)
{
	float rim = rim_position(u);
	return square(smoothstep(0., 1., (1 - rim) * (1 + rim * (1.1 * density - 0.1))));
}

// Returns premultiplied radiance and alpha. `shift` multiplies the redshift factor that the photon gives.
vec4 disk_light(float u, Photon arriving, float shift, vec2 pattern)
{
	const float LEAST_REDSHIFT = 1e-6; // an extrapolated sample's may not be positive, and then pow is undefined
	float density = 0.6 * pattern.x + 0.75 * pattern.y;
	float heat = exp(per_frame.turbulence * mix(0.09, 0.17, light.glow) * (pattern.x + 0.7 * pattern.y));
	float gain = exp(per_frame.turbulence * (mix(0.45, 0.7, light.glow) * density - 0.1));
	float g = pow(max(shift * disk_redshift(u, arriving), LEAST_REDSHIFT), light.beaming);
	return disk_opacity(u, density) *
	       vec4(light.disk_gain * gain * blackbody_color(DISK_HEAT, heat * g * disk_temperature(u), 0.), 1);
}

// The turbulent disk's premultiplied radiance and alpha, averaged over the samples.
vec4 sample_disk(RayDifferentials ray, Samples samples, Photon arriving, float shift)
{
	vec4 sum = vec4(0);
	for (int index = 0; index < samples.count; index++) {
		vec3 place = extrapolate(ray, samples, index);
		float u = clamp(0.5 / length(place.xy), hole.u_outer, hole.u_inner);
		vec2 pattern = turbulence(place.xy, sample_size() * ray.dx.xy, sample_size() * ray.dy.xy, u, place.z);
		sum += min(disk_light(u, arriving, shift, pattern), BRIGHTEST);
		LAST_ROUND_IF(index + 1 == samples.count);
	}
	return sum / samples.count;
}

// All that a ray sees of the sky and the disk.
struct RayLayers {
	int hit; // what stopped the ray
	RayDifferentials end;
	bool has_translucent;
	RayDifferentials translucent; // the disk's rim, in front of the end
};

// Composites the translucent layer over the opaque disk, where the ray has them. Returns premultiplied radiance, and
// the translucent layer's alpha. The loop lets both layers share one copy of the code.
vec4 sample_disk_layers(RayLayers layers, Samples samples, Photon arriving, float shift)
{
	vec4 result = vec4(0);
	int first = layers.has_translucent ? 0 : 1, last = layers.hit == HIT_DISK ? 1 : 0;
	for (int layer = first; HAS(WITH_HOLE) && layer <= last; layer++) {
		vec4 disk = sample_disk(layer == 0 ? layers.translucent : layers.end, samples, arriving, shift);
		result = layer == 0 ? disk : vec4(result.rgb + (1 - result.a) * disk.rgb, result.a);
		LAST_ROUND_IF(layer == last);
	}
	return result;
}
