// isco's defaults, limits and keys. Edit, then run make.
//
// There are three parts: the settings, the keys and the constants. The first two are X-macro tables, which the code
// includes several times with different definitions of the row macros. One row of the settings table makes a flag
// (--sky-gain 2), a scene-file line (sky-gain 2), a menu row, a line of help and a field of Settings (sky_gain).

// clang-format off
#ifdef GROUP

// NUMBER    (name, default, min, max, step, help)     an arrow key adds the step
// SCALE     (name, default, min, max, factor, help)   an arrow key multiplies by the factor
// AUTO      (name, default, min, max, step, help)     a NUMBER that may also be AUTOMATIC
// AUTO_SCALE(name, default, min, max, factor, help)   a SCALE that may also be AUTOMATIC
// INTEGER   (name, default, min, max, help)
// SWITCH    (name, default, help)
// CHOICE    (name, default, names, help)              one of the names
// LIST      (name, default, names, help)              any of the names, separated by commas
// SIZE      (name, width, height, min, help)
// INTERVAL  (name, help)                              LOW:HIGH, or auto
// FILENAME  (name, default, built-in names, help)
// TEXT      (name, default, help)
// Lengths are in Schwarzschild radii (r_s), angles in degrees.

GROUP(HOLE)
SWITCH  (hole,        true,                                "the black hole; off is flat space with no disk")
NUMBER  (spin,        0.4,     -0.998,  0.998,   0.02,     "a/M; a negative spin makes the disk retrograde")
SCALE   (mass,        4.297e6, 1e-20,   1e15,    1.25,     "in solar masses; sets the physical scale of lengths, times and fluxes")

GROUP(DISK)
CHOICE  (disk,        DISK_AUTO, DISK_NAMES,               "the thin accretion disk; auto is on unless there is hot gas")
NUMBER  (inner,       0,       0,       100000,  0.25,     "the disk's inner radius in r_s; never inside the ISCO")
AUTO_SCALE(outer,     AUTOMATIC, 0,     100000,  1.05,     "the disk's outer radius in r_s; auto is 10 for the camera and 1000 for the telescope")
SCALE   (temperature, 3900,    100,     1e9,     1.05,     "the peak of the disk's temperature profile, in kelvin")
SCALE   (brightness,  1,       0,       1e6,     1.1,      "multiplies the disk's radiance in colour pictures")
AUTO    (glow,        AUTOMATIC, 0,     1,       0.05,     "compresses the disk's dynamic range; auto rises with a spin above 0.4")
NUMBER  (beaming,     1,       0,       1,       0.05,     "how much of the Doppler and gravitational shift colour shows; 1 is physical")
NUMBER  (turbulence,  0.7,     0,       1,       0.05,     "strength of the disk's noise texture")
NUMBER  (time,        0,       -1e9,    1e9,     0.1,      "the animation clock, in seconds")
SCALE   (speed,       5,       0,       1000,    1.25,     "simulated time, in r_s/c, per second of the animation clock")
NUMBER  (loop,        0,       0,       1e9,     1,        "period of the disk's texture in seconds; 0 never repeats")
SCALE   (accretion,   0,       0,       1e35,    1.25,     "accretion rate in g/s; above 0, it sets the temperature")
NUMBER  (hardening,   1,       0.1,     10,      0.05,     "spectral hardening factor, for intensity and flux")
SWITCH  (scattering,  false,                               "limb darkening and polarisation by electron scattering, for intensity and flux")

