// The rows of the overlay's panels: what each says, and what the keys do to it. They are made afresh whenever needed.
#pragma once

#include "app.h"

// A row that cannot be adjusted is a read-out, and the cursor passes over it.
struct Row {
	std::string label, value, help;
	std::function<void(double steps)> adjust;
	std::function<Error(const std::string &text)> type;
	std::function<void()> reset, click;
	bool marked;   // the selected sphere's, or the gizmo's axis
	bool is_graph; // of frame times
	int panel, index;
};

std::vector<Row> group_rows(App &app, Group group);
std::vector<Row> outliner_rows(App &app);
std::vector<Row> property_rows(App &app);
std::vector<Row> diagnostic_rows(App &app);

// What a setting's row does, for the keys that do the same.
void adjust(App &app, const Setting &setting, double steps);
Error type_into(App &app, const Setting &setting, const std::string &text);
std::string display_text(const Settings &settings, const Setting &setting);
