// The menu, an immediate-mode GUI. It keeps no widgets: run_menu calls one function for each visible row, which adds
// the row to the frame's list, gets back any input aimed at it, and changes the value. draw_menu then draws the list.
#include "ui_internal.h"

#include <numbers>

constexpr int OUTLINER_ROWS = 7;
constexpr int FRAMES_AVERAGED = 10; // for the frame rate

// One pass through the menu.
struct MenuPass {
	Ui &ui;
	RowId target; // the row that gets the input
	const RowInput &input;
	RowId next;
	std::vector<Row> rows;
};

// Returns the input if it is for this row, and otherwise none.
static RowInput add_row(MenuPass &menu, Row row)
{
	row.id = menu.next;
	menu.next.index++;
	menu.rows.push_back(row);
	return row.id == menu.target ? menu.input : RowInput{};
}

static void add_readout(MenuPass &menu, const std::string &label, const std::string &value)
{
	add_row(menu, {RowKind::READOUT, label, value});
}

static bool is_toggled(const RowInput &input)
{
	return input.click || input.steps != 0;
}

// Settings

// What backspace resets a row to: the default, or the value in the preset that is in use.
static const Settings &reset_values(const Settings &now, const Setting &setting)
{
	return is_set_by_preset(setting) ? preset_settings(now.preset) : default_settings();
}

static void setting_row(MenuPass &menu, const Setting &setting)
{
	Document &document = menu.ui.document;
	const Settings &now = document.scene.settings;
	Row row = {RowKind::VALUE,
	           replace_all(setting.name, "editor-", ""),
	           display_value(now, setting),
	           setting.help,
	           unmet_requirement(now, setting).text,
	           setting.names,
	           setting.kind == Kind::FILENAME};
	if (setting.kind == Kind::SWITCH || setting.kind == Kind::CHOICE)
		row.kind = setting.kind == Kind::SWITCH ? RowKind::SWITCH : RowKind::CHOICE;
	const RowInput input = add_row(menu, row);
	if (input.steps != 0)
		step_setting(document, setting, input.steps);
	else if (input.click && row.kind != RowKind::VALUE)
		step_setting(document, setting, 1);
	else if (input.reset)
		report_error(menu.ui, type_setting(document, setting, setting_text(reset_values(now, setting), setting)));
	else if (!input.text.empty())
		report_error(menu.ui, type_setting(document, setting, input.text));
}

// A list is shown as a switch for each of its names.
static void list_rows(MenuPass &menu, const Setting &setting)
{
	Settings &settings = menu.ui.document.scene.settings;
	int &bits = settings.*setting.integer;
	add_readout(menu, setting.name, "");
	for (size_t index = 0; index < setting.names.size(); index++) {
		const int bit = 1 << index;
		const RowInput input =
		    add_row(menu, {RowKind::SWITCH, "  " + setting.names[index], bits & bit ? "on" : "off", setting.help});
		if (is_toggled(input))
			bits ^= bit;
		if (input.reset)
			bits = (bits & ~bit) | (reset_values(settings, setting).*setting.integer & bit);
	}
}

// Read-outs in physical units

struct Unit {
	const char *name;
	double size; // in metres or seconds
};

constexpr Unit LENGTH_UNITS[] = {
    {"m", 1}, {"km", 1e3}, {"Mkm", 1e9}, {"au", 1.495978707e11}, {"ly", 9.4607304725808e15}};
constexpr Unit TIME_UNITS[] = {{"µs", 1e-6}, {"ms", 1e-3},    {"s", 1},           {"min", 60},
                               {"h", 3600},  {"days", 86400}, {"years", 31557600}};
constexpr double ERGS_PER_ELECTRONVOLT = 1.602176634e-12;

static std::string format_in_units(double value, std::span<const Unit> units)
{
	Unit best = units[0];
	for (const Unit &unit : units)
		if (std::abs(value) >= unit.size)
			best = unit;
	return format("%.3g %s", value / best.size, best.name);
}

// `length` is in r_s.
static std::string format_length(const Settings &settings, double length)
{
	return format("%.3g r_s, ", length) + format_in_units(length * metres_per_rs(settings), LENGTH_UNITS);
}

// `duration` is in r_s/c.
static std::string format_duration(const Settings &settings, double duration)
{
	return format_in_units(duration * seconds_per_rs(settings), TIME_UNITS);
}

