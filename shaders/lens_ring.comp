// Integrates the photon ring's light over each pixel that it crosses. The ring is far thinner than a pixel, so a few
// samples would break it into dots. Instead a row of rays crosses it, under a tent filter, and lens_shade.comp adds
// their light to samples that leave the ring out. The rays see neither turbulence nor stars.
#include "lens_lattice.glsl"

#include "disk_light.glsl"

THREADS(LIST_THREADS);
BUFFER(RING_BUFFER, writeonly, vec4 ring_light[]); // each thread's share of its pixel's light

const int ROW_LENGTH = 7; // a row has this many times view.ring_rays rays, and reaches one pixel each way
const float SKY_BLUR = 2; // the sky's filter, in ray spacings, so that several rays see a sun

// The unit vector on the picture that points away from the hole.
vec2 outward_direction(vec2 point)
{
	vec3 local_dir = camera_ray(point), outward = vec3(local_dir.xy * local_dir.z, -dot(local_dir.xy, local_dir.xy));
	vec2 gradient = vec2(dot(outward, camera_ray(point + vec2(TILE, 0)) - local_dir),
	                     dot(outward, camera_ray(point + vec2(0, TILE)) - local_dir));
	return normalize(gradient / view.pixel_angle + 1e-18);
}

// `sky_spacing` is the angle on the sky between this ray and its neighbours.
vec3 shade_ring_ray(HitRecord record, float sky_spacing)
{
	vec3 radiance;
	if (record.hit == HIT_DISK) {
		radiance = disk_light(record.u, record.photon, 1., vec2(0)).rgb;
	} else {
		SkyLookup lookup =
		    blurred_sky_lookup(record.endpoint, HAS(WITH_SKY_BLUR) ? light.sky_roughness : 0., SKY_BLUR * sky_spacing);
		lookup.has_stars = false;
		radiance = light.background_gain * sky_redshift_tint(record.photon, 1.) * sample_sky(lookup, ONE_SAMPLE);
	}
	if (record.translucent.w != 0)
		radiance *= 1 - disk_opacity(0.5 / length(record.translucent.xy), 0.);
	return radiance;
}

void main()
{
	int index = listed_pixel_index(), part = int(gl_LocalInvocationIndex % PIXEL_THREADS);
	if (index >= list_length(LIST_RING))
		return;
	hole.step_error *= 10; // longer steps, which move the ring by under a hundredth of a pixel
	vec2 center = band_to_picture(load_entry(LIST_RING, index)) + 0.5, outward = outward_direction(center);
	// The threads share the row equally, so view.ring_rays must be a multiple of PIXEL_THREADS.
	int rays = ROW_LENGTH * view.ring_rays, first = part * rays / PIXEL_THREADS, end = first + rays / PIXEL_THREADS;
	vec3 sum = vec3(0), previous_endpoint;
	bool previous_on_sky = false;
	// The ray before `first` is traced only to measure the spacing on the sky.
	for (int ray = first - 1; ray < end; ray++) {
		float offset = (2. * ray + 1) / rays - 1, weight = (1 - abs(offset)) * 2 / rays;
		vec3 local_dir = camera_ray(center + offset * outward);
		HitRecord record = trace_camera_ray(local_dir);
		// Along the ring, the sky turns about as fast as the picture turns round the hole.
		float along = min(view.pixel_angle * doppler(local_dir) / length(local_dir.xy), 1.);
		float across = previous_on_sky ? distance(record.endpoint, previous_endpoint) : 0.;
		if (ray >= first && is_photon_ring(path_signature(record)))
			sum += weight * shade_ring_ray(record, max(along, across));
		previous_endpoint = record.endpoint;
		previous_on_sky = record.hit == HIT_SKY;
		SOFTWARE_BREAK_IF(ray + 1 == end);
	}
	ring_light[index * PIXEL_THREADS + part] = vec4(sum, 0);
}
