// The user interface: keys, the mouse, editing with undo, and the overlay. It does not know about GLFW, so --keys
// runs exactly the code that a keyboard does. All of its state is in one Ui, which holds the Document being edited.
#pragma once

#include "render.h"

#include <deque>
#include <map>
#include <optional>
#include <set>

constexpr const char *HIT_NAMES[] = {"sky", "hole", "disk", "sphere"}; // indexed by HIT_SKY and so on
constexpr const char *STAR_SKY = "stars";                              // the built-in night sky

// One step of the undo history.
struct Snapshot {
	Scene scene;
	int selected = -1;
	bool restores_view; // undo normally leaves the cameras alone, but not when it takes back a reload
};

struct Document {
	Scene scene;
	int selected = -1;  // index of a sphere, or -1
	Snapshot committed; // as it was after the last complete edit
	Scene saved;        // as it was last read or written
	Settings initial;   // as it was last read; resetting the camera goes back to this
	std::deque<Snapshot> undo_steps, redo_steps;
	Path source;      // the scene file's absolute path, or else the demo's name; empty for the default scene
	std::string demo; // the demo that the scene starts from, if any
	SceneFile file;   // the file to save to and its last known text; empty if the source is not a regular file
	SceneLayer flags; // the command-line settings that still override the file
	std::map<const Setting *, std::string> file_values; // the last value that the file gave each setting
	MaterialLibrary library;
	FileStamp library_stamp;
	int last_sphere_id;
	std::set<std::string> unreadable_files; // skies, LUTs and material tables that failed to load
};

// What a row of config.h's key table can do. The help there says what each means.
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

// The keys that type no character, in GLFW's order.
constexpr const char *NAVIGATION_KEY_NAMES =
    "escape enter tab backspace insert delete right left down up pageup pagedown home end";

// Each move is followed by its opposite, which move_axis relies on. MOVE_NAMES is in the same order.
enum Move { AHEAD, BACK, RIGHT, LEFT, RISE, SINK, LOOK_RIGHT, LOOK_LEFT, LOOK_UP, LOOK_DOWN, MOVE_COUNT };
constexpr const char *MOVE_NAMES = "ahead back right left rise sink look-right look-left look-up look-down";

struct CameraController {
	std::array<bool, MOVE_COUNT> held;
	std::array<int, MOVE_COUNT> ticks_left; // keeps a tap active even if it began and ended within one frame
	vec3s velocity;                         // in flight; in units of the distance from the hole, per second
	vec2s pending_look;                     // degrees right and up that are still to be turned
	double bob_phase;                       // radians
};

// A row of the menu. Index 0 is the panel's title.
struct RowId {
	int panel, index;
	bool operator==(const RowId &) const = default;
};

// The cursor can stop on every kind but READOUT and GRAPH.
enum class RowKind { READOUT, GRAPH, TITLE, SWITCH, CHOICE, VALUE };

struct Row {
	std::string label, value;
	RowKind kind;
	std::string help;
	std::string requirement; // what the row needs before it has any effect; empty if nothing
	Strings completions;     // the names that may be typed
	bool takes_path, highlighted;
	RowId id;
};

// What the user did to one row.
struct RowInput {
	double steps; // of an arrow key, the wheel or a drag
	bool click, reset;
	std::string text; // typed
};

// The state of one workspace's menu.
struct Menu {
	unsigned open_panels; // a bit for each of PANEL_TITLES in ui_menu.cpp
	RowId cursor;
};

enum class DragTarget { NONE, CAMERA, GIZMO, ROW };

struct Drag {
	DragTarget target;
	vec2s start, last; // in screen pixels
	Row row;
	bool moved; // otherwise it is a click
};

// A dialog takes all keys until it is answered.
enum class Dialog { NONE, QUIT, FILE_CONFLICT, EDIT_ROW, SAVE_AS, OPEN };

struct Notification {
	std::string text;
	double expires; // on Ui::clock
};

struct Chart {
	Scene key; // the scene that it is computed for, with irrelevant settings reset
	std::string title;
	std::vector<double> y; // at the centres of equal steps along the x axis
	Interval x_range;
	bool logarithmic;             // on both axes
	std::optional<double> marker; // the x that the picture shows; the line profile has none
	int next_point, points_left;  // progress of the computation
};

// What the overlay reads back from the GPU.
struct Readback {
	Legend legend;
	Pick probe;
	float4 probe_radiance;
	std::vector<LightPath> paths; // the `fan` of rays down the middle of the picture, then the probe's ray
	Chart chart;
};

