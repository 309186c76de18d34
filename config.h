// isco's defaults, limits and keys. Edit, then run make.
//
// The first part is the settings table. One row makes a flag (--sky-gain 2), a scene-file line (sky-gain 2),
// a row in the overlay, a line in --help and a field of Settings (sky_gain). shaders/scene_rows.h reads this file
// several times over, with the row macros meaning something else each time.

// clang-format off
#ifdef GROUP

// NUMBER  (name, default, least, most, arrow-key step, help)   moves by adding its step
// SCALE   (name, default, least, most, arrow-key factor, help) moves by multiplying
// AUTO    (name, default, least, most, arrow-key step, help)   a NUMBER that may also be AUTOMATIC
// AUTO_SCALE(name, default, least, most, arrow-key factor, help) a SCALE that may also be AUTOMATIC
// INTEGER (name, default, least, most, help)
// SWITCH  (name, default, help)
// CHOICE  (name, default, names, help)                         one of the names
// LIST    (name, default, names, help)                         any of the names, with commas between
// SIZE    (name, width, height, least, help)
// INTERVAL(name, help)                                         LOW:HIGH, or auto
// FILENAME(name, default, built-in names, help)
// TEXT    (name, default, help)
// Lengths are in Schwarzschild radii (r_s), angles in degrees.

GROUP(HOLE)
SWITCH  (hole,        true,                                "the black hole; off is flat space with no disk")
NUMBER  (spin,        0.4,     -0.998,  0.998,   0.02,     "a/M; negative turns the hole against the disk")
SCALE   (mass,        4.297e6, 1e-20,   1e15,    1.25,     "solar masses; sets metres and seconds in read-outs and headers")

GROUP(DISK)
CHOICE  (disk,        DISK_AUTO, DISK_NAMES,               "the thin accretion disk; auto is on unless there is hot gas")
NUMBER  (inner,       0,       0,       100000,  0.25,     "inner edge in r_s; never inside the ISCO")
AUTO_SCALE(outer,     AUTOMATIC, 0,     100000,  1.05,     "outer edge in r_s; auto is 10 for the camera and 1000 for the telescope")
SCALE   (temperature, 3900,    100,     1e9,     1.05,     "the disk's peak in kelvin, even if inner cuts off that ring")
SCALE   (brightness,  1,       0,       1e6,     1.1,      "the disk's gain")
AUTO    (glow,        AUTOMATIC, 0,     1,       0.05,     "compresses the disk's range of brightness; auto rises with a spin above 0.4")
NUMBER  (beaming,     1,       0,       1,       0.05,     "how much of the disk's redshift its colour shows; 1 is the truth")
NUMBER  (turbulence,  0.7,     0,       1,       0.05,     "strength of the disk's texture")
NUMBER  (time,        0,       -1e9,    1e9,     0.1,      "the animation clock in seconds")
SCALE   (speed,       5,       0,       1000,    1.25,     "how many r_s/c pass in a second of that clock")
NUMBER  (loop,        0,       0,       1e9,     1,        "seconds after which the texture repeats; 0 is never")
SCALE   (accretion,   0,       0,       1e35,    1.25,     "grams a second; above 0, it sets the temperature")
NUMBER  (hardening,   1,       0.1,     10,      0.05,     "colour temperature over the true one, for intensity and flux")

GROUP(GAS)
SWITCH  (flow,        false,                               "thin hot gas round the hole: an analytic model, not a simulation")
SCALE   (flow_radius, 5,       0.01,    100000,  1.05,     "the width of its Gaussian in r, in r_s")
NUMBER  (flow_flatness, 0,     0,       1000,    0.5,      "radius over height; 0 is a ball")
NUMBER  (flow_rotation, 1,     -10,     10,      0.05,     "its angular momentum; 1 is about an orbit's")
SCALE   (flow_emission, 3.6e-6, 0,      1e30,    1.25,     "its emissivity at 230 GHz, in erg/s/cm²/Hz/sr for each r_s")
SCALE   (flow_opacity, 0,      0,       1e30,    1.25,     "its absorption at 230 GHz, for each r_s")
NUMBER  (flow_index,  0,       -3,      10,      0.25,     "the flow and the spot shine as frequency to minus this power")
SWITCH  (spot,        false,                               "a hot spot on a circular orbit")
SCALE   (spot_radius, 4,       0.5,     100000,  1.05,     "of its orbit, in r_s")
SCALE   (spot_size,   0.5,     0.01,    10000,   1.1,      "the width of its Gaussian, in r_s")
SCALE   (spot_emission, 1e-5,  0,       1e30,    1.25,     "its emissivity at 230 GHz, as the flow's")
SCALE   (gas_gain,    1,       0,       1e6,     1.1,      "the gain of the gas's false colour")

