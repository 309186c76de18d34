// What the image layer keeps to itself.
#pragma once

#include "image.h"

#include <memory>

std::string encode_fits(const Picture &picture);
std::string encode_exr(const Picture &picture);

// A sky's file, as linear floats.
struct SkyImage {
	Size size;
	std::unique_ptr<float[]> rgb; // row 0 is the top; every value is finite, and none is negative
	float peak;
	std::shared_ptr<const StarTree> stars;
	std::string remark; // what the user should know of how it was read
};

// `cancelled` is asked often. Once it says yes, the reading soon ends with an error.
using Cancelled = std::function<bool()>;
Error read_sky(const std::string &path, int max_side, const Cancelled &cancelled, SkyImage &image);

std::span<float> sky_rows(const SkyImage &image, int first, int count);

// How a file's rows lie in its picture: as columns if transposed, and then from the right or from the bottom.
struct Turn {
	bool transposed, leftward, upward;
};

// Radiance pictures. Each function takes what it has read off the front of `bytes`.
struct RgbeHeader {
	Size stored;
	Turn turn;
	bool xyz;
	std::string colors; // names them, if they are not Rec. 709's
};

Error read_rgbe_header(std::string_view &bytes, RgbeHeader &header);
Error read_rgbe_row(std::string_view &bytes, const RgbeHeader &header, std::span<float> rgb);

// Photographs.
struct Panorama {
	double full_width, full_height, left, top, width, height; // the whole sphere, and the part that the picture is
};

struct PhotoTags {
	Turn turn;
	std::optional<Panorama> panorama;
	std::string colors; // names them, if they are not sRGB
};

std::string read_jpeg_tags(std::string_view bytes, PhotoTags &tags); // returns it with no bytes between its segments
void read_png_tags(std::string_view bytes, PhotoTags &tags);
size_t next_jpeg_marker(std::string_view bytes, size_t from); // but for restarts; or the end

using Codes = std::shared_ptr<uint16_t[]>; // RGB; null if the file is damaged
Codes decode_unless_cancelled(std::string file, const Cancelled &cancelled);

// Star catalogues.
struct Star {
	std::array<float, 3> direction;
	float magnitude, kelvin; // the second is 0 if it is not known
};

Error read_catalogue(std::string_view text, const std::string &source, const Cancelled &cancelled,
                     std::vector<Star> &stars, int &skipped);
std::vector<Star> built_in_stars();
StarTree build_star_tree(std::span<const Star> stars);

// Floats as the half floats that a texture holds.
constexpr size_t HALF_TEXEL_BYTES = 8;

// RGB times `gain` becomes RGBA with alpha 1. Each product must be from 0 to 65504.
void to_half_texels(std::span<const float> rgb, float gain, std::span<std::byte> texels);
void to_half_texels_portably(std::span<const float> rgb, float gain,
                             std::span<std::byte> texels); // the same bits
