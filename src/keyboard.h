// What keys do. The window and --keys both come through here.
#pragma once

#include "app.h"

void press_key(App &app, const Keystroke &key);
void release_key(App &app, const std::string &place);

// Holds each key for TICKS_PER_KEY, and lets what it starts finish.
void play_keys(App &app, std::span<const Keystroke> keys);

void drop_file(App &app, const Path &path); // a sky or a LUT
