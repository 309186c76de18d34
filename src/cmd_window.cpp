// The GLFW window: opening and sizing it, passing its events to the interface, and the main loop, which sleeps
// whenever nothing changes.
#include "cmd_session.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <clocale>
#include <mutex>
#include <thread>

constexpr size_t FRAMES_GRAPHED = 120;
constexpr double BUSY_POLL_SECONDS = 0.004; // while something goes on in the background
constexpr double FILE_POLL_SECONDS = 0.2;

// It is global because GLFW's callbacks take no typed context, and there is only one.
static struct {
	GLFWwindow *handle;
	Session *session;
	std::string last_error; // GLFW's last message
	bool key_is_repeat;     // the last key event's, for the character event that follows it
	vec2s cursor;           // in screen pixels
	Size applied_size;      // the `window` setting, when it was last applied
	Size measured_size;     // the real size in the setting's units: pixels divided by the desktop's scale
	Box windowed_box;       // the position and size to return to from fullscreen
} window;

// Rescuing edits

struct UnsavedScene {
	std::string name;
	Scene scene;
};

// A copy of the unsaved scenes, since a signal or a fatal error may come on another thread in the middle of an edit.
static std::mutex unsaved_mutex;
static std::vector<UnsavedScene> unsaved;

static std::vector<UnsavedScene> replace_unsaved(std::vector<UnsavedScene> scenes)
{
	const std::scoped_lock lock(unsaved_mutex);
	unsaved.swap(scenes);
	return scenes;
}

static void copy_unsaved(const Ui &ui)
{
	std::vector<UnsavedScene> scenes;
	for (const auto &[source, document] : ui.unsaved_documents)
		scenes.push_back({scene_name(document), document.scene});
	if (has_unsaved_edits(ui.document))
		scenes.push_back({scene_name(ui.document), ui.document.scene});
	replace_unsaved(std::move(scenes));
}

void rescue_edits()
{
	for (const auto &[name, scene] : replace_unsaved({})) {
		Path path;
		Error error = create_unique_file("", "isco-rescued-", "scene", path);
		if (!error)
			error = write_file(path, saved_scene_text("", {path}, {}, scene));
		warn(error ? error.why : "the unsaved edits to " + name + " are in " + path.string());
	}
}

// Opening and sizing

// GLFW 3.3 is built for one platform, which its version string names. GLFW 3.4 names all that it supports, and has
// glfwGetPlatform instead. A binary that was built with 3.3 may be run with 3.4, so there the function is weak.
#if GLFW_VERSION_MINOR < 4
extern "C" [[gnu::weak]] int glfwGetPlatform();
constexpr int GLFW_PLATFORM_WAYLAND = 0x00060003;
#endif

static bool is_on_wayland()
{
#if GLFW_VERSION_MINOR < 4
	if (!glfwGetPlatform)
		return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
#endif
	return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
}

// Shrinks a size until it fits the monitor with its decorations. Wayland gives a monitor's size in pixels, but a
// window's before the scale.
static Size fit_to_monitor(Size size, Size decorations)
{
	GLFWmonitor *monitor = glfwGetPrimaryMonitor();
	Size room = {};
	float scale = 1;
	if (monitor)
		glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
	if (monitor && is_on_wayland())
		glfwGetMonitorContentScale(monitor, &scale, nullptr);
	if (area(room) == 0)
		return size;
	const double fit = std::min({1.0, (1.0 * room.width / scale - decorations.width) / size.width,
	                             (1.0 * room.height / scale - decorations.height) / size.height});
	return {std::max(round_to_int(fit * size.width), 1), std::max(round_to_int(fit * size.height), 1)};
}

// Only an open window knows its scaled size and its decorations.
static void refit_window()
{
	Size size = {};
	int left = 0, top = 0, right = 0, bottom = 0;
	glfwGetWindowSize(window.handle, &size.width, &size.height);
	glfwGetWindowFrameSize(window.handle, &left, &top, &right, &bottom);
	const Size fitted = fit_to_monitor(size, {left + right, top + bottom});
	if (fitted != size)
		glfwSetWindowSize(window.handle, fitted.width, fitted.height);
}

