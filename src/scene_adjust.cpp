// What an arrow key does to a setting of each kind.
#include "scene.h"

double rounded_sum(double value, double change)
{
	return std::stod(format("%.9f", value + change));
}

static double scaled(double value, const Setting &setting, double steps)
{
	const double usual = Settings{}.*setting.number, first = usual > 0 && usual < 1 ? usual / 100 : 0.01;
	if (value == 0 || (value < first && value > first / 10 && steps < 0 && setting.least == 0))
		return steps > 0 ? first : 0;
	return rounded(value * std::pow(setting.step, steps), 4);
}

static Size next_size(Size size, int direction)
{
	constexpr Size COMMON[] = {{640, 360},   {960, 540},   {1280, 720},  {1600, 900},
	                           {1920, 1080}, {2560, 1440}, {3840, 2160}, {7680, 4320}};
	const Size *found = direction > 0 ? std::ranges::upper_bound(COMMON, size.width, {}, &Size::width)
	                                  : std::ranges::lower_bound(COMMON, size.width, {}, &Size::width);
	if (found == (direction > 0 ? std::end(COMMON) : std::begin(COMMON)))
		return size;
	return direction > 0 ? found[0] : found[-1];
}

static std::string next_filename(const Setting &setting, const std::string &current, int direction)
{
	const Strings sky_types = {"hdr", "exr", "png", "jpg", "jpeg"};
	if (is_built_in(setting, current))
		return setting.names[wrap_index(find_name(setting.names, current) + direction, std::ssize(setting.names))];
	Strings types = find_name(sky_types, extension_of(current)) >= 0 ? sky_types : Strings{extension_of(current)};
	Strings files = {current};
	std::error_code failed;
	for (const auto &entry : std::filesystem::directory_iterator(Path(current).parent_path(), failed))
		if (entry.path() != Path(current) && entry.is_regular_file(failed) &&
		    find_name(types, extension_of(entry.path())) >= 0)
			files.push_back(entry.path().string());
	std::ranges::sort(files);
	return files[wrap_index(std::ranges::find(files, current) - files.begin() + direction, std::ssize(files))];
}

void adjust_setting(Settings &settings, const Setting &setting, double steps)
{
	int direction = steps > 0 ? 1 : -1;
	auto in_range = [&](double value) { return std::clamp(value, setting.least, setting.most); };
	switch (setting.kind) {
	case Kind::NUMBER:
		settings.*setting.number = in_range(rounded_sum(settings.*setting.number, steps * setting.step));
		break;
	case Kind::SCALE:
		settings.*setting.number = in_range(scaled(settings.*setting.number, setting, steps));
		break;
	case Kind::INTEGER:
		settings.*setting.integer =
		    round_to_int(in_range(settings.*setting.integer + direction * std::max(1.0, std::abs(steps))));
		break;
	case Kind::SWITCH:
		settings.*setting.on = !(settings.*setting.on);
		break;
	case Kind::CHOICE:
		settings.*setting.integer = wrap_index(settings.*setting.integer + direction, std::ssize(setting.names));
		break;
	case Kind::SIZE:
		settings.*setting.size = next_size(settings.*setting.size, direction);
		break;
	case Kind::FILENAME:
		settings.*setting.path = next_filename(setting, settings.*setting.path, direction);
		break;
	case Kind::LIST:
	case Kind::INTERVAL:
	case Kind::TEXT:
		break;
	}
}
