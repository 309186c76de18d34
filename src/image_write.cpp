// Encodes pictures and tables as the bytes of each output format: PFM, NPY, CSV, Radiance, PNG, PPM, FITS and OpenEXR.
#include "image.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <stb/stb_image_write.h>

#if WITH_EXR
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#endif

static_assert(std::endian::native == std::endian::little, "PFM and NPY files get floats as they lie in memory");

Error format_of(const Path &path, int &format)
{
	const Strings names = split(FORMAT_NAMES);
	const std::string extension = extension_of(path);
	const int found = find_name(names, extension == "fit" ? "fits" : extension);
	if (found >= 0) {
		format = found;
		return {};
	}
	const std::string cause =
	    extension.empty() ? "there is no extension" : "unknown extension " + quoted_excerpt("." + extension);
	return {cause + ": the formats are " + join(names, ", ")};
}

bool holds_floats(int format)
{
	return format != FORMAT_PNG && format != FORMAT_PPM;
}

static size_t values_per_pixel(const Picture &picture)
{
	return picture.is_color ? 4 : 1;
}

static std::span<const float> picture_row(const Picture &picture, int row)
{
	const size_t length = values_per_pixel(picture) * picture.size.width;
	return picture.values.subspan(row * length, length);
}

template <typename T> static void append_without_alpha(std::string &bytes, std::span<const T> rgba)
{
	// Copying whole pixels is faster than copying three components. Each alpha is overwritten by the next red.
	const size_t start = bytes.size(), end = start + rgba.size_bytes() / 4 * 3;
	bytes.resize(end + sizeof(T));
	char *output = &bytes[start];
	for (size_t at = 0; at < rgba.size(); at += 4) {
		memcpy(output, &rgba[at], 4 * sizeof(T));
		output += 3 * sizeof(T);
	}
	bytes.resize(end);
}

// ---- Raw floats and text ----

static void append_float_rows(std::string &bytes, const Picture &picture, bool bottom_first)
{
	bytes.reserve(bytes.size() + (area(picture.size) * (picture.is_color ? 3 : 1) + 1) * sizeof(float));
	for (int row = 0; row < picture.size.height; row++) {
		const std::span<const float> values = picture_row(picture, bottom_first ? picture.size.height - 1 - row : row);
		if (picture.is_color)
			append_without_alpha(bytes, values);
		else
			bytes.append(reinterpret_cast<const char *>(values.data()), values.size_bytes());
	}
}

// The scale of -1 means little-endian.
static std::string encode_pfm(const Picture &picture)
{
	std::string bytes =
	    format("%s\n%d %d\n-1.0\n", picture.is_color ? "PF" : "Pf", picture.size.width, picture.size.height);
	append_float_rows(bytes, picture, true);
	return bytes;
}

static std::string encode_npy(const Picture &picture)
{
	constexpr char HEADER_LENGTH = 118; // starts the data at byte 128, since the format aligns it to 64
	std::string header = format("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d%s), }", picture.size.height,
	                            picture.size.width, picture.is_color ? ", 3" : "");
	header.resize(HEADER_LENGTH - 1, ' ');
	const std::string version_and_length = {1, 0, HEADER_LENGTH, 0};
	std::string bytes = "\x93NUMPY" + version_and_length + header + "\n";
	append_float_rows(bytes, picture, false);
	return bytes;
}

static std::string encode_csv(const Picture &picture)
{
	std::string text;
	for (int row = 0; row < picture.size.height; row++) {
		const std::span<const float> values = picture_row(picture, row);
		for (size_t index = 0; index < values.size(); index++) {
			if (picture.is_color && index % 4 == 3)
				continue;
			char digits[32];
			if (std::isnan(values[index]))
				text += "nan"; // never "-nan"
			else
				text.append(digits, std::to_chars(digits, std::end(digits), values[index]).ptr);
			text += ',';
		}
		text.back() = '\n';
	}
	return text;
}

// ---- Radiance, PNG and PPM ----

static void append_from_stb(void *output, void *bytes, int count)
{
	static_cast<std::string *>(output)->append(static_cast<const char *>(bytes), count);
}

static std::string encode_hdr(const Picture &picture)
{
	constexpr float MAX_RGBE = 1e38f; // RGBE has no sign, no NaN and no infinity
	std::vector<float> rgb(3 * area(picture.size));
	for (size_t index = 0; index < rgb.size(); index++) {
		const float value = picture.values[index / 3 * 4 + index % 3];
		rgb[index] = value > 0 ? std::min(value, MAX_RGBE) : 0;
	}
	std::string bytes;
	stbi_write_hdr_to_func(append_from_stb, &bytes, picture.size.width, picture.size.height, 3, rgb.data());
	return bytes;
}

