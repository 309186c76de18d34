// What the screen shows: the picture, and the measurements of it that the overlay needs. For the window it also paces
// the frames, with dynamic resolution in motion and progressive refinement at rest, and never waits for a shader.
#include "ui_internal.h"

constexpr double REST_SECONDS = 0.2;    // without a change, before the picture is refined
constexpr double SCALE_STEPS = 32;      // the render scale is quantised, so that textures are not remade every frame
constexpr double ADAPTATION_TIMES = 7;  // time constants after which auto-exposure has converged
constexpr double CHART_SECONDS = 0.012; // of work on the chart in each of the window's frames

// An unreadable sky or LUT is replaced only here. The document keeps its name, so that saving does not lose it.
Scene visible_scene(const Document &document)
{
	Scene scene = current_scene(document);
	scene.keyframes = {};
	if (document.unreadable_files.contains(scene.settings.env))
		scene.settings.env = STAR_SKY;
	if (document.unreadable_files.contains(scene.settings.lut))
		scene.settings.lut = "none";
	return scene;
}

RenderRequest view_request(const Ui &ui, const Settings &settings)
{
	const Box picture = picture_box(ui);
	RenderRequest request = camera_request(settings, active_camera(settings));
	request.size = {picture.width, picture.height};
	request.channel = in_editor(settings) ? CHANNEL_COLOR : settings.show;
	request.to_srgb = true;
	request.selected = shows_menu(ui, settings) ? ui.document.selected : -1;
	return request;
}

// Returns true if the picture has all its samples.
static bool render_picture(const Ui &ui, Renderer &renderer, const Scene &scene, const RenderRequest &request,
                           Measurements &measured)
{
	bool has_radiance = true;
	if (ui.probe && request.channel != CHANNEL_COLOR) { // the probe shows the radiance too
		RenderRequest color = request;
		color.channel = CHANNEL_COLOR;
		color.skip_post_process = true;
		has_radiance = render(renderer, scene, color).done == 1;
	}
	const RenderResult result = render(renderer, scene, request);
	measured.legend = make_legend(scene.settings, request, result.range);
	measured.legend.microarcseconds *= 1.0 * request.size.height / picture_box(ui).height;
	return has_radiance && result.done == 1;
}

// Measurements

bool probes_light_paths(const Settings &settings)
{
	return in_editor(settings) && settings.paths;
}

static vec2s pixel_center(vec2s fraction, Size size)
{
	return make_vec2(std::min(std::floor(1.0 * fraction.x * size.width), size.width - 1.0) + 0.5,
	                 std::min(std::floor(1.0 * fraction.y * size.height), size.height - 1.0) + 0.5);
}

static void measure_probe(vec2s probe, Renderer &renderer, const Scene &scene, RenderRequest request,
                          Measurements &measured)
{
	const Size size = request.size;
	const vec2s center = pixel_center(probe, size);
	measured.probe_radiance = radiance_at(renderer, static_cast<int>(center.x), static_cast<int>(center.y));
	if (probes_light_paths(scene.settings)) {
		request = camera_request(scene.settings, ActiveCamera::SIMULATION);
		request.size = size;
		request.channel = CHANNEL_HIT;
	}
	request.other_channels = ALL_CHANNELS;
	measured.probe = pick(renderer, scene, request, center);
}

// A fan of rays down the middle of the picture, and then the probe's ray.
static std::vector<LightPath> trace_light_paths(const Ui &ui, Renderer &renderer, const Scene &scene)
{
	const Box picture = picture_box(ui);
	const Size size = {picture.width, picture.height};
	const int fan = scene.settings.fan;
	std::vector<vec2s> points(fan);
	for (int ray = 0; ray < fan; ray++)
		points[ray] = make_vec2(size.width / 2.0, (ray + 0.5) / fan * size.height);
	if (ui.probe)
		points.push_back(pixel_center(*ui.probe, size));
	return light_paths(renderer, scene, size, points);
}

