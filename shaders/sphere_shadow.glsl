// What the other spheres hide from a point of one, along straight lines.
#pragma once

#include "ray_intersect.glsl"

// The irradiance over pi from a ball of unit radiance that is this far above the horizon, both as sines.
float form_factor(float size, float height)
{
	return size * size * (abs(height) < size ? square(height + size) / (4 * size) : max(height, 0.));
}

// The part of a round light that a ball hides. `size` is its angular radius, and its middle is `away` along `toward`.
float light_hidden(vec3 offset, float radius, vec3 toward, float size, float away)
{
	float apart = max(length(offset), TINY);
	float span = asin(min(radius / apart, 1.)), gap = 2 * asin(min(distance(offset / apart, toward) / 2, 1.));
	float hidden = min(square(span / size), 1.) * smoothstep(0., 1., (span + size - gap) / (2 * min(span, size)));
	return apart >= radius && apart - radius < away ? hidden : 0.;
}

float light_seen(vec3 position, vec3 toward, float size, float away, int own, int lamp)
{
	float seen = 1;
	vec2 cone = cos_sin(size);
	for (int node = 0; node < bvh.node_count && seen > 0;) {
		BvhNode box = box_at(node);
		int sphere = int(box.extent.w);
		vec3 offset = box.center.xyz - position;
		float ahead = dot(offset, toward), radius = sphere < 0 ? length(box.extent.xyz) : box.extent.x;
		bool overlaps = ahead > -radius && ahead - radius < away &&
		                cone.x * length(cross(offset, toward)) - cone.y * ahead < radius;
		if (overlaps && sphere >= 0 && sphere != own && sphere != lamp)
			seen *= 1 - light_hidden(offset, radius, toward, size, away);
		node = overlaps ? node + 1 : int(box.center.w);
	}
	return seen;
}

// How much more of a point's sky its near neighbours hide than its sphere's light probe knows of.
struct Crowding {
	float hidden;
	ivec2 nearest;      // the two that hide the most
	float second_share; // of the light that they bounce. It is 0 where a third is about to take its place
};

Crowding crowding_at(vec3 position, vec3 normal, vec3 center, int own)
{
	const float REACH = 5; // of a neighbour, in its radii
	Crowding crowding = Crowding(0., ivec2(0), 0.);
	vec3 most = vec3(0);
	for (int node = 0; node < bvh.node_count;) {
		BvhNode box = box_at(node);
		int sphere = int(box.extent.w);
		vec3 offset = box.center.xyz - position, from_center = box.center.xyz - center;
		float radius = min(box.extent.x, min(box.extent.y, box.extent.z));
		bool near = all(lessThan(abs(offset), box.extent.xyz + (REACH - 1) * radius));
		if (near && sphere >= 0 && sphere != own && length(offset) > 0.999 * radius) {
			float apart = length(offset), centers = max(length(from_center), radius);
			float hidden = form_factor(min(radius / apart, 1.), dot(normal, offset) / apart) -
			               form_factor(radius / centers, dot(normal, from_center) / centers);
			hidden = max(hidden, 0.) * (1 - smoothstep(0.4 * REACH, REACH, apart / radius));
			crowding.hidden = mix(crowding.hidden, 1., hidden);
			crowding.nearest = hidden > most.x   ? ivec2(sphere, crowding.nearest.x)
			                   : hidden > most.y ? ivec2(crowding.nearest.x, sphere)
			                                     : crowding.nearest;
			most = max(most, min(vec3(hidden), vec3(hidden, most.xy)));
		}
		node = near ? node + 1 : int(box.center.w);
	}
	crowding.second_share = (most.y - most.z) / (most.x + most.y - 2 * most.z + TINY);
	return crowding;
}
