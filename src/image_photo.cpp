// Reads JPEG and PNG files. stb_image decodes the pixels. This file parses the metadata that it ignores: the EXIF
// orientation, the place in a panorama, and the colour space.
#include "image_readers.h"

#include <climits>
#include <stb/stb_image.h>

using namespace std::string_view_literals;

// ---- EXIF ----

constexpr Chromaticities ADOBE_RGB_PRIMARIES = {0.64f, 0.33f, 0.21f, 0.71f, 0.15f, 0.06f, 0.3127f, 0.329f};
constexpr double ADOBE_RGB_GAMMA = 563 / 256.0;

// EXIF data is a TIFF structure, in either byte order.
static size_t read_tiff_number(std::string_view tiff, size_t start, size_t length)
{
	std::string bytes(slice_bytes(tiff, start, length));
	if (tiff.starts_with("II"))
		std::reverse(bytes.begin(), bytes.end());
	return read_big_endian(bytes, 0, length);
}

// Returns the offset of a tag's entry in an image file directory (IFD), or the end of the data if it is absent.
static size_t find_tiff_entry(std::string_view tiff, size_t directory, size_t tag)
{
	constexpr size_t ENTRY_BYTES = 12;
	const size_t count = directory > 0 ? read_tiff_number(tiff, directory, 2) : 0;
	for (size_t index = 0; index < count; index++) {
		const size_t entry = directory + 2 + ENTRY_BYTES * index;
		if (read_tiff_number(tiff, entry, 2) == tag)
			return entry;
	}
	return tiff.size();
}

// Returns a SHORT or a LONG, or 0 if the tag is absent. An entry has its type at byte 2, and its value at byte 8.
static size_t read_tiff_integer(std::string_view tiff, size_t directory, size_t tag)
{
	constexpr size_t TYPE_SHORT = 3;
	const size_t entry = find_tiff_entry(tiff, directory, tag);
	return read_tiff_number(tiff, entry + 8, read_tiff_number(tiff, entry + 2, 2) == TYPE_SHORT ? 2 : 4);
}

static void read_exif(std::string_view tiff, PictureHeader &header)
{
	constexpr size_t ORIENTATION = 0x112, EXIF_IFD = 0x8769, COLOR_SPACE = 0xa001, INTEROP_IFD = 0xa005,
	                 INTEROP_INDEX = 1;
	const size_t main_ifd = read_tiff_number(tiff, 4, 4);
	const size_t code = read_tiff_integer(tiff, main_ifd, ORIENTATION); // from 1 to 8; 1 is upright
	header.transposed = code >= 5 && code <= 8;
	header.flip_x = code == 2 || code == 3 || code == 6 || code == 7;
	header.flip_y = code == 3 || code == 4 || code == 7 || code == 8;

	// Cameras mark Adobe RGB by the interoperability index R03, and a few by the colour space 2. 1 is sRGB.
	const size_t exif_ifd = read_tiff_integer(tiff, main_ifd, EXIF_IFD);
	const size_t index_entry = find_tiff_entry(tiff, read_tiff_integer(tiff, exif_ifd, INTEROP_IFD), INTEROP_INDEX);
	const size_t color_space = read_tiff_integer(tiff, exif_ifd, COLOR_SPACE);
	if (color_space == 2 || (color_space != 1 && slice_bytes(tiff, index_entry + 8, 3) == "R03")) {
		header.color.curves.fill(gamma_curve(ADOBE_RGB_GAMMA));
		set_primaries(ADOBE_RGB_PRIMARIES, header.color);
	}
}

// ---- XMP ----

// Reads a property that is an XML attribute or an element. Returns 0 if it is absent.
static double read_xmp_number(std::string_view xmp, const std::string &name)
{
	const std::string_view property = slice_bytes(xmp, xmp.find(":" + name));
	const Strings words = split(slice_bytes(property, name.size() + 1, 80), "=\"'<> \t\r\n");
	double value = 0;
	return words.empty() || parse_number(words[0], -1e6, 1e6, value) ? 0 : value;
}

// Google's Photo Sphere (GPano) properties say what part of the sphere a picture covers.
static void read_xmp(std::string_view xmp, PictureHeader &header)
{
	Panorama panorama = {.full_width = read_xmp_number(xmp, "FullPanoWidthPixels"),
	                     .full_height = read_xmp_number(xmp, "FullPanoHeightPixels"),
	                     .left = read_xmp_number(xmp, "CroppedAreaLeftPixels"),
	                     .top = read_xmp_number(xmp, "CroppedAreaTopPixels"),
	                     .width = read_xmp_number(xmp, "CroppedAreaImageWidthPixels"),
	                     .height = read_xmp_number(xmp, "CroppedAreaImageHeightPixels")};
	if (panorama.full_height < 1)
		panorama.full_height = panorama.full_width / 2;
	if (panorama.width >= 1 && panorama.height >= 1 && panorama.full_width >= panorama.width)
		header.panorama = panorama;
}

