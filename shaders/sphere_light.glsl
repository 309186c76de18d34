// The light that falls on a point of a sphere: from the sky, its light probe, and the few lights that cast shadows.
#pragma once

#include "sky.glsl"
#include "sphere_shadow.glsl"

BUFFER(SPHERES_BUFFER, readonly, GpuSphere spheres[]);
BUFFER(LIGHT_PROBES_BUFFER, readonly, vec4 light_probes[]);

// Each is scaled so that the sum over a band of harmonic(a) harmonic(b) is Legendre's polynomial of a.b.
float[HARMONICS] harmonics(vec3 d)
{
	const float ROOT3 = 1.7320508;
	return float[](1, d.x, d.y, d.z, ROOT3 * d.x * d.y, ROOT3 * d.y * d.z, ROOT3 * d.z * d.x,
	               ROOT3 / 2 * (d.x * d.x - d.y * d.y), 1.5 * d.z * d.z - 0.5);
}

// What a probe sees through a lobe that keeps these parts of the first and second bands.
vec3 with_light_probe(vec3 from_sky, int sphere, vec3 direction, vec2 lobe)
{
	if (!HAS(WITH_LIGHT_PROBES))
		return from_sky;
	float basis[HARMONICS] = harmonics(direction);
	vec4 seen = vec4(0);
	for (int i = 0; i < HARMONICS; i++)
		seen += light_probes[HARMONICS * sphere + i] * basis[i] * (i == 0 ? 1. : i < 4 ? 3 * lobe.x : 5 * lobe.y);
	return from_sky * saturate(1 - seen.a) + max(seen.rgb, 0.) / max(seen.a, 1.); // nine terms overshoot both ways
}

// A cosine keeps 1/4 of the second band (Ramamoorthi and Hanrahan 2001). At 1/5, no light shows on the far side.
const vec2 DIFFUSE_LOBE = vec2(2. / 3, 0.2), GLOSSY_LOBE = vec2(0.8, 0.28);

struct Lighting {
	vec3 irradiance; // over pi
	vec3 glossy;     // the radiance within the surface's lobe
};

// The radiance in a GGX lobe from a round light of unit power over pi, as sky_atlas.comp weighs it.
float lobe_share(float cosine, float roughness, float size)
{
	float alpha2 = min(square(square(roughness)) + square(size) / 4, 0.9), b = (alpha2 - 1) / 2, a = 1 + b;
	float whole = 2 * (log(alpha2 / a) + a / alpha2 - 1) / (b * b);
	return max(cosine, 0.) / (square(alpha2 - b * (1 - cosine)) * whole);
}

// A neighbour's own light, which a crevice tints again with this sphere's colour.
vec3 bounced_by(int other, vec3 irradiance, int sphere, vec3 position, float hidden)
{
	vec3 facing = normalize(position - spheres[other].shape.xyz + 1e-12);
	vec3 bounced = spheres[other].albedo.rgb * with_light_probe(sky_irradiance(facing), other, facing, DIFFUSE_LOBE);
	return min(bounced, irradiance) * mix(vec3(1), spheres[sphere].albedo.rgb * spheres[other].albedo.rgb, hidden);
}

vec3 with_contact(vec3 irradiance, int sphere, vec3 position, vec3 normal)
{
	Crowding crowding = crowding_at(position, normal, spheres[sphere].shape.xyz, sphere);
	vec3 bounced = bounced_by(crowding.nearest.x, irradiance, sphere, position, crowding.hidden);
	if (crowding.second_share > 0)
		bounced = mix(bounced, bounced_by(crowding.nearest.y, irradiance, sphere, position, crowding.hidden),
		              crowding.second_share);
	return mix(irradiance, bounced, crowding.hidden);
}

// The sky's brightest light is taken out of its blurs, and comes back with the shining spheres, less their shadows.
Lighting lighting_at(int sphere, vec3 position, vec3 normal, vec3 mirrored, float roughness, vec3 sky_in_lobe,
                     const bool shadowed)
{
	Lighting sky = Lighting(sky_irradiance(normal), sky_in_lobe), direct = Lighting(vec3(0), vec3(0));
	if (shadowed) {
		SkyLight sun = brightest_light();
		vec3 diffuse = min(sun.power * max(dot(normal, sun.toward), 0.), 0.98 * sky.irradiance);
		vec3 lobe = sun.power * lobe_share(dot(mirrored, sun.toward), max(roughness, FIRST_ROUGHNESS), sun.size);
		vec3 glossy = sky.glossy * lobe / (lobe + sky.irradiance - diffuse + TINY);
		float seen = light_seen(position, sun.toward, sun.size, HUGE, sphere, -1);
		direct = Lighting(seen * diffuse, seen * glossy);
		sky = Lighting(sky.irradiance - diffuse, sky.glossy - glossy);
	}
	for (int index = 0; HAS(WITH_POINT_LIGHTS) && index < light.lamp_count; index++) {
		int lamp = int(light.lamps[index]);
		vec3 offset = spheres[lamp].shape.xyz - position;
		float away = max(length(offset), TINY), size = min(spheres[lamp].shape.w / away, 1.);
		vec3 radiance = spheres[lamp].emission.rgb;
		radiance *=
		    shadowed ? light_seen(position, offset / away, asin(size), away - spheres[lamp].shape.w, sphere, lamp) : 1.;
		float falling = form_factor(size, dot(normal, offset) / away);
		direct.irradiance += radiance * falling;
		direct.glossy +=
		    radiance * min(size * size, 4 * falling) * lobe_share(dot(mirrored, offset) / away, roughness, size);
		LAST_ROUND_IF(index + 1 == light.lamp_count);
	}
	sky.irradiance = with_light_probe(sky.irradiance, sphere, normal, DIFFUSE_LOBE);
	sky.glossy = with_light_probe(sky.glossy, sphere, mirrored, mix(GLOSSY_LOBE, DIFFUSE_LOBE, roughness));
	if (shadowed) {
		vec3 crowded = with_contact(sky.irradiance, sphere, position, normal);
		sky = Lighting(crowded, sky.glossy * (crowded + TINY) / (sky.irradiance + TINY));
	}
	return Lighting(sky.irradiance + direct.irradiance, sky.glossy + direct.glossy);
}
