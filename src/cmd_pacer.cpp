// Decides how much to render for each frame of the window. While things move, it gives up samples and then
// resolution, only as far as FRAME_BUDGET needs; at rest it refines to the full picture, and then asks for nothing.
#include "cmd_session.h"

constexpr double REST_SECONDS = 0.2; // with no change, before the picture is refined
constexpr double SCALE_STEPS = 32;   // so that textures are not remade for every frame
constexpr double ADAPTED_TIMES = 7;  // time constants, after which auto-exposure has as good as arrived

static Subject subject_of(const Session &session)
{
	Scene scene = visible_scene(session.document);
	RenderRequest request = screen_request(session, scene.settings);
	Camera camera = camera_of(scene.settings, active_camera(scene.settings));
	camera.pitch += head_bob(session.ui.pilot, scene.settings);
	set_camera(scene.settings, active_camera(scene.settings), camera);
	return {scene, request.size, request.selected, asset_status(*session.renderer, scene).version,
	        session.ui.crosshair.has_value()};
}

bool wants_frame(const Pacer &pacer, const Session &session)
{
	const Scene &scene = session.document.scene;
	const Settings &settings = scene.settings;
	double adapting =
	    settings.fx & FX_AUTO_EXPOSURE ? ADAPTED_TIMES / std::min(settings.adapt_up, settings.adapt_down) : 0;
	return pacer.partial || pacer.drawn_at < pacer.changed_at + adapting ||
	       asset_status(*session.renderer, scene).fading || subject_of(session) != pacer.drawn;
}

// How many full-size samples fit in a frame. The median ignores a frame that had to compile a shader.
static double affordable_samples(std::array<double, 3> costs, Size screen)
{
	std::ranges::sort(costs);
	return FRAME_BUDGET / std::max(costs[1] * screen.width * screen.height, 1e-9);
}

static bool moves(Subject now, const Subject &before)
{
	if (!now.scene.settings.coast)
		now.scene.settings.time = before.scene.settings.time;
	return now != before;
}

void pace_frame(Pacer &pacer, Session &session)
{
	if (!wants_frame(pacer, session))
		return;
	Subject subject = subject_of(session);
	const Settings &settings = subject.scene.settings;
	const Interface &ui = session.ui;
	if (moves(subject, pacer.drawn) || asset_status(*session.renderer, subject.scene).fading)
		pacer.changed_at = ui.clock;
	bool moving = ui.clock < pacer.changed_at + REST_SECONDS;

	RenderRequest request = screen_request(session, settings);
	request.number = pacer.frames;
	request.seconds = std::min(ui.clock - pacer.drawn_at, 0.1);
	if (pacer.frames > 0 && settings.workspace == pacer.drawn.scene.settings.workspace)
		request.previous = pacer.request.camera;
	double affordable = pacer.frames < std::ssize(pacer.costs) && gpu_info().software
	                        ? 0.1
	                        : affordable_samples(pacer.costs, ui.screen);
	int samples = request.rasterised ? 1 : std::clamp(round_to_int(std::floor(affordable)), 1, request.samples);
	if ((moving || ui.playing) && !request.rasterised)
		request.samples = samples;
	if (moving && affordable < 1) {
		double scale = std::max(std::floor(std::sqrt(affordable) * SCALE_STEPS) / SCALE_STEPS, MIN_RESOLUTION);
		request.size = {std::max(round_to_int(scale * ui.screen.width), 1),
		                std::max(round_to_int(scale * ui.screen.height), 1)};
	}

	gpu_wait(gpu_submit()); // the last frame may still be waiting for the screen, which is no cost of this one
	double started = seconds_now();
	request.max_samples = samples;
	fade_sky(*session.renderer, request.seconds);
	bool whole = render_view(session, subject.scene, request);
	gpu_wait(gpu_submit());
	if (moving)
		pacer.costs[pacer.frames % pacer.costs.size()] =
		    (seconds_now() - started) / request.size.width / request.size.height / samples;
	trace_cpu("render", started);

	pacer.partial = !whole || request.size != ui.screen || request.samples < settings.samples ||
	                (needs_motion(settings) && request.previous != request.camera);
	pacer.drawn = subject;
	pacer.request = request;
	pacer.drawn_at = ui.clock;
	pacer.frames++;
}
