// Colour look-up tables in the .cube format, in both Adobe's and Resolve's dialects.
#include "image_codecs.h"

static size_t expected_entries(const Lut &lut)
{
	size_t side = lut.cube.size;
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

// These apply to whichever table the colour meets first or last, which only the whole header can tell.
struct Domain {
	LutStage bounds;
	bool given, video_in, video_out;
};

// Makers add keywords of their own to the header, and those change nothing. A slip in one of ours would.
static Error check_foreign(const std::string &keyword, const Lut &lut)
{
	for (const std::string &known : split("domain_min domain_max lut_1d_size lut_3d_size lut_1d_input_range "
	                                      "lut_3d_input_range lut_in_video_range lut_out_video_range"))
		if (typing_slips(keyword.substr(0, 32), known) <= 2)
			return {"not a .cube keyword; the closest is " + known};
	bool is_number = keyword == "nan" || keyword == "inf";
	return lut.entries.empty() && !is_number ? Error{} : Error{"neither a number nor a .cube keyword"};
}

static Error parse_keyword(const Strings &words, Lut &lut, Domain &domain)
{
	std::string keyword = lowercase(words[0]);
	std::span<const std::string> values = std::span(words).subspan(1);
	if (keyword == "title" || keyword.starts_with("title\""))
		return {};
	if (keyword == "lut_in_video_range" || keyword == "lut_out_video_range") {
		(keyword == "lut_in_video_range" ? domain.video_in : domain.video_out) = true;
		return {};
	}
	if (keyword == "domain_min" || keyword == "domain_max") {
		domain.given = true;
		return parse_floats(values, keyword == "domain_min" ? domain.bounds.low : domain.bounds.high);
	}
	if (keyword == "lut_1d_input_range")
		return parse_input_range(values, lut.curve);
	if (keyword == "lut_3d_input_range")
		return parse_input_range(values, lut.cube);
	if (keyword != "lut_1d_size" && keyword != "lut_3d_size")
		return check_foreign(keyword, lut);
	if (!lut.entries.empty())
		return {"must come before the table"};
	if (keyword == "lut_1d_size")
		return parse_integer(join(values, " "), 2, MAX_LUT_1D, lut.curve.size);
	return parse_integer(join(values, " "), 2, MAX_LUT_3D, lut.cube.size);
}

static Error parse_entry(const Strings &words, Lut &lut)
{
	if (expected_entries(lut) == 0)
		return {"LUT_3D_SIZE or LUT_1D_SIZE must come before the table"};
	if (lut.entries.size() == expected_entries(lut))
		return {format("the table is longer than its size of %zu rows", expected_entries(lut))};
	return parse_floats(words, lut.entries.emplace_back());
}

static Error check_complete(const Lut &lut)
{
	if (expected_entries(lut) == 0)
		return {"there is no LUT_3D_SIZE or LUT_1D_SIZE"};
	if (lut.entries.size() < expected_entries(lut))
		return {format("the table ends after %zu of its %zu rows", lut.entries.size(), expected_entries(lut))};
	return {};
}

static bool is_ordered(const LutStage &stage)
{
	return stage.low[0] < stage.high[0] && stage.low[1] < stage.high[1] && stage.low[2] < stage.high[2];
}

// Video's black and white are 64 and 940, of 1023.
static void from_video_range(Triple &color)
{
	for (float &value : color)
		value = (1023 * value - 64) / (940 - 64);
}

Error parse_lut(std::string_view text, const std::string &source, Lut &lut)
{
	Lut read = {};
	Domain domain = {};
	int last_line = 1, last_bound_line = 1;
	Error error = read_lines(text, source, [&](std::string_view line, int number) {
		Strings words = split(strip_comment(line));
		last_line = number;
		if (words.empty() || !is_letter(words[0][0]))
			return parse_entry(words, read);
		if (lowercase(words[0]).starts_with("domain") || lowercase(words[0]).ends_with("input_range"))
			last_bound_line = number;
		return with_context(quoted_excerpt(words[0]), parse_keyword(words, read, domain));
	});
	if (error || (error = with_context(format("%s:%d", source.c_str(), last_line), check_complete(read))))
		return error;
	LutStage &first = read.curve.size ? read.curve : read.cube;
	if (domain.given)
		first = {first.size, domain.bounds.low, domain.bounds.high};
	if (domain.video_in) {
		from_video_range(first.low);
		from_video_range(first.high);
	}
	if (domain.video_out)
		std::ranges::for_each(std::span(read.entries).subspan(read.cube.size ? read.curve.size : 0), from_video_range);
	if (!is_ordered(read.curve) || !is_ordered(read.cube))
		return {format("%s:%d: the domain's minimum must be below its maximum", source.c_str(), last_bound_line)};
	lut = std::move(read);
	return {};
}

Error load_lut(const Path &path, Lut &lut)
{
	std::string text;
	if (Error error = read_file(path, MAX_TEXT_BYTES, text))
		return error;
	return parse_lut(text, path.string(), lut);
}
