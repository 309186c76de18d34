// The entry point for libFuzzer. Each input goes to every parser of ours, and whatever a parser accepts is then checked
// for soundness. `make fuzz` runs it.
#include "image_readers.h"
#include "scene.h"

#include <cstdlib>

constexpr EmbeddedFile FILES[] = {{"assets/materials.txt", "gold 1 0.8 0.3 1 0.2\n"}};
const std::span<const EmbeddedFile> EMBEDDED_FILES = FILES;

// Aborts on failure, so that libFuzzer saves the input.
static void require(bool condition, const char *claim)
{
	if (condition)
		return;
	warn(format("it is not true that %s", claim));
	abort();
}

static bool is_refused(const Error &error)
{
	require(!error || error.why.starts_with("input"), "an error names its file");
	return static_cast<bool>(error);
}

static void fuzz_tokens(std::string_view text)
{
	std::vector<Token> tokens;
	for (const Syntax &syntax : {ONE_VALUE, ONE_PROSE_VALUE, VALUE_LIST, NAME_VALUE_PAIRS}) {
		require(!tokenize(quote(std::string(text), true), syntax, tokens) && tokens.size() == 1 &&
		            tokens[0].text == text,
		        "quoted text reads back");
		if (!tokenize(text, syntax, tokens))
			for (const Token &token : tokens)
				require(token.quoted || token.text == token.raw, "a bare token is as it was typed");
	}
}

static Error parse_scene(std::string_view text, Scene &scene)
{
	// Without this flag, loading would open whatever material table the input names.
	const SceneLayer flags = {.assignments = {{find_setting("materials"), "built-in"}}};
	LoadedScene loaded;
	Error error = load_scene("", {"input", std::string(text)}, flags, loaded);
	scene = loaded.scene;
	return error;
}

static bool reads_back(std::string_view text, const Scene &expected)
{
	Scene scene;
	return !parse_scene(text, scene) && scene.settings == expected.settings && scene.spheres == expected.spheres &&
	       scene.keyframes == expected.keyframes;
}

static void fuzz_scene(std::string_view text)
{
	SceneLayer layer; // most inputs end at this cheap first stage
	if (is_refused(parse_layer(text, "input", layer)) ||
	    (layer.assignments.empty() && layer.spheres.empty() && layer.keyframes.empty()))
		return;
	Scene scene;
	if (is_refused(parse_scene(text, scene)))
		return;
	require(reads_back(scene_text(scene), scene), "a printed scene reads back");
	for (size_t index = 0; index < scene.spheres.size(); index++)
		scene.spheres[index].id = static_cast<int>(index) + 1;
	Scene edited = {{}, scene.spheres};
	for (Sphere &sphere : edited.spheres)
		sphere.radius = 2;
	for (const Scene &saved : {scene, edited})
		require(reads_back(saved_scene_text("", {"input", std::string(text)}, scene.spheres, saved), saved),
		        "a saved scene reads back");
}

static void fuzz_material_library(std::string_view text)
{
	MaterialLibrary library;
	if (is_refused(parse_library(text, "input", library)))
		return;
	SceneLayer layer;
	Material found;
	require(!parse_layer(sphere_text({.radius = 1, .material = library.back()}), "input", layer) &&
	            !find_material(library, layer.spheres[0].material.name, found) && found == library.back(),
	        "a scene file can name any material");
}

static HeaderMatch match_any_header(std::span<const TableColumn> columns)
{
	return columns.empty() ? HeaderMatch::NONE : HeaderMatch::FULL;
}

static void fuzz_table(std::string_view text)
{
	TableReader table;
	if (is_refused(open_table(table, text, "input", match_any_header, "any name")))
		return;
	for (int last_line = 0; next_row(table); last_line = table.lines.number) {
		require(table.lines.number > last_line, "each row is on a later line");
		for (const TableColumn &column : table.columns) {
			std::string value;
			require(read_cell(table, column, CellType::NUMBER, value) || value.size() <= text.size(),
			        "a cell comes from the file");
		}
	}
	is_refused(table.error);
}

static void fuzz_catalogue(std::string_view text)
{
	std::vector<Star> stars;
	Strings notices;
	if (is_refused(read_catalogue(text, "input", stars, notices)))
		return;
	for (const Star &star : stars)
		require(std::abs(star.ra) < 361 && std::abs(star.dec) < 91 && std::isfinite(star.magnitude) &&
		            star.kelvin >= 0 && std::isfinite(star.kelvin),
		        "a star has a position, a magnitude and a temperature");
}

static void fuzz_lut(std::string_view text)
{
	Lut lut;
	if (is_refused(parse_lut(text, "input", lut)))
		return;
	const size_t side = lut.cube.size;
	require(!lut.entries.empty() && lut.entries.size() == lut.curve.size + side * side * side, "a LUT is complete");
}

static void fuzz_radiance(std::string_view bytes)
{
	PictureHeader header = {};
	std::vector<float> rgb;
	if (read_radiance_header(bytes, header) || header.size.width > MAX_SKY_WIDTH)
		return;
	require(read_radiance_pixels(bytes, header.size, rgb) || rgb.size() == 3 * area(header.size),
	        "a picture is complete");
	require(rgb.size() <= 3 * area({header.size.width, 1}) * bytes.size(), "a scanline takes some bytes");
}

static void fuzz_photo_tags(std::string_view bytes)
{
	PictureHeader header = {};
	std::string file(bytes);
	require(read_photo_header(file, header) || area(header.size) > 0, "a picture has pixels");
	require(file.size() <= bytes.size(), "a JPEG only loses bytes");
	parse_icc_profile(bytes, header.color);
	require(header.panorama.full_width >= header.panorama.width, "a partial panorama fits in the whole");
	for (const TransferCurve &curve : header.color.curves)
		for (double signal : {0.0, 0.5, 1.0})
			require(!std::isnan(to_linear(curve, signal)), "a transfer curve gives numbers");
	for (float value : glms_mat3_mulv(header.color.to_rec709.value_or(glms_mat3_identity()), {{1, 1, 1}}).raw)
		require(std::abs(value - 1) < 1e-3, "white stays white");
}

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t count)
{
	for (auto fuzz : {fuzz_tokens, fuzz_scene, fuzz_material_library, fuzz_table, fuzz_catalogue, fuzz_lut,
	                  fuzz_radiance, fuzz_photo_tags})
		fuzz({bytes, count});
	return 0;
}
