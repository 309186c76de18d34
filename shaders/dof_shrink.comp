// Shrinks the picture args.x times for the depth of field, with its circle of confusion in alpha. Blurred
// pixels outweigh sharp ones, so that a sharp edge lends no colour to the blur behind it.
#include "look.glsl"

THREAD_PER_PIXEL;
OUTPUT(0, small);

void main()
{
	ivec2 block = THIS_PIXEL;
	if (outside(block, imageSize(small)))
		return;
	vec4 sum = vec4(0);
	float total = 0;
	for (int y = 0; y < args.x; y++)
		for (int x = 0; x < args.x; x++) {
			ivec2 pixel = block * args.x + ivec2(x, y);
			float circle = confusion(pixel), weight = square(circle) + 1e-3;
			sum += weight * vec4(fetch(source, pixel).rgb, circle / args.x);
			total += weight;
		}
	imageStore(small, block, sum / total);
}
