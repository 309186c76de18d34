// The photon ring is far thinner than a pixel, and a few samples would break it into dots. In the cells that it
// crosses they leave it out, and each is given its light from here. A group has a row of a cell: it finds which of its
// pixels the ring is near, and then traces a row of rays across the ring for each of those.
#define ARGS LatticeArgs
#include "disk_light.glsl"
#include "lens_lattice.glsl"
#include "sky.glsl"

THREADS(LIST_THREADS);
BUFFER(RING_BUFFER, writeonly, vec4 ring[]);

const float REACH = 1;    // of the tent that weighs them, in pixels
const float SKY_BLUR = 2; // in rays, so that a sun is seen by several

shared vec4 ends[LIST_THREADS]; // the place and the signature
shared vec4 seen[LIST_THREADS]; // the light, and the turn round the hole from one pixel to the next
shared int near[CELL], near_count;

// Along the way out from the hole.
vec3 aim_across(vec2 middle, float pixels)
{
	vec3 aim = aim_at(middle), outward = vec3(aim.xy * aim.z, -dot(aim.xy, aim.xy));
	vec2 rates =
	    vec2(dot(outward, aim_at(middle + vec2(CELL, 0)) - aim), dot(outward, aim_at(middle + vec2(0, CELL)) - aim));
	return aim_at(middle + pixels * normalize(rates / view.pixel + 1e-18));
}

void find_near_pixels()
{
	near_count = 0;
	for (int within = 0; within < CELL; within++) {
		int inner = int(ends[within].w), outer = int(ends[within + CELL].w);
		if ((inner != outer && (hit_in(inner) != HIT_HOLE || hit_in(outer) != HIT_HOLE)) || is_photon_ring(outer))
			near[near_count++] = within;
	}
}

// The disk's light, or the sky's tint, less what a veil hides.
vec3 light_along(End end)
{
	vec3 light =
	    end.hit == HIT_DISK ? disk_light(end.u, end.photon, 1., vec2(0)).rgb : shift_tint(1 / max(end.photon.E, 1e-3));
	return end.veil.w == 0 ? light : light * (1 - disk_opacity(0.5 / length(end.veil.xy), 0.));
}

// Along the ring, the sky turns about as fast as the picture does round the hole. Across it, the next ray tells.
vec3 light_of(int thread)
{
	vec4 own = ends[thread], next = ends[thread ^ 1];
	if (hit_in(int(own.w)) == HIT_DISK)
		return seen[thread].rgb;
	float across = hit_in(int(next.w)) == HIT_SKY ? distance(next.xyz, own.xyz) : 0.;
	vec3 east = SKY_BLUR * max(seen[thread].w, across) * east_of(own.xyz);
	return background(own.xyz, east, cross(own.xyz, east)) * seen[thread].rgb;
}

void main()
{
	int thread = int(gl_LocalInvocationID.x), ray = thread % view.ring_rays, at_once = LIST_THREADS / view.ring_rays;
	int index = int(gl_WorkGroupID.x), row = int(gl_WorkGroupID.y), first_slot = index * CELL_PIXELS + row * CELL;
	ivec2 first_pixel = corner_of(listed_cell(LIST_RING, index)) + ivec2(0, row);
	if (thread < CELL)
		ring[first_slot + thread] = vec4(0);
	bool all_fit = at_once >= CELL; // and then there is nothing to save by finding them
	for (int first = all_fit ? 0 : -at_once, count = CELL; first < count; first += at_once) {
		bool finding = first < 0;
		int rank = first + thread / view.ring_rays, within = finding   ? thread % CELL
		                                                     : all_fit ? rank
		                                                               : near[min(rank, count - 1)];
		float across = finding ? 2 * (thread / CELL) - 1 : (2 * ray + 1.) / view.ring_rays - 1;
		if (finding ? thread < 2 * CELL : rank < count) {
			vec3 aim = aim_across(first_pixel + vec2(within + 0.5, 0.5), REACH * across);
			End end = trace(aim);
			ends[thread] = vec4(end.place, signature_of(end));
			seen[thread] = vec4(light_along(end), min(view.pixel * doppler(aim) / length(aim.xy), 1.));
		}
		barrier();
		if (finding && thread == 0)
			find_near_pixels();
		if (!finding && rank < count)
			seen[thread].rgb = is_photon_ring(int(ends[thread].w)) ? 2 * (1 - abs(across)) * light_of(thread) : vec3(0);
		memoryBarrierBuffer();
		barrier();
		if (!finding && rank < count && ray == 0) {
			vec3 sum = vec3(0);
			for (int other = 0; other < view.ring_rays; other++)
				sum += seen[thread + other].rgb;
			ring[first_slot + within] = vec4(sum / view.ring_rays, 1);
		}
		count = all_fit ? CELL : near_count;
		barrier();
	}
}
