// The menu, an immediate-mode GUI. It keeps no widgets: run_menu calls one function for each visible row, which adds
// the row to the frame's list, gets back any input aimed at it, and changes the value. draw_menu then draws the list.
#include "ui.h"

#include <numbers>
#include <numeric>

// Each workspace's tab, and its panels. All but the Outliner, Properties and Diagnostics are groups in config.h.
constexpr const char *TAB_TITLES[WORKSPACE_COUNT] = {"1 Simulate", "2 Edit", "3 Export"};
constexpr const char *PANEL_TITLES[WORKSPACE_COUNT] = {
    "Hole,Disk,Camera,Quality,Look,Effects,Channels,Gas,Telescope,Talk,Outliner,Properties,Sky,Display,Diagnostics",
    "Outliner,Properties,Editor,Editor camera,Talk,Sky,Display,Diagnostics",
    "Export,Channels,Outliner,Properties,Sky,Display,Diagnostics"};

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
	row.id = {menu.next.panel, menu.next.index++};
	menu.rows.push_back(row);
	return row.id == menu.target ? menu.input : RowInput{};
}

// Returns the new state.
static bool switch_row(MenuPass &menu, const std::string &label, const char *help, bool is_on, bool default_state)
{
	const RowInput input = add_row(menu, {label, is_on ? "on" : "off", RowKind::SWITCH, help});
	if (input.reset)
		return default_state;
	return input.click || input.steps != 0 ? !is_on : is_on;
}

// Settings

// Backspace resets a row to the default, or to the value in the preset that is in use. A list has a row for each name.
static void setting_rows(MenuPass &menu, const Setting &setting)
{
	Document &document = menu.ui.document;
	Settings &now = document.scene.settings;
	const Settings &defaults = is_set_by_preset(setting) ? preset_settings(now.preset) : default_settings();
	if (setting.kind == Kind::LIST) {
		add_row(menu, {setting.name});
		int &bits = now.*setting.integer;
		for (int index = 0; index < std::ssize(setting.names); index++) {
			const bool was_on = bits >> index & 1, default_state = defaults.*setting.integer >> index & 1;
			if (switch_row(menu, "  " + setting.names[index], setting.help, was_on, default_state) != was_on)
				bits ^= 1 << index;
		}
		return;
	}
	Row row = {replace_all(setting.name, "editor-", ""), display_value(now, setting), RowKind::VALUE, setting.help};
	row.requirement = unmet_requirement(now, setting).text;
	row.completions = setting.names;
	row.takes_path = setting.kind == Kind::FILENAME;
	if (setting.kind == Kind::SWITCH || setting.kind == Kind::CHOICE)
		row.kind = setting.kind == Kind::SWITCH ? RowKind::SWITCH : RowKind::CHOICE;
	const RowInput input = add_row(menu, row);
	if (input.steps != 0 || (input.click && row.kind != RowKind::VALUE))
		step_setting(document, setting, input.click ? 1 : input.steps);
	else if (input.reset || !input.text.empty())
		report_error(menu.ui,
		             type_setting(document, setting, input.reset ? setting_text(defaults, setting) : input.text));
}

// Read-outs in physical units

struct Unit {
	const char *name;
	double size; // in metres or seconds
};

constexpr Unit LENGTH_UNITS[] = {{"m", 1}, {"km", 1e3}, {"Mkm", 1e9}, {"au", 1.495978707e11}, {"ly", 9.46073047e15}};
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

// The speed is relative to a zero-angular-momentum observer, of which there are none inside the horizon.
std::vector<Row> camera_readouts(const Settings &settings)
{
	const bool is_boosted = settings.boost_right != 0 || settings.boost_up != 0 || settings.boost_in != 0;
	if (!settings.coast && settings.observer == OBSERVER_ZAMO && !is_boosted)
		return {};
	const Camera camera = moving_camera(settings);
	const double speed = speed_past_zamo(settings, camera), remaining = fall_time_left(settings, camera);
	std::vector<Row> rows = {{"radius", format("%.4g r_s", camera.distance)}, {"speed", format("%.4g c", speed)}};
	if (settings.coast)
		rows.push_back({"proper time", format_duration(settings, camera.proper_time)});
	else
		rows.push_back({"time", format_duration(settings, simulation_time(settings))});
	if (std::isnan(speed))
		rows[1] = {.label = "crossed the horizon", .highlighted = true};
	if (settings.hole && std::isfinite(remaining))
		rows.push_back({"time left", format_duration(settings, remaining)});
	return rows;
}

