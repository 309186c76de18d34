// Radiative transfer: the Stokes vector that arrives along a ray from the gas and from the disk behind it.
// The ray is followed backward in panels. A panel is one step of the geodesic's power series, with four Gauss-Legendre
// points on it. Units are G = c = M = 1, and intensities are in erg/s/cm^2/Hz/sr.
// The ray's "time" is its parameter t. ray.term[0] is y = (n, u), so .z is cos(theta) and .w is 1 / r; term[1] is y'.
#pragma once

#include "gas_riaf.glsl"
#include "ray_trace.glsl"

const int MAX_PANELS = 1000;
#define OPAQUE_DEPTH (HAS(WITH_RIAF) ? 16. : 60.) // nothing is seen behind this optical depth
// For the step size, Gaussian gas counts as no wider than this, because the redshift and the path vary on this scale.
const float GEOMETRY_SCALE = 0.22; // in units of r
const float RIAF_SCALE = 0.22;     // in units of r: the RIAF's radial width, for the step size
const float FAR_STEP = 0.9999;     // in units of r: a ray from far away crosses empty space in one panel
// Constant coefficients err in Faraday-thick plasma, so panels that rotate by more radians than MAX_PANEL_ROTATION are
// shortened, by a factor of up to MAX_REFINEMENT.
const float MAX_PANEL_ROTATION = 1., MAX_REFINEMENT = 8.;

// Multiplies values at the Gauss points to give the integral from the panel's start up to each point.
const mat4 PARTIAL_INTEGRALS =
    mat4(0.086963711, 0.188118117, 0.167191922, 0.177482572, -0.026604180, 0.163036289, 0.353953006, 0.313445115,
         0.012627463, -0.027880429, 0.163036289, 0.352676758, -0.003555150, 0.006735501, -0.014190695, 0.086963711);

// The state of the transfer, from the observer up to some point of the ray.
struct Transfer {
	vec4 stokes;         // the light gathered so far, in units of 2^gas.log2_scale
	float depth;         // optical depth
	mat4 mueller;        // with a RIAF: carries a Stokes vector from this point to the observer
	float faraday_depth; // with a RIAF: in radians, without regard to sign
	float spot_distance; // the least distance from the spot's centre so far
};

// ---- Step size

// How many standard deviations a panel may span when it starts this many out in a Gaussian's tail.
float tail_step(float sigmas)
{
	return max(0.6 * (sigmas - 3), 0.9 * sigmas - 10);
}

// The length that a panel at radius r may span, in Gaussian gas of width sigma whose centre is `gap` away.
float gaussian_step(float gap, float sigma, float r)
{
	return max(gas.panel_sigmas * min(sigma, GEOMETRY_SCALE * r), sigma * tail_step(gap / sigma));
}

// The distance that the ray covers in a unit of its time parameter.
float ray_speed(Ray ray)
{
	float r = 1 / ray.term[0].w, growth = ray.term[1].w * r;
	return r * sqrt(growth * growth + ray.mino * ray.mino * (square(ray.photon.ell) + square(ray.photon.p_theta)));
}

// Panels per unit of the ray's time, if each spans this length. It is exact for a radial ray, and at periapsis.
float panel_rate(Ray ray, float panel_length)
{
	return length(vec2(ray_speed(ray) / panel_length - ray.term[1].w / ray.term[0].w, 1));
}

// The panel rate for a layer round the equator whose density is a Gaussian in flatness * cos(theta).
float layer_panel_rate(Ray ray, float panel_length, float flatness, float step_sigmas)
{
	float sigmas = max(step_sigmas, tail_step(flatness * abs(ray.term[0].z)));
	vec2 rise = flatness / sigmas * abs(vec2(ray.term[1].z, ray.term[2].z));
	return length(vec2(panel_rate(ray, panel_length), rise.x + sqrt(rise.y)));
}

