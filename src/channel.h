// The data channels: one exact ray a pixel, as numbers or through a colour map.
#pragma once

#include "stage.h"

void trace_channel(const Stage &stage, int channel, const Texture &values, Rows rows);

// The range that the colour map covers: `limits`, or else what the channel can or does hold. It may wait for the GPU.
Interval channel_range(const Texture &values, int channel, const Settings &settings);
void colorize(const Texture &values, int channel, Interval range, const Texture &picture);

struct Pick {
	int sphere; // -1 for none
	std::array<float, CHANNEL_COUNT> values;
};

// What the ray through one point meets; it waits for the GPU. Straight rays see what the scene view shows.
Pick pick(const Stage &stage, vec2s point, bool straight);

std::string channel_name(int channel);
