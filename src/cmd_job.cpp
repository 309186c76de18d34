// The export job: renders a series of frames, a file at a time, and hands the files to the Writer. It serves -o and
// the window's export keys. A picture that is too large for the device is rendered in bands of rows (tiled rendering).
// A slice is a part of one band's work, small enough for the window or the progress line to stay alive.
#include "cmd.h"

constexpr int RAYS_PER_SLICE = 1 << 22, SOFTWARE_RAYS_PER_SLICE = 1 << 18;
constexpr double SLOW_FRAME_SECONDS = 1; // a slower frame shows its progress, at the cost of waiting for each slice
constexpr int PREVIEW_ROWS = 1440; // of render_preview's picture, which is far finer than the bloom's finest level

static int current_frame(const ExportJob &job)
{
	return job.series.first + job.frames_done;
}

// Requests.

// A FITS file of flux also holds the channels that follow it, Q, U and V, if the light is polarised.
static int last_channel_in_file(const Settings &settings, int channel, int format)
{
	return channel == CHANNEL_FLUX && format == FORMAT_FITS && is_polarized(settings) ? CHANNEL_STOKES_V : channel;
}

static Camera active_camera_at(const Settings &settings)
{
	return camera_request(settings, active_camera(settings)).camera;
}

// Only colour can show the editor's view. Data always comes from the simulation's camera.
RenderRequest frame_request(const ExportJob &job, int channel, int format)
{
	const Settings &settings = job.scene.settings;
	RenderRequest request =
	    camera_request(settings, channel == CHANNEL_COLOR ? active_camera(settings) : ActiveCamera::SIMULATION);
	request.channel = channel;
	request.other_channels = job.options.channels;
	for (int other = channel; other <= last_channel_in_file(settings, channel, format); other++)
		request.other_channels |= 1 << other;
	request.to_srgb = !holds_floats(format);
	request.is_16_bit = format == FORMAT_PPM && settings.depth == DEPTH_16;
	request.colorbar = settings.colorbar;
	request.frame_number = current_frame(job);
	if (channel == CHANNEL_COLOR)
		request.previous = active_camera_at(frame_settings(job.series, request.frame_number, -1));
	return request;
}

// Progress.

static void show_progress(const ExportJob &job, double part_of_frame)
{
	const double done = job.frames_done + part_of_frame;
	if (!job.shows_progress || done == 0)
		return;
	const int left = round_to_int(std::ceil((seconds_now() - job.start_seconds) / done * (job.frame_count - done)));
	const std::string place = job.frame_count > 1
	                              ? format("frame %d of %d", round_to_int(std::ceil(done)), job.frame_count)
	                              : format("%.0f%%", 100 * done);
	fprintf(stderr, "\r%s, %d:%02d left\033[K", place.c_str(), left / 60, left % 60);
}

void clear_progress()
{
	if (stderr_is_terminal())
		fputs("\r\033[K", stderr);
}

// Rendering one picture, or one band of it.

// Returns true if the request's shaders are ready. One band needs the same shaders as the whole picture.
static bool start_compiling(const ExportJob &job, RenderRequest request)
{
	request.size.height = std::min(request.size.height, band_rows(job.scene.settings, request));
	return compile_ahead(*job.renderer, job.scene, request);
}

static void compile_first_frame(const ExportJob &job, const std::vector<OutputFile> &files)
{
	for (const OutputFile &file : files)
		if (job.frames_done == 0 && file.content == Content::PICTURE)
			start_compiling(job, frame_request(job, file.channel, file.format));
}

Error prepare_renderer(ExportJob &job, Size size, const std::vector<OutputFile> &files)
{
	const Settings &settings = job.scene.settings;
	const int channels = job.options.channels ? job.options.channels : COLOR_BIT;
	if (channels & COLOR_BIT && settings.env == BUILT_IN_STARS)
		prefetch_built_in_stars(); // on a thread, while the driver starts
	need_gpu(job.options, settings.backend);
	if (Error error = check_fits(settings, size, channels))
		return error;
	// A GPU's shaders compile while the sky loads. A software driver's code depends on the sky's textures.
	if (!gpu_info().software)
		compile_first_frame(job, files);
	if (channels & COLOR_BIT)
		if (Error error = load_assets(*job.renderer, job.scene))
			return error;
	compile_first_frame(job, files);
	return {};
}