bool has_camera_motion(const Settings &settings)
{
	return settings.coast || settings.observer != OBSERVER_ZAMO || settings.boost_right != 0 ||
	       settings.boost_up != 0 || settings.boost_in != 0;
}

// The speed is relative to a zero-angular-momentum observer, of which there are none inside the horizon.
std::vector<Row> camera_readouts(const Settings &settings)
{
	if (!has_camera_motion(settings))
		return {};
	const Camera camera = moving_camera(settings);
	const double speed = speed_past_zamo(settings, camera), remaining = time_left(settings, camera);
	const double clock = settings.coast ? camera.proper_time : simulation_time(settings);
	std::vector<Row> rows = {{RowKind::READOUT, "radius", format("%.4g r_s", camera.distance)},
	                         {RowKind::READOUT, "speed", format("%.4g c", speed)},
	                         {RowKind::READOUT, "proper time", format_duration(settings, clock)}};
	if (std::isnan(speed))
		rows[1] = {.label = "crossed the horizon", .highlighted = true};
	if (settings.hole && std::isfinite(remaining))
		rows.push_back({RowKind::READOUT, "time left", format_duration(settings, remaining)});
	return rows;
}

static void add_export_readouts(MenuPass &menu)
{
	const Scene &scene = menu.ui.document.scene;
	if (scene.keyframes.empty())
		add_readout(menu, "film", bound_key(Action::KEYFRAME) + " adds a keyframe");
	else
		add_readout(menu, "film",
		            format("%s writes %.0f frames", bound_key(Action::FILM).c_str(),
		                   frames_to_last_keyframe(scene, film_start(scene))));
	add_readout(menu, "last written", menu.ui.last_written.empty() ? "nothing yet" : menu.ui.last_written);
}

static void add_group_readouts(MenuPass &menu, Group group)
{
	const Settings settings = current_scene(menu.ui.document).settings;
	if (group == Group::HOLE && settings.hole) {
		const double isco = isco_radius(settings.spin); // in M
		add_readout(menu, "horizon", format_length(settings, horizon_in_rs(settings)));
		add_readout(menu, "ISCO", format_length(settings, isco / M_PER_RS));
		add_readout(menu, "ISCO period", format_duration(settings, orbital_period(settings.spin, isco) / M_PER_RS));
	} else if (group == Group::DISK) {
		const double hottest = max_visible_temperature(settings);
		if (hottest > 0 && hottest != settings.temperature)
			add_readout(menu, "hottest seen", format("%.4g K", hottest));
	} else if (group == Group::GAS && settings.spot && settings.hole) {
		const double period = 2 * std::numbers::pi / spot_angular_velocity(settings);
		add_readout(menu, "spot's period", format_duration(settings, period));
	} else if (group == Group::TELESCOPE) {
		add_readout(menu, "1 r_s", format("%.4g µas", radians_per_rs(settings) / MICROARCSECOND));
		add_readout(menu, "photon energy", format("%.4g eV", PLANCK * settings.frequency / ERGS_PER_ELECTRONVOLT));
	} else if (group == Group::CAMERA) {
		for (const Row &row : camera_readouts(settings))
			add_row(menu, row);
	} else if (group == Group::EXPORT) {
		add_export_readouts(menu);
	}
}

static void group_panel(MenuPass &menu, Group group)
{
	for (const Setting &setting : all_settings()) {
		if (setting.group != group || setting.name == "workspace" || setting.name == "overlay")
			continue;
		if (setting.name == "backend")
			add_readout(menu, setting.name, gpu_running() ? split(BACKEND_NAMES)[gpu_info().backend] : "");
		else if (setting.kind == Kind::LIST)
			list_rows(menu, setting);
		else
			setting_row(menu, setting);
	}
	add_group_readouts(menu, group);
}

// Spheres

static std::string material_name(const Sphere &sphere)
{
	if (sphere.kelvin > 0)
		return "star";
	return sphere.material.name.empty() ? "custom" : sphere.material.name;
}

