// The scene layer: plain data that says what there is to see, and the functions that read, animate and save it.
// Nothing here uses the GPU. Lengths are in Schwarzschild radii (r_s) and angles in degrees, unless marked.
#pragma once

#include "os.h"
#include "shaders/scene_choices.h"

#include <cglm/struct.h>
#include <memory>
#include <set>

// ---- Settings (scene_config.cpp, scene_settings.cpp) ----

constexpr double AUTOMATIC = -1; // the value of a number that is set to `auto`

// One field for each row of config.h's table.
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

	// The simulation time is time * speed + clock_offset, and the texture's period is loop * speed + loop_offset, in
	// r_s/c. Both offsets are 0 unless `speed` varies.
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

// The descriptor of one setting. Flags, scene lines, the overlay and the help are all made from these.
struct Setting {
	std::string name; // with hyphens, as users type it
	const char *help;
	Kind kind;
	double least, most; // the range of a number
	double step;        // what an arrow key adds to a NUMBER, or multiplies a SCALE by
	Strings names;      // the choices, the built-in files, or "auto"
	Group group;
	// A pointer to the member of Settings that holds the value. Exactly one of these is set.
	double Settings::*number;
	int Settings::*integer;
	bool Settings::*on;
	Size Settings::*size;
	Interval Settings::*interval;
	std::string Settings::*path;
	std::string Settings::*text;
};

const std::vector<Setting> &all_settings();
const Setting *find_setting(std::string_view name); // null if there is none
Strings setting_names();
const Settings &default_settings(); // config.h's, with its preset applied

bool is_number(const Setting &setting);
bool is_automatic(const Settings &settings, const Setting &setting);
bool is_built_in(const Setting &setting, const std::string &filename);
bool same_value(const Settings &a, const Settings &b, const Setting &setting);
void copy_setting(Settings &to, const Settings &from, const Setting &setting);
void set_number(Settings &settings, const Setting &setting, double value);     // rounds it and clamps it to its range
void adjust_setting(Settings &settings, const Setting &setting, double steps); // as the arrow keys do
double rounded_sum(double value, double change); // without the error that repeated steps of 0.1 accumulate

// A relative file name starts at `folder`. Settings holds it as an absolute path.
Error parse_setting(Settings &settings, const Setting &setting, std::string_view text, const Path &folder = "");
Error parse_pair(std::string_view text, double least, double most, Interval &pair); // A:B
Error parse_list(std::string_view text, const Strings &names, int &bits);           // bit i stands for names[i]
bool is_relative_list(std::string_view text); // such as "+dof,-bloom", which changes the bits already set
std::string setting_text(const Settings &settings, const Setting &setting);
std::string setting_syntax(const Setting &setting); // the values that it accepts, for help

// A preset sets the "look": the Look and Effects groups, except `lut`.
bool is_preset(const Setting &setting);
bool is_set_by_preset(const Setting &setting);
const char *preset_text(int preset);         // its lines in config.h
const Settings &preset_settings(int preset); // the defaults with those lines applied
void apply_preset(Settings &settings);
// As parse_setting, but a new preset is also applied.
Error assign(Settings &settings, const Setting &setting, std::string_view value, const Path &folder = "");

// What has to change before a setting has any effect.
struct Requirement {
	std::string text; // such as "fx +dof"; empty if the setting is in effect
	bool opt_in;      // the feature is off by default, so the user has probably forgotten to turn it on
};

Requirement unmet_requirement(const Settings &settings, const Setting &setting);

// ---- Materials and spheres (scene_file.cpp) ----

struct Material {
	std::string name; // empty if a sphere's line gives the values in place of a name
	double red, green, blue, metallic, roughness;
	double ior = 1; // index of refraction; above 1 the sphere is transparent
	bool operator==(const Material &) const = default;
};

struct MaterialValue {
	const char *name;
	double Material::*field;
};

// The values from 0 to 1, in the order that files give them.
constexpr MaterialValue MATERIAL_VALUES[] = {{"red", &Material::red},
                                             {"green", &Material::green},
                                             {"blue", &Material::blue},
                                             {"metallic", &Material::metallic},
                                             {"roughness", &Material::roughness}};
constexpr Interval IOR_RANGE = {1, 3};
constexpr Interval STAR_KELVINS = {100, 1e9};

