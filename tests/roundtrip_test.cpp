// Prints and saves random scenes, and checks that each reads back unchanged.
// usage: roundtrip_test [FIRST-SEED [COUNT]]
#include "native.h"
#include "scene.h"

#include <algorithm>
#include <cmath>
#include <random>

constexpr std::string_view LIBRARY = "gold 1 0.8 0.3 1 0.2\nRed_Paint 0.8 0 0 0 0.5\nbob's \"é\" 0 0 1 0 1\n";
constexpr EmbeddedFile FILES[] = {{"assets/materials.txt", LIBRARY}};
const std::span<const EmbeddedFile> EMBEDDED_FILES = FILES;

static std::mt19937_64 generator;

static int random_integer(int least, int most)
{
	return std::uniform_int_distribution(least, most)(generator);
}

template <typename List> static auto random_item(const List &list)
{
	return list[random_integer(0, static_cast<int>(std::size(list)) - 1)];
}

static double random_number(double least, double most)
{
	double any = std::uniform_real_distribution(least, most)(generator);
	double small = std::ldexp(any, -random_integer(0, 80)), subnormal = std::ldexp(any, -1070);
	return std::clamp(random_item(std::array{least, most, any, std::round(any), small, subnormal}), least, most);
}

static std::string awkward_name()
{
	constexpr const char *PIECES[] = {"sky", "stars", ".hdr", " ", "\t", "\n", "\r",     "#",      "\"",   "'", "\\",
	                                  "\\n", "=",     ":",    "~", "%s", "é",  "\u00a0", "\ufeff", "\xff", "\f"};
	std::string name;
	for (int count = random_integer(1, 6); count > 0; count--)
		name += random_item(PIECES);
	return name;
}

static std::string random_filename(const Setting &setting, const Path &folder)
{
	if (random_integer(0, 3) == 0)
		return random_item(setting.names);
	Path path = random_item(std::array{folder, folder / awkward_name(), folder.parent_path()}) / awkward_name();
	if (setting.path == &Settings::materials) { // the one file that reading a scene opens
		path = folder / (awkward_name() + ".txt");
		check(write_file(path, LIBRARY));
	}
	return path;
}

static void randomise(Settings &settings, const Setting &setting, const Path &folder)
{
	int name_count = static_cast<int>(setting.names.size());
	switch (setting.kind) {
	case Kind::NUMBER:
	case Kind::SCALE:
		settings.*setting.number = random_number(setting.least, setting.most);
		break;
	case Kind::INTEGER:
		settings.*setting.integer = round_to_int(random_number(setting.least, setting.most));
		break;
	case Kind::SWITCH:
		settings.*setting.on = random_integer(0, 1) == 1;
		break;
	case Kind::CHOICE:
		settings.*setting.integer = random_integer(0, name_count - 1);
		break;
	case Kind::LIST:
		settings.*setting.integer = round_to_int(random_number(0, (1 << name_count) - 1));
		break;
	case Kind::SIZE:
		if (random_integer(0, 3) > 0)
			settings.*setting.size = {round_to_int(random_number(1, MAX_SIDE)), random_integer(1, MAX_SIDE)};
		break;
	case Kind::INTERVAL:
		if (Interval pair = {random_number(-1e30, 1e30), random_number(-1e30, 1e30)}; pair.low < pair.high)
			settings.*setting.interval = pair;
		break;
	case Kind::FILENAME:
		settings.*setting.path = random_filename(setting, folder);
		break;
	case Kind::TEXT:
		settings.*setting.text = awkward_name();
		break;
	}
}

static Sphere random_sphere(const MaterialLibrary &library)
{
	Sphere sphere = {.radius = random_number(MIN_RADIUS, MAX_COORDINATE)};
	for (double &coordinate : sphere.position)
		coordinate = random_number(-MAX_COORDINATE, MAX_COORDINATE);
	for (const MaterialValue &value : MATERIAL_VALUES)
		sphere.material.*value.field = random_number(0, 1);
	sphere.material.ior = random_number(IOR_RANGE.low, IOR_RANGE.high);
	if (random_integer(0, 1) == 1)
		sphere.material = random_item(library);
	return sphere;
}

static void add_random_keyframe(std::vector<Keyframe> &keys, const Path &folder)
{
	const Setting &setting = all_settings()[random_integer(0, static_cast<int>(all_settings().size()) - 1)];
	Settings settings;
	randomise(settings, setting, folder);
	if (can_animate(setting))
		keys.push_back({random_number(-3, 3), &setting, setting_text(settings, setting)});
}

static Scene random_scene(const Path &folder)
{
	Scene scene;
	for (const Setting &setting : all_settings())
		randomise(scene.settings, setting, folder);
	clamp_cameras(scene.settings);
	if (Settings &settings = scene.settings; camera_fault(settings).error) {
		settings.boost_right = settings.boost_up = 0;
		settings.observer = OBSERVER_RAIN;
	}
	MaterialLibrary library;
	check(load_library(scene.settings.materials, library));
	for (int count = random_integer(0, 99) == 0 ? MAX_SPHERES : random_integer(0, 5); count > 0; count--)
		scene.spheres.push_back(random_sphere(library));
	std::vector<Keyframe> keys;
	for (int count = random_integer(0, 8); count > 0; count--)
		add_random_keyframe(keys, folder);
	scene.keyframes = make_keyframes(keys, random_integer(0, 1) == 1);
	return scene;
}

static Scene read_back(const SceneFile &file)
{
	LoadedScene loaded;
	check(load_scene("", file, {}, loaded));
	return loaded.scene;
}

// Scene::set_by_file depends on which lines were written, so the look is compared as the keyframes play it.
static void expect_same(Scene scene, Scene again, const std::string &source)
{
	for (const Setting &setting : all_settings())
		expect(same_value(again.settings, scene.settings, setting), source + ": " + setting.name + " reads back");
	expect(again.spheres == scene.spheres, source + ": the spheres read back");
	expect(again.keyframes == scene.keyframes, source + ": the keyframes read back");
	scene.settings.time = again.settings.time = random_number(-3, 3);
	expect(keyed_settings(again) == keyed_settings(scene), source + ": the keyframes play the same");
}

static void check_round_trips(const Scene &scene, const Path &path, int seed)
{
	const std::string source = format("seed %d", seed);
	const SceneFile printed = {path, scene_text(scene)};
	expect_same(scene, read_back(printed), source + ", printed");
	expect(scene_text(read_back(printed)) == printed.text, source + ": the scene prints the same again");

	const SceneFile saved = {path, saved_scene_text("", {path}, {}, scene)};
	const Scene again = read_back(saved);
	expect_same(scene, again, source + ", saved");
	expect(saved_scene_text("", saved, again.spheres, again) == saved.text, source + ": saving again changes nothing");
}

int main(int argc, char **argv)
{
	int first = argc > 1 ? atoi(argv[1]) : 1, count = argc > 2 ? atoi(argv[2]) : 500;
	Path scratch = make_scratch_folder(), folder = scratch / "my #1 scenes";
	std::filesystem::create_directory(folder);
	for (int seed = first; seed < first + count; seed++) {
		generator.seed(seed);
		check_round_trips(random_scene(folder), folder / "a.scene", seed);
	}
	std::filesystem::remove_all(scratch);
	printf("roundtrip_test: %d scenes passed\n", count);
}
