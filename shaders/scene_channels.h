// The data channels, for C++ and GLSL. The value of each is the function channel_NAME in data_channels.glsl.
#pragma once

#include "base_shared.h"

// What a channel needs beyond a ray's r and theta. Whatever no wanted channel needs is left out of the tracer.
const int NEEDS_AZIMUTH = 1, NEEDS_DELAY = 2, NEEDS_SKY = 8 | NEEDS_AZIMUTH; // the last is its direction there
const int NEEDS_GAS = 4; // it is light in physical units, which is traced again when the gas or the clock changes

// A colour map's range is fitted to the picture if the two ends here are equal.
// clang-format off
#define DATA_CHANNELS(ROW) \
	/*  constant      name          unit     needs          colour map         from  to   legend */ \
	ROW(HIT,          hit,          "",      0,             MAP_WHOLE_NUMBERS, 0,    3,   "0 sky, 1 hole, 2 disk, 3 sphere") \
	ROW(IMPACT,       impact,       "r_s",   0,             MAP_SMOOTH,        0,    0,   "b = impact parameter, in r_s") \
	ROW(REDSHIFT,     redshift,     "",      0,             MAP_ABOUT_ONE,     0,    0,   "g = observed / emitted frequency") \
	ROW(TEMPERATURE,  temperature,  "K",     0,             MAP_SMOOTH,        0,    0,   "the disk's own temperature, in K") \
	ROW(RADIUS,       radius,       "r_s",   0,             MAP_SMOOTH,        0,    0,   "radius on the disk, in r_s") \
	ROW(ORDER,        order,        "",      0,             MAP_WHOLE_NUMBERS, 0,    0,   "earlier crossings of the disk's plane") \
	ROW(SKY_THETA,    sky_theta,    "deg",   NEEDS_SKY,     MAP_SMOOTH,        0,    180, "polar angle on the sky, in degrees") \
	ROW(SKY_PHI,      sky_phi,      "deg",   NEEDS_SKY,     MAP_SMOOTH,        -180, 180, "azimuth on the sky, in degrees") \
	ROW(DELAY,        delay,        "r_s/c", NEEDS_DELAY,   MAP_SMOOTH,        0,    0,   "travel time less distance, in r_s/c") \
	ROW(DISK_PHI,     disk_phi,     "deg",   NEEDS_AZIMUTH, MAP_SMOOTH,        -180, 180, "azimuth on the disk, in degrees") \
	ROW(DISK_MU,      disk_mu,      "",      0,             MAP_SMOOTH,        0,    1,   "cosine of the angle of emission") \
	ROW(SKY_REDSHIFT, sky_redshift, "",      0,             MAP_ABOUT_ONE,     0,    0,   "g = observed / the sky's frequency") \
	ROW(INTENSITY,    intensity,    "erg s-1 cm-2 Hz-1 sr-1", NEEDS_GAS, MAP_HEAT,    0,    0,   "intensity, in erg/s/cm²/Hz/sr") \
	ROW(FLUX,         flux,         "Jy",    NEEDS_GAS,     MAP_HEAT,          0,    0,   "flux, in Jy a pixel")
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