// The context hints stay set, for the shared contexts of the shader compiler's threads.
static Error open_window(const GpuRequest &wanted)
{
	const Settings &settings = window.session->ui.document.scene.settings;
	const Size size = fit_to_monitor(settings.window.width ? settings.window : settings.size, {});
	if (window.handle) // left by a backend that failed
		glfwDestroyWindow(window.handle);
	glfwDefaultWindowHints();
	glfwWindowHint(GLFW_CLIENT_API, wanted.backend == BACKEND_GL ? GLFW_OPENGL_API : GLFW_NO_API);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 4);
	glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
	glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, wanted.debug);
	glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
	glfwWindowHint(GLFW_DEPTH_BITS, 0);
	glfwWindowHint(GLFW_STENCIL_BITS, 0);
	glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
	window.handle = glfwCreateWindow(size.width, size.height, "isco", nullptr, nullptr);
	if (!window.handle)
		return {"cannot open a window: " + window.last_error};
	setlocale(LC_NUMERIC, "C"); // the desktop's decoration library may have changed it
	refit_window();
	window.applied_size = settings.window;
	GpuRequest request = wanted;
	request.window = window.handle;
	return gpu_start(request);
}

static void apply_window_settings(const Settings &settings)
{
	Box &box = window.windowed_box;
	GLFWmonitor *monitor = glfwGetPrimaryMonitor();
	const bool is_fullscreen = glfwGetWindowMonitor(window.handle) != nullptr;
	if (settings.fullscreen && !is_fullscreen && monitor) {
		const GLFWvidmode *mode = glfwGetVideoMode(monitor);
		glfwGetWindowPos(window.handle, &box.x, &box.y);
		glfwGetWindowSize(window.handle, &box.width, &box.height);
		glfwSetWindowMonitor(window.handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
	} else if (!settings.fullscreen && is_fullscreen) {
		glfwSetWindowMonitor(window.handle, nullptr, box.x, box.y, box.width, box.height, GLFW_DONT_CARE);
	} else if (!is_fullscreen && settings.window != window.applied_size && settings.window.width) {
		Size size = {}; // in this platform's units
		glfwGetWindowSize(window.handle, &size.width, &size.height);
		glfwSetWindowSize(window.handle, size.width * settings.window.width / std::max(window.measured_size.width, 1),
		                  size.height * settings.window.height / std::max(window.measured_size.height, 1));
		window.applied_size = settings.window;
	}
}

// Notices a resize, and records it in the `window` setting. Returns false if there are no pixels to draw.
static bool measure_window(Ui &ui)
{
	Size size = {};
	float scale = 1;
	glfwGetFramebufferSize(window.handle, &size.width, &size.height);
	glfwGetWindowContentScale(window.handle, &scale, nullptr);
	if (area(size) == 0 || glfwGetWindowAttrib(window.handle, GLFW_ICONIFIED))
		return false;
	ui.needs_redraw |= size != ui.screen || scale != ui.screen_scale;
	ui.screen = {std::min(size.width, gpu_info().max_side), std::min(size.height, gpu_info().max_side)};
	ui.screen_scale = scale;
	const Size measured = {std::max(round_to_int(size.width / ui.screen_scale), 1),
	                       std::max(round_to_int(size.height / ui.screen_scale), 1)};
	if (!glfwGetWindowMonitor(window.handle) && window.measured_size.width && measured != window.measured_size) {
		ui.document.scene.settings.window = measured;
		window.applied_size = measured;
	}
	window.measured_size = measured;
	return true;
}

// Events

static void send_window_key(const std::string &name, const std::string &physical = "")
{
	send_key(*window.session, {name, physical, window.key_is_repeat});
}

// Returns nothing for a key that types a character. NAVIGATION_KEY_NAMES is in the order of GLFW's key codes.
static std::string special_key_name(int key)
{
	if (key >= GLFW_KEY_ESCAPE && key <= GLFW_KEY_END)
		return split(NAVIGATION_KEY_NAMES)[key - GLFW_KEY_ESCAPE];
	if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12)
		return format("f%d", key - GLFW_KEY_F1 + 1);
	return key == GLFW_KEY_KP_ENTER ? "enter" : "";
}

// Returns what the key types on a US keyboard, which names the physical key. GLFW's codes for these keys are ASCII.
static std::string us_character(int key)
{
	return key > GLFW_KEY_SPACE && key <= GLFW_KEY_GRAVE_ACCENT ? lowercase(std::string{static_cast<char>(key)}) : "";
}

