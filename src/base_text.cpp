// Text as people type it: lines, words, numbers and names.
#include "base.h"

#include <bit>
#include <charconv>
#include <numeric>

constexpr std::string_view NO_BREAK_SPACE = "\u00a0", MINUS_SIGN = "\u2212";
constexpr std::string_view BLANKS = " \t\r\n\f\v";
constexpr size_t NOWHERE = std::string_view::npos;

std::string_view take_text_line(std::string_view &text)
{
	std::string_view line = text.substr(0, text.find_first_of("\r\n"));
	text.remove_prefix(std::min(line.size() + (text.substr(line.size(), 2) == "\r\n" ? 2 : 1), text.size()));
	return line;
}

Error read_lines(std::string_view text, const std::string &source, const LineReader &read)
{
	if (text.find('\0') != NOWHERE)
		return {source + ": not UTF-8 text; if it is UTF-16, save it as UTF-8"};
	for (int number = 1; !text.empty(); number++) {
		if (text.starts_with(BYTE_ORDER_MARK))
			text.remove_prefix(BYTE_ORDER_MARK.size());
		std::string_view line = trim(take_text_line(text));
		if (!line.empty() && line[0] != '#')
			if (Error error = read(line, number))
				return with_context(format("%s:%d", source.c_str(), number), error);
	}
	return {};
}

std::string_view trim(std::string_view text)
{
	for (size_t before = NOWHERE; text.size() != before;) {
		before = text.size();
		text.remove_prefix(std::min(text.find_first_not_of(BLANKS), text.size()));
		text = text.substr(0, text.find_last_not_of(BLANKS) + 1);
		if (text.starts_with(NO_BREAK_SPACE))
			text.remove_prefix(NO_BREAK_SPACE.size());
		if (text.ends_with(NO_BREAK_SPACE))
			text.remove_suffix(NO_BREAK_SPACE.size());
	}
	return text;
}

// An apostrophe within a word starts none.
size_t past_quotes(std::string_view text, size_t start)
{
	if ((text[start] != '"' && text[start] != '\'') ||
	    (start > 0 && std::string_view(" \t,;=:\xa0").find(text[start - 1]) == NOWHERE))
		return start;
	for (size_t at = start + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1)
		if (text[at] == text[start])
			return at;
	return start;
}

size_t comment_start(std::string_view line)
{
	size_t at = 0;
	while (at < line.size() && line[at] != '#')
		at = past_quotes(line, at) + 1;
	return at;
}

size_t comment_start_in_prose(std::string_view text)
{
	if (!text.empty() && past_quotes(text, 0) > 0)
		return comment_start(text);
	return std::min(replace_all(" " + std::string(text) + " ", "\t", " ").find(" # "), text.size());
}

std::string_view strip_comment(std::string_view line)
{
	return trim(line.substr(0, line.find('#')));
}

Strings split(std::string_view text, std::string_view separators)
{
	std::string plain = replace_all(std::string(text), NO_BREAK_SPACE, " ");
	Strings words;
	for (size_t start = plain.find_first_not_of(separators); start != NOWHERE;) {
		size_t end = plain.find_first_of(separators, start);
		words.push_back(plain.substr(start, end - start));
		start = plain.find_first_not_of(separators, end);
	}
	return words;
}

Strings split_values(std::string_view text)
{
	std::string plain = replace_all(std::string(text.substr(0, comment_start(text))), NO_BREAK_SPACE, " ");
	Strings values;
	for (size_t start = 0, end = 0; (start = plain.find_first_not_of(" \t,;", end)) != NOWHERE;) {
		if (end = past_quotes(plain, start); end > start) {
			values.push_back(plain.substr(start, ++end - start));
			continue;
		}
		for (end = start + 1; end < plain.size() && std::string_view(" \t;").find(plain[end]) == NOWHERE &&
		                      past_quotes(plain, end) == end;)
			end++;
		Strings parts = split(plain.substr(start, end - start), ",");
		bool decimal = parts.size() == 2 && looks_numeric(parts[0]) && looks_numeric(parts[1]);
		std::ranges::copy(decimal ? Strings{join(parts, ",")} : parts, std::back_inserter(values));
	}
	return values;
}

bool looks_numeric(std::string_view word)
{
	std::string plain = replace_all(std::string(word), MINUS_SIGN, "-");
	return plain.find_first_of("0123456789.+-") == 0 && plain.find_first_not_of("0123456789.,+-eE") == NOWHERE;
}

std::string join(std::span<const std::string> words, std::string_view separator)
{
	std::string text;
	for (const std::string &word : words)
		text.append(&word == words.data() ? "" : separator).append(word);
	return text;
}

bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

std::string lowercase(std::string_view text)
{
	std::string lower(text);
	std::ranges::transform(lower, lower.begin(), [](char c) { return is_letter(c) ? c | 0x20 : c; });
	return lower;
}

std::string uppercase(std::string_view text)
{
	std::string upper(text);
	std::ranges::transform(upper, upper.begin(), [](char c) { return is_letter(c) ? c & ~0x20 : c; });
	return upper;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to)
{
	for (size_t at = text.find(from); at != NOWHERE; at = text.find(from, at + to.size()))
		text.replace(at, from.size(), to);
	return text;
}