// What a panel shows below its settings.
static std::vector<Row> panel_readouts(const Ui &ui, const std::string &title)
{
	const Scene &scene = ui.document.scene;
	const Settings settings = visible_scene(ui.document).settings;
	const double isco = isco_radius(settings.spin); // in M
	if (title == "Hole" && settings.hole)
		return {{"horizon", format_length(settings, horizon_in_rs(settings))},
		        {"ISCO", format_length(settings, isco / M_PER_RS)},
		        {"ISCO period", format_duration(settings, orbital_period(settings.spin, isco) / M_PER_RS)}};
	const double hottest = title == "Disk" ? max_visible_temperature(settings) : 0;
	if (hottest != 0 && hottest != settings.temperature)
		return {{"hottest seen", format("%.4g K", hottest)}};
	if (title == "Gas" && settings.spot && settings.hole)
		return {{"spot's period", format_duration(settings, 2 * std::numbers::pi / spot_angular_velocity(settings))}};
	if (title == "Telescope")
		return {{"1 r_s", format("%.4g µas", radians_per_rs(settings) / MICROARCSECOND)},
		        {"photon energy", format("%.4g eV", PLANCK * settings.frequency / ERGS_PER_ELECTRONVOLT)}};
	if (title == "Export") {
		const double frames = scene.keyframes.empty() ? 0 : frames_to_last_keyframe(scene, film_start(scene));
		return {{"film", frames > 0 ? bound_key(Action::FILM) + format(" writes %.0f frames", frames)
		                            : bound_key(Action::KEYFRAME) + " adds a keyframe"},
		        {"wrote", ui.last_written.empty() ? "nothing yet" : ui.last_written}};
	}
	return title == "Camera" ? camera_readouts(settings) : std::vector<Row>();
}

static void group_panel(MenuPass &menu, const std::string &title)
{
	for (const Setting &setting : all_settings())
		if (group_title(setting.group) == title && !is_one_of(setting.name, "backend workspace overlay"))
			setting_rows(menu, setting);
	for (const Row &row : panel_readouts(menu.ui, title))
		add_row(menu, row);
}

// Spheres

static std::string material_name(const Sphere &sphere)
{
	if (sphere.kelvin > 0)
		return "star";
	return sphere.material.name.empty() ? "custom" : sphere.material.name;
}

static void outliner_panel(MenuPass &menu)
{
	Document &document = menu.ui.document;
	const int count = sphere_count(document.scene);
	const std::string which = document.selected < 0 ? "none" : std::to_string(document.selected + 1);
	const std::string value = count == 0 ? bound_key(Action::ADD) + " adds one" : which + format(" of %d", count);
	const std::string help = bound_key(Action::DUPLICATE) + " duplicates it, " + bound_key(Action::DELETE) +
	                         " deletes it, " + bound_key(Action::BEHIND) + " makes an Einstein ring of it";
	const RowInput input = add_row(menu, {"sphere", value, RowKind::VALUE, help});
	int number = 0; // from 1, so a reset selects none
	if (input.steps != 0)
		select_next_sphere(document, input.steps > 0 ? 1 : -1);
	if (input.reset || (!input.text.empty() && !report_error(menu.ui, parse_integer(input.text, 0, count, number))))
		document.selected = number - 1;

	const int first = std::clamp(document.selected - OUTLINER_ROWS / 2, 0, std::max(count - OUTLINER_ROWS, 0));
	for (int index = first; index < std::min(first + OUTLINER_ROWS, count); index++) {
		Row row = {format("  %d", index + 1), material_name(document.scene.spheres[index])};
		row.highlighted = index == document.selected;
		if (add_row(menu, row).click)
			document.selected = index;
	}
}