GROUP(GAS)
SWITCH  (flow,        false,                               "an optically thin hot flow (the analytic model of Gold et al. 2020)")
SCALE   (flow_radius, 5,       0.01,    100000,  1.05,     "the flow's Gaussian width in r, in r_s")
NUMBER  (flow_flatness, 0,     0,       1000,    0.5,      "the flow's radius over its height; 0 is spherical")
NUMBER  (flow_rotation, 1,     -10,     10,      0.05,     "the flow's specific angular momentum; 1 is about Keplerian")
SCALE   (flow_emission, 3.6e-6, 0,      1e30,    1.25,     "the flow's emissivity at 230 GHz, in erg/s/cm²/Hz/sr per r_s")
SCALE   (flow_opacity, 0,      0,       1e30,    1.25,     "the flow's absorption coefficient at 230 GHz, per r_s")
NUMBER  (flow_index,  0,       -3,      10,      0.25,     "spectral index: the flow and the spot emit as frequency to minus this power")
SWITCH  (spot,        false,                               "a hot spot on a circular orbit")
SCALE   (spot_radius, 4,       0.5,     100000,  1.05,     "radius of the spot's orbit, in r_s")
SCALE   (spot_size,   0.5,     0.01,    10000,   1.1,      "the spot's Gaussian width, in r_s")
SCALE   (spot_emission, 1e-5,  0,       1e30,    1.25,     "the spot's emissivity at 230 GHz, in erg/s/cm²/Hz/sr per r_s")
SWITCH  (riaf,        false,                               "a radiatively inefficient accretion flow, with polarised synchrotron light")
SCALE   (riaf_density, 3e7,    0,       1e30,    1.25,     "the RIAF's electrons per cm³, scaled to r = 1 M")
SCALE   (riaf_temperature, 3e11, 1,     1e16,    1.05,     "the RIAF's electron temperature in kelvin, scaled to r = 1 M")
SCALE   (riaf_thickness, 0.1,  0.001,   1000,    1.1,      "the RIAF's height over its radius")
NUMBER  (riaf_infall, 0,       0,       1,       0.05,     "the RIAF's motion, from Keplerian orbits (0) to free fall (1)")
NUMBER  (riaf_pitch,  0,       -360,    360,     5,        "the magnetic field's angle, from toroidal (0) to vertical (90)")
SCALE   (gas_gain,    1,       0,       1e6,     1.1,      "multiplies the gas's false colour")

GROUP(TELESCOPE)
SCALE   (frequency,   230e9,   1,       1e25,    1.25,     "observing frequency in Hz, for intensity and flux")
SCALE   (source_distance, 8277, 1e-12,  1e12,    1.1,      "distance to the hole in parsecs, for flux and microarcseconds")
AUTO_SCALE(field,     AUTOMATIC, 1e-12, 1e12,    1.1,      "height of the telescope's picture in microarcseconds; auto matches the camera")
NUMBER  (beam,        0,       0,       1e12,    1,        "FWHM of the Gaussian beam in microarcseconds; blurs flux and the gas's colour")
TEXT    (source_name, "Sgr A*",                            "the OBJECT card of a FITS file of flux")
NUMBER  (source_ra,   266.416837, 0,    360,     1,        "the source's right ascension, in degrees")
NUMBER  (source_dec,  -29.00781, -90,   90,      1,        "the source's declination, in degrees")
NUMBER  (source_mjd,  57850,   0,       1e6,     1,        "the modified Julian date at time 0")

GROUP(CAMERA)
SCALE   (distance,    26,      0.05,    100000,  1.05,     "the camera's radius in r_s; only observer rain may go inside 1.02 horizon radii")
NUMBER  (inclination, 82,      0,       180,     1,        "polar angle from the spin axis")
NUMBER  (azimuth,     0,       -1e6,    1e6,     2,        "angle round the spin axis")
NUMBER  (yaw,         0,       -1e6,    1e6,     1,        "turn the camera to the right")
NUMBER  (pitch,       0,       -1e6,    1e6,     1,        "tilt the camera upward")
NUMBER  (roll,        0,       -1e6,    1e6,     1,        "lean the camera to the right; for the telescope, the spin axis's position angle")
SCALE   (fov,         30,      0.001,   360,     1.05,     "vertical field of view; at most 170 for a pinhole")
CHOICE  (projection,  PROJECTION_PINHOLE, PROJECTION_NAMES, "equirect covers the whole sphere, and fisheye suits a dome")
CHOICE  (observer,    OBSERVER_ZAMO, OBSERVER_NAMES,       "zamo hovers, orbit circles the hole, and rain falls from infinity")
NUMBER  (boost_right, 0,       -0.999,  0.999,   0.02,     "extra velocity to the observer's right, in units of c")
NUMBER  (boost_up,    0,       -0.999,  0.999,   0.02,     "extra velocity upward, in units of c")
NUMBER  (boost_in,    0,       -0.999,  0.999,   0.02,     "extra velocity toward the hole, in units of c")
SWITCH  (coast,       false,                               "release the camera at time 0, to follow a geodesic")

