// Where OpenGL's context comes from: a GLFW window, or with no display an EGL device.
#include "gpu_backend.h"

#include <glad/egl.h>
#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <dlfcn.h>

static struct Context {
	GLFWwindow *window;
	int swap_interval = -1;
	EGLDisplay display;
	EGLContext headless;
} context;

struct Device {
	EGLDeviceEXT handle;
	std::string name;
};

std::string gl_renderer()
{
	return reinterpret_cast<const char *>(glGetString(GL_RENDERER));
}

// glad's own loader wants a display before it will load the functions that find one.
static Error load_egl()
{
	void *library = dlopen("libEGL.so.1", RTLD_NOW);
	if (!library)
		return {"libEGL.so.1 is not installed"};
	auto find = reinterpret_cast<GLADloadfunc>(dlsym(library, "eglGetProcAddress"));
	auto load = [&]<typename Function>(Function &function, const char *name) {
		return (function = reinterpret_cast<Function>(find(name))) != nullptr;
	};
#define LOAD(name) load(name, #name)
	bool loaded = LOAD(eglGetProcAddress) && LOAD(eglQueryDevicesEXT) && LOAD(eglGetPlatformDisplayEXT) &&
	              LOAD(eglInitialize) && LOAD(eglBindAPI) && LOAD(eglCreateContext) && LOAD(eglMakeCurrent) &&
	              LOAD(eglDestroyContext) && LOAD(eglTerminate);
#undef LOAD
	return loaded ? Error{} : Error{"EGL has no driver that lists devices"};
}

static bool open_device(EGLDeviceEXT device, bool debug)
{
	// clang-format off
	const EGLint attributes[] = {
		EGL_CONTEXT_MAJOR_VERSION, 4,
		EGL_CONTEXT_MINOR_VERSION, 4,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
		EGL_CONTEXT_OPENGL_DEBUG, debug,
		EGL_NONE};
	// clang-format on
	context.display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
	if (!context.display || !eglInitialize(context.display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API))
		return false;
	context.headless = eglCreateContext(context.display, nullptr, nullptr, attributes);
	return context.headless && eglMakeCurrent(context.display, nullptr, nullptr, context.headless) &&
	       gladLoadGL(eglGetProcAddress);
}

// A device tells its name, and whether it has OpenGL 4.4, only once it is open. With `stay`, the first real GPU
// ends the search and is left open.
static Error find_devices(const GpuRequest &request, bool stay, std::vector<Device> &devices)
{
	if (Error error = load_egl())
		return error;
	std::array<EGLDeviceEXT, 32> handles = {};
	EGLint count = 0;
	eglQueryDevicesEXT(handles.size(), handles.data(), &count);
	for (int index = 0; index < count; index++) {
		if (open_device(handles[index], request.debug)) {
			devices.push_back({handles[index], gl_renderer()});
			if (stay && (!is_software(devices.back().name) || count == 1))
				return {};
		}
		gl_close_context();
	}
	std::stable_partition(devices.begin(), devices.end(),
	                      [](const Device &device) { return !is_software(device.name); });
	return devices.empty() ? Error{"no EGL device has OpenGL 4.4"} : Error{};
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
	if (error || context.headless || (error = pick_device(names_of(devices), request.device, index)))
		return error;
	return open_device(devices[index].handle, request.debug) ? Error{} : Error{"the device would not open"};
}

void gl_close_context()
{
	if (context.headless) {
		eglMakeCurrent(context.display, nullptr, nullptr, nullptr);
		eglDestroyContext(context.display, context.headless);
	}
	if (context.display)
		eglTerminate(context.display);
	context = {};
}

void gl_swap(bool vsync)
{
	if (context.swap_interval != vsync)
		glfwSwapInterval(context.swap_interval = vsync);
	glfwSwapBuffers(context.window);
}
