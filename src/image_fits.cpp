// Pictures as FITS files.
#include "image_codecs.h"

#include <bit>
#include <cstring>

constexpr size_t CARD_BYTES = 80, BLOCK_BYTES = 2880, KEYWORD_BYTES = 8;

static size_t whole_blocks(size_t bytes)
{
	return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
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

static std::string header_of(const std::vector<FitsCard> &cards)
{
	std::string header;
	for (const auto &[name, value, comment] : cards)
		if (name.empty())
			add_card(header, "COMMENT " + comment);
		else if (const std::string *text = std::get_if<std::string>(&value))
			add_text(header, name, *text, comment);
		else if (const int *whole = std::get_if<int>(&value))
			add_value(header, name, std::to_string(*whole), comment);
		else if (const bool *truth = std::get_if<bool>(&value))
			add_value(header, name, *truth ? "T" : "F", comment);
		else
			add_real(header, name, std::get<double>(value), comment);
	add_card(header, "END");
	header.resize(whole_blocks(header.size()), ' ');
	return header;
}

static std::string primary_header(std::vector<FitsCard> cards, const std::vector<FitsCard> &own)
{
	cards.insert(cards.begin(), {{"SIMPLE", true}, {"BITPIX", -32}});
	cards.insert(cards.end(),
	             {{"LONGSTRN", "OGIP 1.0", "long text goes on in CONTINUE cards"}, {"CREATOR", "isco " VERSION}});
	cards.insert(cards.end(), own.begin(), own.end());
	return header_of(cards);
}

static void put_big_endian(char *to, float value)
{
	uint32_t swapped = __builtin_bswap32(std::bit_cast<uint32_t>(value));
	memcpy(to, &swapped, sizeof swapped);
}

// FITS keeps each colour as a plane, and starts at the bottom row.
std::string encode_fits(const Picture &picture)
{
	int planes = picture.is_color ? 3 : 1;
	size_t stride = picture.is_color ? 4 : 1, row_length = stride * picture.size.width;
	std::vector<FitsCard> shape = {
	    {"NAXIS", picture.is_color ? 3 : 2}, {"NAXIS1", picture.size.width}, {"NAXIS2", picture.size.height}};
	if (picture.is_color)
		shape.push_back({"NAXIS3", planes, "red, green, blue: linear Rec. 709"});
	std::string bytes = primary_header(shape, picture.header);
	size_t at = bytes.size();
	bytes.resize(at + whole_blocks(area(picture.size) * planes * sizeof(float)));
	for (int plane = 0; plane < planes; plane++)
		for (int row = picture.size.height - 1; row >= 0; row--)
			for (size_t index = plane; index < row_length; index += stride, at += sizeof(float))
				put_big_endian(&bytes[at], picture.values[row * row_length + index]);
	return bytes;
}

std::string encode_fits_table(const Picture &table, const Strings &columns)
{
	auto [width, height] = table.size;
	std::vector<FitsCard> cards = {{"XTENSION", "BINTABLE"}, {"BITPIX", 8}, {"NAXIS", 2},  {"NAXIS1", 4 * width},
	                               {"NAXIS2", height},       {"PCOUNT", 0}, {"GCOUNT", 1}, {"TFIELDS", width}};
	for (int column = 1; column <= width; column++)
		cards.insert(cards.end(), {{format("TTYPE%d", column), columns[column - 1]}, {format("TFORM%d", column), "E"}});
	std::string data(whole_blocks(table.values.size_bytes()), 0);
	for (size_t index = 0; index < table.values.size(); index++)
		put_big_endian(&data[index * sizeof(float)], table.values[index]);
	return primary_header({{"NAXIS", 0}, {"EXTEND", true}}, table.header) + header_of(cards) + data;
}
