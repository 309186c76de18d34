// The light that falls on a point of a sphere. It is the sum of
// - the prefiltered sky (image-based lighting), less what the sphere's light probe says is hidden;
// - the light probe's own light, from the disk and the other spheres, held as spherical harmonics;
// - the sky's dominant light and the point lights (`star` spheres), which cast soft shadows.
// Ambient occlusion darkens the first two where spheres nearly touch. Shadows and occlusion follow straight lines.
#pragma once

#include "ray_intersect.glsl"
#include "sky.glsl"

BUFFER(SPHERES_BUFFER, readonly, GpuSphere spheres[]);
BUFFER(LIGHT_PROBES_BUFFER, readonly, vec4 light_probes[]);

bool is_glass(int sphere)
{
	return HAS(WITH_GLASS) && spheres[sphere].ior > 1;
}

// Light probes. sphere_light_probe.comp makes them.

// The real spherical harmonics of bands 0 to 2, in Schmidt's normalisation: over one band, the sum of Y(a) Y(b) is the
// Legendre polynomial of a.b.
float[HARMONICS] spherical_harmonics(vec3 d)
{
	const float ROOT3 = 1.7320508;
	return float[](1, d.x, d.y, d.z, ROOT3 * d.x * d.y, ROOT3 * d.y * d.z, ROOT3 * d.z * d.x,
	               ROOT3 / 2 * (d.x * d.x - d.y * d.y), 1.5 * d.z * d.z - 0.5);
}

// Picks the weight of a harmonic's band. Band 0 has a weight of 1, and `weights` holds those of bands 1 and 2.
float band_weight(int harmonic, vec2 weights)
{
	if (harmonic == 0)
		return 1.;
	return harmonic < 4 ? weights.x : weights.y;
}

// The band weights of two convolution kernels. A clamped cosine has 2/3 and 1/4 (Ramamoorthi and Hanrahan 2001);
// lowering 1/4 to 1/5 removes the ringing that would light the side facing away from a source.
const vec2 DIFFUSE_KERNEL = vec2(2. / 3, 0.2), GLOSSY_KERNEL = vec2(0.8, 0.28);

// Convolves a sphere's light probe with a kernel, and composites that over the sky's radiance.
vec3 apply_light_probe(vec3 sky_light, int sphere, vec3 direction, vec2 kernel)
{
	if (!HAS(WITH_LIGHT_PROBES))
		return sky_light;
	const vec2 BAND_NORMS = vec2(3, 5); // 2 l + 1, for bands l = 1 and 2
	float basis[HARMONICS] = spherical_harmonics(direction);
	vec4 probe = vec4(0);
	for (int i = 0; i < HARMONICS; i++)
		probe += light_probes[HARMONICS * sphere + i] * basis[i] * band_weight(i, BAND_NORMS * kernel);
	return sky_light * saturate(1 - probe.a) + max(probe.rgb, 0.) / max(probe.a, 1.); // the clamps remove ringing
}

// Soft shadows.

// The fraction of a disc light that a sphere covers. `offset` leads to the sphere's centre.
float light_coverage(vec3 offset, float radius, vec3 to_light, float light_angle, float light_distance)
{
	float range = max(length(offset), TINY);
	float angle = asin(min(radius / range, 1.));
	float separation = 2 * asin(min(distance(offset / range, to_light) / 2, 1.));
	float overlap = smoothstep(0., 1., (angle + light_angle - separation) / (2 * min(angle, light_angle)));
	return range >= radius && range - radius < light_distance ? min(square(angle / light_angle), 1.) * overlap : 0.;
}

// The light that a sphere lets into its own shadow, `range` behind its centre. Glass is a ball lens, which spreads the
// light out beyond twice its focal length. The caustic at the focus is left out.
vec3 shadow_transmittance(int sphere, float range, float light_distance)
{
	if (!is_glass(sphere))
		return vec3(0);
	float ior = spheres[sphere].ior, focal_length = spheres[sphere].shape.w * ior / (2 * (ior - 1));
	float defocus = range * saturate(1 - range / light_distance) / (2 * focal_length);
	return spheres[sphere].albedo.rgb / (1 + square(defocus));
}