static void selection_row(MenuPass &menu)
{
	Document &document = menu.ui.document;
	const int count = sphere_count(document.scene);
	const std::string which = document.selected < 0 ? "none" : std::to_string(document.selected + 1);
	const std::string value =
	    count == 0 ? bound_key(Action::ADD) + " adds one" : format("%s of %d", which.c_str(), count);
	const std::string help = bound_key(Action::ADD) + " new, " + bound_key(Action::ADD_STAR) + " star, " +
	                         bound_key(Action::DUPLICATE) + " duplicate, " + bound_key(Action::DELETE) + " delete, " +
	                         bound_key(Action::BEHIND) + " Einstein ring";
	const RowInput input = add_row(menu, {RowKind::VALUE, "sphere", value, help});
	int number = 0;
	if (input.steps != 0)
		select_next_sphere(document, input.steps > 0 ? 1 : -1);
	if (input.reset)
		document.selected = -1;
	if (!input.text.empty() &&
	    !report_error(menu.ui, with_context("sphere", parse_integer(input.text, 0, count, number))))
		document.selected = number - 1;
}

static void outliner_panel(MenuPass &menu)
{
	Document &document = menu.ui.document;
	selection_row(menu);
	const int count = sphere_count(document.scene);
	const int first = std::clamp(document.selected - OUTLINER_ROWS / 2, 0, std::max(count - OUTLINER_ROWS, 0));
	for (int index = first; index < std::min(first + OUTLINER_ROWS, count); index++) {
		const Row row = {.kind = RowKind::LINK,
		                 .label = format("  %d", index + 1),
		                 .value = material_name(document.scene.spheres[index]),
		                 .highlighted = index == document.selected};
		if (add_row(menu, row).click)
			document.selected = index;
	}
}

struct Property {
	std::string name, meaning;
	Interval range;
	double step, default_value;
};

// Edits one number of a sphere, and returns the input that it got.
static RowInput property_row(MenuPass &menu, const Property &property, double &value)
{
	const auto [low, high] = property.range;
	const std::string help = format("%s, from %g to %g", property.meaning.c_str(), low, high);
	RowInput input = add_row(menu, {RowKind::VALUE, property.name, format("%.4g", value), help});
	double typed = 0;
	if (input.steps != 0 && property.step != 0)
		value = std::clamp(rounded_sum(value, input.steps * property.step), low, high);
	if (input.reset)
		value = property.default_value;
	if (!input.text.empty() &&
	    !report_error(menu.ui, with_context(property.name, parse_number(input.text, low, high, typed))))
		value = typed;
	return input;
}

static void position_row(MenuPass &menu, Sphere &sphere, int axis)
{
	const Property property = {{"xyz"[axis]}, "the centre's coordinate in r_s", {-MAX_COORDINATE, MAX_COORDINATE}};
	const double steps = property_row(menu, property, sphere.position[axis]).steps;
	menu.rows.back().highlighted = axis == menu.ui.axis;
	if (steps != 0)
		nudge_sphere(sphere, axis, steps, menu.ui.document.scene.settings.snap);
}

static void material_rows(MenuPass &menu, Sphere &sphere)
{
	const MaterialLibrary &library = menu.ui.document.library;
	Material &material = sphere.material;
	Row row = {RowKind::VALUE, "material", material_name(sphere), "a material from the table, by name"};
	for (const Material &each : library)
		row.completions.push_back(each.name);
	const RowInput input = add_row(menu, row);
	if (input.steps != 0)
		step_material(sphere, library,
		              round_to_int(input.steps > 0 ? std::ceil(input.steps) : std::floor(input.steps)));
	if (input.reset)
		material = library[0];
	if (!input.text.empty())
		report_error(menu.ui, find_material(library, trim(input.text), material));

	const Material named = material;
	property_row(menu, {"red", "linear red", {0, 1}, 0.05, 0.5}, material.red);
	property_row(menu, {"green", "linear green", {0, 1}, 0.05, 0.5}, material.green);
	property_row(menu, {"blue", "linear blue", {0, 1}, 0.05, 0.5}, material.blue);
	property_row(menu, {"metallic", "0 is a dielectric and 1 a metal", {0, 1}, 0.05, 0}, material.metallic);
	property_row(menu, {"roughness", "0 is polished", {0, 1}, 0.05, 0.5}, material.roughness);
	property_row(menu, {"ior", "index of refraction; above 1 it is transparent", IOR_RANGE, 0.05, 1}, material.ior);
	if (material != named)
		material.name.clear();
}

