// The user interface: keys, the mouse, editing with undo, and the overlay. It does not know about GLFW, so --keys
// runs exactly the code that a keyboard does. All of its state is in one Ui, which holds the Document being edited.
#pragma once

#include "render.h"

#include <deque>
#include <map>
#include <optional>
#include <set>

// The document (ui_document.cpp)

// One step of the undo history.
struct Snapshot {
	Scene scene;
	int selected = -1;
	bool restores_view; // undo normally leaves the cameras alone, but not when it takes back a reload
};

struct Document {
	Scene scene;
	int selected = -1;  // index of a sphere, or -1
	Snapshot committed; // the state after the last complete edit
	std::deque<Snapshot> undo_steps, redo_steps;
	Scene saved;      // as last read or written
	Settings initial; // as last read; resetting the camera goes back to this
	Path source;      // absolute path of the scene file; empty for a demo or the default scene
	std::string demo; // the demo that the scene starts from, if any
	SceneFile file;   // the file to save to and its last known text; empty if the source is not a regular file
	SceneLayer flags; // the command-line settings that still override the file
	std::map<const Setting *, std::string> file_values; // the last value that the file gave each setting
	MaterialLibrary library;
	FileStamp library_stamp;
	int last_sphere_id;
	std::set<std::string> unreadable_files; // skies, LUTs and material tables that failed to load
};

struct UnsavedScene {
	std::string name;
	Scene scene;
};

// Keys (ui_keys.cpp)

// What a row of config.h's key table can do.
// clang-format off
enum class Action {
	NONE, SET, NEXT, PREVIOUS, EFFECT,
	HELP, HIDE, CANCEL, QUIT, OPEN, SAVE, SAVE_AS, UNDO, REDO, EXPORT, FILM, SCREENSHOT, PLAY, PROBE, SLIDE, DEMO,
	ROW, PANEL, ADJUST, TYPE, RESET,
	MOVE, HOME, AXIS_VIEW, KEYFRAME, UNKEY, SEEK,
	ADD, ADD_STAR, DUPLICATE, DELETE, SELECT, MATERIAL, AXIS, NUDGE, BEHIND,
};
// clang-format on

struct KeyBinding {
	const char *key; // empty for a heading of the help screen
	Action action;
	const char *argument, *help;
};

struct Keystroke {
	std::string name;     // the character typed or the key's name, after its modifiers: "ctrl+s"
	std::string physical; // the key's character on a US keyboard, if it has one
	bool is_repeat;
};

struct Modifiers {
	bool ctrl, alt, shift;
};

// The keys that type no character, in GLFW's order.
constexpr const char *NAVIGATION_KEY_NAMES =
    "escape enter tab backspace insert delete right left down up pageup pagedown home end";

std::span<const KeyBinding> key_bindings();
std::string key_name(Modifiers modifiers, const std::string &key);
Error parse_keys(std::string_view text, std::vector<Keystroke> &keys);
const KeyBinding *find_binding(const Keystroke &key); // null if the key is unbound
std::string bound_key(Action action);                 // the first key bound to the action, for hints

// The camera controller (ui_camera.cpp)

// Each move is followed by its opposite.
enum Move { AHEAD, BACK, RIGHT, LEFT, RISE, SINK, LOOK_RIGHT, LOOK_LEFT, LOOK_UP, LOOK_DOWN, MOVE_COUNT };

struct CameraController {
	std::array<bool, MOVE_COUNT> held;
	std::array<int, MOVE_COUNT> ticks_left; // keeps a tap active even if it began and ended within one frame
	vec3s velocity;                         // in flight; in units of the distance from the hole, per second
	vec2s pending_look;                     // degrees right and up that are still to be turned
	double bob_phase;                       // radians
};

bool is_moving(const CameraController &controller);
void settle_camera(CameraController controller, Settings &settings, ActiveCamera which); // to where it would stop

// The interface

struct Notification {
	std::string text;
	bool is_error;
	double expires; // on Ui::clock
};

// A dialog takes all keys until it is answered. The last three take a line of text.
enum class Dialog { NONE, QUIT, FILE_CONFLICT, EDIT_ROW, SAVE_AS, OPEN };

// A row of the menu. Index 0 is the panel's title.
struct RowId {
	int panel, index;
	bool operator==(const RowId &) const = default;
};

// Each workspace has its own.
struct MenuState {
	unsigned open_panels; // a bit for each
	RowId cursor;
};

// Where the menu was last drawn, for hit tests.
struct MenuLayout {
	Box tabs, rows;
	int line_height;
	std::vector<RowId> line_rows; // the row on each line
};

enum class DragTarget { NONE, CAMERA, GIZMO, ROW };

struct Drag {
	DragTarget target;
	vec2s start, last; // in screen pixels
	bool moved;        // otherwise it is a click
};

struct Chart {
	Scene key; // the scene that it is computed for, with irrelevant settings reset
	std::string title;
	std::vector<double> x, y; // y is shorter until every point has been computed once
	Interval x_range;
	bool logarithmic;             // on both axes
	std::optional<double> marker; // the x that the picture shows
	int next_point, points_left;  // progress of the computation
};

