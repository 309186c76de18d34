// Adds one moment to the mean of those before it. The edges' factor is weighed by the light that it acts on.
#include "base.glsl"

THREAD_PER_PIXEL;
TEXTURE(SOURCE_TEXTURE, source);
ACCUMULATOR(RESULT_IMAGE, mean);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside(pixel, imageSize(mean)))
		return;
	vec4 now = texelFetch(source, pixel, 0), before = args.count > 1 ? imageLoad(mean, pixel) : now;
	vec3 light = mix(before.rgb, now.rgb, 1. / args.count);
	float seen = mix(before.a * luminance(before.rgb), now.a * luminance(now.rgb), 1. / args.count);
	imageStore(mean, pixel, vec4(light, (seen + TINY) / (luminance(light) + TINY)));
}
