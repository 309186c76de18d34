// What the post-processing passes share. A `pixel` is an index, and a `point` is a position in pixels, so the centre
// of pixel 0 is at 0.5.
#pragma once

#include "post.h"

#include "base.glsl"

UNIFORMS(PostUniforms, post_uniforms);
PostUniforms post = post_uniforms[HIDDEN_ZERO];
NumericSettings settings = post_uniforms[HIDDEN_ZERO].settings;

// The previous pass's result. Where that is radiance, its alpha is the Karis weight: see apply_karis_weight.
TEXTURE(SOURCE_TEXTURE, source);
// xy: the velocity, in picture heights a frame. z: the inverse depth, in units of the camera's distance from the hole.
TEXTURE(MOTION_TEXTURE, motion);

const float MIDDLE_GREY = 0.18;

bool outside_picture(ivec2 pixel)
{
	return out_of_bounds(pixel, ivec2(post.width, post.height));
}

// Reads a texel, clamping or wrapping at the edges.
vec4 fetch(sampler2D image, ivec2 pixel)
{
	ivec2 size = textureSize(image, 0);
	if (HAS(WITH_WRAP))
		pixel.x += size.x * (int(pixel.x < 0) - int(pixel.x >= size.x));
	return texelFetch(image, clamp(pixel, ivec2(0), size - 1), 0);
}

vec4 bilinear(sampler2D image, vec2 point)
{
	vec2 size = textureSize(image, 0);
	if (HAS(WITH_WRAP) && abs(2 * point.x - size.x) > size.x - 1) {
		point.x = mod(point.x + 0.5, size.x) - 0.5;
		float v = point.y / size.y;
		if (point.x < 0.5) // between the last column and the first
			return mix(textureLod(image, vec2(1, v), 0), textureLod(image, vec2(0, v), 0), point.x + 0.5);
	}
	return textureLod(image, point / size, 0);
}

// Returns the mean of four bilinear taps, `spread` texels from the point along each axis.
vec4 four_taps(sampler2D image, vec2 point, float spread)
{
	return 0.25 * (bilinear(image, point - spread) + bilinear(image, point + vec2(spread, -spread)) +
	               bilinear(image, point + spread) + bilinear(image, point + vec2(-spread, spread)));
}

// Maps a point of a picture of this width into a scaled copy of it. The copy's width was rounded up, which would show
// as a seam in a picture that wraps.
vec2 scale_point(vec2 point, int width, sampler2D copy, float scale)
{
	return point * vec2(HAS(WITH_WRAP) ? textureSize(copy, 0).x / float(width) : scale, scale);
}

// One very bright sample would leave an edge jagged after tone mapping. So beside the true mean of a pixel's samples,
// the lens stores the factor that turns it into a mean weighted by 1 / (1 + luminance), after Karis (2013).
vec3 apply_karis_weight(vec4 radiance)
{
	return radiance.rgb * radiance.a;
}

// Returns the radius in pixels of a thin lens's circle of confusion, negative in front of the focus. An antialiased
// edge has some of the nearer surface's colour, so this takes the nearest depth of the 3 x 3 pixels around.
float circle_of_confusion(ivec2 pixel)
{
	vec2 size = textureSize(motion, 0);
	vec4 nearest = max(textureGather(motion, pixel / size, 2), textureGather(motion, (pixel + 1) / size, 2));
	float inverse_depth = max(max(nearest.x, nearest.y), max(nearest.z, nearest.w));
	return settings.dof_aperture * post.percent * max(1 - post.focus * inverse_depth, -NEAR_BLUR_LIMIT);
}

// Returns the gain of the exposure setting and of auto-exposure together, given log2 of the adapted luminance.
float total_exposure(float adapted_log2)
{
	return post.exposure_gain * (HAS(FX_AUTO_EXPOSURE) ? settings.exposure_key * exp2(-adapted_log2) : 1.);
}

// Dithers an encoded colour, and rounds it to the output's code values, as drivers round in different ways.
// Triangular noise keeps both the mean and the variance of the error constant. Within half a code of black or white,
// where clipping would bias it, uniform noise takes its place.
vec4 quantize(vec3 encoded, ivec2 pixel)
{
	vec3 code = post.max_code * encoded;
	if (HAS(FX_DITHER)) {
		vec2 random = random_pair(hash(ivec3(pixel.x, pixel.y + post.top, post.seed)));
		bvec3 has_room = greaterThan(min(code, post.max_code - code), vec3(0.5));
		code += mix(vec3(random.x - 0.5), vec3(random.x - random.y), has_room);
	}
	return vec4(floor(code + 0.5) / post.max_code, 1);
}
