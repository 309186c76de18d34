// Parses the command line into Options, and writes --help. Every setting in config.h is a flag; the table here holds
// the other flags, which are mostly actions.
#include "cmd.h"

static Error parse_frames(std::string_view text, Options &options)
{
	options.frames = 0;
	options.frames_auto = lowercase(trim(text)) == "auto";
	return options.frames_auto ? Error{} : parse_integer(text, 1, MAX_FRAMES, options.frames);
}

static Error parse_range(std::string_view text, Options &options)
{
	Interval range = {};
	if (Error error = parse_pair(text, 0, MAX_FRAMES, range))
		return error;
	options.first_frame = round_to_int(range.low);
	options.last_frame = round_to_int(range.high);
	if (options.first_frame != range.low || options.last_frame != range.high || range.low > range.high)
		return {quoted_excerpt(text) + " is not two whole numbers with the lower first"};
	return {};
}

static Error parse_sweep(std::string_view text, Options &options)
{
	const size_t equals = text.find('=');
	if (equals == std::string_view::npos)
		return {quoted_excerpt(text) + " is not NAME=FROM:TO"};
	const std::string_view name = trim(text.substr(0, equals)), values = trim(text.substr(equals + 1));
	const Setting *setting = find_setting(name);
	if (!setting)
		return unknown_name("setting", setting_names(), name);
	if (!is_number(*setting))
		return {setting->name + " is not a number"};
	for (const Sweep &earlier : options.sweeps)
		if (earlier.setting == setting)
			return {setting->name + " is swept twice"};
	const bool logarithmic = lowercase(values).ends_with(":log");
	Interval ends = {};
	if (Error error =
	        parse_pair(logarithmic ? values.substr(0, values.rfind(':')) : values, setting->least, setting->most, ends))
		return with_context(setting->name, error);
	if (logarithmic && !(ends.low * ends.high > 0))
		return {setting->name + ": a logarithmic sweep cannot reach or cross 0"};
	options.sweeps.push_back({setting, ends.low, ends.high, logarithmic});
	return {};
}

static Error parse_channels(std::string_view text, Options &options)
{
	if (!options.channels)
		options.channels = COLOR_BIT; // a list with + or - changes this set
	if (Error error = parse_list(text, split(CHANNEL_NAMES), options.channels))
		return error;
	return options.channels ? Error{} : Error{"name at least one channel"};
}

static Error parse_demo(std::string_view text, Options &options)
{
	options.demo = text;
	return check_demo_name(options.demo);
}

static Error parse_key_list(std::string_view text, Options &options)
{
	options.keys += std::string(text) + " ";
	return check_keys(options.keys);
}

static Error parse_tolerance(std::string_view text, Options &options)
{
	return parse_number(text, 0, 255, options.tolerance);
}

static Error parse_bench(std::string_view text, Options &options)
{
	return parse_integer(text, 1, MAX_FRAMES, options.bench);
}

// A flag that is not a setting. Exactly one of `text`, `on` and `parse` is set.
struct Flag {
	const char *name;
	const char *value; // what the help calls its value
	const char *help;
	bool common; // the short help lists it
	std::string Options::*text = nullptr;
	bool Options::*on = nullptr;
	Error (*parse)(std::string_view text, Options &options) = nullptr;
};

