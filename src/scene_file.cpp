// Reads scene files and material tables. A scene is built in layers, each of which overrides those before it:
// config.h, a demo, the scene file, the flags. scene_save.cpp writes scenes.
#include "scene.h"

constexpr std::string_view DEMO_FOLDER = "assets/demos/";
constexpr size_t GEOMETRY_VALUES = 4;                        // X Y Z RADIUS
constexpr size_t OPAQUE_VALUES = std::size(MATERIAL_VALUES); // R G B METALLIC ROUGHNESS; IOR may follow

// Materials.

static Error parse_material_values(std::span<const Token> values, Material &material)
{
	for (size_t i = 0; i < OPAQUE_VALUES; i++)
		if (Error error = parse_number(values[i].text, 0, 1, material.*MATERIAL_VALUES[i].field))
			return with_context(MATERIAL_VALUES[i].name, error);
	if (values.size() == OPAQUE_VALUES)
		return {};
	return with_context("ior", parse_number(values.back().text, IOR_RANGE.low, IOR_RANGE.high, material.ior));
}

static Error parse_material_name(std::span<const Token> words, Material &material)
{
	std::string name;
	for (const Token &word : words)
		name += word.text + " ";
	material.name = canonical_name(name);
	return material.name.empty() ? Error{"the material's name is empty"} : Error{};
}

// Whether a token is a number from 0 to 1, which tells a material's value from the end of a name such as "Steel 304".
// A number with a decimal comma counts too, so that it is reported as a bad value.
static bool is_fraction(const Token &token)
{
	double value = 0;
	return !token.quoted && !parse_number(replace_all(token.text, ",", "."), 0, 1, value);
}

static Error parse_library_line(std::string_view line, Material &material)
{
	const std::string usage = "a material is NAME R G B METALLIC ROUGHNESS [IOR]";
	std::vector<Token> tokens;
	if (Error error = tokenize(line, VALUE_LIST, tokens))
		return error;
	if (tokens.size() <= OPAQUE_VALUES)
		return {usage};
	size_t name_length = tokens.size() - OPAQUE_VALUES;
	if (name_length > 1 && is_fraction(tokens[name_length - 1])) // there is one more value, so the line has an IOR
		name_length--;
	if (is_fraction(tokens[name_length - 1]))
		return {usage + "; quote a name that ends in a number from 0 to 1"};
	if (Error error = parse_material_name(std::span(tokens).first(name_length), material))
		return error;
	return parse_material_values(std::span(tokens).subspan(name_length), material);
}

Error parse_library(std::string_view text, const std::string &source, MaterialLibrary &library)
{
	LineReader lines;
	if (Error error = open_lines(lines, text, source))
		return error;
	MaterialLibrary parsed;
	std::set<std::string> names;
	while (next_line(lines)) {
		Material material = {};
		Error error = parse_library_line(lines.line, material);
		if (!error && !names.insert(material.name).second)
			error = {"there is already a material named " + quoted_excerpt(material.name)};
		if (error)
			return with_context(line_location(lines), error);
		parsed.push_back(material);
	}
	if (parsed.empty())
		return {source + ": the file has no materials"};
	library = parsed;
	return {};
}

Error load_library(const std::string &path, MaterialLibrary &library)
{
	std::string text(embedded("assets/materials.txt"));
	if (path != "built-in")
		if (Error error = read_file(path, MAX_TEXT_BYTES, text))
			return error;
	return parse_library(text, path, library);
}

Error find_material(const MaterialLibrary &library, std::string_view name, Material &material)
{
	const auto found = std::ranges::find(library, canonical_name(name), &Material::name);
	if (found != library.end()) {
		material = *found;
		return {};
	}
	Strings names;
	for (const Material &known : library)
		names.push_back(known.name);
	return unknown_name("material", names, name);
}

Error look_up_materials(const MaterialLibrary &library, std::span<Sphere> spheres, const Strings &origins)
{
	for (size_t i = 0; i < spheres.size(); i++)
		if (Material &material = spheres[i].material; !material.name.empty())
			if (Error error = find_material(library, material.name, material))
				return origins.empty() ? error : with_context(origins[i], error);
	return {};
}

// The lines of a scene file.

struct Keyword {
	std::string_view name;
	LineKind kind;
	Syntax syntax;
};

