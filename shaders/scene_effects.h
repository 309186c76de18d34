// The post-processing effects, as bits of the `fx` setting, for C++ and GLSL. src/render_post.cpp runs them.
#pragma once

const int FX_FXAA = 1 << 0;
const int FX_BLOOM = 1 << 1;
const int FX_DOF = 1 << 2;
const int FX_MOTION_BLUR = 1 << 3;
const int FX_AUTO_EXPOSURE = 1 << 4;
const int FX_FOG = 1 << 5;
const int FX_VIGNETTE = 1 << 6;
const int FX_GRAIN = 1 << 7;
const int FX_ABERRATION = 1 << 8;
const int FX_WHITE_BALANCE = 1 << 9;
const int FX_GRADE = 1 << 10;
const int FX_DITHER = 1 << 11;

const int FX_NEEDING_MOTION = FX_DOF | FX_MOTION_BLUR | FX_FOG; // these read the depth or the velocity

#ifndef GLSL
// In the order of their bits.
constexpr const char *FX_NAMES =
    "fxaa bloom dof motion-blur auto-exposure fog vignette grain aberration white-balance grade dither";
#endif
