// What the screen shows: the picture, and the values that the overlay reads back from it. For the window it also paces
// the frames, with dynamic resolution in motion and progressive refinement at rest, and never waits for a shader.
#include "ui.h"

constexpr double REST_SECONDS = 0.2;    // without a change, before the picture is refined
constexpr double SCALE_STEPS = 32;      // the render scale is quantised, so that textures are not remade every frame
constexpr double ADAPTATION_TIMES = 7;  // time constants after which auto-exposure has converged
constexpr double CHART_SECONDS = 0.012; // of work on the chart in each of the window's frames
constexpr uintmax_t MAX_PREFETCHED_BYTES = 1 << 20; // reading a larger slide ahead would hold up the window

RenderRequest view_request(const Ui &ui, const Settings &settings)
{
	const Box picture = picture_box(ui);
	RenderRequest request = camera_request(settings, active_camera(settings));
	request.size = {picture.width, picture.height};
	request.channel = in_editor(settings) ? CHANNEL_COLOR : settings.show;
	request.to_srgb = true;
	request.selected = shows_menu(ui) ? ui.document.selected : -1;
	return request;
}

// Returns true if the picture has all its samples.
static bool render_picture(const Ui &ui, Renderer &renderer, const Scene &scene, const RenderRequest &request,
                           Legend &legend)
{
	RenderRequest color = request; // the probe shows the radiance too
	color.channel = CHANNEL_COLOR;
	color.skip_post_process = true;
	const bool has_radiance = !ui.probe || request.channel == CHANNEL_COLOR || render(renderer, scene, color).done == 1;
	const RenderResult result = render(renderer, scene, request);
	legend = make_legend(scene.settings, request, result.range);
	legend.microarcseconds *= 1.0 * request.size.height / picture_box(ui).height; // per pixel of the screen
	return has_radiance && result.done == 1;
}

static vec2s pixel_center(vec2s fraction, Size size)
{
	return make_vec2(std::min(std::floor(1.0 * fraction.x * size.width), size.width - 1.0) + 0.5,
	                 std::min(std::floor(1.0 * fraction.y * size.height), size.height - 1.0) + 0.5);
}

// Call it after render_picture, with the same request. While the editor shows light paths, the probe reads a pixel of
// the simulation camera's picture instead of the editor's.
static void read_back(const Ui &ui, Renderer &renderer, const Scene &scene, RenderRequest request, Readback &readback)
{
	const Settings &settings = scene.settings;
	const Size size = request.size;
	const bool has_editor_paths = in_editor(settings) && settings.paths;
	if (!shows_overlay(ui))
		return;
	std::vector<vec2s> fan(settings.fan); // down the middle of the picture
	for (int ray = 0; ray < settings.fan; ray++)
		fan[ray] = make_vec2(size.width / 2.0, (ray + 0.5) / settings.fan * size.height);
	if (ui.probe) {
		const vec2s point = fan.emplace_back(pixel_center(*ui.probe, size));
		readback.probe_radiance = radiance_at(renderer, static_cast<int>(point.x), static_cast<int>(point.y));
		if (has_editor_paths) {
			request = camera_request(settings, ActiveCamera::SIMULATION);
			request.size = size;
			request.channel = CHANNEL_HIT; // a data channel follows the geodesic, even in the scene view
		}
		request.other_channels = ALL_CHANNELS;
		readback.probe = pick(renderer, scene, request, point);
	}
	const double chart_seconds = gpu_in_dry_run() ? 0 : CHART_SECONDS;
	if (shows_chart(settings))
		update_chart(readback.chart, renderer, scene, ui.windowed ? chart_seconds : INFINITY);
	if (shows_inset(settings) || has_editor_paths)
		readback.paths = light_paths(renderer, scene, size, fan);
}

Texture render_screen(Ui &ui, const Scene &scene, const RenderRequest &request)
{
	render_picture(ui, *ui.renderer, scene, request, ui.readback.legend);
	read_back(ui, *ui.renderer, scene, request, ui.readback);
	return compose_screen(*ui.renderer, ui.screen, picture_box(ui), draw_overlay(ui));
}

// Compiling in the background

