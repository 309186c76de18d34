// The colour of a black body, through the CIE 1931 matching functions.
#pragma once

#include "shaders/shared.h"

#include <vector>

// Linear Rec. 709 of unit luminance, and in w the log2 of the true luminance, up to a constant.
float4 blackbody(double kelvin);

// BLACKBODY_ENTRIES of those, evenly spaced in log temperature.
const std::vector<float4> &blackbody_table();
