#include "pacer.h"

#include "screen.h"
#include "timing.h"

#include <algorithm>
#include <cmath>

constexpr double REST_SECONDS = 0.2; // with no change, before the picture is refined
constexpr double SCALE_STEPS = 32;   // so that textures are not remade for every frame
constexpr double ADAPTED_TIMES = 7;  // time constants, after which auto-exposure has as good as arrived

static Subject subject_of(const App &app)
{
	Subject subject = {visible_scene(app),
	                   app.screen,
	                   shows_overlay(app) ? app.editor.selected : -1,
	                   app.renderer.stage.sky.version,
	                   app.renderer.post.lut_name,
	                   app.probe.has_value()};
	Camera camera = camera_in(subject.scene.settings);
	camera.pitch += head_bob(app.pilot, subject.scene.settings);
	set_camera(subject.scene.settings, camera);
	return subject;
}

static bool is_fading(const Sky &sky)
{
	return sky.version > 0 && sky.fade < 1;
}

static bool is_unfinished(const Pacer &pacer, const App &app)
{
	const Settings &settings = app.scene.settings;
	double adapting =
	    settings.fx & FX_AUTO_EXPOSURE ? ADAPTED_TIMES / std::min(settings.adapt_up, settings.adapt_down) : 0;
	return pacer.partial || pacer.drawn_at < pacer.changed_at + adapting || is_fading(app.renderer.stage.sky);
}

bool wants_frame(const Pacer &pacer, const App &app)
{
	return is_unfinished(pacer, app) || subject_of(app) != pacer.drawn;
}

// How many full-size samples fit in a frame. The median ignores a frame that had to compile a shader.
static double affordable_samples(std::array<double, 3> costs, Size screen)
{
	std::ranges::sort(costs);
	return FRAME_BUDGET / std::max(costs[1] * screen.width * screen.height, 1e-9);
}

static bool moves(Subject now, const Subject &before)
{
	now.scene.settings.time = before.scene.settings.time;
	return now != before;
}

const Scene &pace_frame(Pacer &pacer, App &app)
{
	if (!wants_frame(pacer, app))
		return pacer.drawn.scene;
	Subject subject = subject_of(app);
	const Settings &settings = subject.scene.settings;
	Sky &sky = app.renderer.stage.sky;
	if (moves(subject, pacer.drawn) || is_fading(sky))
		pacer.changed_at = app.clock;
	bool moving = app.clock < pacer.changed_at + REST_SECONDS;

	Shot shot = still_shot(settings);
	shot.size = app.screen;
	shot.number = pacer.frames;
	shot.seconds = std::min(app.clock - pacer.drawn_at, 0.1);
	if (pacer.frames > 0 && settings.workspace == pacer.drawn.scene.settings.workspace)
		shot.earlier = camera_in(pacer.drawn.scene.settings);
	double affordable = pacer.frames < std::ssize(pacer.costs) && gpu_info().software
	                        ? 0.1
	                        : affordable_samples(pacer.costs, app.screen);
	int samples = shows_scene_view(settings) ? 1 : std::clamp(nearest_int(std::floor(affordable)), 1, shot.samples);
	if ((moving || app.playing) && !shows_scene_view(settings))
		shot.samples = samples;
	if (moving && affordable < 1) {
		double scale = std::max(std::floor(std::sqrt(affordable) * SCALE_STEPS) / SCALE_STEPS, MIN_RESOLUTION);
		shot.size = {std::max(nearest_int(scale * app.screen.width), 1),
		             std::max(nearest_int(scale * app.screen.height), 1)};
	}

	double started = seconds_now();
	complain(app, use_lut(app.renderer.post, settings.lut));
	fade_sky(sky, shot.seconds);
	bool whole = render_view(app, subject.scene, shot, samples);
	gpu_wait(gpu_submit());
	if (moving)
		pacer.costs[pacer.frames % pacer.costs.size()] =
		    (seconds_now() - started) / shot.size.width / shot.size.height / samples;
	trace_cpu("render", started);

	pacer.partial = !whole || shot.size != app.screen || shot.samples < settings.samples ||
	                (needs_motion(settings) && shot.earlier != camera_in(settings));
	pacer.drawn = subject;
	pacer.drawn_at = app.clock;
	pacer.frames++;
	return pacer.drawn.scene;
}