// Call it after render_picture, with the same request.
static void measure(const Ui &ui, Renderer &renderer, const Scene &scene, const RenderRequest &request,
                    Measurements &measured)
{
	const Settings &settings = scene.settings;
	if (!shows_overlay(ui, settings))
		return;
	if (ui.probe)
		measure_probe(*ui.probe, renderer, scene, request, measured);
	if (shows_chart(settings))
		update_chart(measured.chart, renderer, scene, ui.windowed ? CHART_SECONDS : INFINITY);
	if (shows_inset(settings) || probes_light_paths(settings))
		measured.paths = trace_light_paths(ui, renderer, scene);
}

static Texture compose(Ui &ui)
{
	return compose_screen(*ui.renderer, ui.screen, picture_box(ui), draw_overlay(ui));
}

Texture render_screen(Ui &ui, const Scene &scene, const RenderRequest &request)
{
	render_picture(ui, *ui.renderer, scene, request, ui.measured);
	measure(ui, *ui.renderer, scene, request, ui.measured);
	ui.rendered_size = request.size;
	return compose(ui);
}

// Compiling in the background

// Queues every pipeline that the frame needs, by a dry run. Returns true if all of them are ready.
static bool compile_frame(const Ui &ui, const Scene &scene, const RenderRequest &request, Priority priority)
{
	const std::shared_ptr<Renderer> scratch = make_scratch_renderer(*ui.renderer);
	Measurements unused = {};
	gpu_begin_dry_run(priority);
	render_picture(ui, *scratch, scene, request, unused);
	measure(ui, *scratch, scene, request, unused);
	if (priority == Priority::LATER && !scene.spheres.empty())
		pick(*scratch, scene, request, {}); // for a click
	return gpu_end_dry_run();
}

// The scenes that the next key is likely to bring up, the likeliest first.
enum Guess { NEXT_SLIDE, PREVIOUS_SLIDE, EDITOR, EDITOR_WITH_SPHERE, SIMULATION_WITH_SPHERE, GUESS_COUNT };

static bool guess_scene(const Ui &ui, int guess, Scene &scene)
{
	if (guess == NEXT_SLIDE || guess == PREVIOUS_SLIDE) {
		LoadedScene slide;
		if (!load_adjacent_slide(ui, guess == NEXT_SLIDE ? 1 : -1, slide))
			return false;
		scene = visible_scene(open_document(slide));
		scene.settings.overlay = ui.document.scene.settings.overlay;
		return true;
	}
	Document edited = {.scene = visible_scene(ui.document), .library = ui.document.library};
	if (guess != EDITOR && edited.scene.spheres.empty())
		check(add_sphere(edited, false));
	scene = edited.scene;
	scene.settings.workspace = guess == SIMULATION_WITH_SPHERE ? WORKSPACE_SIMULATION : WORKSPACE_EDITOR;
	return true;
}

// Slides are guessed once for each scene. The editor's scenes are guessed again after each edit, once it is at rest.
bool precompile_next_guess(FramePacer &pacer, Ui &ui)
{
	const Document &document = ui.document;
	if (scene_name(document) != pacer.guessed_scene)
		pacer.next_guess = NEXT_SLIDE;
	if (document.undo_steps.size() != pacer.guessed_edits)
		pacer.next_guess = std::min<int>(pacer.next_guess, EDITOR);
	pacer.guessed_scene = scene_name(document);
	pacer.guessed_edits = document.undo_steps.size();
	const bool may_edit = shows_menu(ui, document.scene.settings) && ui.clock > pacer.changed_at + REST_SECONDS;
	if (ui.compiling || pacer.frames == 0 || pacer.next_guess >= (may_edit ? GUESS_COUNT : EDITOR))
		return false;
	Scene scene;
	if (guess_scene(ui, pacer.next_guess++, scene)) {
		RenderRequest request = view_request(ui, scene.settings);
		request.selected = scene.spheres.empty() ? -1 : 0;
		for (int samples : {1, scene.settings.samples}) { // in motion and at rest
			request.samples = samples;
			compile_frame(ui, scene, request, Priority::LATER);
		}
	}
	return true;
}

// Frame pacing

static ViewKey view_key(const Ui &ui)
{
	Scene scene = visible_scene(ui.document);
	const RenderRequest request = view_request(ui, scene.settings);
	Camera camera = camera_of(scene.settings, active_camera(scene.settings));
	camera.pitch += head_bob(ui.controller, scene.settings);
	set_camera(scene.settings, active_camera(scene.settings), camera);
	return {scene, request.size, request.selected, asset_status(*ui.renderer, scene).version, ui.probe.has_value()};
}