// clang-format off
constexpr Flag FLAGS[] = {
	{"-o", "PATH", "render to .png .pfm .csv .npy .fits .hdr .ppm or .exr; - is PPM on stdout", true, &Options::output},
	{"--channels", "LIST", "write a file for each of these channels, or for all", true, {}, {}, parse_channels},
	{"--frames", "N|auto", "write a numbered series; auto runs to the last keyframe", true, {}, {}, parse_frames},
	{"--sweep", "NAME=FROM:TO", "vary a setting over the frames; add :log for a logarithmic sweep", true, {}, {}, parse_sweep},
	{"--table", "FILE.csv", "write a frame for each row of a table of settings", true, &Options::table},
	{"--range", "A:B", "render only frames A to B, counting from 0", true, {}, {}, parse_range},
	{"--totals", "PATH", "write the flux, centroid and polarisation as CSV; - is stdout", true, &Options::totals},
	{"--profile", "PATH", "write the disk's line profile as .csv .npy .fits or .pfm; - is stdout", true, &Options::profile},
	{"--rays", "PATH", "write each pixel's light path as CSV; - is stdout", true, &Options::rays},
	{"--demo", "NAME", "start from a built-in scene", true, {}, {}, parse_demo},
	{"--print", "", "write the whole scene to stdout, as a scene file", true, {}, &Options::print},
	{"--compare", "REF.png", "exit with 1, and write REF_diff.png, if the picture differs from REF", true, &Options::compare},
	{"--tolerance", "RMS", "the rms difference out of 255 that --compare allows; 8 times that in a tile", false, {}, {}, parse_tolerance},
	{"--keys", "KEYS", "play keystrokes first, such as \"2 n ctrl+z e\"", false, {}, {}, parse_key_list},
	{"--bench", "N", "time N frames, each traced and shaded afresh", true, {}, {}, parse_bench},
	{"--at-rest", "", "with --bench: reuse the rays, and only turn the disk", false, {}, &Options::at_rest},
	{"--swap", "SKY", "with --bench: also time the frames while this sky loads", false, &Options::swap},
	{"--trace", "PATH", "write CPU and GPU timings as a Chrome trace", false, &Options::trace},
	{"--list-devices", "", "list each backend's devices, the best first", false, {}, &Options::list_devices},
	{"--device", "NAME", "use the device with this number, or with this text in its name", false, &Options::device},
	{"--debug", "", "turn on OpenGL's debug output or Vulkan's validation", false, {}, &Options::debug},
	{"--help", "[all]", "print the short help, or with all, every action and setting; also -h", true, {}, &Options::help},
	{"--version", "", "print the version", false, {}, &Options::version},
};
// clang-format on

static const Flag *find_flag(std::string_view name)
{
	for (const Flag &flag : FLAGS)
		if (flag.name == (name == "-h" ? "--help" : name))
			return &flag;
	return nullptr;
}

static Error unknown_flag(const std::string &name)
{
	Strings names = {"--output"}; // not a flag here, but a likely guess for -o
	for (const Setting &setting : all_settings())
		names.push_back("--" + setting.name);
	for (const Flag &flag : FLAGS)
		names.emplace_back(flag.name);
	if (closest_name(names, name) == "--output")
		return {"unknown flag " + quoted_excerpt(name) + "; the closest is '-o'"};
	return unknown_name("flag", names, name);
}

static Error parse_value(const Flag *flag, const Setting *setting, const std::string &value, Options &options)
{
	if (setting) {
		Settings scratch; // the value is only checked here; open_scene applies it
		options.flags.assignments.push_back({setting, value, "--" + setting->name});
		return parse_setting(scratch, *setting, value);
	}
	if (flag->parse)
		return flag->parse(value, options);
	options.*flag->text = value;
	return value.empty() ? Error{"the value is empty"} : Error{};
}

// Parses the flag at arguments[index], and moves `index` to the last argument that it has used.
static Error parse_flag(std::span<const std::string> arguments, size_t &index, Options &options)
{
	const std::string &word = arguments[index];
	const std::string name = word.substr(0, word.find('='));
	const Flag *flag = find_flag(name);
	const Setting *setting = !flag && name.starts_with("--") ? find_setting(name.substr(2)) : nullptr;
	if (!flag && !setting)
		return unknown_flag(name);
	if (flag && flag->on) {
		options.*flag->on = true;
		options.help_all |= word == "--help=all";
		return name == word || word == "--help=all" ? Error{} : Error{name + " takes no value"};
	}
	if (name != word)
		return with_context(name, parse_value(flag, setting, word.substr(name.size() + 1), options));
	if (index + 1 == arguments.size() || arguments[index + 1].starts_with("--"))
		return {name + " needs a value: " + (flag ? flag->value : setting_syntax(*setting))};
	index++;
	return with_context(name, parse_value(flag, setting, arguments[index], options));
}

static Path output_path(const std::string &typed)
{
	return typed == "-" ? "" : typed;
}