constexpr Keyword KEYWORDS[] = {{"sphere", LineKind::SPHERE, VALUE_LIST},
                                {"star", LineKind::STAR, VALUE_LIST},
                                {"at", LineKind::KEYFRAMES, NAME_VALUE_PAIRS},
                                {"demo", LineKind::DEMO, ONE_VALUE},
                                {"keyframes", LineKind::KEYFRAME_RULES, ONE_VALUE}};

Error split_scene_line(std::string_view text, SceneLine &line)
{
	line = {};
	text = trim(text);
	if (text.empty() || text[0] == '#')
		return {};
	const size_t no_break_space = text.find("\u00a0");
	const std::string_view name = text.substr(0, std::min(text.find_first_of(" \t=:#"), no_break_space));
	if (name.empty())
		return {"expected a setting's name, not " + quoted_excerpt(text)};
	line.name = canonical_name(name);
	line.setting = find_setting(name);
	const Keyword *keyword = std::ranges::find(KEYWORDS, line.name, &Keyword::name);
	if (!line.setting && keyword == std::end(KEYWORDS)) {
		Strings names = setting_names();
		names.insert(names.end(), {"sphere", "star", "at", "demo"});
		return unknown_name("setting", names, name);
	}
	line.kind = line.setting ? LineKind::SETTING : keyword->kind;
	const Syntax setting_value = line.setting && line.setting->text ? ONE_PROSE_VALUE : ONE_VALUE;
	const Syntax syntax = line.setting ? setting_value : keyword->syntax;
	std::string_view arguments = trim(text.substr(name.size())), comment;
	if (arguments.starts_with('=') || arguments.starts_with(':'))
		arguments = trim(arguments.substr(1));
	Error error = tokenize(arguments, syntax, line.tokens, &comment);
	line.value = trim(arguments.substr(0, arguments.size() - comment.size()));
	return with_context(line.name, error);
}

static Error parse_geometry(const std::vector<Token> &tokens, Sphere &sphere)
{
	for (int axis = 0; axis < 3; axis++)
		if (Error error = parse_number(tokens[axis].text, -MAX_COORDINATE, MAX_COORDINATE, sphere.position[axis]))
			return with_context(std::string(1, "xyz"[axis]), error);
	return with_context("radius", parse_number(tokens[3].text, MIN_RADIUS, MAX_COORDINATE, sphere.radius));
}

static Error parse_star(const std::vector<Token> &tokens, Sphere &sphere)
{
	if (tokens.size() != GEOMETRY_VALUES + 1)
		return {"expected X Y Z RADIUS KELVIN"};
	if (Error error = parse_geometry(tokens, sphere))
		return error;
	return with_context("kelvin", parse_number(tokens.back().text, STAR_KELVINS.low, STAR_KELVINS.high, sphere.kelvin));
}

static Error parse_sphere(const std::vector<Token> &tokens, Sphere &sphere)
{
	constexpr const char *USAGE = "expected X Y Z RADIUS, then a material's name or R G B METALLIC ROUGHNESS [IOR]";
	if (tokens.size() <= GEOMETRY_VALUES)
		return {USAGE};
	if (Error error = parse_geometry(tokens, sphere))
		return error;
	const std::span<const Token> material = std::span(tokens).subspan(GEOMETRY_VALUES);
	const bool count_fits = material.size() == OPAQUE_VALUES || material.size() == OPAQUE_VALUES + 1;
	const bool has_values = looks_numeric(material[0].raw) && (count_fits || looks_numeric(material.back().raw));
	if (!has_values)
		return parse_material_name(material, sphere.material);
	return count_fits ? parse_material_values(material, sphere.material) : Error{USAGE};
}

Error parse_keyframes(const SceneLine &line, const Path &folder, std::vector<Keyframe> &keys)
{
	static const Setting &time_setting = *find_setting("time");
	const std::vector<Token> &tokens = line.tokens;
	if (tokens.size() < 3 || tokens.size() % 2 == 0)
		return {"expected TIME, then a NAME and a VALUE for each setting"};
	double time = 0;
	if (Error error = parse_number(tokens[0].text, time_setting.least, time_setting.most, time))
		return with_context("time", error);
	Settings parsed;
	for (size_t i = 1; i < tokens.size(); i += 2) {
		const Setting *setting = find_setting(tokens[i].text);
		const std::string &value = tokens[i + 1].text;
		if (!setting)
			return unknown_name("setting", setting_names(), tokens[i].text);
		if (!can_animate(*setting))
			return {setting->name + " cannot have keyframes"};
		if (Error error = parse_setting(parsed, *setting, value, folder))
			return with_context(setting->name, error);
		// A list stays as it was typed, since it may be relative, as "+dof" is.
		keys.push_back({time, setting, setting->kind == Kind::LIST ? value : setting_text(parsed, *setting)});
	}
	return {};
}

