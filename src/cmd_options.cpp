// The command line.
#include "cmd.h"

#include <bit>

static Error parse_frames(std::string_view text, Options &options)
{
	options.to_last_keyframe = lowercase(trim(text)) == "auto";
	return parse_integer(options.to_last_keyframe ? "1" : text, 1, MAX_FRAMES, options.frames);
}

static Error parse_range(std::string_view text, Options &options)
{
	Interval range = {};
	if (Error error = parse_pair(text, 0, MAX_FRAMES, range))
		return error;
	options.first_frame = round_to_int(range.low);
	options.last_frame = round_to_int(range.high);
	if (options.first_frame != range.low || options.last_frame != range.high || range.low > range.high)
		return {quoted_excerpt(text) + " is not two whole numbers, the lower first"};
	return {};
}

static Error parse_channels(std::string_view text, Options &options)
{
	options.channels = options.channels ? options.channels : COLOR_BIT; // for a list with signs to change
	Error error = parse_list(text, split(CHANNEL_NAMES), options.channels);
	return !error && options.channels == 0 ? Error{"name at least one"} : error;
}

// A flag that is not a setting. It keeps its text, sets a switch, or has a parser of its own.
struct Flag {
	const char *name, *value, *help;
	std::string Options::*text;
	bool Options::*on;
	Error (*parse)(std::string_view text, Options &options);
};

// clang-format off
constexpr Flag FLAGS[] = {
	{"-o", "PATH", "render with no window: .png .pfm .csv .npy .fits .hdr .ppm .exr, or - for PPM on stdout", &Options::output},
	{"--channels", "LIST", "a file for each of these channels, or all", {}, {}, parse_channels},
	{"--frames", "N", "a numbered series, with time advancing at --fps; auto ends at the last keyframe", {}, {}, parse_frames},
	{"--table", "FILE.csv", "a frame for each row, under a header of settings", &Options::table},
	{"--sweep", "NAME=FROM:TO", "run a numeric setting over the frames; may end in :log, and repeat", {}, {}, parse_sweep},
	{"--range", "A:B", "only frames A to B, counting from 0", {}, {}, parse_range},
	{"--profile", "PATH", "write the disk's line profile: .csv .npy .fits .pfm, or - for CSV on stdout", &Options::profile},
	{"--totals", "PATH", "write the source's flux in Jy and its centroid, a row a frame, as CSV; - is stdout", &Options::totals},
	{"--rays", "PATH", "write each pixel's light path as CSV; - is stdout", &Options::rays},
	{"--demo", "NAME", "start from a built-in scene", &Options::demo},
	{"--keys", "KEYS", "play keystrokes first, such as \"2 n ctrl+z e\"", {}, {},
	 [](std::string_view text, Options &options) { return check_keys(options.keys.append(text).append(" ")); }},
	{"--compare", "REF.png", "exit 1 if the picture differs from REF, and write REF_diff.png", &Options::compare},
	{"--tolerance", "RMS", "the root-mean-square difference, of 255, that --compare allows", {}, {},
	 [](std::string_view text, Options &options) { return parse_number(text, 0, 255, options.tolerance); }},
	{"--print", "", "write the effective scene to stdout", {}, &Options::print},
	{"--bench", "N", "time N frames with nothing reused", {}, {},
	 [](std::string_view text, Options &options) { return parse_integer(text, 1, MAX_FRAMES, options.bench); }},
	{"--at-rest", "", "with --bench: keep the rays, and only turn the disk", {}, &Options::at_rest},
	{"--swap", "SKY", "with --bench: also time the frames while this sky replaces the first", &Options::swap},
	{"--trace", "PATH", "write CPU and GPU timings as a Chrome trace", &Options::trace},
	{"--list-devices", "", "list each backend's devices, the best first", {}, &Options::list_devices},
	{"--device", "NAME", "use the device with this number, or with this in its name", &Options::device},
	{"--debug", "", "turn on OpenGL's debug output or Vulkan's validation", {}, &Options::debug},
	{"--help", "", "this text; also -h", {}, &Options::help},
	{"--version", "", "the version", {}, &Options::version},
};
// clang-format on

