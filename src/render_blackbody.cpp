// The colour of a black body, through the CIE 1931 matching functions.
#include "render_passes.h"

constexpr double SECOND_RADIATION_CONSTANT = 1.438776877e7; // hc/k, in nanometre kelvins
constexpr int SHORTEST = 380, LONGEST = 780, SPACING = 5;   // nanometres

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

float4 blackbody(double kelvin)
{
	// The long end's Boltzmann factor is taken out of the sum, lest a cold body's underflow.
	double exponent = SECOND_RADIATION_CONSTANT / kelvin, xyz[3] = {};
	for (int wavelength = SHORTEST; wavelength <= LONGEST; wavelength += SPACING) {
		double planck = std::pow(wavelength / 550.0, -5) * std::exp(exponent / LONGEST - exponent / wavelength) /
		                -std::expm1(-exponent / wavelength);
		for (const Lobe &lobe : MATCHING_LOBES)
			xyz[lobe.xyz] += planck * lobe_at(lobe, wavelength);
	}
	auto primary = [&](double of_x, double of_y, double of_z) {
		return std::max((of_x * xyz[0] + of_y * xyz[1] + of_z * xyz[2]) / xyz[1], 0.0);
	};
	return make_float4(primary(3.2406, -1.5372, -0.4986), primary(-0.9689, 1.8758, 0.0415),
	                   primary(0.0557, -0.2040, 1.0570), std::log2(xyz[1]) - exponent / LONGEST / std::log(2));
}

std::vector<float4> blackbody_table()
{
	std::vector<float4> table(BLACKBODY_ENTRIES);
	for (int entry = 0; entry < BLACKBODY_ENTRIES; entry++)
		table[entry] = blackbody(std::exp2(std::lerp(COLDEST_LOG2, HOTTEST_LOG2, entry / (BLACKBODY_ENTRIES - 1.0))));
	return table;
}
