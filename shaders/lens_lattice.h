// The colour lattice, for C++ and GLSL. A cell has 3 x 3 nodes, and shares its border's with its neighbours.
#pragma once

const int CELL = 8, NODE_SPACING = CELL / 2; // in pixels
const int CELL_PIXELS = CELL * CELL;

// These lists are made afresh for each shading.
const int LIST_CROWDED = 0;                 // cells of sky whose stars are looked for pixel by pixel
const int LIST_DULL = 1, LIST_POLISHED = 2; // rough pixels that see a sphere. They fill one space from its two ends
const int LIST_EDGES = 3;                   // rough pixels that need all their samples. It takes that space over
const int LIST_CROSSED = 4;                 // pixels that the photon ring crosses. It comes after that space
// These last as long as the rays do. Each cell is on one, and a rough one that the photon ring crosses on that too.
const int LIST_SKY = 5, LIST_DISK = 6, LIST_VEILED = 7, LIST_ROUGH = 8, LIST_RING = 9, LIST_COUNT = 10;

// The lists of cells have room for every cell. Then come two tables as long, and the space for pixels.
const int RING_PLACES = LIST_COUNT;       // each rough cell's place on the ring's list, or -1
const int ROUGH_PLACES = RING_PLACES + 1; // each cell's place on the rough list, or its signature's complement
const int PIXEL_LISTS = ROUGH_PLACES + 1;

const int LIST_THREADS = 128;
const int SAMPLES_AT_ONCE = 4; // always, so that a picture made in steps is rounded as one made whole is
const int RING_NODES = 8;      // rays across each pixel of the photon ring, before any gap is cut
const int MAX_BAND_CELLS = 65535 * (LIST_THREADS / CELL_PIXELS); // as many groups as any device can dispatch

const int MOTION_BLOCK = 2; // pixels a side that share a velocity