static const Flag *find_flag(std::string_view name)
{
	const Flag *found = std::ranges::find(FLAGS, name == "-h" ? "--help" : name, &Flag::name);
	return found == std::end(FLAGS) ? nullptr : found;
}

static Error unknown_flag(const std::string &name)
{
	Strings names;
	for (const Flag &flag : FLAGS)
		names.emplace_back(flag.name);
	for (const Setting &setting : all_settings())
		names.push_back("--" + setting.name);
	return unknown_name("flag", names, name);
}

static Error take_value(const Flag *flag, const Setting *setting, const std::string &value, Options &options)
{
	if (setting) {
		Settings trial;
		options.flags.assignments.push_back({setting, value, "--" + setting->name});
		return parse_setting(trial, *setting, value);
	}
	if (flag->parse)
		return flag->parse(value, options);
	options.*flag->text = value;
	return value.empty() ? Error{"the value is empty"} : Error{};
}

// Takes one flag and its value from the front of the arguments.
static Error take_flag(std::span<const std::string> &arguments, Options &options)
{
	std::string word = arguments[0], name = word.substr(0, word.find('='));
	arguments = arguments.subspan(1);
	const Flag *flag = find_flag(name);
	const Setting *setting = !flag && name.starts_with("--") ? find_setting(name.substr(2)) : nullptr;
	if (!flag && !setting)
		return unknown_flag(name);
	if (flag && flag->on) {
		options.*flag->on = true;
		if (options.help && !arguments.empty() && arguments[0] == "all")
			arguments = arguments.subspan(1);
		return name == word ? Error{} : Error{name + " takes no value"};
	}
	if (name != word)
		return with_context(name, take_value(flag, setting, word.substr(name.size() + 1), options));
	if (arguments.empty() || arguments[0].starts_with("--"))
		return {name + " needs a value: " + (flag ? flag->value : setting_syntax(*setting))};
	std::string value = arguments[0];
	arguments = arguments.subspan(1);
	return with_context(name, take_value(flag, setting, value, options));
}

static Error check_formats(const Options &options)
{
	int format = FORMAT_PPM;
	if (options.output != "-" && !options.output.empty())
		if (Error error = format_of(options.output, format))
			return with_context("-o", error);
	if (int table = FORMAT_CSV;
	    !format_of(options.profile, table) && (table == FORMAT_HDR || table == FORMAT_EXR || !holds_floats(table)))
		return {"--profile: a table cannot be a picture; use .csv, .npy, .fits or .pfm"};
	for (auto [flag, path] : {std::pair{"--totals", options.totals}, {"--rays", options.rays}})
		if (int table = FORMAT_CSV; !format_of(path, table) && table != FORMAT_CSV)
			return with_context(flag, {"it writes only CSV"});
	if (format == FORMAT_EXR && !WITH_EXR)
		return with_context("-o", {NO_EXR_OUTPUT});
	if (format == FORMAT_HDR && options.channels & ~COLOR_BIT)
		return {"-o: .hdr holds only colour; use .pfm, .npy, .fits or .csv for the other channels"};
	if ((options.output == "-" || !options.compare.empty()) && std::popcount<unsigned>(options.channels) > 1)
		return {"--channels: -o - and --compare take one channel at a time"};
	if ((options.output == "-") + (options.profile == "-") + (options.totals == "-") + (options.rays == "-") +
	        options.print + (options.bench > 0) + !options.compare.empty() >
	    1)
		return {"only one of -o -, --profile -, --totals -, --rays -, --print, --bench and --compare can have stdout"};
	return {};
}

