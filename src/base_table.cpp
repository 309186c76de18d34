// The reader of text tables, which serves --table and star catalogues.
//
// A table is any titles and comments, a header, any rows of units and rules, and then the data. The header decides the
// separator. That covers CSV and TSV from spreadsheets, pandas, R and numpy; astropy's ECSV, IPAC and fixed-width
// formats; and the exports of VizieR and SIMBAD. A line that may be data is read, refused, or named in the notice.
#include "base.h"

constexpr size_t NOT_FOUND = std::string_view::npos;
constexpr std::string_view SEPARATORS = "\t,;| "; // in order of preference; a space stands for any run of blanks
constexpr std::string_view DIGITS = "0123456789";
constexpr int MAX_TITLE_LINES = 200; // a header is looked for this far past the start, a comment or a blank line
constexpr int SAMPLED_ROWS = 200;    // the rows that are searched for a decimal mark

constexpr const char *INDEX_NAMES = "index level-0 x ...1 # rownames";
constexpr const char *TYPE_NAMES = "char int integer long short float real double date";
constexpr const char *UNIT_NAMES = "deg degree degrees rad radian radians h hr hour hours hourangle h:m:s d:m:s hms "
                                   "dms mag k kelvin r-s a/m s hz pc uas msun";
constexpr std::string_view MISSING_VALUES[] = {"na", "nan", "n/a", "<na>", "null", "--", "---", "-", "~"};

// ---- Lines and cells ----

// Returns the next line untrimmed, since a leading tab is an empty cell.
static std::string_view take_line(LineReader &lines)
{
	if (lines.rest.starts_with(BYTE_ORDER_MARK))
		lines.rest.remove_prefix(BYTE_ORDER_MARK.size());
	lines.number++;
	lines.line = take_text_line(lines.rest);
	return lines.line;
}

static std::string_view peek_line(LineReader lines)
{
	return take_line(lines);
}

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
	if (tokenize_row(line, separator, cells))
		cells.clear();
	return cells;
}

static bool has_number(std::span<const Token> cells)
{
	for (const Token &cell : cells)
		if (cell.text.find_first_of(DIGITS) != NOT_FOUND && looks_numeric(replace_all(cell.text, " ", "")))
			return true;
	return false;
}

static bool is_missing(const Token &cell)
{
	const std::string text = lowercase(cell.text);
	for (std::string_view marker : MISSING_VALUES)
		if (!cell.quoted && text == marker)
			return true;
	return text.empty();
}

// Such as #N/A, #DIV/0!, #NAME?, their translations, and the ##### of a column that is too narrow.
static bool is_spreadsheet_error(const std::string &text)
{
	if (!text.starts_with('#') || text != uppercase(text) || text.find(' ') != NOT_FOUND)
		return false;
	return text.ends_with('!') || text.ends_with('?') || text.starts_with("#N/") || text == "#NV" ||
	       (text.size() > 1 && text.find_first_not_of('#') == NOT_FOUND);
}

// A line that starts with # is a comment, unless it is a row whose first cell is a spreadsheet's error.
static bool is_comment(std::string_view line, char separator)
{
	if (!trim(line).starts_with('#'))
		return false;
	const std::vector<Token> cells = split_row(line, separator);
	const bool is_banner = trim(line).starts_with("##") && (cells.size() == 1 || separator == ' ');
	return cells.empty() || is_banner || !is_spreadsheet_error(cells[0].text);
}

static std::string_view strip_hash(std::string_view line)
{
	return trim(line).starts_with('#') ? trim(trim(line).substr(1)) : line;
}

constexpr std::string_view RULE_CHARACTERS = "-=+|,;: \t";

// A line of dashes or equals signs, or the fence at the end of a table that was copied from Markdown.
static bool is_rule(std::string_view line)
{
	if (line.find_first_not_of(RULE_CHARACTERS) != NOT_FOUND)
		return line == "```";
	return line.find("---") != NOT_FOUND || line.find("===") != NOT_FOUND;
}

// ---- The header ----

static std::string_view strip_brackets(std::string_view text)
{
	const bool bracketed =
	    (text.starts_with('(') || text.starts_with('[')) && text.find_first_of(")]") == text.size() - 1;
	return bracketed ? trim(text.substr(1, text.size() - 2)) : text;
}

static bool is_index_name(const std::string &name)
{
	return name.empty() || name.starts_with("Unnamed: ") || is_one_of(name, INDEX_NAMES);
}

struct TableHeader {
	std::vector<TableColumn> columns;
	char separator;
	size_t width;
};

