// Headless OpenGL on Linux: contexts on an EGL device, which need no display server.
#include "os.h"

#include <dlfcn.h>
#include <glad/egl.h>

static struct Egl {
	std::array<EGLDeviceEXT, 32> devices;
	EGLDisplay display;
	std::vector<EGLint> attributes;      // of the first context; shared ones must match
	std::array<EGLContext, 32> contexts; // the render thread's, and then those that share its objects
} egl;

template <typename Function> static bool load_egl_function(GLADloadfunc loader, Function &function, const char *name)
{
	function = reinterpret_cast<Function>(loader(name));
	return function != nullptr;
}

// glad's own loader needs a display before it will load the functions that find one.
static Error load_egl()
{
	void *library = dlopen("libEGL.so.1", RTLD_NOW);
	if (!library)
		return {"libEGL.so.1 is not installed"};
	const auto loader = reinterpret_cast<GLADloadfunc>(dlsym(library, "eglGetProcAddress"));
#define LOAD(name) load_egl_function(loader, name, #name)
	const bool loaded = LOAD(eglGetProcAddress) && LOAD(eglQueryDevicesEXT) && LOAD(eglGetPlatformDisplayEXT) &&
	                    LOAD(eglInitialize) && LOAD(eglBindAPI) && LOAD(eglCreateContext) && LOAD(eglMakeCurrent) &&
	                    LOAD(eglDestroyContext) && LOAD(eglTerminate);
#undef LOAD
	return loaded ? Error{} : Error{"EGL has no driver that lists devices"};
}

Error count_offscreen_devices(int &count)
{
	Error error = load_egl();
	if (!error)
		eglQueryDevicesEXT(egl.devices.size(), egl.devices.data(), &count);
	return error;
}

static bool create_egl_context(int index)
{
	egl.contexts.at(index) = eglCreateContext(egl.display, nullptr, egl.contexts[0], egl.attributes.data());
	return egl.contexts[index] != nullptr;
}

GlLoader open_offscreen_context(int device, bool debug)
{
	egl.display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, egl.devices[device], nullptr);
	if (!egl.display || !eglInitialize(egl.display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API))
		return nullptr;
	// clang-format off
	egl.attributes = {
		EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
		EGL_CONTEXT_MAJOR_VERSION, 4,
		EGL_CONTEXT_MINOR_VERSION, 4,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
		EGL_CONTEXT_OPENGL_DEBUG, debug,
		EGL_NONE};
	// clang-format on
	if (!create_egl_context(0)) { // try again without the reset notification, which some drivers refuse
		egl.attributes.erase(egl.attributes.begin(), egl.attributes.begin() + 2);
		if (!create_egl_context(0))
			return nullptr;
	}
	return eglMakeCurrent(egl.display, nullptr, nullptr, egl.contexts[0]) ? eglGetProcAddress : nullptr;
}

bool open_shared_context(int index)
{
	return create_egl_context(index);
}

void use_shared_context(int index)
{
	eglBindAPI(EGL_OPENGL_API); // each thread has its own choice of API
	eglMakeCurrent(egl.display, nullptr, nullptr, index > 0 ? egl.contexts[index] : nullptr);
}

void close_offscreen_context()
{
	if (!egl.display)
		return;
	eglMakeCurrent(egl.display, nullptr, nullptr, nullptr);
	for (EGLContext context : egl.contexts)
		if (context)
			eglDestroyContext(egl.display, context);
	eglTerminate(egl.display);
	egl.contexts = {};
	egl.display = nullptr;
}
