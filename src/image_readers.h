// The parts from which image_sky.cpp reads a sky. They are private to the image layer and its tests.
#pragma once

#include "image.h"

// ---- Colour spaces (image_color.cpp) ----

using Vector3 = std::array<double, 3>;
using Matrix3 = std::array<Vector3, 3>; // by rows

constexpr Matrix3 IDENTITY_MATRIX = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr Matrix3 XYZ_TO_REC709 = {{{3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}}};

// The CIE 1931 x and y of red, green, blue and white, in that order.
using Chromaticities = std::array<double, 8>;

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
	Matrix3 to_rec709 = IDENTITY_MATRIX;
};

Vector3 transform_color(const Matrix3 &matrix, const Vector3 &color);
TransferCurve gamma_curve(double gamma);
double to_linear(const TransferCurve &curve, double signal);

// These return false, and change nothing, if the description is damaged or of a kind that is not supported.
bool primaries_to_rec709(const Chromaticities &primaries, Matrix3 &to_rec709);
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

// ---- Orientation ----

// How to turn a file's rows upright: transpose them first, and then flip the result.
struct Orientation {
	bool transposed, flip_x, flip_y;
};

// ---- Radiance pictures (image_radiance.cpp) ----

struct RadianceHeader {
	Size stored; // the length and the number of scanlines
	Orientation orientation;
	Matrix3 to_rec709 = IDENTITY_MATRIX;
	std::string notice;
};

// Each of these removes what it has read from the front of `bytes`.
Error read_radiance_header(std::string_view &bytes, RadianceHeader &header);
Error read_radiance_scanline(std::string_view &bytes, std::span<float> rgb);

// ---- JPEG and PNG (image_photo.cpp) ----

// The place of a partial panorama in the whole sphere, in pixels.
struct Panorama {
	double full_width, full_height;
	double left, top, width, height; // the width is 0 if the picture has no such tags
};

struct PhotoTags {
	Orientation orientation;
	Panorama panorama;
	ColorSpace color;
	std::string notice;
};

// 16-bit values as the file encodes them.
struct PhotoPixels {
	std::shared_ptr<uint16_t[]> codes;
	int channels; // 3 for RGB, or 4 for RGBA
};

std::string read_jpeg_tags(std::string_view file, PhotoTags &tags); // returns the file without bytes between segments
void read_png_tags(std::string_view file, PhotoTags &tags);
Error read_photo_size(std::string_view file, Size &size);
Error decode_photo(std::string file, PhotoPixels &pixels);

// ---- Star catalogues (image_stars.cpp) ----

struct Star {
	double ra, dec; // in degrees
	float magnitude;
	float kelvin; // 0 if it is not known
};

Error read_catalogue(std::string_view text, const std::string &source, std::vector<Star> &stars, Strings &notices);
StarTree build_star_tree(std::span<const Star> stars);
std::shared_ptr<const StarTree> built_in_stars(); // waits until it is built
