// Polarised light in the Kerr metric: parallel transport by the Walker-Penrose constant, and the exact solution of the
// transfer equation over a step with constant coefficients. Stokes vectors are (I, Q, U, V), on axes where north is the
// projected spin axis. Units are G = c = M = 1.
#pragma once

#include "gas_models.glsl"

// Four-vectors are held as (r, theta, phi, t) components in Carter's orthonormal tetrad, where the metric is flat.
float minkowski_dot(vec4 a, vec4 b)
{
	return dot(a.xyz, b.xyz) - a.w * b.w;
}

// From contravariant Boyer-Lindquist components, in the same order.
vec4 to_carter_frame(Metric metric, vec4 v)
{
	float a = metric_spin(), root_delta = sqrt(metric.delta);
	return vec4(metric.sigma / root_delta * v.x, metric.sigma * v.y,
	            metric.sin_theta * ((metric.r * metric.r + a * a) * v.z - a * v.w),
	            root_delta * (v.w - a * square(metric.sin_theta) * v.z)) *
	       inversesqrt(metric.sigma);
}

// The photon's four-momentum. `slope` is the derivative of (cos theta, 1 / r) by Mino time, backward along the ray.
vec4 photon_momentum(Metric metric, Photon photon, vec2 slope)
{
	float a = metric_spin(), r2 = metric.r * metric.r, sine = metric.sin_theta;
	float P = photon.E * (r2 + a * a) - a * photon.L;
	return vec4(slope.y * r2 * inversesqrt(metric.delta), slope.x / sine, photon.L / sine - a * photon.E * sine,
	            P * inversesqrt(metric.delta)) *
	       inversesqrt(metric.sigma);
}

vec2 complex_multiply(vec2 a, vec2 b)
{
	return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// The Walker-Penrose constant, as a complex number, of a polarisation vector that points north at the observer.
vec2 north_constant(Observer observer, Photon photon)
{
	return vec2(photon.p_theta, photon.ell - metric_spin() * photon.E * observer.sin_theta);
}

// Returns (cos 2 chi, sin 2 chi), where chi is the position angle at which the observer sees the direction b of gas
// that moves at `velocity`. Walker and Penrose (1970): kappa = (r - i a cos theta)(A - i B) is conserved along the ray.
vec2 observed_direction(Metric metric, vec4 k, vec4 velocity, vec4 b, vec2 north)
{
	vec4 f = b - minkowski_dot(b, k) / minkowski_dot(velocity, k) * velocity;
	float A = k.w * f.x - k.x * f.w, B = k.z * f.y - k.y * f.z;
	vec2 conjugate_kappa = complex_multiply(vec2(metric.r, metric_spin() * metric.cos_theta), vec2(A, B));
	vec2 phasor = complex_multiply(north, conjugate_kappa); // its argument is chi
	return complex_multiply(phasor, phasor) / max(dot(phasor, phasor), TINY);
}

// The coefficients of the transfer equation, each multiplied by the length of a step.
struct Coefficients {
	vec4 emission;   // j, for I, Q, U and V
	vec4 absorption; // alpha, for I, Q, U and V
	vec3 rotation;   // Faraday's rho, for Q, U and V
};

// The polarised part of the transfer matrix. It has the form of a generator of Lorentz transformations.
mat4 lorentz_generator(vec3 alpha, vec3 rho)
{
	return mat4(0, alpha.x, alpha.y, alpha.z, //
	            alpha.x, 0, -rho.z, rho.y,    //
	            alpha.y, rho.z, 0, -rho.x,    //
	            alpha.z, -rho.y, rho.x, 0);
}

// The mean of exp(-z t) for t from 0 to 1, given the complex z and exp(-z). Near z = 0 a series avoids cancellation.
vec2 mean_exponential(vec2 z, vec2 exponential)
{
	vec2 z2 = complex_multiply(z, z);
	vec2 series = vec2(1, 0) - z / 2 + z2 / 6 - complex_multiply(z2, z) / 24;
	vec2 quotient = complex_multiply(vec2(1, 0) - exponential, vec2(z.x, -z.y)) / max(dot(z, z), TINY);
	return dot(z, z) < 0.01 ? series : quotient;
}

// Adds one step's light to `stokes`, and extends `mueller`, the matrix that carries light from the step to the
// observer. The transfer matrix is alpha_I + lambda.x boost + lambda.y rotation, whose terms commute, so its
// exponential has a closed form (Landi Degl'Innocenti and Landi Degl'Innocenti 1985). It holds for any number of
// Faraday turns.
void transfer_step(Coefficients c, inout vec4 stokes, inout mat4 mueller)
{
	// lambda is the complex length of alpha + i rho. Scaling first keeps its square within single precision.
	vec3 largest = max(abs(c.absorption.yzw), abs(c.rotation));
	float scale = max(max(largest.x, largest.y), max(largest.z, TINY));
	vec3 alpha = c.absorption.yzw / scale, rho = c.rotation / scale;
	vec2 lambda2 = vec2(dot(alpha, alpha) - dot(rho, rho), 2 * dot(alpha, rho));
	float modulus = max(length(lambda2), 1e-4), major = sqrt((modulus + abs(lambda2.x)) / 2);
	vec2 lambda = lambda2.x > 0 ? vec2(major, lambda2.y / (2 * major)) : vec2(lambda2.y / (2 * major), major);
	vec3 p = (lambda.x * alpha + lambda.y * rho) / modulus, q = (lambda.x * rho - lambda.y * alpha) / modulus;
	mat4 boost = lorentz_generator(p, q), rotation = lorentz_generator(-q, p), boost2 = boost * boost;
	lambda *= scale;

	// The two normal modes fade at the rates alpha_I -+ lambda.x. Their coherence fades at alpha_I, and its phase turns
	// by lambda.y. The means over the step weight the step's own emission.
	const float MAX_PHASE = 1e5; // radians; single precision loses the phase beyond this
	vec2 depths = max(c.absorption.x + vec2(-lambda.x, lambda.x), 0.), fades = exp(-depths);
	vec2 turn = exp(-c.absorption.x) * cos_sin(clamp(lambda.y, -MAX_PHASE, MAX_PHASE));
	vec2 mean_fades = vec2(mean_exponential(vec2(depths.x, 0), vec2(fades.x, 0)).x,
	                       mean_exponential(vec2(depths.y, 0), vec2(fades.y, 0)).x);
	vec2 mean_turn = mean_exponential(vec2(c.absorption.x, -lambda.y), turn);

	vec4 j = c.emission;
	stokes += mueller * (mean_turn.x * j + (0.5 * (mean_fades.x + mean_fades.y) - mean_turn.x) * (boost2 * j) -
	                     0.5 * (mean_fades.x - mean_fades.y) * (boost * j) - mean_turn.y * (rotation * j));
	mueller *= mat4(turn.x) + (0.5 * (fades.x + fades.y) - turn.x) * boost2 - 0.5 * (fades.x - fades.y) * boost -
	           turn.y * rotation;
}