// Layers.

Strings demo_names()
{
	Strings names;
	for (const EmbeddedFile &file : EMBEDDED_FILES)
		if (file.path.starts_with(DEMO_FOLDER))
			names.push_back(Path(file.path).stem().string());
	return names;
}

static std::string_view demo_text(const std::string &name)
{
	return embedded(std::string(DEMO_FOLDER) + canonical_name(name) + ".scene");
}

Error check_demo_name(const std::string &name)
{
	return demo_text(name).empty() ? Error{quoted_excerpt(name) + " is not one of " + join(demo_names(), ", ")}
	                               : Error{};
}

SceneLayer demo_layer(const std::string &name)
{
	SceneLayer layer;
	if (!name.empty())
		check(parse_layer(demo_text(name), "demo " + name, layer));
	return layer;
}

int format_line_version(std::string_view line)
{
	line = trim(line.starts_with(BYTE_ORDER_MARK) ? line.substr(BYTE_ORDER_MARK.size()) : line);
	return line.starts_with(FORMAT_LINE) ? atoi(std::string(line.substr(FORMAT_LINE.size(), 6)).c_str()) : 0;
}

static Error parse_line(const SceneLine &line, const LineReader &lines, SceneLayer &layer, std::vector<Keyframe> &keys)
{
	const std::string value = line.tokens.empty() ? "" : line.tokens[0].text;
	switch (line.kind) {
	case LineKind::COMMENT:
		return {};
	case LineKind::SETTING: {
		if (value.empty() && !line.setting->text)
			return {"needs a value: " + setting_syntax(*line.setting)};
		Settings scratch;
		layer.assignments.push_back({line.setting, value, line_location(lines) + ": " + line.name});
		return parse_setting(scratch, *line.setting, value);
	}
	case LineKind::SPHERE:
	case LineKind::STAR: {
		if (layer.spheres.size() == MAX_SPHERES)
			return {format("too many spheres: the limit is %d", MAX_SPHERES)};
		layer.sphere_origins.push_back(line_location(lines));
		Sphere &sphere = layer.spheres.emplace_back();
		return line.kind == LineKind::STAR ? parse_star(line.tokens, sphere) : parse_sphere(line.tokens, sphere);
	}
	case LineKind::KEYFRAMES:
		return parse_keyframes(line, layer.folder, keys);
	case LineKind::DEMO:
		layer.demo = canonical_name(value);
		return check_demo_name(value);
	case LineKind::KEYFRAME_RULES:
		return canonical_name(value) == "format-2" ? Error{} : Error{"expected format-2; a keyframe starts with 'at'"};
	}
	return {};
}

Error parse_layer(std::string_view text, const std::string &source, SceneLayer &layer)
{
	for (std::string_view rest = text; !rest.empty() && layer.format <= 0;)
		layer.format = format_line_version(take_text_line(rest));
	if (layer.format > SCENE_FORMAT)
		return {format("%s: format %d needs a newer isco", source.c_str(), layer.format)};
	LineReader lines;
	if (Error error = open_lines(lines, text, source))
		return error;
	std::vector<Keyframe> keys;
	bool format_2 = layer.format == 1 || layer.format == 2;
	for (int keyframe_lines = 0; next_line(lines);) {
		SceneLine line;
		Error error = split_scene_line(lines.line, line);
		if (!error)
			error = with_context(line.name, parse_line(line, lines, layer, keys));
		if (line.kind == LineKind::KEYFRAMES && ++keyframe_lines > MAX_KEYFRAMES)
			error = {format("too many keyframes: the limit is %d", MAX_KEYFRAMES)};
		if (error)
			return with_context(line_location(lines), error);
		format_2 |= line.kind == LineKind::KEYFRAME_RULES;
	}
	layer.keyframes = make_keyframes(std::move(keys), format_2);
	return {};
}

