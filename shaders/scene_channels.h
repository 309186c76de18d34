// The data channels, for C++ and GLSL. The value of each is the function channel_NAME in data_channels.glsl.
#pragma once

// What a channel needs beyond a ray's r and theta. Whatever no wanted channel needs is left out of the tracer.
const int NEEDS_AZIMUTH = 1, NEEDS_DELAY = 2;
const int NEEDS_SHADING = 4; // it reads the clock or the light, so it is traced again when they change

const int MAP_SMOOTH = 0, MAP_WHOLE_NUMBERS = 1, MAP_ABOUT_ONE = 2;

// A colour map's range is fitted to the picture if the two ends here are equal.
// clang-format off
#define DATA_CHANNELS(ROW) \
	/*  constant     name         unit     needs          colour map         from  to   legend */ \
	ROW(HIT,         hit,         "",      0,             MAP_WHOLE_NUMBERS, 0,    3,   "0 sky, 1 hole, 2 disk, 3 sphere") \
	ROW(IMPACT,      impact,      "r_s",   0,             MAP_SMOOTH,        0,    0,   "") \
	ROW(REDSHIFT,    redshift,    "",      0,             MAP_ABOUT_ONE,     0,    0,   "") \
	ROW(TEMPERATURE, temperature, "K",     0,             MAP_SMOOTH,        0,    0,   "") \
	ROW(RADIUS,      radius,      "r_s",   0,             MAP_SMOOTH,        0,    0,   "") \
	ROW(ORDER,       order,       "",      0,             MAP_WHOLE_NUMBERS, 0,    0,   "") \
	ROW(SKY_THETA,   sky_theta,   "deg",   NEEDS_AZIMUTH, MAP_SMOOTH,        0,    180, "") \
	ROW(SKY_PHI,     sky_phi,     "deg",   NEEDS_AZIMUTH, MAP_SMOOTH,        -180, 180, "") \
	ROW(DELAY,       delay,       "r_s/c", NEEDS_DELAY,   MAP_SMOOTH,        0,    0,   "")
// clang-format on

#define NUMBER_CHANNEL(constant, ...) const int CHANNEL_##constant = __COUNTER__ - COUNTER_AT_COLOR;
const int CHANNEL_COLOR = 0, COUNTER_AT_COLOR = __COUNTER__;
DATA_CHANNELS(NUMBER_CHANNEL)
NUMBER_CHANNEL(COUNT)
const int ALL_CHANNELS = (1 << CHANNEL_COUNT) - 1, COLOR_BIT = 1 << CHANNEL_COLOR;

#ifndef GLSL
struct Channel {
	const char *name, *unit;
	int needs, map;
	double low, high;
	const char *legend;
};

#define CHANNEL_ROW(constant, name, unit, needs, map, low, high, legend) {#name, unit, needs, map, low, high, legend},
#define CHANNEL_WORD(constant, name, ...) " " #name
constexpr Channel CHANNEL_TABLE[] = {{"color", ""}, DATA_CHANNELS(CHANNEL_ROW)};
constexpr const char *CHANNEL_NAMES = "color" DATA_CHANNELS(CHANNEL_WORD);
#endif
