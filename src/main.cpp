// isco traces light round a spinning black hole. Data flows one way:
//
//   config.h, a scene file, flags and keys  ->  Scene, which is plain data
//   Scene                                   ->  Stage, the same on the GPU, with its sky
//   Stage                                   ->  radiance, by the lens pass or the raster pass; or a data channel
//   radiance                                ->  the effects  ->  the overlay  ->  a window or a file
//
// Everything on the GPU goes through gpu.h, behind which is OpenGL or Vulkan. README.md here has the rest.
#include "batch.h"
#include "keyboard.h"
#include "timing.h"
#include "window.h"

#include <csignal>
#include <unistd.h>

static void check_unless_pipe_closed(const Error &error)
{
	if (error.why != PIPE_CLOSED.why)
		check(error);
}

static std::string device_list()
{
	std::string text;
	for (int backend : {BACKEND_VK, BACKEND_GL}) {
		Words names;
		if (Error error = gpu_list_devices(backend, names))
			notice(error.why);
		for (size_t index = 0; index < names.size(); index++)
			text += format("%s %zu %s\n", split(BACKEND_NAMES)[backend].c_str(), index, names[index].c_str());
	}
	return text;
}

static Scene load_scene(const Options &options)
{
	Layer demo, file;
	if (!options.demo.empty())
		check(blame("--demo", demo_layer(options.demo, demo)), EXIT_USAGE);
	if (!options.scene_file.empty())
		check(load_layer(options.scene_file, file));
	Scene scene;
	Error error = build_scene(std::array{demo, file, options.flags}, scene);
	check(error, error.why.starts_with("--") ? EXIT_USAGE : EXIT_FAILURE);
	check(check_sweeps(options, scene.settings), EXIT_USAGE);
	return scene;
}

static void run_headless(App &app)
{
	const Options &options = app.options;
	play_keys(app, options.keys);
	if (options.print)
		check_unless_pipe_closed(write_stdout(scene_text(app.scene)));
	Error differs = options.compare.empty() ? Error{} : compare(app);
	if (!options.output.empty() || !options.profile.empty())
		check_unless_pipe_closed(write_frames(app));
	if (options.bench)
		check_unless_pipe_closed(bench(app));
	stop_app(app);
	check(differs);
}

int main(int argc, char **argv)
{
	signal(SIGPIPE, SIG_IGN); // both are then errors that a write returns
	signal(SIGXFSZ, SIG_IGN);
	static App app;
	Options &options = app.options;
	check(parse_options(std::span(argv, argc).subspan(1), options), EXIT_USAGE);
	if (options.help || options.version || options.list_devices) {
		std::string text = options.help ? help_text() : options.version ? "isco " VERSION "\n" : device_list();
		check_unless_pipe_closed(write_stdout(text));
		return text.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
	}
	if (options.output == "-" && isatty(STDOUT_FILENO))
		die("-o - writes binary frames: send them to a pipe or a file", EXIT_USAGE);

	start_app(app, load_scene(options));
	check(check_outputs(options));
	if (!options.trace.empty())
		start_tracing();
	if (options.print || options.bench || !(options.output + options.profile + options.compare).empty())
		run_headless(app);
	else
		run_window(app);
	return app.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
