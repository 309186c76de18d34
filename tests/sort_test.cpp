// Usage: sort_test gl|vk
// Checks that raster_sort.comp orders any number of spheres from back to front.
#include "native.h"
#include "render_passes.h"

#include <algorithm>
#include <random>

constexpr int EYE[] = {3, -2, 5};
constexpr int GUARD_ENTRIES = 8; // past the end of the list, which the sort must not write

// Whole numbers make the GPU's arithmetic exact, and give ties. Some of the spheres contain the eye.
static std::vector<GpuSphere> make_random_spheres(int count)
{
	std::mt19937 generator(count);
	std::uniform_int_distribution<int> coordinate(-20, 20), radius(1, 12);
	std::vector<GpuSphere> spheres(count);
	for (GpuSphere &sphere : spheres)
		sphere.shape = {to_float(coordinate(generator)), to_float(coordinate(generator)),
		                to_float(coordinate(generator)), to_float(radius(generator))};
	return spheres;
}

// The squared length of a tangent from the eye.
static float sort_key(const GpuSphere &sphere)
{
	const auto [x, y, z, radius] = sphere.shape;
	const vec3s offset = make_vec3(x - EYE[0], y - EYE[1], z - EYE[2]);
	return std::abs(glms_vec3_norm2(offset) - radius * radius);
}

static std::vector<SortEntry> sort_on_gpu(const std::vector<GpuSphere> &spheres)
{
	Buffer stored = {};
	gpu_store(stored, spheres);
	const Buffer order = gpu_result_buffer<SortEntry>(spheres.size() + GUARD_ENTRIES);
	std::ranges::fill(mapped_as<SortEntry>(order), SortEntry{1e9, -1});
	sort_spheres(stored, static_cast<int>(spheres.size()), make_vec3(EYE[0], EYE[1], EYE[2]), order);
	return gpu_read<SortEntry>(order);
}

static void test_sort(int count)
{
	const std::string name = format("%d spheres: ", count);
	const std::vector<GpuSphere> spheres = make_random_spheres(count);
	const std::vector<SortEntry> order = sort_on_gpu(spheres);
	std::vector<bool> seen(count);
	for (int index = 0; index < count; index++) {
		const int sphere = order[index].sphere;
		expect(sphere >= 0 && sphere < count && !seen[sphere], name + "each sphere is listed once");
		seen[sphere] = true;
		expect(index == 0 || sort_key(spheres[order[index - 1].sphere]) >= sort_key(spheres[sphere]),
		       name + "farther spheres come first");
	}
	for (int index = count; index < count + GUARD_ENTRIES; index++)
		expect(order[index].sphere == -1, name + "nothing is written past the end");
}

int main(int argc, char **argv)
{
	const int backend = argc == 2 ? find_name(split(BACKEND_NAMES), argv[1]) : -1;
	expect(backend >= 0, "the one argument is gl or vk");
	check(gpu_start({.backend = backend, .debug = true}));
	for (int count = 0; count <= 70; count++)
		test_sort(count);
	for (const int count : {100, 255, 256, 257, 511, 513, 1000, 1025, 2047, 3001, MAX_SPHERES, MAX_SPHERES + 1})
		test_sort(count);
	gpu_stop();
	puts("sort_test: passed");
}
