// A level of the sky's quadtree. The leaves are summed from the sky itself.
#define ARGS SkyLevelArgs
#include "sky_patch.glsl"

THREADS(32);
BUFFER(SKY_TREE_BUFFER, restrict, TreeNode tree[]);

int even_bits(int morton)
{
	int bits = 0;
	for (int bit = 0; bit < 8; bit++)
		bits |= (morton >> bit) & (1 << bit);
	return bits;
}

void main()
{
	int index = int(gl_GlobalInvocationID.x), level = args.tree_level;
	TreeNode node = TreeNode(vec4(0), vec4(0));
	if (level == 0) {
		node =
		    sky_patch(ivec2(even_bits(index), even_bits(index >> 1)), ivec2(2, 1) * TREE_LEAVES_DOWN, args.sky_level);
	} else {
		for (int child = 0; child < 4; child++) {
			TreeNode part = tree[tree_start(level - 1) + 4 * index + child];
			node = TreeNode(node.power + part.power, node.center + part.center);
		}
	}
	tree[tree_start(level) + index] = node;
}