// The fraction of a disc light that reaches a point of the sphere `receiver`, found by tracing a cone through the BVH.
// `light_angle` is the light's angular radius, and `emitter` is its sphere or -1.
vec3 light_visibility(vec3 position, vec3 to_light, float light_angle, float light_distance, int receiver, int emitter)
{
	vec3 visibility = vec3(1);
	vec2 cone = cos_sin(light_angle);
	for (int node = 0; node < bvh.node_count && visibility != vec3(0);) {
		BvhNode box = load_bvh_node(node);
		int sphere = int(box.extent.w);
		vec3 offset = box.center.xyz - position;
		float ahead = dot(offset, to_light), radius = sphere < 0 ? length(box.extent.xyz) : box.extent.x;
		bool in_cone = ahead > -radius && ahead - radius < light_distance &&
		               cone.x * length(cross(offset, to_light)) - cone.y * ahead < radius;
		if (in_cone && sphere >= 0 && sphere != receiver && sphere != emitter)
			visibility *= mix(vec3(1), shadow_transmittance(sphere, length(offset), light_distance),
			                  light_coverage(offset, radius, to_light, light_angle, light_distance));
		node = in_cone ? node + 1 : int(box.center.w);
	}
	return visibility;
}

// Ambient occlusion.

// The form factor of a sphere: its irradiance over pi, at unit radiance. The arguments are the sines of its angular
// radius and of its elevation. A parabola stands in for the exact form where the horizon cuts it.
float sphere_form_factor(float sin_radius, float sin_elevation)
{
	bool on_horizon = abs(sin_elevation) < sin_radius;
	float cosine = on_horizon ? square(sin_elevation + sin_radius) / (4 * sin_radius) : max(sin_elevation, 0.);
	return square(sin_radius) * cosine;
}

struct Occlusion {
	float amount;       // the fraction of the hemisphere that neighbours hide, beyond what the light probe has
	ivec2 occluders;    // the two spheres that hide the most, in order
	float minor_weight; // of occluders.y in the bounced light. It falls to 0 as a third sphere is about to replace it
};

// The light probe already holds each neighbour's form factor as seen from the receiver's centre. So only the amount
// by which the form factor at this point exceeds that counts as occlusion.
Occlusion find_ambient_occlusion(int receiver, vec3 position, vec3 normal)
{
	const float RANGE = 5; // of an occluder, in its radii
	vec3 center = spheres[receiver].shape.xyz;
	Occlusion occlusion = Occlusion(0., ivec2(0), 0.);
	vec3 largest = vec3(0); // the three largest amounts, in order
	for (int node = 0; node < bvh.node_count;) {
		BvhNode box = load_bvh_node(node);
		int sphere = int(box.extent.w);
		vec3 offset = box.center.xyz - position, center_offset = box.center.xyz - center;
		float radius = min(box.extent.x, min(box.extent.y, box.extent.z));
		bool in_range = all(lessThan(abs(offset), box.extent.xyz + (RANGE - 1) * radius));
		if (in_range && sphere >= 0 && sphere != receiver && length(offset) > 0.999 * radius) {
			float range = length(offset), center_range = max(length(center_offset), radius);
			float amount = sphere_form_factor(min(radius / range, 1.), dot(normal, offset) / range) -
			               sphere_form_factor(radius / center_range, dot(normal, center_offset) / center_range);
			amount = max(amount, 0.) * (1 - smoothstep(0.4 * RANGE, RANGE, range / radius));
			occlusion.amount = mix(occlusion.amount, 1., amount);
			if (amount > largest.x)
				occlusion.occluders = ivec2(sphere, occlusion.occluders.x);
			else if (amount > largest.y)
				occlusion.occluders.y = sphere;
			largest = max(largest, min(vec3(amount), vec3(amount, largest.xy))); // a sorted insertion
		}
		node = in_range ? node + 1 : int(box.center.w);
	}
	occlusion.minor_weight = (largest.y - largest.z) / (largest.x + largest.y - 2 * largest.z + TINY);
	return occlusion;
}

// The light that an occluder bounces on to the receiver. In a crevice it bounces again, and takes both their colours.
vec3 bounced_light(int occluder, int receiver, vec3 position, vec3 irradiance, float occlusion)
{
	vec3 normal = normalize(position - spheres[occluder].shape.xyz + 1e-12), albedo = spheres[occluder].albedo.rgb;
	vec3 bounced = albedo * apply_light_probe(sky_irradiance(normal), occluder, normal, DIFFUSE_KERNEL);
	return min(bounced, irradiance) * mix(vec3(1), spheres[receiver].albedo.rgb * albedo, occlusion);
}

vec3 apply_ambient_occlusion(vec3 irradiance, int receiver, vec3 position, vec3 normal)
{
	Occlusion occlusion = find_ambient_occlusion(receiver, position, normal);
	vec3 bounced = bounced_light(occlusion.occluders.x, receiver, position, irradiance, occlusion.amount);
	if (occlusion.minor_weight > 0)
		bounced = mix(bounced, bounced_light(occlusion.occluders.y, receiver, position, irradiance, occlusion.amount),
		              occlusion.minor_weight);
	return mix(irradiance, bounced, occlusion.amount);
}

