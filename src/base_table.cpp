// The reader of text tables, which serves --table and star catalogues.
//
// A table is any titles and comments, a header, any rows of units, perhaps a rule (a line of dashes), and then the
// data. The header decides the separator. That covers what spreadsheets, pandas, R, numpy, astropy, VizieR and SIMBAD
// write. A line that may be data is read, refused, or named in the notice.
#include "base.h"

constexpr size_t NOT_FOUND = std::string_view::npos;
constexpr std::string_view SEPARATORS = "\t,;| "; // in order of preference; a space stands for any run of blanks
constexpr std::string_view DIGITS = "0123456789", RULE_CHARACTERS = "-=+|,;: \t";
constexpr const char *INDEX_NAMES = "index level-0 x ...1 # rownames"; // headings of a column that only numbers rows
constexpr const char *UNIT_NAMES = "deg degree degrees rad radian radians h hr hour hours hourangle h:m:s d:m:s hms "
                                   "dms mag k kelvin r-s a/m s hz pc uas msun";
constexpr std::string_view MISSING_VALUES[] = {"na", "nan", "n/a", "<na>", "null", "--", "---", "-", "~"};

// ---- Lines and cells ----

static Error tokenize_row(std::string_view text, char separator, std::vector<Token> &cells,
                          std::string_view *rest = nullptr)
{
	const Syntax delimited = {.separators = {&separator, 1}, .quoting = Quoting::CSV, .keeps_empty = true};
	return tokenize(text, separator == ' ' ? Syntax{" \t", Quoting::CSV} : delimited, cells, rest);
}

// Returns no cells if the quotes are malformed.
static std::vector<Token> split_row(std::string_view line, char separator)
{
	std::vector<Token> cells;
	return tokenize_row(line, separator, cells) ? std::vector<Token>() : cells;
}

static bool holds_number(const Token &cell)
{
	return cell.text.find_first_of(DIGITS) != NOT_FOUND && looks_numeric(replace_all(cell.text, " ", ""));
}

static bool is_missing(const Token &cell)
{
	return cell.text.empty() || (!cell.quoted && std::ranges::count(MISSING_VALUES, lowercase(cell.text)) > 0);
}

// Matches #N/A, #DIV/0!, #NAME? and the like, their translations, and the ##### of a column that is too narrow.
static bool is_spreadsheet_error(const std::string &text)
{
	if (!text.starts_with('#') || text != uppercase(text) || text.find(' ') != NOT_FOUND)
		return false;
	return text.ends_with('!') || text.ends_with('?') || text.starts_with("#N/") || text == "#NV" ||
	       (text.size() > 1 && text.find_first_not_of('#') == NOT_FOUND);
}

static bool starts_with_hash(std::string_view line)
{
	return trim(line).starts_with('#');
}

// A line of separators is not blank: it is a row of empty cells.
static bool is_blank(std::string_view line, char separator)
{
	return trim(line).empty() && (separator == ' ' || line.find(separator) == NOT_FOUND);
}

// A rule is a line of dashes or equals signs, or the fence at the end of a table that was copied from Markdown.
static bool is_rule(std::string_view line)
{
	if (line.find_first_not_of(RULE_CHARACTERS) != NOT_FOUND)
		return line == "```";
	return line.find("---") != NOT_FOUND || line.find("===") != NOT_FOUND;
}

// Returns the line that is `distance` lines ahead. The reader is passed by value, so the caller's does not move.
static std::string_view peek_line(LineReader lines, int distance = 1)
{
	while (distance-- > 0)
		take_line(lines);
	return lines.line;
}

// ---- The header ----

static std::vector<Token> split_header_row(std::string_view line, char separator)
{
	return split_row(starts_with_hash(line) ? line.substr(line.find('#') + 1) : line, separator);
}

static std::string_view strip_brackets(std::string_view text)
{
	const bool bracketed = text.find_first_of("([") == 0 && text.find_first_of(")]") == text.size() - 1;
	return bracketed ? trim(text.substr(1, text.size() - 2)) : text;
}

// Splits "distance (r_s)" into a name and a unit, and leaves out the index columns at the left.
static std::vector<TableColumn> parse_header(std::string_view line, char separator)
{
	std::vector<TableColumn> columns;
	size_t position = 0;
	for (const Token &cell : split_header_row(line, separator)) {
		const std::string_view text = cell.text;
		const size_t open = std::min(text.find_first_of("(["), text.size());
		const std::string unit(strip_brackets(text.substr(open)));
		const bool has_unit = unit.size() < text.size() - open;
		if (has_unit && open == 0 && separator == ' ' && !columns.empty()) { // the space cut a unit from its name
			columns.back().unit = unit;
			continue;
		}
		const std::string name(has_unit ? trim(text.substr(0, open)) : text);
		const bool is_index =
		    columns.empty() && (name.empty() || name.starts_with("Unnamed: ") || is_one_of(name, INDEX_NAMES));
		if (!is_index)
			columns.push_back({name, has_unit ? unit : "", position});
		position++;
	}
	return columns;
}

