// The bottom layer, used by all the others: errors, small geometric types, strings, the readers of lines, tokens and
// tables, and the files that are built into the binary.
#pragma once

#include "config_constants.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// ---- Errors ----

constexpr int EXIT_USAGE = 2;

// A function that can fail returns an Error. An empty one means success, so an Error is true on failure.
struct [[nodiscard]] Error {
	std::string why;           // one line for the user
	int status = EXIT_FAILURE; // the exit status, if the error ends the program
	explicit operator bool() const { return !why.empty(); }
};

// These two return an empty error unchanged.
Error with_context(const std::string &context, const Error &error); // "context: why", with the same status
Error usage_error(const Error &error);                              // the same message, with the status EXIT_USAGE

void warn(const std::string &message); // prints one line to standard error
void check(const Error &error);        // ends the program if there is an error
[[noreturn]] void die(const std::string &why, int status = EXIT_FAILURE);
[[noreturn]] void die_of_exception(); // a handler for std::set_terminate
void before_dying(void (*cleanup)()); // die() calls these, last registered first

// ---- Sizes, numbers and time ----

struct Size {
	int width, height;
	bool operator==(const Size &) const = default;
};

struct Interval {
	double low, high; // in a setting, equal ends mean "auto"
	bool operator==(const Interval &) const = default;
};

constexpr size_t area(Size size)
{
	return static_cast<size_t>(size.width) * size.height;
}

constexpr int divide_up(int count, int divisor)
{
	return (count + divisor - 1) / divisor;
}

constexpr Size divide_up(Size size, int divisor)
{
	return {divide_up(size.width, divisor), divide_up(size.height, divisor)};
}

// Returns index modulo count, from 0 to count - 1 even for a negative index.
constexpr int wrap_index(int index, int count)
{
	return (index % count + count) % count;
}

int round_to_int(double value);                 // saturates
double rounded(double number, int digits = 15); // to significant digits: 0.30000000000000004 becomes 0.3
double seconds_now();                           // on a monotonic clock that starts at the first call

// The values of the backend and format settings. They are here because the gpu and image layers do not see Settings.
// Each value is the index of its word in the lists of names, so FLOAT_FORMAT_NAMES must be the start of FORMAT_NAMES.
constexpr int BACKEND_GL = 0, BACKEND_VK = 1;
constexpr const char *BACKEND_NAMES = "gl vk";
constexpr int FORMAT_PFM = 0, FORMAT_CSV = 1, FORMAT_NPY = 2, FORMAT_FITS = 3, FORMAT_HDR = 4, FORMAT_PNG = 5,
              FORMAT_PPM = 6, FORMAT_EXR = 7;
constexpr const char *FLOAT_FORMAT_NAMES = "pfm csv npy fits", *FORMAT_NAMES = "pfm csv npy fits hdr png ppm exr";

// ---- Strings, all in UTF-8 ----

using Strings = std::vector<std::string>;

constexpr std::string_view BYTE_ORDER_MARK = "\ufeff";

[[gnu::format(PRINTF_DIALECT, 1, 2)]] std::string format(const char *pattern, ...);
std::string_view trim(std::string_view text);
std::string join(std::span<const std::string> words, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string quoted_excerpt(std::string_view text); // a user's text, shortened and in quotes, for a message
std::u32string code_points(std::string_view utf8); // decodes UTF-8, without validating it

// These three handle ASCII only, whatever the locale.
bool is_letter(char c);
std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);

bool looks_numeric(std::string_view word); // checks only the characters, so a mistyped number such as "1,5" passes
Error parse_number(std::string_view text, double least, double most, double &number);
Error parse_integer(std::string_view text, int least, int most, int &integer);
Error parse_floats(std::span<const std::string> words, std::span<float> values); // one word for each value
std::string number_text(double number); // the shortest text that reads back exactly

// Names match in any letter case, and with "-", "_" and a space alike.
std::string canonical_name(std::string_view name);
int find_name(const Strings &names, std::string_view name);            // -1 if it is absent
bool is_one_of(std::string_view name, std::string_view names);         // `names` is separated by spaces
std::string closest_name(const Strings &names, std::string_view name); // a spelling suggestion
Error unknown_name(const std::string &kind, const Strings &names, std::string_view name);

// ---- Lines ----

// Removes the first line from `text`, and returns it without its LF, CRLF or CR.
std::string_view take_text_line(std::string_view &text);

// A cursor over the lines of a text file:
//
//     LineReader lines;
//     if (Error error = open_lines(lines, text, path))
//         return error;
//     while (next_line(lines))
//         if (Error error = parse(lines.line))
//             return with_context(line_location(lines), error);
struct LineReader {
	std::string source;    // the file's name, for messages
	std::string_view rest; // the unread text
	std::string_view line; // the current line
	int number = 0;        // the current line's number, from 1
};

