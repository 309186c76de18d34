// What every layer needs: errors, sizes, text, and the files that are built into the binary.
#pragma once

#include "config.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

// Why something failed, as one line for the user. Empty means that it did not.
struct [[nodiscard]] Error {
	std::string why;
	explicit operator bool() const { return !why.empty(); }
};

constexpr int EXIT_USAGE = 2;

struct Size {
	int width, height;
	bool operator==(const Size &) const = default;
};

struct Interval {
	double low, high; // equal means automatic
	bool operator==(const Interval &) const = default;
};

// Settings choose among these, and the layers that obey them know nothing of settings.
constexpr int BACKEND_GL = 0, BACKEND_VK = 1;
constexpr const char *BACKEND_NAMES = "gl vk";
constexpr int FORMAT_PFM = 0, FORMAT_CSV = 1, FORMAT_NPY = 2, FORMAT_FITS = 3, FORMAT_HDR = 4, FORMAT_PNG = 5,
              FORMAT_PPM = 6, FORMAT_EXR = 7;
constexpr const char *FLOAT_FORMAT_NAMES = "pfm csv npy fits", *FORMAT_NAMES = "pfm csv npy fits hdr png ppm exr";

[[gnu::format(PRINTF_DIALECT, 1, 2)]] std::string format(const char *pattern, ...);
void warn(const std::string &message);
[[noreturn]] void die(const std::string &why, int status = EXIT_FAILURE);
void before_dying(void (*act)());     // the latest goes first
[[noreturn]] void die_of_exception(); // for std::set_terminate
void check(const Error &error, int status = EXIT_FAILURE);
Error with_context(const std::string &culprit, const Error &error);
double seconds_now();

constexpr size_t area(Size size)
{
	return static_cast<size_t>(size.width) * size.height;
}

constexpr int divide_up(int count, int by)
{
	return (count + by - 1) / by;
}

constexpr Size divide_up(Size size, int by)
{
	return {divide_up(size.width, by), divide_up(size.height, by)};
}

// The remainder that is never negative, for stepping round a list.
constexpr int wrap_index(int index, int count)
{
	return (index % count + count) % count;
}

int round_to_int(double value);

// Text as people type it: lines, words, numbers and names.
using Strings = std::vector<std::string>;

// Calls `read` for each line that holds more than a comment, and puts "source:line" before its error.
using LineReader = std::function<Error(std::string_view line, int number)>;
Error read_lines(std::string_view text, const std::string &source, const LineReader &read);

std::string_view take_text_line(std::string_view &text); // off its front, without the line's end

constexpr std::string_view BYTE_ORDER_MARK = "\ufeff";

std::string_view trim(std::string_view text);
size_t past_quotes(std::string_view text, size_t start); // the end of a quoted word that starts there, or `start`
size_t comment_start(std::string_view line);             // the first # that is not within a quoted word
size_t comment_start_in_prose(std::string_view text);    // there, one that stands alone
std::string_view strip_comment(std::string_view line);
Strings split(std::string_view text, std::string_view separators = " \t");
Strings
split_values(std::string_view text); // at blanks, or at commas that cannot be decimal ones. Quotes hold together
bool looks_numeric(std::string_view word);
std::string join(std::span<const std::string> words, std::string_view separator);
std::string lowercase(std::string_view text); // these three know only ASCII, whatever the locale
std::string uppercase(std::string_view text);
bool is_letter(char c);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::u32string code_points(std::string_view utf8);

// A value that a scene file could not hold bare goes in double quotes, with \" \\ \n and \r.
std::string quote(const std::string &value, bool always = false);
Error unquote(std::string_view rest_of_line, std::string &value);

// A user's text, shortened and in quotes, for a message.
std::string quoted_excerpt(std::string_view text);

Error parse_number(std::string_view text, double least, double most, double &number);
Error parse_integer(std::string_view text, int least, int most, int &integer);
std::string number_text(double number);         // the shortest that reads back exactly
double rounded(double number, int digits = 15); // 0.3, not 0.30000000000000004

// Names match in any letter case, with - and _ alike.
std::string canonical_name(std::string_view name);
int find_name(const Strings &names, std::string_view name); // -1 if absent
int typing_slips(std::string_view a, std::string_view b);
std::string closest_name(const Strings &names, std::string_view name);
Error unknown_name(const std::string &kind, const Strings &names, std::string_view name);

// A table under a header, with any of the usual separators, and any titles and comments before it.
struct Table {
	std::function<bool(const Strings &names)> is_header;
	std::string header_needs; // for the message if there is none
	Strings names;
	char separator;
};

using RowReader = std::function<Error(const Strings &cells)>; // one for each name
Error read_table(std::string_view text, const std::string &source, Table &table, const RowReader &read);
std::string table_number(const Table &table, const std::string &cell); // with a point for a decimal comma

// Files put in the binary at build time, by assets/embed.sh.
struct EmbeddedFile {
	std::string_view path, contents;
};

extern const std::span<const EmbeddedFile> EMBEDDED_FILES;

// Empty if there is no such file.
inline std::string_view embedded(std::string_view path)
{
	for (const EmbeddedFile &file : EMBEDDED_FILES)
		if (file.path == path)
			return file.contents;
	return {};
}
