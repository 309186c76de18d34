// Opens the window, and keeps its size and the settings in step.
#include "cmd_window.h"

#include <clocale>

bool is_on_wayland()
{
#if GLFW_VERSION_MINOR >= 4
	return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
	return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
#endif
}

// Of a poster's size, say. Wayland gives a monitor's size in pixels, but a window's before the scale.
static Size fitted_to_monitor(Size size, Size frame)
{
	GLFWmonitor *monitor = glfwGetPrimaryMonitor();
	Size room = {};
	float scale = 1;
	if (monitor)
		glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
	if (monitor && is_on_wayland())
		glfwGetMonitorContentScale(monitor, &scale, nullptr);
	if (area(room) == 0)
		return size;
	const double fit = std::min({1.0, (1.0 * room.width / scale - frame.width) / size.width,
	                             (1.0 * room.height / scale - frame.height) / size.height});
	return {std::max(round_to_int(fit * size.width), 1), std::max(round_to_int(fit * size.height), 1)};
}

// GLFW has multiplied its size by the monitor's scale, and the desktop has added a frame.
static void fit_window()
{
	Size size = {}, before = {}, after = {};
	glfwGetWindowSize(window.handle, &size.width, &size.height);
	glfwGetWindowFrameSize(window.handle, &before.width, &before.height, &after.width, &after.height);
	if (Size fitted = fitted_to_monitor(size, {before.width + after.width, before.height + after.height});
	    fitted != size)
		glfwSetWindowSize(window.handle, fitted.width, fitted.height);
}

Error open_window(GpuRequest request)
{
	const Settings &settings = window.session->document.scene.settings;
	const Size size = fitted_to_monitor(settings.window.width ? settings.window : settings.size, {});
	if (window.handle) // of a backend that has given way
		glfwDestroyWindow(window.handle);
	glfwDefaultWindowHints();
	glfwWindowHint(GLFW_CLIENT_API, request.backend == BACKEND_GL ? GLFW_OPENGL_API : GLFW_NO_API);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 4);
	glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
	glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, request.debug);
	glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
	glfwWindowHint(GLFW_DEPTH_BITS, 0);
	glfwWindowHint(GLFW_STENCIL_BITS, 0);
	glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
	request.window = window.handle = glfwCreateWindow(size.width, size.height, "isco", nullptr, nullptr);
	if (!window.handle)
		return {"cannot open a window: " + window.last_error};
	setlocale(LC_NUMERIC, "C"); // a desktop's decorations may have changed it
	fit_window();
	window.size = settings.window;
	return gpu_start(request);
}

void obey_settings(const Settings &settings)
{
	Box &box = window.windowed;
	GLFWmonitor *monitor = glfwGetPrimaryMonitor();
	bool is_fullscreen = glfwGetWindowMonitor(window.handle) != nullptr;
	if (settings.fullscreen && !is_fullscreen && monitor) {
		const GLFWvidmode *mode = glfwGetVideoMode(monitor);
		glfwGetWindowPos(window.handle, &box.x, &box.y);
		glfwGetWindowSize(window.handle, &box.width, &box.height);
		glfwSetWindowMonitor(window.handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
	} else if (!settings.fullscreen && is_fullscreen) {
		glfwSetWindowMonitor(window.handle, nullptr, box.x, box.y, box.width, box.height, GLFW_DONT_CARE);
	} else if (!is_fullscreen && std::exchange(window.size, settings.window) != settings.window &&
	           settings.window.width) {
		glfwGetWindowSize(window.handle, &box.width, &box.height); // in whatever units this platform has
		glfwSetWindowSize(window.handle, box.width * settings.window.width / std::max(window.measured.width, 1),
		                  box.height * settings.window.height / std::max(window.measured.height, 1));
	}
}

// A resize is only noticed here, between frames.
bool measure_screen(Interface &ui, Settings &settings)
{
	Size size = {};
	float scale = 1;
	glfwGetFramebufferSize(window.handle, &size.width, &size.height);
	glfwGetWindowContentScale(window.handle, &scale, nullptr);
	if (area(size) == 0 || glfwGetWindowAttrib(window.handle, GLFW_ICONIFIED))
		return false;
	window.exposed |= size != ui.screen || scale != ui.screen_scale;
	ui.screen = {std::min(size.width, gpu_info().max_side), std::min(size.height, gpu_info().max_side)};
	ui.screen_scale = scale;
	Size measured = {std::max(round_to_int(size.width / ui.screen_scale), 1),
	                 std::max(round_to_int(size.height / ui.screen_scale), 1)};
	if (!glfwGetWindowMonitor(window.handle) && window.measured.width && measured != window.measured)
		settings.window = window.size = measured;
	window.measured = measured;
	return true;
}
