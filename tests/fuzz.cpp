// libFuzzer's entry: each input goes to every parser that we wrote. What one accepts must also be sound.
#include "image_codecs.h"
#include "scene.h"

#include <cstdlib>

constexpr EmbeddedFile FILES[] = {{"assets/materials.txt", "gold 1 0.8 0.3 1 0.2\n"}};
const std::span<const EmbeddedFile> EMBEDDED_FILES = FILES;

// Aborts, so that libFuzzer keeps the input.
static void require(bool holds, const char *claim)
{
	if (holds)
		return;
	warn(format("not true that %s", claim));
	abort();
}

static bool refused(const Error &error)
{
	require(!error || error.why.starts_with("input"), "an error names its file");
	return static_cast<bool>(error);
}

static Error read_scene(std::string_view text, Scene &scene)
{
	SceneLayer layer;
	if (Error error = parse_layer(text, "input", layer))
		return error;
	// Building would open whatever file the input names.
	std::erase_if(layer.assignments, [](const Assignment &line) { return line.setting->path == &Settings::materials; });
	MaterialLibrary library;
	return build_scene({&layer, 1}, scene, library);
}

static void fuzz_scene(std::string_view text)
{
	Scene scene, again;
	SceneLayer layer; // most inputs end here, long before the slow part
	if (refused(parse_layer(text, "input", layer)) ||
	    (layer.assignments.empty() && layer.spheres.empty() && layer.keyframes.empty()))
		return;
	if (refused(read_scene(text, scene)))
		return;
	require(!read_scene(scene_text(scene), again) && again == scene, "a printed scene reads back");
	for (int id = 0; Sphere & sphere : scene.spheres)
		sphere.id = ++id;
	Scene edited = {{}, scene.spheres};
	for (Sphere &sphere : edited.spheres)
		sphere.radius = 2;
	for (const Scene &saved : {scene, edited})
		require(!read_scene(revised_scene_text(text, scene.spheres, saved, ""), again) && again == saved,
		        "a saved scene reads back");
}

static void fuzz_library(std::string_view text)
{
	MaterialLibrary library;
	if (refused(parse_library(text, "input", library)))
		return;
	SceneLayer layer;
	Material found;
	require(!parse_layer(sphere_text({.radius = 1, .material = library.back()}), "input", layer) &&
	            !find_material(library, layer.spheres[0].material.name, found) && found == library.back(),
	        "a scene file can name any material");
}

static void fuzz_lut(std::string_view text)
{
	Lut lut;
	if (refused(parse_lut(text, "input", lut)))
		return;
	size_t side = lut.cube.size;
	require(!lut.entries.empty() && lut.entries.size() == lut.curve.size + side * side * side, "a table is whole");
}

static void fuzz_radiance(std::string_view bytes)
{
	RgbeHeader header = {};
	if (read_rgbe_header(bytes, header) || header.stored.width > MAX_SKY_WIDTH)
		return;
	std::vector<float> rgb(3 * area({header.stored.width, 1}));
	for (size_t left = bytes.size(); !read_rgbe_row(bytes, header, rgb); left = bytes.size())
		require(bytes.size() < left, "a row takes some bytes");
}

static void fuzz_photo(std::string_view bytes)
{
	PhotoTags tags = {};
	require(read_jpeg_tags(bytes, tags).size() <= bytes.size(), "a JPEG only loses bytes");
	read_png_tags(bytes, tags);
	require(!tags.panorama || tags.panorama->full_width >= tags.panorama->width, "a part fits its panorama");
}

static void fuzz_catalogue(std::string_view text)
{
	std::vector<Star> stars;
	int skipped = 0;
	if (refused(read_catalogue(
	        text, "input", [] { return false; }, stars, skipped)))
		return;
	for (const auto &[direction, magnitude, kelvin] : stars)
		require(std::abs(std::hypot(direction[0], direction[1], direction[2]) - 1) < 1e-5 &&
		            std::isfinite(magnitude + kelvin),
		        "a star has a place and a light");
}

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t count)
{
	for (auto fuzz : {fuzz_scene, fuzz_library, fuzz_lut, fuzz_catalogue, fuzz_radiance, fuzz_photo})
		fuzz({bytes, count});
	return 0;
}