// The cache key of the picture under the overlay: it is rendered again when this changes.
struct PictureKey {
	Scene scene;
	Size size;
	int selected, asset_version;
	bool probing;
	bool operator==(const PictureKey &) const = default;
};

// Dynamic resolution and progressive refinement, for the window.
struct FramePacer {
	PictureKey drawn;
	RenderRequest request;       // of the last picture
	double changed_at, drawn_at; // on Ui::clock
	bool needs_refining;
	int frames;
	std::array<double, 3> costs; // of the last frames, in seconds per sample
	int next_prefetch;           // the next scene to compile shaders for: a Prefetch, in ui_view.cpp
	Path prefetch_source;        // the document that was open at the last prefetch
	size_t prefetch_edits;       // the length of its undo history then
};

struct Ui {
	Document document;
	std::map<Path, Document> unsaved_documents; // scenes that were left with unsaved edits, by source
	SceneLayer flags;                           // the command line's settings, which apply to every scene opened
	Path last_slide;                            // the last scene file that was open
	std::shared_ptr<Renderer> renderer = make_renderer();

	bool windowed;
	bool scripted; // the keys come from --keys
	bool playing, showing_help, needs_redraw, quit;
	bool write_failed;       // makes the exit status a failure
	double clock;            // real seconds since the start
	double tick_accumulator; // seconds not yet spent on a fixed camera step

	CameraController controller;
	Drag drag;
	int axis;                   // of the gizmo, along which the keys move a sphere
	std::optional<vec2s> probe; // the crosshair, in fractions of the picture's width and height
	bool wheel_scrolls;         // the wheel keeps scrolling the menu until the mouse moves
	double wheel_accumulator;   // a fraction of a notch

	Dialog dialog;
	std::string typed;       // in the dialog
	std::string dialog_note; // completions, or what was wrong with the text
	Path confirmed_path;     // an existing file that the user has been warned would be replaced
	bool quit_after_save;

	std::array<Menu, WORKSPACE_COUNT> menus = {{{.open_panels = 1}, {.open_panels = 3}, {.open_panels = 1}}};
	Box tabs_box, rows_box;      // where the menu was last drawn, for hit tests
	std::vector<Row> drawn_rows; // those in rows_box
	Notification message, error;
	std::string progress; // the text that reports an export's progress
	bool exporting_film;
	bool compiling; // the picture is out of date because shaders are being compiled
	std::string last_written;
	std::string sky_notice;                        // the last AssetStatus::notice, so that each is shown once
	std::map<std::string, std::string> key_labels; // this keyboard's character for each US letter

	Size screen;
	double screen_scale = 1; // the desktop's HiDPI factor
	FramePacer pacer;
	std::deque<double> frame_seconds; // the newest first
	Readback readback;
	std::vector<FileStamp> polled_stamps, loaded_stamps; // of the scene, its sky, its LUT and its material table
};

// ui.cpp
Ui make_ui(const LoadedScene &loaded);
bool shows_menu(const Ui &ui);
bool shows_overlay(const Ui &ui);
bool in_editor(const Settings &settings);
void notify(Ui &ui, const std::string &text);
bool report_error(Ui &ui, const Error &error);                                              // true if there was one
bool report_written(Ui &ui, const Error &error, const std::string &verb, const Path &path); // true on success
void finish_input(Ui &ui, const Settings &before); // after any input: validates the scene and records an undo step
void advance_clock(Ui &ui, double seconds);
void poll_files(Ui &ui);       // reloads what has changed on disk
bool step_sky_loading(Ui &ui); // true while there is more to do

// ui_document.cpp
Document open_document(const LoadedScene &loaded);
std::string scene_name(const Document &document);
bool has_unsaved_edits(const Document &document);
void commit_edit(Document &document);               // makes one undo step of all changes since the last call
std::string undo(Document &document, bool is_redo); // returns what it did
bool reload_file(Ui &ui, bool discard_edits);       // false if the file has changes that the document still lacks
bool write_scene(Ui &ui, Path path);                // to a new dated file if the path is empty; true on success
Error load_source(const Ui &ui, const Path &source, LoadedScene &loaded);
Error switch_scene(Ui &ui, const Path &source);
std::vector<Path> demos_ahead(const Ui &ui, int direction); // each a Document::source, the nearest first
std::vector<Path> slides_ahead(const Ui &ui, int direction);
void step_scene(Ui &ui, const std::vector<Path> &sources); // opens the first that can be read
void request_quit(Ui &ui);

