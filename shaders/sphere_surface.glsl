// Metallic-roughness shading of a sphere. The lens view, the scene view and the light probes all call this.
#pragma once

#include "sky.glsl"

BUFFER(SPHERES_BUFFER, readonly, StagedSphere spheres[]);
BUFFER(LIGHT_PROBES_BUFFER, readonly, vec4 light_probes[]);
TEXTURE(BRDF_TEXTURE, brdf_table);

const float DIELECTRIC_F0 = 0.04;
const vec3 AMBER = vec3(1, 0.42, 0.06);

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

struct Reflectance {
	vec3 single, multiple;
};

// Fdez-Aguera (2019): light that one bounce among the microfacets loses comes back diffusely.
Reflectance reflectance(vec3 f0, vec2 split_sum)
{
	vec3 single = f0 * split_sum.x + split_sum.y, average = f0 + (1 - f0) / 21;
	float lost = 1 - split_sum.x - split_sum.y;
	return Reflectance(single, single * average * lost / (1 - average * lost));
}

// Specular anti-aliasing (Kaplanyan et al. 2016): normals that differ within a pixel are more roughness.
float widened(float roughness, float normal_footprint)
{
	float alpha = roughness * roughness;
	return sqrt(sqrt(min(alpha * alpha + 0.125 * square(normal_footprint), 1.)));
}

// A rough surface's lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 lobe_direction(vec3 normal, vec3 heading, float roughness)
{
	float alpha = roughness * roughness;
	return normalize(mix(normal, reflect(heading, normal), (1 - alpha) * (sqrt(1 - alpha) + alpha)));
}

// `pixel` is the size of a pixel at the sphere, in its radii.
vec3 shade_sphere(int sphere, vec3 normal, vec3 heading, float pixel)
{
	float metallic = spheres[sphere].albedo.a, roughness = spheres[sphere].roughness;
	vec3 albedo = spheres[sphere].albedo.rgb, mirrored = lobe_direction(normal, heading, roughness);
	float n_dot_v = saturate(-dot(normal, heading)), normal_footprint = min(pixel * inversesqrt(n_dot_v + pixel), 0.5);

	vec3 irradiance = with_light_probe(sky_irradiance(normal), sphere, normal, DIFFUSE_LOBE);
	vec3 radiance =
	    sky_blurred(mirrored, widened(roughness, normal_footprint * min(5 * roughness, 1.)), 2 * normal_footprint);
	radiance = with_light_probe(radiance, sphere, mirrored, mix(GLOSSY_LOBE, DIFFUSE_LOBE, roughness));

	// A half-metal is a mixture of two surfaces, not a surface with a mixed f0, which would lose energy.
	vec2 split_sum = textureLod(brdf_table, (vec2(n_dot_v, roughness) * (BRDF_SIDE - 1) + 0.5) / BRDF_SIDE, 0).xy;
	Reflectance coat = reflectance(vec3(DIELECTRIC_F0), split_sum), metal = reflectance(albedo, split_sum);
	vec3 specular =
	    mix(coat.single, metal.single, metallic) * radiance + mix(coat.multiple, metal.multiple, metallic) * irradiance;
	vec3 diffuse = (1 - metallic) * albedo * (1 - coat.single - coat.multiple) * irradiance;

	if (HAS(WITH_INSPECT))
		switch (moment.inspect) {
		case INSPECT_ALBEDO:
			return albedo;
		case INSPECT_NORMAL:
			return 0.5 + 0.5 * normal;
		case INSPECT_ROUGHNESS:
			return vec3(roughness);
		case INSPECT_METALLIC:
			return vec3(metallic);
		case INSPECT_DIFFUSE:
			return diffuse;
		case INSPECT_SPECULAR:
			return specular;
		}
	return diffuse + specular;
}

// The selected sphere has a line round it, 1/300 of the picture wide.
vec3 outlined(vec3 radiance, int sphere, vec3 normal, vec3 heading, float pixel)
{
	float from_edge = (1 - length(cross(normal, heading))) / pixel;
	float line = sphere == moment.selected ? saturate(max(view.height / 300, 1.) + 0.5 - from_edge) : 0.;
	return mix(radiance, moment.outline_radiance * AMBER, line);
}
