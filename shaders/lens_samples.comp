// Traces and shades a few samples of each pixel on an edge. The first few take the place of its middle ray.
#define ARGS LatticeArgs
#include "lens_rough.glsl"

BUFFER(RING_BUFFER, restrict readonly, vec4 ring[]);

shared vec3 sampled[LIST_THREADS];

// That of one of the four middle rays round the point: one that is in the same image, if there is any.
Footprint footprint_at(vec4 spot, int slot, vec2 point, const bool on_veil)
{
	ivec2 toward = 2 * ivec2(step(0.5, fract(point))) - 1;
	for (int corner = 1; corner < 4 && spot_at(slot, on_veil).w != spot.w; corner++) {
		int other = slot_at(ivec2(point) + toward * ivec2(corner & 1, corner >> 1));
		slot = other < 0 ? slot : other;
	}
	return footprint_near(slot, spot, on_veil);
}

Sight see_sky_or_disk(uvec4 end, int slot, vec2 point, Photon arriving)
{
	int signature = int(end.w), hit = hit_in(signature);
	Footprint seen = footprint_at(spot_of(end), slot, point, false);
	vec3 starlight = rough_starlight(signature, slot, seen, fract(point) - 0.5);
	if (hit == HIT_SKY)
		return Sight(sky_tint(arriving) * (lensed_sky(seen) + starlight), HUGE);
	return HAS(WITH_HOLE) && hit == HIT_DISK ? through_disk(see_hole(), seen, arriving) : see_hole();
}

vec3 radiance_at(vec2 point, int slot)
{
	HitRecord end = trace_camera_ray(camera_ray(point));
	uvec4 packed_end = pooled(end);
	vec4 from_ring = vec4(0);
	if (ring_slot_of(slot) >= 0)
		from_ring = ring[ring_slot_of(slot)];
	Sight sight = see_hole();
	if (HAS(WITH_SPHERES) && end.hit == HIT_SPHERE)
		sight = see_sphere(packed_end, point, end.photon);
	else if (from_ring.w == 0 || !is_photon_ring(path_signature(end)))
		sight = see_sky_or_disk(packed_end, slot, point, end.photon);
	if (HAS(WITH_TRANSLUCENCY) && end.translucent.w != 0)
		sight = through_disk(sight, footprint_at(end.translucent, slot, point, true), end.photon);
	return min(sight.radiance + from_ring.rgb, BRIGHTEST);
}

// Luminance as the eye will have it, which tops out, and back.
float pressed(float light)
{
	return light / (1 + per_frame.highlight_press * light);
}

float unpressed(float seen)
{
	return seen / max(1 - per_frame.highlight_press * seen, 1e-6);
}

// The colour is the true mean. But one blinding sample would leave an edge jagged however many there were, so w is the
// factor that brings it to the mean of what the eye would see of each. A finished picture is multiplied by that.
void add_samples(ivec2 pixel, int first_thread)
{
	vec4 before = args.sample_number > 0 ? imageLoad(color, pixel) : vec4(0);
	vec4 sum = args.sample_number * vec4(before.rgb, pressed(before.a * luminance(before.rgb)));
	for (int thread = first_thread; thread < first_thread + args.sample_count; thread++)
		sum += vec4(sampled[thread], pressed(luminance(sampled[thread])));
	vec4 mean = sum / (args.sample_number + args.sample_count);
	float factor = min((unpressed(mean.w) + TINY) / (luminance(mean.rgb) + TINY), 1.);
	store_color(pixel, vec4(mean.rgb, per_frame.highlight_press * mean.w < 0.999 ? factor : 1.));
}

void main()
{
	int thread = int(gl_LocalInvocationID.x), own = thread % SAMPLES_AT_ONCE;
	int index = entry_of_thread(thread, SAMPLES_AT_ONCE);
	int count = heads[LIST_EDGES].count, slot = listed[listed_pixel_at(LIST_EDGES, min(index, count - 1))];
	if (index < count && own < args.sample_count)
		sampled[thread] = radiance_at(rough_pixel(slot) + sample_offset(args.sample_number + own), slot);
	barrier();
	if (index < count && own == 0)
		add_samples(rough_pixel(slot), thread);
}
