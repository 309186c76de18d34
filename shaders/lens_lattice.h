// The sizes of the lens passes' tiles and work lists, for C++ and GLSL. src/render_lens.cpp describes the passes.
#pragma once

#include "scene_world.h"

// A tile has 3 x 3 lattice nodes, and shares those on its border with its neighbours. Sizes are in pixels.
const int TILE = 8, NODE_SPACING = TILE / 2, TILE_PIXELS = TILE * TILE;

// The shaders depend on this order: the lists of pixels first, and then those of tiles, from cheap to costly.
// Lists of pixels that need traced samples. They are rebuilt whenever the picture is shaded.
const int LIST_EDGES = 0; // pixels that an edge crosses
const int LIST_RING = 1;  // pixels that the photon ring crosses
// Lists of tiles. Each tile is on exactly one, and they last until the rays change.
const int LIST_SKY = 2;    // interpolated: sky with no stars
const int LIST_DISK = 3;   // interpolated: the opaque disk, or the shadow
const int LIST_MIXED = 4;  // interpolated: with stars or a translucent layer
const int LIST_TRACED = 5; // a ray is traced for each pixel
const int LIST_COUNT = 6, TILE_LISTS = LIST_COUNT - LIST_SKY, NO_LIST = -1;

const int SHADE_CENTERS = 0, SHADE_SAMPLES = 1; // the values of OWN_VARIANT in lens_shade.comp

const int LIST_THREADS = 128;        // in a workgroup
const int SAMPLES_AT_ONCE = 4;       // in a batch. It is fixed, so that rounding does not depend on how work is sliced
const int MAX_RING_PIXELS = 1 << 17; // in a band; a ring that is thinner than a pixel crosses far fewer
const int MAX_BAND_TILES = 65535 * (LIST_THREADS / TILE_PIXELS); // every device can dispatch 65535 workgroups

const int MOTION_BLOCK = 2; // the side, in pixels, of the squares that share a velocity
