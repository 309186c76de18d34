// Puts each of args.zw cells on its list. A cell is smooth if its nodes all saw the same image, and a test ray
// between them lands within amounts.x pixels of where they predict, and no sphere is near.
#include "lattice.glsl"

THREAD_PER_PIXEL;
shared int counts[LIST_COUNT], starts[LIST_COUNT];

const vec2 TEST_POINT = CELL * vec2(0.3, 0.67); // near where a quadratic errs most
const float TEST_REACH = CELL;           // from there to the farthest corner, and a little more

// How many pixels the picture would have to move to make up this error.
float in_pixels(vec3 error, vec3 dx, vec3 dy)
{
	vec3 normal = cross(dx, dy);
	return length(vec2(dot(cross(error, dy), normal), dot(cross(dx, error), normal))) / length2(normal);
}

int list_for(ivec2 cell)
{
	int signature = int(node_of(cell, 1, 1).w), hit = hit_in(signature);
	bool alike = view.interpolate != 0;
	for (int y = 0; y < 3; y++)
		for (int x = 0; x < 3; x++)
			alike = alike && int(node_of(cell, x, y).w) == signature;
	vec3 aim = aim_at(corner_of(cell) + TEST_POINT);
	float angle = TEST_REACH * view.pixel;
	bool holds_hole = HAS(WITH_HOLE) && aim.z > 0 && length(aim.xy) < angle; // which may be too small for any node
	if (!alike || holds_hole)
		return LIST_ROUGH;

	// The test ray is made as thick as the cell's whole bundle, so that it touches any sphere that one of them could.
	Footprint guess = interpolate(column_of(cell, TEST_POINT.x), TEST_POINT.y);
	vec3 keep = vec3(1, 1, hit == HIT_SKY), dx = guess.dx * keep, dy = guess.dy * keep;
	float spread = TEST_REACH * sqrt(max(length2(dx), length2(dy)));
	float girth = max(angle * view.camera.distance * (hit == HIT_HOLE ? 3. : 1.), hit == HIT_DISK ? spread : 0.);
	Search search = Search(position_of(view.camera), -1, girth, hit == HIT_SKY ? max(angle, spread) : 0.);
	End end = trace_search(view.camera, aim, search);
	if (signature_of(end) != signature)
		return LIST_ROUGH;
	if (hit == HIT_HOLE)
		return LIST_DISK;

	// One test could pass by luck, but not where the cell is also nearly flat.
	const float FLATNESS = 30;
	vec3 corners = node_of(cell, 0, 0).xyz + node_of(cell, 2, 0).xyz + node_of(cell, 0, 2).xyz + node_of(cell, 2, 2).xyz;
	vec3 bulge = corners / 4 - node_of(cell, 1, 1).xyz, error = place_of(end) - guess.place;
	float scale = 1 / spread, tolerance = amounts.x; // scaled, lest products of four small numbers vanish
	dx *= scale, dy *= scale, keep *= scale;
	if (in_pixels(error * keep, dx, dy) < tolerance && in_pixels(bulge * keep, dx, dy) < FLATNESS * tolerance)
		return hit == HIT_SKY ? LIST_SKY : LIST_DISK;
	return LIST_ROUGH;
}

bool is_on_ring(ivec2 cell)
{
	int crossings = 0, lost = 0;
	for (int y = 0; y < 3; y++)
		for (int x = 0; x < 3; x++) {
			int signature = int(node_of(cell, x, y).w);
			crossings = max(crossings, crossings_in(signature));
			lost += int(hit_in(signature) == HIT_HOLE);
		}
	return view.refines_ring != 0 && lost < 9 && crossings + int(lost > 0) >= 2;
}

void add_to_ring(int entry)
{
	int index = atomicAdd(heads[LIST_RING].count, 1);
	atomicMax(heads[LIST_RING].groups_x, index + 1);
	listed[LIST_RING * BAND_CELLS + index] = entry;
}

// The group counts among itself first, so that the lists' heads see few atomic operations.
void main()
{
	ivec2 cell = THIS_PIXEL;
	int thread = int(gl_LocalInvocationIndex), list = -1, rank = 0;
	if (thread < LIST_COUNT)
		counts[thread] = 0;
	barrier();
	if (!outside(cell, args.zw)) {
		list = list_for(cell);
		rank = atomicAdd(counts[list], 1);
	}
	barrier();
	if (thread < LIST_COUNT && counts[thread] > 0) {
		int cells_in_group = LIST_THREADS / (thread == LIST_ROUGH ? CELL_PIXELS : SMOOTH_CELL_THREADS);
		starts[thread] = atomicAdd(heads[thread].count, counts[thread]);
		atomicMax(heads[thread].groups_x, (starts[thread] + counts[thread] - 1) / cells_in_group + 1);
	}
	barrier();
	if (list < 0)
		return;
	int entry = cell.x | cell.y << 16;
	if (list == LIST_ROUGH && is_on_ring(cell))
		add_to_ring(entry |= ON_RING);
	listed[list * BAND_CELLS + starts[list] + rank] = entry;
}