// Tries each line with each separator, and moves past the best header. numpy and SIMBAD start the header with #, so a
// comment that fits is taken, unless a later line fits as well before the data begins.
static HeaderMatch find_header(TableReader &table)
{
	constexpr int MAX_TITLE_LINES = 200; // a header is looked for this far past the start or a comment
	HeaderMatch best = HeaderMatch::NONE;
	int title_lines = 0; // since the last comment, including the current line
	for (LineReader lines = table.lines; !lines.rest.empty();) {
		title_lines = starts_with_hash(take_line(lines)) ? 0 : title_lines + 1;
		if (title_lines > MAX_TITLE_LINES || trim(lines.line).empty())
			continue;
		for (char separator : SEPARATORS) {
			const std::vector<TableColumn> columns = parse_header(lines.line, separator);
			const HeaderMatch match = table.match_header(columns);
			const bool best_is_comment = table.lines.number < lines.number && starts_with_hash(table.lines.line);
			if (match > best || (match == best && match != HeaderMatch::NONE && best_is_comment)) {
				best = match;
				table.columns = columns;
				table.separator = separator;
				table.lines = lines;
			}
		}
		if (best == HeaderMatch::FULL && title_lines > 0)
			break;
	}
	return best;
}

// astropy's ECSV format describes the columns in YAML comments, as "- {name: ra, unit: deg}" or with a line per key.
static void read_ecsv_units(std::string_view comments, std::vector<TableColumn> &columns)
{
	std::string name;
	std::vector<Token> words;
	while (!comments.empty()) {
		const std::string_view line = take_text_line(comments);
		if (!line.starts_with('#') || tokenize(line.substr(1), {",;\t{}:", Quoting::SCENE}, words))
			continue;
		for (size_t at = 0; at + 1 < words.size(); at++) {
			if (words[at].text == "name" || words[at].text == "- name")
				name = words[at + 1].text;
			for (TableColumn &column : columns)
				if (words[at].text == "unit" && column.name == name)
					column.unit = words[at + 1].text;
		}
	}
}

// Returns where each run of the characters `marks` starts.
static std::vector<size_t> find_runs(std::string_view line, std::string_view marks)
{
	std::vector<size_t> starts;
	for (size_t at = line.find_first_of(marks); at != NOT_FOUND;
	     at = line.find_first_of(marks, line.find_first_not_of(marks, at)))
		starts.push_back(at);
	return starts;
}

// A lone unit could be a caption in the data, so a row of units must have two, or one and only empty cells besides.
// A row of dashes also counts: it says that no column has a unit.
static bool is_units_row(std::string_view line, std::span<const Token> cells)
{
	size_t units = 0, missing = 0;
	for (const Token &cell : cells) {
		if (is_one_of(strip_brackets(cell.text), UNIT_NAMES))
			units++;
		if (is_missing(cell))
			missing++;
	}
	const bool is_dashes = line.find('-') != NOT_FOUND && line.find_first_not_of(RULE_CHARACTERS) == NOT_FOUND;
	return is_dashes || units >= 2 || (units == 1 && missing > 0 && missing + 1 == cells.size());
}

// Moves past the rows of units, and the rule, that may lie between the header and the data.
static void read_subheader(TableReader &table)
{
	// An IPAC table has a row of types under its header. Its data has no bars, but lines up between the header's.
	const Strings types = split(peek_line(table.lines), "|");
	const bool is_ipac = table.header.starts_with('|') && !types.empty() &&
	                     is_one_of(types[0], "char int integer long short float real double date");
	table.column_starts = find_runs(table.header, is_ipac ? "|" : "");
	if (is_ipac)
		take_line(table.lines);
	while (!table.lines.rest.empty()) {
		const std::string_view line = peek_line(table.lines);
		const std::vector<Token> cells = split_header_row(line, table.separator);
		const bool above_rule = is_rule(peek_line(table.lines, 2));
		const bool fits = is_blank(line, table.separator) || is_units_row(line, cells) || is_rule(line) || above_rule;
		const bool in_subheader = is_ipac ? line.starts_with('|') : fits && std::ranges::none_of(cells, holds_number);
		if (!in_subheader)
			return;
		if (is_rule(take_line(table.lines))) {
			table.column_starts = find_runs(line, table.separator == ' ' ? "-=" : "");
			return;
		}
		for (TableColumn &column : table.columns)
			if (column.unit.empty() && column.position < cells.size() && !is_missing(cells[column.position]))
				column.unit = strip_brackets(cells[column.position].text);
	}
}