// Splits "distance (r_s)" into a name and a unit, and leaves out the index columns at the left.
static TableHeader parse_header(std::string_view line, char separator)
{
	TableHeader header = {.separator = separator};
	for (const Token &cell : split_row(line, separator)) {
		const std::string_view text = cell.text;
		const size_t open = std::min(text.find_first_of("(["), text.size());
		const std::string unit(strip_brackets(text.substr(open)));
		const bool has_unit = unit.size() < text.size() - open;
		if (has_unit && open == 0 && separator == ' ' && !header.columns.empty()) {
			header.columns.back().unit = unit;
			continue;
		}
		const std::string name(has_unit ? trim(text.substr(0, open)) : text);
		if (!header.columns.empty() || !is_index_name(name))
			header.columns.push_back({name, has_unit ? unit : "", header.width});
		header.width++;
	}
	return header;
}

// Tries a line as the header with each separator, and leaves the best reading in `header`.
static HeaderMatch try_header(std::string_view line, HeaderTest match_header, TableHeader &header)
{
	HeaderMatch best = HeaderMatch::NONE;
	for (char separator : SEPARATORS) {
		const TableHeader trial = parse_header(line, separator);
		const HeaderMatch match = match_header(trial.columns);
		if (match > best) {
			best = match;
			header = trial;
		}
	}
	return best;
}

// SIMBAD names its first column "#". The rule under it shows that the line is not a comment.
static bool is_numbered_header(const LineReader &lines)
{
	const std::vector<Token> cells = split_row(lines.line, '\t');
	return !cells.empty() && cells[0].text == "#" && is_rule(peek_line(lines));
}

// Moves past the best header in the rest of the file. numpy writes the header as a comment, so the last comment that
// fits is taken unless a plain line fits as well.
static HeaderMatch find_header(TableReader &table)
{
	HeaderMatch best = HeaderMatch::NONE;
	bool best_is_comment = false;
	int titles = 0;
	for (LineReader lines = table.lines; !lines.rest.empty();) {
		const std::string_view line = take_line(lines);
		const bool comment = trim(line).starts_with('#') && !is_numbered_header(lines);
		titles = comment || trim(line).empty() ? 0 : titles + 1;
		if (titles > MAX_TITLE_LINES || trim(line).empty())
			continue;
		TableHeader header = {};
		const HeaderMatch match = try_header(comment ? strip_hash(line) : line, table.match_header, header);
		if (match > best || (match == best && best_is_comment)) {
			best = match;
			best_is_comment = comment;
			table.columns = header.columns;
			table.separator = header.separator;
			table.width = header.width;
			table.lines = lines;
		}
		if (best == HeaderMatch::FULL && !comment)
			break;
	}
	return best;
}

