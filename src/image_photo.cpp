// What a JPEG or a PNG says beside its pixels: which way up it is, what part of a panorama, and in what colours.
#include "image_codecs.h"

#include <stb/stb_image.h>

using namespace std::string_view_literals;

constexpr size_t NOWHERE = std::string_view::npos;

// Neither goes past the end, whatever a damaged file says.
static std::string_view part_of(std::string_view bytes, size_t start, size_t length = NOWHERE)
{
	return bytes.substr(std::min(start, bytes.size()), length);
}

static size_t number_at(std::string_view bytes, size_t start, size_t length, bool little_endian = false)
{
	size_t number = 0, shift = 0;
	for (uint8_t byte : part_of(bytes, start, length))
		number = little_endian ? number | size_t{byte} << 8 * shift++ : number << 8 | byte;
	return number;
}

// Cameras mark Adobe RGB only by a name in the third of a chain of directories.
static void read_exif(std::string_view tiff, PhotoTags &tags)
{
	constexpr size_t ENTRY_BYTES = 12, ORIENTATION = 0x112, EXIF_DIRECTORY = 0x8769, INTEROPERABILITY = 0xa005,
	                 NAME = 1;
	auto number = [&](size_t start, size_t length) { return number_at(tiff, start, length, tiff.starts_with("II")); };
	auto value_of = [&](size_t tag, size_t directory) {
		for (size_t entry = 0; entry < number(directory, 2); entry++)
			if (size_t start = directory + 2 + ENTRY_BYTES * entry; number(start, 2) == tag)
				return start + 8;
		return tiff.size();
	};
	size_t first = number(4, 4), value = value_of(ORIENTATION, first);
	size_t code = number(value, number(value - 6, 2) == 4 ? 4 : 2); // some write a long
	tags.turn = {.transposed = code >= 5 && code <= 8,
	             .leftward = code == 2 || code == 3 || code == 6 || code == 7,
	             .upward = code == 3 || code == 4 || code == 7 || code == 8};
	size_t second = number(value_of(EXIF_DIRECTORY, first), 4), third = number(value_of(INTEROPERABILITY, second), 4);
	if (second && third && part_of(tiff, value_of(NAME, third), 3) == "R03" && tags.colors.empty())
		tags.colors = "Adobe RGB";
}

// Google's GPano properties, as attributes or as elements.
static void read_xmp(std::string_view xmp, PhotoTags &tags)
{
	auto number = [&](const std::string &name) {
		std::string_view rest = part_of(xmp, xmp.find(":" + name));
		Strings words = split(part_of(rest, name.size() + 1, 80), "=\"'<> \t\r\n");
		double value = 0;
		return words.empty() || parse_number(words[0], -1e6, 1e6, value) ? 0 : value;
	};
	Panorama found = {number("FullPanoWidthPixels"),         number("FullPanoHeightPixels"),
	                  number("CroppedAreaLeftPixels"),       number("CroppedAreaTopPixels"),
	                  number("CroppedAreaImageWidthPixels"), number("CroppedAreaImageHeightPixels")};
	found.full_height = found.full_height >= 1 ? found.full_height : found.full_width / 2;
	if (found.width >= 1 && found.height >= 1 && found.full_width >= found.width)
		tags.panorama = found;
}

// Its description is in ASCII up to version 2, and then in UTF-16.
static void read_icc(std::string_view profile, PhotoTags &tags)
{
	constexpr size_t TABLE = 128, ENTRY_BYTES = 12;
	std::string name;
	for (size_t at = TABLE + 4, left = number_at(profile, TABLE, 4); left-- && at < profile.size(); at += ENTRY_BYTES)
		if (part_of(profile, at, 4) == "desc") {
			std::string_view tag = part_of(profile, number_at(profile, at + 4, 4));
			name = tag.starts_with("mluc") ? part_of(tag, number_at(tag, 24, 4), number_at(tag, 20, 4))
			                               : part_of(tag, 12, number_at(tag, 8, 4));
		}
	std::erase_if(name, [](char c) { return c < ' ' || c > '~'; });
	auto says = [&](const char *word) { return lowercase(name).find(word) != NOWHERE; };
	bool is_srgb =
	    (says("srgb") || says("61966-2") || name == "c2" || name == "uRGB") && !says("linear") && !says("g10");
	tags.colors = is_srgb ? "" : name.empty() ? "a profile with no name" : "the profile " + quoted_excerpt(name);
}

