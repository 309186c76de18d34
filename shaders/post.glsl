// What the effects share. Each reads `source`, and those that need depth or velocity read `motion`.
#pragma once

#include "base.glsl"
#include "post_look.h"

UNIFORMS(Look, looks);
Look look = looks[HIDDEN_ZERO];
Numbers settings = looks[HIDDEN_ZERO].settings;
TEXTURE(SOURCE_TEXTURE, source);
TEXTURE(MOTION_TEXTURE, motion);

vec4 fetch(sampler2D image, ivec2 pixel)
{
	int width = textureSize(image, 0).x;
	pixel.x += HAS(WRAPS) ? width * (int(pixel.x < 0) - int(pixel.x >= width)) : 0;
	return texelFetch(image, clamp(pixel, ivec2(0), textureSize(image, 0) - 1), 0);
}

// Radiance has in w the factor that smooths a blinding edge: see lens_samples.comp.
vec3 as_seen(vec4 radiance)
{
	return radiance.rgb * radiance.a;
}

vec4 blend(sampler2D image, vec2 point) // in its own pixels
{
	vec2 size = textureSize(image, 0);
	if (HAS(WRAPS) && abs(2 * point.x - size.x) > size.x - 1) {
		point.x = mod(point.x + 0.5, size.x) - 0.5;
		if (point.x < 0.5)
			return mix(textureLod(image, vec2(1, point.y / size.y), 0), textureLod(image, vec2(0, point.y / size.y), 0),
			           point.x + 0.5);
	}
	return textureLod(image, point / size, 0);
}

// A point of a picture so wide, in one that is scaled from it. Its width was rounded, which would show where it wraps.
vec2 scaled_into(sampler2D image, vec2 point, int width, float scale)
{
	return point * vec2(HAS(WRAPS) ? textureSize(image, 0).x / float(width) : scale, scale);
}

vec4 blend_four(sampler2D image, vec2 point, float spread)
{
	return 0.25 * (blend(image, point - spread) + blend(image, point + vec2(spread, -spread)) +
	               blend(image, point + spread) + blend(image, point + vec2(-spread, spread)));
}

// The radius in pixels of a thin lens's circle of confusion: negative in front of the focus. A pixel on a
// smoothed edge has some of the nearer thing's colour, so it takes its nearest neighbour's depth.
float confusion(ivec2 pixel)
{
	vec2 size = textureSize(motion, 0);
	vec4 nearness = max(textureGather(motion, pixel / size, 2), textureGather(motion, (pixel + 1) / size, 2));
	return settings.dof_aperture * look.percent *
	       max(1 - look.focus * max(max(nearness.x, nearness.y), max(nearness.z, nearness.w)), -NEAR_BLUR_LIMIT);
}

float unsharpness(float circle, int shrink)
{
	return smoothstep(0.5, 0.5 + shrink, abs(circle));
}

// Triangular noise of one step either way keeps both the mean and the variance of the rounding steady. It
// narrows at the ends of the range, where clipping would shift the mean, so black stays black.
vec3 dithered(vec3 encoded, ivec2 pixel)
{
	if (!HAS(FX_DITHER))
		return encoded;
	vec2 random = halves(hash(ivec3(pixel.x, pixel.y + look.top, look.seed)));
	vec3 room = look.levels * min(encoded, 1 - encoded);
	return encoded + mix(vec3(random.x - 0.5), vec3(random.x - random.y), greaterThan(room, vec3(0.5))) / look.levels;
}

// Rounded here, as drivers are free to round their own way.
vec4 to_bytes(vec3 encoded, ivec2 pixel)
{
	return vec4(floor(look.levels * dithered(encoded, pixel) + 0.5) / look.levels, 1);
}