constexpr const char *UNSUPPORTED_PROFILE = "its ICC profile is not of the matrix kind, so it is not applied";

// ---- JPEG ----

// Returns the position of the next marker that is not a restart marker, or the end of the file.
static size_t find_jpeg_marker(std::string_view file, size_t from)
{
	for (size_t at = file.find('\xff', from); at != std::string_view::npos; at = file.find('\xff', at + 1)) {
		const size_t code = read_big_endian(file, at + 1, 1);
		const bool is_fill = code == 0xff, is_restart = code >= 0xd0 && code <= 0xd7;
		if (code >= 0xc0 && !is_fill && !is_restart)
			return at;
	}
	return file.size();
}

// Reads the metadata into `header`. Returns the file without any stray bytes between its segments.
static std::string read_jpeg_tags(std::string_view file, PictureHeader &header)
{
	constexpr size_t END_OF_IMAGE = 0xd9, START_OF_SCAN = 0xda, APP1 = 0xe1, APP2 = 0xe2;
	constexpr std::string_view EXIF = "Exif\0\0"sv, XMP = "http://ns.adobe.com/xap/1.0/", ICC = "ICC_PROFILE\0"sv;
	std::string clean(slice_bytes(file, 0, 2));
	std::array<std::string_view, 256> profile_parts; // a large profile spans numbered segments
	for (size_t start = find_jpeg_marker(file, 2); start < file.size();) {
		const size_t marker = read_big_endian(file, start + 1, 1);
		if (marker == END_OF_IMAGE) {
			clean += file.substr(start, 2);
			break;
		}
		size_t end = start + 2 + read_big_endian(file, start + 2, 2);
		const std::string_view payload = slice_bytes(file.substr(0, end), start + 4);
		if (marker == APP1 && payload.starts_with(EXIF))
			read_exif(payload.substr(EXIF.size()), header);
		else if (marker == APP1 && payload.starts_with(XMP))
			read_xmp(payload, header);
		else if (marker == APP2 && payload.starts_with(ICC))
			profile_parts[read_big_endian(payload, ICC.size(), 1)] = slice_bytes(payload, ICC.size() + 2);
		else if (marker == START_OF_SCAN)
			end = find_jpeg_marker(file, end);
		clean += file.substr(start, end - start);
		start = find_jpeg_marker(file, end);
	}
	std::string profile;
	for (std::string_view part : profile_parts)
		profile += part;
	if (!profile.empty() && !parse_icc_profile(profile, header.color))
		header.notices.emplace_back(UNSUPPORTED_PROFILE);
	return clean;
}

// ---- PNG ----

// Returns the data of the first chunk of a type that starts with `prefix`, or nothing if there is none.
static std::string_view find_png_chunk(std::string_view file, std::string_view type, std::string_view prefix = "")
{
	constexpr size_t SIGNATURE_BYTES = 8, FRAME_BYTES = 12; // a chunk's length, type and checksum
	for (size_t at = SIGNATURE_BYTES; at + FRAME_BYTES <= file.size(); at += FRAME_BYTES + read_big_endian(file, at, 4))
		if (file.substr(at + 4, 4) == type && file.substr(at + 8).starts_with(prefix))
			return file.substr(at + 8, read_big_endian(file, at, 4));
	return {};
}

// Returns nothing if the stream is damaged or too long.
static std::string inflate_chunk(std::string_view zlib)
{
	constexpr int MAX_BYTES = 16 << 20;
	const std::unique_ptr<char[]> buffer(new char[MAX_BYTES]);
	const int length = stbi_zlib_decode_buffer(buffer.get(), MAX_BYTES, zlib.data(), static_cast<int>(zlib.size()));
	return {buffer.get(), buffer.get() + std::max(length, 0)};
}

// An iTXt chunk holds a keyword, a compression flag and method, a language, a translated keyword and the text.
static std::string read_itxt(std::string_view chunk)
{
	const size_t flag = chunk.find('\0') + 1, translation = chunk.find('\0', flag + 2) + 1;
	const std::string_view text = slice_bytes(chunk, chunk.find('\0', translation) + 1);
	return read_big_endian(chunk, flag, 1) ? inflate_chunk(text) : std::string(text);
}

static void read_chrm_and_gama(std::string_view chrm, std::string_view gama, PictureHeader &header)
{
	constexpr float UNIT = 1e5; // both chunks store each value times this
	if (!chrm.empty()) {
		Chromaticities primaries = {};
		for (size_t index = 0; index < primaries.size(); index++) // the chunk starts with white
			primaries[index] = static_cast<float>(read_big_endian(chrm, 4 * ((index + 2) % 8), 4)) / UNIT;
		if (!set_primaries(primaries, header.color))
			header.notices.emplace_back("its cHRM chunk is not a colour space, so it is not applied");
	}
	// Writers describe sRGB as a gamma of 1/2.2 with Rec. 709's primaries, so that pair keeps the sRGB curve.
	const double encoding_gamma = static_cast<double>(read_big_endian(gama, 0, 4)) / UNIT;
	const bool is_srgb = std::abs(encoding_gamma - 1 / 2.2) < 0.005 && !header.color.to_rec709;
	if (encoding_gamma > 0 && !is_srgb)
		header.color.curves.fill(gamma_curve(1 / encoding_gamma));
}