// Does a bounded part of a request's work: a few samples of colour, or some rows of data. Returns the fraction done.
static double render_slice(ExportJob &job, RenderRequest request)
{
	const int rays = gpu_info().software ? SOFTWARE_RAYS_PER_SLICE : RAYS_PER_SLICE;
	request.skip_post_process = true;
	request.max_samples = 1;
	request.max_rows = divide_up(rays / request.size.width, GROUP_HEIGHT) * GROUP_HEIGHT;
	return render(*job.renderer, job.scene, request).done;
}

static bool has_subframes(const Settings &settings, const RenderRequest &request)
{
	return request.channel == CHANNEL_COLOR && settings.fx & FX_MOTION_BLUR && settings.subframes > 1;
}

// True motion blur averages instants across the shutter. They alternate from its ends to its middle, because the
// other effects read the last instant's depth. Afterwards `request` asks for the instants' mean.
static void render_subframes(ExportJob &job, RenderRequest &request)
{
	const Settings &middle = job.scene.settings;
	const int count = middle.subframes;
	const double shutter_frames = middle.shutter / 360; // `shutter` is a shutter angle, in degrees
	request.subframes = count;
	Scene scene = job.scene;
	for (request.subframe = 0; request.subframe < count; request.subframe++) {
		const int index = request.subframe % 2 ? count - 1 - request.subframe / 2 : request.subframe / 2;
		scene.settings =
		    frame_settings(job.series, request.frame_number, shutter_frames * ((index + 0.5) / count - 0.5));
		scene.settings.env = middle.env; // the only sky that is loaded
		RenderRequest instant = request;
		instant.camera = instant.previous = active_camera_at(scene.settings);
		instant.skip_post_process = true;
		render(*job.renderer, scene, instant);
		gpu_wait(gpu_submit());
	}
}

RenderResult render_picture(ExportJob &job, RenderRequest request)
{
	if (has_subframes(job.scene.settings, request))
		render_subframes(job, request);
	if (job.overlay.render && request.channel == CHANNEL_COLOR && request.to_srgb)
		return {job.overlay.render(*job.overlay.session, job.scene, request)};
	return render(*job.renderer, job.scene, request);
}

static RenderResult render_with_progress(ExportJob &job, const RenderRequest &request)
{
	const bool sliced = job.shows_progress && job.last_frame_seconds > SLOW_FRAME_SECONDS &&
	                    !has_subframes(job.scene.settings, request);
	for (double done = 0; sliced && done < 1;) {
		done = render_slice(job, request);
		gpu_wait(gpu_submit());
		const double part_of_picture = (request.top + done * request.size.height) / job.scene.settings.size.height;
		show_progress(job, (job.files_done + std::min(part_of_picture, 1.0)) / std::ssize(job.options.outputs));
	}
	return render_picture(job, request);
}

// Tiled rendering.

// Returns the request for the band that starts at row `top`. It has a margin above and below, for the blurs and other
// effects that read their neighbours. `inner` receives the band's own rows within it.
static RenderRequest band_request(const Settings &settings, const RenderRequest &whole, int top, Rows &inner)
{
	const int height = whole.size.height, margin = band_margin(settings, whole);
	const int bottom = std::min(top + band_rows(settings, whole), height);
	RenderRequest band = whole;
	band.full_height = height;
	band.top = std::max(top - margin, 0);
	band.size.height = std::min(bottom + margin, height) - band.top;
	inner = {top - band.top, bottom - top};
	return band;
}

// A colour map spans the range of the whole picture, which a first pass over the bands measures.
static Interval measure_color_map_range(ExportJob &job, const RenderRequest &whole)
{
	Interval range = {INFINITY, -INFINITY};
	Rows inner = {};
	for (int top = 0; top < whole.size.height; top += inner.count) {
		RenderRequest band = band_request(job.scene.settings, whole, top, inner);
		band.measured_rows = inner;
		const Interval part = render_with_progress(job, band).range;
		range = {std::min(range.low, part.low), std::max(range.high, part.high)};
	}
	return range;
}

// Bloom and auto-exposure depend on the whole picture. The bands take them from a small one that is rendered first.
static void render_preview(ExportJob &job, RenderRequest request)
{
	const auto [width, height] = request.size;
	constexpr int MAX_ASPECT = 4; // a wider picture is scaled by its width instead
	const double scale = std::min(1.0 * PREVIEW_ROWS / std::max(height, width / MAX_ASPECT), 1.0);
	request.size = {std::max(round_to_int(scale * width), 1), std::max(round_to_int(scale * height), 1)};
	render_picture(job, request);
}

