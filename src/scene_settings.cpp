// What can be done with any setting, given its descriptor: find it, parse it, print it, step it with an arrow key, and
// say what it needs in order to have an effect.
#include "scene.h"

constexpr size_t NOT_FOUND = std::string_view::npos;

const Setting *find_setting(std::string_view name)
{
	const std::string canonical = canonical_name(name);
	for (const Setting &setting : all_settings())
		if (setting.name == canonical)
			return &setting;
	return nullptr;
}

Strings setting_names()
{
	Strings names;
	for (const Setting &setting : all_settings())
		names.push_back(setting.name);
	return names;
}

bool is_number(const Setting &setting)
{
	return setting.number || setting.kind == Kind::INTEGER;
}

bool is_automatic(const Settings &settings, const Setting &setting)
{
	return setting.number && !setting.names.empty() && settings.*setting.number == AUTOMATIC;
}

bool is_built_in(const Setting &setting, const std::string &filename)
{
	return std::ranges::count(setting.names, filename) > 0;
}

void set_number(Settings &settings, const Setting &setting, double value)
{
	value = std::clamp(rounded(value), setting.least, setting.most);
	if (setting.number)
		settings.*setting.number = value;
	else
		settings.*setting.integer = round_to_int(value);
}

void copy_setting(Settings &to, const Settings &from, const Setting &setting)
{
	if (setting.number)
		to.*setting.number = from.*setting.number;
	else if (setting.integer)
		to.*setting.integer = from.*setting.integer;
	else if (setting.on)
		to.*setting.on = from.*setting.on;
	else if (setting.size)
		to.*setting.size = from.*setting.size;
	else if (setting.interval)
		to.*setting.interval = from.*setting.interval;
	else if (setting.path)
		to.*setting.path = from.*setting.path;
	else
		to.*setting.text = from.*setting.text;
}

bool same_value(const Settings &a, const Settings &b, const Setting &setting)
{
	if (setting.number)
		return a.*setting.number == b.*setting.number;
	return setting_text(a, setting) == setting_text(b, setting);
}

// Parsing.

// "true", "yes" and "1" also mean "on", and their opposites "off".
static Error parse_choice(std::string_view text, const Strings &names, int &choice)
{
	int index = find_name(names, text);
	if (index < 0 && !text.starts_with('-')) {
		if (find_name({"true", "yes", "1"}, text) >= 0)
			index = find_name(names, "on");
		if (find_name({"false", "no", "0"}, text) >= 0)
			index = find_name(names, "off");
	}
	if (index < 0)
		return {quoted_excerpt(text) + " is not one of " + join(names, ", ")};
	choice = index;
	return {};
}

bool is_relative_list(std::string_view text)
{
	return trim(text).starts_with('+') || trim(text).starts_with('-');
}

Error parse_list(std::string_view text, const Strings &names, int &bits)
{
	const Strings items = split(lowercase(text), ", \t");
	if (items.empty())
		return {"the list is empty: name any of " + join(names, ", ")};
	int result = is_relative_list(items[0]) ? bits : 0;
	for (const std::string &item : items) {
		const std::string name = is_relative_list(item) ? item.substr(1) : item;
		int mask = name == "all" ? (1 << names.size()) - 1 : 0;
		if (name != "all" && name != "none") {
			int index = 0;
			if (Error error = parse_choice(name, names, index))
				return error;
			mask = 1 << index;
		}
		result = item[0] == '-' ? result & ~mask : result | mask;
	}
	bits = result;
	return {};
}

Error parse_pair(std::string_view text, double least, double most, Interval &pair)
{
	const size_t colon = text.find(':');
	if (colon == NOT_FOUND)
		return {quoted_excerpt(text) + " is not two numbers separated by a colon"};
	if (Error error = parse_number(text.substr(0, colon), least, most, pair.low))
		return error;
	return parse_number(text.substr(colon + 1), least, most, pair.high);
}

