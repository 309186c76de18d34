// Spreads each small pixel over its circle of confusion, by gathering every one within reach. What lies behind the
// focus and what lies in front are kept apart, since only the second may spill over sharp things.
#define ARGS DefocusArgs
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(COVERAGE_TEXTURE, coverage);
OUTPUT(RESULT_IMAGE, far_blur); // each times its coverage, which is in alpha
OUTPUT(NEAR_BLUR_IMAGE, near_blur);

// The share of a disc's light that falls on a pixel this far from its centre.
float bokeh(float radius, float away)
{
	return saturate(radius + 0.5 - away) / max(PI * (radius * radius + 1. / 12), 1.);
}

// The coarse layer's far blur is opaque, and so fills in what the others hide.
void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(far_blur)))
		return;
	bool fine = OWN_VARIANT == FINE_BLUR;
	float own = fetch(source, pixel).a,
	      widest = fine ? HUGE : mix(float(args.reach), abs(own), fetch(coverage, pixel).r);
	vec4 far = vec4(0), near = vec4(0);
	for (int y = -args.reach; y <= args.reach; y++) {
		int reach = int(sqrt(square(args.reach + 0.5) - y * y));
		for (int x = -reach; x <= reach; x++) {
			vec4 tap = fetch(source, pixel + ivec2(x, y)),
			     light = fetch(coverage, pixel + ivec2(x, y)).r * vec4(tap.rgb, 1);
			float away = length(vec2(x, y)), in_front = fine ? step(tap.a, 0.) : saturate(min(own, 0.) - tap.a - 0.5);
			near += in_front * bokeh(max(-tap.a, 0.5), away) * light;
			far += (1 - in_front) * bokeh(max(min(abs(tap.a), widest), 0.5), away) * light;
		}
	}
	imageStore(far_blur, pixel, far / max(far.a, fine ? 1. : TINY));
	imageStore(near_blur, pixel, near / max(near.a, 1.));
}
