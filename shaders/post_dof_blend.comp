// Puts the blur back over the full picture. A pixel in focus keeps its own colour, unless a nearer thing spills on it.
#define ARGS DefocusArgs
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(FAR_BLUR_TEXTURE, far_blur);
TEXTURE(NEAR_BLUR_TEXTURE, near_blur);
OUTPUT(RESULT_IMAGE, focused);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(focused)))
		return;
	vec4 far = blend(far_blur, (pixel + 0.5) / args.shrink), near = blend(near_blur, (pixel + 0.5) / args.shrink);
	float blurred = smoothstep(0.5, 0.5 + args.shrink, abs(confusion(pixel)));
	vec3 behind = mix(fetch(source, pixel).rgb, far.rgb / far.a, blurred);
	imageStore(focused, pixel,
	           vec4(behind * (1 - near.a) + near.rgb, mix(fetch(source, pixel).a, 1., max(blurred, near.a))));
}
