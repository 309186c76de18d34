// Numbers for the overlay to show, in words and units.
#pragma once

#include "channel.h"

#include <deque>

struct Readout {
	std::string label, value;
};

std::vector<Readout> hole_readouts(const Settings &settings);
std::vector<Readout> diagnostics(const std::deque<double> &frame_seconds, Size rendered);
std::vector<Readout> probe_readouts(const Pick &pick, float4 radiance);