GROUP(TELESCOPE)
SCALE   (frequency,   230e9,   1,       1e25,    1.25,     "Hz at the camera, for intensity and flux")
SCALE   (source_distance, 8277, 1e-12,  1e12,    1.1,      "parsecs to the hole, for flux and microarcseconds")
AUTO_SCALE(field,     AUTOMATIC, 1e-12, 1e12,    1.1,      "height of the telescope's picture in microarcseconds; auto matches the camera")
NUMBER  (beam,        0,       0,       1e12,    1,        "FWHM in microarcseconds of a blur of flux and of the gas's colour")
TEXT    (source_name, "Sgr A*",                            "the OBJECT of a FITS file of flux")
NUMBER  (source_ra,   266.416837, 0,    360,     1,        "its right ascension in degrees")
NUMBER  (source_dec,  -29.00781, -90,   90,      1,        "its declination")
NUMBER  (source_mjd,  57850,   0,       1e6,     1,        "its modified Julian date at time 0")

GROUP(CAMERA)
SCALE   (distance,    26,      0.05,    100000,  1.05,     "from the hole in r_s; only rain may be within 1.02 horizons")
NUMBER  (inclination, 82,      0,       180,     1,        "angle from the spin axis")
NUMBER  (azimuth,     0,       -1e6,    1e6,     2,        "angle round the spin axis")
NUMBER  (yaw,         0,       -1e6,    1e6,     1,        "turn to the right, away from the hole")
NUMBER  (pitch,       0,       -1e6,    1e6,     1,        "tilt upward")
NUMBER  (roll,        0,       -1e6,    1e6,     1,        "lean to the right")
SCALE   (fov,         30,      0.001,   360,     1.05,     "vertical field of view; a pinhole's is at most 170")
CHOICE  (projection,  PROJECTION_PINHOLE, PROJECTION_NAMES, "equirect is the whole sphere, and fisheye suits a dome")
CHOICE  (observer,    OBSERVER_ZAMO, OBSERVER_NAMES,       "the camera hovers, orbits, or has fallen from far away")
NUMBER  (boost_right, 0,       -0.999,  0.999,   0.02,     "a further velocity to the observer's right, in units of c")
NUMBER  (boost_up,    0,       -0.999,  0.999,   0.02,     "a further velocity upward")
NUMBER  (boost_in,    0,       -0.999,  0.999,   0.02,     "a further velocity toward the hole")
SWITCH  (coast,       false,                               "let go at time 0, and fall freely as the clock runs")

GROUP(QUALITY)
CHOICE  (view,        VIEW_LENS, VIEW_NAMES,               "curved rays, or the rasterised world")
NUMBER  (quality,     6,       1,       10,      0.5,      "digits kept by each step of the integrator")
INTEGER (samples,     4,       1,       4096,              "rays a pixel for colour")
SWITCH  (interpolate, true,                                "for colour, interpolate rays where the lens is smooth")
SWITCH  (probes,      true,                                "let spheres reflect and shade each other, and be lit by the disk")
CHOICE  (inspect,     INSPECT_NONE, INSPECT_NAMES,         "show one term of the picture in its place")