// Edits one number of a sphere. It returns the input's steps, so that with a `step` of 0 the caller can apply them.
static double number_row(MenuPass &menu, const std::string &name, const char *meaning, double &value, Interval range,
                         double step, double default_value)
{
	const std::string help = format("%s, from %g to %g", meaning, range.low, range.high);
	const RowInput input = add_row(menu, {name, format("%.4g", value), RowKind::VALUE, help});
	double typed = 0;
	if (input.steps != 0 && step != 0)
		value = std::clamp(rounded_sum(value, input.steps * step), range.low, range.high);
	if (input.reset)
		value = default_value;
	if (!input.text.empty() &&
	    !report_error(menu.ui, with_context(name, parse_number(input.text, range.low, range.high, typed))))
		value = typed;
	return input.steps;
}

static void material_rows(MenuPass &menu, Sphere &sphere)
{
	const MaterialLibrary &library = menu.ui.document.library;
	Material &material = sphere.material;
	Row row = {"material", material_name(sphere), RowKind::VALUE, "a material from the table, by name"};
	for (const Material &each : library)
		row.completions.push_back(each.name);
	const RowInput input = add_row(menu, row);
	if (input.steps != 0)
		step_material(sphere, library, round_to_int(std::copysign(std::ceil(std::abs(input.steps)), input.steps)));
	if (input.reset)
		material = library[0];
	if (!input.text.empty())
		report_error(menu.ui, find_material(library, trim(input.text), material));

	const Material named = material;
	number_row(menu, "red", "linear red", material.red, {0, 1}, 0.05, 0.5);
	number_row(menu, "green", "linear green", material.green, {0, 1}, 0.05, 0.5);
	number_row(menu, "blue", "linear blue", material.blue, {0, 1}, 0.05, 0.5);
	number_row(menu, "metallic", "0 is a dielectric and 1 a metal", material.metallic, {0, 1}, 0.05, 0);
	number_row(menu, "roughness", "0 is polished", material.roughness, {0, 1}, 0.05, 0.5);
	number_row(menu, "ior", "index of refraction; above 1 it is transparent", material.ior, IOR_RANGE, 0.05, 1);
	if (material != named)
		material.name.clear();
}

static void properties_panel(MenuPass &menu)
{
	Document &document = menu.ui.document;
	if (document.selected < 0) {
		add_row(menu, {"no sphere is selected"});
		return;
	}
	Sphere &sphere = document.scene.spheres[document.selected];
	for (int axis = 0; axis < 3; axis++) {
		if (const double steps = number_row(menu, {"xyz"[axis]}, "the centre's coordinate in r_s",
		                                    sphere.position[axis], {-MAX_COORDINATE, MAX_COORDINATE}, 0, 0))
			nudge_sphere(sphere, axis, steps, document.scene.settings.snap);
		menu.rows.back().highlighted = axis == menu.ui.axis;
	}
	// The step is a power of ten that scales with the radius. It is 0.1 for radii from 0.1 to 10.
	const double step = std::pow(10, std::floor(std::log10(sphere.radius) - 1e-6)) / (sphere.radius > 1 ? 10 : 1);
	number_row(menu, "radius", "in r_s", sphere.radius, {MIN_RADIUS, MAX_COORDINATE}, step, NEW_SPHERE_RADIUS);
	const bool is_star = sphere.kelvin > 0;
	if (is_star)
		number_row(menu, "kelvin", "the star's temperature", sphere.kelvin, STAR_KELVINS, 250, NEW_STAR_KELVIN);
	else
		material_rows(menu, sphere);
	if (switch_row(menu, "star", "shine as a black body, and light the others", is_star, false) != is_star) {
		step_material(sphere, document.library, 0);
		sphere.kelvin = is_star ? 0 : NEW_STAR_KELVIN;
		current_menu(menu.ui).cursor.index = INT_MAX; // the rows above have changed, and this one is still the last
	}
}

