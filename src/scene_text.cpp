// Writes a scene as text: afresh, or into the file that a user typed, changing no more of that than it must.
#include "scene.h"

constexpr size_t NOWHERE = std::string::npos;

static std::string sphere_values(const Sphere &sphere)
{
	Strings words;
	for (double value : {sphere.position[0], sphere.position[1], sphere.position[2], sphere.radius})
		words.push_back(number_text(value));
	if (sphere.kelvin > 0)
		words.push_back(number_text(sphere.kelvin));
	else if (const std::string &name = sphere.material.name; !name.empty())
		words.push_back(quote(name, looks_numeric(name) || name.find_first_of(",;") != NOWHERE));
	else
		for (const MaterialValue &value : MATERIAL_VALUES)
			words.push_back(number_text(sphere.material.*value.field));
	if (sphere.kelvin == 0 && sphere.material.name.empty() && sphere.material.ior != 1)
		words.push_back(number_text(sphere.material.ior));
	return join(words, " ");
}

std::string sphere_text(const Sphere &sphere)
{
	return (sphere.kelvin > 0 ? "star " : "sphere ") + sphere_values(sphere);
}

// From the scene's folder if it is in that or close by, and else from home: so it holds on another machine too.
static std::string portable_path(const Path &path, const Path &folder)
{
	const Path home = absolute_path(home_folder() / "x").parent_path();
	auto is_under = [](const Path &inner, const Path &outer) {
		return inner.generic_string().starts_with((outer / "").generic_string());
	};
	auto within = [&](const Path &place) { return place.has_relative_path() && is_under(path, place); };
	Path above = folder;
	for (std::string way : {"./", "../", "../../"}) {
		if (within(above) && (way == "./" || !is_under(home / "", above)))
			return way + path.lexically_relative(above).generic_string();
		above = above.parent_path();
	}
	return !home_folder().empty() && within(home) ? "~/" + path.lexically_relative(home).generic_string()
	                                              : path.generic_string();
}

static std::string value_text(const Settings &settings, const Setting &setting, const Path &folder)
{
	std::string value = setting_text(settings, setting);
	return quote(setting.path && !folder.empty() && !is_built_in(setting, value) ? portable_path(value, folder)
	                                                                             : value);
}

// Under their groups' titles.
static Strings setting_lines(const Settings &settings, const Path &folder,
                             const std::function<bool(const Setting &)> &wanted)
{
	Strings lines;
	const Setting *previous = nullptr;
	for (const Setting &setting : all_settings()) {
		if (!wanted(setting))
			continue;
		if (!previous || previous->group != setting.group)
			lines.insert(lines.end(), {"", format("# %s", group_title(setting.group))});
		previous = &setting;
		lines.push_back(setting.name + " " + value_text(settings, setting, folder));
	}
	return lines;
}

std::string scene_text(Scene scene)
{
	std::erase_if(scene.keyframes, [&](const Keyframe &key) { return std::ranges::count(scene.held, key.setting); });
	return revised_scene_text("", {}, scene, "");
}

// One line of a file, in pieces that join to give it back.
struct TypedLine {
	std::string lead, value, tail; // the name with its separator; the value; the comment with the gap before it
	const Setting *setting;
	bool is_sphere;
};

static TypedLine take_apart(std::string_view line)
{
	SceneLayer layer;
	if (trim(line).starts_with('#') || parse_layer(line, "", layer) ||
	    (layer.assignments.empty() && layer.spheres.empty()))
		return {std::string(line)};
	std::string_view rest = after_name(trim(line));
	const bool is_prose = !layer.assignments.empty() && layer.assignments.back().setting->text;
	size_t start = rest.data() - line.data(),
	       length = trim(rest.substr(0, (is_prose ? comment_start_in_prose : comment_start)(rest))).size();
	return {std::string(line.substr(0, start)), std::string(line.substr(start, length)),
	        std::string(line.substr(start + length)),
	        layer.assignments.empty() ? nullptr : layer.assignments.back().setting, !layer.spheres.empty()};
}

static void set_value(TypedLine &line, const std::string &value)
{
	if (line.value.empty()) { // a bare `caption` has no gap on either side
		line.lead = std::string(trim(line.lead)) + " ";
		line.tail = trim(line.tail).empty() ? "" : " " + std::string(trim(line.tail));
	}
	line.value = value;
}

static std::string joined(const std::vector<TypedLine> &lines, const std::string &newline)
{
	std::string text;
	for (const TypedLine &line : lines)
		text += line.lead + line.value + line.tail + newline;
	return text;
}

