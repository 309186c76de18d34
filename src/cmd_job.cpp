// The export job: renders a series of frames, a file at a time, and hands the pictures to the Writer. It serves -o and
// the window's export keys. A picture that is too large for the device is rendered in tiles, which are bands of rows.
#include "cmd.h"

constexpr int RAYS_PER_SLICE = 1 << 22, SOFTWARE_RAYS_PER_SLICE = 1 << 18;
constexpr double SLOW_FRAME_SECONDS = 1; // a slower frame shows its progress, at the cost of waiting for each slice
constexpr int PREVIEW_ROWS = 1440;       // far finer than the finest bloom

static int current_frame(const ExportJob &job)
{
	return job.series.first + job.frames_done;
}

// Requests.

// Only colour can show the editor's view. Data always comes from the simulation's camera.
RenderRequest file_request(const Settings &settings, int channel, int format, int channels)
{
	RenderRequest request =
	    camera_request(settings, channel == CHANNEL_COLOR ? active_camera(settings) : ActiveCamera::SIMULATION);
	request.channel = channel;
	request.other_channels = channels;
	request.to_srgb = !holds_floats(format);
	request.deep = format == FORMAT_PPM && settings.depth == DEPTH_16;
	request.colorbar = settings.colorbar;
	return request;
}

static bool has_stokes_extensions(const Settings &settings, int channel, int format)
{
	return channel == CHANNEL_FLUX && format == FORMAT_FITS && is_polarized(settings);
}

