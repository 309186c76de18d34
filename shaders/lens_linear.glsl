// The samples of a pixel that no edge crosses. The lens is linear there, so they need no rays of their own.
#pragma once

#include "lens_shade.glsl"

// What the pixel's middle ray met. If none of these, it is the hole.
struct Middle {
	bool on_sky, on_disk, veiled;
	Footprint seen, translucent;
	vec3 starlight; // which has a filter of its own
};

Footprint moved(Footprint seen, vec2 pixels)
{
	return Footprint(seen.place + pixels.x * seen.dx + pixels.y * seen.dy, seen.dx, seen.dy);
}

// Where a texel covers many pixels, the samples of one would all see the same.
bool sky_is_magnified(Footprint seen)
{
	const float TEXELS = 0.25;
	float texel = PI / light.sky_sizes.y * length(seen.place.xy);
	return max(length2(seen.dx), length2(seen.dy)) < square(TEXELS * texel);
}

// The depth is the first sample's.
Sight mean_of_samples(Middle middle, Photon arriving, int first, int count)
{
	bool sky_varies = middle.on_sky && (HAS(WITH_BLUR) || !sky_is_magnified(middle.seen));
	int looks = sky_varies || middle.on_disk || middle.veiled ? count : 1;
	vec3 tint = middle.on_sky ? sky_tint(arriving) : vec3(0), sky_light = vec3(0);
	Sight mean = Sight(vec3(0), 0.);
	for (int number = first; number < first + looks; number++) {
		vec2 off_center = sample_offset(number) - 0.5;
		if (middle.on_sky && (sky_varies || number == first))
			sky_light = lensed_sky(moved(middle.seen, sky_varies ? off_center : vec2(0)));
		Sight sight = middle.on_sky ? Sight(tint * (sky_light + middle.starlight), HUGE) : see_hole();
		// The disk and then its veil. Few pixels see both, so they share the one call.
		for (int layer = int(!middle.on_disk); layer <= int(middle.veiled); layer++) {
			sight = through_disk(sight, moved(layer == 0 ? middle.seen : middle.translucent, off_center), arriving);
			LAST_ROUND_IF(layer == int(middle.veiled));
		}
		mean.radiance += min(sight.radiance, BRIGHTEST) / looks;
		mean.depth = number == first ? sight.depth : mean.depth;
		LAST_ROUND_IF(number + 1 == first + looks);
	}
	return mean;
}
