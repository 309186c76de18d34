// Radiative transfer along a ray. Each panel is one step of the geodesic's series, with Gauss's four points on it.
#pragma once

#include "gas_stride.glsl"

const int MAX_PANELS = 1000;
const float OPAQUE = 60.; // an optical depth

// From the rates at Gauss's points, the integrals up to each of them.
const mat4 RUNNING =
    mat4(0.086963711, 0.188118117, 0.167191922, 0.177482572, -0.026604180, 0.163036289, 0.353953006, 0.313445115,
         0.012627463, -0.027880429, 0.163036289, 0.352676758, -0.003555150, 0.006735501, -0.014190695, 0.086963711);

struct Glow {
	float flow, spot; // intensities, over their factors in Gas
	float depth;      // optical
};

// A straight line has the same series, with the angle round the origin for its time. `span` is put in those terms.
Ray launch_straight(Observer from, vec3 aim, inout float span)
{
	float least = 1e-3 * min(HAS(WITH_FLOW) ? gas.flow_radius : 1., 1.) * from.u;
	aim.x = length(aim.xy) < least ? least : aim.x;
	Ray ray = launch_ray(from, aim);
	float miss = length(aim.xy) / from.u, start = -aim.z / from.u;
	ray.term[1] /= ray.mino * miss, ray.mino = 1 / miss;
	ray.radial_terms = vec3(-1, 0, 0), ray.polar_terms = vec2(1, 0);
	span = span < HUGE ? precise_atan2(miss * max(2 * span - start, 0.), miss * miss + 2 * span * start) : span;
	return ray;
}

// In r_s/c. A straight ray needs no clock.
float delay_at(Ray ray, CoordinateTime clock, float t)
{
	float u = y_at(ray, t).w;
	return HAS(WITH_HOLE) ? time_delay(clock, u) : clock.smooth_part - slope_at(ray, t).w / (2 * ray.mino * u);
}

// The points of a panel, and the time that each stands for. They are even in the root of the gap to the horizon,
// which takes away the singularity that the redshift has there.
struct Panel {
	vec4 t, width;
};

Panel panel_of(Ray ray, float h, float last_u)
{
	vec2 ends = HAS(WITH_HOLE) ? sqrt(max(hole.u_horizon - vec2(ray.term[0].w, last_u), 1e-12)) : vec2(1);
	vec4 roots = mix(ends.xxxx, ends.yyyy, GAUSS_NODES);
	return Panel(h * GAUSS_NODES * (roots + ends.x) / (ends.x + ends.y), 2 * h * roots / (ends.x + ends.y));
}

// Runs the clock and psi to the panel's end, and gives each point's distance from the spot on the way.
vec4 spot_gaps(Ray ray, Panel panel, float h, inout CoordinateTime clock, inout float psi)
{
	vec4 turning = vec4(0), ticking = vec4(0), gaps;
	if (HAS(WITH_HOLE)) {
		track_turning_point(ray, clock, h);
		for (int i = 0; i < 4; i++) {
			turning[i] = panel.width[i] * psi_slope(ray, panel.t[i]);
			ticking[i] = panel.width[i] * ray.mino * coordinate_time_rate(ray, panel.t[i], clock.inward);
		}
	}
	vec4 turned = psi + RUNNING * turning, ticked = clock.smooth_part + RUNNING * ticking;
	for (int i = 0; i < 4; i++)
		gaps[i] = spot_gap(y_at(ray, panel.t[i]), turned[i],
		                   delay_at(ray, CoordinateTime(ticked[i], clock.inward), panel.t[i]));
	psi += dot(GAUSS_WEIGHTS, turning), clock.smooth_part += dot(GAUSS_WEIGHTS, ticking);
	return gaps;
}

