// Which panels each workspace has, which are open, and where the cursor is among their rows.
#include "ui_parts.h"

struct Panel {
	const char *title;
	std::function<std::vector<Row>(Interface &, Document &)> rows;
	bool of_spheres;
};

static Panel panel_of(Group group)
{
	return {group_title(group), [=](Interface &ui, Document &document) { return group_rows(ui, document, group); }};
}

static const std::vector<Panel> &panels_of(int workspace)
{
	using enum Group;
	const Panel outliner = {"Outliner", outliner_rows, true}, properties = {"Properties", property_rows, true};
	const Panel sky = panel_of(SKY), display = panel_of(DISPLAY), diagnostics = {"Diagnostics", diagnostic_rows};
	static const std::vector<Panel> WORKSPACES[WORKSPACE_COUNT] = {
	    {panel_of(HOLE), panel_of(DISK), panel_of(CAMERA), panel_of(QUALITY), panel_of(LOOK), panel_of(EFFECTS),
	     panel_of(CHANNELS), panel_of(GAS), panel_of(TELESCOPE), panel_of(TALK), outliner, properties, sky, display,
	     diagnostics},
	    {outliner, properties, panel_of(EDITOR), panel_of(EDITOR_CAMERA), panel_of(TALK), sky, display, diagnostics},
	    {panel_of(EXPORT), panel_of(CHANNELS), outliner, properties, sky, display, diagnostics}};
	return WORKSPACES[workspace];
}

static void set_open(Menu &menu, int panel, bool open)
{
	if (open)
		menu.open.insert(panel);
	else
		menu.open.erase(panel);
}

// If its row has gone, the cursor is on the last one before it in the panel.
static size_t cursor_in(const std::vector<Row> &rows, const Menu &menu)
{
	size_t cursor = 0;
	for (size_t at = 0; at < rows.size(); at++)
		if (rows[at].panel == menu.panel && rows[at].index <= menu.row && rows[at].adjust)
			cursor = at;
	return cursor;
}

MenuRows menu_rows(Interface &ui, Document &document)
{
	int workspace = document.scene.settings.workspace;
	Menu &menu = ui.menus[workspace];
	std::vector<Row> rows;
	for (int number = 0; const Panel &panel : panels_of(workspace)) {
		bool open = menu.open.contains(number);
		rows.push_back({.label = (open ? "▾ " : "▸ ") + std::string(panel.title),
		                .adjust = [&, number](double steps) { set_open(menu, number, steps > 0); },
		                .click = [&, number, open] { set_open(menu, number, !open); },
		                .panel = number});
		std::vector<Row> own = open ? panel.rows(ui, document) : std::vector<Row>();
		for (int index = 1; Row row : own) {
			row.panel = number;
			row.index = index++;
			rows.push_back(row);
		}
		number++;
	}
	return {rows, cursor_in(rows, menu)};
}

void note_row(Interface &ui, Document &document)
{
	if (document.scene.settings.overlay != OVERLAY_PRESENTER)
		return;
	std::erase_if(ui.notes, [](const Note &old) { return !old.is_error; });
	auto [rows, cursor] = menu_rows(ui, document);
	const Row &row = rows[cursor];
	if (!ui.typing)
		note_value(ui, std::string(trim(row.label)), row.value + (row.need.empty() ? "" : "; it needs " + row.need));
}

void put_cursor(Menu &menu, const Row &row)
{
	menu.panel = row.panel;
	menu.row = row.index;
}

void move_cursor(Interface &ui, Document &document, int direction)
{
	Menu &menu = ui.menus[document.scene.settings.workspace];
	std::vector<Row> rows = menu_rows(ui, document).rows;
	std::erase_if(rows, [](const Row &row) { return !row.adjust; });
	put_cursor(menu, rows[(cursor_in(rows, menu) + rows.size() + direction) % rows.size()]);
}

// The panel left behind closes, unless the next was open already.
void next_panel(Interface &ui, int workspace, int direction)
{
	Menu &menu = ui.menus[workspace];
	int next = wrap_index(menu.panel + direction, static_cast<int>(panels_of(workspace).size()));
	if (menu.open.insert(next).second && !panels_of(workspace)[menu.panel].of_spheres)
		menu.open.erase(menu.panel);
	menu.panel = next;
	menu.row = 1;
}

bool edits_spheres(const Interface &ui, int workspace)
{
	auto of_spheres = [&](int panel) { return panels_of(workspace)[panel].of_spheres; };
	return workspace == WORKSPACE_EDITOR || std::ranges::any_of(ui.menus[workspace].open, of_spheres);
}

bool shows_diagnostics(const Interface &ui, const Settings &settings)
{
	return shows_menu(ui, settings) &&
	       ui.menus[settings.workspace].open.contains(static_cast<int>(panels_of(settings.workspace).size()) - 1);
}
