// Pictures as the bytes of files.
#pragma once

#include "scene.h"

#include <cstdint>

// Row 0 is the top. PNG and PPM are made from `rgba`, every other format from `values`.
struct Picture {
	int channel;
	Size size;
	std::span<const float> values; // one a pixel; for colour four, of which the last is not used
	std::span<const uint8_t> rgba;
};

Error format_of(const Path &path, int &format); // by its extension
bool holds_floats(int format);

// FITS records the scene in its header.
std::string encode_picture(const Picture &picture, int format, const Scene &scene);

Error read_png(const Path &path, Size &size, std::vector<uint8_t> &rgba);
