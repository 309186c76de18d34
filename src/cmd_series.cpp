// A series of frames: how many there are, the settings of each, and the checks that run before the first is rendered.
// For each setting, a sweep or a table's cell overrides a flag, which overrides keyframes.
#include "cmd.h"

#include <numbers>
#include <set>

// --table.

static HeaderMatch match_settings(std::span<const TableColumn> columns)
{
	int known = 0, unknown = 0;
	for (const TableColumn &column : columns)
		if (find_setting(column.name))
			known++;
		else if (!column.name.empty())
			unknown++;
	if (known == 0)
		return HeaderMatch::NONE;
	return unknown == 0 ? HeaderMatch::FULL : HeaderMatch::PARTIAL;
}

// A unit that a table's header may give.
struct Unit {
	const char *settings;  // the settings that take this unit
	const char *spellings; // letter case matters: M is not m
	double factor;         // to the setting's own unit
};

constexpr const char *LENGTHS = "distance inner outer flow-radius spot-radius spot-size dof-focus editor-distance";
constexpr const char *ANGLES = "inclination azimuth yaw pitch roll fov sky-rotation sky-tilt riaf-pitch shutter "
                               "source-ra source-dec";
constexpr Unit UNITS[] = {
    {LENGTHS, "r_s rs R_s Rs R_S RS", 1},
    {LENGTHS, "M r_g rg R_g Rg GM/c^2 GM/c2", 1 / M_PER_RS},
    {ANGLES, "deg Deg DEG degree degrees Degrees \u00b0", 1},
    {ANGLES, "rad radian radians", 180 / std::numbers::pi},
    {"spin", "a/M a a* M", 1},
    {"mass", "Msun M_sun MSun Msol solMass M\u2609", 1},
    {"temperature riaf-temperature white-point", "K kelvin", 1},
    {"time loop", "s sec seconds", 1},
    {"accretion", "g/s gs-1", 1},
    {"riaf-density", "cm^-3 cm-3 1/cm3 1/cm^3", 1},
    {"boost-right boost-up boost-in", "c", 1},
    {"exposure", "stops EV", 1},
    {"frequency", "Hz hz", 1},
    {"frequency", "MHz", 1e6},
    {"frequency", "GHz", 1e9},
    {"frequency", "THz", 1e12},
    {"frequency", "keV", 2.417989242e17}, // E / h
    {"source-distance", "pc parsec parsecs", 1},
    {"source-distance", "kpc", 1e3},
    {"source-distance", "Mpc", 1e6},
    {"field beam", "uas \u00b5as \u03bcas microarcsec microarcseconds", 1},
    {"field beam", "mas", 1e3},
};

static Error find_unit(const Setting &setting, const std::string &typed, double &factor)
{
	const std::string name = replace_all(typed, " ", "");
	factor = 1;
	if (name.empty() || name == "-" || name == "1" || is_one_of(name, "dimensionless none"))
		return {};
	Strings known;
	for (const Unit &unit : UNITS) {
		if (!is_one_of(setting.name, unit.settings))
			continue;
		const Strings spellings = split(unit.spellings);
		factor = unit.factor;
		if (std::find(spellings.begin(), spellings.end(), name) != spellings.end())
			return {};
		known.push_back(spellings[0]);
	}
	return {
	    setting.name + ": unknown unit " + quoted_excerpt(typed) +
	    (known.empty() ? "; leave it out, and give the values as its flag takes them" : "; use " + join(known, ", "))};
}

// How to read one column of the table.
struct ColumnBinding {
	const Setting *setting; // null if the column has no name
	double factor;          // from the column's unit to the setting's
};

static bool is_varied(const Series &series, const Setting &setting)
{
	return std::ranges::count(series.varied, &setting) > 0;
}

static Error read_header(const TableReader &table, Series &series, std::vector<ColumnBinding> &bindings)
{
	std::set<const Setting *> seen;
	for (const Sweep &sweep : series.sweeps)
		seen.insert(sweep.setting);
	bindings.clear();
	for (const TableColumn &column : table.columns) {
		const Setting *setting = find_setting(column.name);
		bindings.push_back({setting, 1});
		if (column.name.empty())
			continue;
		if (!setting)
			return unknown_name("setting", setting_names(), column.name);
		if (!seen.insert(setting).second)
			return {setting->name + " is given twice"};
		if (!can_animate(*setting) && setting->number != &Settings::time && setting->size != &Settings::size)
			return {setting->name + " cannot change from frame to frame"};
		if (Error error = find_unit(*setting, column.unit, bindings.back().factor))
			return error;
		if (!is_varied(series, *setting))
			series.varied.push_back(setting);
	}
	return {};
}

