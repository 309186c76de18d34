// Which panels each workspace has, which are open, and where the cursor is among their rows.
#pragma once

#include "rows.h"

// Every title of the workspace, each followed by its rows if it is open.
std::vector<Row> workspace_rows(App &app);
size_t cursor_in(const std::vector<Row> &rows, const App &app);
void put_cursor(App &app, const Row &row);
void move_cursor(App &app, int direction);
void next_panel(App &app, int direction);
bool edits_spheres(const App &app); // in the editor, or wherever its panels are open