static Error add_picture_outputs(Options &options)
{
	int format = FORMAT_PPM;
	if (options.output != "-")
		if (Error error = format_of(options.output, format))
			return error;
	if (format == FORMAT_EXR && !WITH_EXR)
		return {NO_EXR_OUTPUT};
	if (format == FORMAT_HDR && options.channels & ~COLOR_BIT)
		return {".hdr holds only colour; use .pfm, .npy, .fits or .csv for the other channels"};
	const Path path = output_path(options.output);
	for (const int channel : channels_in(options.channels))
		options.outputs.push_back(
		    {options.channels ? with_suffix(path, CHANNEL_TABLE[channel].name) : path, format, channel});
	return {};
}

static int table_format(const std::string &path)
{
	int format = FORMAT_CSV;
	return format_of(path, format) ? FORMAT_CSV : format; // an unknown extension means CSV
}

static Error add_outputs(Options &options)
{
	const int format = table_format(options.profile);
	if (format == FORMAT_HDR || format == FORMAT_EXR || !holds_floats(format))
		return {"--profile: a table cannot be a picture; use .csv, .npy, .fits or .pfm"};
	if (table_format(options.totals) != FORMAT_CSV)
		return {"--totals writes only CSV"};
	if (table_format(options.rays) != FORMAT_CSV)
		return {"--rays writes only CSV"};
	if (!options.profile.empty())
		options.outputs.push_back({output_path(options.profile), format, 0, Content::PROFILE});
	if (!options.rays.empty())
		options.outputs.push_back({output_path(options.rays), FORMAT_CSV, 0, Content::RAYS});
	return options.output.empty() ? Error{} : with_context("-o", add_picture_outputs(options));
}

static Error check_combination(const Options &options)
{
	const char *series_flag = options.table.empty() ? "--frames" : "--table";
	const bool has_range = options.last_frame >= 0;
	const bool uses_stdout[] = {options.output == "-",   options.profile == "-", options.totals == "-",
	                            options.rays == "-",     options.print,          options.bench > 0,
	                            !options.compare.empty()};
	if ((options.frames || options.frames_auto) && !options.table.empty())
		return {"--table cannot be used with --frames: its rows are the frames"};
	if (!is_series(options) && (has_range || !options.sweeps.empty()))
		return {format("%s needs --frames", has_range ? "--range" : "--sweep")};
	if (is_series(options) && !writes_frames(options))
		return {format("%s needs -o, --profile, --totals or --rays", series_flag)};
	if (is_series(options) && (options.profile == "-" || options.rays == "-" || !options.compare.empty()))
		return {format("%s cannot be used with --compare, --profile - or --rays -", series_flag)};
	if (options.channels && options.output.empty() && options.compare.empty() && !options.bench)
		return {"--channels needs -o, --compare or --bench; --show picks the window's channel"};
	if ((options.output == "-" || !options.compare.empty()) && channels_in(options.channels).size() > 1)
		return {"--channels: -o - and --compare take one channel at a time"};
	if ((options.at_rest || !options.swap.empty()) && !options.bench)
		return {format("%s needs --bench", options.at_rest ? "--at-rest" : "--swap")};
	if (options.at_rest && options.channels & ~COLOR_BIT)
		return {"--at-rest times only colour: at rest, the other channels need no work"};
	if (std::ranges::count(uses_stdout, true) > 1)
		return {"only one of -o -, --profile -, --totals -, --rays -, --print, --bench and --compare can use stdout"};
	return {};
}

bool implies_simulation(const Setting &setting)
{
	return setting.group == Group::CAMERA || setting.integer == &Settings::view;
}

// A sweep counts as a flag with its first value. A flag for the camera would have no effect on a scene that was saved
// in the editor, so it implies the simulation workspace.
static void add_implied_flags(Options &options)
{
	std::vector<Assignment> &flags = options.flags.assignments;
	for (const Sweep &sweep : options.sweeps) {
		const double first = sweep.setting->number ? sweep.from : std::round(sweep.from);
		flags.push_back({sweep.setting, number_text(first), "--sweep: " + sweep.setting->name});
	}
	bool simulation = false;
	for (const Assignment &flag : flags)
		simulation |= implies_simulation(*flag.setting);
	if (simulation && !names_setting(options, "workspace"))
		flags.push_back({find_setting("workspace"), "simulation", "--workspace"});
}

