// The tracer. It follows a ray from an observer until it escapes to the sky, falls into the hole, or hits the disk or a
// sphere. Every pass that needs to know where a ray ends calls trace_ray or trace_camera_ray.
#pragma once

#include "ray_intersect.glsl"

const int MAX_STEPS = 400; // a ray that is still orbiting after this many is counted as captured

// A ray's route is a sum of these, one for each time that it crossed the disk's plane and went on. If two rays have
// different routes, an image of the disk may lie between them. The first three are counted in four bits each.
const int PASSED_IN_FRONT = 1;   // beyond the outer edge, going inward
const int PASSED_BEHIND = 16;    // beyond the outer edge, going outward
const int PASSED_WITHIN = 256;   // inside the inner edge
const int PASSED_THROUGH = 4096; // through the disk's translucent rim
const int STRONGLY_BENT = 8192;  // added if the ray was bent by over two radians on its way to the sky
const int BEHIND_BITS = 15 * PASSED_BEHIND, WITHIN_BITS = 15 * PASSED_WITHIN;

struct HitRecord {
	int hit;         // HIT_SKY, HIT_HOLE, HIT_DISK or HIT_SPHERE
	int order;       // how often the ray crossed the disk's plane and missed the disk
	int route;       // a sum of the PASSED_ constants and STRONGLY_BENT
	vec3 endpoint;   // the direction on the sky, or the position on the disk in r_s
	float u;         // 1/r on the disk
	float delay;     // from the disk, in r_s/c
	vec2 disk_slope; // on the disk, the derivatives of n_z and u by Mino time along the backward ray
	SphereHit sphere_hit;
	Photon photon;   // as it reaches the observer
	float path_time; // t at the hit, summed over the steps, or HUGE. On a Line, the distance from its anchor

	// With WITH_TRANSLUCENCY, a ray passes through the disk's translucent rim once, and records it as a layer.
	vec4 translucent;       // x, y and delay there, and 1 in w. All 0 if there is no layer
	int translucent_route;  // the route up to the layer
	float translucent_time; // the path_time of the layer
};

// Rays with equal signatures belong to the same image of the same object. The low two bits are the HIT_ constant, so
// signature / 4 is the sphere or the route.
int path_signature(HitRecord record)
{
	return record.hit + 4 * (record.hit == HIT_SPHERE ? record.sphere_hit.sphere : record.route);
}

HitRecord empty_hit_record(int hit, Photon photon)
{
	return HitRecord(hit, 0, 0, vec3(0), 0., 0., vec2(0), NO_SPHERE_HIT, photon, HUGE, vec4(0), 0, 0.);
}

// Tests that end a ray early.

// Whether the ray is going inward inside the innermost photon orbit, and inside every sphere.
bool is_captured(float u, float u_rate)
{
	return u > hole.u_capture && u_rate > 0;
}

// Whether the ray is going inward, inside the disk and the spheres, and past the peak of its effective potential.
bool is_plunging(Ray ray, float u)
{
	bool is_falling = ray.term[1].w > 0 && u > ray.term[0].w;
	return is_falling && u > hole.u_innermost &&
	       ray.radial_terms.x + u * (ray.radial_terms.y + u * ray.radial_terms.z) > 0;
}

// A u outside the disk, the spheres and every photon orbit. Nothing stops or turns a ray that goes outward from there.
float escape_u()
{
	const float BEYOND_ORBITS = 0.2; // r = 5 M; no photon orbit is outside 4 M
	float u = hole.u_outer > 0 ? min(hole.u_outer, BEYOND_ORBITS) : BEYOND_ORBITS;
	return HAS(WITH_SPHERES) ? min(u, bvh.u_farthest) : u;
}

// Whether the ray starts beyond escape_u, and either leaves or has its turning point out there.
bool stays_far(Ray ray)
{
	float u = escape_u();
	return ray.term[0].w < u &&
	       (ray.term[1].w < 0 || square(ray.mino * ray.photon.E) + u * u * radial_potential(ray, u) < 0);
}

