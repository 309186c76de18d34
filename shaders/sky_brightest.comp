// Finds the sky's brightest light, which casts the spheres' shadows: all that stands well above the sky's mean, near
// the brightest node of its quadtree.
#include "sky_patch.glsl"
#include "sky_lighting.h"

const int SEARCHERS = 64, SEARCH_LEVEL = 2;
THREADS(SEARCHERS);
BUFFER(SKY_TREE_BUFFER, readonly, TreeNode tree[]);
OUTPUT(RESULT_IMAGE, atlas);
shared TreeNode found[SEARCHERS];

const float NEAR = 0.9, ABOVE_MEAN = 2; // the first is a cosine

void main()
{
	int thread = int(gl_LocalInvocationID.x);
	vec4 whole = vec4(0), best = vec4(0);
	for (int index = tree_start(SEARCH_LEVEL); index < tree_start(SEARCH_LEVEL + 1); index++) {
		TreeNode node = tree[index];
		float radiance = luminance(node.power.rgb) / node.power.a;
		best = radiance > best.w ? vec4(normalize(node.center.xyz), radiance) : best;
		whole += node.power;
	}
	TreeNode sum = TreeNode(vec4(0), vec4(0));
	for (int index = thread; index < TREE_LEAVES; index += SEARCHERS) {
		TreeNode leaf = tree[index];
		vec3 excess = max(leaf.power.rgb - ABOVE_MEAN * whole.rgb / whole.a * leaf.power.a, 0.),
		     toward = normalize(leaf.center.xyz);
		if (dot(toward, best.xyz) > NEAR)
			sum = TreeNode(sum.power + vec4(excess, 0), sum.center + luminance(excess) * vec4(toward, 1));
	}
	found[thread] = sum;
	barrier();
	if (thread > 0)
		return;
	for (int other = 1; other < SEARCHERS; other++)
		sum = TreeNode(sum.power + found[other].power, sum.center + found[other].center);
	vec3 mean = sum.center.w > 0 ? sum.center.xyz / sum.center.w : vec3(0, 0, 1);
	imageStore(atlas, DOMINANT_DIRECTION_TEXEL, vec4(normalize(mean), clamp(2 * sqrt(max(1 - length(mean), 0.)), 0.01, 0.5)));
	imageStore(atlas, DOMINANT_POWER_TEXEL, vec4(sum.power.rgb / PI, 1));
}