// ECSV describes the columns in YAML comments, as "- {name: ra, unit: deg}" or with a line for each key.
static void read_ecsv_units(std::string_view comments, std::vector<TableColumn> &columns)
{
	std::string name;
	std::vector<Token> words;
	while (!comments.empty()) {
		const std::string_view line = take_text_line(comments);
		if (!line.starts_with('#') || tokenize(line.substr(1), {",{}:", Quoting::SCENE}, words))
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

// Returns true if two cells are among `words`, or if one is and the others are empty. One such word could be a caption.
static bool is_row_of(std::span<const Token> cells, const char *words)
{
	size_t matches = 0, missing = 0;
	for (const Token &cell : cells) {
		matches += is_one_of(strip_brackets(cell.text), words);
		missing += is_missing(cell);
	}
	return matches >= 2 || (matches == 1 && missing > 0 && missing + 1 == cells.size());
}

static void assign_units(std::span<const Token> cells, TableReader &table)
{
	for (TableColumn &column : table.columns)
		if (column.unit.empty() && column.position < cells.size() && !is_missing(cells[column.position]))
			column.unit = strip_brackets(cells[column.position].text);
}

// Moves past the rows of units and of types, and the rule, that may lie between the header and the data.
static void read_subheader(TableReader &table)
{
	const std::string_view header = table.lines.line;
	bool is_ipac = false;
	for (LineReader lines = table.lines; !lines.rest.empty(); table.lines = lines) {
		const std::string_view line = take_line(lines);
		if (is_rule(line)) {
			if (table.separator == ' ')
				table.edges = find_runs(line, "-=");
			table.lines = lines;
			return;
		}
		const std::vector<Token> cells = split_row(strip_hash(line), table.separator);
		const bool is_types = is_row_of(cells, TYPE_NAMES);
		const bool is_dashes = line.find('-') != NOT_FOUND && line.find_first_not_of(RULE_CHARACTERS) == NOT_FOUND;
		const bool is_units = is_dashes || is_row_of(cells, UNIT_NAMES) || is_rule(peek_line(lines));
		const bool is_data = is_ipac ? !line.starts_with('|') : has_number(cells) || !(is_types || is_units);
		if (is_data)
			return;
		if (is_types && line.starts_with('|')) { // IPAC: every header line has bars, and the data lies between them
			is_ipac = true;
			table.edges = find_runs(header, "|");
		}
		if (!is_types)
			assign_units(cells, table);
	}
}

// ---- Numbers ----

// Returns true for a number such as 12,500 or 1.200.000, in which `mark` may separate thousands.
static bool has_thousands(std::string_view text, std::string_view mark)
{
	text.remove_prefix(std::min(text.find_first_of(DIGITS), text.size()));
	const size_t leading = text.find_first_not_of(DIGITS);
	if (leading > 3 || text[0] == '0' || !text.substr(leading).starts_with(mark))
		return false;
	for (text.remove_prefix(leading); text.starts_with(mark); text.remove_prefix(3)) {
		text.remove_prefix(mark.size());
		if (std::min(text.find_first_not_of(DIGITS), text.size()) != 3)
			return false;
	}
	return text.find(mark) == NOT_FOUND && text.find_first_of("eE") == NOT_FOUND;
}

// Returns the decimal mark that a number shows by itself: '.' for 0.5 and 1,200,000, and 0 for 12 and 12,500.
static char infer_decimal_mark(std::string_view number)
{
	const size_t first = number.find_first_of(".,"), last = number.find_last_of(".,");
	if (first == NOT_FOUND)
		return 0;
	if (number[first] != number[last])
		return number[last];
	if (number.find_first_of(DIGITS) > first || !has_thousands(number, number.substr(first, 1)))
		return first == last ? number[first] : 0;
	if (first == last)
		return 0;
	return number[first] == ',' ? '.' : ',';
}

// Takes a copy of the reader, to look ahead.
static char find_decimal_mark(TableReader table)
{
	bool point = false, comma = false;
	for (int row = 0; row < SAMPLED_ROWS && next_row(table); row++) {
		for (const Token &cell : table.cells) {
			const char mark = looks_numeric(cell.text) ? infer_decimal_mark(cell.text) : 0;
			point |= mark == '.';
			comma |= mark == ',';
		}
	}
	if (point == comma)
		return 0;
	return point ? '.' : ',';
}

static Error normalize_number(const TableReader &table, std::string &number)
{
	if (table.decimal_mark == '.' && number.find_first_not_of("0123456789.-") == NOT_FOUND) // the usual case
		return {};
	for (std::string_view mark : {" ", "'", "\u2019", "\u00a0", "\u202f"})
		if (has_thousands(number, mark) && looks_numeric(replace_all(number, mark, "")))
			number = replace_all(number, mark, "");
	if (!looks_numeric(number))
		return {};
	char decimal = infer_decimal_mark(number);
	if (!decimal)
		decimal = table.decimal_mark;
	if (!decimal && has_thousands(number, ",")) {
		if (table.separator != ';') // spreadsheets separate by semicolons where the comma is the decimal mark
			return {quoted_excerpt(number) + " is ambiguous: write a decimal point, and no thousands separator"};
		decimal = ',';
	}
	const std::string_view thousands = decimal == ',' ? "." : ",";
	if (has_thousands(number, thousands))
		number = replace_all(number, thousands, "");
	if (decimal == ',')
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

// Cuts a line at the columns' edges, so cells may be blank or hold spaces. Fails if a cut would split a word.
static bool cut_fixed_width(std::string_view line, TableReader &table)
{
	std::vector<Token> cells(table.separator == '|' ? 1 : 0); // an IPAC header starts with a bar, so with an empty cell
	for (size_t index = 0; index < table.edges.size() && table.edges[index] < line.size(); index++) {
		const size_t start = table.edges[index];
		const size_t end = index + 1 < table.edges.size() ? table.edges[index + 1] : line.size();
		if (start > 0 && line[start] != ' ' && line[start - 1] != ' ')
			return false;
		const std::string_view text = trim(line.substr(start, end - start));
		cells.push_back({std::string(text), text});
	}
	table.cells = cells;
	return true;
}

// R's write.table gives each row a name, which is normally in quotes, and leaves that column out of the header.
static void detect_row_names(TableReader &table)
{
	const std::string_view line = table.lines.line;
	const size_t close = line.starts_with('"') ? line.find('"', 1) : NOT_FOUND;
	if (table.width == 1 && close < line.size() - 1) // a header of one name shows no separator
		table.separator = line[close + 1];
	const std::vector<Token> cells = split_row(line, table.separator);
	if (cells.size() != table.width + 1 || cells.back().text.empty())
		return;
	// A bare name must not be the first part of a caption, nor a bare 1 the first part of a number such as 1,5.
	const bool is_name = table.separator == '\t' && !looks_numeric(cells[0].text);
	const bool is_number = cells[0].text == "1" && (table.separator != ',' || line.find('.') != NOT_FOUND);
	table.has_row_names = cells[0].quoted || is_name || is_number;
}

// Splits the current line into cells. A quoted cell may go on over the following lines.
static Error read_cells(TableReader &table)
{
	LineReader &lines = table.lines;
	const std::string_view text(lines.line.data(), lines.rest.data() + lines.rest.size());
	std::string_view rest;
	if (table.row_count == 0 && table.edges.empty())
		detect_row_names(table);
	Error error = tokenize_row(text, table.separator, table.cells, &rest);
	const bool fits = !error && table.cells.size() == table.width;
	const bool is_cut = !fits && !table.edges.empty() && cut_fixed_width(lines.line, table);
	if (error && !is_cut)
		return error;
	while (!is_cut && !lines.rest.empty() && lines.rest.data() <= rest.data())
		take_line(lines);

	if (table.has_row_names && table.cells.size() != table.width + 1)
		return {format("it has %zu cells, and the first row %zu", table.cells.size(), table.width + 1)};
	if (table.has_row_names)
		table.cells.erase(table.cells.begin());
	while (table.cells.size() > table.width && table.cells.back().text.empty())
		table.cells.pop_back();
	if (table.cells.size() > table.width)
		return {format("it has %zu cells, and the header %zu", table.cells.size(), table.width)};
	table.cells.resize(table.width);
	return {};
}

static void add_notice(TableReader &table, const char *what)
{
	if (table.notice.empty())
		table.notice = format("line %d %s", table.lines.number, what);
}

// Moves to the first row under the next header, and returns false if there is none that matches as `required` or
// better.
static bool start_table(TableReader &table, HeaderMatch required)
{
	const char *start = table.lines.rest.data();
	if (find_header(table) < required)
		return false;
	table.row_count = 0;
	table.has_row_names = false;
	table.edges.clear();
	read_ecsv_units({start, table.lines.line.data()}, table.columns);
	read_subheader(table);
	return true;
}

Error open_table(TableReader &table, std::string_view text, const std::string &source, HeaderTest match_header,
                 const char *expected_names)
{
	table = {.match_header = match_header};
	if (Error error = open_lines(table.lines, text, source))
		return error;
	// Spreadsheets pad the end of a table with rows of empty cells.
	table.lines.rest = text.substr(0, text.find_first_of("\r\n", text.find_last_not_of("\t,; \r\n")));
	if (!start_table(table, HeaderMatch::PARTIAL))
		return {source + ": there is no header with " + expected_names};
	table.decimal_mark = find_decimal_mark(table);
	return {};
}

// An archive puts a blank line or a comment before each further table, and a rule under its header. Files that were
// concatenated repeat the header.
static bool starts_next_table(const TableReader &table, bool after_gap)
{
	const std::string_view line = table.lines.line;
	if (table.row_count == 0 || (!after_gap && line.find(table.columns[0].name) == NOT_FOUND))
		return false;
	const std::vector<Token> cells = split_row(line, table.separator);
	if (has_number(cells))
		return false;
	if (cells.size() == table.width && cells[table.columns[0].position].text == table.columns[0].name)
		return true;
	LineReader ahead = table.lines;
	const std::string_view below = take_line(ahead); // a rule, or the units above one
	return after_gap && (is_rule(below) || is_rule(take_line(ahead)));
}

// Such a line may be a row that the user disabled, or one whose first cell is a name such as "#1".
static bool is_commented_row(std::string_view line, const TableReader &table)
{
	const std::vector<Token> cells = split_row(line, table.separator);
	return cells.size() == table.width && line.starts_with('#') && !line.starts_with("# ") &&
	       (has_number(cells) || line.find_first_of(DIGITS) == 1);
}

bool next_row(TableReader &table)
{
	LineReader &lines = table.lines;
	bool after_gap = false;
	while (!lines.rest.empty()) {
		const std::string_view unread = lines.rest, line = take_line(lines);
		const bool is_blank = trim(line).empty() && (table.separator == ' ' || line.find(table.separator) == NOT_FOUND);
		if (is_blank || is_rule(line) || is_comment(line, table.separator)) {
			if (is_commented_row(line, table))
				add_notice(table, "starts with #, so it is skipped as a comment");
			after_gap = true;
		} else if (starts_next_table(table, after_gap)) {
			TableHeader header = {};
			if (try_header(line, table.match_header, header) != HeaderMatch::FULL)
				add_notice(table, "starts a table of other columns, which is skipped");
			lines.rest = unread;
			lines.number--;
			if (!start_table(table, HeaderMatch::FULL))
				return false;
		} else {
			if (Error error = read_cells(table))
				table.error = with_context(line_location(lines), error);
			table.row_count++;
			return !table.error;
		}
	}
	return false;
}
