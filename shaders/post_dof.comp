// Depth of field by scatter-as-gather, with separate near and far fields, after Jimenez (2014). Large circles of
// confusion (CoC) are blurred in a coarse layer and small ones in a fine layer. OWN_VARIANT is one of three passes:
//   DOF_DOWNSAMPLE  makes a layer from the pixels that belong in it
//   DOF_GATHER      blurs a layer into a far field and a near field, each premultiplied by its alpha
//   DOF_COMBINE     composites all four fields with the sharp picture
#define ARGS DofArgs
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(COVERAGE_TEXTURE, coverage);
TEXTURE(COARSE_FAR_TEXTURE, coarse_far);
TEXTURE(COARSE_NEAR_TEXTURE, coarse_near);
TEXTURE(FINE_FAR_TEXTURE, fine_far);
TEXTURE(FINE_NEAR_TEXTURE, fine_near);
OUTPUT(RESULT_IMAGE, result);
OUTPUT(DOF_SECOND_IMAGE, second_result);

// Returns how much of a pixel goes into the layers, from the size of its CoC: 0 if it is in focus.
float defocus(float coc)
{
	return smoothstep(0.5, 0.5 + args.fine_factor, coc);
}

// Writes the mean colour with the CoC in alpha, and as `coverage` the fraction of the texel that is in the layer. Sharp
// pixels are in neither layer, so they do not bleed into the blur behind them.
void downsample(ivec2 texel)
{
	int factor = args.is_fine != 0 ? args.fine_factor : args.coarse_factor;
	vec4 sum = vec4(0);
	float total = 0, signed_sum = 0;
	for (int y = 0; y < factor; y++)
		for (int x = 0; x < factor; x++) {
			ivec2 pixel = texel * factor + ivec2(x, y);
			float coc = circle_of_confusion(pixel);
			float coarse = smoothstep(0.6 * FINE_BLUR_LIMIT, FINE_BLUR_LIMIT, abs(coc) / args.coarse_factor);
			float weight = (args.is_fine != 0 ? (1 - coarse) * defocus(abs(coc)) : coarse) + 1e-6;
			sum += weight * vec4(fetch(source, pixel).rgb, abs(coc) / factor);
			signed_sum += weight * coc;
			total += weight;
		}
	// Sizes are averaged without their signs. Otherwise near and far would cancel on a silhouette, and leave it sharp.
	sum.a = signed_sum < 0 ? -sum.a : sum.a;
	imageStore(result, texel, sum / total);
	imageStore(second_result, texel, vec4(total / (factor * factor)));
}

// Returns the fraction of a disc's light that falls on a texel at this distance from its centre.
float bokeh_weight(float radius, float from_center)
{
	radius = max(radius, 0.5);
	return saturate(radius + 0.5 - from_center) / max(PI * (radius * radius + 1. / 12), 1.);
}

// Only the near field may spill over what is sharp. The coarse far field is made opaque, so that it fills in the
// background that the other fields hide.
void gather(ivec2 texel)
{
	bool is_fine = args.is_fine != 0;
	float own_coc = fetch(source, texel).a;
	// In the coarse layer, a more distant surface spreads no farther than this texel does, which hides it.
	float max_far_coc = is_fine ? HUGE : mix(float(args.radius), abs(own_coc), fetch(coverage, texel).r);
	vec4 far = vec4(0), near = vec4(0);
	for (int y = -args.radius; y <= args.radius; y++) {
		int half_width = int(sqrt(square(args.radius + 0.5) - y * y));
		for (int x = -half_width; x <= half_width; x++) {
			vec4 tap = fetch(source, texel + ivec2(x, y));
			vec4 color = fetch(coverage, texel + ivec2(x, y)).r * vec4(tap.rgb, 1);
			float coc = tap.a, offset = length(vec2(x, y)); // a negative CoC is in front of the focus
			float in_front = is_fine ? step(coc, 0.) : saturate(min(own_coc, 0.) - coc - 0.5);
			near += in_front * bokeh_weight(-coc, offset) * color;
			far += (1 - in_front) * bokeh_weight(min(abs(coc), max_far_coc), offset) * color;
		}
	}
	// The weights of a small disc sum to as little as 0.92, which must still count as opaque.
	float opaque_alpha = is_fine ? 0.9 : 1.;
	imageStore(result, texel, far / max(far.a, is_fine ? opaque_alpha : TINY));
	imageStore(second_result, texel, near / max(near.a, opaque_alpha));
}

// Blends a premultiplied colour over another.
vec4 over(vec4 front, vec4 behind)
{
	return front + (1 - front.a) * behind;
}

void combine(ivec2 pixel)
{
	const float SMOOTHING = 0.3; // hides the coarse layer's texels
	vec2 coarse = (pixel + 0.5) / args.coarse_factor, fine = (pixel + 0.5) / args.fine_factor;
	float coc = abs(circle_of_confusion(pixel));
	// The background replaces a pixel only once the layers hold all of it. Any sooner, and it would show through.
	vec4 background = vec4(four_taps(coarse_far, coarse, SMOOTHING).rgb, 1);
	vec4 color = mix(fetch(source, pixel), background, defocus(coc - args.fine_factor));
	color = mix(color, vec4(over(bilinear(fine_far, fine), color).rgb, 1), defocus(coc));
	vec4 near = four_taps(coarse_near, coarse, SMOOTHING) + bilinear(fine_near, fine);
	imageStore(result, pixel, over(near / max(near.a, 1.), color));
}

void main()
{
	ivec2 texel = THIS_PIXEL;
	if (out_of_bounds(texel, imageSize(result)))
		return;
	if (OWN_VARIANT == DOF_DOWNSAMPLE)
		downsample(texel);
	else if (OWN_VARIANT == DOF_GATHER)
		gather(texel);
	else
		combine(texel);
}
