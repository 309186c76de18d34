// The scene: plain data that says what there is to see, and reading it. Nothing here knows of a GPU.
#pragma once

#include "os.h"
#include "shaders/scene_choices.h"

#include <cglm/struct.h>

// The settings table of config.h, as a struct of values and as rows that describe them.
constexpr double AUTOMATIC = -1;

struct Settings {
#define GROUP(name)
#define NUMBER(name, ...) double name;
#define SCALE(name, ...) double name;
#define AUTO(name, ...) double name;
#define AUTO_SCALE(name, ...) double name;
#define INTEGER(name, ...) int name;
#define SWITCH(name, ...) bool name;
#define CHOICE(name, ...) int name;
#define LIST(name, ...) int name;
#define SIZE(name, ...) Size name;
#define INTERVAL(name, ...) Interval name;
#define FILENAME(name, ...) std::string name;
#define TEXT(name, ...) std::string name;
#include "shaders/scene_rows.h"

	// In r_s/c: what a varying `speed` adds to `time` x `speed` and to `loop` x `speed`. See simulation_time.
	double clock_offset = 0, loop_offset = 0;

	Settings(); // config.h's defaults
	bool operator==(const Settings &) const = default;
};

// clang-format off
enum class Group {
	HOLE, DISK, GAS, TELESCOPE, CAMERA, QUALITY, SKY, LOOK, EFFECTS, CHANNELS, TALK, EDITOR, EDITOR_CAMERA, EXPORT, DISPLAY,
};
constexpr const char *GROUP_TITLES[] = {
	"Hole", "Disk", "Gas", "Telescope", "Camera", "Quality", "Sky", "Look", "Effects", "Channels", "Talk",
	"Editor", "Editor camera", "Export", "Display",
};
// clang-format on

constexpr const char *group_title(Group group)
{
	return GROUP_TITLES[static_cast<int>(group)];
}

enum class Kind { NUMBER, SCALE, INTEGER, SWITCH, CHOICE, LIST, SIZE, INTERVAL, FILENAME, TEXT };

struct Setting {
	std::string name;
	const char *help;
	Kind kind;
	double least, most, step;
	Strings names;
	Group group;
	// The field, of whichever type the kind has.
	double Settings::*number;
	int Settings::*integer;
	bool Settings::*on;
	Size Settings::*size;
	Interval Settings::*interval;
	std::string Settings::*path, Settings::*text;
};

const std::vector<Setting> &all_settings();
const Setting *find_setting(std::string_view name); // null if there is none
Strings setting_names();
const char *preset_text(int preset); // the scene lines of one of config.h's PRESETS

// A relative file name starts at `folder`; Settings holds it as an absolute path.
Error parse_setting(Settings &settings, const Setting &setting, std::string_view text, const Path &folder = "");
std::string setting_text(const Settings &settings, const Setting &setting);
std::string setting_syntax(const Setting &setting); // what it accepts, for help
void copy_setting(Settings &to, const Settings &from, const Setting &setting);
bool is_number(const Setting &setting);
void set_number(Settings &settings, const Setting &setting, double value); // rounded, and within its range
bool is_automatic(const Settings &settings, const Setting &setting);
bool is_built_in(const Setting &setting, const std::string &filename);

// What must change before a setting does anything.
struct Requirement {
	std::string text; // empty if nothing must
	bool unasked;     // it is off unless asked for, so its lack may be an oversight
};

Requirement unmet_requirement(const Settings &now, const Setting &setting);

// Moves a value by some arrow-key steps. A file name steps through the built-in names and then its folder.
void adjust_setting(Settings &settings, const Setting &setting, double steps);

Error parse_list(std::string_view text, const Strings &names, int &bits);
Error parse_pair(std::string_view text, double least, double most, Interval &pair); // A:B
double rounded_sum(double value, double change); // free of the noise that steps of 0.1 gather

// Materials, and the library of named ones.
struct Material {
	std::string name; // empty for one given by value
	double red, green, blue, metallic, roughness;
	double ior = 1; // index of refraction; above 1 the sphere is transparent
	bool operator==(const Material &) const = default;
};

struct MaterialValue {
	const char *name;
	double Material::*field;
};

// In the order that files give them.
constexpr MaterialValue MATERIAL_VALUES[] = {{"red", &Material::red},
                                             {"green", &Material::green},
                                             {"blue", &Material::blue},
                                             {"metallic", &Material::metallic},
                                             {"roughness", &Material::roughness}};

using MaterialLibrary = std::vector<Material>;

Error parse_material_values(std::span<const std::string> five_words, Material &material);
Error parse_library(std::string_view text, const std::string &source, MaterialLibrary &library);
Error load_library(const std::string &path, MaterialLibrary &library); // or "built-in"
Error find_material(const MaterialLibrary &library, std::string_view name, Material &material);

// The whole.
constexpr Interval STAR_KELVINS = {100, 1e9};