GROUP(QUALITY)
CHOICE  (view,        VIEW_LENS, VIEW_NAMES,               "lens traces curved rays; scene rasterises the world undistorted")
NUMBER  (quality,     6,       1,       10,      0.5,      "the integrator's accuracy, in decimal digits per step")
INTEGER (samples,     4,       1,       4096,              "samples per pixel, for colour and the telescope")
SWITCH  (interpolate, true,                                "for colour, interpolate rays where the lensing is smooth")
SWITCH  (probes,      true,                                "light probes, reflections and shadows: the disk and other spheres light a sphere")
CHOICE  (inspect,     INSPECT_NONE, INSPECT_NAMES,         "debug view: show one term in place of the picture")

GROUP(SKY)
FILENAME(env,         "stars", SKY_NAMES,                  "an equirectangular .hdr, .png, .jpg or .exr, or a .csv star catalogue")
SWITCH  (sky,         true,                                "show the sky; when hidden it still lights the spheres")
SCALE   (sky_gain,    1,       0,       1e6,     1.1,      "multiplies the sky's radiance")
NUMBER  (sky_rotation, 0,      -1e6,    1e6,     5,        "rotate the sky about the spin axis")
NUMBER  (sky_tilt,    0,       -1e6,    1e6,     5,        "tip the sky about the y axis, after sky-rotation")
NUMBER  (sky_blur,    0,       0,       1,       0.05,     "blur the background, as a surface of this roughness would")

GROUP(LOOK)
CHOICE  (preset,      0,       PRESET_NAMES,               "a named look; settings given beside it override it")
NUMBER  (exposure,    0,       -40,     40,      0.25,     "in stops; 0 is a gain of 1")
CHOICE  (tonemap,     TONEMAP_ACES, TONEMAP_NAMES,         "the tone mapping operator")
FILENAME(lut,         "none",  "none",                     "a .cube colour look-up table, applied after sRGB encoding")
LIST    (fx,          FX_BLOOM | FX_DITHER, FX_NAMES,      "the post-processing effects in use")

GROUP(EFFECTS)
NUMBER  (bloom_amount,      0.2,  0,    1,       0.01,     "fraction of the light that bloom spreads")
NUMBER  (dof_focus,         0,    0,    1e6,     0.5,      "focus distance in r_s; 0 focuses on the hole")
NUMBER  (dof_aperture,      1,    0,    5,       0.1,      "circle of confusion's radius at infinity, in percent of the height")
NUMBER  (shutter,           180,  0,    360,     15,       "motion blur's shutter angle; 360 is a whole frame")
SCALE   (exposure_key,      0.25, 0.01, 4,       1.1,      "the key value: the level to which auto-exposure brings the subject")
SCALE   (adapt_up,          3,    0.01, 100,     1.25,     "auto-exposure's rate as the scene brightens, per second")
SCALE   (adapt_down,        1,    0.01, 100,     1.25,     "auto-exposure's rate as the scene darkens, per second")
NUMBER  (fog_density,       0.2,  0,    10,      0.02,     "optical depth over the camera's distance from the hole")
NUMBER  (vignette_amount,   0.5,  0,    1,       0.05,     "darkening toward the corners")
NUMBER  (grain_amount,      0.3,  0,    1,       0.05,     "strength of the film grain")
NUMBER  (aberration_amount, 0.2,  0,    2,       0.05,     "chromatic aberration at the top edge, in percent of the height")
SCALE   (white_point,       6500, 2000, 40000,   1.03,     "white balance: the colour temperature made white, in kelvin")
NUMBER  (white_tint,        0,    -1,   1,       0.05,     "white balance: from green to magenta")
NUMBER  (saturation,        1,    0,    4,       0.05,     "colour grade: 0 is grey")
NUMBER  (contrast,          1,    0.1,  4,       0.05,     "colour grade: slope in stops about middle grey")
NUMBER  (gamma,             1,    0.1,  4,       0.05,     "colour grade: above 1 lifts the shadows")
NUMBER  (gain,              1,    0,    16,      0.05,     "colour grade: multiplies the colour")
NUMBER  (offset,            0,    -1,   1,       0.002,    "colour grade: adds to the colour")

