// The window: GLFW's events in, frames out. It sleeps whenever nothing changes.
#include "cmd_session.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <cstring>

constexpr size_t FRAMES_GRAPHED = 120;
constexpr double BACKGROUND_POLL_SECONDS = 0.004, FILE_POLL_SECONDS = 0.2;

// GLFW's callbacks carry no typed context, and there is only one window.
static struct Window {
	GLFWwindow *handle;
	Session *session;
	std::string last_error;
	std::string place; // of the key whose character is about to arrive
	vec2s cursor;
	bool exposed;  // something happened that the screen does not show yet
	Size size;     // the `window` setting, as last obeyed
	Size measured; // the same, as it really is: in pixels over the screen's scale
	Box windowed;  // to return to from fullscreen
} window;

static std::string named_key(int key)
{
	constexpr int NAMED_RUN = GLFW_KEY_END - GLFW_KEY_ESCAPE + 1; // KEY_NAMES starts in GLFW's order
	static const Words names = split(KEY_NAMES);
	if (key >= GLFW_KEY_ESCAPE && key <= GLFW_KEY_END)
		return names[key - GLFW_KEY_ESCAPE];
	if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12)
		return names[NAMED_RUN + 1 + key - GLFW_KEY_F1];
	return key == GLFW_KEY_KP_ENTER ? "enter" : "";
}

static void take(const std::function<void(Interface &ui, Document &document)> &input)
{
	feed(*window.session, input);
	window.exposed = true;
}

static void press(const Keystroke &key)
{
	take([&](Interface &ui, Document &document) { press_key(ui, document, key); });
}

static void on_key(GLFWwindow *, int key, int scancode, int action, int mods)
{
	bool has_letter = key > GLFW_KEY_SPACE && key <= GLFW_KEY_GRAVE_ACCENT;
	window.place = has_letter ? lowercase(std::string{static_cast<char>(key)}) : "";
	if (action == GLFW_RELEASE)
		return release_key(window.session->ui.pilot, std::exchange(window.place, ""));
	Modifiers modifiers = {(mods & GLFW_MOD_CONTROL) != 0, (mods & GLFW_MOD_ALT) != 0, (mods & GLFW_MOD_SHIFT) != 0};
	std::string name = named_key(key);
	if (name.empty() && (modifiers.ctrl || modifiers.alt)) { // these type no character
		const char *printed = glfwGetKeyName(key, scancode);
		name = printed && strlen(printed) == 1 ? printed : window.place;
	}
	if (!name.empty())
		press({key_name(modifiers, name)});
}

static void on_character(GLFWwindow *, unsigned code)
{
	press({code == ' ' ? "space" : Path(std::u32string(1, code)).string(), window.place});
}

static void on_cursor(GLFWwindow *, double x, double y)
{
	Interface &ui = window.session->ui;
	Size size = {};
	glfwGetWindowSize(window.handle, &size.width, &size.height);
	window.cursor =
	    make_vec2(x * ui.screen.width / std::max(size.width, 1), y * ui.screen.height / std::max(size.height, 1));
	window.exposed |= move_mouse(ui, window.session->document, window.cursor);
	if (ui.drag && ui.drag->on_row)
		take([](Interface &same, Document &document) { drag_row(same, document, window.cursor); });
}

static void on_button(GLFWwindow *, int button, int action, int)
{
	if (button == GLFW_MOUSE_BUTTON_LEFT && action == GLFW_PRESS)
		take([](Interface &ui, Document &document) { press_mouse(ui, document, window.cursor); });
	else if (button == GLFW_MOUSE_BUTTON_LEFT)
		take([](Interface &ui, Document &document) { release_mouse(ui, document, window.cursor); });
}

static void on_drop(GLFWwindow *, int count, const char **paths)
{
	for (const char *path : std::span(paths, count))
		take([&](Interface &ui, Document &document) { drop_file(ui, document, path); });
}

static void on_close(GLFWwindow *)
{
	glfwSetWindowShouldClose(window.handle, GLFW_FALSE);
	take(request_quit);
}

static void listen()
{
	glfwSetKeyCallback(window.handle, on_key);
	glfwSetCharCallback(window.handle, on_character);
	glfwSetMouseButtonCallback(window.handle, on_button);
	glfwSetCursorPosCallback(window.handle, on_cursor);
	glfwSetScrollCallback(window.handle, [](GLFWwindow *, double, double up) {
		take([&](Interface &ui, Document &document) { turn_wheel(ui, document, window.cursor, up); });
	});
	glfwSetDropCallback(window.handle, on_drop);
	glfwSetWindowCloseCallback(window.handle, on_close);
	glfwSetWindowRefreshCallback(window.handle, [](GLFWwindow *) { window.exposed = true; });
}

