// Scenes as text. A scene is built from layers, each over the last: a demo, a scene file, the flags.
#include "scene.h"

constexpr std::string_view DEMO_FOLDER = "assets/demos/";

static Error parse_sphere(const Words &words, Sphere &sphere)
{
	constexpr size_t GEOMETRY = 4; // words before the material
	bool by_value = words.size() > GEOMETRY && words[GEOMETRY].find_first_of("0123456789.,+-") == 0;
	if (words.size() <= GEOMETRY || (by_value && words.size() != GEOMETRY + std::size(MATERIAL_VALUES)))
		return {"expected X Y Z RADIUS, then a material's name or R G B METALLIC ROUGHNESS"};
	for (int axis = 0; axis < 3; axis++)
		if (Error error = parse_number(words[axis], -MAX_COORDINATE, MAX_COORDINATE, sphere.position[axis]))
			return blame({"xyz"[axis]}, error);
	if (Error error = parse_number(words[3], MIN_RADIUS, MAX_COORDINATE, sphere.radius))
		return blame("radius", error);
	std::span<const std::string> material = std::span(words).subspan(GEOMETRY);
	if (by_value)
		return parse_material_values(material, sphere.material);
	Error error = unquote(join(material, " "), sphere.material.name);
	return !error && sphere.material.name.empty() ? Error{"the material's name is empty"} : error;
}

static Error parse_line(std::string_view line, const std::string &origin, Layer &layer)
{
	Words first = split(line, " \t=:#");
	if (first.empty() || !line.starts_with(first[0]))
		return {"expected a setting's name, not " + cite(line)};
	std::string name = first[0];
	std::string_view rest = trim(line.substr(name.size()));
	if (rest.starts_with('=') || rest.starts_with(':'))
		rest.remove_prefix(1);

	if (canonical_name(name) == "sphere") {
		if (layer.spheres.size() == MAX_SPHERES)
			return {format("too many spheres: the limit is %d", MAX_SPHERES)};
		layer.sphere_origins.push_back(origin);
		return blame("sphere", parse_sphere(split(strip_comment(rest)), layer.spheres.emplace_back()));
	}

	const Setting *setting = find_setting(name);
	if (!setting) {
		Words names = setting_names();
		names.emplace_back("sphere");
		return unknown_name("setting", names, name);
	}
	std::string value;
	Settings trial;
	Error error = unquote(rest, value);
	if (!error)
		error =
		    value.empty() ? Error{"needs a value: " + setting_syntax(*setting)} : parse_setting(trial, *setting, value);
	layer.assignments.push_back({setting, value, origin + ": " + setting->name});
	return blame(setting->name, error);
}

Error parse_layer(std::string_view text, const std::string &source, Layer &layer)
{
	return read_lines(text, source, [&](std::string_view line, int number) {
		return parse_line(line, format("%s:%d", source.c_str(), number), layer);
	});
}

Error load_layer(const Path &path, Layer &layer)
{
	std::string text;
	if (Error error = read_file(path, MAX_TEXT_BYTES, text))
		return error;
	layer.folder = path.parent_path();
	return parse_layer(text, path, layer);
}

Words demo_names()
{
	Words names;
	for (const EmbeddedFile &file : EMBEDDED_FILES)
		if (file.path.starts_with(DEMO_FOLDER))
			names.push_back(Path(file.path).stem());
	return names;
}

Error demo_layer(const std::string &name, Layer &layer)
{
	std::string_view text = embedded(std::string(DEMO_FOLDER) + canonical_name(name) + ".scene");
	if (text.empty())
		return {cite(name) + " is not one of " + join(demo_names(), ", ")};
	return parse_layer(text, "demo " + name, layer);
}

