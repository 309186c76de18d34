// --bench: frames timed by the wall clock. The sky, its lighting and the probes are made once, as in the window.
#include "batch.h"

#include "timing.h"

#include <algorithm>
#include <map>

constexpr double WARM_UP_SECONDS = 0.1; // after the shaders are compiled, for a GPU to raise its clock
constexpr int PROFILED_FRAMES = 9;

static double median(std::vector<double> values)
{
	std::ranges::sort(values);
	return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// From one frame's end to the next's, with the next already submitted, as it is in any real run.
static double median_seconds(int frames, const std::function<void()> &frame)
{
	auto submit = [&] {
		frame();
		return gpu_submit();
	};
	gpu_wait(submit());
	if (!gpu_info().software)
		for (double until = seconds_now() + WARM_UP_SECONDS; seconds_now() < until;)
			gpu_wait(submit());
	std::vector<double> seconds(frames);
	Ticket running = gpu_info().software ? 0 : submit();
	double last = seconds_now();
	for (double &taken : seconds) {
		Ticket next = submit();
		gpu_wait(gpu_info().software ? next : std::exchange(running, next));
		taken = seconds_now() - std::exchange(last, seconds_now());
	}
	return median(seconds);
}

static std::string pass_report(int frames, const std::function<void()> &frame)
{
	std::map<std::string, std::vector<double>> times;
	start_timing();
	for (int count = 0; count < std::min(frames, PROFILED_FRAMES); count++) {
		double started = seconds_now();
		frame();
		end_timed_frame();
		gpu_wait(gpu_submit());
		trace_cpu("frame", started);
		for (const PassTime &pass : pass_times())
			times[pass.name].push_back(pass.seconds);
	}
	std::string report;
	for (const PassTime &pass : pass_times())
		report += format("pass_%s_ms %.4f\n", replace_all(pass.name, "-", "_").c_str(), median(times[pass.name]) * 1e3);
	return report;
}

// As in the window: a slice of the new sky, then a frame, until it has faded in.
static std::string swap_report(Sky &sky, Scene &scene, const std::string &name, const std::function<void()> &frame)
{
	check(blame("--swap", assign(scene.settings, *find_setting("env"), name)));
	double longest = 0, first = seconds_now();
	while (!sky_ready(sky, sky_request(scene)) || sky.fade < 1) {
		double started = seconds_now();
		check(step_sky(sky, sky_request(scene), false));
		fade_sky(sky, TICK);
		frame();
		end_timed_frame();
		gpu_wait(gpu_submit());
		trace_cpu("frame", started);
		longest = std::max(longest, seconds_now() - started);
	}
	return format("swap_ms %.1f\nswap_longest_frame_ms %.4f\n", (seconds_now() - first) * 1e3, longest * 1e3);
}

Error bench(App &app)
{
	Scene scene = app.scene;
	Settings &settings = scene.settings;
	Shot shot = still_shot(settings);
	if (Error error = prepare_output(app, scene, shot.size, app.options.channels))
		return error;
	const std::vector<int> channels = channels_in(app.options.channels);
	bool with_color = channels[0] == CHANNEL_COLOR;
	int color_format = settings.inspect == INSPECT_RAYS ? FORMAT_PFM : FORMAT_PNG; // the geometry is no picture
	shot.earlier.azimuth -= app.options.at_rest ? 0 : ORBIT_SPEED * TICK;          // gives motion blur its work
	auto frame = [&] {
		settings.time += TICK;
		if (!app.options.at_rest)
			forget_frame(app.renderer);
		for (int channel : channels)
			render_output(app, scene, shot, channel, channel == CHANNEL_COLOR ? color_format : FORMAT_PFM);
	};

	double seconds = median_seconds(app.options.bench, frame);
	const Texture &target = with_color ? app.renderer.targets.color : app.renderer.values;
	double rays_a_pixel =
	    static_cast<double>(channels.size()) + (with_color && !shows_scene_view(settings) ? shot.samples - 1 : 0);
	size_t memory = gpu_bytes_in_use();
	double fill_seconds = median_seconds(std::max(app.options.bench, PROFILED_FRAMES),
	                                     [&] { gpu_dispatch_pixels({"fill"}, {.images = {{{target}}}}, shot.size); });
	std::string report = format(
	    "device %s\nbackend %s\nsize %dx%d\nframes %d\nframe_ms %.4f\nrays_per_s %.0f\nfill_ms %.4f\ngpu_mb %zu\n",
	    gpu_info().device.c_str(), split(BACKEND_NAMES)[gpu_info().backend].c_str(), shot.size.width, shot.size.height,
	    app.options.bench, seconds * 1e3, rays_a_pixel * shot.size.width * shot.size.height / seconds,
	    fill_seconds * 1e3, memory / 1000000);
	report += pass_report(app.options.bench, frame);
	if (!app.options.swap.empty())
		report += swap_report(app.renderer.stage.sky, scene, app.options.swap, frame);
	return write_stdout(report);
}
