#include "bvh.h"

#include <algorithm>
#include <cmath>
#include <numeric>

struct Bounds {
	std::array<double, 3> low, high;
};

static Bounds box_round(const std::vector<Sphere> &spheres, std::span<const int> chosen, double radii)
{
	Bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
	for (int index : chosen)
		for (int axis = 0; axis < 3; axis++) {
			const Sphere &sphere = spheres[index];
			box.low[axis] = std::min(box.low[axis], sphere.position[axis] - radii * sphere.radius);
			box.high[axis] = std::max(box.high[axis], sphere.position[axis] + radii * sphere.radius);
		}
	return box;
}

static int longest_axis(const Bounds &box)
{
	auto side = [&](int axis) { return box.high[axis] - box.low[axis]; };
	return side(0) >= std::max(side(1), side(2)) ? 0 : side(1) >= side(2) ? 1 : 2;
}

static void add_subtree(const std::vector<Sphere> &spheres, std::span<int> chosen, std::vector<BvhNode> &nodes)
{
	double after = static_cast<double>(nodes.size() + 2 * chosen.size() - 1);
	if (chosen.size() == 1) {
		const auto &[position, radius, material] = spheres[chosen[0]];
		nodes.push_back({make_float4(position[0], position[1], position[2], after),
		                 make_float4(radius, radius, radius, chosen[0])});
		return;
	}
	const Bounds box = box_round(spheres, chosen, 1);
	auto center = [&](int axis) { return (box.high[axis] + box.low[axis]) / 2; };
	auto extent = [&](int axis) {
		return (box.high[axis] - center(axis)) * 1.000001 + 1e-6 * std::abs(center(axis));
	}; // rounded outward
	nodes.push_back(
	    {make_float4(center(0), center(1), center(2), after), make_float4(extent(0), extent(1), extent(2), -1)});

	int axis = longest_axis(box_round(spheres, chosen, 0));
	size_t half = chosen.size() / 2;
	std::ranges::stable_sort(chosen, {}, [&](int index) { return spheres[index].position[axis]; });
	add_subtree(spheres, chosen.first(half), nodes);
	add_subtree(spheres, chosen.subspan(half), nodes);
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
