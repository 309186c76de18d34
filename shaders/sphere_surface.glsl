// Metallic-roughness shading of a sphere. The lens view, the scene view and the light probes all call this.
#pragma once

#include "scene_blackbody.glsl"
#include "sphere_light.glsl"

TEXTURE(BRDF_TEXTURE, brdf_table);

const float DIELECTRIC_F0 = 0.04;
const vec3 AMBER = vec3(1, 0.42, 0.06);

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

// How far the normal turns within a pixel, which is this many of the sphere's radii.
float normal_footprint(vec3 normal, vec3 heading, float pixel)
{
	return min(pixel * inversesqrt(square(saturate(-dot(normal, heading))) + pixel), 0.5);
}

// At the rim a reflection is squeezed only one way, and a round footprint that wide would take in too much.
float reflected_footprint(float footprint, float pixel)
{
	return 2 * sqrt(footprint * min(pixel, 0.5));
}

// A pixel on the very rim reflects as its middle does, half a pixel in.
vec3 within_rim(vec3 normal, vec3 heading, float pixel)
{
	float n_dot_v = -dot(normal, heading), least = sqrt(min(pixel, 0.5));
	return n_dot_v < least ? sqrt(1 - least * least) * normalize(normal + n_dot_v * heading) - least * heading : normal;
}

// Specular anti-aliasing (Kaplanyan et al. 2016): normals that differ within a pixel are more roughness.
float blurred_roughness(float roughness, float footprint)
{
	float alpha = roughness * roughness;
	return sqrt(sqrt(min(alpha * alpha + 0.125 * square(footprint * min(5 * roughness, 1.)), 1.)));
}

// A rough surface's lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 lobe_direction(vec3 normal, vec3 heading, float roughness)
{
	float alpha = roughness * roughness;
	return normalize(mix(normal, reflect(heading, normal), (1 - alpha) * (sqrt(1 - alpha) + alpha)));
}

vec3 surface_point(int sphere, vec3 normal, vec3 eye)
{
	vec4 shape = spheres[sphere].shape;
	return shape.xyz + (is_inside(eye, shape) ? -shape.w : shape.w) * normal;
}

// Each point of a sphere is at rest beside the observer there. Shading gives light as it would be far away: what it
// gains in falling to the surface it loses in climbing out, and only that observer's turning is left to shift it.
// A shining sphere's own light has only the climb.
vec3 sphere_shift(int sphere, vec3 normal, vec3 eye, Photon arriving, float further)
{
	Observer at = observer_at(surface_point(sphere, normal, eye));
	float g = further / max(arriving.E - at.dragging * arriving.L, 1e-3), kelvin = spheres[sphere].emission.w;
	if (!HAS(WITH_HOLE | WITH_BOOST) || !HAS(WITH_POINT_LIGHTS) || kelvin == 0)
		return shift_tint(g);
	return blackbody_color(TRUE_HEAT, g * at.lapse * kelvin, heat_entry(TRUE_HEAT, kelvin).a) /
	       max(heat_entry(TRUE_HEAT, kelvin).rgb, 1e-3);
}

// The cone of directions that a point of a sphere reflects.
struct SpecularLobe {
	vec3 direction;
	float roughness; // the material's, widened by the variation of the normal over a pixel
	float angle;     // the width of a pixel's reflected ray cone, in radians
};

// `pixel` is the width of a pixel at the sphere, in its radii.
SpecularLobe specular_lobe(int sphere, vec3 normal, vec3 heading, float pixel)
{
	float roughness = spheres[sphere].roughness, footprint = normal_footprint(normal, heading, pixel);
	return SpecularLobe(lobe_direction(within_rim(normal, heading, pixel), heading, roughness),
	                    blurred_roughness(roughness, footprint), reflected_footprint(footprint, pixel));
}

// A surface's radiance is base + reflectance * glossy. A traced reflection can stand in for `glossy`.
struct SurfaceLight {
	vec3 base;        // diffuse, multiply scattered and emitted radiance
	vec3 reflectance; // of the specular lobe
	vec3 glossy;      // the radiance in that lobe, from the sky, the light probe and the point lights
};

SurfaceLight unlit_surface(vec3 radiance)
{
	return SurfaceLight(radiance, vec3(0), vec3(0));
}

SurfaceLight shade_surface(int sphere, vec3 normal, vec3 heading, SpecularLobe lobe, vec3 sky_in_lobe,
                           const bool shadowed)
{
	float metallic = spheres[sphere].albedo.a, roughness = spheres[sphere].roughness;
	float n_dot_v = saturate(-dot(normal, heading));
	vec3 albedo = spheres[sphere].albedo.rgb, position = spheres[sphere].shape.xyz + spheres[sphere].shape.w * normal;
	Lighting lighting = lighting_at(sphere, position, normal, lobe.direction, lobe.roughness, sky_in_lobe, shadowed);

	// A half-metal is a mixture of two surfaces, not a surface with a mixed f0, which would lose energy.
	vec2 split_sum = textureLod(brdf_table, (vec2(n_dot_v, roughness) * (BRDF_SIDE - 1) + 0.5) / BRDF_SIDE, 0).xy;
	Reflectance coat = reflectance(vec3(DIELECTRIC_F0), split_sum), metal = reflectance(albedo, split_sum);
	vec3 single = mix(coat.single, metal.single, metallic);
	vec3 multiple = mix(coat.multiple, metal.multiple, metallic) * lighting.irradiance;
	vec3 diffuse = (1 - metallic) * albedo * (1 - coat.single - coat.multiple) * lighting.irradiance;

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
			return unlit_surface(diffuse);
		case INSPECT_SPECULAR:
			return SurfaceLight(multiple, single, lighting.glossy);
		}
	if (HAS(WITH_POINT_LIGHTS) && spheres[sphere].emission.w > 0)
		return unlit_surface(spheres[sphere].emission.rgb);
	return SurfaceLight(diffuse + multiple, single, lighting.glossy);
}

// The coverage of the line round the selected sphere, which is 1/300 of the picture's height wide.
float selection_outline(int sphere, vec3 normal, vec3 heading, float pixel)
{
	float from_edge = (1 - length(cross(normal, heading))) / pixel;
	return sphere == per_frame.selected ? saturate(max(view.full_height / 300, 1.) + 0.5 - from_edge) : 0.;
}

vec3 add_outline(vec3 radiance, float coverage)
{
	return mix(radiance, per_frame.outline_radiance * AMBER, coverage);
}
