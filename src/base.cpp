// Errors, the clock, and everything about text that is smaller than a table: strings, numbers, names, lines and tokens.
#include "base.h"

#include <bit>
#include <charconv>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <mutex>
#include <system_error>

constexpr std::string_view NO_BREAK_SPACE = "\u00a0", MINUS_SIGN = "\u2212";

static bool contains(std::string_view characters, char c)
{
	return std::count(characters.begin(), characters.end(), c) > 0; // for sets this small, faster than find()
}

// ---- Errors ----

Error with_context(const std::string &context, const Error &error)
{
	return error ? Error{context + ": " + error.why, error.status} : Error{};
}

Error usage_error(const Error &error)
{
	return {error.why, EXIT_USAGE};
}

void warn(const std::string &message)
{
	// A message can quote a user's text, which must not break the line or send escape codes to the terminal.
	std::string line = message;
	for (char &c : line)
		if ((c & 0xff) < ' ' || c == 0x7f) // an ASCII control character
			c = '?';
	fprintf(stderr, "isco: %s\n", line.c_str());
}

void check(const Error &error)
{
	if (error)
		die(error.why, error.status);
}

static std::vector<void (*)()> cleanups;

void before_dying(void (*cleanup)())
{
	cleanups.push_back(cleanup);
}

void die(const std::string &why, int status)
{
	static std::recursive_mutex dying; // never unlocked: only one thread gets to report
	dying.lock();
	warn(why);
	while (!cleanups.empty()) {
		void (*cleanup)() = cleanups.back();
		cleanups.pop_back(); // before the call, since a cleanup may die too
		cleanup();
	}
	fflush(nullptr);
	_Exit(status); // exit() would run destructors while our threads and the driver's still work
}

// isco throws nothing, but the standard library does when the system refuses it memory or a thread.
void die_of_exception()
{
	try {
		if (std::exception_ptr thrown = std::current_exception())
			std::rethrow_exception(thrown);
	} catch (const std::bad_alloc &) {
		die("out of memory");
	} catch (const std::system_error &failure) {
		const bool no_thread = failure.code() == std::errc::resource_unavailable_try_again;
		die(no_thread ? "cannot start a thread: the limit on memory or on processes is too low" : failure.what());
	} catch (const std::exception &failure) {
		die(failure.what());
	}
	abort();
}

double seconds_now()
{
	static const auto start = std::chrono::steady_clock::now();
	return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// ---- Strings ----

std::string format(const char *pattern, ...)
{
	va_list arguments, again;
	va_start(arguments, pattern);
	va_copy(again, arguments);
	std::string text(vsnprintf(nullptr, 0, pattern, arguments), 0);
	vsnprintf(text.data(), text.size() + 1, pattern, again);
	va_end(again);
	va_end(arguments);
	return text;
}

static bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

std::string_view trim(std::string_view text)
{
	while (!text.empty() && (is_space(text.front()) || text.starts_with(NO_BREAK_SPACE)))
		text.remove_prefix(is_space(text.front()) ? 1 : NO_BREAK_SPACE.size());
	while (!text.empty() && (is_space(text.back()) || text.ends_with(NO_BREAK_SPACE)))
		text.remove_suffix(is_space(text.back()) ? 1 : NO_BREAK_SPACE.size());
	return text;
}

std::string join(std::span<const std::string> words, std::string_view separator)
{
	std::string text;
	for (size_t index = 0; index < words.size(); index++)
		text.append(index > 0 ? separator : "").append(words[index]);
	return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to)
{
	std::string result;
	for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
		result.append(text.substr(0, at)).append(to);
		text.remove_prefix(at + from.size());
	}
	return result.append(text);
}

std::string quoted_excerpt(std::string_view text)
{
	constexpr size_t MAX_LENGTH = 48;
	size_t length = std::min(text.size(), MAX_LENGTH);
	while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) // do not cut a UTF-8 sequence
		length--;
	return format("'%s%s'", std::string(text.substr(0, length)).c_str(), length < text.size() ? "..." : "");
}

std::u32string code_points(std::string_view utf8)
{
	std::u32string points;
	for (unsigned char byte : utf8) {
		const int leading_ones = std::countl_one(byte);
		if (leading_ones == 1 && !points.empty()) // a continuation byte
			points.back() = points.back() << 6 | (byte & 0x3f);
		else
			points.push_back(byte & (0x7f >> leading_ones));
	}
	return points;
}