static Error read_row(const TableReader &table, std::span<const ColumnBinding> bindings, const Path &folder,
                      std::vector<Assignment> &row)
{
	Settings parsed;
	for (size_t i = 0; i < bindings.size(); i++) {
		const auto [setting, factor] = bindings[i];
		std::string value;
		if (Error error = read_cell(table, table.columns[i],
		                            setting && is_number(*setting) ? CellType::NUMBER : CellType::TEXT, value))
			return error;
		if (value.empty())
			continue;
		if (!setting)
			return {quoted_excerpt(value) + " is in a column with no name"};
		if (double number = 0; factor != 1 && !parse_number(value, -INFINITY, INFINITY, number))
			value = number_text(rounded(number * factor));
		if (Error error = parse_setting(parsed, *setting, value, folder))
			return with_context(setting->name, error);
		// A preset comes first, so that the row's other cells win.
		row.insert(is_preset(*setting) ? row.begin() : row.end(),
		           {setting, setting->path ? parsed.*setting->path : value});
	}
	return {};
}

static Error read_rows(const std::string &path, Series &series)
{
	std::string text;
	TableReader table;
	if (Error error = read_file(path, MAX_TEXT_BYTES, text))
		return error;
	if (Error error = open_table(table, text, path, match_settings, "the names of settings"))
		return error;
	std::vector<ColumnBinding> bindings;
	while (next_row(table)) {
		if (table.row_count == 1) // a file may hold several tables
			if (Error error = read_header(table, series, bindings))
				return with_context(path, error);
		if (series.rows.size() == MAX_FRAMES)
			return {format("%s: too many rows: the limit is %d", line_location(table.lines).c_str(), MAX_FRAMES)};
		if (Error error = read_row(table, bindings, Path(path).parent_path(), series.rows.emplace_back()))
			return with_context(line_location(table.lines), error);
	}
	if (table.error)
		return table.error;
	if (!table.notice.empty())
		warn(path + ": " + table.notice);
	return series.rows.empty() ? Error{path + ": the table has no rows"} : Error{};
}

// Each frame's settings.

static void apply_row(const Series &series, const std::vector<Assignment> &row, Scene &scene)
{
	for (const Assignment &cell : row) {
		check(assign(scene.settings, *cell.setting, cell.value));
		if (is_preset(*cell.setting)) // flags override a preset, so their values are put back
			for (const Setting *flag : series.scene.set_by_flags)
				if (is_set_by_preset(*flag))
					copy_setting(scene.settings, series.scene.settings, *flag);
		scene.set_by_flags.insert(cell.setting);
	}
}

Settings frame_settings(const Series &series, int frame, double offset)
{
	const Scene &base = series.scene;
	Scene scene = {base.settings, {}, base.keyframes, base.set_by_flags, base.set_by_file};
	if (frame > 0 && !series.holds_time)
		scene.settings.time = rounded(base.settings.time + frame / base.settings.fps);
	if (!series.rows.empty())
		apply_row(series, series.rows[frame], scene);
	scene.settings.time += offset / base.settings.fps;
	const double t = series.count > 1 ? (frame + offset) / (series.count - 1) : 0;
	for (const auto &[setting, from, to, logarithmic] : series.sweeps)
		set_number(scene.settings, *setting, logarithmic ? from * std::pow(to / from, t) : std::lerp(from, to, t));

	Settings settings = keyed_settings(scene);
	if (!series.simulation_times.empty()) {
		const double seconds_after_frame = offset == 0 ? 0 : settings.time - frame_settings(series, frame).time;
		set_simulation_time(settings, series.simulation_times[frame] + settings.speed * seconds_after_frame);
		settings.loop_offset = settings.loop * (base.settings.speed - settings.speed); // so the loop keeps its length
	}
	if (offset != 0) // the frames themselves have been checked, but not the times between them
		clamp_cameras(settings);
	return settings;
}

