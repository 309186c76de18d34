// Colour look-up tables in the .cube format, in both Adobe's and Resolve's dialects.
#pragma once

#include "file.h"

#include <array>
#include <vector>

using Triple = std::array<float, 3>;

struct LutStage {
	int size; // entries along a side; 0 if the file has no such stage
	Triple low = {0, 0, 0}, high = {1, 1, 1};
};

struct Lut {
	LutStage curve, cube;        // the 1D table applies first
	std::vector<Triple> entries; // the curve's, then the cube's with red running fastest
};

Error parse_lut(std::string_view text, const std::string &source, Lut &lut);
Error load_lut(const Path &path, Lut &lut);
