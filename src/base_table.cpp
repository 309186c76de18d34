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
