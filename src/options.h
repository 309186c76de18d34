// The command line.
#pragma once

#include "keys.h"
#include "scene_file.h"

struct Sweep {
	const Setting *setting;
	Interval range; // from and to, in either order
};

struct Options {
	std::string scene_file, demo;
	Layer flags; // the settings among them
	std::string output, compare, profile, trace, device, swap;
	int channels; // a bit for each; 0 if none were named
	int frames;   // 0 for a single picture, with no number in its name
	int first_frame, last_frame = -1;
	std::vector<Sweep> sweeps;
	std::vector<Keystroke> keys;
	double tolerance = COMPARE_TOLERANCE;
	int bench;
	bool at_rest, print, help, version, list_devices, debug;
};

Error parse_options(std::span<char *const> arguments, Options &options);
bool names_setting(const Options &options, std::string_view name);
std::string help_text();