// Whether the ray provably crosses the disk's plane only beyond escape_u. While u is below u_bound, u'' is at most
// -frequency2 u, so a sine wave bounds u. And n_z is a sine wave too, to within a small error in its frequency.
bool misses_disk(Ray ray)
{
	vec4 y = ray.term[0], slope = ray.term[1];
	float flat_amplitude = length(vec2(y.w, slope.w * inversesqrt(max(-ray.radial_terms.x, 1e-6))));
	float u_bound = flat_amplitude * (1 + 2.7 * flat_amplitude); // a guess, which the last line checks
	float frequency2 = -ray.radial_terms.x - ray.radial_terms.y * u_bound;
	float u_frequency = sqrt(max(frequency2, 1e-6)), amplitude = length(vec2(y.w, slope.w / u_frequency));
	float peak = precise_atan2(slope.w / u_frequency, y.w), reach = acos(min(0.99 * escape_u() / amplitude, 1.));
	float enters = (peak - reach) / u_frequency, leaves = (peak + reach) / u_frequency; // u < escape_u outside these

	float z_frequency = sqrt(max(ray.polar_terms.x, 1e-6));
	float frequency_error = 0.003 + ray.polar_terms.y / square(z_frequency);
	float crossing = precise_atan2(z_frequency * abs(y.z), y.z < 0 ? slope.z : -slope.z) / z_frequency;
	if (crossing * (1 + frequency_error) < enters)
		crossing += PI / z_frequency;
	return frequency2 > 0.1 && amplitude < u_bound && frequency_error < 0.1 &&
	       crossing * (1 - frequency_error) > leaves;
}

// Tracing.

// A ray that starts in the disk's plane has not crossed it, and one that stays there never does.
bool crosses_plane(float z_before, float z_after)
{
	return (z_before > 0 && z_after <= 0) || (z_before < 0 && z_after >= 0);
}

// Records a crossing of the disk's plane at t. Returns true if the step must end there, on the disk or its rim.
bool record_crossing(Ray ray, float t, inout HitRecord record)
{
	float u = y_at(ray, t).w, u_rate = derivative_at(ray, t).w;
	record.u = u;
	// There is only one translucent layer. Behind it the disk is opaque, and ends about where its rim grows thin.
	if (u >= mix(hole.u_outer, hole.u_opaque, 0.65 * record.translucent.w) && u <= hole.u_inner) {
		record.hit = HIT_DISK;
		return true;
	}
	if (u > 0 && !is_captured(u, u_rate)) {
		int outside = u_rate > 0 ? PASSED_IN_FRONT : PASSED_BEHIND;
		record.route += u > hole.u_inner ? PASSED_WITHIN : outside;
		record.order++;
	}
	return false;
}

// The ray has just stepped on to the disk's translucent rim, and will go on from there.
void record_translucent_layer(inout Ray ray, CoordinateTime clock, float path_time, inout HitRecord record)
{
	ray.term[0].z = 0; // so that the next step does not cross the plane again
	record.translucent = vec4(start_point(ray).position.xy, time_delay(clock, ray.term[0].w), 1);
	record.translucent_route = record.route;
	record.translucent_time = path_time;
	record.route += PASSED_THROUGH;
	record.hit = HIT_HOLE; // the default, until the ray hits something else
}

// Simplifies the route of a ray that escaped after this path_time, to cut the sky into as few images as possible.
// No disk can hide between a ray that passes behind it and one that never crosses its plane.
int route_to_sky(int route, float path_time)
{
	if (path_time > PI + 2) // t is about the angle swept round the hole, which is at most pi for a straight ray
		return route + STRONGLY_BENT;
	return hole.u_inner > 0 ? route & ~BEHIND_BITS : 0;
}

