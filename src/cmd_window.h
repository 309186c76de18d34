// What the window's files share.
#pragma once

#include "cmd_session.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

// GLFW's callbacks carry no typed context, and there is only one window.
struct Window {
	GLFWwindow *handle;
	Session *session;
	std::string last_error;
	bool repeating; // the last key was held down, and not pressed anew
	vec2s cursor;
	bool exposed;  // something happened that the screen does not show yet
	Size size;     // the `window` setting, as last obeyed
	Size measured; // the same, as it really is: in pixels over the screen's scale
	Box windowed;  // to return to from fullscreen
};

extern Window window;

void listen_to_window();
bool is_on_wayland();
Error open_window(GpuRequest request);
void obey_settings(const Settings &settings);
bool measure_screen(Interface &ui, Settings &settings); // false if there are no pixels to draw
