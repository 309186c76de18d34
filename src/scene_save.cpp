// Writes a scene as text. Saving edits the user's own file: a line that is still true stays as it was typed, with its
// comment, and only what is missing is added. Printing is the same, from an empty file and with every setting.
#include "scene.h"

#include <map>

constexpr const char *FORMAT_2_LINE =
    "keyframes format-2 # the clock is time times speed, and a key of preset resets the whole look";

// The state of one pass over the old file's lines.
struct SceneWriter {
	const Scene &scene;
	Path folder;                               // where relative file names start
	Settings old_settings;                     // what the old file gives
	std::map<const Setting *, int> lines_left; // how many of each setting's old lines are still to come
	std::span<const Sphere> old_spheres;       // the spheres of the old lines that are still to come
	std::span<const Sphere> spheres;           // the scene's spheres that are still to be written
	std::vector<bool> key_written;             // for each of the scene's keyframes; empty if the demo has them
	bool needs_format_2_line;
	Strings lines;       // of the new file
	std::string heading; // the latest comment line
};

static void add_heading(SceneWriter &writer, const char *title)
{
	if (writer.heading == format("# %s", title))
		return;
	if (!trim(writer.lines.back()).empty())
		writer.lines.emplace_back();
	writer.heading = writer.lines.emplace_back(format("# %s", title));
}

// File names.

// Nothing counts as inside the root folder.
static bool is_inside(const Path &path, const Path &folder)
{
	return folder.has_relative_path() && path.generic_string().starts_with((folder / "").generic_string());
}

// Names a file so that the scene still works on another machine. The name starts from the scene's folder, or up to two
// levels above it if those do not hold the home folder; or else from the home folder; or else from the root.
static std::string portable_path(const Path &path, const Path &folder)
{
	const Path home = absolute_path(home_folder() / "x").parent_path(); // absolute_path resolves only a parent's links
	Path ancestor = folder;
	for (const std::string prefix : {"./", "../", "../../"}) {
		if (is_inside(path, ancestor) && (prefix == "./" || !is_inside(home / "", ancestor)))
			return prefix + path.lexically_relative(ancestor).generic_string();
		ancestor = ancestor.parent_path();
	}
	if (!home_folder().empty() && is_inside(path, home))
		return "~/" + path.lexically_relative(home).generic_string();
	return path.generic_string();
}

// With no folder, file names stay absolute.
static std::string portable_value(const Setting &setting, const std::string &value, const Path &folder)
{
	return setting.path && !folder.empty() && !is_built_in(setting, value) ? portable_path(value, folder) : value;
}

// Settings.

// True if keyframes of `preset` change this setting. A line that named it would stop them.
static bool follows_preset(const Scene &scene, const Setting &setting)
{
	return is_set_by_preset(setting) && is_keyed(scene, *find_setting("preset")) && !scene.keyframes.format_2 &&
	       !scene.set_by_file.contains(&setting) && !scene.set_by_flags.contains(&setting);
}

// Returns the text to put in place of `old_value`. A list that follows the presets stays relative, as in "+dof,-bloom".
static std::string new_value(const SceneWriter &writer, const Setting &setting, std::string_view old_value)
{
	const Settings &settings = writer.scene.settings;
	if (setting.kind == Kind::LIST && follows_preset(writer.scene, setting) &&
	    (old_value.empty() || is_relative_list(old_value))) {
		const int from = writer.old_settings.*setting.integer, to = settings.*setting.integer;
		Strings changes = split(old_value, ", \t");
		for (size_t bit = 0; bit < setting.names.size(); bit++)
			if ((from ^ to) >> bit & 1)
				changes.push_back((to >> bit & 1 ? "+" : "-") + setting.names[bit]);
		return join(changes, ",");
	}
	const std::string value = portable_value(setting, setting_text(settings, setting), writer.folder);
	return quote(value, value.starts_with('=') || value.starts_with(':')); // unquoted, it would read as a separator
}

// Of several lines for one setting, only the last decides, so only that one is changed.
static void update_setting_line(SceneWriter &writer, const SceneLine &line, std::string head, std::string comment)
{
	std::string value(line.value);
	if (--writer.lines_left[line.setting] == 0 &&
	    !same_value(writer.old_settings, writer.scene.settings, *line.setting)) {
		if (value.empty()) { // a bare `caption` has no space before or after its value
			head = std::string(trim(head)) + ' ';
			comment = trim(comment).empty() ? "" : ' ' + std::string(trim(comment));
		}
		value = new_value(writer, *line.setting, value);
	}
	writer.lines.push_back(head + value + comment);
}

