// Closed forms for the Kerr metric. Here G = c = M = 1, so a length is twice its value in r_s.
#pragma once

constexpr double M_PER_RS = 2;
constexpr double SOLAR_RS_METRES = 2953.250077, LIGHT_METRES_PER_SECOND = 299792458;

double horizon_radius(double spin);
double innermost_photon_orbit(double spin);
double isco_radius(double spin); // of orbits toward +phi
double orbital_period(double spin, double radius);

// Page and Thorne's (1974) flux, in x = sqrt(r), up to a constant:
//     (x - x0 - 3a/2 ln(x/x0) - sum of weight[i] ln((x - root[i]) / (x0 - root[i]))) / (x^4 (x^3 - 3x + 2a))
struct DiskFlux {
	double spin, x0, root[3], weight[3];
};

DiskFlux disk_flux(double spin);
double peak_flux(const DiskFlux &flux);