GROUP(SKY)
FILENAME(env,         "stars", SKY_NAMES,                  "an equirectangular .hdr, .png, .jpg or .exr, or a .csv of stars")
SWITCH  (sky,         true,                                "show the sky; off, it still lights the spheres")
SCALE   (sky_gain,    1,       0,       1e6,     1.1,      "the sky's gain")
NUMBER  (sky_rotation, 0,      -1e6,    1e6,     5,        "turn the sky about the spin axis")
NUMBER  (sky_blur,    0,       0,       1,       0.05,     "blur the background as a surface this rough would")

GROUP(LOOK)
CHOICE  (preset,      0,       PRESET_NAMES,               "a named look; settings given beside it win")
NUMBER  (exposure,    0,       -40,     40,      0.25,     "stops; 0 is a gain of 1")
CHOICE  (tonemap,     TONEMAP_ACES, TONEMAP_NAMES,         "how radiance is fitted to the screen")
FILENAME(lut,         "none",  "none",                     "a .cube colour table, applied after sRGB encoding")
LIST    (fx,          FX_BLOOM | FX_DITHER, FX_NAMES,      "the effects in use")

GROUP(EFFECTS)
NUMBER  (bloom_amount,      0.2,  0,    1,       0.01,     "share of the light that bloom spreads")
NUMBER  (dof_focus,         0,    0,    1e6,     0.5,      "distance in focus, in r_s; 0 is the hole's")
NUMBER  (dof_aperture,      1,    0,    5,       0.1,      "blur radius of the sky, in percent of the height")
NUMBER  (shutter,           180,  0,    360,     15,       "motion blur's shutter angle; 360 is a whole frame")
SCALE   (exposure_key,      0.25, 0.01, 4,       1.1,      "the level auto-exposure brings the subject to")
SCALE   (adapt_up,          3,    0.01, 100,     1.25,     "auto-exposure's rate as the scene brightens, per second")
SCALE   (adapt_down,        1,    0.01, 100,     1.25,     "auto-exposure's rate as the scene darkens, per second")
NUMBER  (fog_density,       0.2,  0,    10,      0.02,     "optical depth over the camera's distance from the hole")
NUMBER  (vignette_amount,   0.5,  0,    1,       0.05,     "darkening toward the corners")
NUMBER  (grain_amount,      0.3,  0,    1,       0.05,     "film grain")
NUMBER  (aberration_amount, 0.2,  0,    2,       0.05,     "colour fringe at the top edge, in percent of the height")
SCALE   (white_point,       6500, 2000, 40000,   1.03,     "kelvin of the light that white balance makes white")
NUMBER  (white_tint,        0,    -1,   1,       0.05,     "white balance from green to magenta")
NUMBER  (saturation,        1,    0,    4,       0.05,     "grade: 0 is grey")
NUMBER  (contrast,          1,    0.1,  4,       0.05,     "grade: slope in stops about middle grey")
NUMBER  (gamma,             1,    0.1,  4,       0.05,     "grade: above 1 lifts the shadows")
NUMBER  (gain,              1,    0,    16,      0.05,     "grade: multiplies")
NUMBER  (offset,            0,    -1,   1,       0.002,    "grade: adds")

GROUP(CHANNELS)
CHOICE  (show,        CHANNEL_COLOR, CHANNEL_NAMES,        "the channel that the window shows")
SWITCH  (colorbar,    false,                               "add a labelled colour bar to data PNGs")
INTERVAL(limits,                                           "fix the range of the colour map")
CHOICE  (stretch,     STRETCH_LINEAR, STRETCH_NAMES,       "the scale of the heat map of intensity and flux")
SWITCH  (plot,        false,                               "plot a chart in the overlay")
CHOICE  (chart,       CHART_AUTO, CHART_NAMES,             "auto is a spot's light curve, the flow's spectrum or the line profile")
NUMBER  (emissivity,  3,       -10,     10,      0.25,     "the line profile's disk shines as r to minus this power")
SCALE   (bin_width,   0.01,    0.001,   0.5,     1.25,     "width in g of the line profile's bins")