static void diagnostics_panel(MenuPass &menu)
{
	const std::deque<double> &times = menu.ui.frame_seconds;
	if (!gpu_running())
		return;
	add_row(menu, {split(BACKEND_NAMES)[gpu_info().backend], gpu_info().device});
	add_row(menu, {"GPU memory", format("%zu MB", gpu_bytes_in_use() / 1000000)});
	if (const int frames = std::min(static_cast<int>(times.size()), FRAMES_AVERAGED)) {
		const double seconds = std::accumulate(times.begin(), times.begin() + frames, 0.0);
		const Size size = menu.ui.pacer.request.size;
		add_row(menu, {"rendered at", format("%dx%d", size.width, size.height)});
		add_row(menu, {"frames per second", format("%.1f", frames / seconds)});
		add_row(menu, {format("%.0f ms", std::ranges::max(times) * 1e3), "", RowKind::GRAPH});
	}
	start_timing();
	for (const PassTime &pass : pass_times())
		add_row(menu, {"  " + pass.name, format("%.2f ms", pass.seconds * 1e3)});
}

// Panels and the cursor

Menu &current_menu(Ui &ui)
{
	return ui.menus[ui.document.scene.settings.workspace];
}

static Strings panel_titles(const Ui &ui)
{
	return split(PANEL_TITLES[ui.document.scene.settings.workspace], ",");
}

std::vector<Row> run_menu(Ui &ui, RowId target, const RowInput &input)
{
	MenuPass menu = {ui, target, input};
	for (const std::string &title : panel_titles(ui)) {
		const unsigned bit = 1U << menu.next.panel;
		const bool is_open = current_menu(ui).open_panels & bit;
		const RowInput on_title = add_row(menu, {(is_open ? "▾ " : "▸ ") + title, "", RowKind::TITLE});
		if (on_title.click || (is_open ? on_title.steps < 0 : on_title.steps > 0))
			current_menu(ui).open_panels ^= bit;
		else if (is_open && title == "Outliner")
			outliner_panel(menu);
		else if (is_open && title == "Properties")
			properties_panel(menu);
		else if (is_open && title == "Diagnostics")
			diagnostics_panel(menu);
		else if (is_open)
			group_panel(menu, title);
		menu.next = {menu.next.panel + 1, 0};
	}
	return menu.rows;
}

static bool takes_cursor(const Row &row)
{
	return row.kind != RowKind::READOUT && row.kind != RowKind::GRAPH;
}

// If the cursor's row has gone, it falls back to the nearest one above it in the same panel.
static int cursor_index(const std::vector<Row> &rows, RowId cursor)
{
	int found = 0;
	for (int index = 0; index < std::ssize(rows); index++)
		if (rows[index].id.panel == cursor.panel && rows[index].id.index <= cursor.index && takes_cursor(rows[index]))
			found = index;
	return found;
}

Row cursor_row(Ui &ui)
{
	const std::vector<Row> rows = run_menu(ui);
	return rows[cursor_index(rows, current_menu(ui).cursor)];
}

void move_cursor(Ui &ui, int direction)
{
	std::vector<Row> rows = run_menu(ui);
	std::erase_if(rows, [](const Row &row) { return !takes_cursor(row); });
	RowId &cursor = current_menu(ui).cursor;
	cursor = rows[wrap_index(cursor_index(rows, cursor) + direction, static_cast<int>(rows.size()))].id;
}

// Returns the bits of the Outliner and the Properties, which must come straight after it in PANEL_TITLES.
static unsigned sphere_panels(const Ui &ui)
{
	return 0b11U << std::max(find_name(panel_titles(ui), "Outliner"), 0);
}

bool sphere_panel_is_open(Ui &ui)
{
	return current_menu(ui).open_panels & sphere_panels(ui);
}

// Opening the next panel closes the one that is left, unless that is the Outliner or the Properties.
void step_panel(Ui &ui, int direction)
{
	Menu &menu = current_menu(ui);
	const int to = wrap_index(menu.cursor.panel + direction, static_cast<int>(panel_titles(ui).size()));
	if (!(menu.open_panels >> to & 1))
		menu.open_panels &= ~(1U << menu.cursor.panel) | sphere_panels(ui);
	menu.open_panels |= 1U << to;
	menu.cursor = {to, 1};
}

