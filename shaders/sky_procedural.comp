// Generates a built-in sky as an equirectangular map. OWN_VARIANT is SKY_STARS, for the Milky Way behind the
// catalogue's stars, or SKY_STUDIO.
#include "scene_choices.h"
#include "sky_equirect.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, sky);

// Returns random values for the four corners of a lattice cell's lower face.
vec4 hash_face(ivec3 cell)
{
	return vec4(random_pair(hash(cell)).x, random_pair(hash(cell + ivec3(1, 0, 0))).x,
	            random_pair(hash(cell + ivec3(0, 1, 0))).x, random_pair(hash(cell + ivec3(1, 1, 0))).x);
}

// Returns a value between -1 and 1.
float value_noise(vec3 p)
{
	ivec3 cell = ivec3(floor(p));
	vec3 t = smoothstep(0., 1., p - floor(p));
	vec4 face = mix(hash_face(cell), hash_face(cell + ivec3(0, 0, 1)), t.z);
	return 2 * mix(mix(face.x, face.y, t.x), mix(face.z, face.w, t.x), t.y) - 1;
}

// Fractional Brownian motion. Each octave is rotated, to hide the lattice.
float fbm(vec3 p)
{
	const int OCTAVES = 5;
	const float LACUNARITY = 2.05, GAIN = 0.66;
	const mat3 NEXT_OCTAVE = mat3(2, 2, 1, -2, 1, 2, 1, -2, 2) * (LACUNARITY / 3);
	float sum = 0, amplitude = 0.6;
	for (int octave = 0; octave < OCTAVES; octave++) {
		sum += amplitude * value_noise(p);
		p = NEXT_OCTAVE * p;
		amplitude *= GAIN;
		SOFTWARE_BREAK_IF(octave + 1 == OCTAVES);
	}
	return sum;
}

float gaussian(float x, float width)
{
	return exp(-square(x / width));
}

// The glow of unresolved stars, behind dust lanes that redden it.
vec3 milky_way(vec3 direction)
{
	float latitude = dot(direction, GALACTIC_POLE.xyz); // strictly, its sine
	float from_center = distance(direction, GALACTIC_CENTER.xyz);
	vec3 flattened = direction + 0.7 * latitude * GALACTIC_POLE.xyz; // stretches the noise along the plane
	float star_clouds = fbm(7 * flattened);
	float dust_lanes = fbm(9 * flattened + 31 + 0.4 * star_clouds);

	float disk =
	    (gaussian(latitude, 0.085) + 0.22 * gaussian(latitude, 0.24)) * mix(0.45, 1., gaussian(from_center, 1.1));
	float bulge = gaussian(from_center, 0.3) * gaussian(latitude, 0.13);
	vec3 starlight = 0.065 * (disk * vec3(0.52, 0.66, 1) + bulge * vec3(1, 0.76, 0.55)) * exp(0.9 * star_clouds);
	float dust = gaussian(latitude + 0.04 * star_clouds, 0.07) * smoothstep(-0.35, 0.6, dust_lanes);
	vec3 transmittance = exp(-dust * vec3(2.4, 2.9, 3.6));

	// Galactic cirrus: dust far from the plane, lit faintly by the whole galaxy.
	vec3 warp = 0.25 * vec3(star_clouds, dust_lanes, -star_clouds);
	float cirrus = square(smoothstep(-0.45, 0.9, fbm(3.3 * direction + 7 + warp)));
	vec3 cirrus_color = mix(vec3(0.009, 0.015, 0.034), vec3(0.017, 0.014, 0.026), saturate(0.5 + star_clouds));
	return starlight * transmittance + cirrus * cirrus_color + vec3(0.0024, 0.003, 0.0054);
}

// A rectangular light with soft edges. Its half size is measured on the plane one unit away.
float softbox(vec3 direction, vec3 center, vec2 half_size)
{
	vec3 forward = normalize(center), right = normalize(cross(forward, vec3(0, 0, 1))), up = cross(right, forward);
	vec2 offset = abs(vec2(dot(direction, right), dot(direction, up))) / max(dot(direction, forward), 1e-6);
	vec2 inside = 1 - smoothstep(half_size - 0.02, half_size + 0.02, offset);
	return inside.x * inside.y * (1 - 0.2 * min(dot(offset / half_size, offset / half_size), 2.));
}

// A dark room with four lights.
vec3 studio(vec3 direction)
{
	float walls = 0.025 + 0.06 * gaussian(distance(direction, vec3(-1, 0, 0)), 0.42) + 0.14 * saturate(direction.x);
	float ground = mix(0.12, 0.07, saturate(-direction.z));
	vec3 room = vec3(0.96, 1, 1.07) * mix(ground, walls, smoothstep(-0.75, -0.45, direction.z));
	vec3 key = vec3(9, 8.4, 7.5) * softbox(direction, vec3(0.75, -0.7, 0.65), vec2(0.3, 0.24));
	vec3 fill = vec3(1.3, 1.5, 1.9) * softbox(direction, vec3(0.55, 0.9, 0.1), vec2(0.22, 0.42));
	vec3 overhead = vec3(2.2) * softbox(direction, vec3(-0.1, 0, 1), vec2(0.5, 0.16));
	vec3 rim = vec3(6, 6.3, 7) * softbox(direction, vec3(-0.45, 0.9, 0.35), vec2(0.06, 0.45));
	return room + key + fill + overhead + rim;
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	vec3 direction = equirect_direction((pixel + 0.5) / imageSize(sky));
	imageStore(sky, pixel, vec4(OWN_VARIANT == SKY_STARS ? milky_way(direction) : studio(direction), 1));
}