void apply_preset(Settings &settings)
{
	const Settings defaults;
	for (const Setting &setting : all_settings())
		if ((setting.group == Group::LOOK || setting.group == Group::EFFECTS) && setting.integer != &Settings::preset &&
		    !setting.path)
			copy_setting(settings, defaults, setting);
	Layer look;
	check(parse_layer(PRESETS[settings.preset], "config.h: PRESETS", look));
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
static Layer config_layer()
{
	Layer layer;
	Settings defaults;
	apply_preset(defaults);
	for (const Setting &setting : all_settings())
		layer.assignments.push_back({&setting, setting_text(defaults, setting), "config.h: " + setting.name});
	return layer;
}

static Error apply_layer(Layer layer, Settings &settings)
{
	auto is_preset = [](const Assignment &line) { return line.setting->integer == &Settings::preset; };
	std::stable_partition(layer.assignments.begin(), layer.assignments.end(), is_preset);
	for (const Assignment &line : layer.assignments)
		if (Error error = assign(settings, *line.setting, line.value, layer.folder))
			return blame(line.origin, error);
	return {};
}

static std::string last_origin(std::span<const Layer> layers, double Settings::*field)
{
	std::string origin = "config.h";
	for (const Layer &layer : layers)
		for (const Assignment &line : layer.assignments)
			if (line.setting->number == field)
				origin = line.origin;
	return origin;
}

static Error take_spheres(const Layer &layer, const Library &library, Scene &scene)
{
	scene.spheres = layer.spheres;
	for (size_t index = 0; index < scene.spheres.size(); index++) {
		Material &material = scene.spheres[index].material;
		if (!material.name.empty())
			if (Error error = find_material(library, material.name, material))
				return blame(layer.sphere_origins[index], error);
	}
	return {};
}

Error build_scene(std::span<const Layer> layers, Scene &scene, Library &library)
{
	scene = {};
	Settings &settings = scene.settings;
	check(apply_layer(config_layer(), settings));
	const Layer *with_spheres = nullptr;
	for (const Layer &layer : layers) {
		if (Error error = apply_layer(layer, settings))
			return error;
		if (!layer.spheres.empty())
			with_spheres = &layer;
	}
	for (double Settings::*distance : {&Settings::distance, &Settings::editor_distance})
		if (Error error = check_distance(settings, settings.*distance))
			return blame(last_origin(layers, distance), error);
	if (Error error = load_library(settings.materials, library))
		return error;
	return with_spheres ? take_spheres(*with_spheres, library, scene) : Error{};
}

std::string sphere_text(const Sphere &sphere)
{
	Words words = {"sphere"};
	for (double value : {sphere.position[0], sphere.position[1], sphere.position[2], sphere.radius})
		words.push_back(number_text(value));
	if (!sphere.material.name.empty())
		words.push_back(sphere.material.name);
	else
		for (const MaterialValue &value : MATERIAL_VALUES)
			words.push_back(number_text(sphere.material.*value.field));
	return join(words, " ");
}

std::string scene_text(const Scene &scene, const Path &folder)
{
	std::string text = "# isco scene, format 1\n", inside = folder / "";
	const Setting *previous = nullptr;
	for (const Setting &setting : all_settings()) {
		if (!previous || previous->group != setting.group)
			text += format("\n# %s\n", group_title(setting.group));
		previous = &setting;
		std::string value = setting_text(scene.settings, setting);
		if (setting.path && !folder.empty() && value.starts_with(inside))
			value = "./" + value.substr(inside.size());
		text += setting.name + " " + quote(value) + "\n";
	}
	if (!scene.spheres.empty())
		text += "\n# Spheres\n";
	for (const Sphere &sphere : scene.spheres)
		text += sphere_text(sphere) + "\n";
	return text;
}

// A comment after a setting stays with it. Any other goes to the end, with the sphere that it was about.
static std::string with_comments(std::string text, const std::string &old)
{
	std::string others;
	for (const std::string &untrimmed : split(replace_all(old, "\ufeff", ""), "\r\n")) {
		std::string line(trim(untrimmed)), name = line.substr(0, line.find_first_of(" \t=:#"));
		size_t hash = line.find('#');
		for (std::string value; hash != std::string::npos && hash > name.size() &&
		                        unquote(line.substr(name.size(), hash - name.size()), value);)
			hash = line.find('#', hash + 1); // that one was inside quotes
		if (hash == std::string::npos || line == "# Spheres" || text.find(line + "\n") != std::string::npos)
			continue;
		if (const Setting *setting = find_setting(name))
			text.insert(text.find('\n', text.find("\n" + setting->name + " ") + 1), "  " + line.substr(hash));
		else
			others += (hash > 0 ? "# " : "") + line + "\n";
	}
	return others.empty() ? text : text + "\n" + others;
}

Error save_scene(const Scene &scene, const Path &path)
{
	std::string old;
	if (std::error_code failed; !std::filesystem::is_regular_file(path, failed) || read_file(path, MAX_TEXT_BYTES, old))
		old.clear();
	return write_file(path, with_comments(scene_text(scene, absolute_path(path).parent_path()), old));
}
