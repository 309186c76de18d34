// Keys, the mouse, editing and undo. It knows of no window, so --keys drives exactly what a keyboard does, and it
// draws nothing: the overlay is a list of shapes.
#pragma once

#include "render.h"

#include <deque>
#include <map>
#include <set>

// The document: what is being edited.
struct Revision {
	Scene scene;
	int selected = -1;  // a sphere
	bool has_viewpoint; // which is then put back too
};

// How a scene was opened. With neither, it is the default one.
struct Origin {
	Path file;
	std::string demo;
	bool operator==(const Origin &) const = default;
};

struct Document {
	Scene scene;
	int selected = -1;
	Revision committed; // as the last whole edit left it
	std::deque<Revision> past, future;
	Scene saved;
	Settings initial;      // what the camera resets to
	SceneFile file;        // as it was last read or written; empty until the first save, if none was named
	SceneLayer under_file; // the demo
	SceneLayer flags;      // which hold for the next scene too
	Origin origin;
	MaterialLibrary library;
	FileStamp library_stamp;
	int last_id;                     // of a sphere
	std::set<std::string> bad_files; // which stepping through a folder passes over
};

Document open_document(const LoadedScene &opened);
Scene scene_now(const Document &document); // with its keyframes applied

// Keystrokes, and the table in config.h that gives them their meanings.

// clang-format off
enum class Action {
	SET, NEXT, PREVIOUS, EFFECT,
	HELP, HIDE, CANCEL, QUIT, SAVE, UNDO, REDO, EXPORT, FILM, SCREENSHOT, PLAY, PROBE, SLIDE, DEMO,
	ROW, PANEL, ADJUST, TYPE, RESET,
	MOVE, HOME, AXIS_VIEW, KEYFRAME, UNKEY, SEEK,
	ADD, DUPLICATE, DELETE, SELECT, MATERIAL, AXIS, NUDGE, BEHIND,
};
// clang-format on

struct KeyBinding {
	const char *key;
	Action action;
	const char *argument, *help;
};

struct Keystroke {
	std::string name;  // the character typed, or a key's name, after its modifiers
	std::string place; // the letter that the key has on a US keyboard, if any
	bool repeated;     // by being held down
};

constexpr const char *KEY_NAMES =
    "escape enter tab backspace insert delete right left down up pageup pagedown home end "
    "space f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12";

struct Modifiers {
	bool ctrl, alt, shift;
};

std::string key_name(Modifiers modifiers, const std::string &key);
Error parse_keys(std::string_view text, std::vector<Keystroke> &keys);

// What was typed comes first; only a key that means nothing else moves the camera. Null if neither is bound.
const KeyBinding *binding_for(const Keystroke &key);
std::string key_for(Action action); // the first that is bound to it, for hints

// The pilot moves a camera, by orbiting or by flying, in fixed steps so that it goes the same way at any frame rate.
enum Move { AHEAD, BACK, RIGHT, LEFT, RISE, SINK, LOOK_RIGHT, LOOK_LEFT, LOOK_UP, LOOK_DOWN, MOVE_COUNT };

struct CameraController {
	std::array<bool, MOVE_COUNT> held;
	std::array<int, MOVE_COUNT> ticks_owed; // a tap too brief for any frame to see still moves
	vec3s velocity;                         // in distances from the hole, each second
	vec2s look;                             // degrees of mouse look, right and up, still to turn
	double stride;                          // the head bob's phase
};

bool is_moving(const CameraController &pilot);
void settle_camera(CameraController pilot, Settings &settings,
                   ActiveCamera rig); // to where it would stop if every key were let go
double head_bob(const CameraController &pilot, const Settings &settings); // degrees of pitch

// The interface: all that the keys and the overlay keep beside the document.
struct Note {
	std::string text;
	bool is_error;
	double until;
};

// What one workspace remembers.
struct Menu {
	std::set<int> open; // panels, by their place in it
	int panel, row;     // the cursor; row 0 is the panel's title
};

struct Drag {
	vec2s from, last;
	int axis;           // of the gizmo, or -1
	bool on_row, moved; // with neither that nor an axis, it turns the camera
};

