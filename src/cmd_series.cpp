// A series of frames: how many there are, and the settings of each.
#include "cmd.h"

Error parse_sweep(std::string_view text, Options &options)
{
	size_t equals = text.find('=');
	if (equals == std::string_view::npos)
		return {quoted_excerpt(text) + " is not NAME=FROM:TO"};
	std::string_view name = trim(text.substr(0, equals)), range = trim(text.substr(equals + 1));
	Sweep sweep = {.setting = find_setting(name), .in_logarithm = lowercase(range).ends_with(":log")};
	if (!sweep.setting)
		return unknown_name("setting", setting_names(), name);
	if (!is_number(*sweep.setting))
		return {sweep.setting->name + " is not a number"};
	if (std::ranges::count(options.sweeps, sweep.setting, &Sweep::setting))
		return {sweep.setting->name + " is swept twice"};
	range = sweep.in_logarithm ? range.substr(0, range.rfind(':')) : range;
	Error error = parse_pair(range, sweep.setting->least, sweep.setting->most, sweep.range);
	if (!error && sweep.in_logarithm && !(sweep.range.low * sweep.range.high > 0))
		error = {"a sweep in the logarithm cannot touch or cross 0"};
	options.sweeps.push_back(sweep);
	return with_context(sweep.setting->name, error);
}

static Error read_row(const Table &table, const Strings &cells, const Options &options, std::vector<Assignment> &row)
{
	for (size_t column = 0; column < cells.size(); column++) {
		const Setting *setting = find_setting(table.names[column]);
		if (cells[column].empty())
			continue;
		if (!setting)
			return unknown_name("setting", setting_names(), table.names[column]);
		if (!can_animate(*setting) && setting->number != &Settings::time && setting->size != &Settings::size)
			return {setting->name + " cannot change from frame to frame"};
		if (std::ranges::count(options.sweeps, setting, &Sweep::setting) ||
		    std::ranges::count(row, setting, &Assignment::setting))
			return {setting->name + " is given twice"};
		Settings trial;
		std::string value = is_number(*setting) ? table_number(table, cells[column]) : cells[column];
		if (Error error = parse_setting(trial, *setting, value, Path(options.table).parent_path()))
			return with_context(setting->name, error);
		row.insert(setting->integer == &Settings::preset ? row.begin() : row.end(),
		           {setting, setting->path ? trial.*setting->path : value});
	}
	return {};
}

static Error read_rows(Options &options)
{
	std::string text;
	if (Error error = read_file(options.table, MAX_TEXT_BYTES, text))
		return error;
	Table table = {.header_needs = "the names of settings"};
	table.is_header = [&](const Strings &names) {
		auto is_known = [](const std::string &name) { return name.empty() || find_setting(name); };
		bool settled = !table.names.empty() && std::ranges::all_of(table.names, is_known);
		return !settled && std::ranges::any_of(names, find_setting);
	};
	Error error = read_table(text, options.table, table, [&](const Strings &cells) {
		return options.rows.size() == MAX_FRAMES ? Error{format("too many rows: the limit is %d", MAX_FRAMES)}
		                                         : read_row(table, cells, options, options.rows.emplace_back());
	});
	options.frames = static_cast<int>(options.rows.size());
	return error || options.frames ? error : Error{options.table + ": there is no row in it"};
}

Error count_frames(Options &options, const Scene &scene)
{
	if (options.to_last_keyframe) {
		if (scene.keyframes.empty())
			return {"--frames auto: the scene has no keyframes"};
		double frames = frames_to_last_keyframe(scene, scene.settings.time);
		if (frames > MAX_FRAMES)
			return {format("--frames auto: the keyframes need more than %d frames", MAX_FRAMES)};
		options.frames = round_to_int(frames);
	}
	if (Error error = options.table.empty() ? Error{} : read_rows(options))
		return error;
	if (options.last_frame >= options.frames)
		return {format("--range: the frames are numbered from 0 to %d", options.frames - 1)};
	return {};
}

Settings settings_at(const Options &options, const Scene &scene, int frame, double offset)
{
	Scene now = {scene.settings, {}, scene.keyframes, scene.held};
	const std::vector<Assignment> &row = options.rows.empty() ? std::vector<Assignment>() : options.rows[frame];
	now.settings.time = rounded(now.settings.time + frame / now.settings.fps);
	for (const Assignment &cell : row) {
		check(assign(now.settings, *cell.setting, cell.value));
		if (cell.setting->integer == &Settings::preset) // which is first in its row, and yields to the flags
			for (const Setting *held : scene.held)
				if (held != cell.setting && (held->group == Group::LOOK || held->group == Group::EFFECTS))
					copy_setting(now.settings, scene.settings, *held);
		now.held.push_back(cell.setting);
	}
	now.settings.time += offset / now.settings.fps;
	double along = options.frames > 1 ? (frame + offset) / (options.frames - 1) : 0;
	for (const auto &[setting, range, in_logarithm] : options.sweeps)
		set_number(now.settings, *setting,
		           in_logarithm ? range.low * std::pow(range.high / range.low, along)
		                        : std::lerp(range.low, range.high, along));
	Settings settings = keyed_settings(now);
	if (offset != 0)
		keep_cameras_outside(settings);
	return settings;
}

Error check_frames(const Options &options, const Scene &scene)
{
	const char *cause = !options.table.empty() ? "--table" : !options.sweeps.empty() ? "--sweep" : "the keyframes";
	bool varies = !options.table.empty() || !options.sweeps.empty() || !scene.keyframes.empty();
	for (int frame = 0; varies && frame < std::max(options.frames, 1); frame++)
		if (auto [error, setting] = camera_fault(settings_at(options, scene, frame)); error)
			return with_context(format("%s: frame %d: %s", cause, frame, setting), error);
	return {};
}