// The panel rate for the stationary models: the flow and the RIAF.
float steady_panel_rate(Ray ray)
{
	float r = 1 / ray.term[0].w, rate = 0;
	if (HAS(WITH_FLOW)) {
		float panel_length = max(gaussian_step(r, gas.flow_radius, r), FAR_STEP * r - 10 * gas.flow_radius);
		rate = layer_panel_rate(ray, panel_length, gas.flow_flatness, gas.panel_sigmas);
	}
	if (HAS(WITH_RIAF)) {
		float panel_length = max(gas.panel_sigmas * RIAF_SCALE * r, FAR_STEP * (r - RIAF_OUTER_RADIUS));
		rate = max(rate, layer_panel_rate(ray, panel_length, 1 / gas.riaf_thickness, 0.7 * gas.panel_sigmas));
	}
	return rate;
}

// The spot may come to meet the ray, so its speed shortens the step.
float spot_panel_rate(Ray ray, float spot_distance)
{
	float u = ray.term[0].w, turning = 0;
	if (HAS(WITH_HOLE))
		turning = abs(psi_rate(ray, u)) + abs(gas.spot_omega * ray.mino * ray.photon.E) / (u * u * delta_u2(u));
	float closing = 1 + gas.spot_radius * turning / (ray_speed(ray) + TINY);
	return panel_rate(ray, gaussian_step(spot_distance, gas.spot_size, 1 / u) / closing);
}

// True once the ray is leaving for good, beyond all gas that could add a millionth of its light.
bool has_left_gas(Ray ray, float periapsis)
{
	const float OUTERMOST_PHOTON_ORBIT = 4.; // an outgoing ray cannot turn back beyond this, at any spin
	float reach = HAS(WITH_RIAF) ? 0.999 * RIAF_OUTER_RADIUS : OUTERMOST_PHOTON_ORBIT;
	if (HAS(WITH_FLOW))
		reach = max(reach, length(vec2(periapsis, 2.4 * (4.8 - gas.panel_sigmas) * gas.flow_radius)));
	if (HAS(WITH_SPOT))
		reach = max(reach, max(periapsis, gas.spot_radius) + 7 * gas.spot_size);
	return ray.term[1].w < 0 && ray.term[0].w * reach < 1;
}

// The gas is cut off sharply at a few radii, so panels end there. These radii divide space into shells,
// which are numbered inward: the code compares them, and steps between them by adding or subtracting 1.
const int OUTSIDE_RIAF = 0, IN_RIAF = 1, ABOVE_HORIZON = 2, INSIDE_HORIZON = 3;

// Returns 1 / r at the shell's inner edge. Without a RIAF, all that is outside the horizon is ABOVE_HORIZON.
float shell_inner_u(int shell)
{
	if (shell == ABOVE_HORIZON && HAS(WITH_HOLE))
		return hole.u_horizon;
	if (shell >= ABOVE_HORIZON)
		return HUGE;
	if (!HAS(WITH_RIAF) || shell < OUTSIDE_RIAF)
		return -HUGE;
	return shell == IN_RIAF ? hole.u_horizon / RIAF_INNER_HORIZONS : 1 / RIAF_OUTER_RADIUS;
}

// ---- One panel

struct Panel {
	vec4 t;     // the ray's time at the four points
	vec4 width; // dt / dx at each, where x runs from 0 to 1 over the panel
};

// The points are spaced evenly in the square root of the gap to the horizon, which removes the redshift's singularity.
Panel make_panel(Ray ray, float h, float last_u)
{
	vec2 ends = HAS(WITH_HOLE) ? sqrt(max(hole.u_horizon - vec2(ray.term[0].w, last_u), 1e-12)) : vec2(1);
	vec4 roots = mix(ends.xxxx, ends.yyyy, GAUSS_NODES);
	return Panel(h * GAUSS_NODES * (roots + ends.x) / (ends.x + ends.y), 2 * h * roots / (ends.x + ends.y));
}

// The light's travel time from the ray's point at t, in r_s/c, less the observer's distance.
float delay_at(Ray ray, CoordinateTime clock, float t)
{
	float u = y_at(ray, t).w;
	return HAS(WITH_HOLE) ? time_delay(clock, u) : clock.bounded_part - derivative_at(ray, t).w / (2 * ray.mino * u);
}