// Moves to the first row under the next header, and returns false if no header matches as well as `required`.
static bool start_table(TableReader &table, HeaderMatch required)
{
	const char *start = table.lines.rest.data();
	if (find_header(table) < required)
		return false;
	table.header = table.lines.line;
	table.row_count = 0;
	read_ecsv_units({start, table.header.data()}, table.columns);
	read_subheader(table);
	return true;
}

// ---- Numbers ----

// Returns true for a number such as 12,500 or 1.200.000, in which `mark` may separate thousands.
static bool has_thousands(std::string_view text, std::string_view mark)
{
	text.remove_prefix(std::min(text.find_first_not_of("+-\u2212"), text.size()));
	const size_t leading = text.find_first_not_of(DIGITS);
	if (leading == 0 || leading > 3 || text[0] == '0' || !text.substr(leading).starts_with(mark))
		return false;
	for (text.remove_prefix(leading); text.starts_with(mark); text.remove_prefix(3)) {
		text.remove_prefix(mark.size());
		if (std::min(text.find_first_not_of(DIGITS), text.size()) != 3)
			return false;
	}
	return text.find(mark) == NOT_FOUND && text.find_first_of("eE") == NOT_FOUND;
}

// Returns the decimal mark that the first rows use, or 0 if they use both or neither. 0.5 counts as a point, but 12.500
// is ambiguous and does not count. The reader is passed by value, so the caller's does not move.
static char find_decimal_mark(TableReader table)
{
	constexpr int SAMPLED_ROWS = 200;
	bool point = false, comma = false;
	for (int row = 0; row < SAMPLED_ROWS && next_row(table); row++) {
		for (const Token &cell : table.cells) {
			point |= holds_number(cell) && cell.text.find('.') != NOT_FOUND && !has_thousands(cell.text, ".");
			comma |= holds_number(cell) && cell.text.find(',') != NOT_FOUND && !has_thousands(cell.text, ",");
		}
	}
	if (point != comma)
		return point ? '.' : ',';
	return 0;
}

// Removes thousands separators, and turns a decimal comma into a point.
static Error normalize_number(const TableReader &table, std::string &number)
{
	if (table.decimal_mark != ',' && number.find_first_not_of("0123456789.-") == NOT_FOUND) // the usual case
		return {};
	// Spreadsheets separate cells by semicolons where the comma is the decimal mark.
	if (!table.decimal_mark && table.separator != ';' && looks_numeric(number) && has_thousands(number, ","))
		return {quoted_excerpt(number) + " is ambiguous: write a decimal point, and no thousands separator"};
	const char *thousands = " ";
	if (table.decimal_mark)
		thousands = table.decimal_mark == '.' ? "," : ".";
	for (std::string_view mark : {thousands, " ", "'", "\u2019", "\u00a0", "\u202f"})
		if (has_thousands(number, mark) && looks_numeric(replace_all(number, mark, "")))
			number = replace_all(number, mark, "");
	if (looks_numeric(number))
		number = replace_all(number, ",", ".");
	return {};
}

Error read_cell(const TableReader &table, const TableColumn &column, CellType type, std::string &value)
{
	const Token &cell = table.cells[column.position];
	if (!cell.quoted && is_spreadsheet_error(cell.text))
		return {quoted_excerpt(cell.text) + " is a spreadsheet's error"};
	value = is_missing(cell) ? "" : cell.text;
	return type == CellType::NUMBER ? normalize_number(table, value) : Error{};
}

// ---- Rows ----

// Cuts the line where the columns start, so cells may be blank or hold spaces. Fails if a cut would split a word.
static bool cut_fixed_width(TableReader &table)
{
	const std::string_view line = table.lines.line;
	const std::vector<size_t> &starts = table.column_starts;
	std::vector<Token> cells(table.separator == '|' ? 1 : 0); // an IPAC header starts with a bar, so with an empty cell
	for (size_t index = 0; index < starts.size() && starts[index] < line.size(); index++) {
		const size_t start = starts[index], end = index + 1 < starts.size() ? starts[index + 1] : line.size();
		if (start > 0 && line[start] != ' ' && line[start - 1] != ' ')
			return false;
		cells.push_back({std::string(trim(line.substr(start, end - start)))});
	}
	table.cells = cells;
	return true;
}