// Integrates a swept or tabulated `speed` over time, by the trapezium rule. A logarithmic sweep uses the logarithmic
// mean instead, so both kinds of sweep are exact.
static std::vector<double> integrate_speed(const Series &series)
{
	bool logarithmic = false;
	for (const Sweep &sweep : series.sweeps)
		logarithmic |= sweep.setting->number == &Settings::speed && sweep.logarithmic;
	Settings previous = frame_settings(series, 0);
	std::vector<double> simulation_times = {simulation_time(previous)};
	for (int frame = 1; frame < series.count; frame++) {
		const Settings next = frame_settings(series, frame);
		const double change = next.speed - previous.speed;
		const double mean_speed =
		    logarithmic && change != 0 ? change / std::log1p(change / previous.speed) : previous.speed + change / 2;
		simulation_times.push_back(simulation_times.back() + mean_speed * (next.time - previous.time));
		previous = next;
	}
	return simulation_times;
}

// Decides how time passes. A sweep or a table that writes data is a parameter study, so its frames share one time,
// unless `time` itself is varied. A table with a `time` column has independent rows. Anything else is a film, whose
// simulation time is the integral of `speed`.
static void plan_time(const Options &options, Series &series)
{
	const bool writes_numbers =
	    options.channels & ~COLOR_BIT || !options.totals.empty() || !options.profile.empty() || !options.rays.empty();
	const bool varies_time = is_varied(series, *find_setting("time"));
	bool rows_have_times = varies_time;
	for (const Sweep &sweep : series.sweeps)
		rows_have_times &= sweep.setting->number != &Settings::time;
	series.holds_time = !series.varied.empty() && writes_numbers && !varies_time;
	if (!series.holds_time && !rows_have_times && is_varied(series, *find_setting("speed")))
		series.simulation_times = integrate_speed(series);
}

static Error count_frames(const Options &options, Series &series)
{
	Scene &scene = series.scene;
	series.count = std::max({options.frames, static_cast<int>(series.rows.size()), 1});
	if (options.frames_auto) {
		if (scene.keyframes.empty())
			return {"--frames auto: the scene has no keyframes"};
		if (!names_setting(options, "time"))
			scene.settings.time = film_start(scene);
		const double count = frames_to_last_keyframe(scene, scene.settings.time);
		if (count > MAX_FRAMES)
			return {format("--frames auto: the keyframes need more than %d frames", MAX_FRAMES)};
		series.count = round_to_int(count);
	}
	if (options.last_frame >= series.count)
		return {format("--range: the frames are numbered from 0 to %d", series.count - 1)};
	series.first = options.first_frame;
	series.last = options.last_frame >= 0 ? options.last_frame : series.count - 1;
	return {};
}

// Checks.

// Returns how many frames have to be examined: one, if they differ only in time.
static int count_distinct_frames(const Series &series)
{
	return series.varied.empty() && series.scene.keyframes.empty() ? 1 : series.count;
}

static Error check_table_outputs(const Options &options, const Settings &settings)
{
	const Size size = settings.size;
	if (!options.rays.empty() && area(size) > MAX_PATHS)
		return {
		    format("--rays: %dx%d is more than %d pixels; give a smaller --size", size.width, size.height, MAX_PATHS),
		    EXIT_USAGE};
	const bool needs_light = !options.totals.empty() && !is_series(options) && !has_gas(settings);
	if ((options.profile.empty() && !needs_light) || has_disk(telescope_settings(settings)))
		return {};
	if (needs_light)
		return {"--totals: nothing shines: there is no disk and no gas"};
	if (settings.disk == DISK_AUTO && has_gas(settings))
		return {"--profile: there is no disk, since the gas has turned it off; add --disk on"};
	return {"--profile: there is no disk"};
}

// Skips the files in `checked`, and adds to it. A pipe is skipped too, since it can be read only once.
static Error check_asset_files(const Settings &settings, std::set<std::string> &checked)
{
	std::error_code ignored;
	if (checked.insert(settings.env).second && !is_built_in(*find_setting("env"), settings.env) &&
	    !std::filesystem::is_other(Path(settings.env), ignored))
		if (Error error = check_sky(settings.env))
			return with_context("env", error);
	Lut lut;
	if (checked.insert(settings.lut).second && !is_built_in(*find_setting("lut"), settings.lut) &&
	    !std::filesystem::is_other(Path(settings.lut), ignored))
		return with_context("lut", load_lut(settings.lut, lut));
	return {};
}