Error open_lines(LineReader &lines, std::string_view text, const std::string &source); // refuses UTF-16
std::string_view take_line(LineReader &lines);      // moves on by one line, and returns it
bool next_line(LineReader &lines);                  // skips blank lines and lines that start with #, and trims the line
std::string line_location(const LineReader &lines); // "source:number"

// ---- Tokens ----

enum class Quoting {
	NONE,  // quotes and # are ordinary characters
	SCENE, // a token may be in " or ', with the escapes \" \\ \n and \r; outside quotes, # starts a comment
	PROSE, // for a caption: as SCENE, but # starts a comment only between blanks, and malformed quotes are ordinary
	       // characters
	CSV,   // a token may be in ", with "" for a quote (RFC 4180); outside quotes, a line break ends the record
};

struct Syntax {
	std::string_view separators; // a space here also matches a no-break space
	Quoting quoting;
	std::string_view punctuation = {}; // dropped from the end of each token
	bool keeps_empty = false;          // two separators in a row enclose an empty token
};

// The syntaxes of scene files, each with an example.
constexpr Syntax ONE_VALUE = {"", Quoting::SCENE};                   // env my sky.hdr
constexpr Syntax ONE_PROSE_VALUE = {"", Quoting::PROSE};             // caption Slide #2
constexpr Syntax VALUE_LIST = {" \t,;", Quoting::SCENE};             // 1, 2, 3 "sea glass"; but 1,5 alone is one token
constexpr Syntax NAME_VALUE_PAIRS = {" \t=", Quoting::SCENE, ",;:"}; // 8: yaw=10, fx +dof,-bloom

struct Token {
	std::string text;     // without its quotes and escapes
	std::string_view raw; // as typed: a view into the input
	bool quoted = false;
};

// The one tokeniser. `rest` receives what it did not read: the comment, or the line break and all that follows.
Error tokenize(std::string_view text, const Syntax &syntax, std::vector<Token> &tokens,
               std::string_view *rest = nullptr);
Strings split(std::string_view text, std::string_view separators = " \t"); // tokenize() with Quoting::NONE
std::string quote(const std::string &value, bool always = false);          // so that ONE_VALUE reads it back

// ---- Tables ----

struct TableColumn {
	std::string name; // without its unit
	std::string unit; // from brackets after the name, a row of units or an ECSV header; empty if there is none
	size_t position;  // the index of its cell in a row
};

// How well a line's names fit what the caller reads. The best line becomes the header.
enum class HeaderMatch { NONE, PARTIAL, FULL };
using HeaderTest = HeaderMatch (*)(std::span<const TableColumn> columns);

// A cursor over the rows of a text table, as spreadsheets, pandas, R, astropy and the archives write them:
//
//     TableReader table;
//     if (Error error = open_table(table, text, path, match_header, "the columns ra and dec"))
//         return error;
//     while (next_row(table))
//         if (Error error = parse_row(table)) // calls read_cell()
//             return with_context(line_location(table.lines), error);
//     return table.error;
struct TableReader {
	std::vector<TableColumn> columns; // without any index column; a later table in the file replaces them
	int row_count = 0;                // rows read under this header, including the current one
	Error error;                      // why next_row() stopped early, with the file and line
	std::string notice;               // names any lines that were skipped but may be data; show it to the user
	LineReader lines;

	// The remaining fields are private to base_table.cpp.
	HeaderTest match_header = nullptr;
	std::string_view header;           // the line that names the columns
	char separator = 0;                // between cells; a space stands for any run of blanks
	char decimal_mark = 0;             // '.' or ',', or 0 if the table does not show which
	bool has_row_names = false;        // each row starts with a cell that has no header, as in R
	std::vector<size_t> column_starts; // in a fixed-width table
	std::vector<Token> cells;          // the current row
};

enum class CellType { TEXT, NUMBER };

// `expected_names` completes the message "there is no header with ...".
Error open_table(TableReader &table, std::string_view text, const std::string &source, HeaderTest match_header,
                 const char *expected_names);
bool next_row(TableReader &table);

// Gives a cell of the current row. A missing value, such as NA, becomes empty, and a spreadsheet's error, such as #N/A,
// is refused. A NUMBER is made fit for parse_number(): "12.500,5" becomes "12500.5". Other words pass unchanged.
Error read_cell(const TableReader &table, const TableColumn &column, CellType type, std::string &value);

// ---- Embedded files ----

// assets/embed.sh puts these in the binary at build time.
struct EmbeddedFile {
	std::string_view path, contents;
};

extern const std::span<const EmbeddedFile> EMBEDDED_FILES;

// Returns the contents of an embedded file, or nothing if there is no such file.
inline std::string_view embedded(std::string_view path)
{
	for (const EmbeddedFile &file : EMBEDDED_FILES)
		if (file.path == path)
			return file.contents;
	return {};
}
