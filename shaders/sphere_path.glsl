// A light path from the camera, through reflections and refractions, as in Whitted's (1980) ray tracing. The lens view
// and the scene view both drive it with this loop, which has one call of the tracer and one copy of each kind of
// shading:
//
//     Path path = start_path(local_dir, cone);
//     while (path.continues) {
//         HitRecord record = trace_path(path); // unless the first hit is known already
//         shade_hit(path, record, ...);        // adds the light there, and may start the next ray
//     }
//
// Light that is not traced, because a surface is too rough or the path is too long, is looked up in the sky and the
// light probes instead. So no energy is lost where a path ends.
#pragma once

#include "disk_light.glsl"
#include "ray_trace.glsl"
#include "sphere_surface.glsl"

// A ray's depth is the number of glass surfaces that it has been refracted by, plus REFLECTION_DEPTH if it has been
// reflected. No ray is reflected twice.
const int REFLECTION_DEPTH = 2;
const int MAX_ENTRY_DEPTH = 6; // from this depth on, no ray is traced into glass
const int MAX_EXIT_DEPTH = 8;  // from this depth on, none is traced out of it

const float FAINT_THROUGHPUT = 0.1; // below this, a reflection is too faint to show stars, which are costly to find

struct PathRay {
	vec3 throughput; // the factor on whatever light it finds
	vec3 origin;
	vec3 local_dir; // as (right, up, inward) of the observer at the origin
	int sphere;     // that it starts on, or -1
	bool is_inside; // whether it runs inside that sphere
	bool is_reflected;
	int depth;
	float cone;      // its angular width, in radians
	float roughness; // of the GGX lobe that blurs what it sees
};

struct Path {
	vec3 radiance;  // gathered so far
	int bounces;    // the number of rays before the current one
	bool continues; // whether there is a current ray
	PathRay ray;    // the current ray
	Observer from;  // at its origin

	// Glass splits a ray in two. The refracted ray waits here while the reflected ray is followed. A reflected ray
	// never splits, so this stack needs only one entry.
	bool has_pending;
	PathRay pending;
};

Path start_path(vec3 local_dir, float cone)
{
	PathRay ray = PathRay(vec3(1), position_of(view.camera), local_dir, -1, false, false, 0, cone, 0.);
	return Path(vec3(0), 0, true, ray, view.camera, false, ray);
}

void follow_ray(inout Path path, PathRay ray)
{
	path.bounces++;
	path.continues = true;
	path.ray = ray;
	path.from = observer_at(ray.origin);
}

HitRecord trace_path(Path path)
{
	int ignored = path.ray.is_inside ? -1 : path.ray.sphere;
	return trace_ray(path.from, path.ray.local_dir, SphereQuery(position_of(path.from), ignored, 0., 0.));
}

// Ray cones (Amanatides 1984), which stand in for ray differentials after the first hit.

RayDifferentials cone_differentials(Path path, vec3 endpoint)
{
	float width = (path.ray.cone + square(path.ray.roughness)) * distance(position_of(path.from), vec3(endpoint.xy, 0));
	return RayDifferentials(endpoint, vec3(width / sample_size(), 0, 0), vec3(0, width / sample_size(), 0));
}

RayLayers cone_layers(Path path, HitRecord record)
{
	return RayLayers(record.hit, cone_differentials(path, vec3(record.endpoint.xy, record.delay)),
	                 HAS(WITH_TRANSLUCENCY) && record.translucent.w != 0,
	                 cone_differentials(path, record.translucent.xyz));
}

// The width of the path's cone where it hits a sphere, in the sphere's radii.
float cone_on_sphere(Path path, SphereHit hit)
{
	vec3 origin = position_of(path.from);
	float width = path.ray.cone * distance(surface_point(hit.sphere, hit.normal, origin), origin);
	return clamp(width / spheres[hit.sphere].shape.w, 1e-9, 1.);
}

// Scattering at a sphere.

