// Runs the actions that need no window: starts a GPU backend, and then prints, compares, exports and times the scene.
#include "cmd.h"

// The backend.

static bool has_hardware_opengl()
{
	Strings names;
	return !gpu_list_devices(BACKEND_GL, names) && !is_software(names[0]);
}

void start_backend(const Options &options, int backend, Error (*start)(const GpuRequest &request))
{
	const bool user_chose_backend = names_setting(options, "backend");
	if (!user_chose_backend && !(WITH_GL && WITH_VULKAN))
		backend = WITH_GL ? BACKEND_GL : BACKEND_VK;
	const bool may_fall_back = !user_chose_backend && WITH_GL && backend == BACKEND_VK;
	Error error = start({backend, options.device, options.debug});
	if (!error && may_fall_back && gpu_info().software && options.device.empty() && has_hardware_opengl()) {
		gpu_stop();
		error = {"Vulkan has only a software driver here"};
	}
	if (error && !may_fall_back)
		die(error.why);
	if (error) {
		if (const Error opengl_error = start({BACKEND_GL, options.device, options.debug}))
			die(error.why + "; " + opengl_error.why);
		warn(error.why + "; using OpenGL");
	}
	if (gpu_info().software && !user_chose_backend && options.device.empty() && stderr_is_terminal())
		warn(NO_GPU);
}

void need_gpu(const Options &options, int backend)
{
	if (!gpu_running())
		start_backend(options, backend, gpu_start);
}

void stop_gpu(const Options &options, int backend)
{
	if (!options.trace.empty()) {
		need_gpu(options, backend);
		gpu_wait(gpu_submit());
		pass_times(); // collects the last frames' timings
		check(write_trace(options.trace));
	}
	if (gpu_running())
		gpu_stop();
}

// --compare: screenshot regression.

constexpr int RGBA = 4;
constexpr int TILE_SIDE = 16;
constexpr double TILE_TOLERANCE_FACTOR = 8; // times --tolerance
constexpr int DIFFERENCE_GAIN = 8;          // so that a faint difference can be seen

// Statistics of the differences in a rectangle, out of 255 and per colour component. Alpha's difference is added in.
struct Difference {
	double rms, mean;
	int largest;
	int x, y; // the rectangle's top left pixel
};

static Difference measure_difference(std::span<const uint8_t> differences, int picture_width, int x, int y, Size size)
{
	double sum = 0, squares = 0;
	int largest = 0;
	const size_t columns = size.width, stride = picture_width;
	for (int row = y; row < y + size.height; row++) {
		for (const int value : differences.subspan((row * stride + x) * RGBA, columns * RGBA)) {
			sum += value;
			squares += value * value;
			largest = std::max(largest, value);
		}
	}
	const double count = 3.0 * size.width * size.height;
	return {std::sqrt(squares / count), sum / count, largest, x, y};
}

// The tiles at the right and bottom edges move inward, so that every tile is whole.
static Difference find_worst_tile(std::span<const uint8_t> differences, Size size)
{
	const Size tile = {std::min(TILE_SIDE, size.width), std::min(TILE_SIDE, size.height)};
	Difference worst = {};
	for (int y = 0; y < size.height; y += tile.height)
		for (int x = 0; x < size.width; x += tile.width) {
			const Difference here = measure_difference(differences, size.width, std::min(x, size.width - tile.width),
			                                           std::min(y, size.height - tile.height), tile);
			if (here.rms > worst.rms)
				worst = here;
		}
	return worst;
}

static Error write_difference(const Path &path, std::vector<uint8_t> differences, Size size)
{
	for (size_t i = 0; i < differences.size(); i++)
		differences[i] = i % RGBA == 3 ? 255 : std::min(DIFFERENCE_GAIN * differences[i], 255);
	return write_file(path, encode_picture({.size = size, .is_color = true, .rgba = differences}, FORMAT_PNG));
}

// Renders the scene at the reference's size, which it stores in `size`. Returns each byte's absolute difference.
static std::vector<uint8_t> render_differences(ExportJob &job, Size &size)
{
	std::vector<uint8_t> reference;
	check(read_png(job.options.compare, size, reference));
	Settings &settings = job.scene.settings;
	const int channel = channels_in(job.options.channels)[0];
	job.compared_size = settings.size = channel != CHANNEL_COLOR && settings.colorbar ? without_colorbar(size) : size;
	check(prepare_renderer(job, size, {{"", FORMAT_PNG, channel}}));
	const Texture picture = render_picture(job, frame_request(job, channel, FORMAT_PNG)).texture;
	if (picture.size != size)
		die(job.options.compare + " is not the size of any picture with a colour bar");
	std::vector<uint8_t> bytes = gpu_read<uint8_t>(picture, {0, size.height});
	for (size_t i = 0; i < bytes.size(); i++)
		bytes[i] = std::abs(bytes[i] - reference[i]);
	return bytes;
}

// Returns an error if the difference is beyond the tolerance.
static Error compare_with_reference(ExportJob &job)
{
	Size size = {};
	std::vector<uint8_t> differences = render_differences(job, size);
	const Difference whole = measure_difference(differences, size.width, 0, 0, size);
	const Difference tile = find_worst_tile(differences, size);
	check(print_output(format("rms %.4f\nmean %.4f\nlargest %d\ntile_rms %.4f\ntile_x %d\ntile_y %d\n", whole.rms,
	                          whole.mean, whole.largest, tile.rms, tile.x, tile.y)));

	const double tolerance = job.options.tolerance;
	const Path path = difference_path(job.options);
	if (whole.rms <= tolerance && tile.rms <= TILE_TOLERANCE_FACTOR * tolerance) {
		std::error_code ignored;
		if (std::filesystem::is_regular_file(path, ignored)) // an earlier run's difference is out of date
			std::filesystem::remove(path, ignored);
		return {};
	}
	const std::string amount = whole.rms > tolerance
	                               ? format("%.4f, beyond the tolerance of %g", whole.rms, tolerance)
	                               : format("%.4f in the tile at %d,%d, beyond a tile's tolerance of %g", tile.rms,
	                                        tile.x, tile.y, TILE_TOLERANCE_FACTOR * tolerance);
	const Error write_error = write_difference(path, std::move(differences), size);
	return {"the picture differs from " + job.options.compare + " by " + amount + "; " +
	        (write_error ? write_error.why : "see " + path.string())};
}

Error run_batch(const Options &options, const Scene &scene, std::shared_ptr<Renderer> renderer, OverlayHook overlay)
{
	ExportJob job = {options, plan_run(options, scene), std::move(renderer), overlay};
	job.scene = {frame_settings(job.series, job.series.first), scene.spheres};
	if (options.print)
		check(print_output(scene_text(scene)));
	Error mismatch = options.compare.empty() ? Error{} : compare_with_reference(job); // -o is still written
	if (writes_frames(options))
		check(run_export(job));
	if (options.bench) {
		job.frames_done = 0;
		job.scene.settings = keyed_settings(scene);
		check(run_benchmark(job));
	}
	return mismatch;
}
