// What the image layer keeps to itself.
#pragma once

#include "image.h"

#include <memory>

std::string encode_fits(const Picture &picture);

// A sky's file, as linear floats.
struct SkyImage {
	Size size;
	std::unique_ptr<float[]> rgb; // row 0 is the top; every value is finite, and none is negative
	float peak;
};

// `cancelled` is asked often. Once it says yes, the reading soon ends with an error.
using Cancelled = std::function<bool()>;
Error read_sky(const std::string &path, int max_side, const Cancelled &cancelled, SkyImage &image);

std::span<float> sky_rows(const SkyImage &image, int first, int count);

// Radiance .hdr files.

// Each takes what it has read off the front of `bytes`.
Error read_rgbe_header(std::string_view &bytes, Size &size);
Error take_rgbe_row(std::string_view &bytes, int width, std::string_view &row);

Error decode_rgbe_row(std::string_view row, std::span<float> rgb);

// Floats as the half floats that a texture holds.
constexpr size_t HALF_TEXEL_BYTES = 8;

// RGB times `gain` becomes RGBA with alpha 1. Each product must be from 0 to 65504.
void to_half_texels(std::span<const float> rgb, float gain, std::span<std::byte> texels);
void to_half_texels_portably(std::span<const float> rgb, float gain,
                             std::span<std::byte> texels); // the same bits
