// The colour lattice, for C++ and GLSL. A cell has 3 x 3 nodes, and shares its border's with its neighbours.
#pragma once

const int CELL = 8, NODE_SPACING = CELL / 2; // in pixels
const int CELL_PIXELS = CELL * CELL;

// Each cell is on one list. A smooth cell has a thread for each column, a rough one for each pixel.
const int LIST_SKY = 0, LIST_DISK = 1, LIST_ROUGH = 2, LIST_COUNT = 3;
const int LIST_THREADS = 128;
const int MAX_BAND_CELLS = 65535 * (LIST_THREADS / CELL_PIXELS); // as many groups as any device can dispatch

struct ListHead {
	int groups_x, groups_y, groups_z; // as an indirect dispatch reads them
	int count;
};