static Error parse_size(std::string_view text, const Setting &setting, Size &size)
{
	const std::string plain = replace_all(lowercase(text), "\u00d7", "x"); // the multiplication sign
	const size_t x = plain.find('x');
	const bool automatic = setting.least == 0 && plain == "auto"; // auto is held as 0x0
	Size parsed = {};
	if (!automatic && (x == NOT_FOUND || parse_integer(plain.substr(0, x), 1, MAX_SIDE, parsed.width) ||
	                   parse_integer(plain.substr(x + 1), 1, MAX_SIDE, parsed.height)))
		return {quoted_excerpt(text) + format(" is not WxH, from 1x1 to %dx%d", MAX_SIDE, MAX_SIDE)};
	size = parsed;
	return {};
}

static Error parse_interval(std::string_view text, Interval &interval)
{
	Interval parsed = {}; // auto is held as 0:0
	if (lowercase(text) != "auto") {
		if (Error error = parse_pair(text, -1e30, 1e30, parsed))
			return error;
		if (parsed.low >= parsed.high)
			return {quoted_excerpt(text) + " must have the lower number first"};
	}
	interval = parsed;
	return {};
}

static Error parse_filename(std::string_view text, const Setting &setting, const Path &folder, std::string &path)
{
	if (text.empty())
		return {"the file name is empty"};
	path = is_built_in(setting, lowercase(text)) ? lowercase(text) : absolute_path(typed_path(text), folder).string();
	return {};
}

static Error parse_real(std::string_view text, const Setting &setting, double &number)
{
	if (!setting.names.empty() && find_name(setting.names, text) >= 0) {
		number = AUTOMATIC;
		return {};
	}
	Error error = parse_number(text, setting.least, setting.most, number);
	if (error && setting.number == &Settings::fov)
		error.why += format(", and for a pinhole from %g to %g", setting.least, MAX_PINHOLE_FOV);
	return error;
}

Error parse_setting(Settings &settings, const Setting &setting, std::string_view text, const Path &folder)
{
	switch (setting.kind) {
	case Kind::NUMBER:
	case Kind::SCALE:
		return parse_real(text, setting, settings.*setting.number);
	case Kind::INTEGER:
		return parse_integer(text, round_to_int(setting.least), round_to_int(setting.most), settings.*setting.integer);
	case Kind::SWITCH: {
		int choice = settings.*setting.on ? 1 : 0; // an index into "off" and "on"
		Error error = parse_choice(text, setting.names, choice);
		settings.*setting.on = choice == 1;
		return error;
	}
	case Kind::CHOICE:
		return parse_choice(text, setting.names, settings.*setting.integer);
	case Kind::LIST:
		return parse_list(text, setting.names, settings.*setting.integer);
	case Kind::SIZE:
		return parse_size(text, setting, settings.*setting.size);
	case Kind::INTERVAL:
		return parse_interval(text, settings.*setting.interval);
	case Kind::FILENAME:
		return parse_filename(text, setting, folder, settings.*setting.path);
	case Kind::TEXT:
		settings.*setting.text = text;
		break;
	}
	return {};
}

// Printing.

static std::string list_text(int bits, const Strings &names)
{
	Strings chosen;
	for (size_t index = 0; index < names.size(); index++)
		if (bits >> index & 1)
			chosen.push_back(names[index]);
	return chosen.empty() ? "none" : join(chosen, ",");
}

std::string setting_text(const Settings &settings, const Setting &setting)
{
	switch (setting.kind) {
	case Kind::NUMBER:
	case Kind::SCALE:
		return is_automatic(settings, setting) ? "auto" : number_text(settings.*setting.number);
	case Kind::INTEGER:
		return std::to_string(settings.*setting.integer);
	case Kind::SWITCH:
		return setting.names[settings.*setting.on ? 1 : 0];
	case Kind::CHOICE:
		return setting.names.at(settings.*setting.integer);
	case Kind::LIST:
		return list_text(settings.*setting.integer, setting.names);
	case Kind::SIZE: {
		const Size size = settings.*setting.size;
		return size.width ? format("%dx%d", size.width, size.height) : "auto";
	}
	case Kind::INTERVAL: {
		const auto [low, high] = settings.*setting.interval;
		return low == high ? "auto" : number_text(low) + ":" + number_text(high);
	}
	case Kind::FILENAME:
		return settings.*setting.path;
	case Kind::TEXT:
		return settings.*setting.text;
	}
	return {};
}