static bool needs_picture(const FramePacer &pacer, const Ui &ui)
{
	const ViewKey key = view_key(ui);
	const Settings &settings = key.scene.settings;
	const AssetStatus assets = asset_status(*ui.renderer, key.scene);
	if (gpu_info().software && assets.sky.empty() && !assets.ready)
		return false; // its machine code depends on the sky's textures, so a picture without them would compile twice
	const double adaptation_seconds = ADAPTATION_TIMES / std::min(settings.adapt_up, settings.adapt_down);
	const bool is_adapting = settings.fx & FX_AUTO_EXPOSURE && pacer.drawn_at < pacer.changed_at + adaptation_seconds;
	return pacer.needs_refining || is_adapting || assets.fading || key != pacer.drawn;
}

bool needs_frame(const FramePacer &pacer, const Ui &ui)
{
	const Settings &drawn = pacer.drawn.scene.settings;
	if (ui.compiling)
		return !gpu_is_compiling();
	return needs_picture(pacer, ui) ||
	       (shows_overlay(ui, drawn) && shows_chart(drawn) && ui.measured.chart.points_left > 0);
}

// The clock alone only turns the disk, which is cheap because the rays stay the same.
static bool view_has_moved(ViewKey now, const ViewKey &before)
{
	Settings &settings = now.scene.settings;
	if (!settings.coast) {
		settings.time = before.scene.settings.time;
		settings.clock_offset = before.scene.settings.clock_offset;
	}
	return now != before;
}

// How many samples per pixel fit in FRAME_BUDGET at full resolution. Below 1, the resolution must drop.
static double affordable_samples(const FramePacer &pacer, Size size)
{
	if (pacer.frames < std::ssize(pacer.costs) && gpu_info().software)
		return 0.1;
	std::array<double, 3> costs = pacer.costs;
	std::ranges::sort(costs); // the median ignores one slow frame
	return FRAME_BUDGET / std::max(costs[1] * size.width * size.height, 1e-9);
}

// In motion it gives up samples, and then resolution. At rest it adds as many samples as fit in each frame.
static RenderRequest budgeted_request(const FramePacer &pacer, const Ui &ui, const Settings &settings, bool moving)
{
	RenderRequest request = view_request(ui, settings);
	request.number = pacer.frames;
	request.seconds = std::min(ui.clock - pacer.drawn_at, 0.1);
	if (pacer.frames > 0 && settings.workspace == pacer.drawn.scene.settings.workspace)
		request.previous = pacer.request.camera;
	const double affordable = affordable_samples(pacer, request.size);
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
static void update_picture(FramePacer &pacer, Ui &ui)
{
	const ViewKey key = view_key(ui);
	const Settings &settings = key.scene.settings;
	if (view_has_moved(key, pacer.drawn) || asset_status(*ui.renderer, key.scene).fading)
		pacer.changed_at = ui.clock;
	const bool moving = ui.clock < pacer.changed_at + REST_SECONDS;
	const RenderRequest request = budgeted_request(pacer, ui, settings, moving);
	// A software driver would compile a set of shaders just for the cross-fade between skies.
	fade_sky(*ui.renderer, gpu_info().software ? INFINITY : request.seconds);
	ui.compiling = !compile_frame(ui, key.scene, request, Priority::NOW);
	if (ui.compiling)
		return;

	gpu_wait(gpu_submit()); // the last frame may be waiting for vsync, which must not count as this one's cost
	const double started = seconds_now();
	const bool complete = render_picture(ui, *ui.renderer, key.scene, request, ui.measured);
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
	ui.rendered_size = request.size;
}

Texture render_window_frame(FramePacer &pacer, Ui &ui)
{
	ui.compiling = false;
	if (needs_picture(pacer, ui))
		update_picture(pacer, ui);
	if (!ui.compiling && pacer.frames > 0)
		measure(ui, *ui.renderer, pacer.drawn.scene, pacer.request, ui.measured);
	return compose(ui);
}
