// Closed forms for the Kerr metric. Here G = c = M = 1, so a length is twice its value in r_s.
#include "scene.h"

#include <numbers>

using std::numbers::pi;

double horizon_radius(double spin)
{
	return 1 + std::sqrt(1 - spin * spin);
}

// These three are from Bardeen, Press and Teukolsky (1972).
double innermost_photon_orbit(double spin)
{
	return 2 + 2 * std::cos(2.0 / 3 * std::acos(-std::abs(spin)));
}

double outermost_photon_orbit(double spin)
{
	return 2 + 2 * std::cos(2.0 / 3 * std::acos(std::abs(spin)));
}

double isco_radius(double spin)
{
	double z1 = 1 + std::cbrt(1 - spin * spin) * (std::cbrt(1 + spin) + std::cbrt(1 - spin));
	double z2 = std::sqrt(3 * spin * spin + z1 * z1);
	return 3 + z2 - std::copysign(std::sqrt(std::fmax(3 - z1, 0) * (3 + z1 + 2 * z2)), spin);
}

double orbital_period(double spin, double radius)
{
	return 2 * pi * (std::pow(radius, 1.5) + spin);
}

DiskFlux disk_flux(double spin)
{
	DiskFlux flux = {.spin = spin, .x0 = std::sqrt(isco_radius(spin))};
	for (int i = 0; i < 3; i++) {
		double x = 2 * std::cos((std::acos(-spin) + 2 * pi * i) / 3); // a root of x^3 - 3x + 2a
		flux.root[i] = x;
		// Their weight is 3 (x - a)^2 / (x (x - x') (x - x'')). At a root that is this, which is finite at a = 0.
		flux.weight[i] = x * (x * x - 1) / 4;
	}
	return flux;
}

static double flux_at(const DiskFlux &flux, double x)
{
	double torque = x - flux.x0 - 1.5 * flux.spin * std::log(x / flux.x0);
	for (int i = 0; i < 3; i++)
		torque -= flux.weight[i] * std::log((x - flux.root[i]) / (flux.x0 - flux.root[i]));
	return torque / (std::pow(x, 4) * (x * x * x - 3 * x + 2 * flux.spin));
}

double peak_flux(const DiskFlux &flux, Interval radii)
{
	double low = flux.x0, high = 2 * flux.x0;
	while (high - low > 1e-5) {
		double third = (high - low) / 3;
		if (flux_at(flux, low + third) < flux_at(flux, high - third))
			low += third;
		else
			high -= third;
	}
	return flux_at(flux, std::clamp(low, std::sqrt(radii.low), std::sqrt(radii.high)));
}