// A hit as the observer on the surface measures it. The laws of reflection and refraction hold in that frame, whose
// lengths differ from the coordinates'.
struct LocalHit {
	vec3 incident, normal; // as (right, up, inward)
};

LocalHit to_local_frame(vec3 position, vec3 normal, vec3 incident, Photon arriving)
{
	Observer at = observer_at(position);
	if (!HAS(WITH_HOLE))
		return LocalHit(to_observer_axes(at, incident), to_observer_axes(at, normal));
	// The proper length of a unit of coordinate length, along each of the observer's axes.
	vec3 scale = vec3(at.root_A_over_sigma * at.u, at.root_sigma * at.u, square(at.root_sigma * at.u) / at.radial_rate);
	vec3 local_dir = normalize(to_observer_axes(at, incident) * scale);
	// The tangent includes frame dragging, so away from the axis the azimuthal part comes from the angular momentum.
	if (at.sin_theta > 0.05) {
		float energy = (arriving.E - at.omega * arriving.L) / at.lapse;
		float right = clamp(-arriving.L / (energy * at.sin_theta * at.root_A_over_sigma), -1., 1.);
		local_dir = vec3(right, sqrt(1 - right * right) * normalize(local_dir.yz + vec2(1e-12, 0)));
	}
	return LocalHit(local_dir, normalize(to_observer_axes(at, normal) / scale));
}

// Glass has only specular light. So when `inspect` shows any other term, glass is shaded as if it were opaque.
bool shades_as_glass(int sphere)
{
	return is_glass(sphere) && (!HAS(WITH_INSPECT) || per_frame.inspect == INSPECT_SPECULAR);
}

// The part of a lobe's light that one traced ray stands for. The rest is looked up, so a sharp image fades into a blur.
float traced_fraction(float roughness)
{
	return 1 - smoothstep(0.04, MAX_TRACED_ROUGHNESS, roughness);
}

float traced_reflection_fraction(Path path, int sphere)
{
	bool may_reflect = shades_as_glass(sphere) ? path.ray.depth < MAX_ENTRY_DEPTH
	                                           : !is_inside(position_of(path.from), spheres[sphere].shape);
	bool is_traced = HAS(WITH_SECONDARY_RAYS) && HAS(WITH_LIGHT_PROBES) && !path.ray.is_reflected && may_reflect;
	return is_traced ? traced_fraction(spheres[sphere].roughness) : 0.;
}

// Adds an opaque sphere's light, and follows the reflected ray if any fraction of the reflection is traced.
void scatter_opaque(inout Path path, SphereHit hit, Photon arriving, float width, SpecularLobe lobe, Lighting lighting,
                    float traced)
{
	vec4 shape = spheres[hit.sphere].shape;
	SurfaceLight surface = shade_surface(hit.sphere, hit.normal, hit.incident, lighting.irradiance);
	path.radiance += path.ray.throughput * (surface.base + (1 - traced) * surface.reflectance * lighting.specular);
	if (!HAS(WITH_SECONDARY_RAYS) || traced == 0)
		return;
	vec3 position = shape.xyz + shape.w * hit.normal;
	LocalHit local =
	    to_local_frame(position, clamp_grazing_normal(hit.normal, hit.incident, width), hit.incident, arriving);
	follow_ray(path, PathRay(path.ray.throughput * traced * surface.reflectance, position,
	                         reflect(local.incident, local.normal), hit.sphere, false, true,
	                         path.ray.depth + REFLECTION_DEPTH, lobe.angle, lobe.roughness));
}

// Starts a ray on a glass sphere. A ray that runs inside starts just below the surface, beyond the reach of rounding.
PathRay start_on_glass(PathRay ray, int sphere, vec3 outward, bool runs_inside)
{
	vec4 shape = spheres[sphere].shape;
	float inset = runs_inside ? min(4e-6 * (length(shape.xyz) + shape.w), shape.w / 2) : 0.;
	ray.origin = shape.xyz + (shape.w - inset) * outward;
	ray.sphere = sphere;
	ray.is_inside = runs_inside;
	return ray;
}

