#include "fits.h"

#include "kerr.h"
#include "scene_file.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

constexpr size_t CARD_BYTES = 80, BLOCK_BYTES = 2880, KEYWORD_BYTES = 8;

static size_t whole_blocks(size_t bytes)
{
	return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

static std::string uppercase(std::string text)
{
	std::ranges::transform(text, text.begin(), [](unsigned char c) { return toupper(c); });
	return text;
}

static void add_card(std::string &header, std::string card, const std::string &comment = "")
{
	if (!comment.empty() && card.size() + 3 + comment.size() <= CARD_BYTES)
		card += " / " + comment;
	card.resize(CARD_BYTES, ' ');
	header += card;
}

// A name too long for a keyword follows ESO's HIERARCH convention.
static std::string card_start(const std::string &name)
{
	return format(name.size() <= KEYWORD_BYTES ? "%-8s= " : "HIERARCH %s = ", uppercase(name).c_str());
}

static void add_value(std::string &header, const std::string &name, const std::string &value,
                      const std::string &comment = "")
{
	add_card(header, card_start(name) + format("%20s", value.c_str()), comment);
}

static void add_real(std::string &header, const std::string &name, double value, const std::string &comment = "")
{
	std::string text = uppercase(number_text(value));
	if (text.find('.') == std::string::npos)
		text.insert(std::min(text.find('E'), text.size()), ".0");
	add_value(header, name, text, comment);
}

// A header holds printable ASCII alone. Readers also drop a last space, take & to mean that more follows, and
// disagree about doubled quotes.
static std::string percent_encoded(std::string_view text)
{
	std::string encoded;
	for (size_t at = 0; at < text.size(); at++) {
		unsigned char c = text[at];
		bool plain = c >= ' ' && c <= '~' && !strchr("%&'", c) && (c != ' ' || at + 1 < text.size());
		encoded += plain ? std::string(1, text[at]) : format("%%%02X", c);
	}
	return encoded;
}

static void add_text(std::string &header, const std::string &name, std::string_view text,
                     const std::string &comment = "")
{
	std::string start = card_start(name), rest = percent_encoded(text);
	while (start.size() + rest.size() + strlen("''") > CARD_BYTES) {
		size_t room = CARD_BYTES - start.size() - strlen("'&'");
		add_card(header, start + "'" + rest.substr(0, room) + "&'");
		rest.erase(0, room);
		start = "CONTINUE  ";
	}
	add_card(header, start + format("'%-8s'", rest.c_str()), comment);
}

static void add_axis(std::string &header, int axis, const char *type, const char *unit, double centre, double step)
{
	add_text(header, format("CTYPE%d", axis), type);
	add_text(header, format("CUNIT%d", axis), unit);
	add_real(header, format("CRPIX%d", axis), centre);
	add_real(header, format("CRVAL%d", axis), 0);
	add_real(header, format("CDELT%d", axis), step);
}

// A pinhole camera is the gnomonic projection, about the direction in which it looks.
static void add_axes(std::string &header, Size size, int planes, double fov)
{
	constexpr double DEGREE = std::numbers::pi / 180;
	double step = 2 * std::tan(fov / 2 * DEGREE) / size.height / DEGREE;
	add_card(header, "COMMENT Axes 1 and 2 are angles to the right of and above the camera's axis.");
	add_axis(header, 1, "OFLN-TAN", "deg", (size.width + 1) / 2.0, step);
	add_axis(header, 2, "OFLT-TAN", "deg", (size.height + 1) / 2.0, step);
	if (planes > 1)
		add_axis(header, 3, "RGB", "", 1, 1);
}

static void add_scene(std::string &header, const Scene &scene)
{
	const Settings &settings = scene.settings;
	add_card(header, "COMMENT The scene. Text is percent-encoded, as in a URL.");
	for (const Setting &setting : all_settings()) {
		if (setting.number)
			add_real(header, setting.name, settings.*setting.number, setting.help);
		else if (setting.kind == Kind::INTEGER)
			add_value(header, setting.name, setting_text(settings, setting), setting.help);
		else
			add_text(header, setting.name, setting_text(settings, setting), setting.help);
	}
	add_value(header, "NSPHERES", std::to_string(scene.spheres.size()), "each as a line of a scene file");
	int count = 0;
	for (const std::string &line : split(scene_text(scene), "\n"))
		if (line.starts_with("sphere "))
			add_text(header, format("SPH%d", ++count), line);
}

static std::string make_header(const Picture &picture, int planes, const Scene &scene)
{
	std::string header;
	add_value(header, "SIMPLE", "T");
	add_value(header, "BITPIX", "-32");
	add_value(header, "NAXIS", planes > 1 ? "3" : "2");
	add_value(header, "NAXIS1", std::to_string(picture.size.width));
	add_value(header, "NAXIS2", std::to_string(picture.size.height));
	if (planes > 1)
		add_value(header, "NAXIS3", std::to_string(planes), "red, green, blue: linear Rec. 709");
	add_text(header, "LONGSTRN", "OGIP 1.0", "long text goes on in CONTINUE cards");
	add_text(header, "CREATOR", "isco " VERSION);
	add_text(header, "CHANNEL", split(CHANNEL_NAMES)[picture.channel]);
	add_text(header, "BUNIT", CHANNEL_UNITS[picture.channel]);
	add_real(header, "RS_M", metres_per_rs(scene.settings), "[m] r_s, the Schwarzschild radius");
	add_real(header, "RS_S", metres_per_rs(scene.settings) / LIGHT_METRES_PER_SECOND, "[s] r_s/c");
	add_axes(header, picture.size, planes, scene.settings.fov);
	add_scene(header, scene);
	add_card(header, "END");
	header.resize(whole_blocks(header.size()), ' ');
	return header;
}

// FITS is big-endian, keeps each colour as a plane, and starts at the bottom row.
std::string encode_fits(const Picture &picture, const Scene &scene)
{
	int planes = picture.channel == CHANNEL_COLOR ? 3 : 1;
	size_t stride = picture.channel == CHANNEL_COLOR ? 4 : 1, row_length = stride * picture.size.width;
	std::string bytes = make_header(picture, planes, scene);
	size_t at = bytes.size();
	bytes.resize(at + whole_blocks(area(picture.size) * planes * sizeof(float)));
	for (int plane = 0; plane < planes; plane++)
		for (int row = picture.size.height - 1; row >= 0; row--)
			for (size_t index = plane; index < row_length; index += stride, at += sizeof(float)) {
				float value = picture.values[row * row_length + index];
				uint32_t swapped = __builtin_bswap32(std::bit_cast<uint32_t>(value));
				memcpy(&bytes[at], &swapped, sizeof swapped);
			}
	return bytes;
}