// Queues every pipeline that the frame needs, by a dry run. Returns true if all of them are ready.
static bool compile_frame(const Ui &ui, const Scene &scene, const RenderRequest &request, Priority priority)
{
	const std::shared_ptr<Renderer> scratch = make_scratch_renderer(*ui.renderer);
	Readback unused = {};
	gpu_begin_dry_run(priority);
	render_picture(ui, *scratch, scene, request, unused.legend);
	read_back(ui, *scratch, scene, request, unused);
	if (priority == Priority::LATER && !scene.spheres.empty())
		pick(*scratch, scene, request, {}); // for a click
	return gpu_end_dry_run();
}

// The scenes that the next key is likely to bring up, the likeliest first. Slides must precede EDITOR.
enum Prefetch { NEXT_SLIDE, PREVIOUS_SLIDE, EDITOR, EDITOR_WITH_SPHERE, SIMULATION_WITH_SPHERE, PREFETCH_COUNT };

static std::optional<Scene> likely_scene(const Ui &ui, int which)
{
	if (which == NEXT_SLIDE || which == PREVIOUS_SLIDE) {
		const std::vector<Path> slides = slides_ahead(ui, which == NEXT_SLIDE ? 1 : -1);
		LoadedScene slide;
		if (ui.document.source.empty() || slides.empty() || file_stamp(slides[0]).size > MAX_PREFETCHED_BYTES ||
		    load_source(ui, slides[0], slide))
			return {};
		return visible_scene(open_document(slide));
	}
	Document edited = {.scene = visible_scene(ui.document), .library = ui.document.library};
	if (which != EDITOR && edited.scene.spheres.empty())
		check(add_sphere(edited, false));
	edited.scene.settings.workspace = which == SIMULATION_WITH_SPHERE ? WORKSPACE_SIMULATION : WORKSPACE_EDITOR;
	return edited.scene;
}

// Slides are prefetched once for each scene, and the editor's scenes again after each edit, once it is at rest.
bool prefetch_shaders(Ui &ui)
{
	FramePacer &pacer = ui.pacer;
	if (ui.document.source != pacer.prefetch_source)
		pacer.next_prefetch = NEXT_SLIDE;
	if (ui.document.undo_steps.size() != pacer.prefetch_edits)
		pacer.next_prefetch = std::min<int>(pacer.next_prefetch, EDITOR);
	pacer.prefetch_source = ui.document.source;
	pacer.prefetch_edits = ui.document.undo_steps.size();
	const bool may_edit = shows_menu(ui) && ui.clock > pacer.changed_at + REST_SECONDS;
	if (ui.compiling || pacer.frames == 0 || pacer.next_prefetch >= (may_edit ? PREFETCH_COUNT : EDITOR))
		return false;
	if (const std::optional<Scene> scene = likely_scene(ui, pacer.next_prefetch++)) {
		RenderRequest request = view_request(ui, scene->settings);
		request.selected = scene->spheres.empty() ? -1 : 0;
		for (int samples : {1, scene->settings.samples}) { // in motion and at rest
			request.samples = samples;
			compile_frame(ui, *scene, request, Priority::LATER);
		}
	}
	return true;
}

// Frame pacing

static PictureKey picture_key(const Ui &ui)
{
	Scene scene = visible_scene(ui.document);
	Settings &settings = scene.settings;
	const double speed_fraction = glms_vec3_norm(ui.controller.velocity) * FLY_FRICTION / FLY_ACCELERATION;
	double &pitch = in_editor(settings) ? settings.editor_pitch : settings.pitch;
	if (settings.head_bob)
		pitch += HEAD_BOB_DEGREES * speed_fraction * std::sin(ui.controller.bob_phase);
	const RenderRequest request = view_request(ui, settings);
	return {scene, request.size, request.selected, asset_status(*ui.renderer, scene).version, ui.probe.has_value()};
}

static bool needs_picture(const Ui &ui, const PictureKey &key)
{
	const FramePacer &pacer = ui.pacer;
	const Settings &settings = key.scene.settings;
	const AssetStatus assets = asset_status(*ui.renderer, key.scene);
	if (gpu_info().software && assets.sky.empty() && !assets.ready)
		return false; // a software driver compiles for the sky's textures, so a picture without them compiles twice
	const double adaptation_seconds = ADAPTATION_TIMES / std::min(settings.adapt_up, settings.adapt_down);
	const bool is_adapting = settings.fx & FX_AUTO_EXPOSURE && pacer.drawn_at < pacer.changed_at + adaptation_seconds;
	return pacer.needs_refining || is_adapting || assets.fading || key != pacer.drawn;
}

