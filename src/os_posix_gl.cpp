// Linux: OpenGL with no display, on an EGL device.
#include "os.h"

#include <dlfcn.h>
#include <glad/egl.h>

static std::array<EGLDeviceEXT, 32> devices;
static EGLDisplay display;
static EGLContext offscreen;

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

Error count_offscreen_devices(int &count)
{
	Error error = load_egl();
	if (!error)
		eglQueryDevicesEXT(devices.size(), devices.data(), &count);
	return error;
}

// A driver that cannot report a reset refuses to be asked to.
GlLoader open_offscreen_context(int device, bool debug)
{
	display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[device], nullptr);
	if (!display || !eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API))
		return nullptr;
	for (EGLint on_reset : {EGL_LOSE_CONTEXT_ON_RESET, EGL_NO_RESET_NOTIFICATION}) {
		// clang-format off
		const EGLint attributes[] = {
			EGL_CONTEXT_MAJOR_VERSION, 4,
			EGL_CONTEXT_MINOR_VERSION, 4,
			EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
			EGL_CONTEXT_OPENGL_DEBUG, debug,
			on_reset == EGL_LOSE_CONTEXT_ON_RESET ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE, on_reset,
			EGL_NONE};
		// clang-format on
		offscreen = offscreen ? offscreen : eglCreateContext(display, nullptr, nullptr, attributes);
	}
	return offscreen && eglMakeCurrent(display, nullptr, nullptr, offscreen) ? eglGetProcAddress : nullptr;
}

void close_offscreen_context()
{
	if (offscreen) {
		eglMakeCurrent(display, nullptr, nullptr, nullptr);
		eglDestroyContext(display, std::exchange(offscreen, nullptr));
	}
	if (display)
		eglTerminate(std::exchange(display, nullptr));
}