struct Sphere {
	std::array<double, 3> position;
	double radius;
	Material material;
	double kelvin; // above 0, the sphere is a star of this temperature, and its material is unused
	int id;        // set by the editor, so that saving can find the sphere's line
	bool operator==(const Sphere &other) const
	{
		return position == other.position && radius == other.radius && material == other.material &&
		       kelvin == other.kelvin;
	}
};

using MaterialLibrary = std::vector<Material>;

Error parse_library(std::string_view text, const std::string &source, MaterialLibrary &library);
Error load_library(const std::string &path, MaterialLibrary &library); // the path may be "built-in"
Error find_material(const MaterialLibrary &library, std::string_view name, Material &material);
// Fills in the values of named materials. `origins` has each sphere's file and line, for errors.
Error look_up_materials(const MaterialLibrary &library, std::span<Sphere> spheres, const Strings &origins = {});

// ---- The scene and its keyframes (scene_keyframes.cpp) ----

constexpr int MAX_KEYFRAMES = 1000000; // `at` lines in a file

// The value of one setting at one time. Names and comments also call it a key.
struct Keyframe {
	double time; // in seconds
	const Setting *setting;
	std::string value;
	bool operator==(const Keyframe &) const = default;
};

struct Timeline;

// Keyframes in order of time. They are immutable and shared, so that a Scene is cheap to copy and to compare.
struct Keyframes : std::span<const Keyframe> {
	std::shared_ptr<const Timeline> timeline; // owns the keyframes, and indexes them by setting
	// The keyframes come from a scene of format 1 or 2, and play by its rules: the simulation's clock is `time` times
	// `speed`, and a key of `preset` resets the whole look.
	bool format_2 = false;
	bool operator==(const Keyframes &other) const;
};

struct Scene {
	Settings settings; // without the keyframes applied
	std::vector<Sphere> spheres;
	Keyframes keyframes;
	std::set<const Setting *> set_by_flags; // settings that no keyframe changes
	std::set<const Setting *> set_by_file;  // settings that no keyframe of `preset` changes
	bool operator==(const Scene &) const = default;
};

int sphere_count(const Scene &scene);

// Of several keys with one time and setting, the last wins.
Keyframes make_keyframes(std::vector<Keyframe> keys, bool format_2);
void set_keyframes(Keyframes &keyframes, std::span<const Keyframe> added);
void delete_keyframes_at(Keyframes &keyframes, double time);
const Keyframe *find_keyframe(const Keyframes &keyframes, const Keyframe &key); // null if there is no equal one

bool can_animate(const Setting &setting);
bool is_keyed(const Scene &scene, const Setting &setting);        // it has keyframes, and no flag overrides them
Settings keyed_settings(const Scene &scene);                      // with the keyframes applied at the scene's `time`
double film_start(const Scene &scene);                            // in seconds: 0, or the first keyframe if earlier
double frames_to_last_keyframe(const Scene &scene, double start); // the scene must have keyframes

// ---- Derived quantities (scene.cpp) ----

// The simulation's clock, in r_s/c: the integral of `speed` over `time`.
double simulation_time(const Settings &settings);
void set_simulation_time(Settings &settings, double time);
double loop_period(const Settings &settings);  // in r_s/c; 0 if the disk's texture never repeats
double texture_time(const Settings &settings); // simulation_time, wrapped to loop_period

double metres_per_rs(const Settings &settings);
double seconds_per_rs(const Settings &settings); // the light-crossing time of one r_s
double radians_per_rs(const Settings &settings); // as seen from `source_distance`
double horizon_in_rs(const Settings &settings);  // the outer horizon's radius

bool is_disk_enabled(const Settings &settings); // resolves `disk auto`
bool has_disk(const Settings &settings);        // it is enabled, round a hole, and has some width
double disk_inner_edge(const Settings &settings);
double disk_outer_edge(const Settings &settings);                   // resolves `outer auto` for the camera
double peak_temperature(const Settings &settings);                  // in K: `temperature`, or what `accretion` gives
double max_visible_temperature(const Settings &settings);           // in K: the highest between the disk's edges
double accretion_for(const Settings &settings, double peak_kelvin); // the accretion rate, in g/s

bool has_gas(const Settings &settings);
bool spot_outruns_light(const Settings &settings);      // its orbit is inside the photon orbit
double spot_angular_velocity(const Settings &settings); // radians per r_s/c

constexpr double SOLAR_RS_METRES = 2953.250077, LIGHT_METRES_PER_SECOND = 299792458;
constexpr double PARSEC_METRES = 3.0856775814913673e16;
constexpr double MICROARCSECOND = 4.84813681109536e-12;                                      // in radians
constexpr double PLANCK = 6.62607015e-27, BOLTZMANN = 1.380649e-16, STEFAN = 5.670374419e-5; // in cgs units
constexpr double LIGHT_CM_PER_SECOND = 100 * LIGHT_METRES_PER_SECOND;

