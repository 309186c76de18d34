// One round of the telescope's adaptive quadrature, which data_quadrature.h describes.
#define ARGS QuadratureArgs
#include "data_telescope.glsl"

#include "data_quadrature.h"

// A ray at a cell's corner.
struct Node {
	vec4 flux;           // of a whole cell this bright. For the line profile, x is the flux and y is g / bin width
	vec2 position;       // in the image plane
	float spot_distance; // in r_s
	int signature;       // equal for rays that see the same image of the same thing
};

const bool IS_PROFILE = OWN_VARIANT != 0;
const ivec4 CORNERS = ivec4(0, 1, PATCH_SIDE + 1, PATCH_SIDE); // the offsets of a cell's nodes, going round it

shared Node nodes[QUADRATURE_THREADS];
shared FluxSum cell_sums[QUADRATURE_THREADS];
shared int split_masks[PATCHES_IN_GROUP], first_children[PATCHES_IN_GROUP]; // by `slot`, a patch's index in the group

// `point` and `cell_side` are in cells of the first round.
Node trace_node(vec2 point, float cell_side)
{
	vec2 position = pixel_position(point * args.cell_size);
	float area = pixel_area() * square(cell_side * args.cell_size);
	if (args.ring_step > 0) { // a polar grid
		float radius = args.core_radius * sinh(args.ring_step * point.y), cell_angle = 2 * PI * args.cell_size;
		position = radius * cos_sin(cell_angle * point.x);
		area = square(cell_side) * radius * cell_angle * args.ring_step * length(vec2(radius, args.core_radius));
	}
	TelescopeRay ray = trace_telescope_ray(position, area);
	if (IS_PROFILE) {
		// I / nu^3 is invariant and the line's width shifts too, which makes g^4. The emission and the area are
		// scaled to the disk's edges, so that the flux fits the fixed-point bins.
		float g = disk_redshift(ray.hit.u, ray.hit.photon), bin = g / args.bin_width;
		float emission = pow(ray.hit.u / (args.emissivity > 0 ? hole.u_inner : hole.u_outer), args.emissivity);
		bool counts = ray.hit.hit == HIT_DISK && bin > 0 && bin < bin_words.length() / BIN_WORDS;
		ray.flux = counts ? vec4(square(g * g) * emission * area * square(hole.u_outer), bin, 0, 0) : vec4(0);
	}
	return Node(ray.flux, position, ray.spot_distance, path_signature(ray.hit));
}

// ---- The line profile

// Converts the flux to fixed point, where it spans two words, and adds it atomically with carries.
void add_to_bin(int bin, float flux)
{
	const int MANTISSA_BITS = 24;
	int exponent;
	uint mantissa = uint(frexp(max(flux, 0.), exponent) * (1 << MANTISSA_BITS)), high, low;
	int shift = exponent - MANTISSA_BITS + BIN_FRACTION_BITS;
	umulExtended(mantissa >> clamp(-shift, 0, 31), 1u << max(shift, 0) % 32, high, low);
	for (int word = max(shift, 0) / 32; word < BIN_WORDS && (high | low) != 0; word++) {
		bool carries = atomicAdd(bin_words[BIN_WORDS * bin + word], low) > ~low;
		low = high + uint(carries);
		high = 0;
	}
}

// g is taken to be linear over a triangle, so its flux is spread over the bins as a triangular distribution.
void bin_triangle(vec3 bins, vec3 fluxes)
{
	float low = min(min(bins.x, bins.y), bins.z), high = max(max(bins.x, bins.y), bins.z);
	float middle = clamp(bins.z, min(bins.x, bins.y), max(bins.x, bins.y));
	float flux = (fluxes.x + fluxes.y + fluxes.z) / 6, binned = 0; // the corners' mean, over half a cell
	for (int bin = int(low); flux > 0 && bin <= high; bin++) {
		float edge = bin + 1, cumulative = 1;
		if (edge < middle)
			cumulative = square(edge - low) / ((middle - low) * (high - low));
		else if (edge < high)
			cumulative = 1 - square(high - edge) / ((high - middle) * (high - low));
		add_to_bin(bin, flux * (cumulative - binned));
		binned = cumulative;
	}
}

