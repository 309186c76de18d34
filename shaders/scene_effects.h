// The effects, for C++ and GLSL.
#pragma once

const int IN_COMPOSITE = 1; // post_composite.comp tests its bit
const int READS_MOTION = 2; // depth or velocity

// An effect's own passes are a function in src/render_effects.cpp, and they run in the order of their steps, all
// before the composite. `one_pass` runs post_NAME.comp over the picture.
// clang-format off
#define EFFECTS(ROW) \
	/*  constant       name             traits        own passes      step */ \
	ROW(FXAA,          "fxaa",          IN_COMPOSITE, nullptr,        0) \
	ROW(BLOOM,         "bloom",         IN_COMPOSITE, spread_bloom,   40) \
	ROW(DOF,           "dof",           READS_MOTION, defocus,        20) \
	ROW(MOTION_BLUR,   "motion-blur",   READS_MOTION, blur_motion,    30) \
	ROW(AUTO_EXPOSURE, "auto-exposure", IN_COMPOSITE, adapt_exposure, 50) \
	ROW(FOG,           "fog",           READS_MOTION, one_pass,       10) \
	ROW(VIGNETTE,      "vignette",      IN_COMPOSITE, nullptr,        0) \
	ROW(GRAIN,         "grain",         IN_COMPOSITE, nullptr,        0) \
	ROW(ABERRATION,    "aberration",    IN_COMPOSITE, nullptr,        0) \
	ROW(WHITE_BALANCE, "white-balance", IN_COMPOSITE, nullptr,        0) \
	ROW(GRADE,         "grade",         IN_COMPOSITE, nullptr,        0) \
	ROW(DITHER,        "dither",        IN_COMPOSITE, nullptr,        0)
// clang-format on

#define NUMBER_EFFECT(constant, ...) const int FX_##constant = 1 << (__COUNTER__ - COUNTER_BEFORE_FX - 1);
const int COUNTER_BEFORE_FX = __COUNTER__;
EFFECTS(NUMBER_EFFECT)

#ifndef GLSL
#define EFFECT_WORD(constant, name, ...) " " name
constexpr const char *FX_NAMES = EFFECTS(EFFECT_WORD);

#define EFFECT_WITH_TRAIT(constant, name, traits, ...) | (trait & (traits) ? FX_##constant : 0)
constexpr int effects_with(int trait)
{
	return 0 EFFECTS(EFFECT_WITH_TRAIT);
}
#endif