bool is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string lowercase(std::string_view text)
{
	std::string lower(text);
	for (char &c : lower)
		if (c >= 'A' && c <= 'Z')
			c += 'a' - 'A';
	return lower;
}

std::string uppercase(std::string_view text)
{
	std::string upper(text);
	for (char &c : upper)
		if (c >= 'a' && c <= 'z')
			c -= 'a' - 'A';
	return upper;
}

// ---- Numbers ----

int round_to_int(double value)
{
	constexpr double LIMIT = 2e9; // a little under INT_MAX
	return static_cast<int>(std::lround(std::clamp(value, -LIMIT, LIMIT)));
}

double rounded(double number, int digits)
{
	return strtod(format("%.*g", digits, number).c_str(), nullptr);
}

bool looks_numeric(std::string_view word)
{
	const std::string ascii = replace_all(word, MINUS_SIGN, "-");
	for (char c : ascii)
		if ((c < '0' || c > '9') && !contains(".,+-eE", c))
			return false;
	return !ascii.empty() && !contains(",eE", ascii[0]);
}

// Accepts only finite decimal numbers, although strtod also reads "inf", "nan" and hexadecimal.
static bool read_decimal(std::string_view text, double &number)
{
	const std::string ascii = replace_all(trim(text), MINUS_SIGN, "-");
	char *end = nullptr;
	number = strtod(ascii.c_str(), &end);
	return looks_numeric(ascii) && *end == 0 && std::isfinite(number);
}

Error parse_number(std::string_view text, double least, double most, double &number)
{
	double value = 0;
	const bool is_number = read_decimal(text, value);
	if (is_number && value >= least && value <= most) {
		number = value;
		return {};
	}
	const std::string range = format("from %.10g to %.10g", least, most);
	if (is_number)
		return {quoted_excerpt(text) + " is out of range: it must be " + range};
	if (read_decimal(replace_all(text, ",", "."), value))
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

Error parse_floats(std::span<const std::string> words, std::span<float> values)
{
	if (words.size() != values.size())
		return {format("expected %zu numbers, found %zu", values.size(), words.size())};
	for (size_t index = 0; index < values.size(); index++) {
		double number = 0;
		if (Error error = parse_number(words[index], -1e30, 1e30, number))
			return error;
		values[index] = static_cast<float>(number);
	}
	return {};
}

std::string number_text(double number)
{
	char text[64];
	const bool moderate = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e10);
	const std::chars_format style = moderate ? std::chars_format::fixed : std::chars_format::scientific;
	return {text, std::to_chars(text, std::end(text), number + 0.0, style).ptr}; // adding 0 turns -0 into 0
}

// ---- Names ----

std::string canonical_name(std::string_view name)
{
	std::string canonical;
	for (char c : lowercase(replace_all(name, NO_BREAK_SPACE, " "))) {
		if (!is_space(c) && c != '_' && c != '-')
			canonical += c;
		else if (!canonical.empty() && canonical.back() != '-')
			canonical += '-';
	}
	if (canonical.ends_with('-'))
		canonical.pop_back();
	return canonical;
}

int find_name(const Strings &names, std::string_view name)
{
	const std::string canonical = canonical_name(name);
	for (int index = 0; index < std::ssize(names); index++)
		if (canonical_name(names[index]) == canonical)
			return index;
	return -1;
}

bool is_one_of(std::string_view name, std::string_view names)
{
	return find_name(split(names), name) >= 0;
}

// The Damerau-Levenshtein distance, in its restricted form: swapping two neighbours counts as one edit.
static int edit_distance(std::string_view a, std::string_view b)
{
	std::vector<std::vector<int>> cost(a.size() + 1, std::vector<int>(b.size() + 1));
	for (size_t i = 0; i <= a.size(); i++) {
		for (size_t j = 0; j <= b.size(); j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = static_cast<int>(i + j);
				continue;
			}
			const int substitution = a[i - 1] == b[j - 1] ? 0 : 1;
			cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + substitution});
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[a.size()][b.size()];
}

