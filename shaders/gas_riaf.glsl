// The radiatively inefficient accretion flow (RIAF) of Pu and Broderick (2018), and its thermal synchrotron emission,
// absorption and Faraday effects. The man page has the equations. Units are G = c = M = 1.
#pragma once

#include "disk.glsl"
#include "gas_polarization.glsl"

const float MIN_THETA_E = 0.001;                             // the least electron temperature, kT / (m_e c^2)
const float DENSITY_POWER = -1.1, TEMPERATURE_POWER = -0.84; // of r
const float MAX_LOG2_DEPTH = 40.; // an optical or Faraday depth is capped here, so that its square stays finite

// Returns log2 of the Planck occupation number 1 / (e^x - 1).
float log2_occupation(float x)
{
	return x < 0.1 ? -log2(x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4)))) : -x * LOG2_E - log2(1 - exp(-x));
}

// Returns (Omega, u^r) of Keplerian gas. Inside the ISCO it plunges, with the u_t and u_phi that it had there.
vec2 keplerian_motion(Metric metric)
{
	if (metric.r * hole.u_isco >= 1)
		return vec2(angular_velocity(1 / metric.r), 0);
	Metric isco = kerr_metric(hole.u_isco, metric.cos_theta);
	float omega = angular_velocity(hole.u_isco), ut = inversesqrt(max(inverse_ut2(isco, omega), 1e-12));
	float u_phi = ut * (omega - isco.omega) * isco.g_phiphi;
	float energy = ut * isco.lapse2 + isco.omega * u_phi;

	ut = (energy - metric.omega * u_phi) / metric.lapse2;
	float ur2 = metric.delta / metric.sigma * (ut * ut * metric.lapse2 - u_phi * u_phi / metric.g_phiphi - 1);
	return vec2(metric.omega + u_phi / (metric.g_phiphi * ut), -sqrt(max(ur2, 0.)));
}

// Returns the gas's four-velocity in Carter's frame, or zero where it would outrun light. It rests in flat space.
vec4 riaf_velocity(Metric metric)
{
	if (!HAS(WITH_HOLE))
		return vec4(0, 0, 0, 1);
	float r = metric.r;
	vec2 free_fall = vec2(metric.omega, -sqrt(2 * r * (r * r + hole.spin * hole.spin)) / metric.sigma);
	vec2 motion = mix(keplerian_motion(metric), free_fall, gas.riaf_infall);
	float time_dilation2 = inverse_ut2(metric, motion.x);
	if (time_dilation2 <= 1e-12)
		return vec4(0);
	float ut = sqrt((1 + metric.sigma / metric.delta * motion.y * motion.y) / time_dilation2);
	return to_carter_frame(metric, vec4(motion.y, 0, motion.x * ut, ut));
}

// The unit vector along the magnetic field in the gas's frame: toroidal, tipped toward the spin axis by the pitch.
vec4 field_direction(Metric metric, vec4 velocity)
{
	vec4 toroidal = to_carter_frame(metric, vec4(0, 0, inversesqrt(metric.g_phiphi), 0));
	vec4 b = gas.riaf_pitch_cos * toroidal + gas.riaf_pitch_sin * vec4(metric.cos_theta, -metric.sin_theta, 0, 0);
	float along_velocity = minkowski_dot(b, velocity);
	return (b + along_velocity * velocity) * inversesqrt(1 + along_velocity * along_velocity);
}

// Returns K_0 / K_2 and K_1 / K_2 at 1 / theta_e. K_0 / K_1 is a fit that is exact at both ends and good to 0.05%
// between them, and the recurrence K_2 = K_0 + 2 theta_e K_1 gives the rest.
vec2 bessel_ratios(float theta_e)
{
	float k0_over_k1 =
	    log(1 + theta_e * (1 + 0.1229 * theta_e * theta_e / (theta_e * (theta_e + 6.25) + 2.25))) / theta_e;
	return vec2(k0_over_k1, 1) / (k0_over_k1 + 2 * theta_e);
}

// Returns rho_Q and rho_V over n e^2 nu_B / (m_e c nu^2), by the fits of Dexter (2016) and Shcherbakov (2008).
// `cyclotron` is nu_B / nu, and `angle` the cosine and sine of the angle between the light and the field.
vec2 faraday_coefficients(float theta_e, float cyclotron, vec2 angle)
{
	// 1414.2136 is 1000 sqrt(2). `blend` is (1 + tanh(10 ln(X / 120))) / 2, which switches f to its form for large X.
	float X = clamp(theta_e * sqrt(1414.2136 * angle.y * cyclotron), 1e-6, 1e12), log2_X = log2(X);
	float tail = 0.011 * exp(-X / 47.2), blend = 1 / (1 + exp2(min(20 * (log2(120.) - log2_X), 120.)));
	float f = 2.011 * exp(-exp2(1.035 * log2_X) / 4.7) - cos_sin(min(X, 60.) / 2).x * exp(-exp2(1.2 * log2_X) / 2.73) -
	          tail + (tail - 369.7 * exp2(-8. / 3 * log2_X)) * blend;
	vec2 bessel = bessel_ratios(theta_e);
	return vec2(cyclotron * angle.y * angle.y * f * (bessel.y + 6 * theta_e),
	            2 * angle.x * bessel.x * (1 - 0.11 * log(1 + 0.035 * X)));
}