static void star_row(MenuPass &menu, Sphere &sphere)
{
	const bool is_star = sphere.kelvin > 0;
	const RowInput input =
	    add_row(menu, {RowKind::SWITCH, "star", is_star ? "on" : "off", "shine as a black body, and light the others"});
	if (is_star && (is_toggled(input) || input.reset))
		step_material(sphere, menu.ui.document.library, 0);
	else if (is_toggled(input))
		sphere.kelvin = NEW_STAR_KELVIN;
	if (is_star != (sphere.kelvin > 0)) // the rows above have changed, and this one is still the last
		menu.ui.menus[menu.ui.document.scene.settings.workspace].cursor.index = INT_MAX;
}

static void properties_panel(MenuPass &menu)
{
	Sphere *sphere = selected_sphere(menu.ui.document);
	if (!sphere)
		return add_readout(menu, "no sphere is selected", "");
	for (int axis = 0; axis < 3; axis++)
		position_row(menu, *sphere, axis);
	const double decade = std::pow(10, std::floor(std::log10(sphere->radius) - 1e-6));
	const double step = sphere->radius > 1 ? decade / 10 : decade;
	property_row(menu, {"radius", "in r_s", {MIN_RADIUS, MAX_COORDINATE}, step, NEW_SPHERE_RADIUS}, sphere->radius);
	if (sphere->kelvin > 0)
		property_row(menu, {"kelvin", "the star's temperature", STAR_KELVINS, 250, NEW_STAR_KELVIN}, sphere->kelvin);
	else
		material_rows(menu, *sphere);
	star_row(menu, *sphere);
}

// Diagnostics

static void diagnostics_panel(MenuPass &menu)
{
	const Ui &ui = menu.ui;
	add_row(menu, {RowKind::GRAPH});
	add_readout(menu, "", ""); // the graph is two lines high
	if (!gpu_running())
		return;
	const size_t frames = std::min<size_t>(ui.frame_seconds.size(), FRAMES_AVERAGED);
	double seconds = 0;
	for (size_t age = 1; age <= frames; age++)
		seconds += ui.frame_seconds[ui.frame_seconds.size() - age];
	add_readout(menu, gpu_info().device, "");
	add_readout(menu, "frames per second", frames ? format("%.1f", static_cast<double>(frames) / seconds) : "none yet");
	add_readout(menu, "rendered at", format("%dx%d", ui.rendered_size.width, ui.rendered_size.height));
	add_readout(menu, "GPU memory", format("%zu MB", gpu_bytes_in_use() / 1000000));
	start_timing();
	for (const PassTime &pass : pass_times())
		add_readout(menu, "  " + pass.name, format("%.2f ms", pass.seconds * 1e3));
}

// Panels and the cursor

// A panel shows a group of config.h's settings, unless it has a function of its own.
struct Panel {
	Group group;
	const char *title;
	void (*add_rows)(MenuPass &menu);
};

static std::vector<Panel> workspace_panels(const Ui &ui)
{
	using enum Group;
	const Panel outliner = {.title = "Outliner", .add_rows = outliner_panel};
	const Panel properties = {.title = "Properties", .add_rows = properties_panel};
	const Panel diagnostics = {.title = "Diagnostics", .add_rows = diagnostics_panel};
	// clang-format off
	switch (ui.document.scene.settings.workspace) {
	case WORKSPACE_EDITOR:
		return {outliner, properties, {EDITOR}, {EDITOR_CAMERA}, {TALK}, {SKY}, {DISPLAY}, diagnostics};
	case WORKSPACE_EXPORT:
		return {{EXPORT}, {CHANNELS}, outliner, properties, {SKY}, {DISPLAY}, diagnostics};
	default:
		return {{HOLE}, {DISK}, {CAMERA}, {QUALITY}, {LOOK}, {EFFECTS}, {CHANNELS}, {GAS}, {TELESCOPE}, {TALK},
		        outliner, properties, {SKY}, {DISPLAY}, diagnostics};
	}
	// clang-format on
}

static bool is_sphere_panel(const Panel &panel)
{
	return panel.add_rows == outliner_panel || panel.add_rows == properties_panel;
}