GROUP(TALK)
TEXT    (caption,     "",                                  "a line of text that the overlay shows under the picture")
SWITCH  (paths,       true,                                "draw light paths and the hole's landmarks in the editor")
CHOICE  (inset,       INSET_OFF, INSET_NAMES,              "draw them beside the picture, from the side or as the editor does")
INTEGER (fan,         15,      0,       200,               "how many paths, down the middle of the picture")

GROUP(EDITOR)
SWITCH  (grid,        true,                                "the ground grid of the scene view")
SWITCH  (snap,        true,                                "move spheres from one grid line to the next")
SWITCH  (lamp,        true,                                "light the editor's spheres when the sky is only stars")
SWITCH  (mesh,        false,                               "draw icospheres in the scene view, not billboards")
INTEGER (subdivision, 3,       0,       6,                 "how often the icosahedron is divided")
SWITCH  (wireframe,   false,                               "draw the icospheres' edges")
FILENAME(materials,   "built-in", "built-in",              "a material library")

GROUP(EDITOR_CAMERA)
SCALE   (editor_distance,    26,  0.5,   100000, 1.05,     "distance, for the editor's camera")
NUMBER  (editor_inclination, 60,  0,     180,    1,        "inclination, for the editor's camera")
NUMBER  (editor_azimuth,     35,  -1e6,  1e6,    2,        "azimuth, for the editor's camera")
NUMBER  (editor_yaw,         0,   -1e6,  1e6,    1,        "yaw, for the editor's camera")
NUMBER  (editor_pitch,       0,   -1e6,  1e6,    1,        "pitch, for the editor's camera")
NUMBER  (editor_roll,        0,   -1e6,  1e6,    1,        "roll, for the editor's camera")
SCALE   (editor_fov,         40,  0.001, 170,    1.05,     "fov, for the editor's camera")

GROUP(EXPORT)
SIZE    (size,        1280, 720, 1,                        "of pictures in files, and of the window at first")
LIST    (export_channels, ALL_CHANNELS, CHANNEL_NAMES,     "the channels that the export key writes")
CHOICE  (export_format, FORMAT_PFM, FLOAT_FORMAT_NAMES,    "the export key's format for raw floats")
SCALE   (fps,         30,      0.001,   10000,   1.25,     "frames a second of time, with --frames")
INTEGER (subframes,   1,       1,       1024,              "true moments that motion blur averages in files; 1 is the quick blur")
INTEGER (band,        0,       0,       16384,             "most rows of a file rendered at once; 0 is as many as fit")
CHOICE  (depth,       DEPTH_8, DEPTH_NAMES,                "bits for each primary in PPM files and -o -")

GROUP(DISPLAY)
CHOICE  (backend,     BACKEND_VK, BACKEND_NAMES,           "the graphics API; unless named by its flag, vk falls back to gl")
CHOICE  (workspace,   WORKSPACE_SIMULATION, WORKSPACE_NAMES, "the editor shows the scene view from its own camera")
CHOICE  (overlay,     OVERLAY_AUTO, OVERLAY_NAMES,         "presenter has no menu; auto is on in the window and off in files")
SIZE    (window,      0, 0, 0,                             "of the window; auto follows size")
SWITCH  (fullscreen,  false,                               "fill the screen")
SWITCH  (vsync,       true,                                "wait for the screen's refresh")
INTEGER (frame_cap,   0,       0,       1000,              "most frames a second; 0 is no cap")
NUMBER  (ui_scale,    1,       0.5,     4,       0.25,     "size of the overlay, on top of the screen's own scale")
SWITCH  (fly,         false,                               "fly the camera; off, it orbits")
SWITCH  (head_bob,    false,                               "bob while flying")

#elif defined(KEY)

// KEY(key, action, argument, help)
// A key is the character typed or one of the names in the man page, after any of ctrl+, alt+ and shift+. A MOVE
// key is the place that its letter has on a US keyboard, and acts while held. Rows with no help of their own
// share the line above on the help screen, which has a HEADING over each group.

