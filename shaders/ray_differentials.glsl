// Ray differentials (Igehy 1999), a pixel's sample pattern, and filtering the sky over a pixel. Where the lens is
// linear across a pixel, one ray and its differentials give every sample's end, so the samples need no more rays.
#pragma once

#include "ray_geodesic.glsl"
#include "scene_blackbody.glsl"
#include "sky.glsl"

// Where a ray ends, and how that moves from one pixel to the next. The endpoint is a direction on the sky, or x, y and
// delay on the disk.
struct RayDifferentials {
	vec3 endpoint, dx, dy;
};

// Where a sample falls in its pixel, from 0 to 1. Four samples lie on a rotated grid. Any other number follow the R2
// low-discrepancy sequence (Roberts 2018), which starts at the centre.
vec2 sample_position(int number)
{
	const int COLUMNS = 0x3021, ROWS = 0x1230; // of the 4 x 4 grid: a hex digit for each sample, from the right
	const uvec2 R2_STEP = uvec2(0xc13fa9a9u, 0x91e10da5u); // in 32-bit fixed point, whose overflow drops the whole part
	if (view.samples == 4)
		return (vec2((COLUMNS >> (4 * number)) & 3, (ROWS >> (4 * number)) & 3) + 0.5) / 4;
	return vec2((R2_STEP * uint(number) + 0x80000000u) >> 8) / (1 << 24);
}

// The width of a sample's texture filter, in pixels. More samples resolve finer detail, down to half a pixel.
float sample_size()
{
	return max(inversesqrt(float(view.samples)), 0.5);
}

// The samples that one ray stands for. With a count of 1 it stands only for itself.
struct Samples {
	int first, count;
};

const Samples ONE_SAMPLE = Samples(0, 1);

// The offset from the ray to one of its samples, in pixels. A ray with several samples is at its pixel's centre.
vec2 sample_offset(Samples samples, int index)
{
	return samples.count > 1 ? sample_position(samples.first + index) - 0.5 : vec2(0);
}

vec3 extrapolate(RayDifferentials ray, vec2 offset)
{
	return ray.endpoint + offset.x * ray.dx + offset.y * ray.dy;
}

// The arguments of sample_sky. A kernel chooses them first and then calls it once, as each call inlines much code.
struct SkyLookup {
	RayDifferentials ray;
	float filter_size; // in units of the differentials
	float roughness;   // of the GGX lobe that blurs the sky, or 0
	bool has_stars;
	vec2 off_center; // the ray's offset from its pixel's centre, in pixels, which places the stars
};

// The sky in a GGX lobe, for a ray cone of this angle.
SkyLookup blurred_sky_lookup(vec3 direction, float roughness, float angle)
{
	vec3 east = length(vec2(angle, 1.5 * roughness * roughness)) * east_of(direction);
	return SkyLookup(RayDifferentials(direction, east, cross(direction, east)), 1., roughness, true, vec2(0));
}

// The sky as the camera sees it.
SkyLookup background_lookup(RayDifferentials ray, bool has_stars, vec2 off_center)
{
	const float WIDE_FILTER = 1.1; // pixels
	float angle = sqrt(max(length2(ray.dx), length2(ray.dy)));
	if (HAS(WITH_SKY_BLUR))
		return blurred_sky_lookup(normalize(ray.endpoint), light.sky_roughness, WIDE_FILTER * angle);
	// Where the lens shrinks the sky, a sun is smaller than a sample, and would flicker without a wider filter.
	float filter_size = mix(sample_size(), WIDE_FILTER, smoothstep(1.3, 2.5, angle / view.pixel_angle));
	return SkyLookup(ray, filter_size, 0., has_stars, off_center);
}

// Whether a texel of the sky covers so many pixels that all the samples of one pixel would see the same.
bool is_magnified(RayDifferentials ray)
{
	const float MAX_TEXELS = 0.25;                                                // per pixel
	float texel = PI / light.sky_sizes.y * length(in_sky_frame(ray.endpoint).xy); // its width here, in radians
	return max(length2(ray.dx), length2(ray.dy)) < square(MAX_TEXELS * texel);
}

// The sky's radiance, averaged over the samples. Stars have a filter of their own, so they are looked up once.
vec3 sample_sky(SkyLookup lookup, Samples samples)
{
	RayDifferentials ray = lookup.ray;
	bool is_blurred = HAS(WITH_SPHERES | WITH_SKY_BLUR) && lookup.roughness > 0;
	vec3 direction = normalize(ray.endpoint), radiance = vec3(0);
	if (!is_blurred || lookup.roughness < MIN_ATLAS_ROUGHNESS) {
		if (is_blurred || is_magnified(ray))
			samples.count = 1;
		for (int index = 0; index < samples.count; index++) {
			radiance += sky_radiance(normalize(extrapolate(ray, sample_offset(samples, index))),
			                         lookup.filter_size * ray.dx, lookup.filter_size * ray.dy);
			SOFTWARE_BREAK_IF(index + 1 == samples.count);
		}
		radiance /= samples.count;
		if (lookup.has_stars)
			radiance += sky_stars(direction, ray.dx, ray.dy, lookup.off_center);
	}
	// Below the prefiltered sky's least roughness, the sharp sky stands in for the core of the lobe.
	if (is_blurred)
		radiance = mix(radiance, sky_prefiltered(direction, lookup.roughness),
		               square(square(min(lookup.roughness / MIN_ATLAS_ROUGHNESS, 1.))));
	return radiance;
}

// The tint that redshift gives the sky. The photon arrives with an energy of 1, and had E at infinity, so g = 1 / E.
// `shift` multiplies g. It is 1 for a camera ray, and for a ray from a sphere it is the lapse there.
vec3 sky_redshift_tint(Photon arriving, float shift)
{
	return shift_tint(shift / max(arriving.E, 1e-3));
}
