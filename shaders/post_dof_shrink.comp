// Shrinks the picture for the depth of field, with its circle of confusion in alpha. Blurred
// pixels outweigh sharp ones, so that a sharp edge lends no colour to the blur behind it.
#define ARGS DefocusArgs
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, small);

void main()
{
	ivec2 block = THIS_PIXEL;
	if (outside(block, imageSize(small)))
		return;
	vec4 sum = vec4(0);
	float total = 0;
	for (int y = 0; y < args.shrink; y++)
		for (int x = 0; x < args.shrink; x++) {
			ivec2 pixel = block * args.shrink + ivec2(x, y);
			float circle = confusion(pixel), weight = square(circle) + 1e-3;
			sum += weight * vec4(fetch(source, pixel).rgb, circle / args.shrink);
			total += weight;
		}
	imageStore(small, block, sum / total);
}
