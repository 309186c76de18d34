// --bench: times frames by the wall clock. As in the window, the sky, its lighting and the light probes are made once.
#include "cmd.h"

#include <map>

constexpr double WARM_UP_SECONDS = 0.1; // after the shaders are compiled, for the GPU to raise its clock
constexpr int PROFILED_FRAMES = 9;      // for the times of the passes

struct Benchmark {
	ExportJob &job;
	std::vector<RenderRequest> requests; // one for each channel
	Texture fill_target; // if it exists, a frame only fills it, which is the least that a frame can cost
};

static void record_frame(Benchmark &bench)
{
	if (bench.fill_target.id) {
		gpu_dispatch_pixels({"base_fill"}, {{RESULT_IMAGE, bench.fill_target}}, bench.fill_target.size);
		return;
	}
	bench.job.scene.settings.time += TICK;
	if (!bench.job.options.at_rest)
		invalidate_caches(*bench.job.renderer);
	for (const RenderRequest &request : bench.requests)
		render_picture(bench.job, request);
}

static FenceValue submit_frame(Benchmark &bench)
{
	record_frame(bench);
	return gpu_submit();
}

static void run_timed_frame(Benchmark &bench, double start_seconds)
{
	record_frame(bench);
	end_timed_frame();
	gpu_wait(gpu_submit());
	trace_cpu("frame", start_seconds);
}

static double median(std::vector<double> values)
{
	std::sort(values.begin(), values.end());
	return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// Returns the median time from the end of one frame to the end of the next. On a GPU the next frame is already
// submitted, as in any real run.
static double time_frames(Benchmark &bench, int count)
{
	const bool pipelined = !gpu_info().software;
	gpu_wait(submit_frame(bench));
	for (const double until = seconds_now() + WARM_UP_SECONDS; pipelined && seconds_now() < until;)
		gpu_wait(submit_frame(bench));
	std::vector<double> intervals(count);
	FenceValue running = pipelined ? submit_frame(bench) : 0;
	double previous_end = seconds_now();
	for (double &interval : intervals) {
		const FenceValue next = submit_frame(bench);
		gpu_wait(pipelined ? running : next);
		running = next;
		const double end = seconds_now();
		interval = end - previous_end;
		previous_end = end;
	}
	return median(intervals);
}

static std::string report_passes(Benchmark &bench)
{
	std::map<std::string, std::vector<double>> times;
	start_timing();
	for (int frame = 0; frame < std::min(bench.job.options.bench, PROFILED_FRAMES); frame++) {
		run_timed_frame(bench, seconds_now());
		for (const PassTime &pass : pass_times())
			times[pass.name].push_back(pass.seconds);
	}
	std::string report;
	for (const PassTime &pass : pass_times())
		report += format("pass_%s_ms %.4f\n", replace_all(pass.name, "-", "_").c_str(), median(times[pass.name]) * 1e3);
	return report;
}

// Loads a new sky as the window does: one step before each frame, until it has faded in.
static std::string report_sky_swap(Benchmark &bench)
{
	Renderer &renderer = *bench.job.renderer;
	Scene &scene = bench.job.scene;
	check(with_context("--swap", assign(scene.settings, *find_setting("env"), bench.job.options.swap)));
	const double swap_start = seconds_now();
	double longest = 0;
	while (asset_status(renderer, scene).fading || !asset_status(renderer, scene).ready) {
		const double frame_start = seconds_now();
		check(step_sky(renderer, scene, false));
		fade_sky(renderer, TICK);
		run_timed_frame(bench, frame_start);
		longest = std::max(longest, seconds_now() - frame_start);
	}
	return format("swap_ms %.1f\nswap_longest_frame_ms %.4f\n", (seconds_now() - swap_start) * 1e3, longest * 1e3);
}

Error run_benchmark(ExportJob &job)
{
	const Options &options = job.options;
	Settings &settings = job.scene.settings;
	const Size size = settings.size;
	settings.subframes = 1; // as in the window
	if (Error error = prepare_renderer(job, size, {}))
		return error;
	Benchmark bench = {job};
	double rays_per_pixel = 0;
	for (const int channel : channels_in(options.channels)) {
		const bool is_color = channel == CHANNEL_COLOR;
		const bool post_processed = is_color && settings.inspect != INSPECT_RAYS;
		RenderRequest request = frame_request(job, channel, post_processed ? FORMAT_PNG : FORMAT_PFM);
		request.previous = request.camera;
		if (!options.at_rest) // so that motion blur has work to do
			request.previous.azimuth -= ORBIT_SPEED * TICK;
		rays_per_pixel += is_color && !request.rasterised ? request.samples : 1;
		bench.requests.push_back(request);
		compile_ahead(*job.renderer, job.scene, request);
	}
	const double frame_seconds = time_frames(bench, options.bench);
	const size_t memory = gpu_bytes_in_use();

	Benchmark fill = {job};
	gpu_ensure(fill.fill_target, {size, bench.requests[0].channel == CHANNEL_COLOR ? Format::RGBA32F : Format::R32F});
	const double fill_seconds = time_frames(fill, std::max(options.bench, PROFILED_FRAMES));
	fill.fill_target = {};

	std::string report = format(
	    "device %s\nbackend %s\nsize %dx%d\nframes %d\nframe_ms %.4f\nrays_per_s %.0f\nfill_ms %.4f\ngpu_mb %zu\n",
	    gpu_info().device.c_str(), split(BACKEND_NAMES)[gpu_info().backend].c_str(), size.width, size.height,
	    options.bench, frame_seconds * 1e3, rays_per_pixel * size.width * size.height / frame_seconds,
	    fill_seconds * 1e3, memory / 1000000);
	report += report_passes(bench);
	if (!options.swap.empty())
		report += report_sky_swap(bench);
	return print_output(report);
}
