// Turns the end of a ray into light, and adds it to the picture.
#pragma once

#include "disk_light.glsl"
#include "lens_lattice.glsl"
#include "sky.glsl"

ACCUMULATOR(RESULT_IMAGE, color);
OUTPUT(MOTION_IMAGE, motion);

// A lensed thing's depth is the straight distance to where it really is.
struct Sight {
	vec3 radiance;
	float depth;
};

// More samples resolve finer detail, down to half a pixel.
float sample_size()
{
	return max(inversesqrt(float(view.samples)), 0.5);
}

// Of the samples in hand, among all so far.
float batch_share()
{
	return float(args.sample_count) / (args.sample_number + args.sample_count);
}

vec3 sky_tint(Photon arriving)
{
	return shift_tint(1 / max(arriving.E, 1e-3));
}

// But for the stars. Where the lens shrinks the sky, a sun is smaller than a sample, and needs a wider filter to be
// steady.
vec3 lensed_sky(Footprint seen)
{
	float shrinking = sqrt(max(length2(seen.dx), length2(seen.dy))) / view.pixel;
	float size = mix(sample_size(), max(sample_size(), 1.1), HAS(WITH_BLUR) ? 1. : smoothstep(1.3, 2.5, shrinking));
	return background(normalize(seen.place), size * seen.dx, size * seen.dy);
}

Sight see_hole()
{
	return Sight(vec3(0), view.camera.distance);
}

// The disk, over whatever its wisps let through.
Sight through_disk(Sight behind, Footprint seen, Photon arriving)
{
	vec4 disk = shade_disk(seen.place, sample_size() * seen.dx, sample_size() * seen.dy, arriving, 1.);
	return Sight(disk.rgb + (1 - disk.a) * behind.radiance,
	             disk.a > 0.5 ? distance(vec3(seen.place.xy, 0), position_of(view.camera)) : behind.depth);
}

void store_color(ivec2 pixel, vec4 radiance)
{
	imageStore(color, pixel, is_in_image(pixel + 0.5) ? radiance : vec4(0, 0, 0, 1));
}

void store_sight(ivec2 pixel, Sight sight)
{
	if (HAS(WITH_MOTION) && args.sample_number == 0)
		imageStore(motion, pixel, motion_of(pixel + 0.5, sight.depth));
	store_color(pixel, vec4(min(sight.radiance, BRIGHTEST), 1));
}

// The geometry alone: where the ray ended, or the kind of its cell.
void add_geometry(ivec2 pixel, vec3 place, int list)
{
	const vec3 LIST_COLORS[] = {vec3(0.02, 0.08, 0.3), vec3(0.03, 0.25, 0.08), vec3(0.03, 0.2, 0.2),
	                            vec3(1, 0.1, 0.02)};
	imageStore(color, pixel, vec4(per_frame.inspect == INSPECT_RAYS ? place : LIST_COLORS[list - LIST_SKY], 1));
}
