// usage: sort_test gl|vk
// The GPU's sort of spheres, against the CPU's.
#include "native.h"
#include "render_passes.h"

#include <algorithm>
#include <random>

constexpr int EYE[] = {3, -2, 5};
constexpr int SPARE = 8; // places past the end, which the sort must leave alone

// Whole numbers, so that the GPU's arithmetic is exact and there are ties. Some spheres hold the eye.
static std::vector<GpuSphere> random_spheres(int count)
{
	std::mt19937 generator(count);
	std::uniform_int_distribution<int> coordinate(-20, 20), radius(1, 12);
	std::vector<GpuSphere> spheres(count);
	for (GpuSphere &sphere : spheres)
		sphere.shape = {to_float(coordinate(generator)), to_float(coordinate(generator)),
		                to_float(coordinate(generator)), to_float(radius(generator))};
	return spheres;
}

static float tangent_squared(const GpuSphere &sphere)
{
	auto [x, y, z, radius] = sphere.shape;
	vec3s offset = make_vec3(x - EYE[0], y - EYE[1], z - EYE[2]);
	return std::abs(glms_vec3_norm2(offset) - radius * radius);
}

static std::vector<Ranked> sorted_on_gpu(const std::vector<GpuSphere> &spheres)
{
	const std::vector<Ranked> blank(spheres.size() + SPARE, {1e9, -1});
	Buffer stored = {};
	gpu_store(stored, spheres);
	std::vector<Ranked> order = gpu_read_back<Ranked>(blank.size(), [&](const Buffer &answer) {
		std::ranges::copy(blank, mapped_as<Ranked>(answer).begin());
		sort_spheres(stored, static_cast<int>(spheres.size()), make_vec3(EYE[0], EYE[1], EYE[2]), answer);
	});
	gpu_release(stored);
	return order;
}

static void test_count(int count)
{
	const std::string name = format("%d spheres: ", count);
	const std::vector<GpuSphere> spheres = random_spheres(count);
	std::vector<Ranked> order = sorted_on_gpu(spheres);
	expect(std::ranges::count(std::span(order).last(SPARE), -1, &Ranked::sphere) == SPARE,
	       name + "nothing is written past the end");
	order.resize(count);
	for (int sphere = 0; sphere < count; sphere++)
		expect(std::ranges::count(order, sphere, &Ranked::sphere) == 1, name + "each comes once");
	auto farness = [&](Ranked ranked) { return tangent_squared(spheres[ranked.sphere]); };
	expect(std::ranges::is_sorted(order, std::greater(), farness), name + "the farthest come first");
}

int main(int argc, char **argv)
{
	int backend = argc == 2 ? find_name(split(BACKEND_NAMES), argv[1]) : -1;
	expect(backend >= 0, "the one argument is gl or vk");
	check(gpu_start({.backend = backend, .debug = true}));
	for (int count = 0; count <= 70; count++)
		test_count(count);
	for (int count : {100, 255, 256, 257, 511, 513, 1000, 1025, 2047, 3001, MAX_SPHERES, MAX_SPHERES + 1})
		test_count(count);
	gpu_stop();
	puts("sort_test: passed");
}