static bool is_tiled(const ExportJob &job, const RenderRequest &request)
{
	return !job.overlay.render && band_rows(job.scene.settings, request) < request.size.height;
}

static void render_bands(ExportJob &job, RenderRequest whole, PendingImage &image)
{
	if (whole.to_srgb && whole.channel == CHANNEL_COLOR)
		render_preview(job, whole);
	else if (whole.to_srgb)
		whole.range = measure_color_map_range(job, whole);
	Rows inner = {};
	for (int top = 0; top < whole.size.height; top += inner.count) {
		const Texture band = render_with_progress(job, band_request(job.scene.settings, whole, top, inner)).texture;
		const bool is_last = top + inner.count == whole.size.height; // the last band may end in a colour bar
		read_back(job.writer, image, band, {inner.first, is_last ? band.size.height - inner.first : inner.count});
		gpu_wait(gpu_submit());
	}
}

// The steps of a job.

static PendingImage render_image(ExportJob &job, const RenderRequest &request, int format)
{
	PendingImage image = {{.is_color = request.channel == CHANNEL_COLOR, .is_16_bit = request.is_16_bit}};
	if (format == FORMAT_FITS)
		image.picture.header = picture_header(job.scene, request.channel, request.size);
	if (is_tiled(job, request)) {
		render_bands(job, request, image);
	} else {
		const Texture picture = render_with_progress(job, request).texture;
		time_pass("read-back");
		read_back(job.writer, image, picture, {0, picture.size.height});
	}
	return image;
}

// Without waiting, a call loads a part of the sky or renders a slice. Returns true once it has added the images.
static bool step_picture(ExportJob &job, const OutputFile &output, bool may_wait, std::vector<PendingImage> &images)
{
	Settings &settings = job.scene.settings;
	if (job.compared_size.width > 0) {
		settings.size = job.compared_size;
		settings.band = 0;
	}
	if (output.channel == CHANNEL_COLOR && !asset_status(*job.renderer, job.scene).ready) {
		job.error = step_sky(*job.renderer, job.scene, may_wait);
		return false;
	}
	fade_sky(*job.renderer, INFINITY);
	RenderRequest request = frame_request(job, output.channel, output.format);
	if (!may_wait && !start_compiling(job, request))
		return false;
	if (!may_wait && !is_tiled(job, request) && render_slice(job, request) < 1)
		return false;
	for (; request.channel <= last_channel_in_file(settings, output.channel, output.format); request.channel++)
		images.push_back(render_image(job, request, output.format));
	return true;
}

static void step_file(ExportJob &job, bool may_wait)
{
	const OutputFile &output = job.options.outputs[job.files_done];
	PendingFile file = {frame_path(job.options, output, current_frame(job)), output.format};
	if (output.content == Content::PROFILE)
		file.contents = encode_profile(*job.renderer, job.scene, output.format);
	else if (output.content == Content::RAYS)
		file.contents = encode_rays(*job.renderer, job.scene);
	else if (!step_picture(job, output, may_wait, file.images))
		return;
	if (++job.files_done == std::ssize(job.options.outputs))
		file.totals_row = job.totals_row;
	queue_file(job.writer, std::move(file));
}

static Error begin_frame(ExportJob &job, bool may_wait)
{
	const Options &options = job.options;
	job.frame_begun = true;
	job.frame_start_seconds = seconds_now();
	job.scene.settings = frame_settings(job.series, current_frame(job));
	const Settings &settings = job.scene.settings;
	if (!may_wait) // the window's exports have only pictures, whose sky step_picture loads
		return asset_status(*job.renderer, job.scene).lut == settings.lut ? Error{}
		                                                                  : use_lut(*job.renderer, settings.lut);
	// Tiled rendering needs only one row to fit the device, but a picture with the overlay is never tiled.
	const Size must_fit = {settings.size.width, job.overlay.render ? settings.size.height : 1};
	if (!options.output.empty())
		if (Error error = prepare_renderer(job, must_fit, options.outputs))
			return error;
	need_gpu(options, settings.backend);
	if (options.totals.empty())
		return {};
	const std::string row = encode_totals(*job.renderer, job.scene, job.series, current_frame(job));
	if (options.totals == "-")
		return print_output(row);
	job.totals_row = row;
	if (options.outputs.empty())
		queue_file(job.writer, {.totals_row = row});
	return {};
}