GROUP(CHANNELS)
CHOICE  (show,        CHANNEL_COLOR, CHANNEL_NAMES,        "the channel that the window shows")
SWITCH  (colorbar,    false,                               "add a labelled colour bar to data PNGs")
INTERVAL(limits,                                           "fix the range of the colour map")
CHOICE  (stretch,     STRETCH_LINEAR, STRETCH_NAMES,       "the scale of the heat map of intensity and flux")
SWITCH  (ticks,       true,                                "draw the electric vector of polarised light over the heat map of flux")
SWITCH  (plot,        false,                               "plot a chart in the overlay")
CHOICE  (chart,       CHART_AUTO, CHART_NAMES,             "auto is a spot's light curve, else the spectrum of gas or accretion, else the line profile")
NUMBER  (emissivity,  3,       -10,     10,      0.25,     "the line profile's emissivity index: the disk emits as r to minus this power")
SCALE   (bin_width,   0.01,    0.001,   0.5,     1.25,     "width of the line profile's bins, in redshift g")

GROUP(TALK)
TEXT    (caption,     "",                                  "a line of text that the overlay shows under the picture")
SWITCH  (paths,       false,                               "draw light paths, the horizon, the photon orbits and the ISCO in the editor")
CHOICE  (inset,       INSET_OFF, INSET_NAMES,              "draw the light paths beside the picture, from the side or the editor's camera")
INTEGER (fan,         15,      0,       200,               "number of light paths, spread down the middle of the picture")

GROUP(EDITOR)
SWITCH  (grid,        true,                                "the ground grid of the scene view")
SWITCH  (snap,        true,                                "snap moved spheres to the grid")
SWITCH  (lamp,        true,                                "light the editor's spheres when the sky is only stars")
SWITCH  (mesh,        false,                               "draw the scene view's spheres as icosphere meshes instead of billboards")
INTEGER (subdivision, 3,       0,       6,                 "the icospheres' subdivision level")
SWITCH  (wireframe,   false,                               "draw the icospheres' edges")
FILENAME(materials,   "built-in", "built-in",              "a material table")

GROUP(EDITOR_CAMERA)
SCALE   (editor_distance,    26,  0.5,   100000, 1.05,     "the editor camera's radius, in r_s")
NUMBER  (editor_inclination, 60,  0,     180,    1,        "the editor camera's polar angle")
NUMBER  (editor_azimuth,     35,  -1e6,  1e6,    2,        "the editor camera's angle round the spin axis")
NUMBER  (editor_yaw,         0,   -1e6,  1e6,    1,        "turn the editor camera to the right")
NUMBER  (editor_pitch,       0,   -1e6,  1e6,    1,        "tilt the editor camera upward")
NUMBER  (editor_roll,        0,   -1e6,  1e6,    1,        "lean the editor camera to the right")
SCALE   (editor_fov,         40,  0.001, 170,    1.05,     "the editor camera's vertical field of view")

GROUP(EXPORT)
SIZE    (size,        1280, 720, 1,                        "size of pictures in files, and the window's first size")
LIST    (export_channels, ALL_CHANNELS, CHANNEL_NAMES,     "the channels that the export key writes")
CHOICE  (export_format, FORMAT_PFM, FLOAT_FORMAT_NAMES,    "the export key's format for raw floats")
SCALE   (fps,         30,      0.001,   10000,   1.25,     "frames per second of the animation clock, with --frames")
INTEGER (subframes,   1,       1,       1024,              "renders that motion blur averages per frame in files; 1 uses the velocity blur")
INTEGER (band,        0,       0,       16384,             "tiled rendering: the most rows rendered at once; 0 is as many as fit")
CHOICE  (depth,       DEPTH_8, DEPTH_NAMES,                "bits per component in PPM files and -o -")