// Returns true if the panel is open.
static bool title_row(MenuPass &menu, const char *title, unsigned &open_panels)
{
	const unsigned bit = 1U << menu.next.panel;
	const bool is_open = open_panels & bit;
	const RowInput input = add_row(menu, {RowKind::TITLE, (is_open ? "▾ " : "▸ ") + std::string(title)});
	if (input.click || (is_open ? input.steps < 0 : input.steps > 0))
		open_panels ^= bit;
	return is_open;
}

std::vector<Row> run_menu(Ui &ui, RowId target, const RowInput &input)
{
	MenuState &state = ui.menus[ui.document.scene.settings.workspace];
	MenuPass menu = {ui, target, input};
	for (const Panel &panel : workspace_panels(ui)) {
		const bool is_open = title_row(menu, panel.title ? panel.title : group_title(panel.group), state.open_panels);
		if (is_open && panel.add_rows)
			panel.add_rows(menu);
		else if (is_open)
			group_panel(menu, panel.group);
		menu.next = {menu.next.panel + 1, 0};
	}
	return menu.rows;
}

// If the cursor's row has gone, it falls back to the nearest one above it in the same panel.
static int cursor_index(const Ui &ui, const std::vector<Row> &rows)
{
	const RowId cursor = ui.menus[ui.document.scene.settings.workspace].cursor;
	int found = 0;
	for (int index = 0; index < std::ssize(rows); index++) {
		const Row &row = rows[index];
		if (row.id.panel == cursor.panel && row.id.index <= cursor.index && row.kind >= RowKind::TITLE)
			found = index;
	}
	return found;
}

Row cursor_row(Ui &ui)
{
	const std::vector<Row> rows = run_menu(ui);
	return rows[cursor_index(ui, rows)];
}

void move_cursor(Ui &ui, int direction)
{
	const std::vector<Row> rows = run_menu(ui);
	int index = cursor_index(ui, rows);
	do
		index = wrap_index(index + direction, static_cast<int>(rows.size()));
	while (rows[index].kind < RowKind::TITLE);
	ui.menus[ui.document.scene.settings.workspace].cursor = rows[index].id;
}

// Opening the next panel closes the one that is left, unless that is the Outliner or the Properties.
void step_panel(Ui &ui, int direction)
{
	MenuState &state = ui.menus[ui.document.scene.settings.workspace];
	const std::vector<Panel> panels = workspace_panels(ui);
	const int from = state.cursor.panel, to = wrap_index(from + direction, static_cast<int>(panels.size()));
	if (!(state.open_panels >> to & 1) && !is_sphere_panel(panels[from]))
		state.open_panels &= ~(1U << from);
	state.open_panels |= 1U << to;
	state.cursor = {to, 1};
}

bool sphere_panel_is_open(const Ui &ui)
{
	const std::vector<Panel> panels = workspace_panels(ui);
	for (size_t index = 0; index < panels.size(); index++)
		if (is_sphere_panel(panels[index]) && ui.menus[ui.document.scene.settings.workspace].open_panels >> index & 1)
			return true;
	return false;
}

// Drawing

static void draw_frame_graph(Canvas &canvas, Box box, const std::deque<double> &frame_seconds)
{
	const int bar_width = std::max(canvas.cell.width / 4, 1);
	double longest = 2 * TICK;
	for (double seconds : frame_seconds)
		longest = std::max(longest, seconds);
	for (int age = 1; age <= std::min<int>(static_cast<int>(frame_seconds.size()), box.width / bar_width); age++) {
		const int height = std::max(round_to_int(frame_seconds[frame_seconds.size() - age] / longest * box.height), 1);
		draw_box(canvas, {box.x + box.width - age * bar_width, box.y + box.height - height, bar_width, height},
		         SELECTED_COLOR);
	}
	draw_text(canvas, box.x, box.y, format("%.0f ms", longest * 1e3), DIM_COLOR);
}

static void draw_tabs(Canvas &canvas, Box box, int current)
{
	const char *titles[WORKSPACE_COUNT] = {"1 Simulate", "2 Edit", "3 Export"};
	const int width = box.width / WORKSPACE_COUNT;
	draw_box(canvas, box, PANEL_COLOR);
	for (int workspace = 0; workspace < WORKSPACE_COUNT; workspace++) {
		const int x = box.x + workspace * width, text_width = text_columns(titles[workspace]) * canvas.cell.width;
		draw_text(canvas, x + (width - text_width) / 2, box.y + canvas.cell.height / 4, titles[workspace],
		          workspace == current ? ACCENT_COLOR : DIM_COLOR);
		draw_box(canvas, {x, box.y + box.height - 1, width, 1}, workspace == current ? ACCENT_COLOR : SELECTED_COLOR);
	}
}

