// The actions that need no window.
#pragma once

#include "app.h"

// Refuses what would fail part of the way through: a sweep into the horizon, a path that cannot be written.
Error check_sweeps(const Options &options, const Settings &settings);
Error check_outputs(const Options &options);

Error write_frames(App &app); // -o and --profile
Error compare(App &app);      // a difference is an error
Error bench(App &app);

// The texture for one file of one frame, with the overlay on it if that was asked for.
const Texture &render_output(App &app, const Scene &scene, const Shot &shot, int channel, int format);
Error prepare_output(App &app, const Scene &scene, Size size, int channels);
std::vector<int> channels_in(int bits); // colour, if there are none