// Returns what the key types in the user's keyboard layout.
static std::string layout_character(int key, int scancode)
{
	const char *character = glfwGetKeyName(key, scancode);
	return character ? lowercase(character) : "";
}

// A character event may come long after its key, or never. So keys that act by their position are sent from the key
// event: the camera's movement keys, and the letters and punctuation of a non-Latin layout.
static void send_physical_key(const std::string &physical, const std::string &character, bool shift)
{
	constexpr std::string_view PLAIN = ",.[]", SHIFTED = "<>{}";
	const size_t index = PLAIN.find(physical);
	const bool is_punctuation = index != std::string_view::npos, types_ascii = character.size() == 1;
	if (!types_ascii && (is_letter(physical[0]) || is_punctuation)) {
		const std::string shifted = is_punctuation ? std::string{SHIFTED[index]} : uppercase(physical);
		send_window_key(shift ? shifted : physical, physical);
	} else if (!find_binding({shift ? uppercase(character) : character}) && find_binding({"", physical})) {
		send_window_key("", physical);
	}
}

// Command counts as ctrl, as Mac users expect.
static void on_key(GLFWwindow *, int key, int scancode, int action, int mods)
{
	Ui &ui = window.session->ui;
	const std::string physical = us_character(key), special = special_key_name(key);
	window.key_is_repeat = action == GLFW_REPEAT;
	if (action == GLFW_RELEASE)
		return release_key(ui, physical);
	const bool ctrl = mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER), alt = mods & GLFW_MOD_ALT;
	const bool shift = mods & GLFW_MOD_SHIFT, caps_lock = mods & GLFW_MOD_CAPS_LOCK;
	const std::string character = layout_character(key, scancode);
	for (int letter = GLFW_KEY_A; letter <= GLFW_KEY_Z; letter++) // the layout may have changed
		ui.key_labels[us_character(letter)] = layout_character(letter, 0);
	if (!special.empty())
		send_window_key(key_name(ctrl, alt, shift, special));
	else if (!physical.empty() && (ctrl || alt)) // no character event follows these
		send_window_key(key_name(ctrl, alt, shift, character.size() == 1 ? character : physical));
	else if (!physical.empty() && !is_typing(ui))
		send_physical_key(physical, character, shift != caps_lock);
}

// std::filesystem::path converts the code point to UTF-8.
static void on_character(GLFWwindow *, unsigned code_point)
{
	send_window_key(code_point == ' ' ? "space" : std::filesystem::path(std::u32string(1, code_point)).string());
}

static void on_cursor(GLFWwindow *, double x, double y)
{
	Ui &ui = window.session->ui;
	Size size = {};
	glfwGetWindowSize(window.handle, &size.width, &size.height);
	window.cursor =
	    make_vec2(x * ui.screen.width / std::max(size.width, 1), y * ui.screen.height / std::max(size.height, 1));
	move_mouse(ui, window.cursor);
}

static void on_button(GLFWwindow *, int button, int action, int)
{
	if (button == GLFW_MOUSE_BUTTON_LEFT && action == GLFW_PRESS)
		press_mouse(window.session->ui, window.cursor);
	else if (button == GLFW_MOUSE_BUTTON_LEFT)
		release_mouse(window.session->ui, window.cursor);
}

static void on_scroll(GLFWwindow *, double, double notches)
{
	turn_wheel(window.session->ui, window.cursor, notches);
}

static void on_drop(GLFWwindow *, int count, const char **paths)
{
	for (const char *path : std::span(paths, count))
		drop_file(window.session->ui, path);
}

static void on_close(GLFWwindow *)
{
	glfwSetWindowShouldClose(window.handle, GLFW_FALSE);
	request_quit(window.session->ui);
}

static void on_refresh(GLFWwindow *)
{
	window.session->ui.needs_redraw = true;
}

static void on_error(int, const char *why)
{
	window.last_error = why;
}

