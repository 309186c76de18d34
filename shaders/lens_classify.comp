// Puts each tile on a work list. A tile is interpolated if all its nodes see the same image, the estimated error of
// interpolating them is within the tolerance, and no sphere is near. Otherwise it is traced.
#include "lens_lattice.glsl"

THREAD_PER_PIXEL;

const float TILE_RADIUS = 0.76 * TILE; // pixels from a tile's centre to a corner, with a margin
const float QUADRATIC_ERROR = 0.0642;  // a quadratic's greatest error, over the third difference of its nodes

// Beyond the lattice, it returns a signature that matches no ray's.
vec4 load_node_or_none(ivec2 node, int layer)
{
	bool beyond = min(node.x, node.y) < 0 || out_of_bounds(node, lattice_size());
	return beyond ? vec4(-1) : load_node(clamp(node, ivec2(0), lattice_size() - 1), layer);
}

// The fit of a quadratic to the three nodes along one side of a tile.
struct SideFit {
	vec3 derivative; // per pixel, at the corner where the side starts
	vec3 error;
};

// The third difference takes a fourth node from before the corner or, if the image ends there, from past the far end.
SideFit fit_side(ivec2 corner, ivec2 along, int layer)
{
	vec4 own = load_node(corner, layer);
	vec4 before = load_node_or_none(corner - along, layer), beyond = load_node_or_none(corner + 3 * along, layer);
	vec3 to_middle = load_node(corner + along, layer).xyz - own.xyz;
	vec3 to_end = load_node(corner + 2 * along, layer).xyz - own.xyz;
	vec3 third_difference = vec3(1e6); // with no fourth node, the tile fails the tolerance
	if (before.w == own.w)
		third_difference = to_end - 3 * to_middle - (before.xyz - own.xyz);
	else if (beyond.w == own.w)
		third_difference = 3 * (beyond.xyz - own.xyz - 3 * to_end + 3 * to_middle); // tripled, as it is extrapolated
	return SideFit((2 * to_middle - to_end / 2) / NODE_SPACING, QUADRATIC_ERROR * third_difference);
}

// Converts an error on the sky or the disk to pixels, by the inverse of the Jacobian (dx, dy).
float error_in_pixels(vec3 error, vec3 dx, vec3 dy)
{
	float scale = inversesqrt(max(max(length2(dx), length2(dy)), 1e-24)); // keeps the products from underflowing
	vec3 normal = cross(scale * dx, scale * dy);
	vec2 moved = vec2(dot(cross(scale * error, scale * dy), normal), dot(cross(scale * dx, scale * error), normal));
	return length2(normal) > TINY ? length(moved) / length2(normal) : HUGE;
}

// Whether interpolation is accurate enough in every layer. `spread` is how far the tile's rays end from its middle ray.
bool can_interpolate(ivec2 tile, int signature, out float spread)
{
	int hit = signature_hit(signature), corners = has_translucent_layer(signature) ? 8 : 4; // four for each layer
	bool accurate = true;
	spread = 0;
	for (int corner = 0; corner < corners; corner++) {
		int layer = corner >> 2;
		ivec2 side = ivec2(corner, corner >> 1) & 1, inward = 1 - 2 * side;
		SideFit across = fit_side(2 * (tile + side), ivec2(inward.x, 0), layer);
		SideFit down = fit_side(2 * (tile + side), ivec2(0, inward.y), layer);
		vec3 mask = vec3(1, 1, layer == END_LAYER && hit == HIT_SKY ? 1. : 0.); // on the disk, ignores the delay in z
		vec3 dx = mask * across.derivative, dy = mask * down.derivative;
		float error = error_in_pixels(mask * across.error, dx, dy) + error_in_pixels(mask * down.error, dx, dy);
		accurate = accurate && (error < args.tolerance || (layer == END_LAYER && hit == HIT_HOLE));
		if (layer == END_LAYER)
			spread = max(spread, TILE_RADIUS * sqrt(max(length2(dx), length2(dy))));
		SOFTWARE_BREAK_IF(corner + 1 == corners);
	}
	return accurate;
}

