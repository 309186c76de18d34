// The scene in the terms of shaders/world.h.
#pragma once

#include "camera.h"
#include "scene.h"
#include "shaders/world.h"

// What a frame needs to know beyond the scene.
struct Shot {
	Size size;
	int samples;
	Camera earlier;    // a frame ago, for motion blur
	int number;        // seeds the grain
	double seconds;    // since the last frame, for exposure to adapt. A file has had for ever
	int selected = -1; // the sphere to outline
};

// The shot of a file's frame, which depends on nothing that came before.
Shot still_shot(const Settings &settings);

bool needs_motion(const Settings &settings);
bool shows_no_light(const Settings &settings); // but a term such as a normal, which no effect should touch

View describe_view(const Settings &settings, const Shot &shot);
Hole describe_hole(const Scene &scene);
Light describe_light(const Settings &settings); // but for the skies' gains
Moment describe_moment(const Settings &settings, const Shot &shot);
std::vector<Ball> describe_balls(const Scene &scene); // the last is the hole's marker
