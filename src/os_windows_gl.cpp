// Windows: OpenGL with no window shown, which needs a hidden one. The driver chooses the device.
#include "os.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static GLFWwindow *hidden;

Error count_offscreen_devices(int &count)
{
	count = 1;
	return glfwInit() ? Error{} : Error{"there is no desktop to make a context on"};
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
	hidden = glfwCreateWindow(1, 1, "isco", nullptr, nullptr);
	glfwMakeContextCurrent(hidden);
	return hidden ? glfwGetProcAddress : nullptr;
}

void close_offscreen_context()
{
	if (hidden)
		glfwDestroyWindow(std::exchange(hidden, nullptr));
}
