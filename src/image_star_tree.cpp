// Sorts stars into the tree that shaders/sky_stars.glsl searches.
#include "image_codecs.h"

constexpr int CODE_LEVELS = 24;                // of a star's place on its face: as fine as single precision
constexpr double ZERO_MAGNITUDE_FLUX = 1.5e-4; // radiance times steradians, such that the faintest real star just shows
constexpr double STAR_WHITE = 5800;            // the kelvin of a star that gives none

struct Coded {
	uint64_t code; // the face, then a quadrant for each level
	int star;
};

static uint64_t spread_bits(uint64_t bits)
{
	bits = (bits | bits << 16) & 0x0000ffff0000ffff;
	bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
	bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
	bits = (bits | bits << 2) & 0x3333333333333333;
	return (bits | bits << 1) & 0x5555555555555555;
}

struct OnFace {
	int face, x, y;
};

static OnFace on_face(const std::array<float, 3> &direction)
{
	int axis = static_cast<int>(std::ranges::max_element(direction, {}, [](float part) { return std::abs(part); }) -
	                            direction.begin());
	auto cell = [&](int along) {
		double part = 0.5 + 0.5 * direction[along % 3] / std::abs(direction[axis]);
		return std::min(static_cast<int>(part * (1 << CODE_LEVELS)), (1 << CODE_LEVELS) - 1);
	};
	return {2 * axis + (direction[axis] < 0), cell(axis + 1), cell(axis + 2)};
}

static StarNode leaf_for(const Star &star)
{
	float4 color = tabled_blackbody(star.kelvin > 0 ? star.kelvin : STAR_WHITE);
	double flux = ZERO_MAGNITUDE_FLUX * std::pow(10, -0.4 * star.magnitude);
	return {{star.direction[0], star.direction[1], star.direction[2]},
	        make_float4(flux * color.x, flux * color.y, flux * color.z)};
}

// All their light, at its centre.
static StarNode merged(std::span<const StarNode> nodes, std::span<const size_t> children)
{
	double red = 0, green = 0, blue = 0, x = 0, y = 0, z = 0, radius = 0;
	for (size_t child : children) {
		const auto &[place, flux] = nodes[child];
		double weight = double{flux.x} + flux.y + flux.z;
		red += flux.x, green += flux.y, blue += flux.z;
		x += weight * place.x, y += weight * place.y, z += weight * place.z;
	}
	double length = std::hypot(x, y, z);
	x /= length, y /= length, z /= length;
	for (size_t child : children) {
		const float4 &place = nodes[child].place;
		radius = std::max(radius, std::hypot(place.x - x, place.y - y, place.z - z) + place.w);
	}
	return {make_float4(x, y, z, radius), make_float4(red, green, blue)};
}

// The stars all lie in one cell at `level`, and the node stands for that and for each finer cell that holds them all.
static void add_subtree(StarTree &tree, std::span<const Star> stars, std::span<const Coded> coded, int level)
{
	const size_t own = tree.nodes.size();
	const OnFace first = on_face(stars[coded[0].star].direction);
	auto cell_at = [](int depth) {
		return [depth](const Coded &each) { return each.code >> 2 * (CODE_LEVELS - depth); };
	};
	const int deepest = coded.size() == 1 ? tree.levels : CODE_LEVELS + 1;
	for (; level < deepest && cell_at(level)(coded.front()) == cell_at(level)(coded.back()); level++)
		if (int coarser = CODE_LEVELS - level; level < tree.levels)
			tree.cells[star_cell(level, first.face, first.x >> coarser, first.y >> coarser)] = static_cast<float>(own);

	tree.nodes.push_back(leaf_for(stars[coded[0].star]));
	std::vector<size_t> children;
	for (std::span<const Coded> rest = coded; coded.size() > 1 && !rest.empty();) {
		size_t count = level > CODE_LEVELS
		                   ? 1
		                   : std::ranges::upper_bound(rest, cell_at(level)(rest[0]), {}, cell_at(level)) - rest.begin();
		children.push_back(tree.nodes.size());
		add_subtree(tree, stars, rest.first(count), level);
		rest = rest.subspan(count);
	}
	if (!children.empty())
		tree.nodes[own] = merged(tree.nodes, children);
	tree.nodes[own].flux.w = static_cast<float>(tree.nodes.size());
}

StarTree build_star_tree(std::span<const Star> stars)
{
	std::vector<Coded> coded;
	for (int index = 0; const Star &star : stars) {
		auto [face, x, y] = on_face(star.direction);
		coded.push_back(
		    {static_cast<uint64_t>(face) << 2 * CODE_LEVELS | spread_bits(x) | spread_bits(y) << 1, index++});
	}
	std::ranges::stable_sort(coded, {}, &Coded::code);
	StarTree tree = {.levels = stars.size() > 300000 ? 10 : 9};
	auto whole_rows = [](size_t count, size_t row) { return (count + row - 1) / row * row; };
	tree.cells.assign(whole_rows(star_cell(tree.levels, 0, 0, 0), STAR_ROW), -1);
	tree.nodes.reserve(2 * stars.size() + STAR_ROW);
	for (std::span<const Coded> rest = coded; !rest.empty();) {
		uint64_t next_face = ((rest[0].code >> 2 * CODE_LEVELS) + 1) << 2 * CODE_LEVELS;
		size_t count = std::ranges::lower_bound(rest, next_face, {}, &Coded::code) - rest.begin();
		add_subtree(tree, stars, rest.first(count), 0);
		rest = rest.subspan(count);
	}
	tree.nodes.resize(whole_rows(tree.nodes.size(), STAR_ROW / 2));
	return tree;
}