// Where the overlay last put things, for the mouse.
struct Layout {
	Box tabs, rows;
	int line_height;
	std::vector<size_t> row_on_line;
};

struct Chart {
	std::string title;
	std::vector<double> x, y;     // the second is shorter while it is being worked out
	Interval span;                // of x
	bool logarithmic;             // on both axes
	std::optional<double> marker; // the x of the picture
};

// What the overlay says of the picture beneath it, and of the work behind that.
struct Readings {
	Legend legend;
	Pick under_crosshair;
	float4 radiance_there;
	std::optional<Chart> chart;
	std::vector<LightPath> paths; // the fan, then the crosshair's
	std::string backend, device;  // empty while there is no GPU
	Size rendered;
	size_t gpu_bytes;
	std::vector<PassTime> passes;
	std::deque<double> frame_seconds;
	std::string progress; // of an export
};

// What it cannot do itself, since that needs the renderer.
struct Requests {
	bool export_all, film, stop_film, screenshot;
	std::optional<vec2s> select_at;
};

enum class Question { NONE, SAVE_FIRST, WHICH_SCENE };

struct Interface {
	CameraController pilot;
	double clock, unspent; // seconds; the second is less than a tick
	bool windowed, playing, helping, filming, quit;
	Question question;
	bool failed; // to write a file
	std::array<Menu, WORKSPACE_COUNT> menus = {{{{0}}, {{0, 1}}, {{0}}}};
	int axis; // that the keys move a sphere along
	std::optional<std::string> typing;
	std::optional<Drag> drag;
	std::optional<vec2s> crosshair; // as parts of the picture's width and height
	std::deque<Note> notes;
	std::string last_written;
	std::vector<Document> set_aside;               // with unsaved edits, while another scene is open
	Path slide;                                    // the scene file that was open last
	std::map<std::string, std::string> key_labels; // what is printed at each letter's US place, where that is known
	bool scrolling;                                // the wheel goes on with that until the mouse moves
	double notches;                                // of the wheel, less than a step
	Size screen;
	double screen_scale = 1;
	Layout layout;
	Readings readings;
	Requests requests;
};

// Each input is followed by finish_input. Points are in the screen's pixels.
void press_key(Interface &ui, Document &document, const Keystroke &key);
void drop_file(Interface &ui, Document &document, const Path &path); // a scene, a sky or a LUT
void press_mouse(Interface &ui, Document &document, vec2s point);
void release_mouse(Interface &ui, Document &document, vec2s point);
void drag_row(Interface &ui, Document &document, vec2s point);
void turn_wheel(Interface &ui, Document &document, vec2s point, double notches);
void request_quit(Interface &ui, Document &document);
void follow_file(Interface &ui, Document &document);                          // reloads it if it has changed, or asks
void finish_input(Interface &ui, Document &document, const Settings &before); // keeps the scene legal, and records it

struct Unsaved {
	std::string name;
	Scene scene;
};

std::vector<Unsaved> unsaved_scenes(const Interface &ui, const Document &document);
void rescue(const Unsaved &unsaved); // to a new file, as the program dies

// These only move a camera, or the sphere in hand.
bool move_mouse(Interface &ui, Document &document, vec2s point); // true if anything changed
void release_key(CameraController &pilot, const std::string &place);
void restore_keyed_camera(Scene &scene, const Settings &from); // to what lies under its keyframes
void copy_camera(Settings &to, const Settings &from);
void run_clock(Interface &ui, Document &document, double seconds);

void note(Interface &ui, const std::string &text);
bool report_error(Interface &ui, const Error &error); // true if there was one
bool report_written(Interface &ui, const Error &error, const std::string &verb, const Path &path); // true if it was

bool shows_overlay(const Interface &ui, const Settings &settings);
bool shows_menu(const Interface &ui, const Settings &settings);
bool probes_paths(const Settings &settings); // the crosshair is then on the simulation's picture, unseen
bool shows_diagnostics(const Interface &ui, const Settings &settings);
Canvas lay_out_screen(Interface &ui, Document &document);
