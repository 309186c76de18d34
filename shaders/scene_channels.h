// The table of data channels, for C++ and GLSL. It gives their numbers, names, units and colour maps.
#pragma once

#include "base_shared.h"

// What a channel needs beyond a ray's r and theta. Whatever no requested channel needs is compiled out of the tracer.
const int NEEDS_AZIMUTH = 1;
const int NEEDS_DELAY = 2;
const int NEEDS_GAS = 4;                 // radiative transfer, so it is traced again when the gas or the clock changes
const int NEEDS_SKY = 8 | NEEDS_AZIMUTH; // the ray's direction at infinity

// The value of a camera's channel is the function channel_NAME in data_channels.glsl.
// If a colour map's two ends are equal here, its range is fitted to the picture.
// clang-format off
#define CAMERA_CHANNELS(ROW) \
	/*  constant      name          unit     needs          colour map         from  to   legend */ \
	ROW(HIT,          hit,          "",      0,             MAP_WHOLE_NUMBERS, 0,    3,   "0 sky, 1 hole, 2 disk, 3 sphere") \
	ROW(IMPACT,       impact,       "r_s",   0,             MAP_SEQUENTIAL,    0,    0,   "b = impact parameter, in r_s") \
	ROW(REDSHIFT,     redshift,     "",      0,             MAP_DIVERGING_1,   0,    0,   "g = observed / emitted frequency") \
	ROW(TEMPERATURE,  temperature,  "K",     0,             MAP_SEQUENTIAL,    0,    0,   "the disk's own temperature, in K") \
	ROW(RADIUS,       radius,       "r_s",   0,             MAP_SEQUENTIAL,    0,    0,   "radius on the disk, in r_s") \
	ROW(ORDER,        order,        "",      0,             MAP_WHOLE_NUMBERS, 0,    0,   "earlier crossings of the disk's plane") \
	ROW(SKY_THETA,    sky_theta,    "deg",   NEEDS_SKY,     MAP_SEQUENTIAL,    0,    180, "polar angle on the sky, in degrees") \
	ROW(SKY_PHI,      sky_phi,      "deg",   NEEDS_SKY,     MAP_SEQUENTIAL,    -180, 180, "azimuth on the sky, in degrees") \
	ROW(DELAY,        delay,        "r_s/c", NEEDS_DELAY,   MAP_SEQUENTIAL,    0,    0,   "travel time less distance, in r_s/c") \
	ROW(DISK_PHI,     disk_phi,     "deg",   NEEDS_AZIMUTH, MAP_SEQUENTIAL,    -180, 180, "azimuth on the disk, in degrees") \
	ROW(DISK_MU,      disk_mu,      "",      0,             MAP_SEQUENTIAL,    0,    1,   "cosine of the angle of emission") \
	ROW(SKY_REDSHIFT, sky_redshift, "",      0,             MAP_DIVERGING_1,   0,    0,   "g = observed / the sky's frequency") \
	ROW(INTENSITY,    intensity,    "erg s-1 cm-2 Hz-1 sr-1", NEEDS_GAS, MAP_HEAT, 0, 0,  "intensity, in erg/s/cm²/Hz/sr")

// The four components of the telescope's Stokes vector, from data_telescope.glsl.
#define TELESCOPE_CHANNELS(ROW) \
	ROW(FLUX,         flux,         "Jy",    NEEDS_GAS,     MAP_HEAT,          0,    0,   "flux, in Jy a pixel") \
	ROW(STOKES_Q,     stokes_q,     "Jy",    NEEDS_GAS,     MAP_DIVERGING_0,   0,    0,   "Stokes Q, in Jy a pixel") \
	ROW(STOKES_U,     stokes_u,     "Jy",    NEEDS_GAS,     MAP_DIVERGING_0,   0,    0,   "Stokes U, in Jy a pixel") \
	ROW(STOKES_V,     stokes_v,     "Jy",    NEEDS_GAS,     MAP_DIVERGING_0,   0,    0,   "Stokes V, in Jy a pixel")
// clang-format on

#define DATA_CHANNELS(ROW) CAMERA_CHANNELS(ROW) TELESCOPE_CHANNELS(ROW)

// Defines CHANNEL_HIT = 1 and so on. GLSL has no enum.
#define NUMBER_CHANNEL(constant, ...) const int CHANNEL_##constant = __COUNTER__ - COUNTER_AT_COLOR;
const int CHANNEL_COLOR = 0, COUNTER_AT_COLOR = __COUNTER__;
DATA_CHANNELS(NUMBER_CHANNEL)
NUMBER_CHANNEL(COUNT)

// A set of channels has a bit for each.
const int ALL_CHANNELS = (1 << CHANNEL_COUNT) - 1, COLOR_BIT = 1 << CHANNEL_COLOR;
const int TELESCOPE_CHANNEL_BITS = 0xf << CHANNEL_FLUX; // the four rows of TELESCOPE_CHANNELS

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

constexpr bool is_telescope_channel(int channel)
{
	return (TELESCOPE_CHANNEL_BITS >> channel & 1) != 0;
}
#endif
