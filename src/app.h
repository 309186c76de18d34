// The running program: a scene, and all that the keys and the overlay keep beside it. It knows of no window, so
// --keys drives exactly what a keyboard does.
#pragma once

#include "editor.h"
#include "export.h"
#include "options.h"
#include "pilot.h"
#include "profile.h"

#include <list>
#include <set>

struct Note {
	std::string text;
	bool is_error;
	double until;
};

// What one workspace remembers.
struct Desk {
	std::set<int> open; // panels, by their place in it
	int panel, row;     // the cursor; row 0 is the panel's title
};

struct Drag {
	vec2s from, last;
	int axis; // of the gizmo, or -1 for the camera
	bool moved;
	Revision before;
};

// Where the overlay last put things, for the mouse.
struct Layout {
	Box tabs, rows;
	int first_row, row_height;
};

struct App {
	Options options;
	Scene scene, saved;
	Settings initial; // what the camera resets to
	Path file;        // empty until the first save, if none was named
	Editor editor;
	Pilot pilot;
	double clock, unspent; // seconds; the second is less than a tick
	bool windowed, playing, quit, failed;

	std::array<Desk, WORKSPACE_COUNT> desks = {{{{0}}, {{0, 1}}, {{0}}}};
	std::optional<std::string> typing;
	std::optional<Drag> drag;
	std::optional<vec2s> probe; // as parts of the picture's width and height
	std::deque<Note> notes;
	bool helping, asking_to_quit;
	Size screen;
	double screen_scale = 1;
	Layout layout;

	Renderer renderer;
	Canvas canvas;
	Texture screen_picture;
	std::set<std::string> bad_files; // which stepping through a folder passes over
	std::list<Export> exports;       // only the first is worked on
	Writer screenshots;
	std::string last_written;
	Profile profile;
	Scene profiled;
	std::deque<double> frame_seconds;
};

void start_app(App &app, const Scene &scene);
void stop_app(App &app);

// Starts a backend through `start`, and falls back to OpenGL if that is allowed.
void start_backend(const App &app, const std::function<Error(const GpuRequest &)> &start);
void need_gpu(App &app); // a headless one, unless there is one already

void note(App &app, const std::string &text);
bool complain(App &app, const Error &error); // true if there was one

// Follows up a change to the scene: refuses it if it names a bad file, and otherwise keeps the cameras legal.
void check_edit(App &app, const Revision &before);

void run_clock(App &app, double seconds);
bool step_background(App &app, bool may_wait); // skies and exports; true while there is more to do
Scene visible_scene(const App &app);
bool shows_overlay(const App &app);

void save(App &app);
void export_all(App &app);
void request_quit(App &app);