HEADING("General")
KEY("1",           SET,        "workspace simulation", "simulation, editor, export")
KEY("2",           SET,        "workspace editor",     "")
KEY("3",           SET,        "workspace export",     "")
KEY("?",           HELP,       "",                     "this help")
KEY("h",           HIDE,       "",                     "presenter's screen, no overlay")
KEY("e",           EXPORT,     "",                     "export the channels, the film")
KEY("E",           FILM,       "",                     "")
KEY("p",           SCREENSHOT, "",                     "screenshot")
KEY("ctrl+s",      SAVE,       "",                     "save the scene")
KEY("ctrl+z",      UNDO,       "",                     "undo, redo")
KEY("ctrl+y",      REDO,       "",                     "")
KEY("ctrl+q",      QUIT,       "",                     "quit")
KEY("escape",      CANCEL,     "",                     "close, stop, deselect")
KEY("alt+enter",   NEXT,       "fullscreen",           "fullscreen")

HEADING("Rows")
KEY("up",          ROW,        "-1",                   "select a row")
KEY("down",        ROW,        "1",                    "")
KEY("tab",         PANEL,      "1",                    "next, previous panel")
KEY("shift+tab",   PANEL,      "-1",                   "")
KEY("left",        ADJUST,     "-1",                   "adjust; close, open a panel")
KEY("right",       ADJUST,     "1",                    "")
KEY("shift+left",  ADJUST,     "-10",                  "adjust coarsely")
KEY("shift+right", ADJUST,     "10",                   "")
KEY("ctrl+left",   ADJUST,     "-0.1",                 "adjust finely")
KEY("ctrl+right",  ADJUST,     "0.1",                  "")
KEY("enter",       TYPE,       "",                     "type a value")
KEY("backspace",   RESET,      "",                     "reset the row")

HEADING("Camera")
KEY("w",           MOVE,       "ahead",                "orbit, or fly")
KEY("a",           MOVE,       "left",                 "")
KEY("s",           MOVE,       "back",                 "")
KEY("d",           MOVE,       "right",                "")
KEY("r",           MOVE,       "rise",                 "zoom in, out; or rise, sink")
KEY("f",           MOVE,       "sink",                 "")
KEY("i",           MOVE,       "look-up",              "look round; move the probe")
KEY("j",           MOVE,       "look-left",            "")
KEY("k",           MOVE,       "look-down",            "")
KEY("l",           MOVE,       "look-right",           "")
KEY("c",           NEXT,       "fly",                  "orbit or fly")
KEY("0",           HOME,       "",                     "reset the camera")
KEY("4",           AXIS_VIEW,  "90 0",                 "view from +x -x +y -y +z -z")
KEY("5",           AXIS_VIEW,  "90 180",               "")
KEY("6",           AXIS_VIEW,  "90 90",                "")
KEY("7",           AXIS_VIEW,  "90 -90",               "")
KEY("8",           AXIS_VIEW,  "0 0",                  "")
KEY("9",           AXIS_VIEW,  "180 0",                "")

HEADING("Time")
KEY("space",       PLAY,       "",                     "run or pause the clock")
KEY("K",           KEYFRAME,   "",                     "add, delete a keyframe")
KEY("ctrl+k",      UNKEY,      "",                     "")
KEY("[",           SEEK,       "-1",                   "previous, next keyframe")
KEY("]",           SEEK,       "1",                    "")

HEADING("Show and tell")
KEY("v",           NEXT,       "show",                 "next, previous channel")
KEY("V",           PREVIOUS,   "show",                 "")
KEY("x",           PROBE,      "",                     "probe a pixel")
KEY("u",           NEXT,       "plot",                 "plot, next chart")
KEY("U",           NEXT,       "chart",                "")
KEY("P",           NEXT,       "inset",                "light paths: inset, editor")
KEY("ctrl+p",      NEXT,       "paths",                "")
KEY(">",           SLIDE,      "1",                    "next, previous scene")
KEY("<",           SLIDE,      "-1",                   "")
KEY("}",           DEMO,       "1",                    "next, previous demo")
KEY("{",           DEMO,       "-1",                   "")

