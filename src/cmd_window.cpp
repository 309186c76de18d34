// The window's loop: events in, frames out. It sleeps whenever nothing changes.
#include "cmd_window.h"

constexpr size_t FRAMES_GRAPHED = 120;
constexpr double BACKGROUND_POLL_SECONDS = 0.004, FILE_POLL_SECONDS = 0.2;

Window window;

// A copy, since the end may come on another thread, in the middle of an edit.
static std::mutex at_risk_guard;
static std::vector<Unsaved> at_risk;

static std::vector<Unsaved> exchange_at_risk(std::vector<Unsaved> scenes)
{
	std::scoped_lock lock(at_risk_guard);
	return std::exchange(at_risk, std::move(scenes));
}

void rescue_edits()
{
	std::ranges::for_each(exchange_at_risk({}), rescue);
}

// Under Wayland a hidden window would wait for the screen for ever, and no frame can tear: so the clock paces it.
static int frames_a_second(const Settings &settings)
{
	GLFWmonitor *monitor = glfwGetPrimaryMonitor();
	const int refresh = monitor && settings.vsync && is_on_wayland() ? glfwGetVideoMode(monitor)->refreshRate : 0;
	return settings.frame_cap > 0 && refresh > 0 ? std::min(settings.frame_cap, refresh)
	                                             : std::max(settings.frame_cap, refresh);
}

static void draw(Session &session, Pacer &pacer, double started)
{
	const Settings &settings = session.document.scene.settings;
	std::deque<double> &frame_seconds = session.ui.readings.frame_seconds;
	pace_frame(pacer, session);
	Texture screen = add_overlay(session, pacer.drawn.scene, pacer.request);
	end_timed_frame();
	window.exposed |= !gpu_present(screen, settings.vsync && !is_on_wayland());
	trace_cpu("frame", started);
	if (int most = frames_a_second(settings); most > 0)
		std::this_thread::sleep_for(std::chrono::duration<double>(started + 1.0 / most - seconds_now()));
	frame_seconds.push_back(seconds_now() - started);
	if (frame_seconds.size() > FRAMES_GRAPHED)
		frame_seconds.pop_front();
}

static void wait_for_events(const Interface &ui, bool animated, bool working)
{
	double timeout = working || is_moving(ui.pilot) ? BACKGROUND_POLL_SECONDS : FILE_POLL_SECONDS;
	for (const Note &note : ui.notes)
		timeout = std::min(timeout, note.until - ui.clock);
	if (animated)
		glfwPollEvents();
	else
		glfwWaitEventsTimeout(std::max(timeout, 1e-3));
}

static void run_frames(Session &session)
{
	Interface &ui = session.ui;
	Settings &settings = session.document.scene.settings;
	Pacer pacer = {};
	size_t notes_shown = 0;
	for (double last = seconds_now(), next_poll = 0; !ui.quit;) {
		double started = seconds_now();
		run_clock(ui, session.document, started - std::exchange(last, started));
		if (started >= next_poll) {
			window.exposed |= follow_files(session);
			next_poll = started + FILE_POLL_SECONDS / 2;
		}
		exchange_at_risk(unsaved_scenes(ui, session.document));
		obey_settings(settings);
		bool visible = measure_screen(ui, settings);
		const std::string progress = ui.readings.progress;
		bool working = step_background(session, false);
		window.exposed |= (progress != ui.readings.progress && glfwGetWindowAttrib(window.handle, GLFW_FOCUSED)) ||
		                  is_moving(ui.pilot) || std::exchange(notes_shown, ui.notes.size()) != ui.notes.size();
		if (visible && (std::exchange(window.exposed, false) || wants_frame(pacer, session)))
			draw(session, pacer, started);
		else if (working)
			gpu_submit();

		window.exposed |= is_charting(session);
		bool was_still = !ui.playing && !is_moving(ui.pilot);
		wait_for_events(ui, visible && (!was_still || window.exposed || wants_frame(pacer, session)), working);
		if (was_still) { // what has just begun was not going on all through the sleep
			double woken = seconds_now();
			ui.clock += woken - std::exchange(last, woken);
		}
	}
}

int run_window(const Options &options, const LoadedScene &opened)
{
	Session session = open_session(options, opened);
	window.session = &session;
	session.ui.windowed = true;
	before_dying(rescue_edits);
	glfwSetErrorCallback([](int, const char *why) { window.last_error = why; });
	if (!glfwInit())
		die("cannot open a window (" + window.last_error + "); -o PATH renders with no display");
	start_backend(options, opened.scene.settings.backend, open_window);
	check(use_lut(*session.renderer, opened.scene.settings.lut));
	measure_screen(session.ui, session.document.scene.settings);
	play_keys(session);
	if (gpu_info().software && !names_setting(options, "backend"))
		note(session.ui, NO_GPU);
	listen_to_window();
	run_frames(session);
	exchange_at_risk({});          // they have been asked about
	glfwHideWindow(window.handle); // an export may have some way to go
	close_session(session);
	glfwTerminate();
	return EXIT_SUCCESS;
}
