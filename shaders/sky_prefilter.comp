// Prefilters the sky for image-based lighting. OWN_VARIANT is one of three passes:
//   PREFILTER_QUADTREE        sums the sky's light into one level of a quadtree; a thread for each node
//   PREFILTER_DOMINANT_LIGHT  finds the light that casts the spheres' shadows; one workgroup
//   PREFILTER_ATLAS           convolves the sky with the GGX lobe of each roughness; a thread for each block of texels
#define ARGS SkyLevelArgs
#include "sky_equirect.glsl"

THREAD_PER_PIXEL;
TEXTURE(SKY_TEXTURE, sky);
BUFFER(SKY_TREE_BUFFER, , TreeNode tree[]);
OUTPUT(RESULT_IMAGE, atlas);

// Returns the index of a level's first node. Each level has a quarter of the nodes of the one before.
int level_start(int level)
{
	return (TREE_LEAVES - (TREE_LEAVES >> 2 * level)) * 4 / 3;
}

TreeNode add_nodes(TreeNode a, TreeNode b)
{
	return TreeNode(a.power + b.power, a.center + b.center);
}

int morton_index(ivec2 cell)
{
	int index = 0;
	for (int bit = 0; bit < 8; bit++)
		index |= (cell.x & 1 << bit) << bit | (cell.y & 1 << bit) << (bit + 1);
	return index;
}

void build_quadtree_node(ivec2 cell, int level)
{
	ivec2 cells = ivec2(2, 1) * TREE_LEAVES_DOWN >> level;
	if (out_of_bounds(cell, cells))
		return;
	int index = morton_index(cell);
	TreeNode node = TreeNode(vec4(0), vec4(0));
	if (level == 0)
		node = integrate_sky_cell(sky, args.sky_level, cell, cells);
	else
		for (int child = 0; child < 4; child++)
			node = add_nodes(node, tree[level_start(level - 1) + 4 * index + child]);
	tree[level_start(level) + index] = node;
}

const int GROUP_THREADS = GROUP_WIDTH * GROUP_HEIGHT;
shared TreeNode partial_sums[GROUP_THREADS];

// The dominant light is all that exceeds twice the sky's mean radiance, in a cone about the brightest node.
void find_dominant_light(int thread)
{
	const int SEARCH_LEVEL = 2;
	const float CONE_COSINE = 0.9, THRESHOLD = 2;
	vec4 total = vec4(0);
	vec4 brightest = vec4(0); // its direction and its luminance
	for (int index = level_start(SEARCH_LEVEL); index < level_start(SEARCH_LEVEL + 1); index++) {
		TreeNode node = tree[index];
		float brightness = luminance(node.power.rgb) / node.power.a;
		brightest = brightness > brightest.w ? vec4(normalize(node.center.xyz), brightness) : brightest;
		total += node.power;
	}
	TreeNode sum = TreeNode(vec4(0), vec4(0));
	for (int index = thread; index < TREE_LEAVES; index += GROUP_THREADS) {
		TreeNode leaf = tree[index];
		vec3 excess = max(leaf.power.rgb - THRESHOLD * total.rgb / total.a * leaf.power.a, 0.);
		vec3 direction = normalize(leaf.center.xyz);
		if (dot(direction, brightest.xyz) > CONE_COSINE)
			sum = add_nodes(sum, TreeNode(vec4(excess, 0), luminance(excess) * vec4(direction, 1)));
	}
	partial_sums[thread] = sum;
	barrier();
	if (thread > 0)
		return;
	for (int other = 1; other < GROUP_THREADS; other++)
		sum = add_nodes(sum, partial_sums[other]);
	// The mean direction of a uniform disc of angular radius r has a length of about 1 - r^2 / 4.
	vec3 mean = sum.center.w > 0 ? sum.center.xyz / sum.center.w : vec3(0, 0, 1);
	float radius = clamp(2 * sqrt(max(1 - length(mean), 0.)), 0.01, 0.5);
	imageStore(atlas, DOMINANT_DIRECTION_TEXEL, vec4(normalize(mean), radius));
	imageStore(atlas, DOMINANT_POWER_TEXEL, vec4(sum.power.rgb / PI, 1));
}