static Error check_frames(const Options &options, const Series &series)
{
	const bool writes_color = !options.output.empty() && channels_in(options.channels)[0] == CHANNEL_COLOR;
	const Settings first = frame_settings(series, series.first);
	std::set<std::string> checked = {first.env, first.lut}; // these are loaded before anything is written
	const char *source = series.sweeps.empty() ? "the keyframes" : "--sweep";
	if (!series.rows.empty())
		source = "--table";
	const int count = count_distinct_frames(series);
	for (int frame = 0; frame < count; frame++) {
		const Settings settings = frame_settings(series, frame);
		const bool rendered = count == 1 || (frame >= series.first && frame <= series.last);
		const CameraFault fault = camera_fault(settings);
		if (fault.error) {
			const Error error = with_context(format("%s: frame %d: %s", source, frame, fault.setting), fault.error);
			return series.varied.empty() ? error : usage_error(error);
		}
		Error error = rendered ? check_table_outputs(options, settings) : Error{};
		if (!error && writes_color)
			error = check_asset_files(settings, checked);
		if (error)
			return count > 1 ? with_context(format("frame %d", frame), error) : error;
	}
	return {};
}

Error plan_series(const Options &options, const Scene &scene, Series &series)
{
	series = {.scene = scene, .sweeps = options.sweeps};
	for (const Sweep &sweep : options.sweeps)
		series.varied.push_back(sweep.setting);
	if (!options.table.empty())
		if (Error error = read_rows(options.table, series))
			return error;
	for (const Setting *setting : series.varied)
		if (implies_simulation(*setting) && !names_setting(options, "workspace"))
			series.scene.settings.workspace = WORKSPACE_SIMULATION;
	if (Error error = count_frames(options, series))
		return usage_error(error);
	plan_time(options, series);
	return check_frames(options, series);
}

// Notices, of settings that will not do what they seem to.

// Returns what a notice calls a setting, or nothing if the user has not chosen it for this run.
static std::string notice_subject(const Options &options, const Series &series, const Setting &setting)
{
	if (names_setting(options, setting.name))
		return "--" + setting.name;
	if (is_varied(series, setting))
		return "the table's " + setting.name;
	return is_keyed(series.scene, setting) ? "the keyframed " + setting.name : "";
}

static void warn_if_never_in_effect(const Series &series, const Setting &setting, const std::string &subject)
{
	std::string needs;
	for (int frame = 0; frame < count_distinct_frames(series); frame++) {
		const Settings settings = frame_settings(series, frame);
		const Requirement requirement = unmet_requirement(settings, setting);
		if (requirement.text.empty())
			return;
		if (requirement.opt_in && !same_value(settings, default_settings(), setting))
			needs = requirement.text;
	}
	if (!needs.empty())
		warn(subject + " does nothing without --" + replace_all(needs, " or ", " or --"));
}

static std::string temperature_notice(const Settings &settings)
{
	const double hottest = settings.accretion == 0 ? max_visible_temperature(settings) : 0;
	if (hottest == 0 || hottest >= 0.99 * settings.temperature)
		return "";
	return format("the disk's edges cut off its hottest ring, so it peaks at %.4g K, not at the temperature given",
	              hottest);
}

static std::string spot_notice(const Settings &settings)
{
	const bool is_dark = settings.spot && settings.hole && spot_outruns_light(settings);
	return is_dark ? "the spot would outrun light on that orbit, so most of it is dark: raise spot-radius" : "";
}

// Prints the notice of the first frame that has one.
static void print_first_notice(const Series &series, std::string (*notice_for)(const Settings &settings))
{
	const int count = count_distinct_frames(series);
	for (int frame = 0; frame < count; frame++)
		if (const std::string notice = notice_for(frame_settings(series, frame)); !notice.empty())
			return warn((count > 1 ? format("frame %d: ", frame) : "") + notice);
}

Series plan_run(const Options &options, const Scene &scene)
{
	Series series;
	check(plan_series(options, scene, series));
	check(check_outputs(options, series));
	if (!notice_subject(options, series, *find_setting("temperature")).empty())
		print_first_notice(series, temperature_notice);
	print_first_notice(series, spot_notice);
	// Keys, or keyframes at other times, may still turn on what a setting needs.
	if (options.keys.empty() && (scene.keyframes.empty() || is_series(options)))
		for (const Setting &setting : all_settings())
			if (const std::string subject = notice_subject(options, series, setting); !subject.empty())
				warn_if_never_in_effect(series, setting, subject);
	return series;
}
