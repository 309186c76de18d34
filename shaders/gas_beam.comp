// One direction of the telescope's Gaussian beam, from one grid to another. It blurs the first component.
#define ARGS BeamArgs
#include "scene_camera.glsl"

THREAD_PER_PIXEL;
LAYERED_TEXTURE(SOURCE_TEXTURE, source);
LAYERED_TEXTURE(GAS_TEXTURE, sharp); // for the last step: it has the other components
LAYERED_OUTPUT(RESULT_IMAGE, blurred);

void main()
{
	ivec2 pixel = THIS_PIXEL, from = pixel;
	if (outside(pixel, imageSize(blurred).xy))
		return;
	float middle = args.offset + args.scale * pixel[args.axis], reach = BEAM_REACH * args.width, sum = 0;
	int last = int(min(middle + reach, textureSize(source, 0)[args.axis] - 1));
	for (int at = int(ceil(max(middle - reach, 0.))); at <= last; at++) {
		from[args.axis] = at;
		float value = texelFetch(source, ivec3(from, args.from_layer), 0).r;
		if (is_not_nan(value))
			sum += value * (args.peak * exp(-0.5 * square((at - middle) / args.width)));
	}
	vec4 result = vec4(sum, OWN_VARIANT == BEAM_ON_COLOR ? texelFetch(sharp, ivec3(pixel, 0), 0).yzw : vec3(0));
	if (OWN_VARIANT != 0 && !is_in_image(pixel + 0.5))
		result.x = uintBitsToFloat(OWN_VARIANT == BEAM_ON_FLUX ? NAN_BITS : 0u);
	imageStore(blurred, ivec3(pixel, args.to_layer), result);
}