static void set_callbacks()
{
	glfwSetInputMode(window.handle, GLFW_LOCK_KEY_MODS, GLFW_TRUE);
	glfwSetKeyCallback(window.handle, on_key);
	glfwSetCharCallback(window.handle, on_character);
	glfwSetCursorPosCallback(window.handle, on_cursor);
	glfwSetMouseButtonCallback(window.handle, on_button);
	glfwSetScrollCallback(window.handle, on_scroll);
	glfwSetDropCallback(window.handle, on_drop);
	glfwSetWindowCloseCallback(window.handle, on_close);
	glfwSetWindowRefreshCallback(window.handle, on_refresh);
}

// The main loop

// Returns frames per second, or 0 for no limit. On Wayland vsync would block a hidden window for ever, and frames
// cannot tear, so a limit at the refresh rate replaces it.
static int frame_rate_limit(const Settings &settings)
{
	GLFWmonitor *monitor = glfwGetPrimaryMonitor();
	if (!monitor || !settings.vsync || !is_on_wayland())
		return settings.frame_cap;
	const int refresh = glfwGetVideoMode(monitor)->refreshRate;
	return refresh > 0 && (settings.frame_cap == 0 || refresh < settings.frame_cap) ? refresh : settings.frame_cap;
}

static void draw_frame(Ui &ui, double started)
{
	const Settings &settings = ui.document.scene.settings;
	const Texture screen = render_window_frame(ui);
	end_timed_frame();
	ui.needs_redraw = !gpu_present(screen, settings.vsync && !is_on_wayland());
	trace_cpu(ui.compiling ? "frame while compiling" : "frame", started);
	if (const int limit = frame_rate_limit(settings); limit > 0)
		std::this_thread::sleep_for(std::chrono::duration<double>(started + 1.0 / limit - seconds_now()));
	ui.frame_seconds.push_front(seconds_now() - started);
	if (ui.frame_seconds.size() > FRAMES_GRAPHED)
		ui.frame_seconds.pop_back();
}

// Returns true while there is more to do.
static bool do_background_work(Session &session)
{
	Ui &ui = session.ui;
	const std::string progress = ui.progress;
	const bool writing = step_file_jobs(session, false);
	const bool loading = step_sky_loading(ui);
	const bool prefetching = !loading && prefetch_shaders(ui);
	ui.needs_redraw |= ui.progress != progress && glfwGetWindowAttrib(window.handle, GLFW_FOCUSED);
	return writing || loading || prefetching || ui.compiling;
}

static void run_main_loop(Session &session)
{
	Ui &ui = session.ui;
	double last_time = seconds_now(), next_file_poll = 0;
	while (!ui.quit) {
		const double now = seconds_now();
		advance_clock(ui, now - last_time);
		last_time = now;
		if (now >= next_file_poll) {
			poll_files(ui);
			next_file_poll = now + FILE_POLL_SECONDS / 2;
		}
		copy_unsaved(ui);
		apply_window_settings(ui.document.scene.settings);
		const bool visible = measure_window(ui);
		const bool busy = do_background_work(session);
		if (visible && needs_frame(ui))
			draw_frame(ui, now);
		else if (busy)
			gpu_submit();

		const bool animating = ui.playing || is_moving(ui.controller);
		if (visible && needs_frame(ui))
			glfwPollEvents();
		else
			glfwWaitEventsTimeout(busy || ui.compiling || animating ? BUSY_POLL_SECONDS : FILE_POLL_SECONDS);
		if (!animating) { // advance_clock must not count the sleep, or a move that began with this event would jump
			const double woken = seconds_now();
			ui.clock += woken - last_time;
			last_time = woken;
		}
	}
}

int run_window(const Options &options, const LoadedScene &opened)
{
	Session session = {options, make_ui(opened)};
	Ui &ui = session.ui;
	window.session = &session;
	ui.windowed = true;
	before_dying(rescue_edits);
	glfwSetErrorCallback(on_error);
	if (!glfwInit())
		die("cannot open a window (" + window.last_error + "); -o PATH renders with no display");
	start_backend(options, opened.scene.settings.backend, open_window);
	check(use_lut(*ui.renderer, opened.scene.settings.lut));
	measure_window(ui);
	play_keys(session);
	if (gpu_info().software && !names_setting(options, "backend"))
		notify(ui, NO_GPU);
	set_callbacks();
	run_main_loop(session);
	replace_unsaved({});           // the user has answered for each of them
	glfwHideWindow(window.handle); // an export may have some way to go
	close_session(session);
	glfwTerminate();
	return EXIT_SUCCESS;
}
