// What the mouse does. Points are in the screen's pixels.
#pragma once

#include "app.h"

void press_mouse(App &app, vec2s point);
bool move_mouse(App &app, vec2s point); // true if anything changed
void release_mouse(App &app, vec2s point);
void turn_wheel(App &app, double notches);