// ui_edit.cpp
std::string display_value(const Settings &settings, const Setting &setting);
void step_setting(Document &document, const Setting &setting, double steps);
Error type_setting(Document &document, const Setting &setting, const std::string &text);
vec3s sphere_center(const Sphere &sphere);
Error add_sphere(Document &document, bool is_star);
void select_next_sphere(Document &document, int direction);
void step_material(Sphere &sphere, const MaterialLibrary &library, int steps);
void move_sphere(Sphere &sphere, int axis, double coordinate, bool snap);
void nudge_sphere(Sphere &sphere, int axis, double steps, bool snap);
void edit_selected_sphere(Ui &ui, Action action, int direction);
Scene without_playback(Scene scene, const Settings &camera); // takes the keyframed camera settings from `camera`
Scene visible_scene(const Document &document);               // with the keyframes applied, and then removed
void follow_keyframes(Document &document);                   // puts the camera where the keyframes have it now
void add_keyframe(Ui &ui);
void delete_keyframe(Ui &ui);
void seek_keyframe(Ui &ui, int direction);

// ui_keys.cpp and ui_config.cpp
std::span<const KeyBinding> key_bindings();
std::string key_name(bool ctrl, bool alt, bool shift, const std::string &key);
Error parse_keys(std::string_view text, std::vector<Keystroke> &keys);
const KeyBinding *find_binding(const Keystroke &key); // null if the key is unbound
std::string bound_key(Action action);                 // the first key bound to the action, for hints
void open_dialog(Ui &ui, Dialog dialog);
bool is_typing(const Ui &ui);
Action press_key(Ui &ui, const Keystroke &key); // returns what the caller must do: EXPORT, FILM, SCREENSHOT or CANCEL
void release_key(Ui &ui, const std::string &physical);

// ui_mouse.cpp. Points are in screen pixels.
void press_mouse(Ui &ui, vec2s point);
void move_mouse(Ui &ui, vec2s point);
void release_mouse(Ui &ui, vec2s point);
void turn_wheel(Ui &ui, vec2s point, double notches);
void drop_file(Ui &ui, const Path &path); // a scene, a sky or a LUT

// ui_camera.cpp
int move_axis(const CameraController &controller, Move positive); // 1, 0 or -1
bool is_moving(const CameraController &controller);
void tick_camera(CameraController &controller, Settings &settings, ActiveCamera which, bool use_look_keys);
void finish_camera_motion(const Ui &ui, Settings &settings, ActiveCamera which);
// `right` and `up` are in degrees, and `zoom` multiplies the distance.
void orbit_camera(Settings &settings, ActiveCamera which, double right, double up, double zoom);

// ui_menu.cpp
Menu &current_menu(Ui &ui);
std::vector<Row> run_menu(Ui &ui, RowId target = {}, const RowInput &input = {});
Row cursor_row(Ui &ui);
void move_cursor(Ui &ui, int direction);
void step_panel(Ui &ui, int direction);
bool sphere_panel_is_open(Ui &ui);
std::vector<Row> camera_readouts(const Settings &settings); // none for a camera at rest
void draw_menu(Canvas &canvas, Box room, Ui &ui);           // takes only as much of the height as it needs

// ui_overlay.cpp
double stroke_width(const Canvas &canvas);
void draw_outlined_line(Canvas &canvas, vec2s from, vec2s to, double weight, unsigned color);
void draw_row(Canvas &canvas, Box line, const Row &row, unsigned label_color, unsigned value_color);
Box picture_box(const Ui &ui); // the part of the screen that the picture fills
Canvas draw_overlay(Ui &ui);   // from ui.readback; it needs no GPU

// ui_chart.cpp
bool shows_chart(const Settings &settings);
void update_chart(Chart &chart, Renderer &renderer, const Scene &scene, double max_seconds);
void draw_chart(Canvas &canvas, Box box, const Chart &chart);

// ui_diagram.cpp

// One axis of the selected sphere's gizmo, in screen pixels.
struct GizmoHandle {
	int axis;
	vec2s base, tip;
	double length; // in r_s
};

std::vector<GizmoHandle> gizmo_handles(const Ui &ui, const Scene &scene);
bool shows_inset(const Settings &settings);
void draw_inset(Canvas &canvas, Box box, const Ui &ui, const Scene &scene);
void draw_world_guides(Canvas &canvas, Box free, const Ui &ui, const Scene &scene); // beneath the canvas's shapes

// ui_view.cpp
RenderRequest view_request(const Ui &ui, const Settings &settings);
Texture render_screen(Ui &ui, const Scene &scene, const RenderRequest &request); // at full quality, with the overlay
bool needs_frame(const Ui &ui);
Texture render_window_frame(Ui &ui); // within FRAME_BUDGET
bool prefetch_shaders(Ui &ui);       // true while there is more to do
