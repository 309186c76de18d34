// Paints a built-in sky, named by its own variant.
#include "scene_choices.h"
#include "sky_equirect.glsl"
#include "sky_lighting.h"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, sky);

float corner(ivec3 cell, int x, int y, int z)
{
	return halves(hash(cell + ivec3(x, y, z))).x;
}

float value_noise(vec3 p)
{
	ivec3 c = ivec3(floor(p));
	vec3 f = smoothstep(0., 1., p - floor(p));
	vec4 near = vec4(corner(c, 0, 0, 0), corner(c, 1, 0, 0), corner(c, 0, 1, 0), corner(c, 1, 1, 0));
	vec4 far = vec4(corner(c, 0, 0, 1), corner(c, 1, 0, 1), corner(c, 0, 1, 1), corner(c, 1, 1, 1));
	vec4 face = mix(near, far, f.z);
	return 2 * mix(mix(face.x, face.y, f.x), mix(face.z, face.w, f.x), f.y) - 1;
}

float clouds(vec3 p, const int octaves)
{
	const mat3 TWIST = mat3(2, 2, 1, -2, 1, 2, 1, -2, 2) * (2.05 / 3); // hides the grid, and doubles the scale
	float sum = 0, amplitude = 0.6;
	for (int octave = 0; octave < octaves; octave++, p = TWIST * p, amplitude *= 0.66) {
		sum += amplitude * value_noise(p);
		LAST_ROUND_IF(octave + 1 == octaves);
	}
	return sum;
}

float bell(float x)
{
	return exp(-x * x);
}

// The glow of stars too faint to part, behind lanes of dust that redden it.
vec3 galaxy(vec3 direction)
{
	float latitude = dot(direction, GALACTIC_POLE.xyz), from_center = distance(direction, GALACTIC_CENTER.xyz);
	vec3 drawn_out = direction + 0.7 * latitude * GALACTIC_POLE.xyz;
	float lumps = clouds(7 * drawn_out, 5), wisps = clouds(9 * drawn_out + 31 + 0.4 * lumps, 5);
	float band = (bell(latitude / 0.085) + 0.22 * bell(latitude / 0.24)) * (0.45 + 0.55 * bell(from_center / 1.1));
	float bulge = bell(from_center / 0.3) * bell(latitude / 0.13);
	vec3 glow = (band * vec3(0.52, 0.66, 1) + bulge * vec3(1, 0.76, 0.55)) * exp(0.9 * lumps);
	float dust = bell((latitude + 0.04 * lumps) / 0.07) * smoothstep(-0.35, 0.6, wisps);
	// Far from the plane, high wisps of dust shine faintly by the whole galaxy's light.
	float cirrus = smoothstep(-0.45, 0.9, clouds(3.3 * direction + 7 + 0.25 * vec3(lumps, wisps, -lumps), 5));
	vec3 haze = cirrus * cirrus * mix(vec3(0.009, 0.015, 0.034), vec3(0.017, 0.014, 0.026), saturate(0.5 + lumps));
	return 0.065 * glow * exp(-dust * vec3(2.4, 2.9, 3.6)) + haze + vec3(0.0024, 0.003, 0.0054);
}

float softbox(vec3 direction, vec3 toward, vec2 half_size)
{
	vec3 ahead = normalize(toward), right = normalize(cross(ahead, vec3(0, 0, 1))), up = cross(right, ahead);
	vec2 on_box = abs(vec2(dot(direction, right), dot(direction, up))) / max(dot(direction, ahead), 1e-6);
	vec2 inside = 1 - smoothstep(half_size - 0.02, half_size + 0.02, on_box);
	return inside.x * inside.y * (1 - 0.2 * min(length2(vec3(on_box / half_size, 0)), 2.));
}

// A dark room with a warm key light, a cool fill, a light overhead and a strip behind.
vec3 studio(vec3 direction)
{
	float walls = 0.025 + 0.06 * bell(distance(direction, vec3(-1, 0, 0)) / 0.42) + 0.14 * saturate(direction.x);
	float ground = mix(0.12, 0.07, saturate(-direction.z));
	return vec3(0.96, 1, 1.07) * mix(ground, walls, smoothstep(-0.75, -0.45, direction.z)) +
	       vec3(9, 8.4, 7.5) * softbox(direction, vec3(0.75, -0.7, 0.65), vec2(0.3, 0.24)) +
	       vec3(1.3, 1.5, 1.9) * softbox(direction, vec3(0.55, 0.9, 0.1), vec2(0.22, 0.42)) +
	       vec3(2.2) * softbox(direction, vec3(-0.1, 0, 1), vec2(0.5, 0.16)) +
	       vec3(6, 6.3, 7) * softbox(direction, vec3(-0.45, 0.9, 0.35), vec2(0.06, 0.45));
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	vec3 direction = equirect_direction((pixel + 0.5) / imageSize(sky));
	imageStore(sky, pixel, vec4(OWN_VARIANT == SKY_STARS ? galaxy(direction) : studio(direction), 1));
}