bool needs_frame(const Ui &ui)
{
	if (ui.needs_redraw || ui.compiling)
		return ui.needs_redraw || !gpu_is_compiling();
	const bool is_charting = shows_chart(ui.pacer.drawn.scene.settings) && ui.readback.chart.points_left > 0;
	return needs_picture(ui, picture_key(ui)) || (is_charting && shows_overlay(ui));
}

// A change of time alone is not motion, because the rays stay the same, unless the camera is coasting.
static bool view_has_moved(PictureKey now, const PictureKey &before)
{
	Settings &settings = now.scene.settings;
	if (!settings.coast) {
		settings.time = before.scene.settings.time;
		settings.clock_offset = before.scene.settings.clock_offset;
	}
	return now != before;
}

// To fit FRAME_BUDGET, a moving view gives up samples and then resolution. At rest, each frame adds more samples.
static RenderRequest budgeted_request(const Ui &ui, const Settings &settings, bool moving)
{
	const FramePacer &pacer = ui.pacer;
	RenderRequest request = view_request(ui, settings);
	request.frame_number = pacer.frames;
	request.seconds = std::min(ui.clock - pacer.drawn_at, 0.1);
	if (pacer.frames > 0 && settings.workspace == pacer.drawn.scene.settings.workspace)
		request.previous = pacer.request.camera;
	std::array<double, 3> costs = pacer.costs;
	std::ranges::sort(costs); // the median ignores one slow frame
	double affordable = FRAME_BUDGET / std::max(costs[1] * request.size.width * request.size.height, 1e-9); // samples
	if (pacer.frames < std::ssize(costs) && gpu_info().software)
		affordable = 0.1; // a low guess, until the costs have been measured
	request.max_samples = request.rasterised ? 1 : static_cast<int>(std::clamp<double>(affordable, 1, request.samples));
	if ((moving || ui.playing) && !request.rasterised)
		request.samples = request.max_samples;
	if (moving && affordable < 1) {
		const double scale = std::max(std::floor(std::sqrt(affordable) * SCALE_STEPS) / SCALE_STEPS, MIN_RESOLUTION);
		request.size = {std::max(round_to_int(scale * request.size.width), 1),
		                std::max(round_to_int(scale * request.size.height), 1)};
	}
	return request;
}

// Renders the next picture, unless its shaders are still compiling.
static void update_picture(Ui &ui, const PictureKey &key)
{
	FramePacer &pacer = ui.pacer;
	const Settings &settings = key.scene.settings;
	if (view_has_moved(key, pacer.drawn) || asset_status(*ui.renderer, key.scene).fading)
		pacer.changed_at = ui.clock;
	const bool moving = ui.clock < pacer.changed_at + REST_SECONDS;
	const RenderRequest request = budgeted_request(ui, settings, moving);
	// A software driver would compile a set of shaders just for the cross-fade between skies.
	fade_sky(*ui.renderer, gpu_info().software ? INFINITY : request.seconds);
	ui.compiling = !compile_frame(ui, key.scene, request, Priority::NOW);
	if (ui.compiling)
		return;

	gpu_wait(gpu_submit()); // the last frame may be waiting for vsync, which must not count as this one's cost
	const double started = seconds_now();
	const bool complete = render_picture(ui, *ui.renderer, key.scene, request, ui.readback.legend);
	gpu_wait(gpu_submit());
	if (moving)
		pacer.costs[pacer.frames % pacer.costs.size()] =
		    (seconds_now() - started) / request.size.width / request.size.height / request.max_samples;
	trace_cpu("render", started);

	const bool is_blurred = needs_motion(settings) && request.previous != request.camera;
	pacer.needs_refining = !complete || request.size != key.size || request.samples < settings.samples || is_blurred;
	pacer.drawn = key;
	pacer.request = request;
	pacer.drawn_at = ui.clock;
	pacer.frames++;
}

Texture render_window_frame(Ui &ui)
{
	ui.compiling = false;
	if (const PictureKey key = picture_key(ui); needs_picture(ui, key))
		update_picture(ui, key);
	if (!ui.compiling && ui.pacer.frames > 0)
		read_back(ui, *ui.renderer, ui.pacer.drawn.scene, ui.pacer.request, ui.readback);
	return compose_screen(*ui.renderer, ui.screen, picture_box(ui), draw_overlay(ui));
}