// Building the scene.

// config.h's values are checked like any others.
static Settings parse_defaults()
{
	Settings defaults;
	apply_preset(defaults);
	for (const Setting &setting : all_settings())
		check(with_context("config.h: " + setting.name,
		                   parse_setting(defaults, setting, setting_text(defaults, setting))));
	return defaults;
}

const Settings &default_settings()
{
	static const Settings defaults = parse_defaults();
	return defaults;
}

// A layer's preset is applied first, whichever line it is on, so that the layer's other settings win.
Settings layered_settings(std::span<const SceneLayer> layers)
{
	Settings settings = default_settings();
	for (const SceneLayer &layer : layers) {
		if (layer.format == 1) // scenes of format 1 had no glow
			settings.glow = 0;
		for (const bool preset_pass : {true, false})
			for (const Assignment &line : layer.assignments)
				if (is_preset(*line.setting) == preset_pass)
					check(assign(settings, *line.setting, line.value, layer.folder));
	}
	return settings;
}

// The error names the last line or flag that set the setting at fault.
static Error check_cameras(std::span<const SceneLayer> layers, const Settings &settings)
{
	CameraFault fault = camera_fault(settings);
	if (!fault.error)
		return {};
	std::string origin = "config.h";
	for (const SceneLayer &layer : layers)
		for (const Assignment &line : layer.assignments)
			if (line.setting->name == fault.setting) {
				origin = line.origin;
				fault.error.status = layer.is_flags ? EXIT_USAGE : EXIT_FAILURE;
			}
	return with_context(origin, fault.error);
}

// Returns the settings that a file sets, among those that a preset also sets. If it lists them all, as --print
// does, none is returned: only those that differ from its preset count as chosen, and evaluate_preset keeps those.
static std::set<const Setting *> look_set_by(const SceneLayer &file)
{
	std::set<const Setting *> named;
	for (const Assignment &line : file.assignments)
		if (is_set_by_preset(*line.setting) && !(line.setting->kind == Kind::LIST && is_relative_list(line.value)))
			named.insert(line.setting);
	if (std::ssize(named) == std::ranges::count_if(all_settings(), is_set_by_preset))
		named.clear();
	return named;
}

Error load_scene(const std::string &demo_name, const SceneFile &file, const SceneLayer &flags, LoadedScene &loaded)
{
	SceneLayer own = {.folder = file.path.parent_path()};
	if (Error error = parse_layer(file.text, file.path.string(), own))
		return error;
	const SceneLayer demo = demo_layer(demo_name.empty() ? own.demo : demo_name);
	const SceneLayer layers[] = {demo, own, flags};
	const SceneLayer &with_spheres = own.spheres.empty() ? demo : own;
	Scene scene = {layered_settings(layers), with_spheres.spheres, (own.keyframes.empty() ? demo : own).keyframes};
	if (is_keyed(scene, *find_setting("preset")) && !scene.keyframes.format_2)
		scene.set_by_file = look_set_by(own);
	for (const Assignment &flag : flags.assignments)
		scene.set_by_flags.insert(flag.setting);

	MaterialLibrary library;
	if (Error error = check_cameras(layers, scene.settings))
		return error;
	if (Error error = load_library(scene.settings.materials, library))
		return error;
	if (Error error = look_up_materials(library, scene.spheres, with_spheres.sphere_origins))
		return error;
	loaded = {.scene = scene, .library = library, .demo_name = canonical_name(demo_name), .flags = flags, .file = file};
	return {};
}

Error open_scene(const std::string &demo_name, const Path &path, const SceneLayer &flags, LoadedScene &loaded)
{
	SceneFile file = {path};
	if (!path.empty())
		if (Error error = read_file(path, MAX_TEXT_BYTES, file.text))
			return error;
	return load_scene(demo_name, file, flags, loaded);
}

Settings file_settings(const std::string &demo_name, const SceneFile &file)
{
	SceneLayer own = {.folder = file.path.parent_path()};
	check(parse_layer(file.text, file.path.string(), own));
	const SceneLayer layers[] = {demo_layer(demo_name.empty() ? own.demo : demo_name), own};
	return layered_settings(layers);
}
