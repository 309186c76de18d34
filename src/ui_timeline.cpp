// Keyframes in the window: the keys that edit them, the camera that follows them, and the timeline.
#include "ui_parts.h"

constexpr double NEXT_KEYFRAME_SECONDS = 2; // after the last, when a view is added at a time that has one

void restore_keyed_camera(Scene &scene, const Settings &from)
{
	Settings settings = scene.settings;
	for (const Setting &setting : all_settings())
		if (setting.group == Group::CAMERA && is_keyed(scene, setting))
			copy_setting(settings, from, setting);
	if (!camera_fault(settings).error)
		scene.settings = settings;
}

void follow_keyframes(Document &document)
{
	Scene &scene = document.scene;
	if (scene.keyframes.empty())
		return;
	restore_keyed_camera(scene, document.initial);
	copy_camera(scene.settings, keyed_settings(scene));
	keep_cameras_outside(scene.settings);
}

Scene scene_now(const Document &document)
{
	Scene scene = document.scene;
	scene.settings = keyed_settings(scene);
	copy_camera(scene.settings, document.scene.settings); // which follows the keyframes until it is steered
	return scene;
}

static bool has_keyframe_now(const Scene &scene)
{
	return std::ranges::count(scene.keyframes, scene.settings.time, &Keyframe::time) > 0;
}

// A setting that is no number is keyed only once it has changed.
void add_keyframe(Interface &ui, Document &document)
{
	Scene &scene = document.scene;
	settle_camera(ui.pilot, scene.settings, active_camera(scene.settings));
	if (has_keyframe_now(scene) && scene.settings.time == scene.keyframes.back().time)
		scene.settings.time = std::min(scene.settings.time + NEXT_KEYFRAME_SECONDS, find_setting("time")->most);
	// Steering keeps an angle within half a turn of 0, and the film would then go the long way round.
	const Settings keyed = keyed_settings(scene);
	for (double Settings::*angle : {&Settings::azimuth, &Settings::yaw, &Settings::pitch, &Settings::roll})
		if (double &now = scene.settings.*angle; std::abs(now) <= 180 && std::abs(now - keyed.*angle) > 180)
			now = rounded_sum(keyed.*angle, std::remainder(now - keyed.*angle, 360));
	for (const Setting &setting : all_settings()) {
		std::string value = setting_text(scene.settings, setting);
		if (setting.group == Group::CAMERA &&
		    (setting.number || is_keyed(scene, setting) || value != setting_text(document.initial, setting))) {
			std::erase(scene.held, &setting);
			set_keyframe(scene.keyframes, {scene.settings.time, &setting, value});
		}
	}
	note(ui, format("keyframe at %g s", scene.settings.time));
}

void delete_keyframe(Interface &ui, Scene &scene)
{
	const bool found = has_keyframe_now(scene);
	delete_keyframes_at(scene.keyframes, scene.settings.time);
	note(ui, format(found ? "deleted the keyframe at %g s" : "there is no keyframe at %g s", scene.settings.time));
}

void step_to_keyframe(Interface &ui, Document &document, int direction)
{
	double &time = document.scene.settings.time, gap = INFINITY, nearest = time;
	for (const Keyframe &key : document.scene.keyframes)
		if (double ahead = (key.time - time) * direction; ahead > 0 && ahead < gap)
			gap = ahead, nearest = key.time;
	time = nearest;
	ui.playing = false;
	ui.pilot = {};
	follow_keyframes(document);
	note(ui, has_keyframe_now(document.scene) ? format("keyframe at %g s", time) : "there is no keyframe that way");
}

void draw_timeline(Canvas &canvas, Box box, const Scene &scene)
{
	if (scene.keyframes.empty())
		return;
	const double now = scene.settings.time, first = std::min({scene.keyframes.front().time, now, 0.0});
	const double span = std::max(std::max(scene.keyframes.back().time, now) - first, 1e-9);
	const int mark = std::max(box.height / 3, 1);
	auto place = [&](double time) { return box.x + round_to_int((time - first) / span * (box.width - mark)); };
	draw_box(canvas, {box.x, box.y + mark, box.width, mark}, SELECTED_COLOR);
	draw_box(canvas, {box.x, box.y + mark, place(now) - box.x + mark, mark}, ACCENT_COLOR);
	for (const Keyframe &key : scene.keyframes)
		draw_box(canvas, {place(key.time), box.y, mark, 3 * mark}, key.time == now ? ACCENT_COLOR : TEXT_COLOR);
}
