// isco traces light round a spinning black hole. Data flows one way:
//
//   config.h, a scene file, flags and keys  ->  Scene, which is plain data
//   a Scene, and a RenderRequest that says how it is seen  ->  render  ->  a picture or channels  ->  a window or a
//   file
//
// A file's prefix is its layer, and each layer has one header. README.md here has the rest.
#include "cmd.h"

static std::string device_list()
{
	std::string text;
	for (int backend : {BACKEND_VK, BACKEND_GL}) {
		Strings names;
		if (Error error = gpu_list_devices(backend, names))
			warn(error.why);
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

// Keys, keyframes or a table may yet turn on what is lacking.
static void notice_idle_flags(const Options &options, const Scene &scene)
{
	if (!options.keys.empty() || !options.table.empty() || !scene.keyframes.empty())
		return;
	for (const Setting &setting : all_settings())
		if (Requirement need =
		        names_setting(options, setting.name) ? unmet_requirement(scene.settings, setting) : Requirement{};
		    need.unasked &&
		    (setting_text(scene.settings, setting) != setting_text({}, setting) || !options.sweeps.empty()))
			warn(format("--%s does nothing without --%s", setting.name.c_str(),
			            replace_all(need.text, " or ", " or --").c_str()));
}

static LoadedScene open_checked(Options &options)
{
	LoadedScene opened;
	check_input(open_scene(options.demo, options.scene_file, options.flags, opened));
	const Settings &settings = opened.scene.settings;
	check_input(count_frames(options, opened.scene));
	check_input(check_frames(options, opened.scene));
	check(check_clashes(options, opened.scene), EXIT_USAGE);
	check(check_outputs(options));
	if (!options.rays.empty() && options.table.empty())
		check_input(check_path_count(settings.size));
	notice_idle_flags(options, opened.scene);
	if (double hottest = max_visible_temperature(settings); names_setting(options, "temperature") &&
	                                                        settings.accretion == 0 && hottest > 0 &&
	                                                        hottest < 0.99 * settings.temperature)
		warn(format("the disk's edges leave out its hottest ring, so it peaks at %.4g K, not at --temperature",
		            hottest));
	if (settings.spot && settings.hole && spot_outruns_light(settings))
		warn("the spot would outrun light on that orbit, so most of it is dark: raise spot-radius");
	return opened;
}

static void say_last_words(const Path &trace)
{
	clear_progress();
	rescue_edits();
	trace_cpu("until interrupted", 0);
	if (Error error = trace.empty() ? Error{} : write_trace(trace))
		warn(error.why);
}

int main(int argc, char **argv)
{
	std::set_terminate(die_of_exception);
	Options options = {};
	check(parse_options(start_process(std::span(argv, argc)), options), EXIT_USAGE);
	check(check_clashes(options, {}), EXIT_USAGE); // now, as an interrupt writes the trace
	catch_signals([path = options.trace] { say_last_words(path); });
	if (options.help || options.version || options.list_devices) {
		std::string text = options.help ? help_text() : options.version ? "isco " VERSION "\n" : device_list();
		check_unless_pipe_closed(write_stdout(text));
		return text.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
	}
	if (options.output == "-" && stdout_is_terminal())
		die("-o - writes binary frames: send them to a pipe or a file", EXIT_USAGE);

	const LoadedScene opened = open_checked(options);
	const Scene &scene = opened.scene;
	if (!options.trace.empty())
		start_tracing();
	if (!options.print && !options.bench && !writes_frames(options) && options.compare.empty())
		return run_window(options, opened);
	if (!options.keys.empty() || scene.settings.overlay == OVERLAY_ON || scene.settings.overlay == OVERLAY_PRESENTER)
		return run_after_keys(options, opened);
	std::shared_ptr<Renderer> renderer = make_renderer();
	Error error = run_batch({options, scene, *renderer});
	stop_gpu(options, scene.settings.backend, *renderer);
	check(error);
}
