// What is drawn over the picture. It only fills the canvas's list.
#pragma once

#include "app.h"
#include "readouts.h"

// What the overlay shows of the picture beneath it.
struct Measurements {
	int channel;
	std::vector<Readout> probe;
	const Profile *profile; // null if there is no plot
};

void lay_out_overlay(App &app, const Measurements &measured);
void lay_out_question(App &app); // asked before quitting, even if the overlay is hidden

// The help screen has it to itself, in a font small enough for all of it to fit.
void lay_out_help(Canvas &canvas, Size size, int font_pixels);
int font_pixels(const App &app);