// Drawing

// A bar for each frame's time, the newest on the right.
static void draw_frame_graph(Canvas &canvas, Box box, const std::deque<double> &times)
{
	const int width = std::max(canvas.cell.width / 4, 1), right = box.x + box.width - canvas.cell.width;
	const double longest = std::ranges::max(times);
	for (int age = 0; age < std::ssize(times) && age * width < box.width * 2 / 3; age++) {
		const int height = std::max(round_to_int(times[age] / longest * box.height), 1);
		draw_box(canvas, {right - (age + 1) * width, box.y + box.height - height, width, height}, DIM_COLOR);
	}
}

static void draw_tabs(Canvas &canvas, Box box, int current)
{
	const int width = box.width / WORKSPACE_COUNT;
	draw_box(canvas, box, PANEL_COLOR);
	for (int workspace = 0; workspace < WORKSPACE_COUNT; workspace++) {
		const int x = box.x + workspace * width, text_width = text_columns(TAB_TITLES[workspace]) * canvas.cell.width;
		draw_text(canvas, x + (width - text_width) / 2, box.y + canvas.cell.height / 4, TAB_TITLES[workspace],
		          workspace == current ? ACCENT_COLOR : DIM_COLOR);
		draw_box(canvas, {x, box.y + box.height - 1, width, 1}, workspace == current ? ACCENT_COLOR : SELECTED_COLOR);
	}
}

static void draw_menu_row(Canvas &canvas, Box line, Row row, bool has_cursor)
{
	unsigned color = takes_cursor(row) ? TEXT_COLOR : DIM_COLOR;
	if (row.highlighted)
		color = ACCENT_COLOR;
	if (!row.requirement.empty())
		color = has_cursor ? DIM_COLOR : (DIM_COLOR & ~0xffU) | 0x90;
	if (has_cursor)
		draw_box(canvas, line, SELECTED_COLOR);
	if (row.kind != RowKind::TITLE)
		row.label = " " + row.label;
	draw_row(canvas, line, row, color, has_cursor && row.requirement.empty() ? ACCENT_COLOR : color);
}

// The menu scrolls just far enough to show the next panel's title, but keeps the cursor and the row above it in view.
void draw_menu(Canvas &canvas, Box room, Ui &ui)
{
	std::vector<Row> rows = run_menu(ui);
	const int count = static_cast<int>(rows.size()), cursor = cursor_index(rows, current_menu(ui).cursor);
	if (ui.dialog == Dialog::EDIT_ROW)
		rows[cursor].value = ui.typed + "▏";
	int panel_end = cursor;
	while (panel_end < count && rows[panel_end].id.panel == rows[cursor].id.panel)
		panel_end++;
	const int line = canvas.cell.height, tabs_height = line * 3 / 2;
	const int visible = std::clamp((room.height - tabs_height) / line, 1, count);
	const int first =
	    std::clamp(std::min(panel_end + 1 - visible, visible > 1 ? cursor - 1 : cursor), 0, count - visible);
	const Box list = {room.x, room.y + tabs_height, room.width, visible * line};
	ui.tabs_box = {room.x, room.y, room.width, tabs_height};
	ui.rows_box = list;
	ui.drawn_rows.assign(rows.begin() + first, rows.begin() + first + visible);

	draw_tabs(canvas, ui.tabs_box, ui.document.scene.settings.workspace);
	draw_box(canvas, list, PANEL_COLOR);
	for (int index = first; index < first + visible; index++) {
		const Box box = {list.x, list.y + (index - first) * line, list.width, line};
		draw_menu_row(canvas, box, rows[index], index == cursor);
		if (rows[index].kind == RowKind::GRAPH)
			draw_frame_graph(canvas, box, ui.frame_seconds);
	}
	const Box thumb = {list.x + list.width - 2, list.y + list.height * first / count, 2, list.height * visible / count};
	if (visible < count)
		draw_box(canvas, thumb, DIM_COLOR);
}
