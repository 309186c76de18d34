// --bench: frames timed by the wall clock. The sky, its lighting and the probes are made once, as in the window.
#include "cmd.h"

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
	FenceValue running = gpu_info().software ? 0 : submit();
	double last = seconds_now();
	for (double &taken : seconds) {
		FenceValue next = submit();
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
static std::string swap_report(Renderer &renderer, Scene &scene, const std::string &name,
                               const std::function<void()> &frame)
{
	check(with_context("--swap", assign(scene.settings, *find_setting("env"), name)));
	double longest = 0, first = seconds_now();
	for (AssetStatus sky = {}; (sky = asset_status(renderer, scene)).fading || !sky.ready;) {
		double started = seconds_now();
		check(step_sky(renderer, scene, false));
		fade_sky(renderer, TICK);
		frame();
		end_timed_frame();
		gpu_wait(gpu_submit());
		trace_cpu("frame", started);
		longest = std::max(longest, seconds_now() - started);
	}
	return format("swap_ms %.1f\nswap_longest_frame_ms %.4f\n", (seconds_now() - first) * 1e3, longest * 1e3);
}

Error bench(const Batch &batch)
{
	const Options &options = batch.options;
	Scene scene = {keyed_settings(batch.scene), batch.scene.spheres};
	const Size size = scene.settings.size;
	if (Error error = prepare_output(batch, scene, size))
		return error;
	std::vector<RenderRequest> requests;
	double rays_a_pixel = 0;
	for (int channel : channels_in(options.channels)) {
		bool is_color = channel == CHANNEL_COLOR, is_picture = is_color && scene.settings.inspect != INSPECT_RAYS;
		RenderRequest &request = requests.emplace_back(
		    file_request(scene.settings, channel, is_picture ? FORMAT_PNG : FORMAT_PFM, options.channels));
		request.previous.azimuth -= options.at_rest ? 0 : ORBIT_SPEED * TICK; // gives motion blur its work
		rays_a_pixel += is_color && !request.rasterised ? request.samples : 1;
	}
	auto frame = [&] {
		scene.settings.time += TICK;
		if (!options.at_rest)
			invalidate_caches(batch.renderer);
		for (const RenderRequest &request : requests)
			render_output(batch, scene, request);
	};

	double seconds = median_seconds(options.bench, frame);
	size_t memory = gpu_bytes_in_use();
	Texture target = {};
	gpu_ensure(target, {size, requests[0].channel == CHANNEL_COLOR ? Format::RGBA32F : Format::R32F});
	double fill_seconds = median_seconds(std::max(options.bench, PROFILED_FRAMES), [&] {
		gpu_dispatch_pixels({"base_fill"}, {{RESULT_IMAGE, target}}, size);
	});
	gpu_release(target);
	std::string report = format(
	    "device %s\nbackend %s\nsize %dx%d\nframes %d\nframe_ms %.4f\nrays_per_s %.0f\nfill_ms %.4f\ngpu_mb %zu\n",
	    gpu_info().device.c_str(), split(BACKEND_NAMES)[gpu_info().backend].c_str(), size.width, size.height,
	    options.bench, seconds * 1e3, rays_a_pixel * size.width * size.height / seconds, fill_seconds * 1e3,
	    memory / 1000000);
	report += pass_report(options.bench, frame);
	if (!options.swap.empty())
		report += swap_report(batch.renderer, scene, options.swap, frame);
	return write_stdout(report);
}