// Once the reader of standard output has gone, the job goes on only for the sake of its files.
static void drop_stdout(ExportJob &job)
{
	Options &options = job.options;
	std::erase_if(options.outputs, [](const OutputFile &file) { return file.path.empty(); });
	for (std::string *path : {&options.output, &options.profile, &options.totals, &options.rays})
		if (*path == "-")
			path->clear();
	if (!writes_frames(options))
		stop_export(job);
}

static void end_frame(ExportJob &job, bool may_wait)
{
	if (may_wait) { // otherwise the frames that are timed are the window's
		end_timed_frame();
		trace_cpu("frame", job.frame_start_seconds);
	}
	job.last_frame_seconds = seconds_now() - job.frame_start_seconds;
	job.frame_begun = false;
	job.frames_done++;
	job.files_done = 0;
	if (job.frame_count > 1)
		show_progress(job, 0);
	if (is_stdout_closed())
		drop_stdout(job);
}

bool step_export(ExportJob &job, bool may_wait)
{
	const bool has_room = make_room(job.writer, may_wait);
	if (job.error || job.writer.error || job.frames_done >= job.frame_count)
		return may_wait || job.writer.pending.empty();
	if (!has_room)
		return false;
	if (!job.frame_begun)
		job.error = begin_frame(job, may_wait);
	if (!job.error && !job.options.outputs.empty())
		step_file(job, may_wait);
	if (!job.error && job.files_done == std::ssize(job.options.outputs))
		end_frame(job, may_wait);
	if (!may_wait)
		gpu_submit();
	return false;
}

void stop_export(ExportJob &job)
{
	job.frame_count = job.frames_done;
}

Error finish_export(ExportJob &job)
{
	const Error write_error = finish_writer(job.writer);
	return job.error ? job.error : write_error;
}

Error run_export(ExportJob &job)
{
	if (job.options.output == "-")
		enlarge_stdout_pipe();
	job.frame_count = job.series.last - job.series.first + 1;
	job.shows_progress = stderr_is_terminal();
	job.start_seconds = seconds_now();
	while (!step_export(job, true)) {
	}
	const Error error = finish_export(job), totals_error = save_totals(job.options.totals);
	clear_progress();
	return error ? error : totals_error;
}

// The window's export keys. Each is the job that -o would run on the scene file that it writes.

static Error start_folder_export(ExportJob &job, Scene scene, const Path &folder, Renderer &lut_source)
{
	scene.settings.workspace = WORKSPACE_SIMULATION;
	scene.settings.overlay = OVERLAY_AUTO;
	job.options.output = (folder / "isco.png").string();
	if (Error error = plan_series(job.options, scene, job.series))
		return error;
	job.scene = job.series.scene;
	const Settings &settings = job.scene.settings;
	const int channels = job.options.channels ? job.options.channels : COLOR_BIT;
	if (Error error = check_fits(settings, {settings.size.width, 1}, channels))
		return error;
	if (Error error = use_lut(lut_source, settings.lut))
		return error;
	job.renderer = make_renderer(&lut_source); // the window's renderer is busy with the live view
	job.frame_count = job.series.count;
	return write_file(folder / "isco.scene", scene_text(job.scene));
}

Error start_still_export(ExportJob &job, Scene scene, const Path &folder, Renderer &lut_source)
{
	Settings &settings = scene.settings;
	// The still has no keyframes, so its speed becomes the mean that brings the clock to the same time.
	if (settings.clock_offset != 0 && settings.time != 0)
		set_number(settings, *find_setting("speed"), simulation_time(settings) / settings.time);
	settings.clock_offset = settings.loop_offset = 0;
	job.options.channels = settings.export_channels;
	for (const int channel : channels_in(settings.export_channels))
		for (const int format : {FORMAT_PNG, settings.export_format})
			job.options.outputs.push_back(
			    {with_suffix(folder / ("isco." + split(FORMAT_NAMES)[format]), CHANNEL_TABLE[channel].name), format,
			     channel});
	return settings.export_channels ? start_folder_export(job, scene, folder, lut_source)
	                                : Error{"no channel is chosen"};
}

Error start_film_export(ExportJob &job, const Scene &scene, const Path &folder, Renderer &lut_source)
{
	job.options.frames_auto = true;
	job.options.outputs = {{folder / "isco.png", FORMAT_PNG, CHANNEL_COLOR}};
	return start_folder_export(job, scene, folder, lut_source);
}
