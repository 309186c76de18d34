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

#ifdef GLSL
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