std::string setting_syntax(const Setting &setting)
{
	switch (setting.kind) {
	case Kind::SWITCH:
		return "on|off";
	case Kind::CHOICE:
		return join(setting.names, "|");
	case Kind::LIST:
		return "none|all|" + join(setting.names, ",");
	case Kind::SIZE:
		return "WxH";
	case Kind::INTERVAL:
		return "auto|LOW:HIGH";
	case Kind::FILENAME:
		return join(setting.names, "|") + "|FILE";
	case Kind::TEXT:
		return "TEXT";
	default:
		return format("%s%g to %g", setting.names.empty() ? "" : "auto|", setting.least, setting.most);
	}
}

// Presets.

bool is_preset(const Setting &setting)
{
	return setting.integer == &Settings::preset;
}

bool is_set_by_preset(const Setting &setting)
{
	return (setting.group == Group::LOOK || setting.group == Group::EFFECTS) && !is_preset(setting) && !setting.path;
}

static std::vector<Settings> parse_presets()
{
	std::vector<Settings> presets(find_setting("preset")->names.size());
	for (int index = 0; index < std::ssize(presets); index++) {
		SceneLayer layer;
		check(parse_layer(preset_text(index), "config.h: PRESETS", layer));
		for (const Assignment &line : layer.assignments)
			check(parse_setting(presets[index], *line.setting, line.value));
	}
	return presets;
}

const Settings &preset_settings(int preset)
{
	static const std::vector<Settings> presets = parse_presets();
	return presets[preset];
}

void apply_preset(Settings &settings)
{
	for (const Setting &setting : all_settings())
		if (is_set_by_preset(setting))
			copy_setting(settings, preset_settings(settings.preset), setting);
}

Error assign(Settings &settings, const Setting &setting, std::string_view value, const Path &folder)
{
	Error error = parse_setting(settings, setting, value, folder);
	if (!error && is_preset(setting))
		apply_preset(settings);
	return error;
}

// Arrow keys.

double rounded_sum(double value, double change)
{
	return std::stod(format("%.9f", value + change));
}

// Multiplying never leaves or reaches 0, so a scale that may be 0 jumps between 0 and `smallest`. A value that is over
// ten times smaller than that goes on being divided.
static double step_scale(double value, const Setting &setting, double steps)
{
	const double default_value = Settings().*setting.number;
	const double smallest = default_value > 0 && default_value < 1 ? default_value / 100 : 0.01;
	const bool drops_to_zero = steps < 0 && setting.least == 0 && value < smallest && value > smallest / 10;
	if (value == 0 || drops_to_zero)
		return steps > 0 ? smallest : 0;
	return rounded(value * std::pow(setting.step, steps), 4);
}

static Size step_size(Size size, int direction)
{
	constexpr Size COMMON_SIZES[] = {{640, 360},   {960, 540},   {1280, 720},  {1600, 900},
	                                 {1920, 1080}, {2560, 1440}, {3840, 2160}, {7680, 4320}};
	Size smaller = size;
	for (const Size &common : COMMON_SIZES) {
		if (direction > 0 && common.width > size.width)
			return common;
		if (direction < 0 && common.width < size.width)
			smaller = common;
	}
	return smaller;
}

// Steps through the built-in names, or through the files of the same kind in the current file's folder.
static std::string step_filename(const Setting &setting, const std::string &current, int direction)
{
	if (is_built_in(setting, current))
		return setting.names[wrap_index(find_name(setting.names, current) + direction, std::ssize(setting.names))];
	Strings extensions = {"hdr", "exr", "png", "jpg", "jpeg"};
	if (find_name(extensions, extension_of(current)) < 0)
		extensions = {extension_of(current)};
	Strings files = {current};
	std::error_code ignored;
	for (const auto &entry : std::filesystem::directory_iterator(Path(current).parent_path(), ignored))
		if (entry.path() != Path(current) && entry.is_regular_file(ignored) &&
		    find_name(extensions, extension_of(entry.path())) >= 0)
			files.push_back(entry.path().string());
	std::ranges::sort(files);
	return files[wrap_index(std::ranges::find(files, current) - files.begin() + direction, std::ssize(files))];
}

