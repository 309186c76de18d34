// Pictures as FITS files.
#include "image_codecs.h"

#include <bit>
#include <cstring>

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

static std::string make_header(const Picture &picture, int planes)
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
	for (const auto &[name, value, comment] : picture.header)
		if (name.empty())
			add_card(header, "COMMENT " + comment);
		else if (const std::string *text = std::get_if<std::string>(&value))
			add_text(header, name, *text, comment);
		else if (const int *whole = std::get_if<int>(&value))
			add_value(header, name, std::to_string(*whole), comment);
		else
			add_real(header, name, std::get<double>(value), comment);
	add_card(header, "END");
	header.resize(whole_blocks(header.size()), ' ');
	return header;
}

// FITS is big-endian, keeps each colour as a plane, and starts at the bottom row.
std::string encode_fits(const Picture &picture)
{
	int planes = picture.is_color ? 3 : 1;
	size_t stride = picture.is_color ? 4 : 1, row_length = stride * picture.size.width;
	std::string bytes = make_header(picture, planes);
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