HitRecord trace_curved(Observer from, vec3 local_dir, SphereQuery search)
{
	Ray ray = launch_ray(from, local_dir);
	if (HAS(NO_SKY) && (stays_far(ray) || (!HAS(WITH_SPHERES) && misses_disk(ray))))
		return empty_hit_record(HIT_SKY, ray.photon);
	// From inside the horizon, a ray with P <= 0 there leads back to the other horizon of the extended spacetime.
	bool trapped = HAS(INGOING) && from.u >= hole.u_horizon && radial_energy(ray, hole.u_horizon) <= 0;
	HitRecord record = empty_hit_record(HIT_HOLE, ray.photon);
	CoordinateTime clock = start_coordinate_time(ray);
	float h, next_u, path_time = 0;
	int leaf = -1;
	for (int steps = 0; steps < MAX_STEPS; steps++) {
		expand_series(ray);
		h = step_length(ray);
		vec2 next = y_at(ray, h).zw; // n_z and u
		next_u = next.y;
		if (next_u <= (HAS(NO_SKY) ? min(escape_u(), ray.term[0].w) : 0.))
			record.hit = HIT_SKY;
		bool ends = record.hit == HIT_SKY || is_captured(next_u, next_u - ray.term[0].w) || is_plunging(ray, next_u);
		bool on_rim = false;
		if (crosses_plane(ray.term[0].z, next.x)) {
			float t = solve_for_time(ray, Z, 0., next.x, h);
			if (record_crossing(ray, t, record)) {
				on_rim = HAS(WITH_TRANSLUCENCY) && record.u < hole.u_opaque && record.translucent.w == 0;
				ends = !on_rim;
				h = t;
			}
		}
		if (HAS(WITH_SPHERES))
			leaf = search_curve(ray, h, search);
		if (ends || leaf >= 0 || trapped)
			break;
		advance_coordinate_time(ray, clock, h);
		advance(ray, h, psi_at(ray, h));
		path_time += h;
		if (on_rim)
			record_translucent_layer(ray, clock, path_time, record);
	}

	if (record.hit == HIT_SKY && leaf < 0 && !HAS(NO_SKY)) {
		h = solve_for_time(ray, U, 0., next_u, h);
		record.route = route_to_sky(record.route, path_time + h);
	}
	if (record.hit == HIT_HOLE) // no disk can hide between captured rays that differ only in PASSED_WITHIN
		record.route &= ~WITHIN_BITS;
	record.endpoint = direction_at(ray, h);
	Point end = point_at(ray, h); // shares most of its arithmetic with direction_at
	if (trapped) {
		record.hit = HIT_HOLE;
		record.path_time = 0;
	} else if (leaf >= 0) {
		record.hit = HIT_SPHERE;
		record.path_time = path_time + h;
		record.sphere_hit = complete_sphere_hit(leaf, h, end.position, normalize(end.velocity), search);
	} else if (record.hit == HIT_DISK) {
		advance_coordinate_time(ray, clock, h);
		record.path_time = path_time + h;
		record.endpoint *= 0.5 / record.u;
		record.delay = time_delay(clock, record.u);
		record.disk_slope = derivative_at(ray, h).zw / ray.mino;
	}
	return record;
}

HitRecord trace_straight(Observer from, vec3 local_dir, SphereQuery search)
{
	Line line = line_from(from, local_dir);
	HitRecord record = empty_hit_record(HIT_SKY, photon_from(from, local_dir));
	record.endpoint = line.direction;
	float t = 1e9;
	int leaf = HAS(WITH_SPHERES) ? search_line(line, t, search) : -1;
	if (leaf >= 0) {
		record.hit = HIT_SPHERE;
		record.path_time = t;
		record.sphere_hit = complete_sphere_hit(leaf, t, line.anchor, line.direction, search);
	}
	return record;
}

// Traces a ray from any observer. `local_dir` is a unit vector, as (right, up, inward) of the observer.
HitRecord trace_ray(Observer from, vec3 local_dir, SphereQuery search)
{
	if (HAS(WITH_HOLE))
		return trace_curved(from, local_dir, search);
	return trace_straight(from, local_dir, search);
}

HitRecord trace_camera_ray(vec3 local_dir)
{
	HitRecord record = trace_ray(view.camera, local_dir, SphereQuery(position_of(view.camera), -1, 0., 0.));
	record.photon = photon_at_camera(local_dir);
	return record;
}
