// The rows of the overlay's panels: what each says, and what the keys do to it. They are made afresh whenever needed.
#include "ui_parts.h"

constexpr int OUTLINER_ROWS = 7;

void adjust(Document &document, const Setting &setting, double steps)
{
	Settings &settings = document.scene.settings;
	if (setting.number == &Settings::glow) // the keys go on from what auto gives
		settings.glow = glow_in_use(settings, true);
	if (setting.number == &Settings::outer)
		settings.outer = disk_outer_edge(settings);
	if (setting.number == &Settings::field)
		settings.field = telescope_field(settings);
	if (setting.number == &Settings::accretion && settings.accretion == 0 && steps > 0)
		settings.accretion = accretion_for(settings, settings.temperature);
	adjust_setting(settings, setting, steps);
	for (size_t skipped = 0; setting.path && skipped < document.bad_files.size(); skipped++)
		if (document.bad_files.contains(settings.*setting.path))
			adjust_setting(settings, setting, steps);
	if (setting.integer == &Settings::preset)
		apply_preset(settings);
}

Error type_into(Document &document, const Setting &setting, const std::string &text)
{
	Settings settings = document.scene.settings;
	Error error = assign(settings, setting, trim(text));
	if (CameraFault fault = camera_fault(settings); !error && fault.error && setting.name == fault.setting)
		error = fault.error;
	if (error)
		return with_context(setting.name, error);
	document.scene.settings = settings;
	if (setting.path)
		document.bad_files.erase(settings.*setting.path); // it may have been mended
	return {};
}

std::string display_text(const Settings &settings, const Setting &setting)
{
	if (setting.number && !is_automatic(settings, setting))
		return format("%.6g", settings.*setting.number);
	return setting.path ? Path(settings.*setting.path).filename().string() : setting_text(settings, setting);
}

static Settings defaults_for(const Settings &now, const Setting &setting)
{
	Settings defaults;
	if (setting.integer != &Settings::preset)
		defaults.preset = now.preset;
	apply_preset(defaults);
	return defaults;
}

static Row setting_row(Interface &ui, Document &document, const Setting &setting)
{
	const Settings &now = document.scene.settings;
	Row row = {replace_all(setting.name, "editor-", ""), display_text(now, setting), setting.help,
	           unmet_requirement(now, setting).text};
	row.toggles = setting.kind == Kind::SWITCH || setting.kind == Kind::CHOICE;
	row.adjust = [&](double steps) { adjust(document, setting, steps); };
	if (setting.kind != Kind::SWITCH)
		row.type = [&](const std::string &text) { return type_into(document, setting, text); };
	row.reset = [&] {
		report_error(ui, type_into(document, setting, setting_text(defaults_for(now, setting), setting)));
	};
	return row;
}

// A list is a switch for each of its names.
static void add_list_rows(Settings &settings, const Setting &setting, std::vector<Row> &rows)
{
	int &bits = settings.*setting.integer;
	rows.push_back({setting.name});
	for (int bit = 1; const std::string &name : setting.names) {
		Row &row = rows.emplace_back(Row{"  " + name, bits & bit ? "on" : "off", setting.help});
		row.toggles = true;
		row.adjust = [&, bit](double) { bits ^= bit; };
		row.reset = [&, bit] { bits = (bits & ~bit) | (defaults_for(settings, setting).*setting.integer & bit); };
		bit *= 2;
	}
}

static void add_readouts(const std::vector<Readout> &readouts, std::vector<Row> &rows)
{
	for (const Readout &readout : readouts)
		rows.push_back({readout.label, readout.value});
}

static Readout film_readout(const Scene &scene)
{
	return {"film", scene.keyframes.empty() ? key_for(Action::KEYFRAME) + " adds a keyframe"
	                                        : format("%s writes %.0f frames", key_for(Action::FILM).c_str(),
	                                                 frames_to_last_keyframe(scene, film_start(scene)))};
}

std::vector<Row> group_rows(Interface &ui, Document &document, Group group)
{
	std::vector<Row> rows;
	for (const Setting &setting : all_settings()) {
		if (setting.group != group || setting.integer == &Settings::workspace || setting.integer == &Settings::overlay)
			continue;
		if (setting.integer == &Settings::backend)
			rows.push_back({setting.name, ui.readings.backend});
		else if (setting.kind == Kind::LIST)
			add_list_rows(document.scene.settings, setting, rows);
		else
			rows.push_back(setting_row(ui, document, setting));
	}
	if (group == Group::HOLE && document.scene.settings.hole)
		add_readouts(hole_readouts(document.scene.settings), rows);
	if (group == Group::GAS)
		add_readouts(gas_readouts(document.scene.settings), rows);
	if (group == Group::TELESCOPE)
		add_readouts(telescope_readouts(document.scene.settings), rows);
	if (group == Group::CAMERA)
		add_readouts(camera_readouts(document.scene.settings), rows);
	if (double hottest = max_visible_temperature(document.scene.settings);
	    group == Group::DISK && hottest > 0 && hottest != document.scene.settings.temperature)
		rows.push_back({"hottest seen", format("%.4g K", hottest)});
	if (group == Group::EXPORT)
		add_readouts(
		    {film_readout(document.scene), {"last written", ui.last_written.empty() ? "nothing yet" : ui.last_written}},
		    rows);
	return rows;
}

