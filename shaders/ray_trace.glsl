// Follows a ray to its end: the sky, the hole, the disk or a sphere.
#pragma once

#include "ray_fate.glsl"
#include "ray_intersect.glsl"

const int MAX_STEPS = 400; // a ray that is still circling by then is taken as lost

struct HitRecord {
	int hit;
	int order;
	int route;  // counts how the ray passed the disk by. Between two rays that differ in it, there may be disk
	vec3 place; // the direction of the sky, or the position on the disk
	float u, delay;
	SphereHit sphere_hit;
	Photon photon;    // as it reaches the observer
	vec4 translucent; // x, y and delay where it first passed through the disk's wisps, and 1; or zero
	float path_time,
	    translucent_time; // the ray's time to what stopped it, or HUGE, and to that; on a straight one, its `along`
};

const SphereHit NO_SPHERE_HIT = SphereHit(-1, 0., vec3(0), vec3(0));
const int PASSED_IN_FRONT = 1, PASSED_BEHIND = 16, PASSED_WITHIN = 256, PASSED_THROUGH = 4096;
const int WOUND = 8192; // it reached the sky only after bending by two radians or more

// Rays with the same signature belong to the same image of the same thing.
int path_signature(HitRecord end)
{
	return end.hit + 4 * (end.hit == HIT_SPHERE ? end.sphere_hit.sphere : end.route);
}

HitRecord trace_straight(Observer from, vec3 aim, Search search)
{
	Line line = line_from(from, aim);
	HitRecord end =
	    HitRecord(HIT_SKY, 0, 0, line.direction, 0., 0., NO_SPHERE_HIT, photon_from(from, aim), vec4(0), HUGE, 0.);
	if (HAS(WITH_SPHERES))
		end.sphere_hit = search_line(line, search);
	end.hit = end.sphere_hit.sphere >= 0 ? HIT_SPHERE : HIT_SKY;
	end.path_time = end.sphere_hit.sphere >= 0 ? end.sphere_hit.t : HUGE;
	return end;
}

// A ray that starts in the disk's plane has not crossed it, and one that stays there never does.
bool crosses_plane(float before, float after)
{
	return (before > 0 && after <= 0) || (before < 0 && after >= 0);
}

vec3 direction_at(Ray ray, float t)
{
	vec2 turn = cos_sin(turn_at(ray, t));
	return turn_about_z(normalize(y_at(ray, t).xyz), turn.x, turn.y);
}

// x, y and the delay.
vec3 place_on_disk(Ray ray, CoordinateTime clock, float t, float u)
{
	advance_coordinate_time(ray, clock, t);
	return vec3(0.5 / u * direction_at(ray, t).xy, time_delay(clock, u));
}

HitRecord trace_curved(Observer from, vec3 aim, Search search)
{
	Ray ray = launch_ray(from, aim);
	HitRecord end = HitRecord(HIT_HOLE, 0, 0, vec3(0), 0., 0., NO_SPHERE_HIT, ray.photon, vec4(0), HUGE, 0.);
	CoordinateTime clock = start_coordinate_time(ray);
	float h, swept = 0;
	vec4 next;
	// From inside, a ray with no energy at the horizon leads back to the other one.
	bool trapped = HAS(INGOING) && from.u >= hole.u_horizon && radial_energy(ray, hole.u_horizon) <= 0;
	if (HAS(NO_SKY) && (stays_clear(ray) || (!HAS(WITH_SPHERES) && misses_disk(ray)))) {
		end.hit = HIT_SKY;
		return end;
	}
	for (int steps = 0; steps < (trapped ? 1 : MAX_STEPS); steps++) {
		expand_series(ray);
		h = step_length(ray);
		next = y_at(ray, h);
		float veiled_at = 0;
		if (next.w <= (HAS(NO_SKY) ? min(u_clear(), ray.term[0].w) : 0.))
			end.hit = HIT_SKY;
		if (crosses_plane(ray.term[0].z, next.z)) {
			float t = time_at(ray, Z, 0., next.z, h);
			end.u = y_at(ray, t).w;
			// Only one veil is kept, so behind it the disk ends where its wisps grow thin.
			bool on_disk = end.u >= mix(hole.u_outer, hole.u_opaque, 0.65 * end.translucent.w) && end.u <= hole.u_inner;
			if (HAS(WITH_TRANSLUCENCY) && on_disk && end.u < hole.u_opaque && end.translucent.w == 0) {
				end.translucent = vec4(place_on_disk(ray, clock, t, end.u), 1);
				end.route += PASSED_THROUGH;
				veiled_at = t;
				end.translucent_time = swept + t;
			} else if (on_disk) {
				end.hit = HIT_DISK;
				h = t;
			} else if (end.u > 0 && !is_lost(end.u, slope_at(ray, t).w)) {
				end.order++;
				end.route += end.u > hole.u_inner     ? PASSED_WITHIN
				             : slope_at(ray, t).w > 0 ? PASSED_IN_FRONT
				                                      : PASSED_BEHIND;
			}
		}
		if (HAS(WITH_SPHERES)) {
			end.sphere_hit = search_curve(ray, h, search);
			end.hit = end.sphere_hit.sphere >= 0 ? HIT_SPHERE : end.hit;
			end.translucent *= float(end.hit != HIT_SPHERE || end.sphere_hit.t >= veiled_at);
		}
		if (end.hit != HIT_HOLE || is_lost(next.w, next.w - ray.term[0].w) || is_doomed(ray, next.w))
			break;
		advance_coordinate_time(ray, clock, h);
		advance(ray, h, psi_at(ray, h));
		swept += h;
	}

	end.hit = trapped ? HIT_HOLE : end.hit;
	end.path_time = trapped                 ? 0.
	                : end.hit == HIT_DISK   ? swept + h
	                : end.hit == HIT_SPHERE ? swept + end.sphere_hit.t
	                                        : HUGE;
	if (end.hit == HIT_SKY && !HAS(NO_SKY)) {
		h = time_at(ray, U, 0., next.w, h);
		// No disk can hide between a ray that passes behind it and one that never meets its plane.
		int telling = hole.u_inner > 0 ? ~(PASSED_WITHIN - PASSED_BEHIND) : 0;
		end.route = swept + h > PI + 2 ? end.route + WOUND : end.route & telling;
	}
	end.place = direction_at(ray, h);
	if (end.hit == HIT_DISK) {
		advance_coordinate_time(ray, clock, h);
		end.delay = time_delay(clock, end.u);
		end.place *= 0.5 / end.u;
	}
	return end;
}

HitRecord trace_search(Observer from, vec3 aim, Search search)
{
	if (HAS(WITH_HOLE))
		return trace_curved(from, aim, search);
	return trace_straight(from, aim, search);
}

HitRecord trace_camera_ray(vec3 aim)
{
	HitRecord end = trace_search(view.camera, aim, Search(position_of(view.camera), -1, 0., 0.));
	end.photon = photon_at_camera(aim);
	return end;
}
