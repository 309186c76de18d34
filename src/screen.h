// What the window shows: the frame, with the overlay on it. A file can ask for the same.
#pragma once

#include "app.h"

// Renders the workspace's picture, at the shot's size. Returns true if it has all its samples.
bool render_view(App &app, const Scene &scene, Shot shot, int most_samples);

// Stretches that to the screen, and draws the overlay.
const Texture &compose_screen(App &app, const Scene &scene);

void take_screenshot(App &app);
