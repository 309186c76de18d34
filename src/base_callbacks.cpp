// Tables of text, as spreadsheets and archives save them.
#include "base.h"

constexpr size_t NOWHERE = std::string_view::npos;
constexpr int MOST_TITLE_LINES = 200;

// A quoted cell may hold the separator, and "" for a quote. A space stands for any run of blanks.
static Strings split_cells(std::string_view line, char separator)
{
	Strings cells(1);
	bool quoted = false;
	for (size_t at = 0; at < line.size(); at++) {
		char c = separator == ' ' && line[at] == '\t' ? ' ' : line[at];
		if (c == '"' && (quoted ? line.substr(at + 1, 1) != "\"" : trim(cells.back()).empty()))
			quoted = !quoted;
		else if (c != separator || quoted)
			cells.back() += line[at += quoted && c == '"'];
		else if (separator != ' ' || !cells.back().empty())
			cells.emplace_back();
	}
	for (std::string &cell : cells)
		cell = std::string(trim(cell));
	return cells;
}

// Some programs write the header as a comment.
static bool take_header(std::string_view line, Table &table)
{
	for (char separator : {',', ';', '\t', '|', ' '}) {
		Strings names = split_cells(trim(line).starts_with('#') ? trim(trim(line).substr(1)) : line, separator);
		if (table.is_header(names)) {
			table.separator = separator;
			table.names = names;
			return true;
		}
	}
	return false;
}

// A line of dashes may follow the header, with a line of units before it.
static bool is_rule(std::string_view line)
{
	return line.find("--") != NOWHERE && line.find_first_not_of("-+|,; \t") == NOWHERE;
}

static bool has_open_quote(std::string_view line, char separator)
{
	return std::ranges::count(line, '"') % 2 == 1 && (line.starts_with('"') || line.find({&separator, 1}) != NOWHERE) &&
	       split_cells(std::string(line) + separator, separator).size() == split_cells(line, separator).size();
}

static Error read_row(std::string_view line, const Table &table, const RowReader &read)
{
	Strings cells = split_cells(line, table.separator);
	while (!cells.empty() && cells.back().empty())
		cells.pop_back();
	if (cells.size() > table.names.size())
		return {format("it has %zu cells, and the header %zu", cells.size(), table.names.size())};
	if (cells.empty())
		return {};
	cells.resize(table.names.size());
	return read(cells);
}

Error read_table(std::string_view text, const std::string &source, Table &table, const RowReader &read)
{
	if (text.find('\0') != NOWHERE)
		return {source + ": not UTF-8 text; if it is UTF-16, save it as UTF-8"};
	text.remove_prefix(text.starts_with(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.size() : 0);
	int titles = 0, rows = 0;
	for (int number = 1; !text.empty() && titles < MOST_TITLE_LINES; number++) {
		std::string_view line = take_text_line(text), rest = text;
		bool is_comment = trim(line).starts_with('#');
		if (rows == 0 && (table.names.empty() || !is_comment) && take_header(line, table))
			continue;
		titles += table.names.empty() && !is_comment;
		if (table.names.empty() || is_comment || trim(line).empty() || is_rule(line) ||
		    (rows == 0 && is_rule(take_text_line(rest))))
			continue;
		const int first = number;
		for (; !text.empty() && number < first + MOST_TITLE_LINES && has_open_quote(line, table.separator); number++) {
			std::string_view more = take_text_line(text);
			line = {line.data(), more.data() + more.size()};
		}
		Error error =
		    has_open_quote(line, table.separator) ? Error{"the closing quote is missing"} : read_row(line, table, read);
		if (error)
			return with_context(format("%s:%d", source.c_str(), first), error);
		rows++;
	}
	return table.names.empty() ? Error{source + ": there is no header with " + table.header_needs} : Error{};
}

std::string table_number(const Table &table, const std::string &cell)
{
	return table.separator == ',' ? cell : replace_all(cell, ",", ".");
}

constexpr std::string_view NO_BREAK_SPACE = "\u00a0";

Error read_lines(std::string_view text, const std::string &source, const LineCallback &read)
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
