// Turns radiance into display values in one pass, with every effect that needs no pass of its own. OWN_VARIANT is the
// tone map. Matrices are written row by row, and multiply row vectors.
#define ARGS CompositeArgs
#include "post.glsl"

THREAD_PER_PIXEL;
TEXTURE(BLOOM_TEXTURE, bloom);
TEXTURE(LUT_TEXTURE, lut);
BUFFER(ADAPTED_BUFFER, readonly, float adapted_log2);
OUTPUT(RESULT_IMAGE, picture);

// Lateral chromatic aberration: red is magnified and blue is shrunk. Five bands make a star a streak, not three dots.
vec3 chromatic_aberration(vec2 point, vec2 from_center)
{
	const vec3 BANDS[] = {vec3(0.55, 0, 0), vec3(0.35, 0.25, 0), vec3(0.1, 0.5, 0.1), vec3(0, 0.25, 0.35),
	                      vec3(0, 0, 0.55)};
	vec2 fringe = from_center * settings.aberration_amount * post.percent;
	vec3 color = vec3(0);
	for (int band = 0; band < 5; band++)
		color += BANDS[band] * apply_karis_weight(bilinear(source, point + fringe * (band - 2) / 2));
	return color;
}

// Natural vignetting, by the cos^4 law.
float vignette(vec2 from_center)
{
	return mix(1., 1 / square(1 + 0.5 * dot(from_center, from_center)), settings.vignette_amount);
}

// Saturation, contrast about middle grey, and then slope, offset and power as in the ASC CDL.
vec3 color_grade(vec3 color)
{
	color = max(mix(vec3(luminance(color)), color, settings.saturation), 1e-9);
	color = MIDDLE_GREY * pow(min(color, 1e6) / MIDDLE_GREY, vec3(settings.contrast));
	return pow(clamp(color * settings.gain + settings.offset, 1e-20, 1e3), vec3(1 / settings.gamma));
}

// Stephen Hill's fit to the ACES reference rendering and sRGB output transforms.
vec3 tonemap_aces(vec3 color)
{
	const mat3 INPUT = mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
	const mat3 TO_REC_709 = mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
	vec3 x = color * INPUT / 0.6; // the gain brings middle grey level with that of the other tone maps
	return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081) * TO_REC_709;
}

// Troy Sobotka's AgX: inset primaries, a log encoding of 16.5 stops, and Benjamin Wrensch's fit to its sigmoid.
vec3 tonemap_agx(vec3 color)
{
	const mat3 INSET = mat3(0.842479, 0.078434, 0.079224, 0.042328, 0.878469, 0.079166, 0.042376, 0.078434, 0.879143);
	const mat3 OUTSET =
	    mat3(1.196879, -0.098021, -0.099030, -0.052897, 1.151903, -0.098961, -0.052972, -0.098043, 1.151074);
	const float STOPS = 16.5, STOPS_BELOW_ONE = 12.47393; // the range starts ten stops below middle grey
	vec3 x = clamp((log2(max(color * INSET, 1e-10)) + STOPS_BELOW_ONE) / STOPS, 0., 1.);
	vec3 sigmoid = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
	return pow(max(sigmoid * OUTSET, 1e-10), vec3(2.2)); // undoes the sigmoid's display gamma
}

// Khronos PBR Neutral. It subtracts a dielectric's reflectance, and compresses only colours whose peak is near 1.
vec3 tonemap_neutral(vec3 color)
{
	const float F0 = 0.04, KNEE = 0.8 - F0, DESATURATION = 0.15;
	float lowest = min(min(color.r, color.g), min(color.b, 2 * F0));
	color -= lowest - lowest * lowest / (4 * F0);
	float peak = max(max(color.r, color.g), max(color.b, KNEE));
	float compressed = 1 - square(1 - KNEE) / (peak + 1 - 2 * KNEE);
	return mix(vec3(compressed), color * compressed / peak, 1 / (DESATURATION * (peak - compressed) + 1));
}

// From linear Rec. 709 radiance to linear display values between 0 and 1.
vec3 tonemap(vec3 color)
{
	color = clamp(color, 0., 1e6);
	if (OWN_VARIANT == TONEMAP_ACES)
		color = tonemap_aces(color);
	else if (OWN_VARIANT == TONEMAP_AGX)
		color = tonemap_agx(color);
	else if (OWN_VARIANT == TONEMAP_NEUTRAL)
		color = tonemap_neutral(color);
	return clamp(color, 0., 1.);
}

vec3 lut_entry(int index)
{
	return texelFetch(lut, ivec2(uint(index) % LUT_ROW, uint(index) / LUT_ROW), 0).rgb;
}

