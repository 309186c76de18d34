// Pictures as the bytes of files.
#include "image_codecs.h"

#include <bit>
#include <charconv>
#include <climits>
#include <cstring>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

static_assert(std::endian::native == std::endian::little, "floats go to PFM and NPY as they lie in memory");

Error format_of(const Path &path, int &format)
{
	const Strings names = split(FORMAT_NAMES);
	std::string extension = extension_of(path);
	auto found = std::ranges::find(names, extension == "fit" ? "fits" : extension);
	if (found == names.end()) {
		std::string fault =
		    extension.empty() ? "there is no extension" : "unknown extension " + quoted_excerpt("." + extension);
		return {fault + ": the formats are " + join(names, ", ")};
	}
	format = static_cast<int>(found - names.begin());
	return {};
}

bool holds_floats(int format)
{
	return format != FORMAT_PNG && format != FORMAT_PPM;
}

static std::span<const float> row_of(const Picture &picture, int row)
{
	size_t length = area({picture.size.width, picture.is_color ? 4 : 1});
	return picture.values.subspan(row * length, length);
}

template <typename T> static void append_without_alpha(std::string &bytes, std::span<const T> rgba)
{
	// Whole pixels copy faster than three quarters of one. Each alpha is overwritten by the next red.
	size_t start = bytes.size(), end = start + rgba.size_bytes() / 4 * 3;
	bytes.resize(end + sizeof(T));
	char *to = &bytes[start];
	for (size_t at = 0; at < rgba.size(); at += 4, to += 3 * sizeof(T))
		memcpy(to, &rgba[at], 4 * sizeof(T));
	bytes.resize(end);
}

static std::string with_raw_floats(std::string bytes, const Picture &picture, bool bottom_first)
{
	bytes.reserve(bytes.size() + (area(picture.size) * (picture.is_color ? 3 : 1) + 1) * sizeof(float));
	for (int row = 0; row < picture.size.height; row++) {
		std::span<const float> values = row_of(picture, bottom_first ? picture.size.height - 1 - row : row);
		if (picture.is_color)
			append_without_alpha(bytes, values);
		else
			bytes.append(reinterpret_cast<const char *>(values.data()), values.size_bytes());
	}
	return bytes;
}

static std::string encode_pfm(const Picture &picture)
{
	auto [width, height] = picture.size;
	return with_raw_floats(format("%s\n%d %d\n-1.0\n", picture.is_color ? "PF" : "Pf", width, height), picture, true);
}

static std::string encode_npy(const Picture &picture)
{
	constexpr char TEXT_BYTES = 118; // starts the data at byte 128, aligned as the format asks
	std::string text = format("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d%s), }", picture.size.height,
	                          picture.size.width, picture.is_color ? ", 3" : "");
	text.resize(TEXT_BYTES - 1, ' ');
	std::string version_and_length = {1, 0, TEXT_BYTES, 0};
	return with_raw_floats("\x93NUMPY" + version_and_length + text + "\n", picture, false);
}

static void append_number(std::string &text, float value)
{
	char digits[32];
	if (std::isnan(value))
		text += "nan"; // whatever its sign
	else
		text.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
}

static std::string encode_csv(const Picture &picture)
{
	std::string text;
	for (int row = 0; row < picture.size.height; row++) {
		std::span<const float> values = row_of(picture, row);
		for (size_t index = 0; index < values.size(); index++)
			if (!picture.is_color || index % 4 != 3) {
				append_number(text, values[index]);
				text += ',';
			}
		text.back() = '\n';
	}
	return text;
}

static void append_from_stb(void *text, void *bytes, int count)
{
	static_cast<std::string *>(text)->append(static_cast<const char *>(bytes), count);
}

