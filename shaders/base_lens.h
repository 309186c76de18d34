// Binding slots and push constants of the lens and raster passes, for C++ and GLSL.
#pragma once

const int LISTS_BUFFER = BUFFERS + 2, POOL_BUFFER = BUFFERS + 3, ORDER_BUFFER = BUFFERS + 2, MOTION_IMAGE = IMAGES + 1;
const int VEILS_BUFFER = BUFFERS + 4, RING_BUFFER = BUFFERS + 5;
const int NEW_NODES_BUFFER = BUFFERS + 3, COLOR_TEXTURE = TEXTURES + 3;

struct LatticeArgs {
	int band_top, cells_across, cells_down; // the part of the picture in hand
	float tolerance; // of the sorting, in pixels; or of an edge's contrast, where 0 makes every pixel one
	int ring_room;   // for cells
	int sample_number, sample_count; // those in hand
	int list;                        // that the threads are for
};

struct SortArgs {
	float eye_x, eye_y, eye_z;
	int count;
};
