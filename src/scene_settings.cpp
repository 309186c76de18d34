// The settings table of config.h, as a struct of values and as rows that describe them.
#include "scene.h"

const Setting *find_setting(std::string_view name)
{
	auto found = std::ranges::find(all_settings(), canonical_name(name), &Setting::name);
	return found == all_settings().end() ? nullptr : &*found;
}

Strings setting_names()
{
	Strings names;
	for (const Setting &setting : all_settings())
		names.push_back(setting.name);
	return names;
}

bool is_built_in(const Setting &setting, const std::string &filename)
{
	return std::ranges::count(setting.names, filename) > 0;
}

bool is_number(const Setting &setting)
{
	return setting.number || setting.kind == Kind::INTEGER;
}

void set_number(Settings &settings, const Setting &setting, double value)
{
	value = std::clamp(rounded(value), setting.least, setting.most);
	if (setting.number)
		settings.*setting.number = value;
	else
		settings.*setting.integer = round_to_int(value);
}

bool is_automatic(const Settings &settings, const Setting &setting)
{
	return setting.number && !setting.names.empty() && settings.*setting.number == AUTOMATIC;
}

static Error parse_choice(std::string_view text, const Strings &names, int &choice)
{
	int found = find_name(names, text);
	if (int truth = find_name(split("false true no yes 0 1"), text); found < 0 && truth >= 0 && text[0] != '-')
		found = find_name(names, truth % 2 ? "on" : "off");
	if (found < 0)
		return {quoted_excerpt(text) + " is not one of " + join(names, ", ")};
	choice = found;
	return {};
}

// A list that starts with a sign changes what is already set.
Error parse_list(std::string_view text, const Strings &names, int &bits)
{
	Strings items = split(lowercase(text), ", \t");
	if (items.empty())
		return {"the list is empty: name any of " + join(names, ", ")};
	int chosen = items[0].find_first_of("+-") == 0 ? bits : 0;
	for (const std::string &item : items) {
		std::string name = item.substr(item.find_first_of("+-") == 0);
		int index = 0;
		if (Error error = name == "all" || name == "none" ? Error{} : parse_choice(name, names, index))
			return error;
		int named = name == "all" ? (1 << names.size()) - 1 : name == "none" ? 0 : 1 << index;
		chosen = item[0] == '-' ? chosen & ~named : chosen | named;
	}
	bits = chosen;
	return {};
}

Error parse_pair(std::string_view text, double least, double most, Interval &pair)
{
	size_t colon = text.find(':');
	if (colon == std::string_view::npos)
		return {quoted_excerpt(text) + " is not two numbers with a colon between"};
	if (Error error = parse_number(text.substr(0, colon), least, most, pair.low))
		return error;
	return parse_number(text.substr(colon + 1), least, most, pair.high);
}

static Error parse_size(std::string_view text, const Setting &setting, Size &size)
{
	std::string plain = replace_all(lowercase(text), "\u00d7", "x");
	size_t cross = plain.find('x');
	Size parsed = {};
	bool automatic = setting.least == 0 && plain == "auto";
	if (!automatic && (cross == std::string::npos || parse_integer(plain.substr(0, cross), 1, MAX_SIDE, parsed.width) ||
	                   parse_integer(plain.substr(cross + 1), 1, MAX_SIDE, parsed.height)))
		return {quoted_excerpt(text) + format(" is not WxH, from 1x1 to %dx%d", MAX_SIDE, MAX_SIDE)};
	size = parsed;
	return {};
}

static Error parse_interval(std::string_view text, Interval &interval)
{
	Interval parsed = {};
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

static Error parse_real(Settings &settings, const Setting &setting, std::string_view text)
{
	if (find_name(setting.names, text) >= 0) {
		settings.*setting.number = AUTOMATIC;
		return {};
	}
	Error error = parse_number(text, setting.least, setting.most, settings.*setting.number);
	if (error && setting.number == &Settings::fov)
		error.why += format(", and for a pinhole from %g to %g", setting.least, MAX_PINHOLE_FOV);
	return error;
}

Error parse_setting(Settings &settings, const Setting &setting, std::string_view text, const Path &folder)
{
	switch (setting.kind) {
	case Kind::NUMBER:
	case Kind::SCALE:
		return parse_real(settings, setting, text);
	case Kind::INTEGER:
		return parse_integer(text, round_to_int(setting.least), round_to_int(setting.most), settings.*setting.integer);
	case Kind::SWITCH: {
		int choice = settings.*setting.on;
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
		return setting.names[settings.*setting.on];
	case Kind::CHOICE:
		return setting.names.at(settings.*setting.integer);
	case Kind::LIST:
		return list_text(settings.*setting.integer, setting.names);
	case Kind::SIZE: {
		Size size = settings.*setting.size;
		return size.width ? format("%dx%d", size.width, size.height) : "auto";
	}
	case Kind::INTERVAL: {
		auto [low, high] = settings.*setting.interval;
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

void copy_setting(Settings &to, const Settings &from, const Setting &setting)
{
	auto copy = [&](auto field) {
		if (field)
			to.*field = from.*field;
	};
	copy(setting.number), copy(setting.integer), copy(setting.on);
	copy(setting.size), copy(setting.interval), copy(setting.path), copy(setting.text);
}