static std::string encode_hdr(const Picture &picture)
{
	constexpr float BRIGHTEST = 1e38f; // Radiance has no sign, no NaN and no infinity
	std::vector<float> rgb(3 * area(picture.size));
	for (size_t index = 0; index < rgb.size(); index++) {
		float value = picture.values[index / 3 * 4 + index % 3];
		rgb[index] = value > 0 ? std::min(value, BRIGHTEST) : 0;
	}
	std::string bytes;
	stbi_write_hdr_to_func(append_from_stb, &bytes, picture.size.width, picture.size.height, 3, rgb.data());
	return bytes;
}

static std::string encode_png(const Picture &picture)
{
	auto [width, height] = picture.size;
	std::string rgb, bytes;
	if (picture.is_color) {
		append_without_alpha(rgb, picture.rgba.first(4 * area(picture.size)));
		stbi_write_png_to_func(append_from_stb, &bytes, width, height, 3, rgb.data(), 0);
	} else {
		stbi_write_png_to_func(append_from_stb, &bytes, width, height, 4, picture.rgba.data(), 0);
	}
	if (bytes.empty())
		die(format("out of memory for a %dx%d PNG", width, height));
	// Without this chunk, a viewer may take the colours to be its screen's own.
	constexpr size_t HEADER_BYTES = 33;
	constexpr std::string_view SRGB_CHUNK = {"\0\0\0\1sRGB\0\xae\xce\x1c\xe9", 13};
	bytes.insert(HEADER_BYTES, SRGB_CHUNK);
	return bytes;
}

static std::string encode_ppm(const Picture &picture)
{
	std::string bytes = format("P6\n%d %d\n255\n", picture.size.width, picture.size.height);
	append_without_alpha(bytes, picture.rgba.first(4 * area(picture.size)));
	return bytes;
}

static std::string encode_deep_ppm(const Picture &picture)
{
	std::string bytes = format("P6\n%d %d\n65535\n", picture.size.width, picture.size.height);
	bytes.reserve(bytes.size() + 6 * area(picture.size));
	for (size_t at = 0; at < 4 * area(picture.size); at += at % 4 == 2 ? 2 : 1) {
		int level = picture.values.empty() ? 257 * picture.rgba[at]
		                                   : round_to_int(65535 * std::clamp(picture.values[at], 0.0F, 1.0F));
		bytes += {static_cast<char>(level >> 8), static_cast<char>(level)};
	}
	return bytes;
}

std::string encode_picture(const Picture &picture, int format)
{
	switch (format) {
	case FORMAT_PFM:
		return encode_pfm(picture);
	case FORMAT_CSV:
		return encode_csv(picture);
	case FORMAT_NPY:
		return encode_npy(picture);
	case FORMAT_FITS:
		return encode_fits(picture);
	case FORMAT_HDR:
		return encode_hdr(picture);
	case FORMAT_PNG:
		return encode_png(picture);
	case FORMAT_EXR:
		return encode_exr(picture);
	default:
		return picture.deep ? encode_deep_ppm(picture) : encode_ppm(picture);
	}
}

Error read_png(const Path &path, Size &size, std::vector<uint8_t> &rgba)
{
	std::string contents;
	if (Error error = read_file(path, INT_MAX, contents))
		return error;
	const auto *bytes = reinterpret_cast<const stbi_uc *>(contents.data());
	int length = static_cast<int>(contents.size());
	if (!contents.starts_with("\x89PNG") || !stbi_info_from_memory(bytes, length, &size.width, &size.height, nullptr))
		return {path.string() + ": not a PNG that can be read"};
	if (size.width > MAX_SIDE || size.height > MAX_SIDE)
		return {format("%s: %dx%d is more than %d a side", path.string().c_str(), size.width, size.height, MAX_SIDE)};
	stbi_uc *pixels = stbi_load_from_memory(bytes, length, &size.width, &size.height, nullptr, 4);
	if (!pixels)
		return {path.string() + ": the PNG is damaged or cut off"};
	rgba.assign(pixels, pixels + 4 * area(size));
	stbi_image_free(pixels);
	return {};
}