// Colour is opaque. A data channel keeps its alpha, which is 0 where it has no value.
static std::string encode_png(const Picture &picture)
{
	const auto [width, height] = picture.size;
	std::string bytes;
	if (picture.is_color) {
		std::string rgb;
		append_without_alpha(rgb, picture.rgba.first(4 * area(picture.size)));
		stbi_write_png_to_func(append_from_stb, &bytes, width, height, 3, rgb.data(), 0);
	} else {
		stbi_write_png_to_func(append_from_stb, &bytes, width, height, 4, picture.rgba.data(), 0);
	}
	if (bytes.empty())
		die(format("out of memory for a %dx%d PNG", width, height));
	// Without an sRGB chunk, a viewer may take the colours to be in its screen's own space.
	constexpr size_t END_OF_IHDR = 33;
	constexpr std::string_view SRGB_CHUNK = {"\0\0\0\1sRGB\0\xae\xce\x1c\xe9", 13};
	bytes.insert(END_OF_IHDR, SRGB_CHUNK);
	return bytes;
}

static std::string encode_ppm(const Picture &picture)
{
	std::string bytes = format("P6\n%d %d\n255\n", picture.size.width, picture.size.height);
	append_without_alpha(bytes, picture.rgba.first(4 * area(picture.size)));
	return bytes;
}

static std::string encode_ppm16(const Picture &picture)
{
	std::string bytes = format("P6\n%d %d\n65535\n", picture.size.width, picture.size.height);
	bytes.reserve(bytes.size() + 6 * area(picture.size));
	for (size_t at = 0; at < 4 * area(picture.size); at++) {
		if (at % 4 == 3) // alpha
			continue;
		const int level = picture.values.empty() ? 65535 / 255 * picture.rgba[at]
		                                         : round_to_int(65535 * std::clamp(picture.values[at], 0.0f, 1.0f));
		bytes += {static_cast<char>(level >> 8), static_cast<char>(level)};
	}
	return bytes;
}

// ---- FITS, to version 4.0 of its standard ----

constexpr size_t FITS_CARD_BYTES = 80, FITS_BLOCK_BYTES = 2880, FITS_KEYWORD_BYTES = 8;

// A real number always has a decimal point, or readers would take it for an integer.
FitsValue::FitsValue(double value) : text(uppercase(number_text(value)))
{
	if (text.find('.') == std::string::npos)
		text.insert(std::min(text.find('E'), text.size()), ".0");
}

static size_t round_up_to_fits_block(size_t bytes)
{
	return (bytes + FITS_BLOCK_BYTES - 1) / FITS_BLOCK_BYTES * FITS_BLOCK_BYTES;
}

// A comment that does not fit is left out.
static void append_fits_line(std::string &header, std::string line, const std::string &comment = "")
{
	if (!comment.empty() && line.size() + strlen(" / ") + comment.size() <= FITS_CARD_BYTES)
		line += " / " + comment;
	line.resize(FITS_CARD_BYTES, ' ');
	header += line;
}

// A header holds only printable ASCII. Readers also drop a trailing space, take & to mean that the text continues, and
// disagree about doubled quotes.
static std::string percent_encode(std::string_view text)
{
	std::string encoded;
	for (size_t at = 0; at < text.size(); at++) {
		const unsigned char c = text[at];
		const bool is_safe = c >= ' ' && c <= '~' && !strchr("%&'", c) && (c != ' ' || at + 1 < text.size());
		encoded += is_safe ? std::string(1, text[at]) : format("%%%02X", c);
	}
	return encoded;
}

// A long name follows ESO's HIERARCH convention, and a long string goes on in CONTINUE cards.
static void append_fits_card(std::string &header, const FitsCard &card)
{
	if (card.name.empty())
		return append_fits_line(header, "COMMENT " + card.comment);
	std::string start =
	    format(card.name.size() <= FITS_KEYWORD_BYTES ? "%-8s= " : "HIERARCH %s = ", uppercase(card.name).c_str());
	if (!card.value.is_string)
		return append_fits_line(header, start + format("%20s", card.value.text.c_str()), card.comment);
	std::string rest = percent_encode(card.value.text);
	while (start.size() + rest.size() + strlen("''") > FITS_CARD_BYTES) {
		const size_t room = FITS_CARD_BYTES - start.size() - strlen("'&'");
		append_fits_line(header, start + "'" + rest.substr(0, room) + "&'");
		rest.erase(0, room);
		start = "CONTINUE  ";
	}
	append_fits_line(header, start + format("'%-8s'", rest.c_str()), card.comment);
}

