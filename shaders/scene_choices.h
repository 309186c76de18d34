// The values that a setting can choose between, for C++ and GLSL. Each list of names is in the order of its values.
#pragma once

#include "scene_channels.h"
#include "scene_effects.h"

const int TONEMAP_ACES = 0, TONEMAP_AGX = 1, TONEMAP_NEUTRAL = 2, TONEMAP_NONE = 3;

const int INSPECT_NONE = 0, INSPECT_ALBEDO = 1, INSPECT_NORMAL = 2, INSPECT_ROUGHNESS = 3, INSPECT_METALLIC = 4,
          INSPECT_DIFFUSE = 5, INSPECT_SPECULAR = 6, INSPECT_RAYS = 7, INSPECT_CELLS = 8, INSPECT_COC = 9,
          INSPECT_VELOCITY = 10, INSPECT_EXPOSURE = 11;

const int SKY_STARS = 0, SKY_STUDIO = 1;

const int PROJECTION_PINHOLE = 0, PROJECTION_EQUIRECT = 1, PROJECTION_FISHEYE = 2;

const float RIAF_OUTER_RADIUS = 100.f;   // in M
const float RIAF_INNER_HORIZONS = 1.02f; // the RIAF's inner edge, in horizon radii

#ifndef GLSL
constexpr const char *TONEMAP_NAMES = "aces agx neutral none";
constexpr const char *INSPECT_NAMES =
    "none albedo normal roughness metallic diffuse specular rays cells coc velocity exposure";
constexpr const char *SKY_NAMES = "stars studio";
constexpr const char *PROJECTION_NAMES = "pinhole equirect fisheye";

constexpr int OBSERVER_ZAMO = 0, OBSERVER_ORBIT = 1, OBSERVER_RAIN = 2;
constexpr const char *OBSERVER_NAMES = "zamo orbit rain";

constexpr int DISK_OFF = 0, DISK_ON = 1, DISK_AUTO = 2;
constexpr const char *DISK_NAMES = "off on auto";

constexpr int VIEW_LENS = 0, VIEW_SCENE = 1;
constexpr const char *VIEW_NAMES = "lens scene";

constexpr int WORKSPACE_SIMULATION = 0, WORKSPACE_EDITOR = 1, WORKSPACE_EXPORT = 2, WORKSPACE_COUNT = 3;
constexpr const char *WORKSPACE_NAMES = "simulation editor export";

constexpr int STRETCH_LINEAR = 0, STRETCH_LOG = 1;
constexpr const char *STRETCH_NAMES = "linear log";

constexpr int CHART_AUTO = 0, CHART_PROFILE = 1, CHART_LIGHT_CURVE = 2, CHART_SPECTRUM = 3;
constexpr const char *CHART_NAMES = "auto profile light-curve spectrum";

constexpr int DEPTH_8 = 0, DEPTH_16 = 1;
constexpr const char *DEPTH_NAMES = "8 16";

constexpr int OVERLAY_OFF = 0, OVERLAY_ON = 1, OVERLAY_AUTO = 2, OVERLAY_PRESENTER = 3;
constexpr const char *OVERLAY_NAMES = "off on auto presenter";

constexpr int INSET_OFF = 0, INSET_SIDE = 1, INSET_EDITOR = 2;
constexpr const char *INSET_NAMES = "off side editor";
#endif
