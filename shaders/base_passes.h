// The interface of the compute and draw passes, for C++ and GLSL: binding slots and push constants.
#pragma once

const int GROUP_WIDTH = 8, GROUP_HEIGHT = 16; // the workgroup of a shader that has one thread per pixel

// Binding slots run in one sequence, as Vulkan's do: the uniform block, storage buffers, textures, storage images.
// BUFFERS, TEXTURES and IMAGES are the first slot of each kind. Two names may share a slot if no pass uses both.
const int UNIFORM_BLOCK = 0, BUFFERS = 1, TEXTURES = BUFFERS + 5, IMAGES = TEXTURES + 12, SLOT_COUNT = IMAGES + 2;

// Any pass's input and output.
const int SOURCE_TEXTURE = TEXTURES, RESULT_IMAGE = IMAGES, RESULT_BUFFER = BUFFERS + 2;

// The GPU scene.
const int SPHERES_BUFFER = BUFFERS, LIGHT_PROBES_BUFFER = BUFFERS + 1, SKY_TREE_BUFFER = BUFFERS;
const int BLACKBODY_TEXTURE = TEXTURES, BVH_TEXTURE = TEXTURES + 1, NODES_TEXTURE = TEXTURES + 2;
const int NOISE_TEXTURE = TEXTURES + 3, SKY_TEXTURE = TEXTURES + 4, FADING_SKY_TEXTURE = TEXTURES + 5;
const int ATLAS_TEXTURE = TEXTURES + 6, FADING_ATLAS_TEXTURE = TEXTURES + 7, BRDF_TEXTURE = TEXTURES + 8;
const int STAR_NODES_TEXTURE = TEXTURES + 9, STAR_CELLS_TEXTURE = TEXTURES + 10;

// The lens view and the scene view.
const int LISTS_BUFFER = BUFFERS + 2, RING_BUFFER = BUFFERS + 3;
const int GBUFFER_TEXTURE = TEXTURES + 11, MOTION_IMAGE = IMAGES + 1;
const int ORDER_BUFFER = BUFFERS + 2;

// The gas, the telescope and the light paths.
const int GAS_LEVEL_BUFFER = BUFFERS + 2, GAS_TEXTURE = TEXTURES + 1;
const int PATCHES_BUFFER = BUFFERS + 3, BINS_BUFFER = BUFFERS + 4, POINTS_BUFFER = BUFFERS + 3;

// Push constants. A shader defines ARGS as one of these structs, and reads it as `args`. Only ints and floats fit.

struct CountArgs {
	int count; // of the rays or samples that each result sums
};

struct LensArgs {
	int band_top;                   // the first row of the picture in this band
	int tiles_across, tiles_down;   // the size of the band, a strip of the picture that is rendered at once
	int list;                       // the work list that this dispatch runs over, or NO_LIST
	int first_sample, sample_count; // this batch of samples
	float tolerance;                // the interpolation error allowed, in pixels
	float edge_contrast;            // the contrast that makes a traced pixel an edge; 0 makes them all edges
};

struct SortArgs {
	float eye_x, eye_y, eye_z;
	int count; // of spheres
};

struct ChannelArgs {
	int channels; // a bit for each channel that is wanted
	float x, y;   // the probe's point, in pixels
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
	float tolerance;    // the error allowed in one cell, over the total flux
	float bin_width;    // of the line profile, in g
	float emissivity;   // the line profile's power of 1 / r
};

struct PathArgs {
	int count;      // of paths
	float farthest; // in r_s: where the path of an escaping ray is cut off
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

struct GasArgs {
	float gain;      // multiplies the intensity before it is given false colour
	float beam_area; // in M^2
	int stride;      // pixels between the nodes of the lattice
	int subsamples;  // rays for a pixel on an edge, a power of two. It is 0 while the lattice is traced
	int top;         // the row of the full picture at which this band starts
};

const float BEAM_REACH = 5.5f; // in standard deviations

struct BeamArgs {
	int axis, source_layer, result_layer;
	float offset, scale; // map a texel of the result to the source
	float sigma, peak;   // of the Gaussian, in the source's texels
	int copies_others;   // 1 to copy the unblurred components, y, z and w, to the result
};

// The header of a work list, which one pass appends to and a later pass is dispatched over.
struct ListHead {
	int groups_x, groups_y, groups_z; // as an indirect dispatch reads them
	int count;
};
