// Where OpenGL's context comes from: a GLFW window, or with no display an EGL device.
#pragma once

#include "gpu.h"

Error gl_list_devices(std::vector<std::string> &names);
Error gl_open_context(const GpuRequest &request); // leaves it current, with its functions loaded
void gl_close_context();
void gl_swap(bool vsync);
std::string gl_renderer();
