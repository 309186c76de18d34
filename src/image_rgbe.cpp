// Reads Radiance .hdr files. stb_image trusts its input, and never returns from a cut-off file, so the
// structure is walked here and it is given one sound row at a time.
#include "image_codecs.h"

#include <climits>
#include <stb/stb_image.h>

constexpr const char *CUT_OFF = "the file is cut off";
constexpr const char *RGBE_FORMAT = "FORMAT=32-bit_rle_rgbe";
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

Error read_rgbe_header(std::string_view &bytes, Size &size)
{
	std::string_view line;
	do {
		if (!take_line(bytes, line))
			return {CUT_OFF};
		if (line.starts_with("FORMAT=") && line != RGBE_FORMAT)
			return {cite(line) + " is not supported: save it as RGBE"};
	} while (!line.empty());
	if (!take_line(bytes, line))
		return {CUT_OFF};
	Words words = split(line);
	if (words.size() != 4 || words[0] != "-Y" || words[2] != "+X")
		return {"expected the size as -Y HEIGHT +X WIDTH, not " + cite(line)};
	if (parse_integer(words[1], 1, INT_MAX, size.height) || parse_integer(words[3], 1, INT_MAX, size.width))
		return {cite(line) + " is not a possible size"};
	return {};
}

// A packed row is a marker that repeats the width, then each of the four components as runs and literals.
static Error measure_packed_row(std::string_view bytes, int width, size_t &length)
{
	constexpr int LONGEST_LITERAL = 128;
	auto byte_at = [&](size_t at) -> unsigned char { return bytes[at]; };
	if ((byte_at(2) << 8 | byte_at(3)) != width)
		return {"the file is damaged: a row has the wrong width"};
	length = PIXEL_BYTES;
	for (size_t component = 0; component < PIXEL_BYTES; component++)
		for (int left = width; left > 0;) {
			if (length >= bytes.size())
				return {CUT_OFF};
			int code = byte_at(length), count = code > LONGEST_LITERAL ? code - LONGEST_LITERAL : code;
			if (count == 0 || count > left)
				return {"the file is damaged: a run does not fit its row"};
			length += code > LONGEST_LITERAL ? 2 : 1 + count;
			left -= count;
		}
	return {};
}

Error take_rgbe_row(std::string_view &bytes, int width, std::string_view &row)
{
	size_t length = PIXEL_BYTES * width;
	bool may_pack = width >= 8 && width < 32768 && bytes.size() >= PIXEL_BYTES;
	if (may_pack && bytes.starts_with("\2\2") && !(bytes[2] & 0x80))
		if (Error error = measure_packed_row(bytes, width, length))
			return error;
	if (length > bytes.size())
		return {CUT_OFF};
	row = bytes.substr(0, length);
	bytes.remove_prefix(length);
	return {};
}

Error decode_rgbe_row(std::string_view row, std::span<float> rgb)
{
	std::string file = format("#?RADIANCE\n%s\n\n-Y 1 +X %zu\n", RGBE_FORMAT, rgb.size() / 3).append(row);
	Size size = {};
	float *decoded = stbi_loadf_from_memory(reinterpret_cast<const stbi_uc *>(file.data()),
	                                        static_cast<int>(file.size()), &size.width, &size.height, nullptr, 3);
	if (!decoded)
		return {stbi_failure_reason()};
	std::copy_n(decoded, rgb.size(), rgb.begin());
	stbi_image_free(decoded);
	return {};
}
