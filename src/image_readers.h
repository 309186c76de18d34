// The parts from which image_sky.cpp reads a sky. They are private to the image layer and its tests.
#pragma once

#include "image.h"

#include <cglm/struct/mat3.h>
#include <cglm/struct/vec3.h>
#include <optional>

// ---- Colour spaces (image_color.cpp) ----

// From CIE XYZ to linear Rec. 709. cglm lists a matrix by columns.
constexpr mat3s XYZ_TO_REC709 = {
    {{3.2406f, -0.9689f, 0.0557f}, {-1.5372f, 1.8758f, -0.2040f}, {-0.4986f, 0.0415f, 1.0570f}}};

// The CIE 1931 x and y of red, green, blue and white, in that order.
using Chromaticities = std::array<float, 8>;

enum class CurveKind { PARAMETRIC, SAMPLED, PQ, HLG };

// A transfer function, from a signal x in 0..1 to linear light. The default is sRGB's.
struct TransferCurve {
	CurveKind kind = CurveKind::PARAMETRIC;
	// The ICC's parametric curve: (a x + b)^gamma + e where x >= d, and c x + f below.
	double gamma = 2.4, a = 1 / 1.055, b = 0.055 / 1.055, c = 1 / 12.92, d = 0.04045, e = 0, f = 0;
	std::vector<float> samples; // of a SAMPLED curve: at least two, evenly spaced in x
	bool video_range = false;   // black is the 8-bit code 16, and white is 235
};

// How to turn a file's values into linear Rec. 709. The default is sRGB.
struct ColorSpace {
	std::array<TransferCurve, 3> curves;
	std::optional<mat3s> to_rec709; // none if the primaries are Rec. 709's
};

TransferCurve gamma_curve(double gamma);
double to_linear(const TransferCurve &curve, double signal);

// These return false, and change nothing, if the description is damaged or of a kind that is not supported.
bool set_primaries(const Chromaticities &primaries, ColorSpace &space);
bool parse_cicp(std::string_view codes, ColorSpace &space);
bool parse_icc_profile(std::string_view profile, ColorSpace &space);

// ---- Binary fields ----

// Like substr(), but a start past the end gives nothing, so that a damaged offset does no harm.
inline std::string_view slice_bytes(std::string_view bytes, size_t start, size_t length = std::string_view::npos)
{
	return bytes.substr(std::min(start, bytes.size()), length);
}

inline size_t read_big_endian(std::string_view bytes, size_t start, size_t length)
{
	size_t number = 0;
	for (uint8_t byte : slice_bytes(bytes, start, length))
		number = number << 8 | byte;
	return number;
}

// ---- Picture formats (image_radiance.cpp, image_photo.cpp and image_stb.cpp) ----

// The place of a partial panorama in the whole sphere, in pixels.
struct Panorama {
	double full_width, full_height;
	double left, top, width, height; // the width is 0 if the picture has no such tags
};

// What a picture file says about its pixels.
struct PictureHeader {
	Size size;                       // the length and the number of the rows, as they are stored
	bool transposed, flip_x, flip_y; // how to turn the rows upright: transpose them first, and then flip the result
	Panorama panorama;
	ColorSpace color;
	Strings notices;
};

// The readers of pixels give linear light in the file's own primaries, in the order in which it is stored.
Error read_radiance_header(std::string_view &bytes, PictureHeader &header); // removes the header from `bytes`
Error read_radiance_pixels(std::string_view bytes, Size size, std::vector<float> &rgb);
Error read_photo_header(std::string &file, PictureHeader &header); // removes stray bytes between a JPEG's segments
Error read_photo_pixels(std::string file, const PictureHeader &header, std::vector<float> &rgb);

// Decodes a JPEG or PNG to 16 bits, or returns null. `stopped_at` is how many bytes the decoder read.
std::shared_ptr<uint16_t[]> decode_photo(std::string_view file, int channels, size_t &stopped_at);

// ---- Star catalogues (image_stars.cpp) ----

struct Star {
	double ra, dec; // in degrees
	float magnitude;
	float kelvin; // 0 if it is not known
};

Error read_catalogue(std::string_view text, const std::string &source, std::vector<Star> &stars, Strings &notices);
StarTree build_star_tree(std::span<const Star> stars);
std::shared_ptr<const StarTree> built_in_stars(); // waits until it is built
