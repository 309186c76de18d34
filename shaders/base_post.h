// Binding slots and push constants of the sky, post-processing and overlay passes, for C++ and GLSL.
#pragma once

// The effects, and the overlay
const int MOTION_TEXTURE = TEXTURES + 1, BLOOM_TEXTURE = TEXTURES + 2, FASTEST_TEXTURE = TEXTURES + 3;
const int FAR_BLUR_TEXTURE = TEXTURES + 5, NEAR_BLUR_TEXTURE = TEXTURES + 6, NEAR_BLUR_IMAGE = IMAGES + 1;
const int FINE_FAR_BLUR_TEXTURE = TEXTURES + 7, FINE_NEAR_BLUR_TEXTURE = TEXTURES + 8;
const int COVERAGE_TEXTURE = TEXTURES + 9, COVERAGE_IMAGE = IMAGES + 1;
const int ADAPTED_BUFFER = BUFFERS, LUT_BUFFER = BUFFERS + 1, LUT_REST_BUFFER = BUFFERS + 2, SHAPES_BUFFER = BUFFERS;

struct SkyLevelArgs {
	int sky_level, tree_level; // the one to read, and the one to write
};

struct DefocusArgs {
	int shrink, fine_shrink; // pixels to a small one, in each layer
	int reach;               // of the widest blur, in those of the layer in hand
};

struct TileArgs {
	int width, height, margin;
};

struct BloomArgs {
	float own_share, share_below;
	float shrink; // pixels to one of the glow's
};

struct AdaptArgs {
	int is_first; // so there is no level yet to move from
};

const int LUT_FIRST_ENTRIES = 10000000; // the rest have a second buffer, since a device need allow only 2^27 bytes

struct OverlayArgs {
	int width, height;
};
