// Reads scenes. One is built from layers, each over the last: a demo, a scene file, the flags.
#include "scene.h"

constexpr std::string_view DEMO_FOLDER = "assets/demos/";

constexpr size_t GEOMETRY = 4; // words before the material

static Error parse_geometry(const Strings &words, Sphere &sphere)
{
	for (int axis = 0; axis < 3; axis++)
		if (Error error = parse_number(words[axis], -MAX_COORDINATE, MAX_COORDINATE, sphere.position[axis]))
			return with_context({"xyz"[axis]}, error);
	return with_context("radius", parse_number(words[3], MIN_RADIUS, MAX_COORDINATE, sphere.radius));
}

static Error parse_star(const Strings &words, Sphere &sphere)
{
	if (words.size() != GEOMETRY + 1)
		return {"expected X Y Z RADIUS KELVIN"};
	Error error = parse_geometry(words, sphere);
	return error ? error
	             : with_context("kelvin",
	                            parse_number(words[GEOMETRY], STAR_KELVINS.low, STAR_KELVINS.high, sphere.kelvin));
}

static Error parse_sphere(const Strings &words, Sphere &sphere)
{
	const size_t with_values = GEOMETRY + std::size(MATERIAL_VALUES);
	bool by_value = words.size() > GEOMETRY && looks_numeric(words[GEOMETRY]) &&
	                (words.size() == with_values || looks_numeric(words.back()));
	if (words.size() <= GEOMETRY || (by_value && words.size() != with_values && words.size() != with_values + 1))
		return {"expected X Y Z RADIUS, then a material's name or R G B METALLIC ROUGHNESS"};
	if (Error error = parse_geometry(words, sphere))
		return error;
	std::span<const std::string> material = std::span(words).subspan(GEOMETRY);
	if (by_value)
		return parse_material_values(material, sphere.material);
	Error error = unquote(join(material, " "), sphere.material.name);
	return !error && sphere.material.name.empty() ? Error{"the material's name is empty"} : error;
}

std::string_view after_name(std::string_view line)
{
	std::string_view rest = trim(line.substr(split(line, " \t=:#")[0].size()));
	return rest.starts_with('=') || rest.starts_with(':') ? trim(rest.substr(1)) : rest;
}

static Error parse_line(std::string_view line, const std::string &origin, SceneLayer &layer)
{
	Strings first = split(line, " \t=:#");
	if (first.empty() || !line.starts_with(first[0]))
		return {"expected a setting's name, not " + quoted_excerpt(line)};
	std::string name = first[0];
	std::string_view rest = after_name(line);

	if (std::string kind = canonical_name(name); kind == "sphere" || kind == "star") {
		if (layer.spheres.size() == MAX_SPHERES)
			return {format("too many spheres: the limit is %d", MAX_SPHERES)};
		layer.sphere_origins.push_back(origin);
		return with_context(
		    kind, (kind == "star" ? parse_star : parse_sphere)(split_values(rest), layer.spheres.emplace_back()));
	}

	if (canonical_name(name) == "at")
		return with_context("at", parse_keyframes(rest.substr(0, comment_start(rest)), layer.folder, layer.keyframes));

	const Setting *setting = find_setting(name);
	if (!setting) {
		Strings names = setting_names();
		names.insert(names.end(), {"sphere", "star", "at"});
		return unknown_name("setting", names, name);
	}
	std::string value;
	Settings trial;
	Error error = unquote(rest, value);
	if (setting->text &&
	    (error || rest.find_first_of("\"'") != 0)) // prose may start with a quotation, or number things
		value = trim(rest.substr(0, comment_start_in_prose(rest))), error = {};
	if (!error)
		error = value.empty() && !setting->text ? Error{"needs a value: " + setting_syntax(*setting)}
		                                        : parse_setting(trial, *setting, value);
	layer.assignments.push_back({setting, value, origin + ": " + setting->name});
	return with_context(setting->name, error);
}

// What an older format meant by leaving a setting out goes before its own lines.
static Error migrate(std::string_view text, const std::string &source, SceneLayer &layer)
{
	size_t at = text.find(FORMAT_LINE);
	if (at == std::string_view::npos)
		return {};
	int version = atoi(std::string(text.substr(at + FORMAT_LINE.size(), 6)).c_str());
	if (version == 1)
		layer.assignments.push_back({find_setting("glow"), "0", source});
	return version > SCENE_FORMAT ? Error{format("%s: format %d needs a newer isco", source.c_str(), version)}
	                              : Error{};
}