// Splits a row whose text is too long for one line into several with the same id: the label, then the value.
static void append_lines(std::vector<Row> &lines, Row row, int columns)
{
	const std::string label = (row.id.index > 0 ? " " : "") + row.label, value = row.value;
	row.label = label;
	if (text_columns(label) + 1 + text_columns(value) <= columns)
		return lines.push_back(row);
	row.value.clear();
	for (const std::string &part : text_columns(label) <= columns ? Strings{label} : wrap_text(label, columns)) {
		row.label = part;
		lines.push_back(row);
	}
	row.label.clear();
	for (const std::string &part : wrap_text(value, columns - 2)) {
		row.value = part;
		lines.push_back(row);
	}
}

// Scrolls no further than it must to show the cursor's whole panel, or failing that the cursor.
static int first_visible_line(const std::vector<Row> &lines, RowId cursor, int visible)
{
	const int count = static_cast<int>(lines.size());
	int row_start = count, row_end = 0, panel_end = 0;
	for (int index = 0; index < count; index++) {
		if (lines[index].id == cursor) {
			row_start = std::min(row_start, index);
			row_end = index + 1;
		}
		if (lines[index].id.panel == cursor.panel)
			panel_end = index + 1;
	}
	const int first = std::min(panel_end + 1 - visible, row_start - (visible > 2 ? 1 : 0));
	return std::clamp(std::max(first, row_end - visible), 0, count - visible);
}

static void draw_menu_line(Canvas &canvas, Box box, const Row &line, bool has_cursor)
{
	const bool is_disabled = !line.requirement.empty();
	unsigned color = line.kind >= RowKind::TITLE ? TEXT_COLOR : DIM_COLOR;
	if (line.highlighted)
		color = ACCENT_COLOR;
	if (is_disabled)
		color = has_cursor ? DIM_COLOR : (DIM_COLOR & ~0xffU) | 0x90;
	if (has_cursor)
		draw_box(canvas, box, SELECTED_COLOR);
	draw_label_and_value(canvas, box, line, color, has_cursor && !is_disabled ? ACCENT_COLOR : color);
}

void draw_menu(Canvas &canvas, Box room, Ui &ui)
{
	const Size cell = canvas.cell;
	std::vector<Row> rows = run_menu(ui), lines;
	Row &cursor = rows[cursor_index(ui, rows)];
	if (ui.dialog == Dialog::EDIT_ROW)
		cursor.value = ui.typed + "▏";
	for (const Row &row : rows)
		append_lines(lines, row, room.width / cell.width - 2);

	const Box tabs = {room.x, room.y, room.width, cell.height * 3 / 2};
	const int count = static_cast<int>(lines.size());
	const int visible = std::clamp((room.height - tabs.height) / cell.height, 1, count);
	const int first = first_visible_line(lines, cursor.id, visible);
	const Box list = {room.x, room.y + tabs.height, room.width, visible * cell.height};
	ui.menu_layout = {tabs, list, cell.height};
	draw_tabs(canvas, tabs, ui.document.scene.settings.workspace);
	draw_box(canvas, list, PANEL_COLOR);
	for (int index = 0; index < visible; index++) {
		const Row &line = lines[first + index];
		const Box box = {list.x, list.y + index * cell.height, list.width, cell.height};
		draw_menu_line(canvas, box, line, line.id == cursor.id);
		if (line.kind == RowKind::GRAPH && index + 1 < visible)
			draw_frame_graph(canvas, {box.x + 2 * cell.width, box.y, box.width - 3 * cell.width, 2 * box.height},
			                 ui.frame_seconds);
		ui.menu_layout.line_rows.push_back(line.id);
	}
	if (visible < count) // a scroll bar
		draw_box(canvas,
		         {list.x + list.width - 2, list.y + list.height * first / count, 2, list.height * visible / count},
		         DIM_COLOR);
}
