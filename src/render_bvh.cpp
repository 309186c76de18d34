// Builds the spheres' bounding volume hierarchy (BVH), in depth-first order for stackless traversal.
#include "render_passes.h"

#include <numeric>

struct Bounds {
	std::array<double, 3> low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
};

static void grow(Bounds &box, const Sphere &sphere)
{
	for (int axis = 0; axis < 3; axis++) {
		box.low[axis] = std::min(box.low[axis], sphere.position[axis] - sphere.radius);
		box.high[axis] = std::max(box.high[axis], sphere.position[axis] + sphere.radius);
	}
}

static double half_area(const Bounds &box)
{
	double x = box.high[0] - box.low[0], y = box.high[1] - box.low[1], z = box.high[2] - box.low[2];
	return x * y + y * z + z * x;
}

static void sort_along(const std::vector<Sphere> &spheres, std::span<int> indices, int axis)
{
	std::ranges::sort(indices, {}, [&](int index) { return std::pair(spheres[index].position[axis], index); });
}

// Orders the spheres, and returns how many go to the first child. The split minimises area times count: the surface
// area heuristic (SAH). Each child gets at least an eighth of the spheres, which bounds the tree's depth.
static size_t split_spheres(const std::vector<Sphere> &spheres, std::span<int> indices)
{
	const size_t count = indices.size(), fewest = std::max<size_t>(count / 8, 1);
	std::tuple<double, int, size_t> best = {INFINITY, 0, 0};
	for (int axis = 0; axis < 3; axis++) {
		sort_along(spheres, indices, axis);
		std::vector<double> cost(count + 1); // indexed by how many spheres go to the first child
		Bounds prefix, suffix;
		for (size_t taken = 1; taken < count; taken++) {
			grow(prefix, spheres[indices[taken - 1]]);
			grow(suffix, spheres[indices[count - taken]]);
			cost[taken] += half_area(prefix) * static_cast<double>(taken);
			cost[count - taken] += half_area(suffix) * static_cast<double>(taken);
		}
		for (size_t taken = fewest; taken <= count - fewest; taken++)
			best = std::min(best, {cost[taken], axis, taken});
	}
	auto [cost, axis, taken] = best;
	sort_along(spheres, indices, axis);
	return taken;
}

static void add_subtree(const std::vector<Sphere> &spheres, std::span<int> indices, std::vector<BvhNode> &nodes)
{
	double skip_index = static_cast<double>(nodes.size() + 2 * indices.size() - 1); // n leaves make 2n - 1 nodes
	if (indices.size() == 1) {
		const auto &[position, radius, material, kelvin, id] = spheres[indices[0]];
		nodes.push_back({make_float4(position[0], position[1], position[2], skip_index),
		                 make_float4(radius, radius, radius, indices[0])});
		return;
	}
	Bounds box;
	for (int index : indices)
		grow(box, spheres[index]);
	constexpr double ROUNDING = 1e-6; // pads the box, so that it holds its spheres in single precision
	double center[3], extent[3];
	for (int axis = 0; axis < 3; axis++) {
		center[axis] = (box.high[axis] + box.low[axis]) / 2;
		extent[axis] = (box.high[axis] - center[axis]) * (1 + ROUNDING) + ROUNDING * std::abs(center[axis]);
	}
	nodes.push_back(
	    {make_float4(center[0], center[1], center[2], skip_index), make_float4(extent[0], extent[1], extent[2], -1)});

	size_t first_count = split_spheres(spheres, indices);
	add_subtree(spheres, indices.first(first_count), nodes);
	add_subtree(spheres, indices.subspan(first_count), nodes);
}

std::vector<BvhNode> build_bvh(const std::vector<Sphere> &spheres)
{
	std::vector<int> all(spheres.size());
	std::iota(all.begin(), all.end(), 0);
	std::vector<BvhNode> nodes;
	if (!all.empty())
		add_subtree(spheres, all, nodes);
	return nodes;
}
