// Edge detection for adaptive supersampling. It lists the traced pixels for which the ray through the centre is not
// enough: the photon ring crosses the pixel, a neighbour sees a different image, or the radiance varies sharply.
#include "lens_lattice.glsl"

#include "disk_light.glsl"

THREADS(LIST_THREADS);
ACCUMULATOR(RESULT_IMAGE, color);

// The sky and the disk are already sampled all over a pixel, so they may have this many times a sphere's contrast.
const float TEXTURE_CONTRAST = 3;
const float BLACK_LEVEL = 0.03; // in a tone-mapped picture, contrast is measured against at least this part of white
const float WIDE_SKY_GAP = 0.3; // radians between neighbours' rays, beyond which the sky's filter is too coarse
const float RIM_MARGIN = 0.12;  // the part of the translucent rim, at each border, where alpha is nearly constant

// The first four are left, right, above and below.
const ivec2 NEIGHBOURS[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

// The packed hits of the ray through a pixel's centre.
struct Center {
	vec4 end, translucent;
};

Center load_center(ivec2 pixel)
{
	return Center(load_gbuffer(pixel, END_LAYER), load_gbuffer(pixel, TRANSLUCENT_LAYER));
}

// Whether a ray through the translucent rim looks like a neighbour that misses the rim. Alpha is smooth at both borders
// of the rim, so those are edges only where the rim is a few pixels wide.
bool rim_blends_into(Center on_rim, vec4 other)
{
	float rim = rim_position(0.5 / length(on_rim.translucent.xy));
	if (rim < RIM_MARGIN)
		return on_rim.translucent.w == other.w;
	return rim > 1 - RIM_MARGIN && image_number(on_rim.end) == image_number(other);
}

bool edge_lies_between(Center own, Center other)
{
	if (own.end.w == other.end.w)
		return false;
	bool own_on_rim = packed_hit(own.translucent) == HIT_DISK, other_on_rim = packed_hit(other.translucent) == HIT_DISK;
	return own_on_rim == other_on_rim || !rim_blends_into(own_on_rim ? own : other, own_on_rim ? other.end : own.end);
}

// Whether the sky or the disk has detail between two neighbouring rays that the photon ring's rays would resolve.
bool ring_varies_between(vec4 end, vec4 other)
{
	return is_photon_ring(int(end.w)) && (packed_hit(end) == HIT_DISK || distance(end.xyz, other.xyz) > WIDE_SKY_GAP);
}

// Whether the radiance's second difference along an axis exceeds this part of the radiance.
bool has_contrast(ivec2 pixel, ivec2 axis, float contrast)
{
	ivec2 center = band_to_picture(pixel);
	vec3 own = imageLoad(color, center).rgb;
	vec3 sides = imageLoad(color, center - axis).rgb + imageLoad(color, center + axis).rgb;
	float black = per_frame.karis_scale > 0 ? BLACK_LEVEL / per_frame.karis_scale : 0.;
	return dot(abs(sides - 2 * own), vec3(1)) > contrast * dot(own + black, vec3(1));
}

bool is_shadow_or_ring(vec4 end)
{
	return packed_hit(end) == HIT_HOLE || is_photon_ring(int(end.w));
}

int choose_list(ivec2 pixel)
{
	Center own = load_center(pixel);
	bool in_ring_tile = load_tile_map(pixel) == RING_TILE, is_edge = args.edge_contrast == 0, varies = false;
	bool near_ring = is_shadow_or_ring(own.end);
	const int LEFT_RIGHT = 3, ABOVE_BELOW = 12;
	int neighbours = in_ring_tile ? 8 : 4, traced = 0; // `traced` has a bit for each of NEIGHBOURS
	for (int index = 0; index < neighbours; index++) {
		ivec2 neighbour = pixel + NEIGHBOURS[index];
		int tile_kind = load_tile_map(neighbour); // an interpolated tile's is the signature of all its pixels
		Center other = is_traced(tile_kind) ? load_center(neighbour) : Center(vec4(own.end.xyz, tile_kind), vec4(0));
		bool differs = edge_lies_between(own, other);
		traced |= int(is_traced(tile_kind)) << index;
		is_edge = is_edge || (differs && index < 4);
		varies = varies || differs || ring_varies_between(own.end, other.end);
		near_ring = near_ring || (tile_kind != NO_TILE && is_shadow_or_ring(other.end));
		SOFTWARE_BREAK_IF(index + 1 == neighbours);
	}
	if (in_ring_tile && varies && near_ring)
		return LIST_RING;
	// An interpolated neighbour may not be shaded yet, but then the lens is smooth there.
	float contrast = args.edge_contrast * (packed_hit(own.end) == HIT_SPHERE ? 1. : TEXTURE_CONTRAST);
	is_edge = is_edge || ((traced & LEFT_RIGHT) == LEFT_RIGHT && has_contrast(pixel, ivec2(1, 0), contrast));
	is_edge = is_edge || ((traced & ABOVE_BELOW) == ABOVE_BELOW && has_contrast(pixel, ivec2(0, 1), contrast));
	return is_edge && view.samples > 1 ? LIST_EDGES : NO_LIST;
}

void main()
{
	ivec2 pixel;
	bool has_pixel = find_traced_pixel(pixel) && is_in_picture(pixel);
	append_entry(has_pixel ? choose_list(pixel) : NO_LIST, pixel);
}