Error parse_layer(std::string_view text, const std::string &source, SceneLayer &layer)
{
	if (Error error = migrate(text, source, layer))
		return error;
	return read_lines(text, source, [&](std::string_view line, int number) {
		return parse_line(line, format("%s:%d", source.c_str(), number), layer);
	});
}

Strings demo_names()
{
	Strings names;
	for (const EmbeddedFile &file : EMBEDDED_FILES)
		if (file.path.starts_with(DEMO_FOLDER))
			names.push_back(Path(file.path).stem().string());
	return names;
}

Error demo_layer(const std::string &name, SceneLayer &layer)
{
	std::string_view text = embedded(std::string(DEMO_FOLDER) + canonical_name(name) + ".scene");
	if (text.empty())
		return {quoted_excerpt(name) + " is not one of " + join(demo_names(), ", ")};
	return parse_layer(text, "demo " + name, layer);
}

void apply_preset(Settings &settings)
{
	const Settings defaults;
	for (const Setting &setting : all_settings())
		if ((setting.group == Group::LOOK || setting.group == Group::EFFECTS) && setting.integer != &Settings::preset &&
		    !setting.path)
			copy_setting(settings, defaults, setting);
	SceneLayer look;
	check(parse_layer(preset_text(settings.preset), "config.h: PRESETS", look));
	for (const Assignment &line : look.assignments)
		check(parse_setting(settings, *line.setting, line.value));
}

Error assign(Settings &settings, const Setting &setting, std::string_view value, const Path &folder)
{
	Error error = parse_setting(settings, setting, value, folder);
	if (!error && setting.integer == &Settings::preset)
		apply_preset(settings);
	return error;
}

// config.h is checked like any other source of values.
static SceneLayer config_layer()
{
	SceneLayer layer;
	Settings defaults;
	apply_preset(defaults);
	for (const Setting &setting : all_settings())
		layer.assignments.push_back({&setting, setting_text(defaults, setting), "config.h: " + setting.name});
	return layer;
}

static Error apply_layer(SceneLayer layer, Settings &settings)
{
	auto is_preset = [](const Assignment &line) { return line.setting->integer == &Settings::preset; };
	std::stable_partition(layer.assignments.begin(), layer.assignments.end(), is_preset);
	for (const Assignment &line : layer.assignments)
		if (Error error = assign(settings, *line.setting, line.value, layer.folder))
			return with_context(line.origin, error);
	return {};
}

static std::string last_origin(std::span<const SceneLayer> layers, const Setting *setting)
{
	std::string origin = "config.h";
	for (const SceneLayer &layer : layers)
		for (const Assignment &line : layer.assignments)
			if (line.setting == setting)
				origin = line.origin;
	return origin;
}

Error build_settings(std::span<const SceneLayer> layers, Settings &settings)
{
	settings = {};
	check(apply_layer(config_layer(), settings));
	for (const SceneLayer &layer : layers)
		if (Error error = apply_layer(layer, settings))
			return error;
	return {};
}

Error check_cameras(std::span<const SceneLayer> layers, const Settings &settings)
{
	auto [error, setting] = camera_fault(settings);
	return error ? with_context(last_origin(layers, find_setting(setting)), error) : error;
}

Error build_scene(std::span<const SceneLayer> layers, Scene &scene, MaterialLibrary &library)
{
	Error error = build_settings(layers, scene.settings);
	if (error || (error = check_cameras(layers, scene.settings)) ||
	    (error = load_library(scene.settings.materials, library)))
		return error;
	Strings origins;
	scene.spheres.clear();
	scene.keyframes.clear();
	for (const SceneLayer &layer : layers) {
		if (!layer.spheres.empty()) {
			scene.spheres = layer.spheres;
			origins = layer.sphere_origins;
		}
		if (!layer.keyframes.empty())
			scene.keyframes = layer.keyframes;
	}
	return look_up_materials(library, scene.spheres, origins);
}

Error open_scene(const std::string &demo, const Path &file, const SceneLayer &flags, LoadedScene &opened)
{
	opened = {.demo_name = canonical_name(demo), .flags = flags, .file = {file}};
	SceneLayer lines = {.folder = file.parent_path()};
	Error error = demo.empty() ? Error{} : with_context("--demo", demo_layer(demo, opened.demo));
	if (error || (!file.empty() && (error = read_file(file, MAX_TEXT_BYTES, opened.file.text))) ||
	    (error = parse_layer(opened.file.text, file.string(), lines)))
		return error;
	for (const Assignment &flag : flags.assignments)
		opened.scene.held.push_back(flag.setting);
	return build_scene(std::array{opened.demo, lines, flags}, opened.scene, opened.library);
}