HEADING("Look")
KEY("b",           NEXT,       "env",                  "next, previous sky")
KEY("B",           PREVIOUS,   "env",                  "")
KEY("o",           NEXT,       "preset",               "next look")
KEY("t",           NEXT,       "tonemap",              "next tone map")
KEY("-",           PREVIOUS,   "exposure",             "exposure")
KEY("+",           NEXT,       "exposure",             "")
KEY("=",           NEXT,       "exposure",             "")
KEY("f1",          EFFECT,     "fxaa",                 "fxaa, bloom, dof")
KEY("f2",          EFFECT,     "bloom",                "")
KEY("f3",          EFFECT,     "dof",                  "")
KEY("f4",          EFFECT,     "motion-blur",          "motion-blur, auto-exposure")
KEY("f5",          EFFECT,     "auto-exposure",        "")
KEY("f6",          EFFECT,     "fog",                  "fog, vignette, grain")
KEY("f7",          EFFECT,     "vignette",             "")
KEY("f8",          EFFECT,     "grain",                "")
KEY("f9",          EFFECT,     "aberration",           "aberration, white-balance")
KEY("f10",         EFFECT,     "white-balance",        "")
KEY("f11",         EFFECT,     "grade",                "grade, dither")
KEY("f12",         EFFECT,     "dither",               "")

HEADING("Spheres")
KEY("n",           ADD,        "",                     "new sphere")
KEY("ctrl+d",      DUPLICATE,  "",                     "duplicate the sphere")
KEY("delete",      DELETE,     "",                     "delete the sphere")
KEY(",",           SELECT,     "-1",                   "previous, next sphere")
KEY(".",           SELECT,     "1",                    "")
KEY("m",           MATERIAL,   "1",                    "next, previous material")
KEY("M",           MATERIAL,   "-1",                   "")
KEY("y",           AXIS,       "",                     "the gizmo's next axis")
KEY("pageup",      NUDGE,      "1",                    "move along that axis")
KEY("pagedown",    NUDGE,      "-1",                   "")
KEY("ctrl+b",      BEHIND,     "",                     "put it behind the hole")
KEY("g",           NEXT,       "grid",                 "grid, snapping")
KEY("G",           NEXT,       "snap",                 "")

#elif !defined(CONFIG_H)
#define CONFIG_H

// Each look starts from the defaults of LOOK and EFFECTS above, then reads its lines as a scene file's.
constexpr const char *PRESET_NAMES = "default subtle cinematic vintage mono mirrorless";
constexpr const char *PRESETS[] = {
	"",
	"fx bloom,dither \n bloom-amount 0.04 \n tonemap agx",
	"fx bloom,dof,motion-blur,vignette,grain,aberration,white-balance,grade,dither \n bloom-amount 0.28 \n"
		"dof-aperture 0.35 \n grain-amount 0.15 \n aberration-amount 0.08 \n white-point 5900 \n contrast 1.1 \n"
		"saturation 1.1 \n exposure 0.25",
	"fx bloom,vignette,grain,aberration,white-balance,grade,dither \n tonemap agx \n bloom-amount 0.25 \n"
		"vignette-amount 0.9 \n grain-amount 0.55 \n white-point 8500 \n white-tint -0.1 \n saturation 0.8 \n"
		"contrast 1.05 \n offset 0.0015 \n exposure 0.5",
	"fx bloom,vignette,grain,grade,dither \n saturation 0 \n contrast 1.15 \n grain-amount 0.25",
	"fx bloom,auto-exposure,vignette,grain,white-balance,grade,dither \n tonemap agx \n bloom-amount 0.07 \n"
		"vignette-amount 0.3 \n grain-amount 0.12 \n white-point 6200 \n white-tint 0.04 \n contrast 1.25 \n"
		"saturation 1.15",
};

