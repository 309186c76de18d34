// What the window shows: the frame, and the overlay with its readings of it.
#include "cmd_session.h"

// A file that cannot be read has a stand-in, and keeps its setting, so that a save does not lose it.
Scene visible_scene(const Document &document)
{
	Scene scene = scene_now(document);
	scene.keyframes.clear();
	scene.held.clear();
	if (document.bad_files.contains(scene.settings.env))
		scene.settings.env = BUILT_IN_STARS;
	if (document.bad_files.contains(scene.settings.lut))
		scene.settings.lut = "none";
	return scene;
}

Shot screen_shot(const Session &session, const Settings &settings)
{
	Shot shot = shot_from(settings, rig_in_use(settings));
	shot.size = session.ui.screen;
	shot.channel = rig_in_use(settings) == Rig::EDITOR ? CHANNEL_COLOR : settings.show;
	shot.finished = true;
	shot.selected = shows_menu(session.ui, settings) ? session.document.selected : -1;
	return shot;
}

bool render_view(Session &session, const Scene &scene, const Shot &shot)
{
	Shot radiance = shot; // which the crosshair reads, whatever is shown
	radiance.channel = CHANNEL_COLOR;
	radiance.undeveloped = true;
	bool whole =
	    !session.ui.crosshair || shot.channel == CHANNEL_COLOR || render(*session.renderer, scene, radiance).done == 1;
	Rendered view = render(*session.renderer, scene, shot);
	session.ui.readings.legend.range = view.range;
	return whole && view.done == 1;
}

// Its centre.
static vec2s pixel_under(vec2s part, Size size)
{
	auto along = [](double share, int side) { return std::min(std::floor(share * side), side - 1.0) + 0.5; };
	return make_vec2(along(part.x, size.width), along(part.y, size.height));
}

static void read_crosshair(Readings &readings, Renderer &renderer, const Scene &scene, const Shot &shot, vec2s part)
{
	const vec2s centre = pixel_under(part, shot.size);
	readings.radiance_there = radiance_at(renderer, static_cast<int>(centre.x), static_cast<int>(centre.y));
	Shot lensed = shot_from(scene.settings, Rig::SIMULATION);
	lensed.size = shot.size;
	lensed.channel = CHANNEL_HIT;
	readings.under_crosshair = pick(renderer, scene, probes_paths(scene.settings) ? lensed : shot, centre);
}

// A fan down the middle of the picture, and then the probe's ray.
static void read_paths(Session &session, Scene scene)
{
	Interface &ui = session.ui;
	Settings &settings = scene.settings;
	std::vector<vec2s> points;
	if (rig_in_use(settings) == Rig::EDITOR ? settings.paths : settings.inset != INSET_OFF) {
		for (int ray = 0; ray < settings.fan; ray++)
			points.push_back(make_vec2(ui.screen.width / 2.0, (ray + 0.5) / settings.fan * ui.screen.height));
		if (ui.crosshair)
			points.push_back(pixel_under(*ui.crosshair, ui.screen));
	}
	settings.time *= settings.coast;
	set_camera(settings, Rig::EDITOR, camera_of({}, Rig::EDITOR));
	settings.size = ui.screen;
	const vec2s last = points.empty() ? vec2s{} : points.back();
	if (std::tuple wanted = {scene, last.x, last.y}; std::exchange(session.pathed, wanted) != wanted)
		ui.readings.paths = light_paths(*session.renderer, scene, ui.screen, points);
}

static void take_readings(Session &session, const Scene &scene, const Shot &shot)
{
	Readings &readings = session.ui.readings;
	readings.legend = legend_for(scene.settings, shot, readings.legend.range);
	readings.legend.microarcseconds *= 1.0 * shot.size.height / session.ui.screen.height;
	readings.backend = split(BACKEND_NAMES)[gpu_info().backend];
	readings.device = gpu_info().device;
	readings.rendered = shot.size;
	readings.gpu_bytes = gpu_bytes_in_use();
	if (shows_diagnostics(session.ui, scene.settings)) {
		start_timing();
		readings.passes = pass_times();
	}
	if (session.ui.crosshair)
		read_crosshair(readings, *session.renderer, scene, shot, *session.ui.crosshair);
	step_chart(session, scene);
	read_paths(session, scene);
}

Texture add_overlay(Session &session, const Scene &scene, const Shot &shot)
{
	if (shows_overlay(session.ui, scene.settings) && !session.ui.helping)
		take_readings(session, scene, shot);
	return compose_screen(*session.renderer, session.ui.screen, lay_out_screen(session.ui, session.document));
}
