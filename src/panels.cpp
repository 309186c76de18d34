#include "panels.h"

#include "readouts.h"

#include <algorithm>
#include <cmath>

constexpr int OUTLINER_ROWS = 7;

void adjust(App &app, const Setting &setting, double steps)
{
	Settings &settings = app.scene.settings;
	adjust_setting(settings, setting, steps);
	for (size_t tries = app.bad_skies.size(); setting.path == &Settings::env && app.bad_skies.contains(settings.env) && tries > 0; tries--)
		adjust_setting(settings, setting, steps);
	if (setting.integer == &Settings::preset)
		apply_preset(settings);
}

Error type_into(App &app, const Setting &setting, const std::string &text)
{
	Settings settings = app.scene.settings;
	Error error = assign(settings, setting, trim(text));
	if (!error && (setting.number == &Settings::distance || setting.number == &Settings::editor_distance))
		error = check_distance(settings, settings.*setting.number);
	if (error)
		return blame(setting.name, error);
	app.scene.settings = settings;
	if (setting.path == &Settings::env)
		app.bad_skies.erase(settings.env); // it may have been mended
	return {};
}

std::string display_text(const Settings &settings, const Setting &setting)
{
	if (setting.number)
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

static Row setting_row(App &app, const Setting &setting)
{
	Row row = {replace_all(setting.name, "editor-", ""), display_text(app.scene.settings, setting), setting.help};
	row.adjust = [&](double steps) { adjust(app, setting, steps); };
	if (setting.kind != Kind::SWITCH)
		row.type = [&](const std::string &text) { return type_into(app, setting, text); };
	row.reset = [&] { complain(app, type_into(app, setting, setting_text(defaults_for(app.scene.settings, setting), setting))); };
	return row;
}

// A list is a switch for each of its names.
static void add_list_rows(App &app, const Setting &setting, std::vector<Row> &rows)
{
	int &bits = app.scene.settings.*setting.integer;
	rows.push_back({setting.name});
	for (int bit = 1; const std::string &name : setting.names) {
		rows.push_back({.label = "  " + name,
		                .value = bits & bit ? "on" : "off",
		                .help = setting.help,
		                .adjust = [&, bit](double) { bits ^= bit; },
		                .reset = [&, bit] { bits = (bits & ~bit) | (defaults_for(app.scene.settings, setting).*setting.integer & bit); }});
		bit *= 2;
	}
}

static void add_readouts(const std::vector<Readout> &readouts, std::vector<Row> &rows)
{
	for (const Readout &readout : readouts)
		rows.push_back({readout.label, readout.value});
}

static std::vector<Row> group_rows(App &app, Group group)
{
	std::vector<Row> rows;
	for (const Setting &setting : all_settings()) {
		if (setting.group != group || setting.integer == &Settings::workspace || setting.integer == &Settings::overlay)
			continue;
		if (setting.integer == &Settings::backend)
			rows.push_back({setting.name, gpu_running() ? setting.names[gpu_info().backend] : ""});
		else if (setting.kind == Kind::LIST)
			add_list_rows(app, setting, rows);
		else
			rows.push_back(setting_row(app, setting));
	}
	if (group == Group::HOLE && app.scene.settings.hole)
		add_readouts(hole_readouts(app.scene.settings), rows);
	if (group == Group::EXPORT)
		add_readouts({{"last written", app.last_written.empty() ? "nothing yet" : ""}, {"", app.last_written}}, rows);
	return rows;
}

static std::string material_name(const Sphere &sphere)
{
	return sphere.material.name.empty() ? "custom" : sphere.material.name;
}

static std::vector<Row> outliner_rows(App &app)
{
	int count = sphere_count(app.scene), &selected = app.editor.selected;
	std::vector<Row> rows = {{.label = "sphere",
	                          .value = count == 0 ? key_for(Action::ADD) + " adds one" : selected < 0 ? format("none of %d", count) : format("%d of %d", selected + 1, count),
	                          .help = format("%s new, %s duplicate, %s delete", key_for(Action::ADD).c_str(), key_for(Action::DUPLICATE).c_str(), key_for(Action::DELETE).c_str()),
	                          .adjust = [&](double steps) { select_next(app.scene, app.editor, steps > 0 ? 1 : -1); },
	                          .type = [&, count](const std::string &text) {
		                          int number = selected + 1;
		                          Error error = parse_integer(text, 0, count, number);
		                          selected = error ? selected : number - 1;
		                          return blame("sphere", error);
	                          },
	                          .reset = [&] { selected = -1; }}};
	int first = std::clamp(selected - OUTLINER_ROWS / 2, 0, std::max(count - OUTLINER_ROWS, 0));
	for (int index = first; index < std::min(first + OUTLINER_ROWS, count); index++)
		rows.push_back({.label = format("  %d", index + 1),
		                .value = material_name(app.scene.spheres[index]),
		                .click = [&, index] { selected = index; },
		                .marked = index == selected});
	return rows;
}

// A number of the selected sphere. `set` is given a value within the range.
static Row number_row(const std::string &label, double value, Interval range, double step, double usual, const std::function<void(double)> &set)
{
	return {.label = label,
	        .value = format("%.4g", value),
	        .help = format("the sphere's %s, from %g to %g", label.c_str(), range.low, range.high),
	        .adjust = [=](double steps) { set(std::clamp(rounded_sum(value, steps * step), range.low, range.high)); },
	        .type = [=](const std::string &text) {
		        double typed = 0;
		        Error error = parse_number(text, range.low, range.high, typed);
		        if (!error)
			        set(typed);
		        return blame(label, error);
	        },
	        .reset = [=] { set(usual); }};
}

static std::vector<Row> property_rows(App &app)
{
	Sphere *sphere = selected_sphere(app.scene, app.editor);
	if (!sphere)
		return {{"no sphere is selected"}};
	std::vector<Row> rows;
	for (int axis = 0; axis < 3; axis++) {
		rows.push_back(number_row({"xyz"[axis]}, sphere->position[axis], {-MAX_COORDINATE, MAX_COORDINATE}, 0, 0, [=](double to) { sphere->position[axis] = to; }));
		rows.back().adjust = [=, &app](double steps) { nudge_sphere(*sphere, axis, steps, app.scene.settings.snap); };
		rows.back().marked = axis == app.editor.axis;
	}
	double radius_step = std::pow(10, std::floor(std::log10(sphere->radius) - 1e-6) - (sphere->radius <= 1 ? 0 : 1));
	rows.push_back(number_row("radius", sphere->radius, {MIN_RADIUS, MAX_COORDINATE}, radius_step, NEW_SPHERE_RADIUS, [=](double to) { sphere->radius = to; }));

	const Library &library = app.editor.library;
	rows.push_back({.label = "material",
	                .value = material_name(*sphere),
	                .help = "a material from the library, by name",
	                .adjust = [=, &library](double steps) { next_material(*sphere, library, nearest_int(std::copysign(std::max(std::abs(steps), 1.0), steps))); },
	                .type = [=, &library](const std::string &text) { return find_material(library, trim(text), sphere->material); },
	                .reset = [=, &library] { sphere->material = library[0]; }});
	for (const MaterialValue &value : MATERIAL_VALUES) {
		double usual = value.field == &Material::metallic ? 0 : 0.5;
		rows.push_back(number_row(value.name, sphere->material.*value.field, {0, 1}, 0.05, usual, [=](double to) {
			sphere->material.*value.field = to;
			sphere->material.name.clear();
		}));
	}
	return rows;
}

static std::vector<Row> diagnostic_rows(App &app)
{
	std::vector<Row> rows = {{.is_graph = true}, {}};
	if (gpu_running())
		add_readouts(diagnostics(app.frame_seconds, app.renderer.picture.size), rows);
	return rows;
}

struct Panel {
	const char *title;
	std::function<std::vector<Row>(App &)> rows;
	bool of_spheres;
};

static Panel panel_of(Group group)
{
	return {group_title(group), [=](App &app) { return group_rows(app, group); }};
}

static const std::vector<Panel> &panels_of(const App &app)
{
	using enum Group;
	const Panel outliner = {"Outliner", outliner_rows, true}, properties = {"Properties", property_rows, true};
	const Panel sky = panel_of(SKY), display = panel_of(DISPLAY), diagnostics = {"Diagnostics", diagnostic_rows};
	static const std::vector<Panel> WORKSPACES[WORKSPACE_COUNT] = {
	    {panel_of(HOLE), panel_of(DISK), panel_of(CAMERA), panel_of(QUALITY), panel_of(LOOK), panel_of(EFFECTS),
	     panel_of(CHANNELS), outliner, properties, sky, display, diagnostics},
	    {outliner, properties, panel_of(EDITOR), panel_of(EDITOR_CAMERA), sky, display, diagnostics},
	    {panel_of(EXPORT), panel_of(CHANNELS), outliner, properties, sky, display, diagnostics}};
	return WORKSPACES[app.scene.settings.workspace];
}

static Desk &desk_of(App &app)
{
	return app.desks[app.scene.settings.workspace];
}

static void set_open(Desk &desk, int panel, bool open)
{
	if (open)
		desk.open.insert(panel);
	else
		desk.open.erase(panel);
}

std::vector<Row> workspace_rows(App &app)
{
	Desk &desk = desk_of(app);
	std::vector<Row> rows;
	for (int number = 0; const Panel &panel : panels_of(app)) {
		bool open = desk.open.contains(number);
		rows.push_back({.label = (open ? "▾ " : "▸ ") + std::string(panel.title),
		                .adjust = [&, number](double steps) { set_open(desk, number, steps > 0); },
		                .click = [&, number, open] { set_open(desk, number, !open); },
		                .panel = number});
		for (int index = 1; Row &row : open ? panel.rows(app) : std::vector<Row>()) {
			row.panel = number;
			row.index = index++;
			rows.push_back(row);
		}
		number++;
	}
	return rows;
}

// If its row has gone, the cursor is on the last one before it in the panel.
size_t cursor_in(const std::vector<Row> &rows, const App &app)
{
	const Desk &desk = app.desks[app.scene.settings.workspace];
	size_t cursor = 0;
	for (size_t at = 0; at < rows.size(); at++)
		if (rows[at].panel == desk.panel && rows[at].index <= desk.row && rows[at].adjust)
			cursor = at;
	return cursor;
}

void put_cursor(App &app, const Row &row)
{
	desk_of(app).panel = row.panel;
	desk_of(app).row = row.index;
}

void move_cursor(App &app, int direction)
{
	std::vector<Row> rows = workspace_rows(app);
	std::erase_if(rows, [](const Row &row) { return !row.adjust; });
	put_cursor(app, rows[(cursor_in(rows, app) + rows.size() + direction) % rows.size()]);
}

// The panel left behind closes, unless the next was open already.
void next_panel(App &app, int direction)
{
	Desk &desk = desk_of(app);
	int next = wrap(desk.panel + direction, static_cast<int>(panels_of(app).size()));
	if (desk.open.insert(next).second && !panels_of(app)[desk.panel].of_spheres)
		desk.open.erase(desk.panel);
	desk.panel = next;
	desk.row = 1;
}

bool edits_spheres(const App &app)
{
	int workspace = app.scene.settings.workspace;
	return workspace == WORKSPACE_EDITOR ||
	       std::ranges::any_of(app.desks[workspace].open, [&](int panel) { return panels_of(app)[panel].of_spheres; });
}
