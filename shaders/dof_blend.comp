// Puts the blur back over the full picture. A pixel in focus keeps its own colour, unless something nearer spills on
// it.
#include "look.glsl"

THREAD_PER_PIXEL;
TEXTURE(2, far_blur);
TEXTURE(3, near_blur);
OUTPUT(0, focused);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(focused)))
		return;
	vec4 far = blend(far_blur, (pixel + 0.5) / args.x), near = blend(near_blur, (pixel + 0.5) / args.x);
	float blurred = smoothstep(0.5, 0.5 + args.x, abs(confusion(pixel)));
	vec3 behind = mix(fetch(source, pixel).rgb, far.rgb / far.a, blurred);
	imageStore(focused, pixel, vec4(behind * (1 - near.a) + near.rgb, 1));
}