void adjust_setting(Settings &settings, const Setting &setting, double steps)
{
	const int direction = steps > 0 ? 1 : -1;
	switch (setting.kind) {
	case Kind::NUMBER:
		set_number(settings, setting, rounded_sum(settings.*setting.number, steps * setting.step));
		break;
	case Kind::SCALE:
		set_number(settings, setting, step_scale(settings.*setting.number, setting, steps));
		break;
	case Kind::INTEGER:
		set_number(settings, setting, settings.*setting.integer + direction * std::max(1.0, std::abs(steps)));
		break;
	case Kind::SWITCH:
		settings.*setting.on = !(settings.*setting.on);
		break;
	case Kind::CHOICE:
		settings.*setting.integer = wrap_index(settings.*setting.integer + direction, std::ssize(setting.names));
		break;
	case Kind::SIZE:
		settings.*setting.size = step_size(settings.*setting.size, direction);
		break;
	case Kind::FILENAME:
		settings.*setting.path = step_filename(setting, settings.*setting.path, direction);
		break;
	default:
		break;
	}
}

// Settings that have no effect unless another is on.

struct RequirementRule {
	const char *settings; // their names, separated by spaces
	const char *text;     // what they need
	bool met;
	bool opt_in; // as in Requirement
};

Requirement unmet_requirement(const Settings &settings, const Setting &setting)
{
	const Settings &s = settings;
	const bool editor = s.workspace == WORKSPACE_EDITOR, rasterised = editor || s.view == VIEW_SCENE;
	const char *disk_settings = "inner outer temperature brightness glow beaming turbulence loop accretion hardening "
	                            "scattering emissivity bin-width";
	// clang-format off
	const RequirementRule rules[] = {
		{"bloom-amount", "fx +bloom", (s.fx & FX_BLOOM) != 0, true},
		{"dof-focus dof-aperture", "fx +dof", s.fx & FX_DOF || s.inspect == INSPECT_COC, true},
		{"shutter subframes", "fx +motion-blur", s.fx & FX_MOTION_BLUR || s.inspect == INSPECT_VELOCITY, true},
		{"exposure-key adapt-up adapt-down", "fx +auto-exposure", (s.fx & FX_AUTO_EXPOSURE) != 0, true},
		{"fog-density", "fx +fog", (s.fx & FX_FOG) != 0, true},
		{"vignette-amount", "fx +vignette", (s.fx & FX_VIGNETTE) != 0, true},
		{"grain-amount", "fx +grain", (s.fx & FX_GRAIN) != 0, true},
		{"aberration-amount", "fx +aberration", (s.fx & FX_ABERRATION) != 0, true},
		{"white-point white-tint", "fx +white-balance", (s.fx & FX_WHITE_BALANCE) != 0, true},
		{"saturation contrast gamma gain offset", "fx +grade", (s.fx & FX_GRADE) != 0, true},
		{"spin disk", "hole on", s.hole},
		{disk_settings, "hole on", s.hole},
		{disk_settings, "disk on", is_disk_enabled(s), s.disk == DISK_AUTO},
		{"temperature", "accretion 0", s.accretion == 0, true},
		{"flow-radius flow-flatness flow-rotation flow-emission flow-opacity", "flow on", s.flow, true},
		{"spot-radius spot-size spot-emission", "spot on", s.spot, true},
		{"flow-index", "flow on or spot on", s.flow || s.spot, true},
		{"riaf-density riaf-temperature riaf-thickness riaf-infall riaf-pitch", "riaf on", s.riaf, true},
		{"gas-gain", "flow on or spot on or riaf on", has_gas(s), true},
		{"ticks", "riaf on or scattering on", s.riaf || s.scattering},
		{"fov", "a projection other than equirect", s.projection != PROJECTION_EQUIRECT},
		{"sky-blur", "sky on", s.sky},
		{"show plot chart inset", "the simulation or export workspace", !editor},
		{"chart", "plot on", s.plot, true},
		{"paths lamp", "the editor workspace", editor},
		{"fan", "an inset, or paths in the editor", editor ? s.paths : s.inset != INSET_OFF},
		{"grid mesh subdivision wireframe", "the editor workspace, or view scene", rasterised},
		{"subdivision", "mesh on", s.mesh || s.wireframe, true},
		{"samples interpolate", "view lens", !rasterised},
		{"head-bob", "fly on", s.fly, true},
	};
	// clang-format on
	for (const RequirementRule &rule : rules)
		if (!rule.met && is_one_of(setting.name, rule.settings))
			return {rule.text, rule.opt_in};
	return {};
}
