// What each pass is given, for C++ and GLSL: resources in named slots, and a small struct by value.
#pragma once

const int GROUP_WIDTH = 8, GROUP_HEIGHT = 16; // of a shader with one thread a pixel

// The slots run in one sequence, as Vulkan's bindings do. Two names share one if no pass needs both.
const int UNIFORM_BLOCK = 0, BUFFERS = 1, TEXTURES = BUFFERS + 9, IMAGES = TEXTURES + 11, SLOT_COUNT = IMAGES + 2;

// An array is named by a texture's slot. On a GPU it is a buffer, in the slot so many before.
const int ARRAY_SLOTS = 3, ARRAY_ROW = 1024; // the second is the width of its texture

// Any pass
const int SOURCE_TEXTURE = TEXTURES, RESULT_IMAGE = IMAGES, RESULT_BUFFER = BUFFERS + 2;

// The stage, and the passes that draw it
const int SPHERES_BUFFER = BUFFERS, LIGHT_PROBES_BUFFER = BUFFERS + 1, SKY_TREE_BUFFER = BUFFERS;
const int BLACKBODY_ARRAY = TEXTURES, SPHERE_BOXES_ARRAY = TEXTURES + 1, NODES_ARRAY = TEXTURES + 2;
const int NOISE_TEXTURE = TEXTURES + 3, SKY_TEXTURE = TEXTURES + 4, FADING_SKY_TEXTURE = TEXTURES + 5;
const int ATLAS_TEXTURE = TEXTURES + 6, FADING_ATLAS_TEXTURE = TEXTURES + 7, BRDF_TEXTURE = TEXTURES + 8;
const int LISTS_BUFFER = BUFFERS + 2, POOL_BUFFER = BUFFERS + 3, PATCHES_BUFFER = BUFFERS + 3,
          POINTS_BUFFER = BUFFERS + 3, ORDER_BUFFER = BUFFERS + 2, MOTION_IMAGE = IMAGES + 1;
const int STAR_NODES_TEXTURE = TEXTURES + 9, STAR_CELLS_TEXTURE = TEXTURES + 10;
const int VEILS_BUFFER = BUFFERS + 4, RING_BUFFER = BUFFERS + 5, BINS_BUFFER = BUFFERS + 4;
const int NEW_NODES_BUFFER = BUFFERS + 3, COLOR_TEXTURE = TEXTURES + 3;
const int GAS_LEVEL_BUFFER = BUFFERS + 2, GAS_TEXTURE = TEXTURES + 1;

// The effects, and the overlay
const int MOTION_TEXTURE = TEXTURES + 1, BLOOM_TEXTURE = TEXTURES + 2, FASTEST_TEXTURE = TEXTURES + 3;
const int FAR_BLUR_TEXTURE = TEXTURES + 5, NEAR_BLUR_TEXTURE = TEXTURES + 6, NEAR_BLUR_IMAGE = IMAGES + 1;
const int FINE_FAR_BLUR_TEXTURE = TEXTURES + 7, FINE_NEAR_BLUR_TEXTURE = TEXTURES + 8;
const int COVERAGE_TEXTURE = TEXTURES + 9, COVERAGE_IMAGE = IMAGES + 1;
const int ADAPTED_BUFFER = BUFFERS, LUT_BUFFER = BUFFERS + 1, LUT_REST_BUFFER = BUFFERS + 2, SHAPES_BUFFER = BUFFERS;

// A shader says `#define ARGS` and one of these, and reads it as `args`. They hold only ints and floats.

struct CountArgs {
	int count; // of the rays or samples that each result sums
};

struct SkyLevelArgs {
	int sky_level, tree_level; // the one to read, and the one to write
};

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

struct ChannelArgs {
	int channels; // a bit for each
	float x, y;   // of the one point, for a pick
};

struct PatchArgs {
	int count;            // of the totals' rays, or of the line profile's bins
	float cell;           // its side, in the unit square
	float finest, widest; // angles from the hole; rings are evenly spaced inside the first
	int cuts;             // so far. This and the rest are the line profile's
	float bin_width, emissivity;
};

struct PathArgs {
	int count;
	float farthest; // in r_s, of a ray that meets nothing
};

struct ColorizeArgs {
	int layer, map, logarithmic;
	float low, high;
};

const int METERED_VIEWS = 4; // of the gas: from the pole, and at these steps in the cosine of the inclination
const float METER_STEP = 0.3f;

struct GasArgs {
	float gain, beam_area; // the second is in M^2
};

const float BEAM_REACH = 5.5f;                 // widths
const int BEAM_ON_FLUX = 1, BEAM_ON_COLOR = 2; // variants of its last step

struct BeamArgs {
	int axis, from_layer, to_layer;
	float offset, scale; // from a texel of the result to the source's
	float width, peak;   // of the Gaussian, in the source's texels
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

// Of a list that one pass fills and the next works through.
struct ListHead {
	int groups_x, groups_y, groups_z; // as an indirect dispatch reads them
	int count;
};
