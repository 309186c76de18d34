// Reads colour look-up tables in the .cube format: Adobe's Cube LUT Specification 1.0, and DaVinci Resolve's additions
// (a 1D shaper before the 3D table, input ranges and video range).
#include "image.h"

// Keywords that are applied once the whole file is read. The domain and video_in belong to the first table, and
// video_out to the last, and either may be the 1D or the 3D one.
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

static Error parse_keyword(const Strings &words, int line, Lut &lut, CubeOptions &options)
{
	const std::string keyword = lowercase(words[0]);
	const std::span<const std::string> values = std::span(words).subspan(1);
	const bool is_1d = keyword.starts_with("lut_1d");
	LutStage &stage = is_1d ? lut.curve : lut.cube;
	if (!lut.entries.empty() && keyword.ends_with("_size"))
		return {"must come before the table"};
	if (keyword == "lut_1d_size" || keyword == "lut_3d_size")
		return parse_integer(join(values, " "), 2, is_1d ? MAX_LUT_1D : MAX_LUT_3D, stage.size);
	if (keyword == "domain_min" || keyword == "domain_max") {
		options.has_domain = true;
		options.domain_line = line;
		return parse_floats(values, keyword == "domain_min" ? options.domain.low : options.domain.high);
	}
	if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
		float range[2] = {};
		Error error = parse_floats(values, range);
		stage.low.fill(range[0]);
		stage.high.fill(range[1]);
		options.domain_line = line;
		return error;
	}
	// A vendor's own keyword in the header is ignored, unless it seems to set a bound and so would change the colours.
	const bool is_bound = keyword.starts_with("domain") || keyword.ends_with("_min") || keyword.ends_with("_max") ||
	                      keyword.ends_with("_range");
	if (keyword == "lut_in_video_range")
		options.video_in = true;
	else if (keyword == "lut_out_video_range")
		options.video_out = true;
	else if (!keyword.starts_with("title") && (is_bound || !lut.entries.empty() || is_one_of(keyword, "nan inf")))
		return {"neither a number nor a .cube keyword"};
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
static void expand_video_range(Rgb &color)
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
		for (Rgb &entry : std::span(lut.entries).subspan(lut.cube.size ? lut.curve.size : 0))
			expand_video_range(entry);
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
	for (int axis = 0; axis < 3; axis++)
		if (parsed.curve.low[axis] >= parsed.curve.high[axis] || parsed.cube.low[axis] >= parsed.cube.high[axis])
			return {
			    format("%s:%d: the domain's minimum must be below its maximum", source.c_str(), options.domain_line)};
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
