// The colour lattice, for C++ and GLSL. A cell has 3 x 3 nodes, and shares its border's with its neighbours.
#pragma once

const int CELL = 8, NODE_SPACING = CELL / 2; // in pixels
const int CELL_PIXELS = CELL * CELL;

// Each cell is on one list.
const int LIST_SKY = 0, LIST_DISK = 1, LIST_VEILED = 2, LIST_ROUGH = 3;
const int LIST_RING = 4; // a rough cell that the photon ring crosses is on this one too
const int LIST_RAYS = 5; // the rough cells again, with a row of groups for each sample
// That has no entries, and in their stead is each rough cell's place on the ring's, or -1.
const int RING_PLACES = LIST_RAYS;
// These two are of pixels whose sample in hand met a sphere. They fill one space from its two ends.
const int LIST_DULL = 6, LIST_POLISHED = 7, LIST_COUNT = 8;
const int SAMPLES_AT_ONCE = 8; // which keeps each submission short, for the driver's watchdog
const int LIST_THREADS = 128;
const int RING_NODES = 8; // rays across each pixel of the photon ring, before any gap is cut
const int MAX_BAND_CELLS = 65535 * (LIST_THREADS / CELL_PIXELS); // as many groups as any device can dispatch

const int MOTION_BLOCK = 2; // pixels a side that share a velocity
