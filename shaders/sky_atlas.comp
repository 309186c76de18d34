// Blurs the sky with the GGX lobe of each roughness, viewed head on (Karis 2013). The sum is over the sky's
// quadtree, as Barnes and Hut sum over stars: no light is missed or drawn at random, so a tiny sun leaves no blotches.
// Walking the tree is most of the cost, so each thread does it for a block of 4 x 4 texels, held as matrices.
#include "sky_patch.glsl"
#include "sky_lighting.h"

THREAD_PER_PIXEL;
BUFFER(SKY_TREE_BUFFER, readonly, TreeNode tree[]);
OUTPUT(RESULT_IMAGE, atlas);

const float OPENING = 0.4; // a node is split if it is wider than this part of the distance over which the lobe changes

mat4 red = mat4(0), green = mat4(0), blue = mat4(0), total = mat4(0);

void add_light(mat4 cosines, vec4 power, float alpha2)
{
	for (int row = 0; row < 4; row++) {
		vec4 ggx = 1 + (1 + cosines[row]) / 2 * (alpha2 - 1), weight = max(cosines[row], 0.) / (ggx * ggx);
		red[row] += power.r * weight, green[row] += power.g * weight, blue[row] += power.b * weight;
		total[row] += power.a * weight;
	}
}

void walk_tree(vec4 turns, vec4 thetas, float alpha2)
{
	vec4 east = sin(turns), ahead = -cos(turns), ring = sin(thetas), height = cos(thetas);
	for (int leaf = 0, level = TREE_LEVELS - 1; leaf < TREE_LEAVES;) {
		TreeNode node = tree[tree_start(level) + (leaf >> 2 * level)];
		vec3 toward = normalize(node.center.xyz);
		mat4 cosines = outerProduct(ahead * toward.x + east * toward.y, ring) + outerProduct(vec4(toward.z), height);
		vec4 highest = max(max(cosines[0], cosines[1]), max(cosines[2], cosines[3]));
		float nearest = max(max(highest.x, highest.y), max(highest.z, highest.w));
		float width = PI / TREE_LEAVES_DOWN * (1 << level);
		if (level > 0 && square(width / OPENING) > min(2 - 2 * nearest + 2 * alpha2, 0.9) && nearest > -width) {
			level--;
			continue;
		}
		add_light(cosines, node.power, alpha2);
		leaf += 1 << 2 * level;
		level = min(findLSB(leaf) / 2, TREE_LEVELS - 1);
	}
}

void main()
{
	ivec2 corner = ATLAS_BLOCK * THIS_PIXEL;
	int level = ATLAS_LEVELS - 1;
	while (atlas_first_row(level) > corner.y)
		level--;
	ivec2 first = corner - ivec2(0, atlas_first_row(level)), cells = atlas_map_size(level);
	if (outside(first, cells + 1))
		return;
	vec4 across = (first.x + vec4(0, 1, 2, 3)) / cells.x, down = (first.y + vec4(0, 1, 2, 3)) / cells.y;
	walk_tree(2 * PI * (across - 0.5), PI * down, square(square(FIRST_ROUGHNESS + ROUGHNESS_STEP * level)));
	for (int y = 0; y < 4; y++)
		for (int x = 0; x < 4; x++)
			imageStore(atlas, corner + ivec2(x, y), vec4(vec3(red[y][x], green[y][x], blue[y][x]) / total[y][x], 1));
}