struct Sphere {
	std::array<double, 3> position;
	double radius;
	Material material;
	double kelvin; // at which it shines, in place of its material; or 0
	int id;        // in an open document, so that its line can be found again
	bool operator==(const Sphere &other) const
	{
		return position == other.position && radius == other.radius && material == other.material &&
		       kelvin == other.kelvin;
	}
};

struct Keyframe {
	double time;
	const Setting *setting;
	std::string value;
	bool operator==(const Keyframe &) const = default;
};

struct Scene {
	Settings settings;
	std::vector<Sphere> spheres;
	std::vector<Keyframe> keyframes;   // in order of time
	std::vector<const Setting *> held; // by flags, against those
	bool operator==(const Scene &) const = default;
};

Settings keyed_settings(const Scene &scene); // at its `time`, for the window and for files alike
bool is_keyed(const Scene &scene, const Setting &setting);
double film_start(const Scene &scene);                            // in seconds: 0, or an earlier keyframe
double frames_to_last_keyframe(const Scene &scene, double start); // of which there must be one
bool can_animate(const Setting &setting);
void set_keyframe(std::vector<Keyframe> &keyframes, const Keyframe &key);
void delete_keyframes_at(std::vector<Keyframe> &keyframes, double time);
Error parse_keyframes(std::string_view text, const Path &folder, std::vector<Keyframe> &keyframes); // after `at`

int sphere_count(const Scene &scene);
bool is_disk_enabled(const Settings &settings);   // resolves `disk auto`
bool has_disk(const Settings &settings);          // enabled, round a hole, and with some width
double disk_outer_edge(const Settings &settings); // in r_s; resolves `outer auto` for the camera
double simulation_time(const Settings &settings); // in r_s/c
void set_simulation_time(Settings &settings, double time);
double loop_period(const Settings &settings);     // in r_s/c; 0 if the disk's texture never repeats
double texture_time(const Settings &settings);    // simulation_time, wrapped to loop_period
double disk_inner_edge(const Settings &settings); // these two in r_s
double horizon_in_rs(const Settings &settings);
double metres_per_rs(const Settings &settings);

double seconds_per_rs(const Settings &settings);
double radians_per_rs(const Settings &settings); // as seen from `source_distance`

double peak_temperature(const Settings &settings);        // `temperature`, or what `accretion` gives
double max_visible_temperature(const Settings &settings); // below that if an edge cuts off the hottest ring
double accretion_for(const Settings &settings, double peak_kelvin);

bool has_gas(const Settings &settings);
bool spot_outruns_light(const Settings &settings);
double spot_angular_velocity(const Settings &settings); // radians in r_s/c

// The telescope is a distant observer: the same scene, with the camera's settings replaced. src/scene_telescope.cpp.
constexpr double TELESCOPE_DISTANCE = 1e5;        // in r_s, unless the source or the field is too large for that
double telescope_field(const Settings &settings); // the picture's height in microarcseconds; resolves `field auto`
double source_radius(const Settings &settings);   // in r_s: nothing shines beyond it
Settings telescope_settings(const Settings &settings);
bool is_polarized(const Settings &settings); // whether the telescope receives any Q, U or V

// Scenes as text. A scene is built from layers, each over the last: a demo, a scene file, the flags.
constexpr std::string_view FORMAT_LINE = "# isco scene, format "; // starts a saved scene
constexpr int SCENE_FORMAT = 2;

struct Assignment {
	const Setting *setting;
	std::string value;
	std::string origin; // the flag, or the file and line
};

struct SceneLayer {
	std::vector<Assignment> assignments;
	std::vector<Sphere> spheres; // a named material has no values yet: a later layer may change the library
	Strings sphere_origins;
	Path folder;
	std::vector<Keyframe> keyframes;
};

Error parse_layer(std::string_view text, const std::string &source, SceneLayer &layer);
std::string_view after_name(std::string_view line); // and its = or :
Error demo_layer(const std::string &name, SceneLayer &layer);
Strings demo_names();

// Sets one value as a line of a scene file would: a preset brings its look with it.
Error assign(Settings &settings, const Setting &setting, std::string_view value, const Path &folder = "");
void apply_preset(Settings &settings);
Error build_settings(std::span<const SceneLayer> layers, Settings &settings);
Error check_cameras(std::span<const SceneLayer> layers, const Settings &settings); // and with_context the line at fault
Error look_up_materials(const MaterialLibrary &library, std::span<Sphere> spheres, const Strings &origins = {});
Error build_scene(std::span<const SceneLayer> layers, Scene &scene, MaterialLibrary &library);

struct SceneFile {
	Path path;
	std::string text;
};

// A scene, and what it was made from.
struct LoadedScene {
	Scene scene;
	MaterialLibrary library;
	std::string demo_name;
	SceneLayer demo, flags;
	SceneFile file;
};

// Either name may be empty. An error that starts with two dashes is a flag's fault.
Error open_scene(const std::string &demo, const Path &file, const SceneLayer &flags, LoadedScene &opened);

