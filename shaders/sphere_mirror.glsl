// A sphere as the camera sees it: with shadows, and with what a polished one reflects along the light's own path.
#pragma once

#include "disk_light.glsl"
#include "ray_trace.glsl"
#include "sphere_surface.glsl"

// Shading gives light as it would be far away: `lapse` is what it loses on the way out. `angle` is the footprint.
vec3 sky_or_disk_at(HitRecord end, Observer from, float roughness, float angle)
{
	vec4 disk = vec4(0, 0, 0, end.hit == HIT_HOLE);
	if (HAS(WITH_HOLE) && end.hit == HIT_DISK) {
		float width = (angle + roughness * roughness) * distance(position_of(from), end.place);
		disk = shade_disk(vec3(end.place.xy, end.delay), vec3(width, 0, 0), vec3(0, width, 0), end.photon, from.lapse);
	}
	vec3 sky = sky_blurred(normalize(end.place), roughness, angle);
	return disk.rgb + (1 - disk.a) * sky * shift_tint(from.lapse / max(end.photon.E, 1e-3));
}

// The law of reflection holds for the observer on the surface, whose lengths are not those of the positions.
vec3 reflected_aim(Observer at, vec3 normal, vec3 heading, Photon arriving)
{
	if (!HAS(WITH_HOLE))
		return aim_along(at, reflect(heading, normal));
	vec3 lengths = vec3(at.root_a_over_sigma * at.u, at.root_sigma * at.u, square(at.root_sigma * at.u) / at.plunge);
	vec3 aim = normalize(aim_along(at, heading) * lengths);
	if (at.sin_theta > 0.05) { // the heading has the frame's dragging in it, and the angular momentum has not
		float energy = (arriving.E - at.dragging * arriving.L) / at.lapse;
		float right = clamp(-arriving.L / (energy * at.sin_theta * at.root_a_over_sigma), -1., 1.);
		aim = vec3(right, sqrt(1 - right * right) * normalize(aim.yz + vec2(1e-12, 0)));
	}
	return reflect(aim, normalize(aim_along(at, normal) / lengths));
}

// `pixel` is the size of a pixel at the sphere, in its radii.
struct Glance {
	int sphere;
	vec3 normal, heading;
	float pixel;
};

vec3 shade_seen_sphere(int sphere, vec3 normal, vec3 heading, float pixel, Photon arriving)
{
	Glance own = Glance(sphere, normal, heading, pixel), next = own;
	vec4 mirrored = vec4(0);
	vec3 shift = vec3(1); // of a sphere that this one reflects
	int in_view = 1;
	float roughness = spheres[sphere].roughness, polish = 1 - smoothstep(0.04, ROUGHEST_MIRROR, roughness);
	if (HAS(WITH_MIRRORS) && roughness < ROUGHEST_MIRROR &&
	    !is_inside(position_of(view.camera), spheres[sphere].shape)) {
		vec3 position = spheres[sphere].shape.xyz + spheres[sphere].shape.w * normal;
		Observer at = observer_at(position);
		HitRecord end = trace_search(at, reflected_aim(at, within_rim(normal, heading, pixel), heading, arriving),
		                             Search(position, sphere, 0., 0.));
		float footprint = normal_footprint(normal, heading, pixel), angle = reflected_footprint(footprint, pixel);
		if (end.hit == HIT_SPHERE) {
			vec4 shape = spheres[end.sphere_hit.sphere].shape;
			next = Glance(end.sphere_hit.sphere, end.sphere_hit.normal, end.sphere_hit.heading,
			              min(angle * distance(position, shape.xyz) / shape.w, 1.));
			shift = sphere_shift(next.sphere, next.normal, position, end.photon, at.lapse);
			in_view = 2;
		} else {
			mirrored = vec4(sky_or_disk_at(end, at, blurred_roughness(roughness, footprint), angle), polish);
		}
	}
	// The reflected one first. A loop has this long function compiled only once.
	vec3 radiance;
	for (; in_view > 0; in_view--, next = own) {
		radiance = shade_sphere(next.sphere, next.normal, next.heading, next.pixel, mirrored, HAS(WITH_LIGHT_PROBES));
		mirrored = vec4(shift * radiance, polish);
		LAST_ROUND_IF(in_view == 1);
	}
	return radiance;
}
