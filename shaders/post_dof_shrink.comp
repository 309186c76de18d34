// Shrinks the picture for one of the depth of field's two layers: the fine one has the pixels that are blurred a
// little, and the coarse one the rest. Neither has the sharp ones, so a sharp edge lends no colour to the blur behind
// it.
#define ARGS DefocusArgs
#include "post.glsl"

THREAD_PER_PIXEL;
OUTPUT(RESULT_IMAGE, small);      // with the circle of confusion in alpha
OUTPUT(COVERAGE_IMAGE, coverage); // the part of each block that is in this layer

void main()
{
	ivec2 block = THIS_PIXEL;
	if (outside(block, imageSize(small)))
		return;
	int shrink = OWN_VARIANT == FINE_BLUR ? args.fine_shrink : args.shrink;
	vec4 sum = vec4(0);
	float total = 0;
	for (int y = 0; y < shrink; y++)
		for (int x = 0; x < shrink; x++) {
			ivec2 pixel = block * shrink + ivec2(x, y);
			float circle = confusion(pixel),
			      coarse = smoothstep(0.6 * FINE_BLUR_LIMIT, FINE_BLUR_LIMIT, abs(circle) / args.shrink);
			float share = OWN_VARIANT == FINE_BLUR ? (1 - coarse) * unsharpness(circle, args.fine_shrink) : coarse;
			sum += (share + 1e-6) * vec4(fetch(source, pixel).rgb, circle / shrink);
			total += share + 1e-6;
		}
	imageStore(small, block, sum / total);
	imageStore(coverage, block, vec4(total / (shrink * shrink)));
}