// Splits the ray at a glass surface. `lobe` and `reflected_light` are the look-up for the reflected part.
void scatter_glass(inout Path path, SphereHit hit, Photon arriving, float width, SpecularLobe lobe,
                   vec3 reflected_light, float traced_reflection)
{
	PathRay ray = path.ray;
	vec4 shape = spheres[hit.sphere].shape;
	bool from_inside = is_inside(position_of(path.from), shape);
	vec3 normal = from_inside ? hit.normal : clamp_grazing_normal(hit.normal, hit.incident, width);
	vec3 outward = from_inside ? -normal : normal;
	LocalHit local = to_local_frame(shape.xyz + shape.w * outward, normal, hit.incident, arriving);
	float ior = spheres[hit.sphere].ior, eta = from_inside ? ior : 1 / ior;
	float reflectance = glass_reflectance(hit.sphere, -dot(local.incident, local.normal), eta);

	// The blur of both surfaces is applied where a ray enters, so a ray that has crossed this sphere gets no more.
	bool has_crossed = ray.is_inside && ray.sphere == hit.sphere;
	float blur = has_crossed ? 0. : transmission_roughness(hit.sphere);
	float traced_refraction = ray.depth < (from_inside ? MAX_EXIT_DEPTH : MAX_ENTRY_DEPTH) ? traced_fraction(blur) : 0.;
	path.radiance += ray.throughput * reflectance * (1 - traced_reflection) * reflected_light;
	if (traced_refraction < 1)
		path.radiance += ray.throughput * (1 - reflectance) * (1 - traced_refraction) *
		                 frosted_transmission(hit.sphere, normal, hit.incident, from_inside);

	PathRay refracted = start_on_glass(ray, hit.sphere, outward, !from_inside);
	refracted.throughput *= (1 - reflectance) * traced_refraction;
	refracted.local_dir = refract_ray(local.incident, local.normal, eta);
	refracted.depth++;
	// Curvature widens a reflected cone by lobe.angle. Two refractions together widen it by `bending` times that,
	// where bending = 1 - d(angle of refraction) / d(angle of incidence).
	if (!from_inside) {
		float bending = 1 - eta * dot(local.incident, local.normal) / dot(refracted.local_dir, local.normal);
		refracted.cone = length(vec2(ray.cone, bending * lobe.angle));
	}
	refracted.roughness = min(sqrt(length(vec2(square(ray.roughness), square(blur)))), 1.);
	bool refracts = reflectance < 1 && traced_refraction > 0;

	PathRay reflected = start_on_glass(ray, hit.sphere, outward, from_inside);
	reflected.throughput *= reflectance * traced_reflection;
	reflected.local_dir = reflect(local.incident, local.normal);
	reflected.is_reflected = true;
	reflected.depth += REFLECTION_DEPTH;
	reflected.cone = lobe.angle;
	reflected.roughness = lobe.roughness;

	if (traced_reflection > 0) {
		path.has_pending = refracts;
		path.pending = refracted;
		follow_ray(path, reflected);
	} else if (refracts) {
		follow_ray(path, refracted);
	}
}

// The transmittance of the glass that the current ray ran through, if any.
vec3 ray_transmittance(Path path, HitRecord record)
{
	vec3 origin = position_of(path.from), end = vec3(record.endpoint.xy, 0);
	int medium = path.ray.is_inside ? path.ray.sphere : -1;
	if (record.hit == HIT_SPHERE) {
		SphereHit hit = record.sphere_hit;
		end = surface_point(hit.sphere, hit.normal, origin);
		if (shades_as_glass(hit.sphere) && is_inside(origin, spheres[hit.sphere].shape))
			medium = hit.sphere;
	}
	return medium < 0 ? vec3(1) : glass_transmittance(medium, distance(origin, end) / (2 * spheres[medium].shape.w));
}