Error parse_options(std::span<const std::string> arguments, Options &options)
{
	bool flags_ended = false;
	for (size_t index = 0; index < arguments.size(); index++) {
		const std::string &word = arguments[index];
		if (!flags_ended && word == "--") {
			flags_ended = true;
		} else if (!flags_ended && word.starts_with('-')) {
			if (Error error = parse_flag(arguments, index, options))
				return error;
		} else if (options.help && lowercase(word) == "all") {
			options.help_all = true;
		} else if (word.empty()) {
			return {"the scene file's name is empty"};
		} else if (!options.scene_file.empty()) {
			return {"there can be only one scene file, not both " + quoted_excerpt(options.scene_file) + " and " +
			        quoted_excerpt(word)};
		} else {
			options.scene_file = word;
		}
	}
	if (options.help || options.version)
		return {};
	add_implied_flags(options);
	if (Error error = check_combination(options))
		return error;
	return add_outputs(options);
}

bool names_setting(const Options &options, std::string_view name)
{
	for (const Assignment &flag : options.flags.assignments)
		if (flag.setting->name == name)
			return true;
	return false;
}

bool writes_frames(const Options &options)
{
	return !(options.output + options.profile + options.totals + options.rays).empty();
}

bool is_series(const Options &options)
{
	return options.frames > 0 || options.frames_auto || !options.table.empty();
}

std::vector<int> channels_in(int bits)
{
	std::vector<int> channels;
	for (int channel = 0; channel < CHANNEL_COUNT; channel++)
		if (bits >> channel & 1)
			channels.push_back(channel);
	return bits ? channels : std::vector{CHANNEL_COLOR};
}

Path with_suffix(const Path &path, const std::string &suffix)
{
	return path.empty() ? path : path.parent_path() / (path.stem().string() + "_" + suffix + path.extension().string());
}

Path frame_path(const Options &options, const OutputFile &file, int frame)
{
	return is_series(options) ? with_suffix(file.path, format("%04d", frame)) : file.path;
}

Path difference_path(const Options &options)
{
	return with_suffix(options.compare, "diff").replace_extension("png");
}

// Help.

constexpr const char *COMMON_SETTINGS =
    "spin mass distance inclination fov temperature env preset exposure time size samples";

constexpr const char *HELP_INTRODUCTION = R"(usage: isco [options] [scene-file]

Traces light round a spinning black hole. With no action it opens a window, where ? lists the keys.
Lengths are in Schwarzschild radii (r_s), and angles in degrees.
)";

constexpr const char *HELP_EXAMPLES = R"(
A scene file has one setting or object on each line. Flags override it.
  spin 0.9
  sphere -9 0 2 1.5 gold            # X Y Z RADIUS MATERIAL
  at 8 distance 6                   # a keyframe at 8 seconds

Examples
  isco --demo planets
  isco --spin 0.9 --inclination 75 --size 1920x1080 -o hole.png
  isco --channels redshift,radius -o disk.npy
  isco --frames 120 --sweep azimuth=0:360 -o frame.png
  isco --demo m87 --totals -

`isco --help all` lists every setting with its range and default. `man isco` is the full reference.
)";

static std::string default_text(const Setting &setting)
{
	return quote(setting_text(default_settings(), setting));
}

std::string help_text(bool all)
{
	std::string text = format("%s\nActions\n", HELP_INTRODUCTION);
	for (const Flag &flag : FLAGS)
		if (all || flag.common)
			text += format("  %-22s %s\n", format("%s %s", flag.name, flag.value).c_str(), flag.help);
	text += all ? format("\nChannels: %s\n", CHANNEL_NAMES) : "\n";
	text += "Demos: " + join(demo_names(), " ") + "\n";
	if (!all) {
		text += "\nCommon settings, with their defaults\n";
		for (const std::string &name : split(COMMON_SETTINGS))
			if (const Setting *setting = find_setting(name))
				text += format("  --%-20s %s\n", (name + " " + default_text(*setting)).c_str(), setting->help);
		return text + HELP_EXAMPLES;
	}
	const Setting *previous = nullptr;
	for (const Setting &setting : all_settings()) {
		if (!previous || previous->group != setting.group)
			text += format("\n%s\n", group_title(setting.group));
		previous = &setting;
		text += format("  --%-20s %s\n  %22s %s; default %s\n", setting.name.c_str(), setting.help, "",
		               setting_syntax(setting).c_str(), default_text(setting).c_str());
	}
	return text;
}
