// Edge detection for adaptive supersampling. It lists the traced pixels for which the ray through the centre is not
// enough: the photon ring crosses the pixel, a neighbour sees a different image, or the radiance is far from linear.
#include "lens_lattice.glsl"

THREADS(LIST_THREADS);
ACCUMULATOR(RESULT_IMAGE, color);

const float TEXTURE_CONTRAST =
    3;                           // the sky and the disk are filtered over the pixel, so they may vary more than spheres
const float WIDE_SKY_GAP = 0.12; // radians between neighbours' rays, beyond which detail is lost between them

// The pixel's eight neighbours. The first four are left, right, above and below.
ivec2 neighbour_offset(int index)
{
	const ivec2 OFFSETS[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
	return OFFSETS[index];
}

// Whether the photon ring has detail between two neighbouring rays.
bool ring_lies_between(vec4 end, vec4 other)
{
	int hit = packed_hit(end);
	if (hit == HIT_HOLE && packed_hit(other) == HIT_HOLE)
		return false;
	return end.w != other.w ||
	       (is_photon_ring(int(end.w)) && (hit == HIT_DISK || distance(end.xyz, other.xyz) > WIDE_SKY_GAP));
}

// Whether the radiance's second difference along one axis exceeds the contrast.
bool has_contrast(ivec2 pixel, ivec2 along, float contrast)
{
	ivec2 center = band_to_picture(pixel);
	vec3 own = imageLoad(color, center).rgb;
	vec3 sides = imageLoad(color, center - along).rgb + imageLoad(color, center + along).rgb;
	return dot(abs(sides - 2 * own), vec3(1)) > contrast * dot(own, vec3(1));
}

bool touches_shadow_or_ring(vec4 end)
{
	return is_photon_ring(int(end.w)) || packed_hit(end) == HIT_HOLE;
}

int choose_list(ivec2 pixel)
{
	vec4 end = load_gbuffer(pixel, END_LAYER);
	bool in_ring_tile = load_tile_map(pixel) == RING_TILE, near_ring = touches_shadow_or_ring(end);
	bool ring_varies = false, is_edge = args.edge_contrast == 0;
	int traced_neighbours = 0, neighbours = in_ring_tile ? 8 : 4; // a bit for each; a count
	for (int index = 0; index < neighbours; index++) {
		ivec2 neighbour = pixel + neighbour_offset(index);
		int tile_kind = load_tile_map(neighbour);
		vec4 other = is_traced(tile_kind) ? load_gbuffer(neighbour, END_LAYER) : vec4(end.xyz, tile_kind);
		traced_neighbours |= int(is_traced(tile_kind)) << index;
		is_edge = is_edge || (index < 4 && other.w != end.w);
		ring_varies = ring_varies || ring_lies_between(end, other);
		near_ring = near_ring || (tile_kind != NO_TILE && touches_shadow_or_ring(other));
		LAST_ROUND_IF(index + 1 == neighbours);
	}
	if (in_ring_tile && near_ring && ring_varies)
		return LIST_RING;
	// Interpolated neighbours may not be shaded yet, but the lens is smooth beside them.
	float contrast = args.edge_contrast * (packed_hit(end) == HIT_SPHERE ? 1. : TEXTURE_CONTRAST);
	is_edge = is_edge || ((traced_neighbours & 3) == 3 && has_contrast(pixel, ivec2(1, 0), contrast));
	is_edge = is_edge || ((traced_neighbours & 12) == 12 && has_contrast(pixel, ivec2(0, 1), contrast));
	return is_edge && view.samples > 1 ? LIST_EDGES : NO_LIST;
}

void main()
{
	ivec2 pixel;
	bool has_pixel = find_traced_pixel(pixel) && is_in_picture(pixel);
	append_entry(has_pixel ? choose_list(pixel) : NO_LIST, pixel);
}
