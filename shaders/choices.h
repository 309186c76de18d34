// The values that a setting can choose between, for C++ and GLSL. Each list of names is in the order of its values.
#pragma once

const int CHANNEL_COLOR = 0, CHANNEL_HIT = 1, CHANNEL_IMPACT = 2, CHANNEL_REDSHIFT = 3, CHANNEL_TEMPERATURE = 4,
          CHANNEL_RADIUS = 5, CHANNEL_ORDER = 6, CHANNEL_SKY_THETA = 7, CHANNEL_SKY_PHI = 8, CHANNEL_DELAY = 9,
          CHANNEL_COUNT = 10;
const int ALL_CHANNELS = (1 << CHANNEL_COUNT) - 1;

const int FX_FXAA = 1 << 0, FX_BLOOM = 1 << 1, FX_DOF = 1 << 2, FX_MOTION_BLUR = 1 << 3, FX_AUTO_EXPOSURE = 1 << 4,
          FX_FOG = 1 << 5, FX_VIGNETTE = 1 << 6, FX_GRAIN = 1 << 7, FX_ABERRATION = 1 << 8, FX_WHITE_BALANCE = 1 << 9,
          FX_GRADE = 1 << 10, FX_DITHER = 1 << 11;

const int TONEMAP_ACES = 0, TONEMAP_AGX = 1, TONEMAP_NEUTRAL = 2, TONEMAP_NONE = 3;

const int INSPECT_NONE = 0, INSPECT_ALBEDO = 1, INSPECT_NORMAL = 2, INSPECT_ROUGHNESS = 3, INSPECT_METALLIC = 4,
          INSPECT_DIFFUSE = 5, INSPECT_SPECULAR = 6, INSPECT_RAYS = 7, INSPECT_CELLS = 8, INSPECT_COC = 9,
          INSPECT_VELOCITY = 10, INSPECT_EXPOSURE = 11;

const int SKY_STARS = 0, SKY_STUDIO = 1;

#ifndef GLSL
constexpr const char *CHANNEL_NAMES = "color hit impact redshift temperature radius order sky_theta sky_phi delay";
constexpr const char *CHANNEL_UNITS[CHANNEL_COUNT] = {"", "", "r_s", "", "K", "r_s", "", "deg", "deg", "r_s/c"};
constexpr const char *FX_NAMES =
    "fxaa bloom dof motion-blur auto-exposure fog vignette grain aberration white-balance grade dither";
constexpr const char *TONEMAP_NAMES = "aces agx neutral none";
constexpr const char *INSPECT_NAMES =
    "none albedo normal roughness metallic diffuse specular rays cells coc velocity exposure";
constexpr const char *SKY_NAMES = "stars studio";

constexpr int VIEW_LENS = 0, VIEW_SCENE = 1;
constexpr const char *VIEW_NAMES = "lens scene";

constexpr int BACKEND_GL = 0, BACKEND_VK = 1;
constexpr const char *BACKEND_NAMES = "gl vk";

constexpr int WORKSPACE_SIMULATION = 0, WORKSPACE_EDITOR = 1, WORKSPACE_EXPORT = 2, WORKSPACE_COUNT = 3;
constexpr const char *WORKSPACE_NAMES = "simulation editor export";

constexpr int OVERLAY_OFF = 0, OVERLAY_ON = 1, OVERLAY_AUTO = 2;
constexpr const char *OVERLAY_NAMES = "off on auto";

constexpr int FORMAT_PFM = 0, FORMAT_CSV = 1, FORMAT_NPY = 2, FORMAT_FITS = 3, FORMAT_HDR = 4, FORMAT_PNG = 5,
              FORMAT_PPM = 6;
constexpr const char *FLOAT_FORMAT_NAMES = "pfm csv npy fits";
constexpr const char *FORMAT_NAMES = "pfm csv npy fits hdr png ppm";
#endif
