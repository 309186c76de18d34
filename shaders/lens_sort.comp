// Puts each cell on its list. A cell is smooth if its nodes all saw the same image, interpolating
// them would err by less than the tolerance, and no sphere is near.
#define ARGS LatticeArgs
#include "lens_append.glsl"
#include "lens_lattice.glsl"

THREAD_PER_PIXEL;

const float CELL_REACH = 0.76 * CELL; // from its middle to a corner, and a little more

// A quadratic's error is at most this part of the third difference of its nodes and the next.
const float QUADRATIC_ERROR = 0.0642;

vec4 node_at(ivec2 node)
{
	ivec2 last = 2 * ivec2(args.cells_across, args.cells_down);
	bool beyond = node.x > last.x || node.y == last.y + 1 ||
	              node.y > (HAS(WITH_TRANSLUCENCY) ? 2 * last.y + 2 : last.y) || min(node.x, node.y) < 0;
	vec4 entry = ENTRY(nodes, beyond ? 0 : node_index(node));
	return beyond ? vec4(-1) : entry;
}

// Along a cell's edge: the rate at one corner, and the error. Where the image ends just beyond that corner, the
// error is guessed from the other end.
mat2x3 edge_from(ivec2 corner, ivec2 inward)
{
	vec4 own = node_at(corner), before = node_at(corner - inward), beyond = node_at(corner + 3 * inward);
	vec3 first = node_at(corner + inward).xyz - own.xyz, second = node_at(corner + 2 * inward).xyz - own.xyz;
	vec3 third = before.w == own.w   ? second - 3 * first - (before.xyz - own.xyz)
	             : beyond.w == own.w ? 3 * (beyond.xyz - own.xyz - 3 * second + 3 * first)
	                                 : vec3(1e6);
	return mat2x3((2 * first - second / 2) / NODE_SPACING, QUADRATIC_ERROR * third);
}

// How many pixels the picture would have to move to make up this error.
float in_pixels(vec3 error, vec3 dx, vec3 dy)
{
	vec3 normal = cross(dx, dy);
	float moved = length(vec2(dot(cross(error, dy), normal), dot(cross(dx, error), normal)));
	return length2(normal) > TINY ? moved / length2(normal) : HUGE;
}

// Also gives how far the cell's rays spread from the middle one's end.
bool interpolates(ivec2 cell, int hit, out float spread)
{
	vec3 keep = vec3(1, 1, hit == HIT_SKY); // the delay may err
	bool close = true;
	spread = 0;
	for (int corner = 0; corner < 4; corner++) {
		ivec2 side = ivec2(corner & 1, corner >> 1), inward = 1 - 2 * side;
		mat2x3 across = edge_from(2 * (cell + side), ivec2(inward.x, 0)),
		       down = edge_from(2 * (cell + side), ivec2(0, inward.y));
		float rate = sqrt(max(length2(across[0] * keep), length2(down[0] * keep)));
		vec3 scale = keep / max(rate, 1e-12), dx = across[0] * scale,
		     dy = down[0] * scale; // lest products of small numbers vanish
		close = close && in_pixels(across[1] * scale, dx, dy) + in_pixels(down[1] * scale, dx, dy) < args.tolerance;
		spread = max(spread, CELL_REACH * rate);
	}
	return close;
}

// The middle ray is made as thick as the cell's whole bundle, so that it touches any sphere that one of them could.
bool nears_sphere(vec3 aim, int hit, float spread)
{
	float angle = CELL_REACH * pixel_toward(aim);
	float thickness = max(angle * view.camera.distance * (hit == HIT_HOLE ? 3. : 1.1), hit == HIT_DISK ? spread : 0.);
	Search search = Search(position_of(view.camera), -1, thickness, hit == HIT_SKY ? max(angle, spread) : 0.);
	return trace_search(view.camera, aim, search).hit == HIT_SPHERE;
}

int list_for(ivec2 cell)
{
	int signature = int(node_of(cell, 1, 1).w), hit = hit_in(signature);
	bool alike = view.interpolate != 0;
	for (int y = 0; y < 3; y++)
		for (int x = 0; x < 3; x++)
			alike = alike && int(node_of(cell, x, y).w) == signature;
	vec3 aim = camera_ray(corner_of(cell) + CELL / 2);
	// The hole and its whole disk may be small enough to hide between nodes.
	bool holds_hole = HAS(WITH_HOLE) && aim.z > 0 && length(aim.xy) < CELL_REACH * pixel_toward(aim);
	float spread, veil_spread;
	bool veiled = HAS(WITH_TRANSLUCENCY) && (signature / 4 & PASSED_THROUGH) != 0;
	bool close = interpolates(cell, hit, spread) || hit == HIT_HOLE;
	close = close && (!veiled || interpolates(veil_of(cell), HIT_DISK, veil_spread));
	if (!alike || holds_hole || !close || (HAS(WITH_SPHERES) && nears_sphere(aim, hit, spread)))
		return LIST_ROUGH;
	return veiled ? LIST_VEILED : hit == HIT_SKY ? LIST_SKY : LIST_DISK;
}

bool is_on_ring(ivec2 cell)
{
	int lost = 0;
	bool seen = false;
	for (int y = 0; y < 3; y++)
		for (int x = 0; x < 3; x++) {
			int signature = int(node_of(cell, x, y).w);
			seen = seen || (is_photon_ring(signature) && crossings_in(signature) >= 2);
			lost += int(hit_in(signature) == HIT_HOLE);
		}
	return view.ring_rays != 0 && lost < 9 && (seen || lost > 0);
}

int add_to_ring(int entry)
{
	int index = atomicAdd(heads[LIST_RING].count, 1);
	if (index >= args.ring_room)
		return -1;
	atomicMax(heads[LIST_RING].groups_x, index * CELL_PIXELS / LIST_THREADS + 1);
	listed[LIST_RING * band_cells + index] = entry;
	return index;
}

void main()
{
	ivec2 cell = THIS_PIXEL;
	int list = outside(cell, ivec2(args.cells_across, args.cells_down)) ? -1 : list_for(cell);
	int place = append_to(list), entry = entry_for(cell);
	if (list < 0)
		return;
	listed[list * band_cells + place] = entry;
	listed[rough_place_of(cell)] = list == LIST_ROUGH ? place : ~int(node_of(cell, 1, 1).w);
	if (list == LIST_ROUGH)
		listed[RING_PLACES * band_cells + place] = is_on_ring(cell) ? add_to_ring(entry) : -1;
}