static Error open_window(GpuRequest request)
{
	const Settings &settings = window.session->document.scene.settings;
	Size size = settings.window.width ? settings.window : settings.size;
	if (const GLFWvidmode *mode = glfwGetPrimaryMonitor() ? glfwGetVideoMode(glfwGetPrimaryMonitor()) : nullptr) {
		double fit =
		    std::min({1.0, 1.0 * mode->width / size.width, 1.0 * mode->height / size.height}); // a poster's size, say
		size = {std::max(nearest_int(fit * size.width), 1), std::max(nearest_int(fit * size.height), 1)};
	}
	glfwWindowHint(GLFW_CLIENT_API, request.backend == BACKEND_GL ? GLFW_OPENGL_API : GLFW_NO_API);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 4);
	glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
	glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, request.debug);
	glfwWindowHint(GLFW_DEPTH_BITS, 0);
	glfwWindowHint(GLFW_STENCIL_BITS, 0);
	glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
	request.window = window.handle = glfwCreateWindow(size.width, size.height, "isco", nullptr, nullptr);
	if (!window.handle)
		return {"cannot open a window: " + window.last_error};
	Error error = gpu_start(request);
	if (error)
		glfwDestroyWindow(window.handle);
	window.size = settings.window;
	return error;
}

static void obey_settings(const Settings &settings)
{
	Box &box = window.windowed;
	GLFWmonitor *monitor = glfwGetPrimaryMonitor();
	bool is_fullscreen = glfwGetWindowMonitor(window.handle) != nullptr;
	if (settings.fullscreen && !is_fullscreen && monitor) {
		const GLFWvidmode *mode = glfwGetVideoMode(monitor);
		glfwGetWindowPos(window.handle, &box.x, &box.y);
		glfwGetWindowSize(window.handle, &box.width, &box.height);
		glfwSetWindowMonitor(window.handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
	} else if (!settings.fullscreen && is_fullscreen) {
		glfwSetWindowMonitor(window.handle, nullptr, box.x, box.y, box.width, box.height, GLFW_DONT_CARE);
	} else if (!is_fullscreen && std::exchange(window.size, settings.window) != settings.window &&
	           settings.window.width) {
		glfwGetWindowSize(window.handle, &box.width, &box.height); // in whatever units this platform has
		glfwSetWindowSize(window.handle, box.width * settings.window.width / std::max(window.measured.width, 1),
		                  box.height * settings.window.height / std::max(window.measured.height, 1));
	}
}

// A resize is only noticed here, between frames. False if there are no pixels to draw.
static bool measure_screen(Interface &ui, Settings &settings)
{
	Size size = {};
	float scale = 1;
	glfwGetFramebufferSize(window.handle, &size.width, &size.height);
	glfwGetWindowContentScale(window.handle, &scale, nullptr);
	if (area(size) == 0 || glfwGetWindowAttrib(window.handle, GLFW_ICONIFIED))
		return false;
	window.exposed |= size != ui.screen || scale != ui.screen_scale;
	ui.screen = {std::min(size.width, gpu_info().max_side), std::min(size.height, gpu_info().max_side)};
	ui.screen_scale = scale;
	Size measured = {std::max(nearest_int(size.width / ui.screen_scale), 1),
	                 std::max(nearest_int(size.height / ui.screen_scale), 1)};
	if (!glfwGetWindowMonitor(window.handle) && window.measured.width && measured != window.measured)
		settings.window = window.size = measured;
	window.measured = measured;
	return true;
}

static void draw(Session &session, Pacer &pacer, double started)
{
	const Settings &settings = session.document.scene.settings;
	std::deque<double> &frame_seconds = session.ui.readings.frame_seconds;
	pace_frame(pacer, session);
	Texture screen = add_overlay(session, pacer.drawn.scene, pacer.shot);
	end_timed_frame();
	gpu_present(screen, settings.vsync);
	trace_cpu("frame", started);
	if (settings.frame_cap > 0)
		std::this_thread::sleep_for(std::chrono::duration<double>(started + 1.0 / settings.frame_cap - seconds_now()));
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
		obey_settings(settings);
		bool visible = measure_screen(ui, settings), was_exporting = !session.exports.empty();
		bool working = step_background(session, false);
		window.exposed |=
		    was_exporting || is_moving(ui.pilot) || std::exchange(notes_shown, ui.notes.size()) != ui.notes.size();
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

int run_window(const Options &options, const Opened &opened)
{
	Session session = open_session(options, opened);
	window.session = &session;
	session.ui.windowed = true;
	glfwSetErrorCallback([](int, const char *why) { window.last_error = why; });
	if (!glfwInit())
		die("cannot open a window (" + window.last_error + "); -o PATH renders with no display");
	start_backend(options, opened.scene.settings.backend, open_window);
	check(use_lut(*session.renderer, opened.scene.settings.lut));
	measure_screen(session.ui, session.document.scene.settings);
	play_keys(session);
	listen();
	run_frames(session);
	glfwHideWindow(window.handle); // an export may have some way to go
	close_session(session);
	glfwTerminate();
	window.session = nullptr;
	return EXIT_SUCCESS;
}
