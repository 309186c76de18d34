// What the interface keeps to itself.
#pragma once

#include "ui.h"

constexpr const char *HIT_NAMES[] = {"sky", "hole", "disk", "sphere"};

void note_value(Interface &ui, const std::string &name, const std::string &value);
void save(Interface &ui, Document &document); // or ask, if that would lose changes in the file
void overwrite_file(Interface &ui, Document &document);
void load_changes(Interface &ui, Document &document);

// A talk. A scene that is left with unsaved edits is set aside, and comes back as it was.
void step_slide(Interface &ui, Document &document, int direction); // through the folder, or failing that the demos
void step_demo(Interface &ui, Document &document, int direction);
Error switch_scene(Interface &ui, Document &document, const Origin &origin);
void quit_after_this(Interface &ui, Document &document); // or go on to ask about one that was set aside
std::string scene_name(const Document &document);

// Editing.
Sphere *selected_sphere(Document &document); // null if there is none
Error add_sphere(Document &document);
Error duplicate_sphere(Document &document, int axis);
void delete_sphere(Document &document);
void select_next(Document &document, int direction);
void next_material(Sphere &sphere, const MaterialLibrary &library, int steps);
void move_sphere(Sphere &sphere, int axis, double to, bool snap);
void nudge_sphere(Sphere &sphere, int axis, double cells, bool snap);
void put_behind_hole(Sphere &sphere, const Scene &scene);
vec3s center_of(const Sphere &sphere);

// Loads the scene's library, and gives each named material its values from it. On an error, nothing changes.
Error adopt_library(Document &document);

// Where one looks from, and what the window shows of it, is not an edit: undo leaves that alone.
bool same_content(const Scene &one, const Scene &other);
void copy_viewpoint(Settings &to, const Settings &from);
void commit(Document &document, bool with_viewpoint = false); // what has changed since the last is one step for undo
std::string undo(Document &document);                         // these two say what they did
std::string redo(Document &document);
bool has_unsaved_edits(const Document &document);

// The camera in use.
constexpr const char *MOVE_NAMES = "ahead back right left rise sink look-right look-left look-up look-down";

void start_move(CameraController &pilot, int move);
int move_axis(const CameraController &pilot, Move positive); // 1, 0 or -1: each move is followed by its opposite
void tick_pilot(CameraController &pilot, Settings &settings, ActiveCamera rig,
                bool looking); // or else the look keys have another use
void zoom_camera(Settings &settings, double notches);
void drag_camera(CameraController &pilot, Settings &settings, vec2s heights);

// The selected sphere's three axes, as they lie on the screen.
struct Handle {
	vec2s from, to;
	double length; // in r_s
};

// None in the lens view, where no straight line would be true, or if it is behind the camera.
std::optional<Handle> gizmo_handle(const Scene &scene, int sphere, int axis, Size screen);
double along_handle(const Handle &handle, vec2s point); // 0 at the sphere's centre, 1 at its tip

// Numbers in words and units.
struct Readout {
	std::string label, value;
};

std::vector<Readout> hole_readouts(const Settings &settings);
std::vector<Readout> gas_readouts(const Settings &settings);
std::vector<Readout> telescope_readouts(const Settings &settings);
std::vector<Readout> camera_readouts(const Settings &settings);
std::vector<Readout> diagnostics(const Readings &readings);
std::vector<Readout> crosshair_readouts(const Readings &readings, bool brief);

// The rows of the overlay's panels: what each says, and what the keys do to it. They are made afresh whenever needed.

// A row that cannot be adjusted is a read-out, and the cursor passes over it.
struct Row {
	std::string label, value, help;
	std::string need; // if it does nothing at present
	std::function<void(double steps)> adjust;
	std::function<Error(const std::string &text)> type;
	std::function<void()> reset, click;
	bool toggles;  // at a click
	bool marked;   // the selected sphere's, or the gizmo's axis
	bool is_graph; // of frame times
	int panel, index;
};