// Limits
constexpr int    MAX_SIDE          = 16384;   // pixels along a side of a picture
constexpr int    MAX_FRAMES        = 1000000; // in one run
constexpr int    MAX_PATHS         = 65536;   // pixels for --rays
constexpr int    MAX_SPHERES       = 4096;
constexpr double MAX_COORDINATE    = 1e6;     // of a sphere's centre and radius, in r_s
constexpr double MIN_RADIUS        = 1e-6;
constexpr double HORIZON_MARGIN    = 1.02;    // the camera stays this many horizon radii out; rain, inner horizon radii
constexpr double DEEPEST           = 0.05;    // and no nearer than this, in r_s
constexpr double MAX_BOOST         = 0.999;
constexpr double MAX_PINHOLE_FOV   = 170;
constexpr int    MAX_SKY_WIDTH     = 16384;
constexpr int    MAX_SKY_TEXELS    = 16384 * 8192;
constexpr int    MAX_STARS         = 3000000;
constexpr int    MAX_LUT_3D        = 256;     // entries along a side
constexpr int    MAX_LUT_1D        = 65536;
constexpr int    MAX_TEXT_BYTES    = 1 << 29; // of a scene, material or LUT file
constexpr int    MAX_UNDO          = 256;     // steps
constexpr int    MAX_PIPELINES     = 64;      // specialised shaders kept at once

// Rendering
constexpr double CAMERA_DISK_OUTER    = 10;   // the outer edge that `outer auto` gives, in r_s
constexpr double TELESCOPE_DISK_OUTER = 1000;
constexpr double LATTICE_TOLERANCE = 0.07;    // pixels of estimated error, beyond which a cell is traced in full
constexpr double EDGE_CONTRAST     = 0.08;    // on a sphere, a second difference over the light, beyond which a pixel gets all its samples
constexpr int    PROBE_RAYS        = 1 << 18; // shared among the light probes
constexpr double SKY_FADE_SECONDS  = 0.25;
constexpr double FOG_COLOR[]       = {0.016, 0.020, 0.030}; // on top of the sky's own mean light
constexpr double COMPARE_TOLERANCE = 1;       // --compare's default: root-mean-square difference, of 255

// The window
constexpr double FRAME_BUDGET      = 1 / 40.0; // seconds of rendering a frame; resolution drops in motion to fit
constexpr double MIN_RESOLUTION    = 0.125;
constexpr double TICK              = 1 / 60.0; // the fixed step of cameras, and the clock of --keys
constexpr int    TICKS_PER_KEY     = 6;        // how long --keys holds each key, and the least that a tap lasts
constexpr double ORBIT_SPEED       = 60;       // degrees a second
constexpr double ZOOM_SPEED        = 1;        // e-folds a second
constexpr double WHEEL_ZOOM        = 1.12;     // for each notch
constexpr double DRAG_DEGREES      = 160;      // for a drag as long as the window is high
constexpr double FLY_ACCELERATION  = 3;        // distances from the hole, per second squared
constexpr double FLY_FRICTION      = 6;        // per second
constexpr double LOOK_SMOOTHING    = 25;       // per second
constexpr double HEAD_BOB_DEGREES  = 0.4;
constexpr double NEW_SPHERE_RADIUS = 1;
constexpr const char *EXPORT_FOLDER = "exports";

// The overlay. Colours are 0xRRGGBBAA.
constexpr double   FONT_PIXELS     = 15;
constexpr double   NOTE_SECONDS    = 4;
constexpr unsigned PANEL_COLOR     = 0x0c0e12dc;
constexpr unsigned SELECTED_COLOR  = 0x39404dff;
constexpr unsigned TEXT_COLOR      = 0xe6e8ebff;
constexpr unsigned DIM_COLOR       = 0x9ca3adff;
constexpr unsigned ACCENT_COLOR    = 0xffb454ff;
constexpr unsigned ERROR_COLOR     = 0xff7a6eff;
constexpr unsigned AXIS_COLORS[]   = {0xff5f56ff, 0x6fdc6fff, 0x5aa9ffff};
constexpr unsigned PATH_COLORS[]   = {0x6cb6ffff, 0xff6b8bff, 0xffb454ff, 0x7ee787ff}; // to the sky, hole, disk, a sphere
constexpr unsigned GUIDE_COLOR     = 0xc9a0ffff; // the ergosphere
constexpr unsigned PHOTON_COLOR    = 0x5fe0d0ff; // the photon orbits

#endif
// clang-format on