// Finds the cell of a LUT that holds a colour, and returns the colour's position in it, from 0 to 1.
vec3 find_lut_cell(vec3 color, LutDomain domain, out ivec3 cell)
{
	vec3 position = clamp((color - domain.low.xyz) / (domain.high.xyz - domain.low.xyz), 0., 1.) * (domain.low.w - 1);
	cell = min(ivec3(position), int(domain.low.w) - 2);
	return position - cell;
}

vec3 apply_lut_1d(vec3 color)
{
	ivec3 cell;
	vec3 t = find_lut_cell(color, post.lut_1d, cell);
	for (int i = 0; i < 3; i++)
		color[i] = mix(lut_entry(cell[i])[i], lut_entry(cell[i] + 1)[i], t[i]);
	return color;
}

vec3 lut_3d_entry(ivec3 corner)
{
	int size = int(post.lut_3d.low.w), first = int(post.lut_1d.low.w);
	return lut_entry(first + (corner.b * size + corner.g) * size + corner.r);
}

// Tetrahedral interpolation, so that greys depend only on grey entries. The tetrahedron's vertices are a path across
// the cell that takes the axes in order of decreasing t.
vec3 apply_lut_3d(vec3 color)
{
	ivec3 cell;
	vec3 t = find_lut_cell(color, post.lut_3d, cell);
	ivec3 above_next = ivec3(t.r >= t.g, t.g >= t.b, t.b > t.r), above_previous = 1 - above_next.zxy;
	ivec3 first_step = above_next & above_previous, second_step = above_next | above_previous;
	float high = max(t.r, max(t.g, t.b)), low = min(t.r, min(t.g, t.b)), middle = t.r + t.g + t.b - high - low;
	return (1 - high) * lut_3d_entry(cell) + (high - middle) * lut_3d_entry(cell + first_step) +
	       (middle - low) * lut_3d_entry(cell + second_step) + low * lut_3d_entry(cell + 1);
}

// Film grain is value noise at the scale of a 1080-line picture's pixels. It is strongest in the midtones.
vec3 add_film_grain(vec3 encoded, vec2 point)
{
	float scale = post.full_height / 1080.;
	vec2 position = point / max(scale, 1.) - 0.5, t = fract(position);
	vec4 weights = vec4(1 - t.x, t.x, 1 - t.x, t.x) * vec4(1 - t.yy, t.yy), noise;
	for (int corner = 0; corner < 4; corner++) {
		vec2 random = random_pair(hash(ivec3(floor(position) + vec2(corner & 1, corner >> 1), ~post.seed)));
		noise[corner] = random.x - random.y;
	}
	float luma = saturate(luminance(encoded));
	float strength = 0.3 * settings.grain_amount * min(scale, 1.) * sqrt(luma * (1 - luma));
	return encoded + strength * dot(noise, normalize(weights)); // normalising keeps the variance even
}

void main()
{
	ivec2 pixel = THIS_PIXEL;
	if (outside_picture(pixel))
		return;
	vec2 point = pixel + vec2(0.5, 0.5 + post.top);                                         // in the whole picture
	vec2 from_center = (2 * point - vec2(post.width, post.full_height)) / post.full_height; // in half heights
	if (HAS(WITH_WRAP))
		from_center.x = 0;

	vec3 color = HAS(FX_ABERRATION) ? chromatic_aberration(pixel + 0.5, from_center)
	                                : apply_karis_weight(texelFetch(source, pixel, 0));
	if (HAS(FX_BLOOM)) {
		vec3 glow = bilinear(bloom, scale_point(point, post.width, bloom, args.bloom_scale)).rgb;
		color = mix(color, glow, settings.bloom_amount);
	}
	if (HAS(FX_VIGNETTE))
		color *= vignette(from_center);
	color = min(color * total_exposure(adapted_log2), MAX_RADIANCE);
	if (HAS(FX_WHITE_BALANCE))
		color *= post.white_balance.rgb;
	if (HAS(FX_GRADE))
		color = color_grade(color);

	color = srgb_encode(tonemap(color));
	if (HAS(WITH_LUT_1D))
		color = apply_lut_1d(color);
	if (HAS(WITH_LUT_3D))
		color = apply_lut_3d(color);
	if (HAS(FX_GRAIN))
		color = add_film_grain(color, point);
	if (HAS(WITH_FISHEYE_MASK) && length(from_center) > 1)
		color = vec3(0);
	color = clamp(color, 0., 1.);
	// post_fxaa.comp needs the luma, and quantises the picture itself.
	imageStore(picture, pixel, HAS(FX_FXAA) ? vec4(color, luminance(color)) : quantize(color, pixel));
}
