// The overlay's panels as rows: what each says, and what the keys do to it. They are made afresh whenever needed.
#pragma once

#include "app.h"

// A row that can be neither adjusted nor typed is a read-out, and the cursor passes over it.
struct Row {
	std::string label, value, help;
	std::function<void(double steps)> adjust;
	std::function<Error(const std::string &text)> type;
	std::function<void()> reset, click;
	bool marked;   // the selected sphere's, or the gizmo's axis
	bool is_graph; // of frame times
	int panel, index;
};

// Every title of the workspace, each followed by its rows if it is open.
std::vector<Row> workspace_rows(App &app);
size_t cursor_in(const std::vector<Row> &rows, const App &app);
void put_cursor(App &app, const Row &row);
void move_cursor(App &app, int direction);
void next_panel(App &app, int direction);
bool edits_spheres(const App &app); // in the editor, or wherever its panels are open

void adjust(App &app, const Setting &setting, double steps);
Error type_into(App &app, const Setting &setting, const std::string &text);
std::string display_text(const Settings &settings, const Setting &setting);