std::u32string code_points(std::string_view utf8)
{
	std::u32string points;
	for (unsigned char byte : utf8) {
		int ones = std::countl_one(byte);
		if (ones == 1 && !points.empty())
			points.back() = points.back() << 6 | (byte & 0x3f);
		else
			points.push_back(byte & 0x7f >> ones);
	}
	return points;
}

std::string quote(const std::string &value, bool always)
{
	if (!always && !value.empty() && value[0] != '\'' && trim(value) == value &&
	    value.find_first_of("#\"\n\r") == NOWHERE)
		return value;
	std::string escaped = replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
	return '"' + replace_all(replace_all(escaped, "\n", "\\n"), "\r", "\\r") + '"';
}

Error unquote(std::string_view rest_of_line, std::string &value)
{
	std::string_view text = trim(rest_of_line);
	if (!text.starts_with('"') && !text.starts_with('\'')) {
		value = strip_comment(text);
		return {};
	}
	value.clear();
	for (size_t at = 1; at < text.size(); at++) {
		if (text[at] == text[0])
			return strip_comment(text.substr(at + 1)).empty() ? Error{} : Error{"text after the closing quote"};
		bool escape = text[at] == '\\' && at + 1 < text.size();
		size_t which = escape ? std::string_view("\"\\nr").find(text[at + 1]) : NOWHERE;
		value += which == NOWHERE ? text[at] : "\"\\\n\r"[which];
		at += which == NOWHERE ? 0 : 1;
	}
	return {"the closing quote is missing"};
}

std::string quoted_excerpt(std::string_view text)
{
	constexpr size_t LONGEST = 48;
	size_t length = std::min(text.size(), LONGEST);
	while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) // not inside a UTF-8 character
		length--;
	return format("'%s%s'", std::string(text.substr(0, length)).c_str(), length < text.size() ? "..." : "");
}

static bool read_number(std::string_view text, double &number)
{
	std::string plain = replace_all(std::string(trim(text)), MINUS_SIGN, "-");
	char *end = nullptr;
	number = strtod(plain.c_str(), &end);
	return !plain.empty() && !*end && plain.find_first_not_of("0123456789.+-eE") == NOWHERE && std::isfinite(number);
}

Error parse_number(std::string_view text, double least, double most, double &number)
{
	double value = 0;
	if (read_number(text, value) && value >= least && value <= most) {
		number = value;
		return {};
	}
	std::string range = format("from %.10g to %.10g", least, most);
	if (read_number(text, value))
		return {quoted_excerpt(text) + " is out of range: it must be " + range};
	if (read_number(replace_all(std::string(text), ",", "."), value))
		return {quoted_excerpt(text) + " has a comma: write a decimal point, and no thousands separator"};
	return {quoted_excerpt(text) + " is not a number" + (std::isfinite(most) ? " " + range : "")};
}

Error parse_integer(std::string_view text, int least, int most, int &integer)
{
	double number = 0;
	if (Error error = parse_number(text, least, most, number))
		return error;
	if (number != std::floor(number))
		return {quoted_excerpt(text) + format(" is not a whole number from %d to %d", least, most)};
	integer = round_to_int(number);
	return {};
}

std::string number_text(double number)
{
	char text[64];
	bool plain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e10);
	auto style = plain ? std::chars_format::fixed : std::chars_format::scientific;
	return {text, std::to_chars(text, std::end(text), number + 0.0, style).ptr}; // adding 0 turns -0 into 0
}

double rounded(double number, int digits)
{
	return strtod(format("%.*g", digits, number).c_str(), nullptr);
}

std::string canonical_name(std::string_view name)
{
	return join(split(lowercase(name), " \t\f\v_-"), "-");
}

int find_name(const Strings &names, std::string_view name)
{
	std::string wanted = canonical_name(name);
	for (int index = 0; index < std::ssize(names); index++)
		if (canonical_name(names[index]) == wanted)
			return index;
	return -1;
}

// Levenshtein's distance, with a swap of neighbours as one slip.
int typing_slips(std::string_view a, std::string_view b)
{
	std::vector<int> row(b.size() + 1), above, two_above;
	std::iota(row.begin(), row.end(), 0);
	for (size_t i = 1; i <= a.size(); i++) {
		two_above = above;
		above = row;
		row[0]++;
		for (size_t j = 1; j <= b.size(); j++) {
			row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = std::min(row[j], two_above[j - 2] + 1);
		}
	}
	return row.back();
}

std::string closest_name(const Strings &names, std::string_view name)
{
	std::string typed = canonical_name(name.substr(0, 64));
	auto remoteness = [&](const std::string &known) {
		int slips = typing_slips(typed, known);
		bool part_of_it = typed.size() > 2 && known.find(typed) != NOWHERE;
		return part_of_it ? 1 + slips / 100.0 : slips;
	};
	return names.empty() ? "" : *std::ranges::min_element(names, {}, remoteness);
}

Error unknown_name(const std::string &kind, const Strings &names, std::string_view name)
{
	return {"unknown " + kind + " " + quoted_excerpt(name) + "; the closest is '" + closest_name(names, name) + "'"};
}
