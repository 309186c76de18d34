// One axis of the separable Gaussian blur that models the telescope's beam. It can resample from one grid to another,
// and it blurs only the first component. src/render_gas.cpp chains the passes.
#define ARGS BeamArgs
#include "scene_camera.glsl"

THREAD_PER_PIXEL;
LAYERED_TEXTURE(SOURCE_TEXTURE, source);
LAYERED_TEXTURE(GAS_TEXTURE, unblurred); // supplies the other components, if args.copies_others
LAYERED_OUTPUT(RESULT_IMAGE, blurred);

void main()
{
	ivec2 pixel = THIS_PIXEL, tap = pixel;
	if (out_of_bounds(pixel, imageSize(blurred).xy))
		return;
	float center = args.offset + args.scale * pixel[args.axis], reach = BEAM_REACH * args.sigma;
	int last = int(min(center + reach, textureSize(source, 0)[args.axis] - 1));
	vec4 result = vec4(0);
	for (int at = int(ceil(max(center - reach, 0.))); at <= last; at++) {
		tap[args.axis] = at;
		float weight = args.peak * exp(-0.5 * square((at - center) / args.sigma));
		result.x += weight * texelFetch(source, ivec3(tap, args.source_layer), 0).r;
	}
	if (args.copies_others != 0)
		result = vec4(is_in_image(pixel + 0.5) ? result.x : 0., texelFetch(unblurred, ivec3(pixel, 0), 0).yzw);
	imageStore(blurred, ivec3(pixel, args.result_layer), result);
}
