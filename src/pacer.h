// Decides how much to render for each frame of the window. While things move, it gives up samples and then
// resolution, only as far as FRAME_BUDGET needs; at rest it refines to the full picture, and then asks for nothing.
#pragma once

#include "app.h"

// All that the picture under the overlay depends on.
struct Subject {
	Scene scene;
	Size screen;
	int selected, sky_version;
	std::string lut_loaded;
	bool probing;
	bool operator==(const Subject &) const = default;
};

struct Pacer {
	Subject drawn;
	double changed_at, drawn_at;
	bool partial; // the last frame had less than was asked for, or was blurred by a motion that may have ended
	int frames;
	std::array<double, 3> costs; // of the last frames, in seconds for each sample of each pixel
};

bool wants_frame(const Pacer &pacer, const App &app);

// Brings the picture nearer to what it should be. Returns the scene that it shows.
const Scene &pace_frame(Pacer &pacer, App &app);
