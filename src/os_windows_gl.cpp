// Headless OpenGL on Windows, where each context needs a window, which is hidden. The driver chooses the device.
#include "os.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static std::array<GLFWwindow *, 32> hidden_windows; // the first context's, and then the shared ones'

Error count_offscreen_devices(int &count)
{
	count = 1;
	return glfwInit() ? Error{} : Error{"there is no desktop to make a context on"};
}

bool open_shared_context(int index)
{
	hidden_windows.at(index) = glfwCreateWindow(1, 1, "", nullptr, hidden_windows[0]);
	return hidden_windows[index] != nullptr;
}

GlLoader open_offscreen_context(int, bool debug)
{
	glfwDefaultWindowHints();
	glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 4);
	glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
	glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, debug);
	glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
	if (!open_shared_context(0))
		return nullptr;
	glfwMakeContextCurrent(hidden_windows[0]);
	return glfwGetProcAddress;
}

void use_shared_context(int index)
{
	glfwMakeContextCurrent(index > 0 ? hidden_windows[index] : nullptr);
}

void close_offscreen_context()
{
	for (GLFWwindow *window : hidden_windows)
		if (window)
			glfwDestroyWindow(window);
	hidden_windows = {};
}