// The suggestion is the name with the smallest fraction of letters to change, so that short names have no advantage.
std::string closest_name(const Strings &names, std::string_view name)
{
	constexpr size_t MAX_COMPARED_LENGTH = 64;
	const std::string typed = canonical_name(name.substr(0, MAX_COMPARED_LENGTH));
	std::string closest;
	double lowest_score = INFINITY;
	for (const std::string &candidate : names) {
		const std::string known = canonical_name(candidate);
		const size_t longer_length = std::max<size_t>({1, typed.size(), known.size()});
		double score = edit_distance(typed, known) / static_cast<double>(longer_length);
		if (typed.size() > 2 && known.find(typed) != std::string::npos) // favour a name that contains what was typed
			score /= 3;
		if (score < lowest_score) {
			lowest_score = score;
			closest = candidate;
		}
	}
	return closest;
}

Error unknown_name(const std::string &kind, const Strings &names, std::string_view name)
{
	return {"unknown " + kind + " " + quoted_excerpt(name) + "; the closest is '" + closest_name(names, name) + "'"};
}

// ---- Lines ----

std::string_view take_text_line(std::string_view &text)
{
	size_t length = 0;
	while (length < text.size() && text[length] != '\n' && text[length] != '\r')
		length++;
	const std::string_view line = text.substr(0, length);
	text.remove_prefix(length);
	if (text.starts_with('\r'))
		text.remove_prefix(1);
	if (text.starts_with('\n'))
		text.remove_prefix(1);
	return line;
}

Error open_lines(LineReader &lines, std::string_view text, const std::string &source)
{
	if (text.find('\0') != std::string_view::npos)
		return {source + ": not UTF-8 text; if it is UTF-16, save it as UTF-8"};
	lines = {.source = source, .rest = text};
	return {};
}

std::string_view take_line(LineReader &lines)
{
	if (lines.rest.starts_with(BYTE_ORDER_MARK)) // on any line, since files get concatenated
		lines.rest.remove_prefix(BYTE_ORDER_MARK.size());
	lines.number++;
	lines.line = take_text_line(lines.rest);
	return lines.line;
}

bool next_line(LineReader &lines)
{
	while (!lines.rest.empty()) {
		lines.line = trim(take_line(lines));
		if (!lines.line.empty() && lines.line[0] != '#')
			return true;
	}
	return false;
}

std::string line_location(const LineReader &lines)
{
	return format("%s:%d", lines.source.c_str(), lines.number);
}

// ---- Tokens ----

// Returns true for the comma in "1,5 2", but not for those in the list "1,5,2". A decimal comma stays in its token, so
// that parse_number() can tell the user to write a point.
static bool is_decimal_comma(std::string_view text, size_t at)
{
	constexpr std::string_view DELIMITERS = " \t,;#\u00a0";
	const size_t start = text.substr(0, at).find_last_of(DELIMITERS) + 1; // npos + 1 is 0
	const size_t end = std::min(text.find_first_of(DELIMITERS, at + 1), text.size());
	const bool list_before = start > 0 && text[start - 1] == ',';
	const bool list_after = end + 1 < text.size() && text[end] == ',' && !contains(DELIMITERS, text[end + 1]);
	return !list_before && !list_after && looks_numeric(text.substr(start, at - start)) &&
	       looks_numeric(text.substr(at + 1, end - at - 1));
}

// Returns the length in bytes of the separator at `at`, or 0 if there is none.
static size_t separator_length(std::string_view text, size_t at, const Syntax &syntax)
{
	if (text[at] == NO_BREAK_SPACE[0] && text.substr(at).starts_with(NO_BREAK_SPACE))
		return contains(syntax.separators, ' ') ? NO_BREAK_SPACE.size() : 0;
	if (text[at] == ',' && syntax.quoting == Quoting::SCENE && is_decimal_comma(text, at))
		return 0;
	return contains(syntax.separators, text[at]) ? 1 : 0;
}

// Returns true where tokenize() stops: at the end of the text, a comment, or the end of a CSV record.
static bool ends_input(std::string_view text, size_t at, Quoting quoting)
{
	if (at == text.size())
		return true;
	switch (quoting) {
	case Quoting::SCENE:
		return text[at] == '#';
	case Quoting::PROSE:
		return text[at] == '#' && (at == 0 || is_space(text[at - 1])) &&
		       (at + 1 == text.size() || is_space(text[at + 1]));
	case Quoting::CSV:
		return text[at] == '\n' || text[at] == '\r';
	default:
		return false;
	}
}

