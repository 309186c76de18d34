// Binding slots and push constants of the lens and raster passes, for C++ and GLSL.
#pragma once

const int LISTS_BUFFER = BUFFERS + 2, NEW_NODES_BUFFER = BUFFERS + 3, RING_BUFFER = BUFFERS + 4;
const int GBUFFER_TEXTURE = TEXTURES + 11, GBUFFER_IMAGE = IMAGES + 1, MOTION_IMAGE = IMAGES + 1;
const int ORDER_BUFFER = BUFFERS + 2;

struct LensArgs {
	int band_top;                   // the first row of the picture in this band
	int tiles_across, tiles_down;   // the size of the band
	int list;                       // the work list that this dispatch runs over, or NO_LIST
	int first_sample, sample_count; // this batch of samples
	float tolerance;                // the interpolation error allowed, in pixels
	float edge_contrast;            // the contrast that makes a traced pixel an edge; 0 makes them all edges
};

struct SortArgs {
	float eye_x, eye_y, eye_z;
	int count;
};
