// Reads Radiance pictures: RGBE or XYZE, flat or in either run-length coding, in any of the eight orders.
#include "image_codecs.h"

#include <climits>

constexpr const char *CUT_OFF = "the file is cut off", *BAD_RUN = "the file is damaged: a run does not fit its row";
constexpr size_t PIXEL_BYTES = 4;

static bool take_line(std::string_view &bytes, std::string_view &line)
{
	size_t end = bytes.find('\n');
	if (end == std::string_view::npos)
		return false;
	line = trim(bytes.substr(0, end));
	bytes.remove_prefix(end + 1);
	return true;
}

// Some programs write zeros. Radiance's own green, and its white, are near enough to Rec. 709's.
static bool is_like_rec_709(const Strings &primaries)
{
	constexpr double REC_709[] = {0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
	for (size_t index = 0; index < std::min(primaries.size(), std::size(REC_709)); index++)
		if (double value = 0;
		    !parse_number(primaries[index], -9, 9, value) && value != 0 && std::abs(value - REC_709[index]) > 0.015)
			return false;
	return true;
}

// "-Y 2 +X 3" is two scanlines down the picture, each of three pixels to the right.
static Error parse_resolution(std::string_view line, RgbeHeader &header)
{
	Strings words = split(line);
	bool signs = words.size() == 4 && words[0].find_first_of("+-") == 0 && words[2].find_first_of("+-") == 0;
	std::string axes = signs ? words[0].substr(1) + words[2].substr(1) : "";
	if (axes != "YX" && axes != "XY")
		return {"expected the size, such as -Y HEIGHT +X WIDTH, not " + quoted_excerpt(line)};
	if (parse_integer(words[1], 1, INT_MAX, header.stored.height) ||
	    parse_integer(words[3], 1, INT_MAX, header.stored.width))
		return {quoted_excerpt(line) + " is not a possible size"};
	auto has = [&](const char *word) { return std::ranges::count(words, word) > 0; };
	header.turn = {.transposed = axes == "XY", .leftward = has("-X"), .upward = has("+Y")};
	return {};
}

Error read_rgbe_header(std::string_view &bytes, RgbeHeader &header)
{
	std::string_view line;
	do {
		if (!take_line(bytes, line))
			return {CUT_OFF};
		std::string value(trim(line.substr(line.find('=') + 1)));
		if (line.starts_with("PRIMARIES="))
			header.colors = is_like_rec_709(split(value)) ? "" : "the primaries " + value;
		if (line.starts_with("FORMAT=") && !(header.xyz = value == "32-bit_rle_xyze") && value != "32-bit_rle_rgbe")
			return {quoted_excerpt(line) + " is not a Radiance picture's"};
	} while (!line.empty());
	if (header.xyz)
		header.colors.clear();
	return take_line(bytes, line) ? parse_resolution(line, header) : Error{CUT_OFF};
}

// After a marker that repeats the width, each of the four components comes as runs and literals.
static Error take_packed_row(std::string_view &bytes, std::span<uint8_t> pixels)
{
	constexpr size_t LONGEST_LITERAL = 128;
	auto byte_at = [&](size_t at) -> uint8_t { return bytes[at]; };
	size_t width = pixels.size() / PIXEL_BYTES;
	if (byte_at(2) * size_t{256} + byte_at(3) != width)
		return {"the file is damaged: a row has the wrong width"};
	bytes.remove_prefix(PIXEL_BYTES);
	for (size_t component = 0; component < PIXEL_BYTES; component++)
		for (size_t x = 0; x < width;) {
			if (bytes.empty())
				return {CUT_OFF};
			bool is_run = byte_at(0) > LONGEST_LITERAL;
			size_t count = byte_at(0) - is_run * LONGEST_LITERAL, length = is_run ? 2 : 1 + count;
			if (count == 0 || x + count > width)
				return {BAD_RUN};
			if (length > bytes.size())
				return {CUT_OFF};
			for (size_t at = 0; at < count; at++)
				pixels[PIXEL_BYTES * x++ + component] = byte_at(is_run ? 1 : 1 + at);
			bytes.remove_prefix(length);
		}
	return {};
}

// A pixel of 1 1 1 N repeats the one before it N times. Each that follows at once is the count's next byte.
static Error take_flat_row(std::string_view &bytes, std::span<uint8_t> pixels)
{
	for (size_t at = 0, shift = 0; at < pixels.size(); bytes.remove_prefix(PIXEL_BYTES)) {
		if (bytes.size() < PIXEL_BYTES)
			return {CUT_OFF};
		if (!bytes.starts_with("\1\1\1")) {
			std::copy_n(bytes.begin(), PIXEL_BYTES, &pixels[at]);
			at += PIXEL_BYTES;
			shift = 0;
			continue;
		}
		uint8_t count = bytes[3];
		size_t end = at + (PIXEL_BYTES * count << shift);
		if (at == 0 || end > pixels.size() || shift > 16)
			return {BAD_RUN};
		for (shift += 8; at < end; at++)
			pixels[at] = pixels[at - PIXEL_BYTES];
	}
	return {};
}

Error read_rgbe_row(std::string_view &bytes, const RgbeHeader &header, std::span<float> rgb)
{
	int width = header.stored.width;
	std::vector<uint8_t> pixels(PIXEL_BYTES * width);
	bool packed =
	    width >= 8 && width < 32768 && bytes.size() >= PIXEL_BYTES && bytes.starts_with("\2\2") && !(bytes[2] & 0x80);
	if (Error error = packed ? take_packed_row(bytes, pixels) : take_flat_row(bytes, pixels))
		return error;
	for (int x = 0; x < width; x++) {
		const uint8_t *pixel = &pixels[PIXEL_BYTES * x];
		double scale = pixel[3] ? std::ldexp(1, pixel[3] - 128 - 8) : 0;
		std::array color = {scale * pixel[0], scale * pixel[1], scale * pixel[2]};
		std::ranges::copy(header.xyz ? rec_709_from_xyz(color) : color, &rgb[3 * x]);
	}
	return {};
}
