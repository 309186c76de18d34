// Blurs the sky with the GGX lobe of each roughness, viewed head on (Karis 2013). The sum is over the sky's
// quadtree, as Barnes and Hut sum over stars: no light is missed or drawn at random, so a tiny sun leaves no blotches.
#include "equirect.glsl"
#include "lighting.h"

THREAD_PER_PIXEL;
BUFFER(0, readonly, TreeNode tree[]);
OUTPUT(0, atlas);

const float OPENING = 0.3; // a node is split if it is wider than this part of the distance over which the lobe changes

vec3 blur(vec3 normal, float alpha)
{
	vec4 sum = vec4(0);
	float alpha2 = alpha * alpha;
	for (int leaf = 0, level = TREE_LEVELS - 1; leaf < TREE_LEAVES;) {
		int index = tree_start(level) + (leaf >> 2 * level);
		float cosine = dot(normal, normalize(tree[index].center.xyz));
		float width = PI / TREE_LEAVES_DOWN * (1 << level);
		float reach2 = OPENING * OPENING * min(2 - 2 * cosine + 4 * alpha2, 2.);
		if (level > 0 && width * width > reach2 && cosine > -width) {
			level--;
			continue;
		}
		float n_dot_h2 = (1 + cosine) / 2;
		sum += tree[index].power * (max(cosine, 0.) / square(1 + n_dot_h2 * (alpha2 - 1)));
		leaf += 1 << 2 * level;
		level = min(findLSB(leaf) / 2, TREE_LEVELS - 1);
	}
	return sum.rgb / sum.a;
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	int level = ATLAS_LEVELS - 1;
	while (atlas_top(level) > pixel.y)
		level--;
	ivec2 vertex = pixel - ivec2(0, atlas_top(level)), cells = atlas_cells(level);
	vec3 radiance = vec3(0);
	if (!outside(vertex, cells + 1))
		radiance = blur(equirect_direction(vec2(vertex) / cells), square(FIRST_ROUGHNESS + ROUGHNESS_STEP * level));
	if (!outside(pixel, ivec2(ATLAS_WIDTH, ATLAS_HEIGHT)))
		imageStore(atlas, pixel, vec4(min(radiance, 65504.), 1));
}
