// Reads colour look-up tables in the .cube format: Adobe's Cube LUT Specification 1.0, and DaVinci Resolve's additions
// (a 1D shaper before the 3D table, input ranges and video range).
#include "image.h"

// The keywords that apply to the first or the last table, whichever those turn out to be.
struct CubeOptions {
	LutStage domain;
	bool has_domain;
	bool video_in, video_out;
	int domain_line; // the last line that set a domain or an input range, for messages
};

static size_t expected_entries(const Lut &lut)
{
	const size_t side = lut.cube.size;
	return lut.curve.size + side * side * side;
}

static Error parse_floats(std::span<const std::string> words, std::span<float> values)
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

static Error parse_input_range(std::span<const std::string> words, LutStage &stage)
{
	float range[2] = {};
	Error error = parse_floats(words, range);
	stage.low.fill(range[0]);
	stage.high.fill(range[1]);
	return error;
}

// A vendor's own keyword in the header is ignored, unless it seems to set a bound and so would change the colours.
static Error check_vendor_keyword(const std::string &keyword, const Lut &lut)
{
	if (!lut.entries.empty() || keyword == "nan" || keyword == "inf")
		return {"neither a number nor a .cube keyword"};
	if (keyword.starts_with("domain") || keyword.ends_with("_min") || keyword.ends_with("_max") ||
	    keyword.ends_with("_range"))
		return {"not a .cube keyword"};
	return {};
}

static Error parse_keyword(const Strings &words, int line, Lut &lut, CubeOptions &options)
{
	const std::string keyword = lowercase(words[0]);
	const std::span<const std::string> values = std::span(words).subspan(1);
	if (keyword == "lut_1d_size" || keyword == "lut_3d_size") {
		if (!lut.entries.empty())
			return {"must come before the table"};
		if (keyword == "lut_1d_size")
			return parse_integer(join(values, " "), 2, MAX_LUT_1D, lut.curve.size);
		return parse_integer(join(values, " "), 2, MAX_LUT_3D, lut.cube.size);
	}
	if (keyword == "domain_min" || keyword == "domain_max") {
		options.has_domain = true;
		options.domain_line = line;
		return parse_floats(values, keyword == "domain_min" ? options.domain.low : options.domain.high);
	}
	if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
		options.domain_line = line;
		return parse_input_range(values, keyword == "lut_1d_input_range" ? lut.curve : lut.cube);
	}
	if (keyword == "lut_in_video_range")
		options.video_in = true;
	else if (keyword == "lut_out_video_range")
		options.video_out = true;
	else if (!keyword.starts_with("title"))
		return check_vendor_keyword(keyword, lut);
	return {};
}

static Error parse_cube_line(const LineReader &lines, Lut &lut, CubeOptions &options)
{
	const Strings words = split(lines.line.substr(0, lines.line.find('#')));
	if (!words.empty() && is_letter(words[0][0]))
		return with_context(quoted_excerpt(words[0]), parse_keyword(words, lines.number, lut, options));
	if (expected_entries(lut) == 0)
		return {"LUT_3D_SIZE or LUT_1D_SIZE must come before the table"};
	if (lut.entries.size() == expected_entries(lut))
		return {format("the table is longer than its size of %zu rows", expected_entries(lut))};
	return parse_floats(words, lut.entries.emplace_back());
}

// In video range, black and white are the 10-bit codes 64 and 940.
static void expand_video_range(Triple &color)
{
	for (float &value : color)
		value = (1023 * value - 64) / (940 - 64);
}

static void apply_cube_options(const CubeOptions &options, Lut &lut)
{
	LutStage &first = lut.curve.size ? lut.curve : lut.cube;
	if (options.has_domain)
		first = {first.size, options.domain.low, options.domain.high};
	if (options.video_in) {
		expand_video_range(first.low);
		expand_video_range(first.high);
	}
	if (options.video_out)
		for (Triple &entry : std::span(lut.entries).subspan(lut.cube.size ? lut.curve.size : 0))
			expand_video_range(entry);
}

static bool has_valid_domain(const LutStage &stage)
{
	return stage.low[0] < stage.high[0] && stage.low[1] < stage.high[1] && stage.low[2] < stage.high[2];
}

Error parse_lut(std::string_view text, const std::string &source, Lut &lut)
{
	LineReader lines;
	if (Error error = open_lines(lines, text, source))
		return error;
	Lut parsed = {};
	CubeOptions options = {};
	while (next_line(lines))
		if (Error error = parse_cube_line(lines, parsed, options))
			return with_context(line_location(lines), error);

	lines.number = std::max(lines.number, 1);
	if (expected_entries(parsed) == 0)
		return {line_location(lines) + ": there is no LUT_3D_SIZE or LUT_1D_SIZE"};
	if (parsed.entries.size() < expected_entries(parsed))
		return {line_location(lines) +
		        format(": the table ends after %zu of its %zu rows", parsed.entries.size(), expected_entries(parsed))};
	apply_cube_options(options, parsed);
	if (!has_valid_domain(parsed.curve) || !has_valid_domain(parsed.cube))
		return {format("%s:%d: the domain's minimum must be below its maximum", source.c_str(), options.domain_line)};
	lut = std::move(parsed);
	return {};
}

Error load_lut(const Path &path, Lut &lut)
{
	std::string text;
	if (Error error = read_file(path, MAX_TEXT_BYTES, text))
		return error;
	return parse_lut(text, path.string(), lut);
}