// Reads a token whose opening quote is the first character of `text`.
static Error read_quoted(std::string_view text, Quoting quoting, Token &token)
{
	const std::string_view escapes = quoting == Quoting::CSV ? "\"" : "\"\\nr";
	constexpr std::string_view MEANINGS = "\"\\\n\r"; // in the order of `escapes`
	const char escape_character = quoting == Quoting::CSV ? '"' : '\\';
	token = {.quoted = true};
	for (size_t at = 1; at < text.size(); at++) {
		if (text[at] == escape_character && at + 1 < text.size() && contains(escapes, text[at + 1])) {
			at++;
			token.text += MEANINGS[escapes.find(text[at])];
		} else if (text[at] == text[0]) {
			token.raw = text.substr(0, at + 1);
			return {};
		} else {
			token.text += text[at];
		}
	}
	return {"the closing quote is missing"};
}

// Returns the position of the next separator, or of the end of the input.
static size_t find_token_end(std::string_view text, size_t at, const Syntax &syntax)
{
	while (!ends_input(text, at, syntax.quoting) && separator_length(text, at, syntax) == 0)
		at++;
	return at;
}

static std::string_view trim_token(std::string_view text, const Syntax &syntax)
{
	text = trim(text);
	return text.substr(0, text.find_last_not_of(syntax.punctuation) + 1);
}

static bool starts_with_quote(std::string_view text, Quoting quoting)
{
	if (quoting == Quoting::NONE)
		return false;
	return text.starts_with('"') || (text.starts_with('\'') && quoting != Quoting::CSV);
}

// Reads the token that starts at `at`, and moves `at` to the separator or the end that follows it.
static Error read_token(std::string_view text, size_t &at, const Syntax &syntax, Token &token)
{
	const size_t start = at;
	at = find_token_end(text, start, syntax);
	const std::string_view bare = trim(text.substr(start, at - start));
	if (starts_with_quote(bare, syntax.quoting)) {
		const size_t open = bare.data() - text.data();
		Error error = read_quoted(text.substr(open), syntax.quoting, token);
		if (!error) {
			const size_t close = open + token.raw.size();
			const bool comment_follows = syntax.quoting == Quoting::PROSE && trim(text.substr(close)).starts_with('#');
			at = comment_follows ? text.find('#', close) : find_token_end(text, close, syntax);
			if (trim_token(text.substr(close, at - close), syntax).empty())
				return {};
			error = {"text after the closing quote"};
		}
		if (syntax.quoting != Quoting::PROSE) // in prose, malformed quotes are read below as ordinary characters
			return error;
	}
	const std::string_view raw = trim_token(text.substr(start, at - start), syntax);
	token = {std::string(raw), raw};
	return {};
}

Error tokenize(std::string_view text, const Syntax &syntax, std::vector<Token> &tokens, std::string_view *rest)
{
	tokens.clear();
	size_t at = 0;
	while (true) {
		Token token;
		if (Error error = read_token(text, at, syntax, token))
			return error;
		if (syntax.keeps_empty || !token.raw.empty())
			tokens.push_back(std::move(token));
		if (at == text.size() || separator_length(text, at, syntax) == 0)
			break;
		at += separator_length(text, at, syntax);
	}
	if (rest)
		*rest = text.substr(at);
	return {};
}

Strings split(std::string_view text, std::string_view separators)
{
	std::vector<Token> tokens;
	check(tokenize(text, {separators, Quoting::NONE}, tokens));
	Strings words;
	words.reserve(tokens.size());
	for (Token &token : tokens)
		words.push_back(std::move(token.text));
	return words;
}

std::string quote(const std::string &value, bool always)
{
	const bool reads_back_bare = !value.empty() && value[0] != '\'' && trim(value) == value &&
	                             value.find_first_of("#\"\n\r") == std::string::npos;
	if (reads_back_bare && !always)
		return value;
	const std::string escaped = replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
	return '"' + replace_all(replace_all(escaped, "\n", "\\n"), "\r", "\\r") + '"';
}
