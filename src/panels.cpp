#include "panels.h"

#include <algorithm>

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
		std::vector<Row> own = open ? panel.rows(app) : std::vector<Row>();
		for (int index = 1; Row row : own) {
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
	auto of_spheres = [&](int panel) { return panels_of(app)[panel].of_spheres; };
	return workspace == WORKSPACE_EDITOR || std::ranges::any_of(app.desks[workspace].open, of_spheres);
}