// What the overlay reads back from the GPU.
struct Measurements {
	Legend legend;
	Pick probe;
	float4 probe_radiance;
	std::vector<LightPath> paths; // the fan, then the probe's ray
	Chart chart;
};

struct Ui {
	Document document;
	std::vector<Document> background; // scenes that were left with unsaved edits
	SceneLayer flags;                 // the command line's settings, which apply to every scene that is opened
	Path last_slide;                  // the last scene file that was open
	std::shared_ptr<Renderer> renderer = make_renderer();

	bool windowed;
	bool scripted; // the keys come from --keys
	bool playing, showing_help, quit;
	bool write_failed;    // makes the exit status a failure
	double clock;         // real seconds since the start
	double tick_leftover; // seconds not yet spent on a fixed camera step

	CameraController controller;
	Drag drag;
	int axis;                   // of the gizmo, along which the keys move a sphere
	std::optional<vec2s> probe; // the crosshair, in fractions of the picture's width and height
	bool wheel_scrolls;         // the wheel keeps scrolling the menu until the mouse moves
	double wheel_leftover;      // a fraction of a notch

	Dialog dialog;
	std::string typed;       // in the dialog
	std::string dialog_note; // completions, or what was wrong with the text
	Path confirmed_path;     // an existing file that the user has been warned would be replaced
	bool quit_after_save;

	std::array<MenuState, WORKSPACE_COUNT> menus = {{{.open_panels = 1}, {.open_panels = 3}, {.open_panels = 1}}};
	MenuLayout menu_layout;
	std::deque<Notification> notifications;
	std::string progress; // of an export
	bool filming;
	bool compiling; // the picture is out of date because shaders are being compiled
	std::string last_written;
	std::string sky_remark;                        // the last one shown
	std::map<std::string, std::string> key_labels; // this keyboard's character for each US letter

	Size screen;
	double screen_scale = 1; // the desktop's
	Size rendered_size;
	std::deque<double> frame_seconds;
	Measurements measured;
	std::vector<FileStamp> polled_stamps, loaded_stamps; // of the scene, its sky, its LUT and its material table
};

Ui make_ui(const LoadedScene &loaded);
void advance_clock(Ui &ui, double seconds);
bool poll_files(Ui &ui);       // reloads what has changed on disk; true if the screen must be redrawn
bool step_sky_loading(Ui &ui); // true while there is more to do

void notify(Ui &ui, const std::string &text);
bool report_error(Ui &ui, const Error &error);                                              // true if there was one
bool report_written(Ui &ui, const Error &error, const std::string &verb, const Path &path); // true on success

// Input. Points are in screen pixels.
// press_key returns what it leaves to the caller: EXPORT, FILM, SCREENSHOT, CANCEL to stop a film, or NONE.
Action press_key(Ui &ui, const Keystroke &key);
void release_key(Ui &ui, const std::string &physical);
void press_mouse(Ui &ui, vec2s point);
bool move_mouse(Ui &ui, vec2s point); // true if the screen must be redrawn
void release_mouse(Ui &ui, vec2s point);
void turn_wheel(Ui &ui, vec2s point, double notches);
void drop_file(Ui &ui, const Path &path); // a scene, a sky or a LUT
void request_quit(Ui &ui);

std::vector<UnsavedScene> unsaved_scenes(const Ui &ui);
void write_rescue_file(const UnsavedScene &unsaved);
Scene film_scene(const Document &document); // without the camera's keyframed values, which playback leaves in it

// The screen (ui_view.cpp)

// The cache key of the picture under the overlay: it is rendered again when this changes.
struct ViewKey {
	Scene scene;
	Size size;
	int selected, asset_version;
	bool probing;
	bool operator==(const ViewKey &) const = default;
};

// Dynamic resolution and progressive refinement, for the window.
struct FramePacer {
	ViewKey drawn;
	RenderRequest request;       // of the last picture
	double changed_at, drawn_at; // on Ui::clock
	bool needs_refining;
	int frames;
	std::array<double, 3> costs; // of the last frames, in seconds per sample
	int next_guess;              // of the scenes that are compiled ahead
	std::string guessed_scene;   // the name of the scene that they follow from
	size_t guessed_edits;        // the length of its undo history
};

Scene visible_scene(const Document &document); // at the present time, with no keyframes
bool shows_overlay(const Ui &ui, const Settings &settings);
RenderRequest view_request(const Ui &ui, const Settings &settings);
Texture render_screen(Ui &ui, const Scene &scene, const RenderRequest &request); // at full quality, with the overlay
bool needs_frame(const FramePacer &pacer, const Ui &ui);
Texture render_window_frame(FramePacer &pacer, Ui &ui); // within FRAME_BUDGET
bool precompile_next_guess(FramePacer &pacer, Ui &ui);  // true while there are more
Canvas draw_overlay(Ui &ui);                            // from ui.measured; it needs no GPU
Box picture_box(const Ui &ui);                          // the part of the screen that the picture fills
