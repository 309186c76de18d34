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
// shear never winds it up (Neyret 2003).
struct EddyLayer {
	vec2 uv;       // in the noise texture
	mat2 jacobian; // of uv, per pixel
	float lod;
	float weight;
};

// `polar`, dx and dy are (azimuth, log radius, delay), and omega is in radians per r_s/c. The pattern is placed as it
// was when the light left the disk.
EddyLayer place_eddies(vec3 polar, vec3 dx, vec3 dy, float omega, int layer)
{
	float phase = per_frame.eddy_phase - polar.z / per_frame.eddy_life + 0.5 * layer;
	float generation = floor(phase), age = phase - generation - 0.5;                   // age is from -0.5 to 0.5
	float turned = omega * age * per_frame.eddy_life, shear = 1.5 * turned + TRAILING; // omega goes about as r^-1.5
	float seed = per_frame.eddy_generation + generation;
	seed -= per_frame.eddy_loop * floor((seed + 0.5) / max(per_frame.eddy_loop, 1.)); // modulo eddy_loop, unless 0
	vec2 random_shift = random_pair(hash(ivec3(seed, layer, 0)));
	vec2 uv = vec2(polar.x - turned + TRAILING * polar.y, polar.y) * NOISE_SCALE + random_shift;
	vec2 across = vec2(dx.x + shear * dx.y + omega * dx.z, dx.y) * NOISE_SCALE;
	vec2 down = vec2(dy.x + shear * dy.y + omega * dy.z, dy.y) * NOISE_SCALE;
	float texels2 = max(dot(across, across), dot(down, down)) * square(NOISE_SIDE * sample_size());
	float weight = cos(PI * age); // two layers half a lifetime apart sum to a constant variance
	return EddyLayer(uv, mat2(across, down), 0.5 * log2(texels2 + TINY) - 0.5, weight);
}

// Returns (clumps, filaments) at an offset in pixels: three octaves, each domain-warped by the one before.
vec2 sample_eddies(EddyLayer layer, vec2 offset)
{
	vec2 uv = layer.uv + layer.jacobian * offset;
	vec4 large = textureLod(noise, uv, layer.lod);
	uv = LACUNARITY * (uv + large.zw * WARP);
	vec4 middle = textureLod(noise, uv, layer.lod + log2(LACUNARITY));
	vec4 small = textureLod(noise, LACUNARITY * (uv + middle.zw * WARP), layer.lod + 2 * log2(LACUNARITY));
	return layer.weight * (vec2(0.85, 0.6) * large.xy + vec2(0.45, 0.65) * middle.xy + vec2(0.2, 0.45) * small.xy);
}

// Runs from 0 where the disk's translucent rim starts to 1 at the outer edge.
float rim_position(float u)
{
	return saturate((hole.u_opaque - u) / max(hole.u_opaque - hole.u_outer, TINY));
}

// Alpha falls from 1 to 0 across the rim. It falls farther out where the turbulence is dense.
float disk_opacity(float u, float density)
{
	float rim = rim_position(u);
	return square(smoothstep(0., 1., (1 - rim) * (1 + rim * (1.1 * density - 0.1))));
}

// Returns premultiplied radiance and alpha. `shift` multiplies the redshift factor that the photon gives. `pattern` is
// (clumps, filaments), and its coefficients are artistic.
vec4 disk_light(float u, Photon arriving, float shift, vec2 pattern)
{
	const float LEAST_REDSHIFT = 1e-6; // an extrapolated sample's g can be 0 or less, where pow is undefined
	float density = 0.6 * pattern.x + 0.75 * pattern.y;
	float heat = exp(per_frame.turbulence * mix(0.09, 0.17, light.glow) * (pattern.x + 0.7 * pattern.y));
	float gain = exp(per_frame.turbulence * (mix(0.45, 0.7, light.glow) * density - 0.1));
	float g = pow(max(shift * disk_redshift(u, arriving), LEAST_REDSHIFT), light.beaming);
	return disk_opacity(u, density) *
	       vec4(light.disk_gain * gain * blackbody_color(DISK_ROW, heat * g * disk_temperature(u), 0.), 1);
}

// Returns u = 1/r at an endpoint, clamped to the disk. The endpoint is in r_s, which is 2 M.
float disk_u(vec3 endpoint)
{
	return clamp(0.5 / length(endpoint.xy), hole.u_outer, hole.u_inner);
}

// The turbulent disk's premultiplied radiance and alpha, averaged over the samples.
vec4 sample_disk(RayDifferentials ray, Samples samples, Photon arriving, float shift)
{
	vec2 radial = ray.endpoint.xy / dot(ray.endpoint.xy, ray.endpoint.xy);
	mat3 to_polar = mat3(-radial.y, radial.x, 0, radial.x, radial.y, 0, 0, 0, 1);
	float u = disk_u(ray.endpoint), omega = 2 * angular_velocity(u);
	vec3 polar = vec3(precise_atan2(ray.endpoint.y, ray.endpoint.x), -log(u), ray.endpoint.z);
	EddyLayer first = place_eddies(polar, to_polar * ray.dx, to_polar * ray.dy, omega, 0);
	EddyLayer second = place_eddies(polar, to_polar * ray.dx, to_polar * ray.dy, omega, 1);
	vec4 sum = vec4(0);
	for (int index = 0; index < samples.count; index++) {
		vec2 offset = sample_offset(samples, index);
		vec2 pattern = sample_eddies(first, offset) + sample_eddies(second, offset);
		sum += min(disk_light(disk_u(extrapolate(ray, offset)), arriving, shift, pattern), MAX_RADIANCE);
		SOFTWARE_BREAK_IF(index + 1 == samples.count);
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
	const int FRONT = 0, BACK = 1;
	int first = layers.has_translucent ? FRONT : BACK, last = layers.hit == HIT_DISK ? BACK : FRONT;
	for (int layer = first; HAS(WITH_HOLE) && layer <= last; layer++) {
		vec4 disk = sample_disk(layer == FRONT ? layers.translucent : layers.end, samples, arriving, shift);
		result = layer == FRONT ? disk : vec4(result.rgb + (1 - result.a) * disk.rgb, result.a);
		SOFTWARE_BREAK_IF(layer == last);
	}
	return result;
}
