// isco traces light round a spinning black hole. Data flows one way:
//
//   config.h, a scene file, flags and keys  ->  Scene, which is plain data
//   a Scene, and a Shot that says how it is seen  ->  render  ->  a picture or channels  ->  a window or a file
//
// A file's prefix is its layer, and each layer has one header. README.md here has the rest.
#include "cmd.h"

#include <csignal>
#include <unistd.h>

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

static Scene load_scene(const Options &options, Library &library)
{
	Layer demo, file;
	if (!options.demo.empty())
		check(blame("--demo", demo_layer(options.demo, demo)), EXIT_USAGE);
	if (!options.scene_file.empty())
		check(load_layer(options.scene_file, file));
	Scene scene;
	Error error = build_scene(std::array{demo, file, options.flags}, scene, library);
	check(error, error.why.starts_with("--") ? EXIT_USAGE : EXIT_FAILURE);
	check(check_sweeps(options, scene.settings), EXIT_USAGE);
	return scene;
}

int main(int argc, char **argv)
{
	signal(SIGPIPE, SIG_IGN); // both are then errors that a write returns
	signal(SIGXFSZ, SIG_IGN);
	Options options = {};
	check(parse_options(std::span(argv, argc).subspan(1), options), EXIT_USAGE);
	if (options.help || options.version || options.list_devices) {
		std::string text = options.help ? help_text() : options.version ? "isco " VERSION "\n" : device_list();
		check_unless_pipe_closed(write_stdout(text));
		return text.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
	}
	if (options.output == "-" && isatty(STDOUT_FILENO))
		die("-o - writes binary frames: send them to a pipe or a file", EXIT_USAGE);

	Library library;
	const Scene scene = load_scene(options, library);
	check(check_outputs(options));
	if (!options.trace.empty())
		start_tracing();
	if (!options.print && !options.bench && (options.output + options.profile + options.compare).empty())
		return run_window(options, scene, library);
	if (!options.keys.empty() || scene.settings.overlay == OVERLAY_ON)
		return run_after_keys(options, scene, library);
	std::shared_ptr<Renderer> renderer = make_renderer();
	Error error = run_batch({options, scene, *renderer});
	stop_gpu(options, scene.settings.backend, *renderer);
	check(error);
}
