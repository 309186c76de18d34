// What the window shows: the frame, and the overlay with its readings of it.
#include "cmd_session.h"

// A file that cannot be read has a stand-in, and keeps its setting, so that a save does not lose it.
Scene visible_scene(const Document &document)
{
	Scene scene = scene_now(document);
	scene.keyframes = {};
	scene.held.clear();
	if (document.bad_files.contains(scene.settings.env))
		scene.settings.env = BUILT_IN_STARS;
	if (document.bad_files.contains(scene.settings.lut))
		scene.settings.lut = "none";
	return scene;
}

RenderRequest screen_request(const Session &session, const Settings &settings)
{
	RenderRequest request = camera_request(settings, active_camera(settings));
	request.size = session.ui.screen;
	request.channel = active_camera(settings) == ActiveCamera::EDITOR ? CHANNEL_COLOR : settings.show;
	request.to_srgb = true;
	request.selected = shows_menu(session.ui, settings) ? session.document.selected : -1;
	return request;
}

bool render_view(Session &session, const Scene &scene, const RenderRequest &request)
{
	RenderRequest radiance = request; // which the crosshair reads, whatever is shown
	radiance.channel = CHANNEL_COLOR;
	radiance.skip_post_process = true;
	bool whole = !session.ui.crosshair || request.channel == CHANNEL_COLOR ||
	             render(*session.renderer, scene, radiance).done == 1;
	RenderResult view = render(*session.renderer, scene, request);
	session.ui.readings.legend.range = view.range;
	return whole && view.done == 1;
}

// Its centre.
static vec2s pixel_under(vec2s part, Size size)
{
	auto along = [](double share, int side) { return std::min(std::floor(share * side), side - 1.0) + 0.5; };
	return make_vec2(along(part.x, size.width), along(part.y, size.height));
}

static void read_crosshair(Readings &readings, Renderer &renderer, const Scene &scene, const RenderRequest &request,
                           vec2s part)
{
	const vec2s centre = pixel_under(part, request.size);
	readings.radiance_there = radiance_at(renderer, static_cast<int>(centre.x), static_cast<int>(centre.y));
	RenderRequest lensed = camera_request(scene.settings, ActiveCamera::SIMULATION);
	lensed.size = request.size;
	lensed.channel = CHANNEL_HIT;
	readings.under_crosshair = pick(renderer, scene, probes_paths(scene.settings) ? lensed : request, centre);
}

// A fan down the middle of the picture, and then the probe's ray.
static void read_paths(Session &session, Scene scene)
{
	Interface &ui = session.ui;
	Settings &settings = scene.settings;
	std::vector<vec2s> points;
	if (active_camera(settings) == ActiveCamera::EDITOR ? settings.paths : settings.inset != INSET_OFF) {
		for (int ray = 0; ray < settings.fan; ray++)
			points.push_back(make_vec2(ui.screen.width / 2.0, (ray + 0.5) / settings.fan * ui.screen.height));
		if (ui.crosshair)
			points.push_back(pixel_under(*ui.crosshair, ui.screen));
	}
	settings.time *= settings.coast;
	set_camera(settings, ActiveCamera::EDITOR, camera_of({}, ActiveCamera::EDITOR));
	settings.size = ui.screen;
	const vec2s last = points.empty() ? vec2s{} : points.back();
	if (std::tuple wanted = {scene, last.x, last.y}; std::exchange(session.pathed, wanted) != wanted)
		ui.readings.paths = light_paths(*session.renderer, scene, ui.screen, points);
}

static void take_readings(Session &session, const Scene &scene, const RenderRequest &request)
{
	Readings &readings = session.ui.readings;
	readings.legend = legend_for(scene.settings, request, readings.legend.range);
	readings.legend.microarcseconds *= 1.0 * request.size.height / session.ui.screen.height;
	readings.backend = split(BACKEND_NAMES)[gpu_info().backend];
	readings.device = gpu_info().device;
	readings.rendered = request.size;
	readings.gpu_bytes = gpu_bytes_in_use();
	if (shows_diagnostics(session.ui, scene.settings)) {
		start_timing();
		readings.passes = pass_times();
	}
	if (session.ui.crosshair)
		read_crosshair(readings, *session.renderer, scene, request, *session.ui.crosshair);
	step_chart(session, scene);
	read_paths(session, scene);
}

Texture add_overlay(Session &session, const Scene &scene, const RenderRequest &request)
{
	if (shows_overlay(session.ui, scene.settings) && !session.ui.helping)
		take_readings(session, scene, request);
	return compose_screen(*session.renderer, session.ui.screen, lay_out_screen(session.ui, session.document));
}