// `structure` has the mandatory cards, which must come first.
static std::string encode_fits_header(std::vector<FitsCard> structure, const std::vector<FitsCard> &metadata)
{
	if (structure[0].name == "SIMPLE")
		structure.insert(structure.end(), {{"EXTEND", true},
		                                   {"LONGSTRN", "OGIP 1.0", "long text goes on in CONTINUE cards"},
		                                   {"CREATOR", "isco " VERSION}});
	std::string header;
	for (const FitsCard &card : structure)
		append_fits_card(header, card);
	for (const FitsCard &card : metadata)
		append_fits_card(header, card);
	append_fits_line(header, "END");
	header.resize(round_up_to_fits_block(header.size()), ' ');
	return header;
}

static void store_big_endian(char *output, float value)
{
	const uint32_t swapped = __builtin_bswap32(std::bit_cast<uint32_t>(value));
	memcpy(output, &swapped, sizeof swapped);
}

// FITS stores each colour as a plane, and starts at the bottom row.
static std::string encode_fits_image(const Picture &picture, bool is_extension)
{
	const int planes = picture.is_color ? 3 : 1;
	std::vector<FitsCard> cards = {is_extension ? FitsCard{"XTENSION", "IMAGE"} : FitsCard{"SIMPLE", true},
	                               {"BITPIX", -32}, // 32-bit floats
	                               {"NAXIS", picture.is_color ? 3 : 2},
	                               {"NAXIS1", picture.size.width},
	                               {"NAXIS2", picture.size.height}};
	if (picture.is_color)
		cards.push_back({"NAXIS3", planes, "red, green, blue: linear Rec. 709"});
	if (is_extension)
		cards.insert(cards.end(), {{"PCOUNT", 0}, {"GCOUNT", 1}});
	std::string bytes = encode_fits_header(cards, picture.header);
	size_t at = bytes.size();
	bytes.resize(at + round_up_to_fits_block(area(picture.size) * planes * sizeof(float)));
	for (int plane = 0; plane < planes; plane++) {
		for (int row = picture.size.height - 1; row >= 0; row--) {
			const std::span<const float> values = picture_row(picture, row);
			for (size_t index = plane; index < values.size(); index += values_per_pixel(picture)) {
				store_big_endian(&bytes[at], values[index]);
				at += sizeof(float);
			}
		}
	}
	return bytes;
}

std::string encode_fits_extension(const Picture &picture)
{
	return encode_fits_image(picture, true);
}

// The metadata goes in an empty primary unit, and the table in a binary extension.
std::string encode_fits_table(const Picture &table, const Strings &columns)
{
	const auto [width, height] = table.size;
	std::vector<FitsCard> cards = {{"XTENSION", "BINTABLE"}, {"BITPIX", 8}, {"NAXIS", 2},  {"NAXIS1", 4 * width},
	                               {"NAXIS2", height},       {"PCOUNT", 0}, {"GCOUNT", 1}, {"TFIELDS", width}};
	for (int column = 1; column <= width; column++) {
		cards.push_back({format("TTYPE%d", column), columns[column - 1]});
		cards.push_back({format("TFORM%d", column), "E"}); // a 32-bit float
	}
	std::string data(round_up_to_fits_block(table.values.size_bytes()), 0);
	for (size_t index = 0; index < table.values.size(); index++)
		store_big_endian(&data[index * sizeof(float)], table.values[index]);
	return encode_fits_header({{"SIMPLE", true}, {"BITPIX", -32}, {"NAXIS", 0}}, table.header) +
	       encode_fits_header(cards, {}) + data;
}

// ---- OpenEXR, in a build that has the library ----

#if WITH_EXR
static std::string encode_exr(const Picture &picture)
{
	Imf::Header header(picture.size.width, picture.size.height);
	Imf::FrameBuffer slices;
	const Strings names = split(picture.is_color ? "R G B" : "Y");
	for (size_t index = 0; index < names.size(); index++) {
		header.channels().insert(names[index], Imf::Channel(Imf::FLOAT));
		slices.insert(names[index], Imf::Slice::Make(Imf::FLOAT, &picture.values[index], header.dataWindow(),
		                                             values_per_pixel(picture) * sizeof(float)));
	}
	Imf::StdOSStream stream;
	{
		Imf::OutputFile file(stream, header); // its destructor writes the table of scanline offsets
		file.setFrameBuffer(slices);
		file.writePixels(picture.size.height);
	}
	return stream.str();
}
#else
static std::string encode_exr(const Picture &)
{
	die(NO_EXR_OUTPUT);
}
#endif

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
		return encode_fits_image(picture, false);
	case FORMAT_HDR:
		return encode_hdr(picture);
	case FORMAT_PNG:
		return encode_png(picture);
	case FORMAT_EXR:
		return encode_exr(picture);
	default:
		return picture.is_16_bit ? encode_ppm16(picture) : encode_ppm(picture);
	}
}