// The sum of all the lights.

// The directions from which a point of a sphere gathers specular light.
struct SpecularLobe {
	vec3 normal; // of the sphere at that point
	vec3 direction;
	float roughness; // of the GGX lobe round the direction
	float angle;     // the width of the ray cone, in radians
};

struct Lighting {
	vec3 irradiance; // over pi
	vec3 specular;   // the mean radiance in the specular lobe
};

// The mean radiance in a GGX lobe, from a disc light of unit power over pi. `cosine` is of the angle between the lobe
// and the light, whose angular radius widens the lobe. The kernel is that of sky_prefilter.comp.
float ggx_light_weight(float cosine, float roughness, float light_angle)
{
	float alpha2 = min(square(square(roughness)) + square(light_angle) / 4, 0.9), b = (alpha2 - 1) / 2, a = 1 + b;
	// The kernel is cosine / (a + b cosine)^2. This is its integral over the hemisphere, over pi.
	float integral = 2 * (log(alpha2 / a) + a / alpha2 - 1) / (b * b);
	return max(cosine, 0.) / (square(alpha2 - b * (1 - cosine)) * integral);
}

// Takes the sky's dominant light out of the prefiltered sky, and returns what is left of that light after shadows.
Lighting extract_dominant_light(inout Lighting ambient, int sphere, vec3 position, SpecularLobe lobe)
{
	SkyLight sun = dominant_light();
	vec3 irradiance = min(sun.power * max(dot(lobe.normal, sun.direction), 0.), 0.98 * ambient.irradiance);
	vec3 highlight = sun.power * ggx_light_weight(dot(lobe.direction, sun.direction),
	                                              max(lobe.roughness, MIN_ATLAS_ROUGHNESS), sun.angular_radius);
	vec3 specular = ambient.specular * highlight / (highlight + ambient.irradiance - irradiance + TINY);
	ambient = Lighting(ambient.irradiance - irradiance, ambient.specular - specular);
	vec3 visibility = light_visibility(position, sun.direction, sun.angular_radius, HUGE, sphere, -1);
	return Lighting(visibility * irradiance, visibility * specular);
}

void add_point_light(inout Lighting direct, int emitter, int sphere, vec3 position, SpecularLobe lobe,
                     const bool has_shadows)
{
	vec4 shape = spheres[emitter].shape;
	vec3 offset = shape.xyz - position, radiance = spheres[emitter].emission.rgb;
	float range = max(length(offset), TINY), sin_radius = min(shape.w / range, 1.);
	if (has_shadows)
		radiance *= light_visibility(position, offset / range, asin(sin_radius), range - shape.w, sphere, emitter);
	float form_factor = sphere_form_factor(sin_radius, dot(lobe.normal, offset) / range);
	float power = min(square(sin_radius), 4 * form_factor); // fades as the light sets
	direct.irradiance += radiance * form_factor;
	direct.specular +=
	    radiance * power * ggx_light_weight(dot(lobe.direction, offset) / range, lobe.roughness, sin_radius);
}

// `sky_in_lobe` is the sky's mean radiance in the lobe. `has_shadows` also turns on ambient occlusion.
Lighting gather_light(int sphere, SpecularLobe lobe, vec3 sky_in_lobe, const bool has_shadows)
{
	vec3 position = spheres[sphere].shape.xyz + spheres[sphere].shape.w * lobe.normal;
	Lighting ambient = Lighting(sky_irradiance(lobe.normal), sky_in_lobe), direct = Lighting(vec3(0), vec3(0));
	if (has_shadows)
		direct = extract_dominant_light(ambient, sphere, position, lobe);
	for (int index = 0; HAS(WITH_POINT_LIGHTS) && index < light.point_light_count; index++) {
		add_point_light(direct, int(light.point_lights[index]), sphere, position, lobe, has_shadows);
		SOFTWARE_BREAK_IF(index + 1 == light.point_light_count);
	}
	vec2 specular_kernel = mix(GLOSSY_KERNEL, DIFFUSE_KERNEL, lobe.roughness);
	ambient.irradiance = apply_light_probe(ambient.irradiance, sphere, lobe.normal, DIFFUSE_KERNEL);
	ambient.specular = apply_light_probe(ambient.specular, sphere, lobe.direction, specular_kernel);
	if (has_shadows) {
		vec3 occluded = apply_ambient_occlusion(ambient.irradiance, sphere, position, lobe.normal);
		ambient = Lighting(occluded, ambient.specular * (occluded + TINY) / (ambient.irradiance + TINY));
	}
	return Lighting(ambient.irradiance + direct.irradiance, ambient.specular + direct.specular);
}
