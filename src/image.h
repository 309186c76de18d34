// The image layer turns files into pixels and back, on the CPU: it writes every output format, reads skies, star
// catalogues and colour LUTs, and knows the colour of a black body.
#pragma once

#include "os.h"
#include "shaders/sky_lighting.h"

#include <atomic>
#include <memory>

// ---- Output formats (image_write.cpp) ----

// The value of a FITS card: a string, a real, an integer or a logical.
struct FitsValue {
	std::string text; // as it is written, but without quotes
	bool is_string = false;

	FitsValue() = default;
	FitsValue(std::string value) : text(std::move(value)), is_string(true) {}
	FitsValue(const char *value) : text(value), is_string(true) {}
	FitsValue(int value) : text(std::to_string(value)) {}
	FitsValue(bool value) : text(value ? "T" : "F") {}
	FitsValue(double value);
};

// One line of a FITS header. A card with no name is a COMMENT.
struct FitsCard {
	std::string name;
	FitsValue value;
	std::string comment;
};

// A view of the pixels to encode. Row 0 is the top. PNG and PPM use `rgba`, and every other format uses `values`.
struct Picture {
	Size size;
	bool is_color;
	std::span<const float> values; // one for each pixel, or for colour four: RGB and an unused alpha
	std::span<const uint8_t> rgba; // sRGB-encoded
	std::vector<FitsCard> header;
	bool is_16_bit; // write a 16-bit PPM, from `values` in 0..1 if there are any
};

constexpr const char *NO_EXR_OUTPUT = "this build writes no OpenEXR files: rebuild with make EXR=1";

Error format_of(const Path &path, int &format); // finds the FORMAT_ constant from the extension
bool holds_floats(int format);
std::string encode_picture(const Picture &picture, int format);
std::string encode_fits_extension(const Picture &picture);                   // an image to append to a FITS file
std::string encode_fits_table(const Picture &table, const Strings &columns); // each row of pixels is a table row

// ---- Reference pictures (image_photo.cpp) ----

Error read_png(const Path &path, Size &size, std::vector<uint8_t> &rgba);

// ---- Colour look-up tables (image_lut.cpp) ----

using Rgb = std::array<float, 3>;

struct LutStage {
	int size;                              // entries along each side; 0 if the file has no such stage
	Rgb low = {0, 0, 0}, high = {1, 1, 1}; // the input colours of the first and last entries
};

struct Lut {
	LutStage curve;           // the 1D table, which is applied first
	LutStage cube;            // the 3D table
	std::vector<Rgb> entries; // the curve's, and then the cube's with red changing fastest
};

Error parse_lut(std::string_view text, const std::string &source, Lut &lut);
Error load_lut(const Path &path, Lut &lut);

// ---- Black bodies (image_color.cpp) ----

// In xyz, the linear Rec. 709 colour at unit luminance. In w, log2 of the true luminance, up to a constant.
float4 blackbody(double kelvin);
float4 tabled_blackbody(double kelvin); // the same, interpolated in a table, which is much faster

// ---- Stars (image_stars.cpp) ----

// The quadtree that the star shaders search, as the contents of two textures that are STAR_ROW texels wide.
struct StarTree {
	int grid_levels;             // how many levels of the tree `cells` covers
	std::vector<float> cells;    // the node of each cell at star_cell(), or -1 for an empty cell
	std::vector<StarNode> nodes; // in depth-first order
};

constexpr const char *BUILT_IN_STARS = "stars";

void prefetch_built_in_stars(); // starts building the built-in stars' tree on a thread, so that it is ready sooner

// ---- Skies (image_sky.cpp) ----

constexpr size_t SKY_TEXEL_BYTES = 8; // RGBA half floats

// An equirectangular sky in linear Rec. 709, ready to upload.
struct SkyImage {
	Size size;
	std::vector<float> storage;            // holds RGB floats while the file is decoded, and then `texels`
	std::span<const std::byte> texels;     // row 0 is the top; every value is finite and not negative
	float scale;                           // a texel times this is the value in the file
	std::shared_ptr<const StarTree> stars; // of a star catalogue, whose picture is black
	std::string notice;                    // a notice for the user on how the file was read
};

// A sky that a loader thread is reading. To abandon it, drop the pointer.
struct SkyJob {
	std::atomic<bool> done; // read the other fields only once this is set; done.wait(false) blocks until then
	Error error;
	SkyImage image;
};

// `path` is a picture, a star catalogue or BUILT_IN_STARS. `max_side` is the device's largest texture.
std::shared_ptr<SkyJob> start_sky_job(const std::string &path, int max_side);

// Checks that a sky can be read and has a sound header, without decoding its pixels.
Error check_sky(const Path &path);
