// Turns the end of a ray into light, and adds it to the picture.
#pragma once

#include "disk_light.glsl"
#include "lens_lattice.glsl"
#include "sphere_surface.glsl"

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

Sight see_sky(Footprint seen, Photon arriving)
{
	vec3 radiance = background(normalize(seen.place), sample_size() * seen.dx, sample_size() * seen.dy);
	return Sight(radiance * shift_tint(1 / max(arriving.E, 1e-3)), HUGE);
}

Sight see_disk(Footprint seen, Photon arriving)
{
	vec3 radiance = shade_disk(seen.place, sample_size() * seen.dx, sample_size() * seen.dy, arriving);
	return Sight(radiance, distance(vec3(seen.place.xy, 0), position_of(view.camera)));
}

Sight see_hole()
{
	return Sight(vec3(0), view.camera.distance);
}

// Each point of a sphere is at rest beside the observer there. Shading gives light as it would be far away: what it
// gains in falling to the surface it loses in climbing out, and only that observer's turning is left to shift it.
Sight see_sphere(int sphere, vec3 normal, vec3 heading, Photon arriving)
{
	vec4 shape = spheres[sphere].shape;
	vec3 camera = position_of(view.camera);
	vec3 position = shape.xyz + (is_inside(camera, shape) ? -shape.w : shape.w) * normal;
	float depth = distance(position, camera);
	float pixel = max(view.pixel * depth / shape.w, 1e-9);
	float g = 1 / max(arriving.E - observer_at(position).dragging * arriving.L, 1e-3);
	vec3 radiance = shade_sphere(sphere, normal, heading, sample_size() * pixel);
	radiance *= HAS(WITH_INSPECT) ? vec3(1) : shift_tint(g);
	return Sight(outlined(radiance, sphere, normal, heading, pixel), depth);
}

void add_sample(ivec2 pixel, Sight sight)
{
	if (outside(pixel, ivec2(view.width, view.height)))
		return;
	vec3 radiance = min(sight.radiance, BRIGHTEST);
	if (args.sample_number > 0)
		radiance = mix(imageLoad(color, pixel).rgb, radiance, 1. / (args.sample_number + 1));
	else if (HAS(WITH_MOTION))
		imageStore(motion, pixel, motion_of(pixel + 0.5, sight.depth));
	imageStore(color, pixel, vec4(radiance, 1));
}

// The geometry alone: where the ray ended, or the kind of its cell.
void add_geometry(ivec2 pixel, vec3 place, int list)
{
	const vec3 LIST_COLORS[] = {vec3(0.02, 0.08, 0.3), vec3(0.03, 0.25, 0.08), vec3(1, 0.1, 0.02)};
	if (!outside(pixel, ivec2(view.width, view.height)))
		imageStore(color, pixel, vec4(moment.inspect == INSPECT_RAYS ? place : LIST_COLORS[list], 1));
}
