// Choosing a backend, starting it and stopping it.
#include "cmd.h"

static bool has_real_opengl()
{
	Strings names;
	return !gpu_list_devices(BACKEND_GL, names) && !is_software(names[0]);
}

void start_backend(const Options &options, int backend, const std::function<Error(const GpuRequest &)> &start)
{
	const bool named = names_setting(options, "backend");
	GpuRequest request = {named || (WITH_GL && WITH_VULKAN) ? backend
	                      : WITH_GL                         ? BACKEND_GL
	                                                        : BACKEND_VK,
	                      options.device, options.debug};
	const bool may_change = !named && WITH_GL && request.backend == BACKEND_VK;
	Error error = start(request);
	if (!error && may_change && gpu_info().software && options.device.empty() && has_real_opengl()) {
		gpu_stop();
		error = {"Vulkan has no GPU here, only the processor"};
	}
	if (error && !may_change)
		die(error.why);
	if (error) {
		request.backend = BACKEND_GL;
		if (Error second = start(request))
			die(error.why + "; " + second.why);
		warn(error.why + "; using OpenGL");
	}
	if (gpu_info().software && !named && options.device.empty() && stderr_is_terminal())
		warn(NO_GPU);
}

void need_gpu(const Options &options, int backend)
{
	if (!gpu_running())
		start_backend(options, backend, gpu_start);
}

void stop_gpu(const Options &options, int backend, Renderer &renderer)
{
	if (!options.trace.empty()) {
		need_gpu(options, backend);
		gpu_wait(gpu_submit());
		pass_times();
		check(write_trace(options.trace));
	}
	if (gpu_running()) {
		release_renderer(renderer);
		gpu_stop();
	}
}
