// Puts the blurs back, from the farthest to the nearest. A pixel in focus keeps its own colour, unless a nearer thing
// spills on it.
#define ARGS DefocusArgs
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(FAR_BLUR_TEXTURE, far_blur);
TEXTURE(NEAR_BLUR_TEXTURE, near_blur);
TEXTURE(FINE_FAR_BLUR_TEXTURE, fine_far_blur);
TEXTURE(FINE_NEAR_BLUR_TEXTURE, fine_near_blur);
OUTPUT(RESULT_IMAGE, focused);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(focused)))
		return;
	vec2 coarse = (pixel + 0.5) / args.shrink, fine = (pixel + 0.5) / args.fine_shrink;
	vec4 own = fetch(source, pixel), far = blend(fine_far_blur, fine);
	vec4 near = blend_four(near_blur, coarse, 0.3) + blend(fine_near_blur, fine);
	far += (1 - far.a) * blend_four(far_blur, coarse, 0.3);
	near /= max(near.a, 1.);
	float blurred = unsharpness(confusion(pixel), args.fine_shrink);
	imageStore(focused, pixel, mix(own, vec4(far.rgb, 1), blurred) * (1 - near.a) + near);
}