RenderRequest frame_request(const ExportJob &job, int channel, int format)
{
	RenderRequest request = file_request(job.scene.settings, channel, format, job.options.channels);
	request.number = current_frame(job);
	if (has_stokes_extensions(job.scene.settings, channel, format))
		request.other_channels |=
		    1 << CHANNEL_FLUX | 1 << CHANNEL_STOKES_Q | 1 << CHANNEL_STOKES_U | 1 << CHANNEL_STOKES_V;
	if (channel == CHANNEL_COLOR) {
		const Settings previous = frame_settings(job.series, request.number, -1);
		request.previous = camera_request(previous, active_camera(previous)).camera;
	}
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

static void compile_first_frame(const ExportJob &job)
{
	if (job.frames_done == 0)
		for (const OutputFile &file : job.pictures)
			start_compiling(job, frame_request(job, file.channel, file.format));
}

Error prepare_renderer(ExportJob &job, Size size)
{
	const Settings &settings = job.scene.settings;
	const int channels = job.options.channels ? job.options.channels : COLOR_BIT;
	if (channels & COLOR_BIT && settings.env == BUILT_IN_STARS)
		built_in_star_tree(); // on a thread, while the driver starts
	need_gpu(job.options, settings.backend);
	if (Error error = check_fits(settings, size, channels))
		return error;
	// A GPU's shaders compile while the sky loads. A software driver's code depends on the sky's textures.
	if (!gpu_info().software)
		compile_first_frame(job);
	if (Error error = channels & COLOR_BIT ? load_assets(*job.renderer, job.scene) : Error{})
		return error;
	compile_first_frame(job);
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

RenderResult render_instant(ExportJob &job, const RenderRequest &request)
{
	if (job.overlay.render && request.channel == CHANNEL_COLOR && request.to_srgb)
		return {job.overlay.render(*job.overlay.session, job.scene, request)};
	return render(*job.renderer, job.scene, request);
}

static bool has_subframes(const Settings &settings, const RenderRequest &request)
{
	return request.channel == CHANNEL_COLOR && settings.fx & FX_MOTION_BLUR && settings.subframes > 1;
}

// True motion blur averages instants across the shutter. They go from its ends to its middle, because the other
// effects read the depth of the last.
RenderResult render_with_subframes(ExportJob &job, RenderRequest request)
{
	const Settings &middle = job.scene.settings;
	if (!has_subframes(middle, request))
		return render_instant(job, request);
	Scene scene = job.scene;
	const int count = middle.subframes;
	request.subframes = count;
	for (request.subframe = 0; request.subframe < count; request.subframe++) {
		const int index = request.subframe % 2 ? count - 1 - request.subframe / 2 : request.subframe / 2;
		scene.settings =
		    frame_settings(job.series, request.number, middle.shutter / 360 * ((index + 0.5) / count - 0.5));
		scene.settings.env = middle.env; // the only sky that is loaded
		RenderRequest instant = request;
		instant.camera = instant.previous = camera_request(scene.settings, active_camera(scene.settings)).camera;
		instant.skip_post_process = true;
		render(*job.renderer, scene, instant);
		gpu_wait(gpu_submit());
	}
	return render_instant(job, request);
}

static RenderResult render_with_progress(ExportJob &job, const RenderRequest &request)
{
	const bool sliced = job.shows_progress && job.last_frame_seconds > SLOW_FRAME_SECONDS &&
	                    !has_subframes(job.scene.settings, request);
	for (double done = 0; sliced && done < 1;) {
		done = render_slice(job, request);
		gpu_wait(gpu_submit());
		const double part_of_picture = (request.top + done * request.size.height) / job.scene.settings.size.height;
		show_progress(job, (job.files_done + std::min(part_of_picture, 1.0)) / job.files_per_frame);
	}
	return render_with_subframes(job, request);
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
static Interval measure_range(ExportJob &job, const RenderRequest &whole)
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
	const double scale = std::min(1.0 * PREVIEW_ROWS / std::max(height, width / 4), 1.0);
	request.size = {std::max(round_to_int(scale * width), 1), std::max(round_to_int(scale * height), 1)};
	render_with_subframes(job, request);
}

static bool is_tiled(const ExportJob &job, const RenderRequest &request)
{
	return !job.overlay.render && band_rows(job.scene.settings, request) < request.size.height;
}

static void add_tiled_rows(ExportJob &job, RenderRequest whole)
{
	if (whole.to_srgb && whole.channel == CHANNEL_COLOR)
		render_preview(job, whole);
	else if (whole.to_srgb)
		whole.range = measure_range(job, whole);
	Rows inner = {};
	for (int top = 0; top < whole.size.height; top += inner.count) {
		const Texture band = render_with_progress(job, band_request(job.scene.settings, whole, top, inner)).texture;
		const bool is_last = top + inner.count == whole.size.height; // which may have a colour bar below it
		add_rows(job.writer, band, {inner.first, is_last ? band.size.height - inner.first : inner.count});
		gpu_wait(gpu_submit());
	}
}

static void add_image(ExportJob &job, const RenderRequest &request)
{
	if (is_tiled(job, request)) {
		add_tiled_rows(job, request);
		return;
	}
	const Texture picture = render_with_progress(job, request).texture;
	time_pass("read-back");
	add_rows(job.writer, picture, {0, picture.size.height});
}

static void write_picture(ExportJob &job, RenderRequest request, const OutputFile &file)
{
	begin_picture(job.writer, file, job.scene, request.size);
	add_image(job, request);
	if (has_stokes_extensions(job.scene.settings, file.channel, file.format))
		for (const std::vector<FitsCard> &header : stokes_extension_headers(job.scene, request.size)) {
			request.channel++; // Q, U and V follow flux
			begin_extension(job.writer, header);
			add_image(job, request);
		}
	end_picture(job.writer);
	job.files_queued++;
}

// The steps of a job.

static Error begin_frame(ExportJob &job, bool may_wait)
{
	const Options &options = job.options;
	const int frame = current_frame(job);
	Settings &settings = job.scene.settings;
	job.frame_begun = true;
	job.frame_start_seconds = seconds_now();
	if (options.output == "-" && is_stdout_closed())
		job.files_per_frame = 0;
	settings = frame_settings(job.series, frame);
	const Size whole = {settings.size.width, job.overlay.render ? settings.size.height : 1}; // what must fit at once

	Error error;
	if (job.files_per_frame > 0 && may_wait)
		error = prepare_renderer(job, whole);
	else if (job.files_per_frame > 0 && asset_status(*job.renderer, job.scene).lut != settings.lut)
		error = use_lut(*job.renderer, settings.lut);
	if (!error && !options.profile.empty())
		error = write_profile(job, frame);
	if (!error && !options.rays.empty())
		error = write_rays(job, frame);
	if (!error && !options.totals.empty())
		error = write_totals(job, frame);
	if (job.compared_size.width > 0) {
		settings.size = job.compared_size;
		settings.band = 0;
	}
	return error;
}

// Without waiting, a step loads a part of the sky or renders a slice, until the picture is ready to be written.
static Error step_picture(ExportJob &job, bool may_wait)
{
	OutputFile file = job.pictures[job.files_done];
	if (is_series(job.options) && !file.path.empty())
		file.path = numbered_path(file.path, -1, current_frame(job));
	const RenderRequest request = frame_request(job, file.channel, file.format);
	if (file.channel == CHANNEL_COLOR && !asset_status(*job.renderer, job.scene).ready)
		return step_sky(*job.renderer, job.scene, may_wait);
	fade_sky(*job.renderer, INFINITY);
	if (!may_wait && !start_compiling(job, request))
		return {};
	if (may_wait || is_tiled(job, request) || render_slice(job, request) == 1) {
		write_picture(job, request, file);
		job.files_done++;
	}
	return {};
}

static bool is_file(const std::string &named)
{
	return !named.empty() && named != "-";
}

static void end_frame(ExportJob &job)
{
	const Options &options = job.options;
	if (!job.own_renderer) {
		end_timed_frame();
		trace_cpu("frame", job.frame_start_seconds);
	}
	job.last_frame_seconds = seconds_now() - job.frame_start_seconds;
	job.frame_begun = false;
	job.frames_done++;
	job.files_done = 0;
	if (job.frame_count > 1)
		show_progress(job, 0);
	const bool owes_files =
	    is_file(options.output) || is_file(options.profile) || is_file(options.totals) || is_file(options.rays);
	if (is_stdout_closed() && !owes_files)
		stop_export(job);
}

bool step_export(ExportJob &job, bool may_wait)
{
	poll_writer(job.writer);
	if (job.error || job.writer.error || job.frames_done >= job.frame_count)
		return may_wait || job.writer.pending.empty();
	if (!may_wait && !has_room(job.writer))
		return false;
	if (!job.frame_begun)
		job.error = begin_frame(job, may_wait);
	if (!job.error && job.files_done < job.files_per_frame)
		job.error = step_picture(job, may_wait);
	if (!job.error && job.files_done == job.files_per_frame)
		end_frame(job);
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
	const Error unwritten = finish_writer(job.writer);
	job.own_renderer.reset();
	if (job.shows_progress)
		clear_progress();
	return job.error ? job.error : unwritten;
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
	job.own_renderer = make_renderer(&lut_source);
	job.renderer = job.own_renderer.get();
	job.frame_count = job.series.count;
	job.files_per_frame = static_cast<int>(job.pictures.size());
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
			job.pictures.push_back(
			    {numbered_path(folder / ("isco." + split(FORMAT_NAMES)[format]), channel, -1), format, channel});
	job.error =
	    settings.export_channels ? start_folder_export(job, scene, folder, lut_source) : Error{"no channel is chosen"};
	return job.error;
}

Error start_film_export(ExportJob &job, const Scene &scene, const Path &folder, Renderer &lut_source)
{
	job.options.frames_auto = true;
	job.pictures = {{folder / "isco.png", FORMAT_PNG, CHANNEL_COLOR}};
	job.error = start_folder_export(job, scene, folder, lut_source);
	return job.error;
}
