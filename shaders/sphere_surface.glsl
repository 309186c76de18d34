// The materials of spheres, for the lens view, the scene view and the light probes. An opaque sphere has the
// metallic-roughness model: a GGX specular lobe by the split-sum approximation (Karis 2013) over a Lambertian base.
// A glass sphere has Fresnel's equations, Snell's law and Beer-Lambert absorption.
//
// `incident` is the unit tangent of the ray, which runs from the camera into the scene. `normal` faces that ray.
// `width` is the width of the ray's cone at the sphere, in the sphere's radii.
#pragma once

#include "scene_blackbody.glsl"
#include "sphere_light.glsl"

TEXTURE(BRDF_TEXTURE, brdf_table);

const float DIELECTRIC_F0 = 0.04;
const vec3 AMBER = vec3(1, 0.42, 0.06); // of the selection's outline and the scene view's guides

// Geometry and anti-aliasing.

// The position of a hit, for a ray that started at `origin`.
vec3 surface_point(int sphere, vec3 normal, vec3 origin)
{
	vec4 shape = spheres[sphere].shape;
	return shape.xyz + (is_inside(origin, shape) ? -shape.w : shape.w) * normal;
}

// Moves a normal to at least half a cone's width inside the silhouette, where it stands for the part that is covered.
vec3 clamp_grazing_normal(vec3 normal, vec3 incident, float width)
{
	float n_dot_v = -dot(normal, incident), least = sqrt(min(width, 0.5));
	return n_dot_v < least ? sqrt(1 - least * least) * normalize(normal + n_dot_v * incident) - least * incident
	                       : normal;
}

// Specular anti-aliasing (Kaplanyan et al. 2016): the spread of the normals in a cone, in radians, adds to roughness.
float filter_roughness(float roughness, float normal_spread)
{
	float alpha = roughness * roughness;
	return sqrt(sqrt(min(alpha * alpha + 0.125 * square(normal_spread * min(5 * roughness, 1.)), 1.)));
}

// A rough surface's lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 dominant_direction(vec3 normal, vec3 incident, float roughness)
{
	float alpha = roughness * roughness;
	return normalize(mix(normal, reflect(incident, normal), (1 - alpha) * (sqrt(1 - alpha) + alpha)));
}

SpecularLobe reflection_lobe(int sphere, vec3 normal, vec3 incident, float width)
{
	float roughness = spheres[sphere].roughness;
	float normal_spread = min(width * inversesqrt(square(saturate(-dot(normal, incident))) + width), 0.5);
	// At the silhouette the reflected cone widens along one axis only, so this is the geometric mean of its two axes.
	float angle = 2 * sqrt(normal_spread * min(width, 0.5));
	return SpecularLobe(normal, dominant_direction(clamp_grazing_normal(normal, incident, width), incident, roughness),
	                    filter_roughness(roughness, normal_spread), angle);
}

// The tint that redshift gives a sphere's light. `shift` multiplies the redshift factor that the photon gives.
// Each point of a sphere is at rest relative to the zero-angular-momentum observer there. Reflected light gains in
// falling to the surface what it loses in climbing out, so only frame dragging shifts it. A star's light only
// climbs, so it is also redshifted by the lapse.
vec3 sphere_redshift_tint(int sphere, vec3 position, Photon arriving, float shift)
{
	Observer at = observer_at(position);
	float g = shift / max(arriving.E - at.omega * arriving.L, 1e-3), kelvin = spheres[sphere].emission.w;
	if (!HAS(WITH_HOLE | WITH_BOOST) || !HAS(WITH_POINT_LIGHTS) || kelvin == 0)
		return shift_tint(g);
	vec4 at_rest = blackbody_entry(PLANCK_ROW, kelvin);
	return blackbody_color(PLANCK_ROW, g * at.lapse * kelvin, at_rest.a) / max(at_rest.rgb, 1e-3);
}

// Opaque spheres.