// Where an edge still crosses the cell, each corner stands for its quarter.
void bin_cell(int node, bool has_edge)
{
	vec4 bins, fluxes;
	for (int corner = 0; corner < 4; corner++) {
		fluxes[corner] = nodes[node + CORNERS[corner]].flux.x;
		bins[corner] = nodes[node + CORNERS[corner]].flux.y;
	}
	if (has_edge || any(equal(bins, vec4(0)))) {
		for (int corner = 0; corner < 4; corner++)
			add_to_bin(int(bins[corner]), fluxes[corner] / 4);
	} else {
		bin_triangle(bins.xyz, fluxes.xyz);
		bin_triangle(bins.xwz, fluxes.xwz);
	}
}

// ---- Flux

// The second difference along one axis at a node, or at its neighbour if the node is on the patch's border.
vec4 second_difference(int node, int index_along, int stride)
{
	node += stride * (clamp(index_along, 1, PATCH_CELLS - 1) - index_along);
	return nodes[node - stride].flux - 2 * nodes[node].flux + nodes[node + stride].flux;
}

// The trapezoid rule with its Euler-Maclaurin correction. The size of the correction serves as the error estimate.
FluxSum integrate_cell(int node, ivec2 cell, out float error)
{
	FluxSum sum = FluxSum(vec4(0), vec4(0));
	vec4 correction = vec4(0), largest = vec4(0);
	for (int corner = 0; corner < 4; corner++) {
		int at = node + CORNERS[corner];
		vec4 across = second_difference(at, cell.x + CORNERS[corner] % PATCH_SIDE, 1) / 12;
		vec4 down = second_difference(at, cell.y + CORNERS[corner] / PATCH_SIDE, PATCH_SIDE) / 12;
		correction -= (across + down) / 4;
		largest = max(largest, abs(across) + abs(down));
		sum = add_sums(sum, FluxSum(nodes[at].flux / 4, vec4(nodes[at].flux.x / 4 * nodes[at].position, 0, 0)));
	}
	// Faraday rotation can scramble Q and U finer than any grid, so they count for less.
	error = max(largest.x, 0.25 * max(largest.y, largest.z));
	if (abs(correction.x) < 0.25 * sum.stokes.x)
		sum = FluxSum(sum.stokes + correction, sum.moment * (1 + correction.x / sum.stokes.x));
	return sum;
}

// The error allowed in a cell. A pixel's cells err independently, so a smaller one may have a larger relative error.
float allowed_error(float flux, float cell_side)
{
	float allowed = args.tolerance * total.stokes.x;
	if (args.kind != INTEGRATE_PIXELS)
		return allowed;
	return min(allowed, header.pixel_tolerance * (total.stokes.x / (view.width * view.full_height) + flux / cell_side));
}

// ---- Splitting

struct CellShape {
	vec2 nearest;    // the least |x| and |y| within it, in the image plane
	float size;      // its longer side, in r_s
	vec2 spot_range; // the least and greatest of its corners' distances from the spot
	bool has_edge;   // its corners see different things, or different images of one thing
};

CellShape describe_cell(int node)
{
	vec2 low = vec2(HUGE), high = vec2(-HUGE);
	CellShape shape = CellShape(vec2(0), 0., vec2(HUGE, 0), false);
	for (int corner = 0; corner < 4; corner++) {
		Node own = nodes[node + CORNERS[corner]];
		low = min(low, own.position);
		high = max(high, own.position);
		shape.size = max(shape.size, distance(own.position, nodes[node + CORNERS[(corner + 1) % 4]].position));
		shape.spot_range = vec2(min(shape.spot_range.x, own.spot_distance), max(shape.spot_range.y, own.spot_distance));
		shape.has_edge = shape.has_edge || own.signature != nodes[node].signature;
	}
	shape.nearest = abs(clamp(vec2(0), low, high));
	return shape;
}

// True if a whole feature could lie between the cell's rays, where no error estimate would notice it.
bool may_hide_feature(CellShape shape)
{
	if (length(shape.nearest) > header.source_radius)
		return false;
	// The source's detail grows finer toward the hole, and toward the projected equator when it is seen edge-on.
	float feature_size = length(vec2(shape.nearest.y, header.aspect * length(vec2(shape.nearest.x, args.core_radius))));
	// Lensing can squeeze the spot's image, which shows as a steep change of the spot distance across the cell.
	const float MAX_SQUEEZE = 64.;
	float sigma = gas.spot_size / 2; // in r_s
	float spread = clamp(shape.spot_range.y - shape.spot_range.x, shape.size, MAX_SQUEEZE * shape.size);
	return shape.size > 0.5 * feature_size ||
	       (HAS(WITH_SPOT) && spread > 0.5 * sigma && shape.spot_range.x < spread + 3.5 * sigma);
}

