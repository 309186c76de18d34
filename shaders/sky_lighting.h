// How a sky's light is stored, for C++ and GLSL.
#pragma once

#include "base_shared.h"

// A quadtree over the sky, level after level from the leaves up, each in Morton order.
const int TREE_LEAVES_DOWN = 128, TREE_LEAVES = 2 * TREE_LEAVES_DOWN * TREE_LEAVES_DOWN, TREE_LEVELS = 6;

struct TreeNode {
	float4 power;  // radiance times solid angle; w is the solid angle
	float4 center; // directions weighted by luminance, and summed
};

// The atlas stacks the sky blurred for roughness 0.2, 0.3 ... 1, each with texels on its poles and both sides
// of its seam. At roughness 1 the GGX lobe is a cosine, so the last is also the diffuse irradiance over pi.
const int ATLAS_LEVELS = 9, ATLAS_BLOCK = 4; // each level is padded to whole blocks
const int ATLAS_WIDTH = 516, ATLAS_HEIGHT = 260 + 132 + 6 * 68 + 132;
const float FIRST_ROUGHNESS = 0.2f, ROUGHNESS_STEP = 0.1f;

// Stars are in a quadtree on each face of a cube, in depth-first order: a node's first child follows it.
struct StarNode {
	float4 place; // the direction of its light's centre, and the radius that holds its stars
	float4 flux;  // w is the node after all of its own
};

const int STAR_ROW = 4096, MAX_STAR_NODES = 1 << 24; // the first is texels; a float counts no further than the second

// A grid for each of the first levels holds the node of each cell, or -1.
constexpr int star_cell(int level, int face, int x, int y)
{
	return 2 * ((1 << 2 * level) - 1) + (((face << level) + y) << level) + x;
}

// Equatorial directions, with x toward the equinox.
const float4 GALACTIC_POLE = {-0.86767f, -0.19808f, 0.45598f, 0.f},
             GALACTIC_CENTER = {-0.05488f, -0.87344f, -0.48383f, 0.f};

#ifdef GLSL
// The atlas has room for the sky's brightest light too.
const ivec2 BRIGHTEST_PLACE = ivec2(ATLAS_WIDTH - 1, ATLAS_HEIGHT - 1), BRIGHTEST_POWER = BRIGHTEST_PLACE - 1;

int tree_start(int level)
{
	return (TREE_LEAVES - (TREE_LEAVES >> 2 * level)) * 4 / 3;
}

ivec2 atlas_cells(int level)
{
	return ivec2(2, 1) * (level == 0 ? 256 : level == 1 || level == ATLAS_LEVELS - 1 ? 128 : 64);
}

int atlas_top(int level)
{
	return level < 2 ? 260 * level : 260 + 132 + 68 * (level - 2);
}
#endif