// Returns the settings that a file would give over a demo once its `preset` line named this preset.
static Settings settings_with_preset(const SceneLayer &demo, const SceneLayer &file, int preset)
{
	SceneLayer layers[] = {demo, {.assignments = file.assignments, .folder = file.folder}};
	Settings settings = layered_settings(layers);
	if (const int old_preset = settings.preset; old_preset != preset) {
		const Setting *setting = find_setting("preset");
		layers[1].assignments.push_back({setting, setting->names[preset]});
		settings = layered_settings(layers);
		settings.preset = old_preset; // it still differs from the scene's, so its line is written
	}
	return settings;
}

// Adds a line for each setting that has none and needs one. The file must also be right if it is opened with the same
// --demo again, when the old file would give the settings `with_demo_flag`. `with_defaults` lists unchanged ones too.
static void add_missing_settings(SceneWriter &writer, const Settings &with_demo_flag, bool with_defaults)
{
	const Settings &settings = writer.scene.settings;
	for (const Setting &setting : all_settings()) {
		const bool listed = with_defaults || !same_value(with_demo_flag, settings, setting);
		const bool needed =
		    !same_value(writer.old_settings, settings, setting) || (listed && !follows_preset(writer.scene, setting));
		if (needed && !writer.lines_left.contains(&setting)) {
			add_heading(writer, group_title(setting.group));
			writer.lines.push_back(setting.name + " " + new_value(writer, setting, ""));
		}
	}
}

// Spheres.

std::string sphere_text(const Sphere &sphere)
{
	const Material &material = sphere.material;
	std::string text = sphere.kelvin > 0 ? "star" : "sphere";
	for (const double value : {sphere.position[0], sphere.position[1], sphere.position[2], sphere.radius})
		text += " " + number_text(value);
	if (sphere.kelvin > 0)
		return text + " " + number_text(sphere.kelvin);
	if (!material.name.empty())
		return text + " " +
		       quote(material.name,
		             looks_numeric(material.name) || material.name.find_first_of(",;") != std::string::npos);
	for (const MaterialValue &value : MATERIAL_VALUES)
		text += " " + number_text(material.*value.field);
	return material.ior == 1 ? text : text + " " + number_text(material.ior);
}

static void add_sphere_lines(SceneWriter &writer, size_t count)
{
	for (const Sphere &sphere : writer.spheres.first(count))
		writer.lines.push_back(sphere_text(sphere));
	writer.spheres = writer.spheres.subspan(count);
}

// A sphere keeps the line and the comment that match its id. A new sphere goes before the next one that has a line.
static void update_sphere_line(SceneWriter &writer, std::string_view text, const std::string &comment)
{
	const Sphere &old = writer.old_spheres.front();
	const auto match = std::ranges::find(writer.spheres, old.id, &Sphere::id);
	if (match != writer.spheres.end()) {
		add_sphere_lines(writer, match - writer.spheres.begin() + 1);
		std::string &line = writer.lines.back();
		line = line == sphere_text(old) ? std::string(text) : line + comment;
	}
	writer.old_spheres = writer.old_spheres.subspan(1);
	if (writer.old_spheres.empty())
		add_sphere_lines(writer, writer.spheres.size());
}

// Keyframes.

// Adds an `at` line for each run of keys that share a time.
static void add_keyframe_lines(SceneWriter &writer, const std::vector<Keyframe> &keys)
{
	for (size_t i = 0; i < keys.size(); i++) {
		const auto &[time, setting, value] = keys[i];
		if (i == 0 || time != keys[i - 1].time)
			writer.lines.push_back("at " + number_text(time));
		const std::string word = portable_value(*setting, value, writer.folder);
		const bool would_split =
		    word.find_first_of(" \t=") != std::string::npos || word.find("\u00a0") != std::string::npos;
		const bool empty_or_ends_in_punctuation = word.empty() || word.find_last_of(",;:") == word.size() - 1;
		writer.lines.back() += " " + setting->name + " " + quote(word, would_split || empty_or_ends_in_punctuation);
	}
}

// An old line keeps those of its keys that the scene still has.
static void update_keyframe_line(SceneWriter &writer, const SceneLine &line, std::string_view text,
                                 const std::string &comment)
{
	const Keyframes &keyframes = writer.scene.keyframes;
	std::vector<Keyframe> keys, kept;
	check(parse_keyframes(line, writer.folder, keys));
	for (const Keyframe &key : keys)
		if (const Keyframe *found = find_keyframe(keyframes, key);
		    found && !writer.key_written[found - keyframes.data()]) {
			writer.key_written[found - keyframes.data()] = true;
			kept.push_back(key);
		}
	if (kept.size() == keys.size()) {
		writer.lines.emplace_back(text);
	} else if (!kept.empty()) {
		add_keyframe_lines(writer, kept);
		writer.lines.back() += comment;
	}
}