size_t next_jpeg_marker(std::string_view bytes, size_t from)
{
	for (size_t at = from; (at = bytes.find('\xff', at)) != NOWHERE; at++)
		if (size_t code = number_at(bytes, at + 1, 1); code >= 0xc0 && code != 0xff && (code & 0xf8) != 0xd0)
			return at;
	return bytes.size();
}

std::string read_jpeg_tags(std::string_view bytes, PhotoTags &tags)
{
	constexpr size_t END = 0xd9, SCAN = 0xda, APP1 = 0xe1, APP2 = 0xe2;
	constexpr auto EXIF = "Exif\0\0"sv, XMP = "http://ns.adobe.com/xap/1.0/"sv, ICC = "ICC_PROFILE\0"sv;
	std::string clean(part_of(bytes, 0, 2)), profile;
	for (size_t at = 2, end = 0, code = 0; code != END && (at = next_jpeg_marker(bytes, at)) < bytes.size(); at = end) {
		code = number_at(bytes, at + 1, 1);
		end = at + 2 + (code == END ? 0 : number_at(bytes, at + 2, 2));
		std::string_view contents = part_of(part_of(bytes, 0, end), at + 4);
		if (code == APP1 && contents.starts_with(EXIF))
			read_exif(contents.substr(EXIF.size()), tags);
		else if (code == APP1 && contents.starts_with(XMP))
			read_xmp(contents, tags);
		else if (code == APP2 && contents.starts_with(ICC))
			profile += part_of(contents, ICC.size() + 2);
		end = code == SCAN ? next_jpeg_marker(bytes, end) : end;
		clean += part_of(bytes, at, end - at);
	}
	if (!profile.empty())
		read_icc(profile, tags);
	return clean;
}

static std::string inflated(std::string_view bytes)
{
	constexpr int MOST_BYTES = 16 << 20;
	std::string plain(MOST_BYTES, 0);
	plain.resize(
	    std::max(stbi_zlib_decode_buffer(plain.data(), MOST_BYTES, bytes.data(), static_cast<int>(bytes.size())), 0));
	return plain;
}

// After its keyword, whether it is compressed and how, a language, and the keyword in that language.
static std::string international_text(std::string_view chunk)
{
	size_t flag = chunk.find('\0') + 1;
	std::string_view text = part_of(chunk, chunk.find('\0', chunk.find('\0', flag + 2) + 1) + 1);
	return number_at(chunk, flag, 1) ? inflated(text) : std::string(text);
}

// By ITU-T H.273's numbers for the primaries and the transfer function.
static std::string coded_colors(size_t primaries, size_t transfer)
{
	const char *gamut = primaries == 12 ? "Display P3" : primaries == 9 ? "Rec. 2020" : "the colour space";
	return primaries == 1 && transfer == 13 ? "" : format("%s (cICP %zu/%zu)", gamut, primaries, transfer);
}

void read_png_tags(std::string_view bytes, PhotoTags &tags)
{
	auto chunk = [&](std::string_view type, std::string_view start = "") {
		for (size_t at = 8; at + 12 <= bytes.size(); at += 12 + number_at(bytes, at, 4))
			if (bytes.substr(at + 4, 4) == type && bytes.substr(at + 8).starts_with(start))
				return bytes.substr(at + 8, number_at(bytes, at, 4));
		return ""sv;
	};
	auto fraction = [&](const char *type, int index) {
		return static_cast<double>(number_at(chunk(type), 4 * index, 4)) / 1e5;
	};
	if (std::string_view exif = chunk("eXIf"); !exif.empty())
		read_exif(exif, tags);
	read_xmp(international_text(chunk("iTXt", "XML:com.adobe.xmp")), tags);

	// The first of these that it has is the one that counts.
	if (std::string_view code = chunk("cICP"); !code.empty())
		tags.colors = coded_colors(number_at(code, 0, 1), number_at(code, 1, 1));
	else if (std::string_view profile = chunk("iCCP"); !profile.empty())
		read_icc(inflated(part_of(profile, profile.find('\0') + 2)), tags);
	else if (!chunk("sRGB").empty())
		tags.colors.clear();
	else if (double gamma = fraction("gAMA", 0); gamma > 0 && std::abs(gamma - 1 / 2.2) > 0.01)
		tags.colors = format("a gamma of %.3g", 1 / gamma);
	else if (double red = fraction("cHRM", 2), green = fraction("cHRM", 4);
	         red > 0 && std::hypot(red - 0.64, green - 0.3) > 0.01)
		tags.colors = "primaries of its own (cHRM)";
}
