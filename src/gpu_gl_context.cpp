// Where OpenGL's context comes from: a GLFW window, or a device with none.
#include "gpu_backend.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>

static struct Context {
	GLFWwindow *window;
	int swap_interval = -1;
	bool offscreen;
} context;

struct Device {
	int number;
	std::string name;
};

std::string gl_renderer()
{
	return reinterpret_cast<const char *>(glGetString(GL_RENDERER));
}

static bool open_device(int device, bool debug)
{
	GlLoader loader = open_offscreen_context(device, debug);
	return context.offscreen = loader && gladLoadGL(loader);
}

// A device tells its name, and whether it has OpenGL 4.4, only once it is open. With `stay`, the first real GPU
// ends the search and is left open.
static Error find_devices(const GpuRequest &request, bool stay, std::vector<Device> &devices)
{
	int count = 0;
	if (Error error = count_offscreen_devices(count))
		return error;
	for (int index = 0; index < count; index++) {
		if (open_device(index, request.debug)) {
			devices.push_back({index, gl_renderer()});
			if (stay && (!is_software(devices.back().name) || count == 1))
				return {};
		}
		gl_close_context();
	}
	std::stable_partition(devices.begin(), devices.end(),
	                      [](const Device &device) { return !is_software(device.name); });
	return devices.empty() ? Error{"no device has OpenGL 4.4"} : Error{};
}

static std::vector<std::string> names_of(const std::vector<Device> &devices)
{
	std::vector<std::string> names(devices.size());
	std::ranges::transform(devices, names.begin(), &Device::name);
	return names;
}

Error gl_list_devices(std::vector<std::string> &names)
{
	std::vector<Device> devices;
	Error error = find_devices({}, false, devices);
	names = names_of(devices);
	return error;
}

Error gl_open_context(const GpuRequest &request)
{
	int index = 0;
	if (request.window) {
		context.window = request.window;
		glfwMakeContextCurrent(request.window);
		if (!gladLoadGL(glfwGetProcAddress))
			return {"its functions would not load"};
		if (pick_device({gl_renderer()}, request.device, index))
			return {"a window can use only the display's own device, " + gl_renderer()};
		return {};
	}
	std::vector<Device> devices;
	Error error = find_devices(request, request.device.empty(), devices);
	if (error || context.offscreen || (error = pick_device(names_of(devices), request.device, index)))
		return error;
	return open_device(devices[index].number, request.debug) ? Error{} : Error{"the device would not open"};
}

void gl_close_context()
{
	close_offscreen_context();
	context = {};
}

void gl_swap(bool vsync)
{
	if (context.swap_interval != vsync)
		glfwSwapInterval(context.swap_interval = vsync);
	glfwSwapBuffers(context.window);
}