// Returns j_I, j_Q and j_V over their common factor J, by the fits of Dexter (2016), with at most 99% polarisation.
// y^3 is the critical frequency, 1.5 nu_B theta_e^2 sin(angle), over nu.
vec3 synchrotron_emissivities(float y, float theta_e, vec2 angle)
{
	float I = 2.5651 * (1 + y * (1.92 + 0.9977 * y)), Q = 2.5651 * (1 + y * (0.93193 + 0.499873 * y));
	float V = 4 * angle.x / (3 * theta_e * angle.y) * y * (2.03773 + 0.0292545 * sqrt(y) + y * (3.42319 + 1.81384 * y));
	vec2 fractions = clamp(vec2(Q, V) / I, -1e18, 1e18);
	return I * vec3(1, fractions * min(0.99 / length(fractions), 1.));
}

// The RIAF's coefficients over a step. `k` is the photon's momentum with unit energy at the camera, `affine_length` the
// step in its affine parameter, and `north` comes from north_constant.
Coefficients riaf_coefficients(Metric metric, vec4 k, float affine_length, vec2 north)
{
	float log2_r = log2(metric.r), cot2_theta = square(metric.cos_theta / metric.sin_theta);
	float log2_density = DENSITY_POWER * log2_r - 0.5 * LOG2_E * cot2_theta / square(gas.riaf_thickness);
	vec4 velocity = riaf_velocity(metric);
	if (velocity.w == 0 || log2_density < -120)
		return Coefficients(vec4(0), vec4(0), vec3(0));

	vec4 b = field_direction(metric, velocity);
	float frequency = max(-minkowski_dot(k, velocity), 1e-12), log2_g = -log2(frequency); // `frequency` is 1 / g
	float cosine = clamp(minkowski_dot(b, k) / frequency, -1., 1.);
	vec2 angle = vec2(cosine, sqrt(max(1 - cosine * cosine, 1e-12)));
	float theta_e = max(gas.riaf_theta_e * exp2(TEMPERATURE_POWER * log2_r), MIN_THETA_E);
	float log2_cyclotron = min(gas.log2_cyclotron + (log2_density - log2_r) / 2 + log2_g, 40.); // B^2 ~ n / r
	float y = exp2(max(log2_cyclotron + log2(1.5 * theta_e * theta_e * angle.y), -60.) / 3);
	vec3 emissivity = synchrotron_emissivities(y, theta_e, angle);

	// I / nu^3 is invariant, the path in the gas's frame is affine_length / g, and J = n e^2 nu exp(-1.8899 / y) /
	// (2 sqrt(3) c theta_e^2). By Kirchhoff's law, the absorption is the emission over the Planck function.
	float log2_column = log2_density + safe_log2(affine_length);
	float log2_emission =
	    gas.log2_synchrotron + log2_column + log2_g - 1.8899 * LOG2_E / y + log2(emissivity.x / (theta_e * theta_e));
	float log2_source = gas.log2_planck + log2_occupation(gas.photon_theta_e * frequency / theta_e);
	float log2_depth = min(log2_emission - log2_source, MAX_LOG2_DEPTH);
	log2_emission = min(log2_emission, log2_source + MAX_LOG2_DEPTH) - gas.log2_scale;
	const float MAX_FARADAY_DEPTH = exp2(MAX_LOG2_DEPTH);
	vec2 rho = exp2(min(gas.log2_faraday + log2_column + log2_cyclotron, 2 * MAX_LOG2_DEPTH)) *
	           faraday_coefficients(theta_e, exp2(log2_cyclotron), angle);
	rho = clamp(rho, -MAX_FARADAY_DEPTH, MAX_FARADAY_DEPTH);

	// Q is positive at right angles to the field.
	vec2 q_axis = -observed_direction(metric, k, velocity, b, north);
	vec4 fractions = vec4(emissivity.x, emissivity.y * q_axis, emissivity.z) / emissivity.x;
	return Coefficients(exp2(min(log2_emission, 120.)) * fractions, exp2(log2_depth) * fractions,
	                    vec3(rho.x * q_axis, rho.y));
}