std::vector<Row> group_rows(Interface &ui, Document &document, Group group);
std::vector<Row> outliner_rows(Interface &ui, Document &document);
std::vector<Row> property_rows(Interface &ui, Document &document);
std::vector<Row> diagnostic_rows(Interface &ui, Document &document);

void note_row(Interface &ui, Document &document); // the cursor's, where there is no menu to show it

// What a setting's row does, for the keys that do the same.
void adjust(Document &document, const Setting &setting, double steps);
Error type_into(Document &document, const Setting &setting, const std::string &text);
std::string display_text(const Settings &settings, const Setting &setting);

// The workspace's menu: every title, each followed by its rows if it is open.
struct MenuRows {
	std::vector<Row> rows;
	size_t cursor;
};

MenuRows menu_rows(Interface &ui, Document &document);
void put_cursor(Menu &menu, const Row &row);
void move_cursor(Interface &ui, Document &document, int direction);
void next_panel(Interface &ui, int workspace, int direction);
bool edits_spheres(const Interface &ui, int workspace); // in the editor, or wherever its panels are open

// The screen as it is shared out, so that no box lies on another.
struct Screen {
	Canvas canvas;
	Box bounds;
	std::vector<Box> taken;
	Box spared;   // the middle of the picture
	bool crowded; // something found no room
};

bool overlap(Box one, Box other);
std::optional<Box> find_room(const Screen &screen, Box wanted); // the nearest
Box claim_room(Screen &screen, Box wanted);
Strings wrapped(const std::string &text, int columns);
Size size_of_text(const Canvas &canvas, const Strings &lines); // with a column spare on each side
void draw_panel(Canvas &canvas, Box box, const Strings &lines, unsigned color);

double stroke_width(const Canvas &canvas);
void draw_stroke(Canvas &canvas, vec2s from, vec2s to, double weight, unsigned color); // with a dark edge
void draw_pair(Canvas &canvas, Box box, const Readout &pair, unsigned label_color, unsigned value_color);
void draw_chart(Canvas &canvas, Box box, const Chart &chart);
void draw_menu(Canvas &canvas, Box room, Interface &ui, int workspace, const MenuRows &menu); // as far down as it needs

// Lines and labels in the world. What is behind the hole is faint.
struct Label {
	Box box;
	std::string text;
	unsigned color;
};

struct Sketch {
	Screen &screen;
	Box frame;
	vec3s eye;
	Basis axes;
	double pixel, hole_radius;
	std::vector<Label> labels; // which go over all the lines
};

unsigned dimmed(unsigned color, double share);
Sketch make_sketch(Screen &screen, const Camera &camera, Box frame, double hole_radius);
void sketch_line(Sketch &sketch, vec3s from, vec3s to, double weight, unsigned color);
void sketch_loop(Sketch &sketch, const std::function<vec3s(SineCosine angle)> &point, double weight, unsigned color);
void sketch_ball(Sketch &sketch, vec3s centre, double radius, unsigned color);
vec3s last_in_sight(const Sketch &sketch, vec3s from, vec3s to); // of a line, well within the frame
void sketch_label(Sketch &sketch, vec3s point, const std::string &text, unsigned color, vec2s lines_off);
void finish_sketch(Sketch &sketch);

// The world in lines: light paths, landmarks, the camera and the axes. The labels keep off what is taken.
void draw_editor_diagram(Screen &screen, const Interface &ui, const Scene &scene, int selected);
void draw_inset(Canvas &canvas, Box box, const Interface &ui, const Scene &scene);

// The help screen has it to itself, in a font small enough for all of it to fit.
Canvas lay_out_help(const Interface &ui, int font_pixels);

// Keyframes.
void follow_keyframes(Document &document); // puts the camera where they have it now
void add_keyframe(Interface &ui, Document &document);
void delete_keyframe(Interface &ui, Scene &scene);
void step_to_keyframe(Interface &ui, Document &document, int direction);
void draw_timeline(Canvas &canvas, Box box, const Scene &scene);
