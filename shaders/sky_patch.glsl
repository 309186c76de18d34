// The exact light in a rectangle of a sky, whether or not its edges fall between texels.
#pragma once

#include "sky_equirect.glsl"
#include "sky_lighting.h"

TEXTURE(SKY_TEXTURE, sky);

TreeNode sky_patch(ivec2 cell, ivec2 cells, int level)
{
	ivec2 size = textureSize(sky, level), low = cell * size, high = low + size; // in 1 / cells of a texel
	TreeNode sum = TreeNode(vec4(0), vec4(0));
	for (int y = low.y / cells.y; y * cells.y < high.y; y++) {
		for (int x = low.x / cells.x; x * cells.x < high.x; x++) {
			ivec2 from = max(ivec2(x, y) * cells, low), to = min(ivec2(x + 1, y + 1) * cells, high);
			vec2 middle = 0.5 * (from + to) / (cells * size), extent = vec2(to - from) / (cells * size);
			float solid_angle = 2 * PI * PI * extent.x * extent.y * sin(PI * min(middle.y, 1 - middle.y));
			vec3 radiance = texelFetch(sky, ivec2(x, y), level).rgb;
			sum.power += solid_angle * vec4(radiance, 1);
			sum.center.xyz += solid_angle * (luminance(radiance) + 1e-9) * equirect_direction(middle);
			LAST_ROUND_IF((x + 1) * cells.x >= high.x);
		}
		LAST_ROUND_IF((y + 1) * cells.y >= high.y);
	}
	return sum;
}

int tree_start(int level)
{
	return (TREE_LEAVES - (TREE_LEAVES >> 2 * level)) * 4 / 3;
}
