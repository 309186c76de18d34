// Accumulation motion blur: adds one subframe to the running mean. args.count includes this subframe.
#include "base.glsl"

THREAD_PER_PIXEL;
TEXTURE(SOURCE_TEXTURE, subframe);
ACCUMULATOR(RESULT_IMAGE, mean);

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (out_of_bounds(pixel, imageSize(mean)))
		return;
	vec4 added = texelFetch(subframe, pixel, 0);
	vec4 before = args.count > 1 ? imageLoad(mean, pixel) : added;
	vec3 radiance = mix(before.rgb, added.rgb, 1. / args.count);
	// Alpha is the Karis weight of post.glsl. It is averaged by the luminance that it multiplies.
	float weighted = mix(before.a * luminance(before.rgb), added.a * luminance(added.rgb), 1. / args.count);
	imageStore(mean, pixel, with_karis_weight(radiance, weighted));
}