struct Reflectance {
	vec3 single;   // of light that meets one microfacet
	vec3 multiple; // of light that meets several, which leaves diffusely
};

// The split sum with multiple-scattering energy compensation (Fdez-Aguera 2019). `dfg` is from sphere_brdf.comp.
Reflectance specular_reflectance(vec3 f0, vec2 dfg)
{
	vec3 single = f0 * dfg.x + dfg.y, mean_fresnel = f0 + (1 - f0) / 21; // F_Schlick's cosine-weighted mean
	float lost = 1 - dfg.x - dfg.y;
	return Reflectance(single, single * mean_fresnel * lost / (1 - mean_fresnel * lost));
}

// A surface's radiance is base + reflectance * the radiance in its specular lobe, which may be looked up or traced.
struct SurfaceLight {
	vec3 base; // diffuse, multiply scattered and emitted radiance
	vec3 reflectance;
};

SurfaceLight unlit_surface(vec3 radiance)
{
	return SurfaceLight(radiance, vec3(0));
}

// Shades an opaque sphere or a star, or shows the term that `inspect` names.
SurfaceLight shade_surface(int sphere, vec3 normal, vec3 incident, vec3 irradiance)
{
	float metallic = spheres[sphere].albedo.a, roughness = spheres[sphere].roughness;
	float n_dot_v = saturate(-dot(normal, incident));
	vec3 albedo = spheres[sphere].albedo.rgb;

	// `metallic` mixes two whole surfaces. One surface with a mixed f0 would lose energy.
	vec2 dfg = textureLod(brdf_table, (vec2(n_dot_v, roughness) * (BRDF_SIDE - 1) + 0.5) / BRDF_SIDE, 0).xy;
	Reflectance dielectric = specular_reflectance(vec3(DIELECTRIC_F0), dfg), metal = specular_reflectance(albedo, dfg);
	vec3 single = mix(dielectric.single, metal.single, metallic);
	vec3 multiple = mix(dielectric.multiple, metal.multiple, metallic) * irradiance;
	vec3 diffuse = (1 - metallic) * albedo * (1 - dielectric.single - dielectric.multiple) * irradiance;

	if (HAS(WITH_INSPECT))
		switch (per_frame.inspect) {
		case INSPECT_ALBEDO:
			return unlit_surface(albedo);
		case INSPECT_NORMAL:
			return unlit_surface(0.5 + 0.5 * normal);
		case INSPECT_ROUGHNESS:
			return unlit_surface(vec3(roughness));
		case INSPECT_METALLIC:
			return unlit_surface(vec3(metallic));
		case INSPECT_DIFFUSE:
			return unlit_surface(is_glass(sphere) ? vec3(0) : diffuse);
		case INSPECT_SPECULAR:
			return SurfaceLight(multiple, single);
		}
	if (HAS(WITH_POINT_LIGHTS) && spheres[sphere].emission.w > 0) // only a star has a temperature
		return unlit_surface(spheres[sphere].emission.rgb);
	return SurfaceLight(diffuse + multiple, single);
}

// Glass. `eta` is the index of refraction on the ray's side of the surface, over the index on the far side.

// Snell's law for the cosines. Returns 0 for total internal reflection.
float refracted_cosine(float cos_i, float eta)
{
	return sqrt(max(1 - eta * eta * (1 - cos_i * cos_i), 0.));
}

// Snell's law for the directions. Unlike GLSL's refract, it returns a tangent for total internal reflection.
vec3 refract_ray(vec3 incident, vec3 normal, float eta)
{
	float cos_i = -dot(incident, normal);
	return normalize(eta * (incident + cos_i * normal) - refracted_cosine(cos_i, eta) * normal);
}

