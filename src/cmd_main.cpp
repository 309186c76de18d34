// isco traces light round a spinning black hole. Data flows one way:
//
//   config.h, a scene file, flags and keys  ->  Scene, which is plain data
//   a Scene, and a Shot that says how it is seen  ->  render  ->  a picture or channels  ->  a window or a file
//
// A file's prefix is its layer, and each layer has one header. README.md here has the rest.
#include "cmd.h"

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

// A flag's fault is bad usage, and a file's is not.
static void check_input(const Error &error)
{
	check(error, error.why.starts_with("--") ? EXIT_USAGE : EXIT_FAILURE);
}

static Opened open_scene(Options &options)
{
	Opened opened = {.file = {options.scene_file}};
	Layer file = {.folder = opened.file.path.parent_path()};
	if (!options.demo.empty())
		check(blame("--demo", demo_layer(options.demo, opened.demo)), EXIT_USAGE);
	if (!options.scene_file.empty())
		check(read_file(opened.file.path, MAX_TEXT_BYTES, opened.file.text));
	check(parse_layer(opened.file.text, options.scene_file, file));
	check_input(build_scene(std::array{opened.demo, file, options.flags}, opened.scene, opened.library));

	const Settings &settings = opened.scene.settings;
	check_input(count_frames(options, opened.scene));
	check_input(check_frames(options, opened.scene));
	check(check_clashes(options, settings), EXIT_USAGE);
	check(check_outputs(options));
	if (double hottest = hottest_seen(settings); names_setting(options, "temperature") && settings.accretion == 0 &&
	                                             hottest > 0 && hottest < 0.99 * settings.temperature)
		notice(format("the disk's edges leave out its hottest ring, so it peaks at %.4g K, not at --temperature",
		              hottest));
	return opened;
}

static void write_last_trace(const Path &path)
{
	clear_progress();
	trace_cpu("until interrupted", 0);
	if (Error error = path.empty() ? Error{} : write_trace(path))
		notice(error.why);
}

int main(int argc, char **argv)
{
	std::set_terminate(die_of_exception);
	Options options = {};
	check(parse_options(std::span(argv, argc).subspan(1), options), EXIT_USAGE);
	check(check_clashes(options, {}), EXIT_USAGE); // now, as an interrupt writes the trace
	catch_signals([path = options.trace] { write_last_trace(path); });
	if (options.help || options.version || options.list_devices) {
		std::string text = options.help ? help_text() : options.version ? "isco " VERSION "\n" : device_list();
		check_unless_pipe_closed(write_stdout(text));
		return text.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
	}
	if (options.output == "-" && isatty(STDOUT_FILENO))
		die("-o - writes binary frames: send them to a pipe or a file", EXIT_USAGE);

	const Opened opened = open_scene(options);
	const Scene &scene = opened.scene;
	if (!options.trace.empty())
		start_tracing();
	if (!options.print && !options.bench &&
	    (options.output + options.profile + options.totals + options.compare).empty())
		return run_window(options, opened);
	if (!options.keys.empty() || scene.settings.overlay == OVERLAY_ON)
		return run_after_keys(options, opened);
	std::shared_ptr<Renderer> renderer = make_renderer();
	Error error = run_batch({options, scene, *renderer});
	stop_gpu(options, scene.settings.backend, *renderer);
	check(error);
}
