// Reads Radiance .hdr pictures (Ward 1991, "Real Pixels"): RGBE or XYZE, flat or in either run-length coding, and in
// any of the eight scan orders.
#include "image_readers.h"

#include <bit>
#include <climits>

constexpr const char *CUT_OFF = "the file is cut off";
constexpr const char *BAD_RUN = "the file is damaged: a run does not fit its row";
constexpr size_t RGBE_BYTES = 4; // three mantissas and their shared exponent

// The resolution string "-Y 2 +X 3" means two scanlines from the top down, each of three pixels from left to right.
static bool is_resolution(const Strings &words)
{
	if (words.size() != 4 || words[0].find_first_of("+-") != 0 || words[2].find_first_of("+-") != 0)
		return false;
	const std::string axes = words[0].substr(1) + words[2].substr(1);
	return axes == "YX" || axes == "XY";
}

static Error parse_resolution(std::string_view line, PictureHeader &header)
{
	const Strings words = split(line);
	if (!is_resolution(words))
		return {"expected the size, such as -Y HEIGHT +X WIDTH, not " + quoted_excerpt(line)};
	if (parse_integer(words[1], 1, INT_MAX, header.size.height) ||
	    parse_integer(words[3], 1, INT_MAX, header.size.width))
		return {quoted_excerpt(line) + " is not a possible size"};
	header.transposed = words[0].ends_with('X');
	header.flip_x = words[0] == "-X" || words[2] == "-X";
	header.flip_y = words[0] == "+Y" || words[2] == "+Y";
	return {};
}

// Some programs write zeros for "unknown".
static void parse_primaries(std::string_view text, PictureHeader &header)
{
	Chromaticities primaries = {};
	if (parse_floats(split(text), primaries) ||
	    (primaries != Chromaticities{} && !set_primaries(primaries, header.color)))
		header.notices = {"its PRIMARIES line is not a colour space, so it is read as Rec. 709"};
}

// The header's lines end at a blank one, and the resolution string follows. Radiance itself requires no "#?" line.
Error read_radiance_header(std::string_view &bytes, PictureHeader &header)
{
	bool is_xyz = false, after_blank = false;
	while (true) {
		const size_t end = bytes.find('\n');
		if (end == std::string_view::npos)
			return {CUT_OFF};
		const std::string_view line = trim(bytes.substr(0, end)), value = trim(line.substr(line.find('=') + 1));
		bytes.remove_prefix(end + 1);
		if (!line.empty() && (after_blank || is_resolution(split(line)))) {
			if (is_xyz)
				header = {.color = {.to_rec709 = XYZ_TO_REC709}};
			return parse_resolution(line, header);
		}
		if (line.starts_with("PRIMARIES="))
			parse_primaries(value, header);
		if (line.starts_with("FORMAT=")) {
			is_xyz = value == "32-bit_rle_xyze";
			if (!is_xyz && value != "32-bit_rle_rgbe")
				return {quoted_excerpt(line) + " is not a Radiance picture's format"};
		}
		after_blank = line.empty();
	}
}

// The newer coding: a marker that repeats the width, and then each of the four components as runs and literals.
static Error decode_component_runs(std::string_view &bytes, std::span<uint8_t> rgbe)
{
	constexpr size_t MAX_LITERAL = 128; // a higher count, less this, is the length of a run
	const size_t width = rgbe.size() / RGBE_BYTES;
	if (read_big_endian(bytes, 2, 2) != width)
		return {"the file is damaged: a row has the wrong width"};
	bytes.remove_prefix(RGBE_BYTES);
	for (size_t component = 0; component < RGBE_BYTES; component++) {
		for (size_t x = 0; x < width;) {
			if (bytes.empty())
				return {CUT_OFF};
			const size_t code = bytes[0] & 0xff;
			const bool is_run = code > MAX_LITERAL;
			const size_t count = is_run ? code - MAX_LITERAL : code, length = is_run ? 2 : 1 + count;
			if (count == 0 || x + count > width)
				return {BAD_RUN};
			if (length > bytes.size())
				return {CUT_OFF};
			for (size_t index = 0; index < count; index++)
				rgbe[RGBE_BYTES * (x + index) + component] = bytes[is_run ? 1 : 1 + index];
			x += count;
			bytes.remove_prefix(length);
		}
	}
	return {};
}

// Flat pixels, or the older coding: the pixel 1 1 1 N repeats the previous one N times, and consecutive such pixels
// give the count's higher bytes.
static Error decode_pixel_runs(std::string_view &bytes, std::span<uint8_t> rgbe)
{
	size_t filled = 0;
	int shift = 0;
	while (filled < rgbe.size()) {
		if (bytes.size() < RGBE_BYTES)
			return {CUT_OFF};
		if (bytes.starts_with("\1\1\1")) {
			const size_t end = filled + (RGBE_BYTES * (bytes[3] & 0xff) << shift);
			if (filled == 0 || end > rgbe.size() || shift > 16)
				return {BAD_RUN};
			for (; filled < end; filled++)
				rgbe[filled] = rgbe[filled - RGBE_BYTES];
			shift += 8;
		} else {
			std::copy_n(bytes.begin(), RGBE_BYTES, &rgbe[filled]);
			filled += RGBE_BYTES;
			shift = 0;
		}
		bytes.remove_prefix(RGBE_BYTES);
	}
	return {};
}

Error read_radiance_pixels(std::string_view bytes, Size size, std::vector<float> &rgb)
{
	std::vector<uint8_t> rgbe(RGBE_BYTES * size.width);
	for (int row = 0; row < size.height; row++) {
		const bool has_marker = bytes.size() >= RGBE_BYTES && bytes.starts_with("\2\2") && !(bytes[2] & 0x80);
		const bool by_component = has_marker && size.width >= 8 && size.width < 32768; // the newer coding's limits
		if (Error error = by_component ? decode_component_runs(bytes, rgbe) : decode_pixel_runs(bytes, rgbe))
			return error;
		rgb.resize(3 * area({size.width, row + 1})); // row by row, so that a file that is cut off costs no memory
		float *output = &rgb[3 * area({size.width, row})];
		for (size_t at = 0; at < rgbe.size(); at += RGBE_BYTES) {
			// The scale is 2^(exponent - 128) / 256, built from a double's bits since ldexp() is too slow.
			const uint8_t exponent = rgbe[at + 3];
			const double scale = exponent ? std::bit_cast<double>(uint64_t{exponent + 1023u - 128 - 8} << 52) : 0;
			for (size_t component = 0; component < 3; component++)
				*output++ = static_cast<float>(scale * rgbe[at + component]);
		}
	}
	return {};
}
