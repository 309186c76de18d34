// Lists the rough cells' pixels for which the middle ray is not enough: the photon ring crosses it, a neighbour's sees
// another image, or the light does not change evenly from one side to the other.
#define ARGS LatticeArgs
#include "lens_append.glsl"
#include "lens_pool.glsl"

TEXTURE(COLOR_TEXTURE, color);
BUFFER(RING_BUFFER, restrict readonly, vec4 ring[]);

const float SHADED_THROUGHOUT = 3; // the sky and the disk are, so they may differ more than a sphere

bool is_edge(int slot)
{
	ivec2 pixel = rough_pixel(slot), last = ivec2(view.width, view.height) - 1;
	int signature = signature_at(slot);
	vec3 own = texelFetch(color, pixel, 0).rgb;
	float tolerance = args.tolerance * (hit_in(signature) == HIT_SPHERE ? 1. : SHADED_THROUGHOUT);
	bool edge = tolerance == 0;
	for (int way = 0; way < 2; way++) {
		ivec2 before = pixel - ivec2(way, 1 - way), after = pixel + ivec2(way, 1 - way);
		vec3 sides = texelFetch(color, clamp(before, ivec2(0), last), 0).rgb +
		             texelFetch(color, clamp(after, ivec2(0), last), 0).rgb;
		ivec2 signatures = ivec2(signature_at(slot_at(before)), signature_at(slot_at(after)));
		edge = edge || signatures != ivec2(signature) ||
		       dot(abs(sides - 2 * own), vec3(1)) > tolerance * dot(own, vec3(1));
	}
	return edge;
}

// A moving picture may be down to one sample, and keeps its ring.
bool needs_samples(int slot)
{
	if (ring_slot_of(slot) >= 0 && ring[ring_slot_of(slot)].w != 0)
		return true;
	return view.samples > 1 && is_edge(slot);
}

void main()
{
	int slot = int(gl_GlobalInvocationID.x), list = is_shown(slot) && needs_samples(slot) ? LIST_EDGES : -1;
	int place = append_to(list);
	if (list >= 0)
		listed[listed_pixel_at(list, place)] = slot;
}
