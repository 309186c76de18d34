// From radiance to the screen's values, in one pass. The variants say which steps there are.
#define ARGS BloomArgs
#include "base_colormap.glsl"
#include "post_lut.glsl"
#include "post_tonemap.glsl"

THREAD_PER_PIXEL;
TEXTURE(BLOOM_TEXTURE, bloom);
BUFFER(ADAPTED_BUFFER, readonly, float adapted);
OUTPUT(RESULT_IMAGE, picture);

const float MIDDLE_GREY = 0.18;

// Red is magnified and blue shrunk, about the centre. Green lies between, so a star is drawn out and not
// split.
vec3 aberrated(vec2 point, vec2 from_center)
{
	const vec3 SPECTRUM[] = {vec3(0.55, 0, 0), vec3(0.35, 0.25, 0), vec3(0.1, 0.5, 0.1), vec3(0, 0.25, 0.35),
	                         vec3(0, 0, 0.55)};
	vec3 color = vec3(0);
	for (int band = 0; band < 5; band++)
		color +=
		    SPECTRUM[band] *
		    as_seen(blend(source, point + from_center * settings.aberration_amount * look.percent * (band - 2) / 2));
	return color;
}

vec3 graded(vec3 color)
{
	color = max(mix(vec3(luminance(color)), color, settings.saturation), 1e-9);
	color = MIDDLE_GREY * pow(min(color, 1e6) / MIDDLE_GREY, vec3(settings.contrast));
	return pow(clamp(color * settings.gain + settings.offset, 1e-20, 1e3), vec3(1 / settings.gamma));
}

// The grain is as fine as a 1080-line picture's pixels, and strongest in the middle tones.
vec3 grainy(vec3 encoded, vec2 point, float height)
{
	vec2 at = point * min(1080 / height, 1.) - 0.5, part = at - floor(at);
	vec4 weights = vec4(1 - part.x, part.x, 1 - part.x, part.x) * vec4(1 - part.yy, part.yy), noise;
	for (int corner = 0; corner < 4; corner++)
		noise[corner] = dot(halves(hash(ivec3(floor(at) + vec2(corner & 1, corner >> 1), ~look.seed))), vec2(1, -1));
	float tone = saturate(luminance(encoded));
	float strength = 0.3 * settings.grain_amount * min(height / 1080, 1.) * sqrt(tone * (1 - tone));
	return encoded + strength * dot(noise, normalize(weights));
}

vec3 inspected(int what, ivec2 pixel, vec3 exposed)
{
	if (what == INSPECT_COC)
		return diverging(confusion(pixel) / max(NEAR_BLUR_LIMIT * settings.dof_aperture * look.percent, TINY));
	if (what == INSPECT_VELOCITY)
		return vec3(0.5 + 25 * fetch(motion, pixel).xy, 0.5);
	return diverging(clamp(-round(log2(max(luminance(exposed), TINY) / MIDDLE_GREY)) / 6, -1., 1.));
}

void main()
{
	ivec2 pixel = THIS_PIXEL, size = imageSize(picture);
	if (outside(pixel, size))
		return;
	vec2 point = pixel + vec2(0.5, 0.5 + look.top), whole = vec2(size.x, look.full_height);
	vec2 from_center = (2 * point - whole) / whole.y * vec2(!HAS(WRAPS), 1);

	vec3 color = HAS(FX_ABERRATION) ? aberrated(pixel + 0.5, from_center) : as_seen(texelFetch(source, pixel, 0));
	if (HAS(FX_BLOOM))
		color =
		    mix(color, blend(bloom, scaled_into(bloom, point, size.x, 1. / args.shrink)).rgb, settings.bloom_amount);
	if (HAS(FX_VIGNETTE)) // the cosine's fourth power
		color *= mix(1., 1 / square(1 + 0.5 * dot(from_center, from_center)), settings.vignette_amount);
	color *= look.exposure;
	if (HAS(FX_AUTO_EXPOSURE))
		color *= settings.exposure_key * exp2(-adapted);
	color = min(color, BRIGHTEST);
	if (OWN_VARIANT >> INSPECT_SHIFT != INSPECT_NONE) {
		imageStore(picture, pixel, to_bytes(inspected(OWN_VARIANT >> INSPECT_SHIFT, pixel, color), pixel));
		return;
	}
	if (HAS(FX_WHITE_BALANCE))
		color *= look.balance.rgb;
	if (HAS(FX_GRADE))
		color = graded(color);

	color = srgb_encode(tone_mapped(color, OWN_VARIANT >> TONEMAP_SHIFT & 3));
	if ((OWN_VARIANT & WITH_CURVE) != 0)
		color = through_curve(color);
	if ((OWN_VARIANT & WITH_CUBE) != 0)
		color = through_cube(color);
	if (HAS(FX_GRAIN))
		color = grainy(color, point, whole.y);
	color = look.projection == PROJECTION_FISHEYE && length(from_center) > 1 ? vec3(0) : clamp(color, 0., 1.);
	imageStore(picture, pixel, HAS(FX_FXAA) ? vec4(color, luminance(color)) : to_bytes(color, pixel));
}
