// The photon ring is far thinner than a pixel, and a few samples would break it into dots. In the pixels that it
// crosses they leave it out, and each is given its light from here. A pixel has a few rays in a row across the ring.
// Where two neighbours see much that differs, the gap between them is cut finer.
#define ARGS LatticeArgs
#include "lens_ring.glsl"
#include "lens_shade.glsl"

const float REACH = 1;    // of the tent that weighs them, in pixels
const float SKY_BLUR = 2; // in rays, so that a sun is seen by several

shared vec4 ends[LIST_THREADS]; // the place and the signature
shared vec3 seen[LIST_THREADS];
shared int gaps[LIST_THREADS], gap_count; // to be cut, each by the thread before it

// `node` counts through the group's pixels.
int slot_of_node(int node)
{
	return listed[listed_pixel_at(LIST_CROSSED, min(entry_of_thread(node, RING_NODES), heads[LIST_CROSSED].count - 1))];
}

// Along the way out from the hole.
vec3 aim_across(vec2 middle, float pixels)
{
	vec3 aim = camera_ray(middle), outward = vec3(aim.xy * aim.z, -dot(aim.xy, aim.xy));
	vec2 rates = vec2(dot(outward, camera_ray(middle + vec2(CELL, 0)) - aim),
	                  dot(outward, camera_ray(middle + vec2(0, CELL)) - aim));
	return camera_ray(middle + pixels * normalize(rates / view.pixel + 1e-18));
}

// The disk's light, or the sky's tint, less what a veil hides.
vec3 light_along(HitRecord end)
{
	vec3 light = end.hit == HIT_DISK ? disk_light(end.u, end.photon, 1., vec2(0)).rgb : sky_tint(end.photon);
	return end.translucent.w == 0 ? light : light * (1 - disk_opacity(0.5 / length(end.translucent.xy), 0.));
}

// Along the ring, the sky turns about as fast as the picture does round the hole. Across it, the next ray tells.
vec3 lighting_key(int thread, vec3 light, float turn)
{
	vec4 own = ends[thread], next = ends[thread ^ 1];
	if (hit_in(int(own.w)) == HIT_DISK)
		return light;
	float across = hit_in(int(next.w)) == HIT_SKY ? distance(next.xyz, own.xyz) : 0.;
	vec3 east = SKY_BLUR * max(turn, across) * east_of(own.xyz);
	return background(own.xyz, east, cross(own.xyz, east)) * light;
}

// From -1 to 1, at so many gaps from the first node.
float across_at(float gaps_along)
{
	return 2 * gaps_along / (RING_NODES - 1) - 1;
}

// The tent's share of a part of a gap.
float weight_of(int node, float from, float to)
{
	vec2 across = vec2(across_at(node + from), across_at(node + to)), below = across - 0.5 * across * abs(across);
	return below.y - below.x;
}

// Every thread of the group must call it. `beyond` is a part of a gap.
void look_across(bool has_ray, int node, float beyond)
{
	int thread = int(gl_LocalInvocationID.x);
	vec2 middle = ring_pixel(slot_of_node(node)) + 0.5;
	vec3 aim = aim_across(middle, REACH * across_at(node % RING_NODES + beyond)), light;
	if (has_ray) {
		HitRecord end = trace_camera_ray(aim);
		ends[thread] = vec4(end.place, path_signature(end));
		light = light_along(end);
	}
	barrier();
	seen[thread] = has_ray && is_photon_ring(int(ends[thread].w))
	                   ? lighting_key(thread, light, min(view.pixel * doppler(aim) / length(aim.xy), 1.))
	                   : vec3(0);
	barrier();
}

// The first round is the nodes', and the rest take as many gaps as there are threads for.
void main()
{
	int thread = int(gl_LocalInvocationID.x), node = thread % RING_NODES, rank = -1;
	int finer = view.ring_rays, at_once = LIST_THREADS / finer;
	bool has_pixel = entry_of_thread(thread, RING_NODES) < heads[LIST_CROSSED].count;
	vec3 sum = vec3(0); // of the gap after this node
	if (thread == 0)
		gap_count = 0;
	for (int first = -at_once, count = 0; first < count; first += at_once) {
		bool coarse = first < 0, has_gap = !coarse && first + thread / finer < count;
		look_across(coarse ? has_pixel : has_gap, has_gap ? gaps[first + thread / finer] : thread,
		            coarse ? 0. : (thread % finer + 0.5) / finer);
		if (coarse && has_pixel && node < RING_NODES - 1) {
			if (differ(ends[thread], ends[thread + 1], WIDE))
				gaps[rank = atomicAdd(gap_count, 1)] = thread;
			else
				sum = weight_of(node, 0., 1.) * (seen[thread] + seen[thread + 1]) / 2;
		} else if (!coarse && rank >= first && rank < first + at_once) {
			for (int ray = 0; ray < finer; ray++)
				sum += weight_of(node, float(ray) / finer, (ray + 1.) / finer) * seen[(rank - first) * finer + ray];
		}
		barrier();
		count = gap_count;
		LAST_ROUND_IF(first + at_once >= count);
	}
	seen[thread] = sum;
	barrier();
	if (node > 0 || !has_pixel)
		return;
	for (int other = 1; other < RING_NODES; other++)
		sum += seen[thread + other];
	ring[slot_of_node(thread)] = vec4(sum, 1);
}