// Closed forms for the Kerr metric. These use G = c = M = 1, so a length is twice its value in r_s.
constexpr double M_PER_RS = 2;

double horizon_radius(double spin);
double innermost_photon_orbit(double spin);
double outermost_photon_orbit(double spin);
double isco_radius(double spin); // of the innermost stable circular orbit, for orbits toward +phi
double orbital_period(double spin, double radius);

// Page and Thorne's (1974) flux as a function of x = sqrt(r), up to a constant factor. x0 is x at the ISCO.
//     (x - x0 - 3a/2 ln(x/x0) - sum of weight[i] ln((x - root[i]) / (x0 - root[i]))) / (x^4 (x^3 - 3x + 2a))
struct DiskFlux {
	double spin, x0, root[3], weight[3];
};

DiskFlux disk_flux(double spin);
double peak_flux(const DiskFlux &flux, Interval radii = {0, INFINITY}); // the largest between these radii

// The telescope is a second viewpoint, from which every flux in janskys is measured. It is a distant ZAMO (zero angular
// momentum observer), who sees the same scene with the camera's settings replaced.
constexpr double TELESCOPE_DISTANCE = 1e5;        // in r_s, unless the source or the field is too large for that
double telescope_field(const Settings &settings); // the picture's height in microarcseconds; resolves `field auto`
double source_radius(const Settings &settings);   // in r_s: nothing shines beyond it
Settings telescope_settings(const Settings &settings);
bool is_polarized(const Settings &settings); // whether the telescope receives any Q, U or V

// ---- Reading and writing scenes (scene_file.cpp, scene_save.cpp) ----

constexpr std::string_view FORMAT_LINE = "# isco scene, format "; // starts a saved scene
constexpr int SCENE_FORMAT = 3;

enum class LineKind { COMMENT, SETTING, SPHERE, STAR, KEYFRAMES, DEMO, KEYFRAME_RULES };

// One line of a scene file, split into tokens whose values are not yet checked.
struct SceneLine {
	LineKind kind = LineKind::COMMENT;
	std::string name;
	const Setting *setting = nullptr;
	std::vector<Token> tokens; // after the name
	std::string_view value;    // those tokens as they were typed, without the comment
};

Error split_scene_line(std::string_view text, SceneLine &line);
Error parse_keyframes(const SceneLine &line, const Path &folder, std::vector<Keyframe> &keys);
int format_line_version(std::string_view line); // 0 for any line but the format line

struct Assignment {
	const Setting *setting;
	std::string value;
	std::string origin; // the flag, or the file and line
};

// What one source says: a demo, a scene file or the flags.
struct SceneLayer {
	std::vector<Assignment> assignments;
	std::vector<Sphere> spheres; // a named material has no values yet, since a later layer may change the library
	Strings sphere_origins;
	Path folder; // where relative file names start
	Keyframes keyframes;
	std::string demo;      // from a `demo` line
	int format = 0;        // from the format line, if there is one
	bool is_flags = false; // so an error in it is a usage error
};

Error parse_layer(std::string_view text, const std::string &source, SceneLayer &layer);
Settings layered_settings(std::span<const SceneLayer> layers); // the defaults, overridden by each layer in turn

Strings demo_names();
Error check_demo_name(const std::string &name);
SceneLayer demo_layer(const std::string &name); // an empty name gives an empty layer

struct SceneFile {
	Path path; // empty if there is no file
	std::string text;
};

// A scene, and what it was made from.
struct LoadedScene {
	Scene scene;
	MaterialLibrary library;
	std::string demo_name; // from --demo, which overrides the file's `demo` line
	SceneLayer flags;
	SceneFile file;
};

// The demo's name and the path may be empty. After an error, `loaded` is unchanged.
Error open_scene(const std::string &demo_name, const Path &path, const SceneLayer &flags, LoadedScene &loaded);
Error load_scene(const std::string &demo_name, const SceneFile &file, const SceneLayer &flags, LoadedScene &loaded);
Settings file_settings(const std::string &demo_name, const SceneFile &file); // without flags; it must parse