static void add_missing_keyframes(SceneWriter &writer)
{
	std::vector<Keyframe> keys;
	for (size_t i = 0; i < writer.key_written.size(); i++)
		if (!writer.key_written[i])
			keys.push_back(writer.scene.keyframes[i]);
	if (!keys.empty() || writer.needs_format_2_line)
		add_heading(writer, "Keyframes");
	if (writer.needs_format_2_line)
		writer.lines.emplace_back(FORMAT_2_LINE);
	add_keyframe_lines(writer, keys);
}

// The whole file.

static std::string format_line()
{
	return std::string(FORMAT_LINE) + std::to_string(SCENE_FORMAT);
}

static void update_line(SceneWriter &writer, std::string_view text, bool keeps_demo)
{
	SceneLine line;
	check(split_scene_line(text.substr(text.starts_with(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.size() : 0), line));
	const size_t value_start = line.kind == LineKind::COMMENT ? 0 : line.value.data() - text.data();
	const std::string comment(text.substr(value_start + line.value.size())); // all that follows the value
	switch (line.kind) {
	case LineKind::COMMENT:
		writer.lines.push_back(format_line_version(text) > 0 ? format_line() : comment);
		if (!trim(text).empty())
			writer.heading = text;
		break;
	case LineKind::SETTING:
		return update_setting_line(writer, line, std::string(text.substr(0, value_start)), comment);
	case LineKind::SPHERE:
	case LineKind::STAR:
		return update_sphere_line(writer, text, comment);
	case LineKind::KEYFRAMES:
		return update_keyframe_line(writer, line, text, comment);
	case LineKind::DEMO:
		writer.lines.push_back(std::string(keeps_demo ? "" : "# ").append(text));
		break;
	case LineKind::KEYFRAME_RULES:
		if (writer.needs_format_2_line)
			writer.lines.emplace_back(text);
		writer.needs_format_2_line = false;
		break;
	}
}

static std::string update_text(const std::string &demo_flag, const SceneFile &old, std::span<const Sphere> written,
                               const Scene &scene, bool with_defaults)
{
	SceneLayer file = {.folder = old.path.empty() ? Path() : absolute_path(old.path).parent_path()};
	check(parse_layer(old.text, old.path.string(), file));
	// A file cannot remove all of a demo's spheres or keyframes. If the scene has, the `demo` line becomes a comment.
	SceneLayer demo = demo_layer(file.demo);
	const bool keeps_demo =
	    (demo.spheres.empty() || !scene.spheres.empty()) && (demo.keyframes.empty() || !scene.keyframes.empty());
	if (!keeps_demo)
		demo = {};

	const int preset = scene.settings.preset;
	SceneWriter writer = {scene, file.folder, settings_with_preset(demo, file, preset)};
	for (const Assignment &line : file.assignments)
		writer.lines_left[line.setting]++;
	writer.old_spheres = written.size() == file.spheres.size() ? written : file.spheres;
	// Spheres and keyframes that are still exactly the demo's need no lines.
	if (!file.spheres.empty() || !std::ranges::equal(scene.spheres, demo.spheres, {}, sphere_text, sphere_text))
		writer.spheres = scene.spheres;
	if (!file.keyframes.empty() || scene.keyframes != demo.keyframes)
		writer.key_written.resize(scene.keyframes.size());
	writer.needs_format_2_line = scene.keyframes.format_2;

	std::string text(old.text.starts_with(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "");
	if (file.format <= 0)
		writer.lines.push_back(format_line());
	for (std::string_view rest = std::string_view(old.text).substr(text.size()); !rest.empty();)
		update_line(writer, take_text_line(rest), keeps_demo);
	add_missing_settings(writer, settings_with_preset(demo_flag.empty() ? demo : demo_layer(demo_flag), file, preset),
	                     with_defaults);
	if (!writer.spheres.empty())
		add_heading(writer, "Spheres");
	add_sphere_lines(writer, writer.spheres.size());
	add_missing_keyframes(writer);
	const char *newline = old.text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
	return text + join(writer.lines, newline) + newline;
}

std::string scene_text(Scene scene)
{
	std::vector<Keyframe> keys;
	for (const Keyframe &key : scene.keyframes)
		if (!scene.set_by_flags.contains(key.setting))
			keys.push_back(key);
	scene.keyframes = make_keyframes(std::move(keys), scene.keyframes.format_2);
	return update_text("", {}, {}, scene, true);
}

std::string saved_scene_text(const std::string &demo_name, const SceneFile &old, std::span<const Sphere> written,
                             const Scene &scene)
{
	return update_text(demo_name, old, written, scene, false);
}
