// What the ui_* files share with each other.
#pragma once

#include "ui.h"

constexpr const char *HIT_NAMES[] = {"sky", "hole", "disk", "sphere"};
constexpr const char *STAR_SKY = "stars"; // the built-in night sky

// ui.cpp
void notify_value(Ui &ui, const std::string &name, const std::string &value); // replaces the last one of that name
void clear_notifications(Ui &ui);                                             // all but errors
void open_dialog(Ui &ui, Dialog dialog);
void finish_input(Ui &ui, const Settings &before); // after any input: validates the scene and records an undo step
bool shows_menu(const Ui &ui, const Settings &settings);
bool in_editor(const Settings &settings);

// ui_document.cpp
Document open_document(const LoadedScene &loaded);
std::string scene_name(const Document &document);
bool has_unsaved_edits(const Document &document);
void commit_edit(Document &document); // makes one undo step of all changes since the last call
std::string undo(Document &document); // returns what it did, for a notification
std::string redo(Document &document);
void reload_file(Ui &ui);
void follow_file(Ui &ui);            // reloads a changed file, or asks if that would lose edits
bool write_scene(Ui &ui, Path path); // to a new dated file if the path is empty; true on success
bool save_scene(Ui &ui);             // asks instead if that would lose changes in the file
Error save_scene_as(Ui &ui, const std::string &name);
Error open_scene_file(Ui &ui, const Path &path);
void step_slide(Ui &ui, int direction);
void step_demo(Ui &ui, int direction);
bool load_adjacent_slide(const Ui &ui, int direction, LoadedScene &loaded); // without opening it
void continue_quitting(Ui &ui); // once the open scene has been saved or given up

// ui_edit.cpp
std::string display_value(const Settings &settings, const Setting &setting);
void step_setting(Document &document, const Setting &setting, double steps);
Error type_setting(Document &document, const Setting &setting, const std::string &text);

Sphere *selected_sphere(Document &document); // null if there is none
vec3s sphere_center(const Sphere &sphere);
Error add_sphere(Document &document, bool is_star);
Error duplicate_sphere(Document &document, int axis);
void delete_sphere(Document &document);
void select_next_sphere(Document &document, int direction);
void step_material(Sphere &sphere, const MaterialLibrary &library, int steps);
void move_sphere(Sphere &sphere, int axis, double coordinate, bool snap);
void nudge_sphere(Sphere &sphere, int axis, double steps, bool snap);
std::string make_einstein_ring(Sphere &sphere, Settings &settings); // returns what it did

Scene current_scene(const Document &document); // with its keyframes applied
void restore_keyed_camera(Scene &scene, const Settings &from);
void follow_keyframes(Document &document); // puts the camera where the keyframes have it now
void add_keyframe(Ui &ui);
void delete_keyframe(Ui &ui);
void seek_keyframe(Ui &ui, int direction);

// ui_camera.cpp
constexpr const char *MOVE_NAMES = "ahead back right left rise sink look-right look-left look-up look-down";

void start_move(CameraController &controller, int move);
int move_axis(const CameraController &controller, Move positive); // 1, 0 or -1
void tick_camera(CameraController &controller, Settings &settings, ActiveCamera which, bool use_look_keys);
void zoom_camera(Settings &settings, double notches);
void drag_camera(CameraController &controller, Settings &settings, vec2s screen_heights);
double head_bob(const CameraController &controller, const Settings &settings); // degrees of pitch

// ui_menu.cpp

// The cursor can stop on TITLE and the kinds after it. CHOICE and VALUE can also be typed into.
enum class RowKind { READOUT, GRAPH, LINK, TITLE, SWITCH, CHOICE, VALUE };

struct Row {
	RowKind kind;
	std::string label, value, help;
	std::string requirement; // what the row needs before it has any effect; empty if nothing
	Strings completions;     // the names that may be typed
	bool takes_path;
	bool highlighted;
	RowId id;
};

// What the user did to one row.
struct RowInput {
	double steps; // of an arrow key, the wheel or a drag
	bool click;   // or enter
	bool reset;
	std::string text; // typed
};

std::vector<Row> run_menu(Ui &ui, RowId target = {}, const RowInput &input = {});
Row cursor_row(Ui &ui);
void move_cursor(Ui &ui, int direction);
void step_panel(Ui &ui, int direction);
bool sphere_panel_is_open(const Ui &ui);
bool has_camera_motion(const Settings &settings);
std::vector<Row> camera_readouts(const Settings &settings); // none for a camera at rest
void draw_menu(Canvas &canvas, Box room, Ui &ui);           // takes only as much of the height as it needs

// ui_mouse.cpp

// One axis of the selected sphere's gizmo, in screen pixels.
struct GizmoHandle {
	vec2s base, tip;
	double length; // in r_s
};

std::optional<GizmoHandle> gizmo_handle(const Scene &scene, int sphere, int axis, Box picture);

// ui_overlay.cpp
Strings wrap_text(const std::string &text, int columns);
double stroke_width(const Canvas &canvas);
void draw_outlined_line(Canvas &canvas, vec2s from, vec2s to, double weight, unsigned color);
void draw_label_and_value(Canvas &canvas, Box line, const Row &row, unsigned label_color, unsigned value_color);

// ui_chart.cpp
bool shows_chart(const Settings &settings);
void update_chart(Chart &chart, Renderer &renderer, const Scene &scene, double max_seconds);
void draw_chart(Canvas &canvas, Box box, const Chart &chart);

// ui_diagram.cpp
bool shows_inset(const Settings &settings);
void draw_inset(Canvas &canvas, Box box, const Ui &ui, const Scene &scene);
// Labels avoid the panels, and the key to the light paths goes in the corner of the free area.
void draw_world_guides(Canvas &canvas, const Ui &ui, const Scene &scene, const std::vector<Box> &panels, Box free);

// ui_view.cpp
bool probes_light_paths(const Settings &settings); // the probe then stands for a pixel of the simulation's picture