// Where to look up the light that a hit reflects. What glass reflects internally comes out elsewhere, and dimmed.
SpecularLobe find_lookup_lobe(Path path, SphereHit hit, float width, out vec3 transmittance)
{
	transmittance = vec3(1);
	if (!shades_as_glass(hit.sphere) || !is_inside(position_of(path.from), spheres[hit.sphere].shape))
		return reflection_lobe(hit.sphere, hit.normal, hit.incident, width);
	GlassExit exit = find_glass_exit(hit.sphere, -hit.normal, reflect(hit.incident, hit.normal), path.ray.cone);
	transmittance = exit.transmittance;
	return exit.lobe;
}

// Adds the light that the path's current ray found. `layers`, `background` and `samples` describe the camera's ray, and
// are replaced for later rays. Returns the alpha of the translucent layer.
float shade_hit(inout Path path, HitRecord record, RayLayers layers, SkyLookup background, Samples samples)
{
	SkyLookup lookup = background;
	float shift = 1;                        // an extra factor on the redshift g
	float sky_gain = light.background_gain; // `sky off` hides the sky only from the camera's own ray
	if (HAS(WITH_SECONDARY_RAYS) && path.bounces > 0) {
		layers = cone_layers(path, record);
		lookup = blurred_sky_lookup(normalize(record.endpoint), path.ray.roughness, path.ray.cone);
		samples = ONE_SAMPLE;
		shift = path.from.lapse; // spheres are shaded with light as it would be at infinity
		sky_gain = 1;
	}
	if (HAS(WITH_GLASS))
		path.ray.throughput *= ray_transmittance(path, record);
	vec4 disk = sample_disk_layers(layers, samples, record.photon, shift);
	path.radiance += path.ray.throughput * disk.rgb;
	path.ray.throughput *= 1 - disk.a;
	path.continues = false;

	bool on_sphere = HAS(WITH_SPHERES) && record.hit == HIT_SPHERE;
	SphereHit hit = record.sphere_hit;
	SpecularLobe lobe;
	vec3 lobe_transmittance, sky = vec3(0);
	float width, traced = 0;
	if (on_sphere) {
		width = cone_on_sphere(path, hit);
		traced = traced_reflection_fraction(path, hit.sphere);
		lobe = find_lookup_lobe(path, hit, width, lobe_transmittance);
		lookup = blurred_sky_lookup(lobe.direction, lobe.roughness, lobe.angle);
		samples = ONE_SAMPLE;
	}
	bool is_faint = path.ray.is_reflected && all(lessThan(path.ray.throughput, vec3(FAINT_THROUGHPUT)));
	lookup.has_stars = lookup.has_stars && traced == 0 && !is_faint;
	if (on_sphere ? traced < 1 : record.hit == HIT_SKY)
		sky = sample_sky(lookup, samples);
	if (on_sphere) {
		vec3 position = surface_point(hit.sphere, hit.normal, position_of(path.from));
		if (!HAS(WITH_INSPECT))
			path.ray.throughput *= sphere_redshift_tint(hit.sphere, position, record.photon, shift);
		Lighting lighting = Lighting(vec3(0), vec3(0));
		// Clear glass and mirrors have no diffuse light, so traced rays bring all of theirs. albedo.a is `metallic`.
		if (traced < 1 || (!is_glass(hit.sphere) && spheres[hit.sphere].albedo.a < 1))
			lighting = gather_light(hit.sphere, lobe, sky, HAS(WITH_LIGHT_PROBES));
		if (shades_as_glass(hit.sphere))
			scatter_glass(path, hit, record.photon, width, lobe, lobe_transmittance * lighting.specular, traced);
		else
			scatter_opaque(path, hit, record.photon, width, lobe, lighting, traced);
	} else if (record.hit == HIT_SKY) {
		path.radiance += path.ray.throughput * sky_gain * sky_redshift_tint(record.photon, shift) * sky;
	}
	if (HAS(WITH_GLASS) && !path.continues && path.has_pending) {
		path.has_pending = false;
		follow_ray(path, path.pending);
	}
	return disk.a;
}