// Returns each point's distance from the spot, and advances coordinate time and psi to the panel's end.
vec4 spot_distances(Ray ray, Panel panel, float h, inout CoordinateTime clock, inout float psi)
{
	vec4 psi_rates = vec4(0), time_rates = vec4(0), distances;
	if (HAS(WITH_HOLE)) {
		track_turning_point(ray, clock, h);
		for (int i = 0; i < 4; i++) {
			psi_rates[i] = panel.width[i] * psi_derivative(ray, panel.t[i]);
			time_rates[i] = panel.width[i] * ray.mino * coordinate_time_rate(ray, panel.t[i], clock.inward);
		}
	}
	vec4 psis = psi + PARTIAL_INTEGRALS * psi_rates, times = clock.bounded_part + PARTIAL_INTEGRALS * time_rates;
	for (int i = 0; i < 4; i++)
		distances[i] = distance_to_spot(y_at(ray, panel.t[i]), psis[i],
		                                delay_at(ray, CoordinateTime(times[i], clock.inward), panel.t[i]));
	psi += dot(GAUSS_WEIGHTS, psi_rates);
	clock.bounded_part += dot(GAUSS_WEIGHTS, time_rates);
	return distances;
}

// Returns the emission and absorption of the flow and the spot, per unit of the affine parameter. I / nu^3 is
// invariant, and the path in the gas's frame is 1 / g per unit. So j ~ nu^-index gains g^(2 + index), and
// alpha ~ nu^-(2.5 + index) gains g^(1.5 + index). `log2_doppler` shifts the observer's frequency to the camera's.
vec2 unpolarized_coefficients(Metric metric, Photon photon, float spot_distance, float log2_doppler)
{
	const float MAX_LOG2 = 100.;
	vec2 sum = vec2(0);
	if (HAS(WITH_FLOW)) {
		Emitter flow = flow_emitter(metric, photon);
		float log2_g = flow.log2_redshift + log2_doppler;
		float log2_j = flow.log2_density + (2 + gas.spectral_index) * log2_g;
		sum = exp2(min(log2_j + vec2(gas.log2_flow_emission, gas.log2_flow_opacity - 0.5 * log2_g), MAX_LOG2));
	}
	if (HAS(WITH_SPOT)) {
		Emitter spot = spot_emitter(metric, photon, spot_distance);
		float log2_j = spot.log2_density + (2 + gas.spectral_index) * (spot.log2_redshift + log2_doppler);
		sum.x += exp2(min(log2_j + gas.log2_spot_emission, MAX_LOG2));
	}
	return sum;
}

// Extends the transfer over one panel. `doppler` is the camera's frequency over the observer's.
Transfer cross_panel(Transfer transfer, Ray ray, Panel panel, vec4 spot_distance, float doppler, int shell, vec2 north)
{
	vec4 affine_length, emission, depth;
	unrolled_for (int i = 0; i < 4; i++) {
		vec4 y = y_at(ray, panel.t[i]);
		Metric metric = kerr_metric(y.w, y.z);
		affine_length[i] = ray.mino * panel.width[i] * metric.sigma * doppler;
		vec2 coefficients = unpolarized_coefficients(metric, ray.photon, spot_distance[i], log2(doppler));
		emission[i] = coefficients.x * affine_length[i];
		depth[i] = coefficients.y * affine_length[i];
		transfer.spot_distance = min(transfer.spot_distance, spot_distance[i]);
	}
	if (shell != IN_RIAF) {
		float emitted = dot(GAUSS_WEIGHTS * emission, exp(-max(PARTIAL_INTEGRALS * depth, 0.)));
		transfer.stokes += emitted * (HAS(WITH_RIAF) ? transfer.mueller[0] : vec4(exp(-transfer.depth), 0, 0, 0));
		transfer.depth += dot(GAUSS_WEIGHTS, depth);
		transfer.mueller *= exp(-dot(GAUSS_WEIGHTS, depth));
	} else if (HAS(WITH_RIAF)) {
		// Each point stands for a step as long as its Gauss weight, over which the coefficients are held constant.
		for (int i = 0; i < 4; i++) {
			vec4 y = y_at(ray, panel.t[i]);
			Metric metric = kerr_metric(y.w, y.z);
			vec4 k = photon_momentum(metric, ray.photon, derivative_at(ray, panel.t[i]).zw / ray.mino) / doppler;
			Coefficients c = riaf_coefficients(metric, k, GAUSS_WEIGHTS[i] * affine_length[i], north);
			c.emission.x += GAUSS_WEIGHTS[i] * emission[i];
			c.absorption.x += min(GAUSS_WEIGHTS[i] * depth[i], 1e18);
			transfer.faraday_depth += dot(abs(c.rotation), vec3(1));
			transfer_step(c, transfer.stokes, transfer.mueller);
		}
		transfer.depth = -log(max(transfer.mueller[0].x, TINY));
	}
	return transfer;
}