// R's write.table gives each row a name, which is normally in quotes, and leaves that column out of the header.
static void detect_row_names(TableReader &table, size_t width)
{
	const std::string_view line = table.lines.line;
	const size_t close = line.starts_with('"') ? line.find('"', 1) : NOT_FOUND;
	if (width == 1 && close < line.size() - 1) // a header of one name shows no separator
		table.separator = line[close + 1];
	// An extra cell could also come from a separator inside a caption, or inside a number such as 1,5. So an unquoted
	// row name must be a word before a tab, or a 1 that cannot be the start of such a number.
	const std::vector<Token> cells = split_row(line, table.separator);
	table.has_row_names = cells.size() == width + 1 && !cells.back().text.empty() && table.column_starts.empty() &&
	                      (cells[0].quoted || (table.separator == '\t' && !looks_numeric(cells[0].text)) ||
	                       (cells[0].text == "1" && (table.separator != ',' || line.find('.') != NOT_FOUND)));
}

// Splits the current line into cells. A quoted cell may go on over the following lines.
static Error read_cells(TableReader &table)
{
	LineReader &lines = table.lines;
	const size_t width = table.columns.back().position + 1;
	if (table.row_count == 0)
		detect_row_names(table, width);
	std::string_view rest;
	Error error = tokenize_row({lines.line.begin(), lines.rest.end()}, table.separator, table.cells, &rest);
	if ((error || table.cells.size() != width) && !table.column_starts.empty() && cut_fixed_width(table))
		rest = lines.line; // a fixed-width row never goes on to the next line
	else if (error)
		return error;
	while (!lines.rest.empty() && lines.rest.data() <= rest.data()) // skip the lines that quoted cells took
		take_line(lines);

	if (table.has_row_names && table.cells.size() != width + 1)
		return {format("it has %zu cells, and the first row %zu", table.cells.size(), width + 1)};
	if (table.has_row_names)
		table.cells.erase(table.cells.begin());
	while (table.cells.size() > width && table.cells.back().text.empty())
		table.cells.pop_back();
	if (table.cells.size() > width)
		return {format("it has %zu cells, and the header %zu", table.cells.size(), width)};
	table.cells.resize(width);
	return {};
}

Error open_table(TableReader &table, std::string_view text, const std::string &source, HeaderTest match_header,
                 const char *expected_names)
{
	table = {.match_header = match_header};
	// Spreadsheets pad the end of a table with rows of empty cells.
	text = text.substr(0, text.find_first_of("\r\n", text.find_last_not_of("\t,; \r\n")));
	if (Error error = open_lines(table.lines, text, source))
		return error;
	if (!start_table(table, HeaderMatch::PARTIAL))
		return {source + ": there is no header with " + expected_names};
	table.decimal_mark = find_decimal_mark(table);
	return {};
}

static void add_notice(TableReader &table, int line, const char *what)
{
	if (table.notice.empty())
		table.notice = format("line %d %s", line, what);
}

// Takes a line that starts with #. Returns true for a comment, and false for a row that starts with an error like #N/A.
static bool skip_comment(TableReader &table)
{
	const std::string_view line = trim(table.lines.line);
	const std::vector<Token> cells = split_row(line, table.separator);
	const bool is_banner = line.starts_with("##") && (cells.size() == 1 || table.separator == ' ');
	if (!cells.empty() && !is_banner && is_spreadsheet_error(cells[0].text))
		return false;
	// It may be a row that the user disabled, or one whose first cell is a name such as "#1".
	if (cells.size() == table.columns.back().position + 1 && !line.starts_with("# ") &&
	    (std::ranges::any_of(cells, holds_number) || line.find_first_of(DIGITS) == 1))
		add_notice(table, table.lines.number, "starts with #, so it is skipped as a comment");
	return true;
}

// An archive puts a blank line or a comment before each further table, and a rule under its header or its units.
static bool starts_next_table(const TableReader &table)
{
	return table.row_count > 0 && (is_rule(peek_line(table.lines)) || is_rule(peek_line(table.lines, 2))) &&
	       std::ranges::none_of(split_row(table.lines.line, table.separator), holds_number);
}

bool next_row(TableReader &table)
{
	LineReader &lines = table.lines;
	for (bool after_gap = false; !lines.rest.empty(); after_gap = true) {
		const std::string_view unread = lines.rest, line = take_line(lines);
		if (is_blank(line, table.separator) || is_rule(line) || (starts_with_hash(line) && skip_comment(table)))
			continue;
		if (line == table.header || (after_gap && starts_next_table(table))) { // concatenated files repeat the header
			const int number = lines.number;
			lines.number--; // step back, so that start_table() reads this line again
			lines.rest = unread;
			const bool found = start_table(table, HeaderMatch::FULL);
			if (table.header.data() != line.data()) // this line did not become the header
				add_notice(table, number, "starts a table of other columns, which is skipped");
			if (!found)
				return false;
			continue;
		}
		if (Error error = read_cells(table))
			table.error = with_context(line_location(lines), error);
		table.row_count++;
		return !table.error;
	}
	return false;
}
