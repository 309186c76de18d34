// A sky's file, as linear floats.
#pragma once

#include "base.h"

#include <functional>
#include <memory>
#include <span>

struct SkyImage {
	Size size;
	std::unique_ptr<float[]> rgb; // row 0 is the top; every value is finite, and none is negative
	float peak;
};

// `cancelled` is asked often. Once it says yes, the reading soon ends with an error.
using Cancelled = std::function<bool()>;
Error read_sky(const std::string &path, int max_side, const Cancelled &cancelled, SkyImage &image);

std::span<float> sky_rows(const SkyImage &image, int first, int count);