// ---- The whole ray

// In flat space the geodesic's series serves too, with the angle round the origin as its time. `end_time` comes in as
// a distance along the line in r_s, and goes out as that angle.
Ray launch_straight_ray(Observer from, vec3 local_dir, inout float end_time)
{
	// A ray through the origin has no angle to step in, so it is moved a little to one side.
	float least_offset = 1e-3 * min(HAS(WITH_FLOW) ? gas.flow_radius : 1., 1.) * from.u;
	local_dir.x = length(local_dir.xy) < least_offset ? least_offset : local_dir.x;
	Ray ray = launch_ray(from, local_dir);
	float impact = length(local_dir.xy) / from.u, start = -local_dir.z / from.u;
	ray.term[1] /= ray.mino * impact;
	ray.mino = 1 / impact;
	ray.radial_terms = vec3(-1, 0, 0);
	ray.polar_terms = vec2(1, 0);
	if (end_time < HUGE)
		end_time = precise_atan2(impact * max(2 * end_time - start, 0.), impact * impact + 2 * end_time * start);
	return ray;
}

// A ray along a principal null direction has a Walker-Penrose constant of zero, so it is moved a little to one side.
vec3 avoid_principal_ray(Observer from, vec3 local_dir)
{
	const float LEAST_IMPACT = 0.003;
	if (HAS(WITH_RIAF) && length(north_constant(from, photon_from(from, local_dir))) < LEAST_IMPACT)
		local_dir.x += 2 * LEAST_IMPACT * from.u;
	return local_dir;
}

// Integrates from the observer up to `end_time`, which is a HitRecord's path_time.
Transfer integrate_gas(Observer from, vec3 local_dir, float end_time, float doppler)
{
	Transfer transfer = Transfer(vec4(0), 0., mat4(1), 0., HUGE);
	if (!HAS(GAS_BITS))
		return transfer;
	local_dir = avoid_principal_ray(from, local_dir);
	Ray ray = HAS(WITH_HOLE) ? launch_ray(from, local_dir) : launch_straight_ray(from, local_dir, end_time);
	CoordinateTime clock = CoordinateTime(HAS(WITH_HOLE) ? -2 * log(from.u) : from.distance * (local_dir.z - 1), 1.);
	vec2 north = north_constant(from, ray.photon);
	float periapsis = 1 / from.u, max_step = HUGE, refinement = 1;
	// The observer's shell is the number of boundaries that it lies within.
	int shell = int(from.u >= shell_inner_u(OUTSIDE_RIAF)) + int(from.u >= shell_inner_u(IN_RIAF)) +
	            int(HAS(INGOING) && from.u >= hole.u_horizon);
	for (int panels = 0; panels < MAX_PANELS; panels++) {
		if (end_time <= 0 || transfer.depth >= OPAQUE_DEPTH || has_left_gas(ray, periapsis))
			break;
		expand_series(ray);
		bool inside_horizon = HAS(INGOING) && shell == INSIDE_HORIZON;
		float psi = ray.psi, rate = inside_horizon ? 0. : steady_panel_rate(ray) * refinement;
		// Coordinate time has a pole at the horizon, so it is kept only while the spot can still be met.
		bool near_spot = HAS(WITH_SPOT) && (!HAS(WITH_HOLE) || ray.term[0].w < hole.u_capture);
		bool keeps_time = near_spot || (HAS(WITH_SPOT) && ray.term[1].w < 0);
		if (near_spot)
			rate = max(rate, spot_panel_rate(ray, distance_to_spot(ray.term[0], psi, delay_at(ray, clock, 0.))));
		float usual_step =
		    min(keeps_time && HAS(WITH_HOLE) ? step_length(ray) : max_series_step(ray), 1 / (rate + TINY));
		float h = min(usual_step, min(end_time, max_step)), last_u = y_at(ray, h).w;
		int next_shell = shell + int(last_u >= shell_inner_u(shell)) - int(last_u < shell_inner_u(shell - 1));
		if (next_shell != shell) {
			h = solve_for_time(ray, U, shell_inner_u(min(shell, next_shell)), last_u, h);
			last_u = shell_inner_u(min(shell, next_shell));
		}

		Panel panel = make_panel(ray, h, last_u);
		CoordinateTime next_clock = clock;
		vec4 distances = keeps_time ? spot_distances(ray, panel, h, next_clock, psi) : vec4(0);
		Transfer next = cross_panel(transfer, ray, panel, near_spot ? distances : vec4(1e9), doppler, shell, north);
		// A panel is taken again, shorter, if it is too opaque or runs past infinity, at u = 0. The RIAF's steps are
		// exact, so they need less shortening.
		bool too_opaque = next.depth > 0.6 * gas.panel_sigmas + 2 * transfer.depth && !inside_horizon;
		if (last_u <= 0 || (too_opaque && (shell != IN_RIAF || h > 0.02 * usual_step))) {
			max_step = 0.3 * h;
			continue;
		}
		if (HAS(WITH_RIAF)) // this panel's Faraday depth, scaled to an unrefined panel, sets the next one's length
			refinement = clamp(sqrt((next.faraday_depth - transfer.faraday_depth) * refinement / MAX_PANEL_ROTATION),
			                   1., MAX_REFINEMENT);
		if (!inside_horizon) // no gas is counted inside the horizon
			transfer = next;
		if (next_shell == INSIDE_HORIZON && !inside_horizon)
			break;
		advance(ray, h, psi);
		clock = next_clock;
		shell = next_shell;
		end_time -= h;
		max_step = min(2 * max_step, HUGE);
		periapsis = min(periapsis, 1 / last_u);
	}
	return transfer;
}