static void read_png_tags(std::string_view file, PictureHeader &header)
{
	read_exif(find_png_chunk(file, "eXIf"), header);
	read_xmp(read_itxt(find_png_chunk(file, "iTXt", "XML:com.adobe.xmp")), header);

	// The colour chunks, in the PNG specification's order of precedence.
	const std::string_view cicp = find_png_chunk(file, "cICP"), iccp = find_png_chunk(file, "iCCP");
	if (parse_cicp(cicp, header.color))
		return;
	if (!iccp.empty() && parse_icc_profile(inflate_chunk(slice_bytes(iccp, iccp.find('\0') + 2)), header.color))
		return;
	if (!cicp.empty())
		header.notices.push_back(format("its colour space, cICP %zu/%zu, is not supported, so it is not applied",
		                                read_big_endian(cicp, 0, 1), read_big_endian(cicp, 1, 1)));
	else if (!iccp.empty())
		header.notices.emplace_back(UNSUPPORTED_PROFILE);
	if (find_png_chunk(file, "sRGB").empty())
		read_chrm_and_gama(find_png_chunk(file, "cHRM"), find_png_chunk(file, "gAMA"), header);
	else
		header.color = {};
}

// ---- Pixels ----

static bool read_photo_size(std::string_view file, Size &size)
{
	const auto *bytes = reinterpret_cast<const stbi_uc *>(file.data());
	return stbi_info_from_memory(bytes, static_cast<int>(file.size()), &size.width, &size.height, nullptr);
}

Error read_photo_header(std::string &file, PictureHeader &header)
{
	if (file.starts_with('\xff')) // a JPEG
		file = read_jpeg_tags(file, header);
	else
		read_png_tags(file, header);
	if (!read_photo_size(file, header.size))
		return {"the header is damaged, claims an absurd size, or is of a kind that is not supported"};
	return {};
}

Error read_photo_pixels(std::string file, const PictureHeader &header, std::vector<float> &rgb)
{
	constexpr int MAX_SCANS = 16;
	const bool is_jpeg = file.starts_with('\xff');
	const int channels = is_jpeg ? 3 : 4;
	size_t stopped_at = 0;
	std::shared_ptr<uint16_t[]> codes = decode_photo(file, channels, stopped_at);
	// Some cameras pad a JPEG scan with stray bytes, and only decoding shows where the scan ends. stb_image fails at a
	// 0xff in the padding, so the padding is cut out from there and the file is decoded again.
	for (int scan = 0; scan < MAX_SCANS && !codes && is_jpeg && stbi_failure_reason() == "unknown marker"sv; scan++) {
		const size_t padding = stopped_at - 2;
		file.erase(padding, find_jpeg_marker(file, padding) - padding);
		codes = decode_photo(file, channels, stopped_at);
	}
	if (!codes)
		return {"the file is damaged or cut off"};

	std::vector<Rgb> linear(UINT16_MAX + 1);
	for (int code = 0; code <= UINT16_MAX; code++)
		for (int primary = 0; primary < 3; primary++)
			linear[code][primary] = to_float(to_linear(header.color.curves[primary], code / double{UINT16_MAX}));
	rgb.resize(3 * area(header.size));
	for (size_t index = 0; index < area(header.size); index++) {
		const uint16_t *pixel = codes.get() + channels * index;
		const float alpha = is_jpeg ? 1 : static_cast<float>(pixel[3]) / UINT16_MAX; // composited over black
		for (int primary = 0; primary < 3; primary++)
			rgb[3 * index + primary] = alpha * linear[pixel[primary]][primary];
	}
	return {};
}

Error read_png(const Path &path, Size &size, std::vector<uint8_t> &rgba)
{
	std::string file;
	if (Error error = read_file(path, INT_MAX, file))
		return error;
	if (!file.starts_with("\x89PNG") || !read_photo_size(file, size))
		return {path.string() + ": not a PNG that can be read"};
	if (size.width > MAX_SIDE || size.height > MAX_SIDE)
		return {format("%s: %dx%d is more than %d a side", path.string().c_str(), size.width, size.height, MAX_SIDE)};
	const auto *bytes = reinterpret_cast<const stbi_uc *>(file.data());
	stbi_uc *pixels =
	    stbi_load_from_memory(bytes, static_cast<int>(file.size()), &size.width, &size.height, nullptr, 4);
	if (!pixels)
		return {path.string() + ": the PNG is damaged or cut off"};
	rgba.assign(pixels, pixels + 4 * area(size));
	stbi_image_free(pixels);
	return {};
}
