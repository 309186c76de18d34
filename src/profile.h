// The disk's relativistic line profile: how much of a sharp line's flux arrives at each redshift.
#pragma once

#include "stage.h"

// Bin i covers g from i to i + 1 times the width. The fluxes have unit area, or are all zero if no disk is seen.
struct Profile {
	double bin_width;
	std::vector<double> flux;
};

// From side x side rays, where `side` is a multiple of 16. It waits for the GPU.
Profile line_profile(const Stage &stage, const Settings &settings, int side);
std::string profile_csv(const Profile &profile);
