// The colour of a black body, through the CIE 1931 matching functions.
#include "image.h"

constexpr double SECOND_RADIATION_CONSTANT = 1.438776877e7; // hc/k, in nanometre kelvins
constexpr int SHORTEST = 380, LONGEST = 780, SPACING = 5;   // nanometres
constexpr double REDDEST_KELVIN = 800; // below it only the fit's tails are left, and they turn green

// Wyman, Sloan and Shirley (2013) fit each matching function with a few lopsided Gaussians.
struct Lobe {
	int xyz;
	double height, center, left_slope, right_slope;
};

constexpr Lobe MATCHING_LOBES[] = {{0, 0.362, 442.0, 0.0624, 0.0374},  {0, 1.056, 599.8, 0.0264, 0.0323},
                                   {0, -0.065, 501.1, 0.0490, 0.0382}, {1, 0.821, 568.8, 0.0213, 0.0247},
                                   {1, 0.286, 530.9, 0.0613, 0.0322},  {2, 1.217, 437.0, 0.0845, 0.0278},
                                   {2, 0.681, 459.0, 0.0385, 0.0725}};

static double lobe_at(const Lobe &lobe, double wavelength)
{
	double away = (wavelength - lobe.center) * (wavelength < lobe.center ? lobe.left_slope : lobe.right_slope);
	return lobe.height * std::exp(-away * away / 2);
}

// Over the long end's Boltzmann factor, lest a cold body's underflow.
static std::array<double, 3> tristimulus(double kelvin)
{
	double exponent = SECOND_RADIATION_CONSTANT / kelvin;
	std::array<double, 3> xyz = {};
	for (int wavelength = SHORTEST; wavelength <= LONGEST; wavelength += SPACING) {
		double planck = std::pow(wavelength / 550.0, -5) * std::exp(exponent / LONGEST - exponent / wavelength) /
		                -std::expm1(-exponent / wavelength);
		for (const Lobe &lobe : MATCHING_LOBES)
			xyz[lobe.xyz] += planck * lobe_at(lobe, wavelength);
	}
	return xyz;
}

float4 blackbody(double kelvin)
{
	std::array<double, 3> xyz = tristimulus(kelvin), hue = kelvin < REDDEST_KELVIN ? tristimulus(REDDEST_KELVIN) : xyz;
	std::array<double, 3> rgb = rec_709_from_xyz(hue);
	auto primary = [&](int index) { return std::max(rgb[index] / hue[1], 0.0); };
	return make_float4(primary(0), primary(1), primary(2),
	                   std::log2(xyz[1]) - SECOND_RADIATION_CONSTANT / kelvin / LONGEST / std::log(2));
}

float4 tabled_blackbody(double kelvin)
{
	static const std::vector<float4> table = [] {
		std::vector<float4> bodies(BLACKBODY_ENTRIES);
		for (int entry = 0; entry < BLACKBODY_ENTRIES; entry++)
			bodies[entry] =
			    blackbody(std::exp2(std::lerp(COLDEST_LOG2, HOTTEST_LOG2, entry / (BLACKBODY_ENTRIES - 1.0))));
		return bodies;
	}();
	double entry = std::clamp((std::log2(kelvin) - COLDEST_LOG2) / (HOTTEST_LOG2 - COLDEST_LOG2), 0.0, 1.0) *
	               (BLACKBODY_ENTRIES - 1);
	int lower = std::min(static_cast<int>(entry), BLACKBODY_ENTRIES - 2);
	auto between = [&](float float4::*part) {
		return std::lerp(table[lower].*part, table[lower + 1].*part, to_float(entry - lower));
	};
	return {between(&float4::x), between(&float4::y), between(&float4::z), between(&float4::w)};
}

std::array<double, 3> rec_709_from_xyz(std::array<double, 3> xyz)
{
	auto [x, y, z] = xyz;
	return {3.2406 * x - 1.5372 * y - 0.4986 * z, -0.9689 * x + 1.8758 * y + 0.0415 * z,
	        0.0557 * x - 0.2040 * y + 1.0570 * z};
}