GROUP(DISPLAY)
CHOICE  (backend,     BACKEND_VK, BACKEND_NAMES,           "the graphics API; vk falls back to gl unless the flag names it")
CHOICE  (workspace,   WORKSPACE_SIMULATION, WORKSPACE_NAMES, "the editor shows the scene view from its own camera")
CHOICE  (overlay,     OVERLAY_AUTO, OVERLAY_NAMES,         "presenter has no menu; auto is on in the window and off in files")
SIZE    (window,      0, 0, 0,                             "size of the window; auto follows size")
SWITCH  (fullscreen,  false,                               "fill the screen")
SWITCH  (vsync,       true,                                "wait for the screen's refresh")
INTEGER (frame_cap,   0,       0,       1000,              "the most frames per second; 0 is unlimited")
NUMBER  (ui_scale,    1,       0.5,     4,       0.25,     "size of the overlay, multiplied by the screen's own scale")
SWITCH  (fly,         false,                               "fly the camera; off, it orbits")
SWITCH  (head_bob,    false,                               "bob the camera while flying")

#elif defined(KEY)

// KEY(key, action, argument, help)
// A key is the character typed or one of the names in the man page, after any of ctrl+, alt+ and shift+. A MOVE key
// is a physical key, named by its letter on a US keyboard, and acts while held. src/ui.h lists the actions.
// On the help screen, a HEADING starts a group, and a row with empty help shares the line above.

HEADING("General")
KEY("1",           SET,        "workspace simulation", "simulation, editor, export")
KEY("2",           SET,        "workspace editor",     "")
KEY("3",           SET,        "workspace export",     "")
KEY("?",           HELP,       "",                     "this help")
KEY("h",           HIDE,       "",                     "presenter's screen, no overlay")
KEY("e",           EXPORT,     "",                     "export the channels, the film")
KEY("E",           FILM,       "",                     "")
KEY("p",           SCREENSHOT, "",                     "screenshot")
KEY("ctrl+o",      OPEN,       "",                     "open a scene")
KEY("ctrl+s",      SAVE,       "",                     "save, save as")
KEY("ctrl+shift+s", SAVE_AS,   "",                     "")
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
KEY("alt+up",      ROW,        "-1",                   "select, when presenting")
KEY("alt+down",    ROW,        "1",                    "")
KEY("alt+left",    ADJUST,     "-1",                   "adjust, when presenting")
KEY("alt+right",   ADJUST,     "1",                    "")
KEY("enter",       TYPE,       "",                     "type a value; tab completes")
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
KEY("n",           ADD,        "",                     "new sphere, new star")
KEY("N",           ADD_STAR,   "",                     "")
KEY("ctrl+d",      DUPLICATE,  "",                     "duplicate the sphere")
KEY("delete",      DELETE,     "",                     "delete the sphere")
KEY(",",           SELECT,     "-1",                   "previous, next sphere")
KEY(".",           SELECT,     "1",                    "")
KEY("m",           MATERIAL,   "1",                    "next, previous material")
KEY("M",           MATERIAL,   "-1",                   "")
KEY("y",           AXIS,       "",                     "the gizmo's next axis")
KEY("pageup",      NUDGE,      "1",                    "move along that axis")
KEY("pagedown",    NUDGE,      "-1",                   "")
KEY("ctrl+b",      BEHIND,     "",                     "Einstein ring behind the hole")
KEY("g",           NEXT,       "grid",                 "grid, snapping")
KEY("G",           NEXT,       "snap",                 "")

#elif !defined(CONFIG_H)
#define CONFIG_H

// A const value is compiled once, so changing it is quick. A constexpr value is compiled into every file; keep each
// of those on one line.

