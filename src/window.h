// The window: GLFW's events in, frames out. It sleeps whenever nothing changes.
#pragma once

#include "app.h"

void run_window(App &app);
