// Takes the composite's place, to show an input of the effects in false colour. OWN_VARIANT is INSPECT_COC,
// INSPECT_VELOCITY or INSPECT_EXPOSURE.
#include "post.glsl"

#include "base_colormap.glsl"

THREAD_PER_PIXEL;
BUFFER(ADAPTED_BUFFER, readonly, float adapted_log2);
OUTPUT(RESULT_IMAGE, picture);

vec3 false_color(ivec2 pixel)
{
	if (OWN_VARIANT == INSPECT_COC) {
		float largest = NEAR_BLUR_LIMIT * settings.dof_aperture * post.percent;
		return diverging_colormap(circle_of_confusion(pixel) / max(largest, TINY));
	}
	if (OWN_VARIANT == INSPECT_VELOCITY)
		return vec3(0.5 + 25 * fetch(motion, pixel).xy, 0.5); // full scale is 2% of the height a frame
	float exposed = luminance(apply_karis_weight(fetch(source, pixel))) * total_exposure(adapted_log2);
	float stops = round(log2(clamp(exposed, TINY, HUGE) / MIDDLE_GREY));
	return diverging_colormap(clamp(-stops / 6, -1., 1.)); // red is 6 stops over middle grey, and blue 6 under
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (!outside_picture(pixel))
		imageStore(picture, pixel, quantize(false_color(pixel), pixel));
}