// A preset is scene-file text, applied over the defaults of the LOOK and EFFECTS groups.
constexpr const char *PRESET_NAMES = "default subtle cinematic vintage mono mirrorless";
const char *const PRESETS[] = {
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
constexpr double HORIZON_MARGIN    = 1.02;    // least camera radius, over the horizon's (for rain, the inner horizon's)
constexpr double DEEPEST           = 0.05;    // least camera radius in any case, in r_s
constexpr double MAX_BOOST         = 0.999;
constexpr double MAX_PINHOLE_FOV   = 170;
constexpr int    MAX_SKY_WIDTH     = 16384;
constexpr int    MAX_SKY_TEXELS    = 16384 * 8192;
constexpr int    MAX_STARS         = 3000000;
constexpr int    MAX_LUT_3D        = 256;     // entries along a side
constexpr int    MAX_LUT_1D        = 65536;
constexpr int    MAX_TEXT_BYTES    = 1 << 29; // of a scene, material or LUT file
constexpr int    MAX_UNDO          = 256;     // steps
constexpr int    MAX_PIPELINES     = 128;     // compiled pipelines kept in the cache

// Rendering
const double CAMERA_DISK_OUTER    = 10;   // the outer edge that `outer auto` gives, in r_s
const double TELESCOPE_DISK_OUTER = 1000;
const double LATTICE_TOLERANCE = 0.07;    // estimated interpolation error in pixels, above which a tile is traced
const double EDGE_CONTRAST     = 0.08;    // relative contrast on a sphere above which a pixel is supersampled
const int    PROBE_RAYS        = 1 << 18; // in total, for all the spheres' light probes
const double SKY_FADE_SECONDS  = 0.25;
const double FOG_COLOR[]       = {0.016, 0.020, 0.030}; // linear RGB, added to the sky's mean radiance
const double COMPARE_TOLERANCE = 1;       // --compare's default rms difference, out of 255

// The window
const double FRAME_BUDGET      = 1 / 40.0; // seconds of rendering per frame; dynamic resolution keeps to it
const double MIN_RESOLUTION    = 0.125;    // the lowest render scale
const double TICK              = 1 / 60.0; // the camera's fixed time step, in seconds
const int    TICKS_PER_KEY     = 6;        // how long --keys holds each key, and the shortest tap
const double ORBIT_SPEED       = 60;       // degrees per second
const double ZOOM_SPEED        = 1;        // e-folds per second
const double WHEEL_ZOOM        = 1.12;     // factor per notch
const double DRAG_DEGREES      = 160;      // for a drag as long as the window is high
const double FLY_ACCELERATION  = 3;        // in units of the distance from the hole, per second squared
const double FLY_FRICTION      = 6;        // per second
const double LOOK_SMOOTHING    = 25;       // per second
const double HEAD_BOB_DEGREES  = 0.4;
const double NEW_SPHERE_RADIUS = 1;
const double NEW_STAR_KELVIN   = 9000;
const char *const EXPORT_FOLDER = "exports";

// The overlay. Colours are 0xRRGGBBAA.
const double   FONT_PIXELS     = 15;
const double   NOTE_SECONDS    = 4;
const unsigned PANEL_COLOR     = 0x0c0e12dc;
const unsigned SELECTED_COLOR  = 0x39404dff;
const unsigned TEXT_COLOR      = 0xe6e8ebff;
const unsigned DIM_COLOR       = 0x9ca3adff;
const unsigned ACCENT_COLOR    = 0xffb454ff;
const unsigned ERROR_COLOR     = 0xff7a6eff;
const unsigned AXIS_COLORS[]   = {0xff5f56ff, 0x6fdc6fff, 0x5aa9ffff};
const unsigned PATH_COLORS[]   = {0x6cb6ffff, 0xff6b8bff, 0xffb454ff, 0x7ee787ff}; // by hit: sky, hole, disk, sphere
const unsigned GUIDE_COLOR     = 0xc9a0ffff; // the ergosphere
const unsigned PHOTON_COLOR    = 0x5fe0d0ff; // the photon orbits
const unsigned TICK_COLOR      = 0x5ad7ffff; // polarisation ticks

#endif
// clang-format on