bool needs_finer_rays(CellShape shape, bool is_inaccurate)
{
	float radius = max(length(shape.nearest), args.core_radius);
	bool cell_is_pixel = args.kind == INTEGRATE_PIXELS && args.round == 0;
	return is_inaccurate || (shape.has_edge && radius <= header.source_radius &&
	                         (cell_is_pixel || shape.size > header.edge_resolution * radius));
}

void main()
{
	int thread = int(gl_LocalInvocationID.x), slot = thread / PATCH_RAYS, ray = thread % PATCH_RAYS;
	ivec2 range = round_range(), cell = ivec2(ray % PATCH_SIDE, ray / PATCH_SIDE);
	int index = range.x + int(gl_WorkGroupID.x) * PATCHES_IN_GROUP + slot;
	bool has_ray = slot < PATCHES_IN_GROUP && index < range.y;
	float cell_side = ldexp(1., -2 * args.round); // PATCH_CELLS^-round
	vec2 point =
	    vec2(args.left, args.top) + PATCH_CELLS * vec2(index % args.patches_across, index / args.patches_across);
	if (has_ray && args.round > 0)
		point = vec2(patches[index].left, patches[index].top);
	point += cell_side * cell;
	if (has_ray)
		nodes[thread] = trace_node(point, cell_side);
	if (has_ray && ray == 0)
		split_masks[slot] = 0;
	barrier();

	// Each thread whose ray is at a cell's top left corner now stands for that cell.
	bool cell_is_pixel = args.kind == INTEGRATE_PIXELS && args.round == 0;
	bool has_cell = has_ray && !out_of_bounds(cell, ivec2(PATCH_CELLS)) &&
	                !(cell_is_pixel && out_of_bounds(pixel_at(point), imageSize(pixels).xy));
	bool splits = false, has_edge = false;
	FluxSum sum = FluxSum(vec4(0), vec4(0));
	if (has_cell) {
		float error = 0;
		if (!IS_PROFILE)
			sum = integrate_cell(thread, cell, error);
		bool is_inaccurate = !IS_PROFILE && args.tolerance > 0 && error > allowed_error(sum.stokes.x, cell_side);
		CellShape shape = describe_cell(thread);
		has_edge = shape.has_edge;
		splits = args.round + 1 < args.round_count &&
		         (may_hide_feature(shape) ||
		          (range.y - range.x <= MAX_PATCHES_TO_REFINE && needs_finer_rays(shape, is_inaccurate)));
	}
	if (splits)
		atomicOr(split_masks[slot], 1 << ray);
	barrier();
	if (has_ray && ray == 0 && split_masks[slot] != 0)
		first_children[slot] = range.y + atomicAdd(header.rounds[args.round + 1].count, bitCount(split_masks[slot]));
	barrier();

	// A cell that splits becomes a patch of the next round, if there is room. Any other cell is finished.
	int child = splits ? first_children[slot] + bitCount(split_masks[slot] & ((1 << ray) - 1)) : MAX_PATCHES;
	if (child < MAX_PATCHES) {
		patches[child].left = point.x;
		patches[child].top = point.y;
		atomicMax(header.rounds[args.round + 1].groups_x, (child - range.y) / PATCHES_IN_GROUP + 1);
		sum = FluxSum(vec4(0), vec4(0));
	} else if (has_cell && IS_PROFILE) {
		bin_cell(thread, has_edge);
	} else if (has_cell && cell_is_pixel) {
		store_pixel(pixel_at(point), sum.stokes);
	}
	if (IS_PROFILE)
		return;
	cell_sums[thread] = sum;
	barrier();
	if (has_ray && ray == 0) {
		for (int other = 1; other < PATCH_RAYS; other++)
			sum = add_sums(sum, cell_sums[thread + other]);
		int first = split_masks[slot] != 0 ? min(first_children[slot], MAX_PATCHES) : 0;
		patches[index] = Patch(sum, point.x, point.y, first, min(bitCount(split_masks[slot]), MAX_PATCHES - first));
	}
}