static std::string material_name(const Sphere &sphere)
{
	return sphere.kelvin > 0 ? "star" : sphere.material.name.empty() ? "custom" : sphere.material.name;
}

static Row selection_row(Document &document)
{
	int count = sphere_count(document.scene), &selected = document.selected;
	std::string which = selected < 0 ? "none" : std::to_string(selected + 1), add = key_for(Action::ADD);
	Row row = {"sphere", count == 0 ? add + " adds one" : format("%s of %d", which.c_str(), count)};
	row.help = add + " new, " + key_for(Action::DUPLICATE) + " duplicate, " + key_for(Action::DELETE) + " delete, " +
	           key_for(Action::BEHIND) + " behind the hole";
	row.adjust = [&](double steps) { select_next(document, steps > 0 ? 1 : -1); };
	row.reset = [&] { selected = -1; };
	row.type = [&, count](const std::string &text) {
		int number = 0;
		Error error = parse_integer(text, 0, count, number);
		selected = error ? selected : number - 1;
		return with_context("sphere", error);
	};
	return row;
}

std::vector<Row> outliner_rows(Interface &, Document &document)
{
	std::vector<Row> rows = {selection_row(document)};
	int count = sphere_count(document.scene), &selected = document.selected;
	int first = std::clamp(selected - OUTLINER_ROWS / 2, 0, std::max(count - OUTLINER_ROWS, 0));
	for (int index = first; index < std::min(first + OUTLINER_ROWS, count); index++) {
		Row &row = rows.emplace_back(Row{format("  %d", index + 1), material_name(document.scene.spheres[index])});
		row.click = [&, index] { selected = index; };
		row.marked = index == selected;
	}
	return rows;
}

// One of the selected sphere's numbers.
struct Property {
	std::string name;
	double *value;
	Interval range;
	double step, usual;
	std::string *material_name; // which a new value makes untrue
};

static Row property_row(const Property &property)
{
	const Interval range = property.range;
	auto set = [=](double value) {
		*property.value = std::clamp(value, range.low, range.high);
		if (property.material_name)
			property.material_name->clear();
	};
	Row row = {property.name, format("%.4g", *property.value)};
	row.help = format("the sphere's %s, from %g to %g", property.name.c_str(), range.low, range.high);
	row.adjust = [=](double steps) { set(rounded_sum(*property.value, steps * property.step)); };
	row.reset = [=] { set(property.usual); };
	row.type = [=](const std::string &text) {
		double typed = 0;
		Error error = parse_number(text, range.low, range.high, typed);
		if (!error)
			set(typed);
		return with_context(property.name, error);
	};
	return row;
}

static Row material_row(Sphere &sphere, const MaterialLibrary &library)
{
	Row row = {"material", material_name(sphere), "a material from the library, by name"};
	row.adjust = [&](double steps) {
		next_material(sphere, library, round_to_int(steps + (steps > 0 ? 0.45 : -0.45)));
	};
	row.type = [&](const std::string &text) { return find_material(library, trim(text), sphere.material); };
	row.reset = [&] { sphere.material = library[0]; };
	return row;
}

std::vector<Row> property_rows(Interface &ui, Document &document)
{
	if (document.selected < 0)
		return {{"no sphere is selected"}};
	Sphere &sphere = *selected_sphere(document);
	std::vector<Row> rows;
	for (int axis = 0; axis < 3; axis++) {
		rows.push_back(property_row({{"xyz"[axis]}, &sphere.position[axis], {-MAX_COORDINATE, MAX_COORDINATE}}));
		rows.back().adjust = [&, axis](double steps) {
			nudge_sphere(sphere, axis, steps, document.scene.settings.snap);
		};
		rows.back().marked = axis == ui.axis;
	}
	double decade = std::pow(10, std::floor(std::log10(sphere.radius) - 1e-6)),
	       step = sphere.radius > 1 ? decade / 10 : decade;
	rows.push_back(property_row({"radius", &sphere.radius, {MIN_RADIUS, MAX_COORDINATE}, step, NEW_SPHERE_RADIUS}));
	if (sphere.kelvin > 0) {
		rows.push_back(property_row({"kelvin", &sphere.kelvin, STAR_KELVINS, 250, WHITE_KELVIN}));
		return rows;
	}
	rows.push_back(material_row(sphere, document.library));
	for (const auto &[name, field] : MATERIAL_VALUES) {
		double usual = field == &Material::metallic ? 0 : 0.5;
		rows.push_back(property_row({name, &(sphere.material.*field), {0, 1}, 0.05, usual, &sphere.material.name}));
	}
	return rows;
}

std::vector<Row> diagnostic_rows(Interface &ui, Document &)
{
	std::vector<Row> rows = {{.is_graph = true}, {}};
	if (!ui.readings.device.empty())
		add_readouts(diagnostics(ui.readings), rows);
	return rows;
}