// Multiplies by 2^log2_factor, which may itself be beyond single precision. 3e38 is about the largest float.
vec4 scale_stokes(vec4 stokes, float log2_factor)
{
	if (!(stokes.x > 0))
		return vec4(0);
	float intensity = exp2(log2(stokes.x) + log2_factor);
	return vec4(intensity, HAS(WITH_RIAF | WITH_SCATTERING) ? stokes.yzw / stokes.x * min(intensity, 3e38) : vec3(0));
}

// The disk's Stokes vector over its isotropic intensity. The two fits are to Chandrasekhar's (1960) table 24, for an
// electron-scattering atmosphere: limb darkening, and polarisation at right angles to the normal.
vec4 scattered_stokes(HitRecord hit)
{
	float mu = disk_emission_cosine(hit.u, hit.photon);
	float limb_darkening = (0.4144 + mu * (4.7 + 6.46 * mu)) / (1 + 8.11 * mu);
	float polarized_fraction = 0.1171 * (1 - mu) * (1 + 12.4 * mu) / (1 + mu * (18.4 + 34.2 * mu));
	Metric metric = kerr_metric(hit.u, 0.);
	vec4 velocity = to_carter_frame(metric, vec4(0, 0, angular_velocity(hit.u), 1)); // only its direction matters
	vec2 normal_axis = observed_direction(metric, photon_momentum(metric, hit.photon, hit.disk_slope), velocity,
	                                      vec4(0, 1, 0, 0), north_constant(view.camera, hit.photon));
	return limb_darkening * vec4(1, -polarized_fraction * normal_axis, 0);
}

// All that the camera receives along a ray, times 2^log2_factor: the gas's light, and the disk's from behind it.
vec4 received_stokes(HitRecord hit, Transfer transfer, float log2_factor)
{
	vec4 stokes = scale_stokes(transfer.stokes, gas.log2_scale + log2_factor);
	float kelvin = hit.hit == HIT_DISK ? disk_redshift(hit.u, hit.photon) * disk_temperature(hit.u) : 0.;
	if (kelvin <= 0 || transfer.depth >= OPAQUE_DEPTH)
		return stokes;
	vec4 disk = HAS(WITH_SCATTERING) ? scattered_stokes(hit) : vec4(1, 0, 0, 0);
	disk = HAS(WITH_RIAF) ? transfer.mueller * disk : exp(-transfer.depth) * disk;
	return stokes +
	       scale_stokes(disk, gas.log2_disk_planck + log2_occupation(gas.photon_kelvin / kelvin) + log2_factor);
}
