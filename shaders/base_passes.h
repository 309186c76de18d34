// What each pass is given, for C++ and GLSL: resources in named slots, and a small struct by value.
#pragma once

const int GROUP_WIDTH = 8, GROUP_HEIGHT = 16; // of a shader with one thread a pixel

// The slots run in one sequence, as Vulkan's bindings do. Two names share one if no pass needs both.
const int UNIFORM_BLOCK = 0, BUFFERS = 1, TEXTURES = BUFFERS + 9, IMAGES = TEXTURES + 12, SLOT_COUNT = IMAGES + 2;

// An array is named by a texture's slot. On a GPU it is a buffer, in the slot so many before.
const int ARRAY_SLOTS = 3, ARRAY_ROW = 1024; // the second is the width of its texture

// Any pass
const int SOURCE_TEXTURE = TEXTURES, RESULT_IMAGE = IMAGES, RESULT_BUFFER = BUFFERS + 2;

// The stage, and the passes that draw it
const int SPHERES_BUFFER = BUFFERS, LIGHT_PROBES_BUFFER = BUFFERS + 1, SKY_TREE_BUFFER = BUFFERS;
const int BLACKBODY_ARRAY = TEXTURES, BVH_ARRAY = TEXTURES + 1, NODES_ARRAY = TEXTURES + 2;
const int NOISE_TEXTURE = TEXTURES + 3, SKY_TEXTURE = TEXTURES + 4, FADING_SKY_TEXTURE = TEXTURES + 5;
const int ATLAS_TEXTURE = TEXTURES + 6, FADING_ATLAS_TEXTURE = TEXTURES + 7, BRDF_TEXTURE = TEXTURES + 8;
const int STAR_NODES_TEXTURE = TEXTURES + 9, STAR_CELLS_TEXTURE = TEXTURES + 10;
const int PATCHES_BUFFER = BUFFERS + 3, POINTS_BUFFER = BUFFERS + 3, BINS_BUFFER = BUFFERS + 4;
const int GAS_LEVEL_BUFFER = BUFFERS + 2, GAS_TEXTURE = TEXTURES + 1;

// A shader says `#define ARGS` and one of these, and reads it as `args`. They hold only ints and floats.

struct CountArgs {
	int count; // of the rays or samples that each result sums
};

struct ChannelArgs {
	int channels; // a bit for each
	float x, y;   // of the one point, for a pick
};

// See data_quadrature.h.
struct QuadratureArgs {
	int kind; // INTEGRATE_FLUX, INTEGRATE_PIXELS or INTEGRATE_PROFILE
	int round;
	int round_count;
	int patches_across; // in the first round
	float left, top;    // the first patch's corner, in cells of the first round
	float cell_size;    // in pixels; or, on a polar grid, in turns round the hole
	float ring_step;    // 0 for a Cartesian grid. On a polar one, the radius is core_radius sinh(ring_step * row)
	float core_radius;  // in r_s: the source has no broad feature smaller than this
	float tolerance;    // the error allowed in one cell, over the total flux; or the line profile's bin width
	float emissivity;   // the line profile's power of 1 / r
};

struct PathArgs {
	int count;
	float farthest; // in r_s, of a ray that meets nothing
};

const int RANGE_THREADS = 128;

struct RangeArgs {
	int layer, first_row, row_count;
};

struct ColorizeArgs {
	int layer, map, logarithmic;
	float low, high;
};

const int METERED_VIEWS = 4;   // the gas is metered from the pole, and from three lower inclinations
const float METER_STEP = 0.3f; // between them, in the cosine of the inclination
const int GAS_SUPERSAMPLE = 1; // gas_trace.comp's own variant

struct GasArgs {
	float gain;
	float beam_area; // in M^2
};

const float BEAM_REACH = 5.5f; // in standard deviations

struct BeamArgs {
	int axis, source_layer, result_layer;
	float offset, scale; // map a texel of the result to the source
	float sigma, peak;   // of the Gaussian, in the source's texels
	int keeps_others;    // copies the components that are not blurred
};

// Of a list that one pass fills and the next works through.
struct ListHead {
	int groups_x, groups_y, groups_z; // as an indirect dispatch reads them
	int count;
};

#include "base_lens.h"
#include "base_post.h"
