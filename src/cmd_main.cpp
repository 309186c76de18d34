// isco traces light round a spinning black hole. Data flows one way:
//
//     config.h, a scene file, flags and keys -> Scene, which is plain data
//     Scene + RenderRequest -> render() -> a picture or data channels -> the window or a file
//
// A file's prefix is its layer, and each layer has one header. src/README.md describes them.
#include "cmd.h"

static std::string trace_path, totals_path; // for the handlers of interrupts and fatal errors

static std::string list_devices()
{
	std::string text;
	for (const int backend : {BACKEND_VK, BACKEND_GL}) {
		Strings names;
		if (Error error = gpu_list_devices(backend, names))
			warn(error.why);
		for (size_t index = 0; index < names.size(); index++)
			text += format("%s %zu %s\n", split(BACKEND_NAMES)[backend].c_str(), index, names[index].c_str());
	}
	return text;
}

static int print_information(const Options &options)
{
	std::string text = "isco " VERSION "\n";
	if (options.help)
		text = help_text(options.help_all);
	else if (!options.version)
		text = list_devices();
	check(print_output(text));
	return text.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}

static void rescue_totals()
{
	if (Error error = save_totals(totals_path))
		warn(error.why);
}

static void on_interrupt()
{
	clear_progress();
	rescue_edits();
	rescue_totals();
	if (trace_path.empty())
		return;
	trace_cpu("until interrupted", 0);
	if (Error error = write_trace(trace_path))
		warn(error.why);
}

int main(int argc, char **argv)
{
	std::set_terminate(die_of_exception);
	Options options = {};
	check(usage_error(parse_options(start_process(std::span(argv, argc)), options)));
	if (options.help || options.version || options.list_devices)
		return print_information(options);
	if (options.output == "-" && stdout_is_terminal())
		die("-o - writes binary frames: send them to a pipe or a file", EXIT_USAGE);
	check(check_outputs(options, {})); // before the scene is read, since an interrupt would write the trace
	trace_path = options.trace;
	totals_path = options.totals;
	catch_signals(on_interrupt);
	before_dying(rescue_totals);

	LoadedScene opened;
	check(open_scene(options.demo, options.scene_file, options.flags, opened));
	const Settings &settings = opened.scene.settings;
	if (!options.trace.empty())
		start_tracing();
	if (!options.print && !options.bench && !writes_frames(options) && options.compare.empty()) {
		plan_run(options, opened.scene); // for its checks and notices
		return run_window(options, opened);
	}
	// Keys and the overlay need the interface's state, which is then run with no window.
	if (!options.keys.empty() || settings.overlay == OVERLAY_ON || settings.overlay == OVERLAY_PRESENTER)
		return run_after_keys(options, opened);
	const Error error = run_batch(options, opened.scene, make_renderer(), {});
	stop_gpu(options, settings.backend);
	check(error);
}