std::string sphere_text(const Sphere &sphere);
// Every setting, with absolute file names, and without the keyframes that flags override. --print writes this.
std::string scene_text(Scene scene);
// The old file, edited as little as possible to hold the scene. `written` are the old file's spheres, with their ids.
std::string saved_scene_text(const std::string &demo_name, const SceneFile &old, std::span<const Sphere> written,
                             const Scene &scene);

// ---- The camera (scene_camera.cpp) ----

// Components, and a tetrad's axes, are in the order right, up, inward, time.
using FourVector = std::array<double, 4>;
using Tetrad = std::array<FourVector, 4>;
constexpr int INWARD = 2, TIME = 3;
// The identity: the tetrad of a camera that moves with its reference observer (see scene_observer.cpp).
constexpr Tetrad COMOVING = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

struct Camera {
	double distance, inclination, azimuth, yaw, pitch, roll, fov;
	int projection;
	bool in_rain_frame;      // `frame` and `azimuth` are relative to the rain observer, not to the ZAMO
	Tetrad frame = COMOVING; // its axes before yaw, pitch and roll, and its four-velocity
	double proper_time;      // since a coasting camera was released, in r_s/c
	double clock_lead;       // how far the disk's clock is ahead of simulation_time, in r_s/c
	bool operator==(const Camera &) const = default;
};

enum class ActiveCamera { SIMULATION, EDITOR }; // the editor has a camera of its own

ActiveCamera active_camera(const Settings &settings);           // the workspace decides
Camera camera_of(const Settings &settings, ActiveCamera which); // a pinhole at rest, as keys and the mouse steer it
void set_camera(Settings &settings, ActiveCamera which, const Camera &camera);
Camera still_pinhole(const Camera &camera); // a pinhole at rest, with the same place and aim
// Interpolates, but returns `from` if the two differ in their projection or their reference observer.
Camera camera_between(Camera from, const Camera &to, double t);

struct Basis {
	vec3s right, up, forward;
};

// cglm is in single precision, and settings are in double.
vec2s make_vec2(double x, double y);
vec3s make_vec3(double x, double y, double z);
vec3s scaled(vec3s v, double factor);

vec3s along_basis(const Basis &basis, vec3s components); // from the basis's coordinates to the world's
vec3s in_basis(const Basis &basis, vec3s v);             // from the world's coordinates to the basis's

struct SineCosine {
	double sine, cosine;
};

// Exact at right angles, so that a camera at 90 degrees is in the disk's plane and not just above it.
SineCosine sin_cos(double degrees);
double in_degrees(double radians);

Basis facing_hole(const Camera &camera); // the local frame: e_phi, -e_theta and -e_r
Basis camera_aim(const Camera &camera);  // the picture's axes in the local frame
Basis camera_axes(const Camera &camera); // the picture's axes in the world
vec3s camera_position(const Camera &camera);
double pixel_size(const Camera &camera, Size size); // in radians, at the middle of the picture

void place_camera(Camera &camera, vec3s position);        // sets distance, inclination and azimuth
void aim_camera(Camera &camera, vec3s forward, vec3s up); // sets yaw, pitch and roll

// Finds where a point appears in flat space. Returns false if it is behind the camera.
bool project(const Camera &camera, Size size, vec3s point, vec2s &pixel);

// ---- The camera as a relativistic observer (scene_observer.cpp) ----

// The Kerr metric's usual functions at one point, in Boyer-Lindquist coordinates and in units of M.
struct Metric {
	double mass, a, r;
	double sin_theta, cos_theta;
	double sigma, delta, A;
	double omega;      // the frame-dragging angular velocity, which is the ZAMO's
	double rain_speed; // the rain observer's speed relative to the ZAMO; above 1 inside the horizon
};

Metric metric_at(const Settings &settings, double distance, double inclination); // given in r_s and degrees
double rain_azimuth_offset(const Metric &here); // radians of ingoing azimuth that the rain has turned since infinity

Camera moving_camera(const Settings &settings); // the simulation's camera, with its projection and its motion
double speed_past_zamo(const Settings &settings, const Camera &camera); // in c; NaN from the horizon inward
double fall_time_left(const Settings &settings, const Camera &camera);  // proper time to fall, in r_s/c, or infinite

// An impossible camera, such as one that hovers inside the horizon. No single setting's range rules these out.
struct CameraFault {
	Error error;
	const char *setting; // the name of the setting to blame
};

CameraFault camera_fault(const Settings &settings);
double nearest_distance(const Settings &settings, ActiveCamera which); // the least that is allowed
void clamp_cameras(Settings &settings); // clamps both distances, and a pinhole's field of view
