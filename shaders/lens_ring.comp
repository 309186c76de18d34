// The photon ring is far thinner than a pixel, and a few samples would break it into dots. In the cells that it
// crosses they leave it out, and each is given its light from here. A group has one cell: it finds which of its
// pixels the ring is near, and then traces a row of rays across the ring for each of those.
#define ARGS LatticeArgs
#include "disk_light.glsl"
#include "lens_lattice.glsl"
#include "sky.glsl"

THREADS(LIST_THREADS);
BUFFER(RING_BUFFER, writeonly, vec4 ring[]);

const int RING_RAYS = CELL_PIXELS, PIXELS_AT_ONCE = LIST_THREADS / RING_RAYS;
const float REACH = 1;    // of the tent that weighs them, in pixels
const float SKY_BLUR = 2; // in rays, so that a sun is seen by several

shared vec4 ends[LIST_THREADS]; // the place and the signature
shared vec3 seen[LIST_THREADS];
shared int near[CELL_PIXELS], near_count;

// Along the way out from the hole.
vec3 aim_across(vec2 middle, float pixels)
{
	vec3 aim = aim_at(middle), outward = vec3(aim.xy * aim.z, -dot(aim.xy, aim.xy));
	return aim_at(middle +
	              pixels * normalize(vec2(dot(outward, view.aim[0].xyz), -dot(outward, view.aim[1].xyz)) + 1e-20));
}

void find_near_pixels()
{
	near_count = 0;
	for (int within = 0; within < CELL_PIXELS; within++) {
		int inner = int(ends[within].w), outer = int(ends[within + CELL_PIXELS].w);
		if ((inner != outer && (hit_in(inner) != HIT_HOLE || hit_in(outer) != HIT_HOLE)) || is_photon_ring(outer))
			near[near_count++] = within;
	}
}

// Along the ring, the sky turns about as fast as the picture does round the hole. Across it, the next ray tells.
vec3 light_from(End end, vec3 aim, int thread)
{
	if (end.hit == HIT_DISK)
		return disk_light(end.u, end.photon, 1., vec2(0)).rgb;
	vec4 next = ends[thread ^ 1];
	float along = view.pixel / max(length(aim.xy), view.pixel);
	float across = hit_in(int(next.w)) == HIT_SKY ? distance(next.xyz, end.place) : 0.;
	vec3 east = SKY_BLUR * max(along, across) * east_of(end.place);
	return background(end.place, east, cross(end.place, east)) * shift_tint(1 / max(end.photon.E, 1e-3));
}

void main()
{
	int thread = int(gl_LocalInvocationID.x), ray = thread % RING_RAYS, index = int(gl_WorkGroupID.x), count = 0;
	if (thread < CELL_PIXELS)
		ring[index * CELL_PIXELS + thread] = vec4(0);
	for (int first = -PIXELS_AT_ONCE; first < count; first += PIXELS_AT_ONCE) { // the first round only finds them
		int rank = first + thread / RING_RAYS, within = first < 0 ? ray : near[min(rank, count - 1)];
		float across = first < 0 ? 2 * (thread / RING_RAYS) - 1 : (2 * ray + 1.) / RING_RAYS - 1;
		vec3 aim = aim_across(corner_of(listed_cell(LIST_RING, index)) + ivec2(within % CELL, within / CELL) + 0.5,
		                      REACH * across);
		End end = trace(aim);
		ends[thread] = vec4(end.place, signature_of(end));
		barrier();
		if (first < 0 && thread == 0)
			find_near_pixels();
		seen[thread] =
		    is_photon_ring(signature_of(end)) ? 2 * (1 - abs(across)) * light_from(end, aim, thread) : vec3(0);
		memoryBarrierBuffer();
		barrier();
		if (first >= 0 && rank < count && ray == 0) {
			vec3 sum = vec3(0);
			for (int other = 0; other < RING_RAYS; other++)
				sum += seen[thread + other];
			ring[index * CELL_PIXELS + within] = vec4(sum / RING_RAYS, 1);
		}
		count = near_count;
	}
}