// Fresnel's equations: the reflectance of a smooth dielectric, for unpolarised light.
float F_Dielectric(float cos_i, float eta)
{
	cos_i = clamp(cos_i, 1e-4, 1.);
	float cos_t = refracted_cosine(cos_i, eta);
	float r_s = (eta * cos_i - cos_t) / (eta * cos_i + cos_t), r_p = (cos_i - eta * cos_t) / (cos_i + eta * cos_t);
	return (r_s * r_s + r_p * r_p) / 2;
}

// Microfacets face every way, so roughness takes the reflectance toward its value at 60 degrees from outside.
float glass_reflectance(int sphere, float cos_i, float eta)
{
	float alpha = square(spheres[sphere].roughness);
	return mix(F_Dielectric(cos_i, eta), F_Dielectric(0.5, 1 / spheres[sphere].ior), alpha);
}

// The Beer-Lambert law. The sphere's colour is the transmittance of one diameter.
vec3 glass_transmittance(int sphere, float diameters)
{
	return pow(max(spheres[sphere].albedo.rgb, TINY), vec3(saturate(diameters)));
}

// The GGX roughness that blurs as much as a passage through the sphere does. A tilted microfacet turns a reflected ray
// by twice the tilt, and a refracted ray by about ior - 1 times it, at each of two surfaces.
float transmission_roughness(int sphere)
{
	return min(spheres[sphere].roughness * sqrt((spheres[sphere].ior - 1) / sqrt(2.)), 1.);
}

// Where a ray that is inside glass comes out, and how much of it does, in closed form.
struct GlassExit {
	SpecularLobe lobe;
	vec3 transmittance;
};

// The ray leaves the surface, where the outward normal is `outward`, along the straight chord `chord`. Every internal
// reflection in a sphere repeats that chord's length and angle, so the light that escapes is a geometric series. All of
// it is given the direction of the first exit.
GlassExit find_glass_exit(int sphere, vec3 outward, vec3 chord, float cone)
{
	const float MAX_REFLECTANCE = 0.9; // so that totally reflected light leaks out in the end
	float ior = spheres[sphere].ior, cosine = saturate(-dot(outward, chord));
	float reflectance = min(glass_reflectance(sphere, cosine, ior), MAX_REFLECTANCE);
	vec3 exit_normal = normalize(outward + 2 * cosine * chord), one_chord = glass_transmittance(sphere, cosine);
	return GlassExit(
	    SpecularLobe(exit_normal, refract_ray(chord, -exit_normal, ior), transmission_roughness(sphere), cone),
	    one_chord * (1 - reflectance) / (1 - reflectance * one_chord));
}

// The light that refraction brings to a hit on glass, from the prefiltered sky, the light probe and the point lights.
// It needs no ray, but it is never sharp.
vec3 frosted_transmission(int sphere, vec3 normal, vec3 incident, bool from_inside)
{
	float ior = spheres[sphere].ior;
	vec3 refracted = refract_ray(incident, normal, from_inside ? ior : 1 / ior);
	GlassExit exit = GlassExit(SpecularLobe(-normal, refracted, transmission_roughness(sphere), 0.), vec3(1));
	if (!from_inside)
		exit = find_glass_exit(sphere, normal, refracted, 0.);
	exit.lobe.roughness = max(exit.lobe.roughness, MIN_ATLAS_ROUGHNESS);
	vec3 sky_in_lobe = sky_prefiltered(exit.lobe.direction, exit.lobe.roughness);
	return exit.transmittance * gather_light(sphere, exit.lobe, sky_in_lobe, false).specular;
}

// The selection.

// The coverage of the selected sphere's outline, whose width is 1/300 of the picture's height.
float selection_outline(int sphere, vec3 normal, vec3 incident, float width)
{
	float pixels_from_edge = (1 - length(cross(normal, incident))) / width;
	return sphere == per_frame.selected ? saturate(max(view.full_height / 300, 1.) + 0.5 - pixels_from_edge) : 0.;
}

vec3 add_outline(vec3 radiance, float coverage)
{
	return mix(radiance, per_frame.outline_radiance * AMBER, coverage);
}