// What one panel adds to the light of an observer that sees none of the gas before it. The path in the gas's own
// frame is Sigma / g for each unit of Mino time, and I / nu^3 is invariant.
Glow glow_of(Ray ray, Panel panel, vec4 gaps, float boost_stops)
{
	vec4 u, cosine;
	for (int i = 0; i < 4; i++)
		u[i] = y_at(ray, panel.t[i]).w, cosine[i] = y_at(ray, panel.t[i]).z;
	Places at = places_at(u, cosine);
	vec4 path = ray.mino * panel.width * at.sigma, weights = GAUSS_WEIGHTS * path;
	Glow glow = Glow(0., 0., 0.);
	if (HAS(WITH_FLOW)) {
		Emitters flow = flow_at(at, ray.photon);
		vec4 stops = flow.density + (2 + gas.index) * flow.shift;
		vec4 depth =
		    path * exp2(min(stops - 0.5 * flow.shift + gas.opacity_stops + (2.5 + gas.index) * boost_stops, 80.));
		weights *= exp(-max(RUNNING * depth, 0.));
		glow = Glow(dot(weights, exp2(min(stops, 80.))), 0., dot(GAUSS_WEIGHTS, depth));
	}
	if (HAS(WITH_SPOT)) {
		Emitters spot = spot_at(at, ray.photon, gaps);
		glow.spot = dot(weights, exp2(min(spot.density + (2 + gas.index) * spot.shift, 80.)));
	}
	return glow;
}

// Up to `span`, as HitRecord has it. `boost` is the camera's frequency over the observer's.
Glow glow_along(Observer from, vec3 aim, float span, float boost)
{
	Glow glow = Glow(0., 0., 0.);
	if (!HAS(GAS_BITS))
		return glow;
	Ray ray;
	if (HAS(WITH_HOLE))
		ray = launch_ray(from, aim);
	else
		ray = launch_straight(from, aim, span);
	CoordinateTime clock = CoordinateTime(HAS(WITH_HOLE) ? -2 * log(from.u) : from.distance * (aim.z - 1), 1.);
	float nearest = 1 / from.u, longest = HUGE;
	bool inside = HAS(INGOING) && from.u >= hole.u_horizon;
	for (int panels = 0; panels < MAX_PANELS && span > 0 && glow.depth < OPAQUE && !has_left_gas(ray, nearest);
	     panels++) {
		expand_series(ray);
		float u = ray.term[0].w, psi = ray.psi, pace = HAS(WITH_FLOW) && !inside ? flow_pace(ray) : 0.;
		// The clock has a pole at the horizon, where there can be no spot.
		bool spotted = HAS(WITH_SPOT) && (!HAS(WITH_HOLE) || u < hole.u_lost);
		bool timed = spotted || (HAS(WITH_SPOT) && ray.term[1].w < 0);
		if (spotted)
			pace = max(pace, spot_pace(ray, spot_gap(ray.term[0], psi, delay_at(ray, clock, 0.))));
		float h = min(min(timed && HAS(WITH_HOLE) ? step_length(ray) : series_reach(ray), 1 / (pace + TINY)),
		              min(span, longest));
		float last_u = y_at(ray, h).w;
		bool crosses = HAS(WITH_HOLE) && (last_u >= hole.u_horizon) != inside;
		if (crosses)
			h = time_at(ray, U, hole.u_horizon, last_u, h), last_u = hole.u_horizon;

		Panel panel = panel_of(ray, h, last_u);
		CoordinateTime later = clock;
		vec4 gaps = timed ? spot_gaps(ray, panel, h, later, psi) : vec4(0);
		Glow more = glow_of(ray, panel, spotted ? gaps : vec4(1e9), log2(boost));
		if (last_u <= 0 || more.depth > 0.6 * gas.stride + glow.depth) {
			longest = 0.3 * h;
			continue;
		}
		float seen = inside ? 0. : exp(-glow.depth);
		glow =
		    Glow(glow.flow + seen * more.flow, glow.spot + seen * more.spot, glow.depth + (inside ? 0. : more.depth));
		if (crosses && !inside)
			break;
		advance(ray, h, psi);
		clock = later, span -= h, longest = min(2 * longest, HUGE), nearest = min(nearest, 1 / last_u);
		inside = inside && !crosses;
	}
	float brightening = pow(boost, 3 + gas.index);
	return Glow(brightening * glow.flow, brightening * glow.spot, glow.depth);
}

Glow glow_at_camera(vec3 aim, float span)
{
	return glow_along(view.camera, aim, span, doppler(aim));
}

// This and intensity_of are multiplied by 2^stops before anything can overflow or vanish.
float gas_intensity(Glow glow, float stops)
{
	float flow = glow.flow > 0 ? exp2(log2(glow.flow) + gas.flow_stops + stops) : 0.;
	return flow + (glow.spot > 0 ? exp2(log2(glow.spot) + gas.spot_stops + stops) : 0.);
}
