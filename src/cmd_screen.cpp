// What the window shows: the frame, and the overlay with its readings of it.
#include "cmd_session.h"

Scene visible_scene(const Document &document)
{
	Scene scene = {keyed_settings(document.scene), document.scene.spheres};
	copy_camera(scene.settings, document.scene.settings); // which follows the keyframes until it is steered
	if (document.bad_files.contains(scene.settings.env))
		scene.settings.env = split(SKY_NAMES)[SKY_STARS];
	return scene;
}

Shot screen_shot(const Session &session, const Settings &settings)
{
	Shot shot = shot_from(settings, rig_in_use(settings));
	shot.size = session.ui.screen;
	shot.channel = rig_in_use(settings) == Rig::EDITOR ? CHANNEL_COLOR : settings.show;
	shot.finished = true;
	shot.selected = shows_overlay(session.ui, settings) ? session.document.selected : -1;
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

static void read_crosshair(Readings &readings, Renderer &renderer, const Scene &scene, const Shot &shot, vec2s part)
{
	auto pixel = [](double along, int side) { return std::min(nearest_int(std::floor(along * side)), side - 1); };
	int x = pixel(part.x, shot.size.width), y = pixel(part.y, shot.size.height);
	readings.radiance_there = radiance_at(renderer, x, y);
	readings.under_crosshair = pick(renderer, scene, shot, make_vec2(x + 0.5, y + 0.5));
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
	readings.progress.clear();
	if (!session.exports.empty()) {
		const Export &job = session.exports.front();
		readings.progress = format("exporting %zu of %zu", job.file_count - job.files.size(), job.file_count);
	}
	if (shows_diagnostics(session.ui, scene.settings)) {
		start_timing();
		readings.passes = pass_times();
	}
	if (session.ui.crosshair)
		read_crosshair(readings, *session.renderer, scene, shot, *session.ui.crosshair);
	step_chart(session, scene);
}

Texture add_overlay(Session &session, const Scene &scene, const Shot &shot)
{
	if (shows_overlay(session.ui, scene.settings) && !session.ui.helping)
		take_readings(session, scene, shot);
	return compose_screen(*session.renderer, session.ui.screen, lay_out_screen(session.ui, session.document));
}