std::string sphere_text(const Sphere &sphere);
std::string scene_text(Scene scene);
// The old text, with every line that is still true as it was typed. `written` are the spheres that it has lines for.
// Files are named so that the folder can move, unless that is empty.
std::string revised_scene_text(std::string_view old, std::span<const Sphere> written, const Scene &scene,
                               const Path &folder);

// Along right, up, inward and time.
using FourVector = std::array<double, 4>;
using Tetrad = std::array<FourVector, 4>;
constexpr int INWARD = 2, TIME = 3;
constexpr Tetrad COMOVING = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

// The camera, as the settings give it and as vectors.
struct Camera {
	double distance, inclination, azimuth, yaw, pitch, roll, fov;
	int projection;
	bool in_rain_frame;      // its frame is told against the rain's, not the zamo's, and so is its azimuth
	Tetrad frame = COMOVING; // its unturned axes, and its four-velocity
	double proper_time;      // for which it has coasted, in r_s/c
	double clock_gain;       // of the disk's clock over `time` x `speed`
	bool operator==(const Camera &) const = default;
};

// The editor has a camera of its own.
enum class ActiveCamera { SIMULATION, EDITOR };
ActiveCamera active_camera(const Settings &settings);         // by the workspace
Camera camera_of(const Settings &settings, ActiveCamera rig); // a still pinhole, as keys and the mouse steer it
void set_camera(Settings &settings, ActiveCamera rig, const Camera &camera);

Camera moving_camera(const Settings &settings);                      // the simulation's in full, at `time`
Camera camera_between(Camera one, const Camera &other, double part); // or `one`, across a cut
Camera still_pinhole(const Camera &camera);
double speed_past_zamo(const Settings &settings, const Camera &camera); // NaN from the horizon inward
double time_left(const Settings &settings, const Camera &camera);       // in free fall, in r_s/c; it may be infinite

// What a setting's own range cannot say.
struct CameraFault {
	Error error;
	const char *setting;
};

CameraFault camera_fault(const Settings &settings);
double nearest_hover(const Settings &settings);
double nearest_distance(const Settings &settings, ActiveCamera rig);
void keep_cameras_outside(Settings &settings); // and a pinhole's field within its limit

struct Basis {
	vec3s right, up, forward;
};

// cglm is in single precision, and settings are in double.
vec2s make_vec2(double x, double y);
vec3s make_vec3(double x, double y, double z);
vec3s scaled(vec3s v, double factor);

vec3s along_basis(const Basis &basis, vec3s amounts);
vec3s in_basis(const Basis &basis, vec3s v); // the inverse of that

struct SineCosine {
	double sine, cosine;
};

// Exact at right angles, so that a camera at 90 degrees is in the disk's plane and not just above it.
SineCosine sin_cos(double degrees);
double in_degrees(double radians);

Basis facing_hole(const Camera &camera); // e_phi, -e_theta and -e_r
Basis camera_aim(const Camera &camera);  // the picture's axes, in terms of those
Basis camera_axes(const Camera &camera); // and in the world
vec3s camera_position(const Camera &camera);
double pixel_size(const Camera &camera, Size size); // as an angle, in the middle of the picture

// Each sets only the angles that it must.
void place_camera(Camera &camera, vec3s position);
void aim_camera(Camera &camera, vec3s forward, vec3s up);

// Where a point shows in flat space, in pixels. False if it is behind the camera.
bool project(const Camera &camera, Size size, vec3s point, vec2s &pixel);

// Closed forms for the Kerr metric. Here G = c = M = 1, so a length is twice its value in r_s.
constexpr double M_PER_RS = 2;
constexpr double SOLAR_RS_METRES = 2953.250077, LIGHT_METRES_PER_SECOND = 299792458;
constexpr double PARSEC_METRES = 3.0856775814913673e16, MICROARCSECOND = 4.84813681109536e-12;
constexpr double PLANCK = 6.62607015e-27, BOLTZMANN = 1.380649e-16, STEFAN = 5.670374419e-5; // in ergs and centimetres
constexpr double LIGHT_CM_PER_SECOND = 100 * LIGHT_METRES_PER_SECOND;

struct Metric {
	double mass, a, r, sine, cosine, sigma, delta, A;
	double dragging; // the zamo's angular velocity
	double fall;     // the rain's speed past the zamo; above 1 inside the horizon
};

Metric metric_at(const Settings &settings, double distance, double inclination);
double rain_azimuth_offset(const Metric &here); // how far the rain has come round, in the ingoing azimuth

double horizon_radius(double spin);
double innermost_photon_orbit(double spin);
double outermost_photon_orbit(double spin);
double isco_radius(double spin); // of orbits toward +phi
double orbital_period(double spin, double radius);

// Page and Thorne's (1974) flux, in x = sqrt(r), up to a constant:
//     (x - x0 - 3a/2 ln(x/x0) - sum of weight[i] ln((x - root[i]) / (x0 - root[i]))) / (x^4 (x^3 - 3x + 2a))
struct DiskFlux {
	double spin, x0, root[3], weight[3];
};

DiskFlux disk_flux(double spin);
double peak_flux(const DiskFlux &flux, Interval radii = {0, INFINITY});