// A line changes only if the file no longer gives its setting's value. The preset is first, as others build on it.
static void revise_settings(std::vector<TypedLine> &lines, const Settings &settings, const Path &folder)
{
	auto last_line_of = [&](const Setting &setting) {
		return std::ranges::find(lines.rbegin(), lines.rend(), &setting, &TypedLine::setting);
	};
	auto is_absent = [&](const Setting &setting) { return last_line_of(setting) == lines.rend(); };
	for (const std::string &line : setting_lines(settings, folder, is_absent))
		lines.push_back(take_apart(line));
	for (bool only_preset : {true, false}) {
		SceneLayer layer = {.folder = folder};
		Settings given;
		check(parse_layer(joined(lines, "\n"), "the scene being saved", layer));
		check(build_settings({&layer, 1}, given));
		for (const Setting &setting : all_settings())
			if ((!only_preset || setting.integer == &Settings::preset) &&
			    setting_text(given, setting) != setting_text(settings, setting))
				set_value(*last_line_of(setting), value_text(settings, setting, folder));
	}
}

// A sphere's line, with its comment, follows the sphere. A new one goes before the next that has a line.
static std::vector<TypedLine> with_spheres(const std::vector<TypedLine> &old, std::span<const Sphere> written,
                                           std::span<const Sphere> spheres)
{
	std::vector<TypedLine> lines;
	size_t lines_left = std::ranges::count(old, true, &TypedLine::is_sphere);
	auto add_new = [&](size_t count) {
		for (const Sphere &sphere : spheres.first(count))
			lines.push_back({sphere_text(sphere)});
		spheres = spheres.subspan(count);
	};
	written = written.size() == lines_left ? written : std::span<const Sphere>();
	for (size_t index = 0; const TypedLine &line : old) {
		if (!line.is_sphere) {
			lines.push_back(line);
			continue;
		}
		auto now = index < written.size() ? std::ranges::find(spheres, written[index].id, &Sphere::id) : spheres.end();
		if (now != spheres.end()) {
			add_new(now - spheres.begin());
			bool same = sphere_values(written[index]) == sphere_values(spheres[0]);
			lines.push_back(same ? line : TypedLine{sphere_text(spheres[0]), "", line.tail});
			spheres = spheres.subspan(1);
		}
		index++;
		if (--lines_left == 0)
			add_new(spheres.size());
	}
	if (!spheres.empty() && !std::ranges::count(old, "# Spheres", &TypedLine::lead))
		lines.insert(lines.end(), {{""}, {"# Spheres"}});
	add_new(spheres.size());
	return lines;
}

// They all have one time.
static std::string keyframe_text(std::span<const Keyframe> keys, const Path &folder)
{
	std::string text = "at " + number_text(keys[0].time);
	for (const auto &[time, setting, value] : keys) {
		std::string word =
		    setting->path && !folder.empty() && !is_built_in(*setting, value) ? portable_path(value, folder) : value;
		text += " " + setting->name + " " +
		        quote(word, word.find_first_of(" \t=") != NOWHERE || word.find_last_of(",;:") == word.size() - 1);
	}
	return text;
}

// A line keeps those of its keys that are still true. The rest go at the end.
static std::vector<TypedLine> with_keyframes(const std::vector<TypedLine> &old, std::vector<Keyframe> left,
                                             const Path &folder)
{
	std::vector<TypedLine> lines;
	for (const TypedLine &line : old) {
		SceneLayer layer = {.folder = folder};
		check(parse_layer(line.setting || line.is_sphere ? "" : line.lead, "the scene being saved", layer));
		if (!std::erase_if(layer.keyframes, [&](const Keyframe &key) { return !std::erase(left, key); }))
			lines.push_back(line);
		else if (size_t comment = std::min(comment_start(line.lead), line.lead.size()); !layer.keyframes.empty())
			lines.push_back({keyframe_text(layer.keyframes, folder), comment < line.lead.size() ? " " : "",
			                 line.lead.substr(comment)});
	}
	if (!left.empty() && !std::ranges::count(old, "# Keyframes", &TypedLine::lead))
		lines.insert(lines.end(), {{""}, {"# Keyframes"}});
	for (std::span<const Keyframe> rest = left; !rest.empty();) {
		size_t count = std::ranges::count(rest, rest[0].time, &Keyframe::time);
		lines.push_back({keyframe_text(rest.first(count), folder)});
		rest = rest.subspan(count);
	}
	return lines;
}

std::string revised_scene_text(std::string_view old, std::span<const Sphere> written, const Scene &scene,
                               const Path &folder)
{
	std::string mark(old.starts_with(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : ""),
	    newline = old.find("\r\n") == NOWHERE ? "\n" : "\r\n";
	std::vector<TypedLine> lines;
	for (old.remove_prefix(mark.size()); !old.empty();)
		lines.push_back(take_apart(take_text_line(old)));
	auto header =
	    std::ranges::find_if(lines, [](const TypedLine &line) { return trim(line.lead).starts_with(FORMAT_LINE); });
	header = header == lines.end() ? lines.insert(lines.begin(), TypedLine{}) : header;
	header->lead = std::string(FORMAT_LINE) + std::to_string(SCENE_FORMAT);
	revise_settings(lines, scene.settings, folder);
	return mark + joined(with_keyframes(with_spheres(lines, written, scene.spheres), scene.keyframes, folder), newline);
}
