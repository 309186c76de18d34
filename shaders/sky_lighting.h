// How the sky's prefiltered lighting and its stars are stored, for C++ and GLSL. sky_prefilter.comp makes the
// lighting, src/image_stars.cpp makes the star tree, and sky.glsl reads both.
#pragma once

#include "base_shared.h"

// The passes of sky_prefilter.comp, in the order in which they run.
const int PREFILTER_QUADTREE = 0, PREFILTER_DOMINANT_LIGHT = 1, PREFILTER_ATLAS = 2;

struct SkyLevelArgs {
	int sky_level;  // the mip level to read
	int tree_level; // the quadtree level to write
};

// A quadtree of the sky's light. Its levels are stored from the leaves up, each in Morton order.
const int TREE_LEAVES_DOWN = 128; // there are twice as many across
const int TREE_LEAVES = 2 * TREE_LEAVES_DOWN * TREE_LEAVES_DOWN;
const int TREE_LEVELS = 6;

struct TreeNode {
	float4 power;  // rgb: radiance times solid angle. w: the solid angle
	float4 center; // the sum of the directions, weighted by luminance and solid angle
};

// The atlas stacks equirectangular maps of the sky, prefiltered for roughness 0.2, 0.3 ... 1. At roughness 1 the GGX
// lobe is a cosine, so the last map is also the diffuse irradiance over pi. Each map has texels on both poles and on
// both sides of its seam, and is padded to whole blocks.
const int ATLAS_LEVELS = 9;
const int ATLAS_BLOCK = 4; // texels along the side of the block that one thread filters
const int ATLAS_WIDTH = 516, ATLAS_HEIGHT = 260 + 132 + 6 * 68 + 132; // each atlas_map_size, plus a block
const float MIN_ATLAS_ROUGHNESS = 0.2f, ROUGHNESS_STEP = 0.1f;

// Stars are in a quadtree on each face of a cube. Nodes are in depth-first order, so a node's first child follows it.
struct StarNode {
	float4 bounds; // xyz: the direction of the centre of light. w: the angular radius that holds all its stars
	float4 flux;   // rgb: the summed flux. w: the index of the next node outside this subtree
};

const int STAR_ROW = 4096;          // the width of the star textures, in texels
const int MAX_STAR_NODES = 1 << 24; // indices are stored as floats

// Returns a cell's index. Each of the star tree's top levels has a grid on every face, whose cells hold a node's index
// or -1. The levels above this one have 6 (4^level - 1) / 3 cells in all.
constexpr int star_cell(int level, int face, int x, int y)
{
	return 2 * ((1 << 2 * level) - 1) + (((face << level) + y) << level) + x;
}

// Unit vectors in equatorial coordinates, with x toward the equinox.
const float4 GALACTIC_POLE = {-0.86767f, -0.19808f, 0.45598f, 0.f};
const float4 GALACTIC_CENTER = {-0.05488f, -0.87344f, -0.48383f, 0.f};

#ifdef GLSL
// Two spare texels of the atlas hold the dominant light: its direction and angular radius, and its power over pi.
const ivec2 DOMINANT_DIRECTION_TEXEL = ivec2(ATLAS_WIDTH - 1, ATLAS_HEIGHT - 1);
const ivec2 DOMINANT_POWER_TEXEL = DOMINANT_DIRECTION_TEXEL - 1;

// Returns the number of intervals across and down one map of the atlas. It has one more texel each way.
ivec2 atlas_map_size(int level)
{
	if (level == 0)
		return ivec2(512, 256);
	return level == 1 || level == ATLAS_LEVELS - 1 ? ivec2(256, 128) : ivec2(128, 64);
}

int atlas_first_row(int level)
{
	return level < 2 ? 260 * level : 260 + 132 + 68 * (level - 2);
}
#endif
