// The telescope's adaptive quadrature, for C++ and GLSL. It gives the area-averaged pixels of flux, the totals and the
// line profile.
//
// The image plane is covered by patches of 4 x 4 cells, with a ray at each cell corner. A round of data_quadrature.comp
// traces its patches, and either integrates each cell or makes it a patch of the next round. The rounds are indirect
// dispatches, so the CPU never waits between them. data_reduce.comp then sums the tree of patches from the leaves up,
// in a fixed order, so every run gives the same bits.
#pragma once

#include "base_passes.h"
#include "base_shared.h"

const int PATCH_CELLS = 4, PATCH_SIDE = PATCH_CELLS + 1, PATCH_RAYS = PATCH_SIDE * PATCH_SIDE;
const int QUADRATURE_THREADS = 128, PATCHES_IN_GROUP = QUADRATURE_THREADS / PATCH_RAYS;
const int MAX_ROUNDS = 20;
const int MAX_PATCHES = 320000; // in all rounds together; it keeps a dispatch under 65536 work groups
// A round with more patches than this splits only the cells that may hide a whole feature.
const int MAX_PATCHES_TO_REFINE = 16384;

// What is integrated.
const int INTEGRATE_FLUX = 0, INTEGRATE_PIXELS = 1, INTEGRATE_PROFILE = 2;

// A bin of the line profile is a fixed-point number, least significant word first. Its sum is the same in any order.
const int BIN_WORDS = 4, BIN_FRACTION_BITS = 96;

struct FluxSum {
	float4 stokes; // I, Q, U and V, in Jy
	float4 moment; // x and y: the integral of I times the position, in Jy r_s
};

struct Patch {
	FluxSum sum;                  // of the cells that were integrated; data_reduce.comp adds the children's sums
	float left, top;              // its corner, in cells of the first round
	int first_child, child_count; // the patches that its other cells became
};

// The part of the buffer that the CPU writes.
struct QuadratureHeader {
	ListHead rounds[MAX_ROUNDS];
	float source_radius;   // in r_s: nothing shines beyond it
	float aspect;          // the source's least projected thickness over its width
	float edge_resolution; // the spacing of rays at an edge, over its distance from the hole
	float pixel_tolerance; // the error allowed in a pixel, over its flux plus the mean pixel's
};

#ifdef GLSL
// `total` comes from an earlier, coarser integration, and scales the tolerances.
BUFFER(PATCHES_BUFFER, , QuadratureHeader header; FluxSum total; Patch patches[]);
BUFFER(BINS_BUFFER, restrict, uint bin_words[]);
LAYERED_OUTPUT(RESULT_IMAGE, pixels);
THREADS(QUADRATURE_THREADS);

// Returns the index of the first patch of args.round, and of the first patch after that round.
ivec2 round_range()
{
	ivec2 range = ivec2(0);
	for (int round = 0; round <= args.round; round++)
		range = min(ivec2(range.y, range.y + header.rounds[round].count), MAX_PATCHES);
	return range;
}

// The pixel whose top left corner is at `corner`, in pixels from the picture's centre.
ivec2 pixel_at(vec2 corner)
{
	return ivec2(round(corner + vec2(0.5 * view.width, view.center_row)));
}

void store_pixel(ivec2 pixel, vec4 stokes)
{
	for (int layer = 0; layer < imageSize(pixels).z; layer++)
		imageStore(pixels, ivec3(pixel, layer), vec4(stokes[layer]));
}

FluxSum add_sums(FluxSum a, FluxSum b)
{
	return FluxSum(a.stokes + b.stokes, a.moment + b.moment);
}
#endif