// Traces the tile's middle ray as a cone that encloses all its rays, so it hits any sphere that one of them could.
bool is_near_sphere(vec3 local_dir, int hit, float spread)
{
	float angle = TILE_RADIUS * pixel_angle_along(local_dir);
	float thickness = max(angle * view.camera.distance * (hit == HIT_HOLE ? 3. : 1.1), hit == HIT_DISK ? spread : 0.);
	SphereQuery search = SphereQuery(position_of(view.camera), -1, thickness, hit == HIT_SKY ? max(angle, spread) : 0.);
	return trace_ray(view.camera, local_dir, search).hit == HIT_SPHERE;
}

// Whether a star may shine on an interpolated tile of sky. The search is widened by how far the lens is from linear.
bool may_have_stars(ivec2 tile)
{
	const float STAR_REACH = 0.5 * TILE + 1.25; // pixels from the tile's centre, including a star's filter
	const float MAX_BEND = 2;                   // pixels
	ivec2 node = 2 * tile + 1;
	vec3 middle = load_node(node, END_LAYER).xyz;
	vec3 top_right = load_node(node + ivec2(1, -1), END_LAYER).xyz - middle;
	vec3 bottom_right = load_node(node + 1, END_LAYER).xyz - middle;
	vec3 bottom_left = load_node(node - ivec2(1, -1), END_LAYER).xyz - middle;
	vec3 top_left = load_node(node - 1, END_LAYER).xyz - middle;
	vec3 dx = (bottom_right - top_left + top_right - bottom_left) / (2 * TILE);
	vec3 dy = (bottom_right - top_left - top_right + bottom_left) / (2 * TILE);
	float bend =
	    max(error_in_pixels(top_right + bottom_left, dx, dy), error_in_pixels(bottom_right + top_left, dx, dy));
	return sky_has_stars(middle, dx, dy, STAR_REACH + min(bend, MAX_BEND)) || bend > MAX_BEND;
}

int choose_list(ivec2 tile, int signature, bool is_uniform)
{
	int hit = signature_hit(signature);
	vec3 local_dir = camera_ray(band_to_picture(TILE * tile + TILE / 2));
	// From far away, the hole and its whole disk can hide between nodes.
	bool holds_hole =
	    HAS(WITH_HOLE) && local_dir.z > 0 && length(local_dir.xy) < TILE_RADIUS * pixel_angle_along(local_dir);
	float spread;
	if (view.interpolate == 0 || !is_uniform || holds_hole || !can_interpolate(tile, signature, spread) ||
	    (HAS(WITH_SPHERES) && is_near_sphere(local_dir, hit, spread)))
		return LIST_TRACED;
	if (has_translucent_layer(signature))
		return LIST_MIXED;
	if (hit != HIT_SKY)
		return LIST_DISK;
	return HAS(WITH_STARS) && !HAS(ONLY_GEOMETRY) && may_have_stars(tile) ? LIST_MIXED : LIST_SKY;
}

// Fills in the tile map, and returns the tile's list.
int classify_tile(ivec2 tile)
{
	int signature = int(load_node(2 * tile + 1, END_LAYER).w), captured = 0;
	bool is_uniform = true, sees_ring = false;
	for (int node = 0; node < 9; node++) {
		int other = int(load_node(2 * tile + ivec2(node % 3, node / 3), END_LAYER).w);
		is_uniform = is_uniform && other == signature;
		sees_ring = sees_ring || (is_photon_ring(other) && count_crossings(other) >= 2);
		captured += int(signature_hit(other) == HIT_HOLE);
	}
	bool on_ring = view.ring_rays != 0 && captured < 9 && (sees_ring || captured > 0);
	int list = choose_list(tile, signature, is_uniform), traced_kind = on_ring ? RING_TILE : TRACED_TILE;
	entries[tile_map_index(tile)] = list == LIST_TRACED ? traced_kind : signature;
	return list;
}

void main()
{
	ivec2 tile = THIS_PIXEL;
	append_entry(out_of_bounds(tile, band_tiles()) ? NO_LIST : classify_tile(tile), tile);
}
