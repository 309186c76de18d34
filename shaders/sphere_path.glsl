// A light path from the camera, through any reflections. The lens view and the scene view both drive it with this loop,
// which has one call of the tracer and one copy of each kind of shading:
//
//     Path path = start_path(aim, cone);
//     while (path.continues) {
//         HitRecord record = trace_path(path); // unless the first hit is known already
//         shade_hit(path, record, ...);        // adds the light there, and may aim the next ray
//     }
#pragma once

#include "disk_light.glsl"
#include "ray_trace.glsl"
#include "sphere_surface.glsl"

const int MAX_BOUNCES = 1;

struct Path {
	vec3 radiance;   // gathered so far
	vec3 throughput; // the factor on whatever the current ray finds
	int bounces;     // 0 for the camera's ray
	bool continues;  // whether there is a current ray

	// The current ray.
	Observer from;
	vec3 aim;
	int sphere;      // that it leaves, or -1
	float cone;      // its angular width, in radians
	float roughness; // of the surface that it leaves, which blurs what it sees
};

Path start_path(vec3 aim, float cone)
{
	return Path(vec3(0), vec3(1), 0, true, view.camera, aim, -1, cone, 0.);
}

HitRecord trace_path(Path path)
{
	return trace_search(path.from, path.aim, Search(position_of(path.from), path.sphere, 0., 0.));
}

// The differentials on the disk of a ray that is known only as a cone.
RayDifferentials cone_differentials(Path path, vec3 place)
{
	float width = (path.cone + square(path.roughness)) * distance(position_of(path.from), vec3(place.xy, 0));
	return RayDifferentials(place, vec3(width / sample_size(), 0, 0), vec3(0, width / sample_size(), 0));
}

RayLayers cone_layers(Path path, HitRecord record)
{
	return RayLayers(record.hit, cone_differentials(path, vec3(record.place.xy, record.delay)),
	                 HAS(WITH_TRANSLUCENCY) && record.translucent.w != 0,
	                 cone_differentials(path, record.translucent.xyz));
}

// The law of reflection holds for the observer on the surface, whose lengths differ from the coordinates'.
vec3 reflected_aim(Observer at, vec3 normal, vec3 heading, Photon arriving)
{
	if (!HAS(WITH_HOLE))
		return aim_along(at, reflect(heading, normal));
	vec3 lengths = vec3(at.root_a_over_sigma * at.u, at.root_sigma * at.u, square(at.root_sigma * at.u) / at.plunge);
	vec3 aim = normalize(aim_along(at, heading) * lengths);
	if (at.sin_theta > 0.05) { // the heading includes frame dragging, and the angular momentum does not
		float energy = (arriving.E - at.dragging * arriving.L) / at.lapse;
		float right = clamp(-arriving.L / (energy * at.sin_theta * at.root_a_over_sigma), -1., 1.);
		aim = vec3(right, sqrt(1 - right * right) * normalize(aim.yz + vec2(1e-12, 0)));
	}
	return reflect(aim, normalize(aim_along(at, normal) / lengths));
}

// The width of the path's cone where it hits a sphere, in the sphere's radii.
float cone_on_sphere(Path path, SphereHit hit)
{
	vec3 origin = position_of(path.from);
	float width = path.cone * distance(surface_point(hit.sphere, hit.normal, origin), origin);
	return clamp(width / spheres[hit.sphere].shape.w, 1e-9, 1.);
}

// Adds a sphere's own light, and aims a reflected ray if the sphere is polished. `sky` is the sky in its specular lobe.
void scatter(inout Path path, SphereHit hit, Photon arriving, float shift, float width, SpecularLobe lobe, vec3 sky)
{
	vec3 origin = position_of(path.from);
	vec4 shape = spheres[hit.sphere].shape;
	float roughness = spheres[hit.sphere].roughness;
	path.continues =
	    HAS(WITH_MIRRORS) && path.bounces < MAX_BOUNCES && roughness < ROUGHEST_MIRROR && !is_inside(origin, shape);
	float traced_share = path.continues ? 1 - smoothstep(0.04, ROUGHEST_MIRROR, roughness) : 0.;
	if (!HAS(WITH_INSPECT))
		path.throughput *= sphere_shift(hit.sphere, hit.normal, origin, arriving, shift);
	SurfaceLight surface = shade_surface(hit.sphere, hit.normal, hit.heading, lobe, sky, HAS(WITH_LIGHT_PROBES));
	path.radiance += path.throughput * (surface.base + (1 - traced_share) * surface.reflectance * surface.glossy);
	if (!path.continues)
		return;
	path.throughput *= traced_share * surface.reflectance;
	path.bounces++;
	path.from = observer_at(shape.xyz + shape.w * hit.normal);
	path.aim = reflected_aim(path.from, within_rim(hit.normal, hit.heading, width), hit.heading, arriving);
	path.sphere = hit.sphere;
	path.cone = lobe.angle;
	path.roughness = lobe.roughness;
}

// Adds the light that the path's current ray found. `layers`, `background` and `samples` describe the camera's ray, and
// are replaced for later rays. Returns the alpha of the translucent layer.
float shade_hit(inout Path path, HitRecord record, RayLayers layers, SkyLookup background, Samples samples)
{
	SkyLookup lookup = background;
	float shift = 1, sky_gain = light.sky_gains.w;
	if (HAS(WITH_MIRRORS) && path.bounces > 0) {
		layers = cone_layers(path, record);
		lookup = blurred_sky_lookup(normalize(record.place), path.roughness, path.cone);
		samples = ONE_SAMPLE;
		shift = path.from.lapse; // spheres are shaded with light as it would be at infinity
		sky_gain = 1;
	}
	vec4 disk = sample_disk_layers(layers, samples, record.photon, shift);
	path.radiance += path.throughput * disk.rgb;
	path.throughput *= 1 - disk.a;
	path.continues = false;

	bool on_sphere = HAS(WITH_SPHERES) && record.hit == HIT_SPHERE;
	SphereHit hit = record.sphere_hit;
	SpecularLobe lobe;
	float width;
	if (on_sphere) {
		width = cone_on_sphere(path, hit);
		lobe = specular_lobe(hit.sphere, hit.normal, hit.heading, width);
		lookup = blurred_sky_lookup(lobe.direction, lobe.roughness, lobe.angle);
		samples = ONE_SAMPLE;
	}
	if (on_sphere || record.hit == HIT_SKY) {
		vec3 sky = sample_sky(lookup, samples);
		if (on_sphere)
			scatter(path, hit, record.photon, shift, width, lobe, sky);
		else
			path.radiance += path.throughput * sky_gain * sky_redshift_tint(record.photon, shift) * sky;
	}
	return disk.a;
}

// Shades a sphere for the scene view, where the rasteriser has found the first hit. `width` is a pixel's, in its radii.
vec3 shade_seen_sphere(int sphere, vec3 normal, vec3 heading, float width)
{
	vec3 eye = position_of(view.camera);
	Path path =
	    start_path(heading, width * spheres[sphere].shape.w / distance(surface_point(sphere, normal, eye), eye));
	HitRecord record = empty_hit_record(HIT_SPHERE, Photon(1., 0., 0., 0.));
	record.sphere_hit = SphereHit(sphere, 0., normal, heading);
	while (path.continues) {
		if (HAS(WITH_MIRRORS) && path.bounces > 0)
			record = trace_path(path);
		shade_hit(path, record, cone_layers(path, record), blurred_sky_lookup(heading, 0., path.cone), ONE_SAMPLE);
		LAST_ROUND_IF(!path.continues);
	}
	return path.radiance;
}