static Error check_together(const Options &options)
{
	bool ranged = options.last_frame >= 0;
	if (!options.frames && (ranged || !options.sweeps.empty()))
		return {format("%s needs --frames", ranged ? "--range" : "--sweep")};
	if (options.frames && !writes_frames(options))
		return {format("%s needs -o, --profile, --totals or --rays", options.table.empty() ? "--frames" : "--table")};
	if (options.frames && (options.profile == "-" || options.rays == "-" || !options.compare.empty()))
		return {"--frames cannot go with --compare, --profile - or --rays -"};
	if (options.channels && options.output.empty() && options.compare.empty() && !options.bench)
		return {"--channels needs -o, --compare or --bench; --show picks the window's channel"};
	if ((options.at_rest || !options.swap.empty()) && !options.bench)
		return {format("%s needs --bench", options.at_rest ? "--at-rest" : "--swap")};
	if (options.at_rest && options.channels & ~COLOR_BIT)
		return {"--at-rest times only colour: at rest, the other channels need no work"};
	return check_formats(options);
}

// What the flags imply comes after them. A sweep's first value is checked with the other settings, and a view or
// a camera on the command line is not hidden by a scene file that was saved in the editor.
static void add_implied_flags(Options &options)
{
	std::vector<Assignment> &flags = options.flags.assignments;
	for (const auto &[setting, range, in_logarithm] : options.sweeps) {
		std::string first = number_text(setting->number ? range.low : std::round(range.low));
		flags.push_back({setting, first, "--sweep: " + setting->name});
	}
	auto is_camera = [](const Assignment &flag) { return flag.setting->group == Group::CAMERA; };
	if ((names_setting(options, "view") || std::ranges::any_of(flags, is_camera)) &&
	    !names_setting(options, "workspace"))
		flags.push_back({find_setting("workspace"), "simulation", "--workspace"});
}

Error parse_options(std::span<const std::string> arguments, Options &options)
{
	for (bool flags_ended = false; !arguments.empty();) {
		std::string word = arguments[0];
		if (!flags_ended && word.starts_with('-') && word != "--") {
			if (Error error = take_flag(arguments, options))
				return error;
			continue;
		}
		arguments = arguments.subspan(1);
		if (word == "--" && !flags_ended)
			flags_ended = true;
		else if (word.empty())
			return {"the scene file's name is empty"};
		else if (options.scene_file.empty())
			options.scene_file = word;
		else
			return {"there can be only one scene file, not both " + quoted_excerpt(options.scene_file) + " and " +
			        quoted_excerpt(word)};
	}
	add_implied_flags(options);
	if (options.frames && !options.table.empty())
		return {"--table cannot go with --frames: its rows are the frames"};
	options.frames += !options.table.empty(); // until it is read
	return options.help || options.version ? Error{} : check_together(options);
}

bool names_setting(const Options &options, std::string_view name)
{
	return std::ranges::count(options.flags.assignments, find_setting(name), &Assignment::setting) > 0;
}

bool writes_frames(const Options &options)
{
	return !(options.output + options.profile + options.totals + options.rays).empty();
}

int last_frame(const Options &options)
{
	return options.last_frame >= 0 ? options.last_frame : std::max(options.frames - 1, 0);
}

std::string help_text()
{
	std::string text =
	    "usage: isco [options] [scene-file]\n\n"
	    "Traces light round a spinning black hole. With no action it opens a window, where ? lists the keys.\n"
	    "Values come from config.h, then the scene file, then the flags. `man isco` has the rest.\n\nActions\n";
	for (const Flag &flag : FLAGS)
		text += format("  %-22s %s\n", (flag.name + std::string(" ") + flag.value).c_str(), flag.help);
	text += format("\nChannels: %s\nDemos: %s\n", CHANNEL_NAMES, join(demo_names(), " ").c_str());

	Settings defaults;
	apply_preset(defaults);
	const Setting *previous = nullptr;
	for (const Setting &setting : all_settings()) {
		if (!previous || previous->group != setting.group)
			text += format("\n%s\n", group_title(setting.group));
		previous = &setting;
		text += format("  --%-20s %s\n  %22s %s; default %s\n", setting.name.c_str(), setting.help, "",
		               setting_syntax(setting).c_str(), quote(setting_text(defaults, setting)).c_str());
	}
	return text;
}