// Sums for a block of 4 x 4 texels, indexed [y][x]. Walking the tree is most of the cost, so a block shares one walk.
struct BlockSums {
	mat4 red, green, blue, weight;
};

// The weight is D_GGX(h) (n.l), with the view along the normal as in Karis (2013), so (n.h)^2 = (1 + n.l) / 2.
void add_ggx_sample(inout BlockSums sums, mat4 n_dot_l, vec4 power, float alpha2)
{
	for (int y = 0; y < ATLAS_BLOCK; y++) {
		vec4 denominator = 1 + (1 + n_dot_l[y]) / 2 * (alpha2 - 1);
		vec4 weight = max(n_dot_l[y], 0.) / (denominator * denominator);
		sums.red[y] += power.r * weight;
		sums.green[y] += power.g * weight;
		sums.blue[y] += power.b * weight;
		sums.weight[y] += power.a * weight;
	}
}

// Sums over the quadtree by the method of Barnes and Hut (1986): a node is opened if it is wide for its distance.
// Unlike importance sampling this misses no light, so a tiny sun leaves no blotches.
BlockSums convolve_ggx(vec4 longitudes, vec4 thetas, float alpha2)
{
	const float OPENING_RATIO = 0.4;
	vec4 x = -cos(longitudes), y = sin(longitudes), sin_theta = sin(thetas), cos_theta = cos(thetas);
	BlockSums sums = BlockSums(mat4(0), mat4(0), mat4(0), mat4(0));
	int level = TREE_LEVELS - 1;
	for (int leaf = 0; leaf < TREE_LEAVES;) {
		TreeNode node = tree[level_start(level) + (leaf >> 2 * level)];
		vec3 l = normalize(node.center.xyz);
		mat4 n_dot_l = outerProduct(x * l.x + y * l.y, sin_theta) + outerProduct(vec4(l.z), cos_theta);
		vec4 highest = max(max(n_dot_l[0], n_dot_l[1]), max(n_dot_l[2], n_dot_l[3]));
		float max_cosine = max(max(highest.x, highest.y), max(highest.z, highest.w));
		float width = PI / TREE_LEAVES_DOWN * (1 << level);            // of the node, in radians
		float lobe_scale2 = min(2 - 2 * max_cosine + 2 * alpha2, 0.9); // the squared angle over which the lobe varies
		if (level > 0 && square(width / OPENING_RATIO) > lobe_scale2 && max_cosine > -width) {
			level--;
			continue;
		}
		add_ggx_sample(sums, n_dot_l, node.power, alpha2);
		leaf += 1 << 2 * level;
		level = min(findLSB(leaf) / 2, TREE_LEVELS - 1); // the largest node that starts at this leaf
	}
	return sums;
}

void prefilter_block(ivec2 corner)
{
	int level = ATLAS_LEVELS - 1;
	while (atlas_first_row(level) > corner.y)
		level--;
	ivec2 first = corner - ivec2(0, atlas_first_row(level)), size = atlas_map_size(level);
	if (out_of_bounds(first, size + 1))
		return;
	vec4 u = (first.x + vec4(0, 1, 2, 3)) / size.x, v = (first.y + vec4(0, 1, 2, 3)) / size.y;
	float alpha = square(MIN_ATLAS_ROUGHNESS + ROUGHNESS_STEP * level);
	BlockSums sums = convolve_ggx(2 * PI * (u - 0.5), PI * v, square(alpha));
	for (int y = 0; y < ATLAS_BLOCK; y++)
		for (int x = 0; x < ATLAS_BLOCK; x++) {
			vec3 radiance = vec3(sums.red[y][x], sums.green[y][x], sums.blue[y][x]) / sums.weight[y][x];
			imageStore(atlas, corner + ivec2(x, y), vec4(radiance, 1));
		}
}

void main()
{
	if (OWN_VARIANT == PREFILTER_QUADTREE)
		build_quadtree_node(THIS_PIXEL, args.tree_level);
	else if (OWN_VARIANT == PREFILTER_DOMINANT_LIGHT)
		find_dominant_light(int(gl_LocalInvocationIndex));
	else
		prefilter_block(ATLAS_BLOCK * THIS_PIXEL);
}
