// Writes a scene as text. Saving edits the user's own file: a line that is still true stays as it was typed, with its
// comment, and only what is missing is added. Printing is the same, from an empty file and with every setting.
#include "scene.h"

constexpr size_t NO_POSITION = std::string::npos;
constexpr const char *FORMAT_2_LINE =
    "keyframes format-2 # the clock is time times speed, and a key of preset resets the whole look";

// One line of the file. Its three parts join to give it back.
struct TextLine {
	std::string head;  // the name and its separator, or the whole of a comment or a new line
	std::string value; // as it was typed, with any quotes
	std::string tail;  // the comment, with the space before it
	LineKind kind = LineKind::COMMENT;
	const Setting *setting = nullptr;
};

using TextLines = std::vector<TextLine>;

static TextLine split_text_line(std::string_view text)
{
	SceneLine line;
	if (split_scene_line(text, line) || line.kind == LineKind::COMMENT)
		return {std::string(text)};
	const size_t start = line.value.data() - text.data(), end = start + line.value.size();
	return {std::string(text.substr(0, start)), std::string(line.value), std::string(text.substr(end)), line.kind,
	        line.setting};
}

static std::string line_text(const TextLine &line)
{
	return line.head + line.value + line.tail;
}

static void add_heading(TextLines &lines, const std::string &title)
{
	if (!trim(line_text(lines.back())).empty())
		lines.emplace_back();
	lines.push_back({"# " + title});
}

static void add_heading_once(TextLines &lines, const std::string &title)
{
	const std::string heading = "# " + title;
	for (const TextLine &line : lines)
		if (line.head == heading)
			return;
	add_heading(lines, title);
}

// File names.

static bool is_inside(const Path &path, const Path &folder)
{
	return folder.has_relative_path() && path.generic_string().starts_with((folder / "").generic_string());
}

// Names a file so that the scene still works on another machine: from the scene's folder if the file is in or near
// that, and otherwise from the home folder.
static std::string portable_path(const Path &path, const Path &folder)
{
	const Path home = absolute_path(home_folder() / "x").parent_path();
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
	       !contains_setting(scene.pinned, setting) && !contains_setting(scene.held, setting);
}

// Returns the relative list, such as "+dof,-bloom", that turns `from` into `to`.
static std::string list_changes(const Setting &setting, int from, int to)
{
	Strings changes;
	for (size_t bit = 0; bit < setting.names.size(); bit++)
		if ((from ^ to) >> bit & 1)
			changes.push_back((to >> bit & 1 ? "+" : "-") + setting.names[bit]);
	return join(changes, ",");
}

// Changes a line that gives the wrong value. `given` is what the file gives now.
static void correct_line(TextLine &line, const Scene &scene, const Settings &given, const Path &folder)
{
	const Setting &setting = *line.setting;
	if (line.value.empty()) { // a bare `caption` has no space before or after its value
		line.head = std::string(trim(line.head)) + " ";
		line.tail = trim(line.tail).empty() ? "" : " " + std::string(trim(line.tail));
	}
	const std::string value = portable_value(setting, setting_text(scene.settings, setting), folder);
	if (setting.kind == Kind::LIST && follows_preset(scene, setting) &&
	    (line.value.empty() || is_relative_list(line.value)))
		line.value += (line.value.empty() ? "" : ",") +
		              list_changes(setting, given.*setting.integer, scene.settings.*setting.integer);
	else
		line.value = quote(value, value.starts_with('=') || value.starts_with(':')); // which may follow a name
}

struct SaveOptions {
	Path folder;           // that file names are relative to
	std::string demo_name; // from --demo
	bool lists_defaults;
};

// Returns what the file gives over a demo once its preset is right. The preset decides the rest of the look.
static Settings evaluate_lines(const TextLines &lines, const SceneLayer &demo, const Path &folder, int preset)
{
	std::string text;
	for (const TextLine &line : lines)
		if (line.setting)
			text += line_text(line) + "\n";
	SceneLayer layers[] = {demo, {.folder = folder}};
	check(parse_layer(text, "the scene being saved", layers[1]));
	Settings given = layered_settings(layers);
	if (const int old_preset = given.preset; old_preset != preset) {
		const Setting *setting = find_setting("preset");
		layers[1].assignments.push_back({setting, setting->names[preset]});
		given = layered_settings(layers);
		given.preset = old_preset; // so that its line is corrected
	}
	return given;
}

static void update_settings(TextLines &lines, const Scene &scene, const SceneLayer &demo, const SaveOptions &options)
{
	const Settings &settings = scene.settings;
	const Settings given = evaluate_lines(lines, demo, options.folder, settings.preset);
	// The file must also be right if it is opened with the same --demo again.
	const SceneLayer flag_demo = options.demo_name.empty() ? demo : demo_layer(options.demo_name);
	const Settings given_with_flag = evaluate_lines(lines, flag_demo, options.folder, settings.preset);

	std::vector<size_t> last_line(all_settings().size(), NO_POSITION);
	for (size_t i = 0; i < lines.size(); i++)
		if (lines[i].setting)
			last_line[lines[i].setting - all_settings().data()] = i;
	const Setting *last_added = nullptr;
	for (const Setting &setting : all_settings()) {
		const size_t line = last_line[&setting - all_settings().data()];
		const bool differs = !same_value(given, settings, setting);
		const bool listed = options.lists_defaults || !same_value(given_with_flag, settings, setting);
		if (line != NO_POSITION && differs) {
			correct_line(lines[line], scene, given, options.folder);
		} else if (line == NO_POSITION && (differs || (listed && !follows_preset(scene, setting)))) {
			if (!last_added || last_added->group != setting.group)
				add_heading(lines, group_title(setting.group));
			last_added = &setting;
			lines.push_back({setting.name, "", "", LineKind::SETTING, &setting});
			correct_line(lines.back(), scene, given, options.folder);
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
		       quote(material.name, looks_numeric(material.name) || material.name.find_first_of(",;") != NO_POSITION);
	for (const MaterialValue &value : MATERIAL_VALUES)
		text += " " + number_text(material.*value.field);
	return material.ior == 1 ? text : text + " " + number_text(material.ior);
}

static bool is_sphere_line(const TextLine &line)
{
	return line.kind == LineKind::SPHERE || line.kind == LineKind::STAR;
}

// Moves the first `count` spheres from `remaining` to new lines.
static void add_sphere_lines(TextLines &lines, std::span<const Sphere> &remaining, size_t count)
{
	for (const Sphere &sphere : remaining.first(count))
		lines.push_back({sphere_text(sphere)});
	remaining = remaining.subspan(count);
}

// `written` are the spheres of the old lines. A sphere keeps its line and its comment, which its id finds. A new
// sphere goes before the next one that has a line.
static TextLines update_spheres(const TextLines &old, std::span<const Sphere> written,
                                std::span<const Sphere> remaining)
{
	const size_t line_count = std::count_if(old.begin(), old.end(), is_sphere_line);
	TextLines lines;
	size_t index = 0;
	for (const TextLine &line : old) {
		if (!is_sphere_line(line)) {
			lines.push_back(line);
			continue;
		}
		size_t match = written.size() == line_count ? 0 : remaining.size();
		while (match < remaining.size() && remaining[match].id != written[index].id)
			match++;
		if (match < remaining.size()) {
			add_sphere_lines(lines, remaining, match);
			const std::string text = sphere_text(remaining[0]);
			lines.push_back(text == sphere_text(written[index]) ? line : TextLine{text, "", line.tail});
			remaining = remaining.subspan(1);
		}
		if (++index == line_count)
			add_sphere_lines(lines, remaining, remaining.size());
	}
	if (!remaining.empty())
		add_heading_once(lines, "Spheres");
	add_sphere_lines(lines, remaining, remaining.size());
	return lines;
}

static bool same_spheres(std::span<const Sphere> a, std::span<const Sphere> b)
{
	if (a.size() != b.size())
		return false;
	for (size_t i = 0; i < a.size(); i++)
		if (sphere_text(a[i]) != sphere_text(b[i]))
			return false;
	return true;
}

// Keyframes.

// Adds an `at` line for each run of keys that share a time.
static void add_keyframe_lines(TextLines &lines, const std::vector<Keyframe> &keys, const Path &folder)
{
	for (size_t i = 0; i < keys.size(); i++) {
		const auto &[time, setting, value] = keys[i];
		if (i == 0 || time != keys[i - 1].time)
			lines.push_back({"at " + number_text(time)});
		const std::string word = portable_value(*setting, value, folder);
		const bool would_split = word.find_first_of(" \t=") != NO_POSITION || word.find("\u00a0") != NO_POSITION;
		const bool ends_in_punctuation = word.find_last_of(",;:") == word.size() - 1;
		lines.back().head += " " + setting->name + " " + quote(word, would_split || ends_in_punctuation);
	}
}

// An old line keeps those of its keys that the scene still has. The other keys go at the end.
static TextLines update_keyframes(const TextLines &old, const Keyframes &keyframes, const Path &folder)
{
	TextLines lines;
	std::vector<bool> written(keyframes.size());
	bool needs_format_2_line = keyframes.format_2;
	for (const TextLine &line : old) {
		if (line.kind == LineKind::KEYFRAME_RULES && !needs_format_2_line)
			continue;
		needs_format_2_line &= line.kind != LineKind::KEYFRAME_RULES;
		std::vector<Keyframe> keys, kept;
		if (line.kind == LineKind::KEYFRAMES) {
			const std::string text = line_text(line);
			SceneLine parsed;
			check(split_scene_line(text, parsed));
			check(parse_keyframes(parsed, folder, keys));
		}
		for (const Keyframe &key : keys)
			if (const Keyframe *found = find_keyframe(keyframes, key); found && !written[found - keyframes.data()]) {
				written[found - keyframes.data()] = true;
				kept.push_back(key);
			}
		if (kept.size() == keys.size()) {
			lines.push_back(line);
		} else if (!kept.empty()) {
			add_keyframe_lines(lines, kept, folder);
			lines.back().tail = line.tail;
		}
	}
	std::vector<Keyframe> added;
	for (size_t i = 0; i < keyframes.size(); i++)
		if (!written[i])
			added.push_back(keyframes[i]);
	if (!added.empty() || needs_format_2_line)
		add_heading_once(lines, "Keyframes");
	if (needs_format_2_line)
		lines.push_back({FORMAT_2_LINE});
	add_keyframe_lines(lines, added, folder);
	return lines;
}

// The whole file.

static void update_format_line(TextLines &lines)
{
	const std::string text = std::string(FORMAT_LINE) + std::to_string(SCENE_FORMAT);
	for (TextLine &line : lines)
		if (format_line_version(line.head) > 0) {
			line.head = text;
			return;
		}
	lines.insert(lines.begin(), {text});
}

// Returns the demo that the file starts from. A file cannot remove all of a demo's spheres or keyframes, so if the
// scene has done that, the `demo` line becomes a comment.
static SceneLayer update_demo_line(TextLines &lines, const Scene &scene)
{
	SceneLayer named;
	for (const TextLine &line : lines)
		if (line.kind == LineKind::DEMO)
			check(parse_layer(line_text(line), "the scene being saved", named));
	SceneLayer demo = demo_layer(named.demo);
	if ((demo.spheres.empty() || !scene.spheres.empty()) && (demo.keyframes.empty() || !scene.keyframes.empty()))
		return demo;
	for (TextLine &line : lines)
		if (line.kind == LineKind::DEMO)
			line = {"# " + line_text(line)};
	return {};
}

static std::string update_text(std::string_view old, std::span<const Sphere> written, const Scene &scene,
                               const SaveOptions &options)
{
	std::string text(old.starts_with(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "");
	const char *newline = old.find("\r\n") == NO_POSITION ? "\n" : "\r\n";
	TextLines lines;
	bool has_spheres = false, has_keyframes = false;
	for (old.remove_prefix(text.size()); !old.empty();) {
		lines.push_back(split_text_line(take_text_line(old)));
		has_spheres |= is_sphere_line(lines.back());
		has_keyframes |= lines.back().kind == LineKind::KEYFRAMES;
	}
	update_format_line(lines);
	const SceneLayer demo = update_demo_line(lines, scene);
	update_settings(lines, scene, demo, options);
	if (has_spheres || !same_spheres(scene.spheres, demo.spheres))
		lines = update_spheres(lines, written, scene.spheres);
	if (has_keyframes || scene.keyframes != demo.keyframes)
		lines = update_keyframes(lines, scene.keyframes, options.folder);
	for (const TextLine &line : lines)
		text += line_text(line) + newline;
	return text;
}

std::string scene_text(Scene scene)
{
	std::vector<Keyframe> keys;
	for (const Keyframe &key : scene.keyframes)
		if (!contains_setting(scene.held, *key.setting))
			keys.push_back(key);
	scene.keyframes = make_keyframes(std::move(keys), scene.keyframes.format_2);
	return update_text("", {}, scene, {.lists_defaults = true});
}

std::string saved_scene_text(const std::string &demo_name, const SceneFile &old, std::span<const Sphere> written,
                             const Scene &scene)
{
	const Path folder = old.path.empty() ? Path() : absolute_path(old.path).parent_path();
	return update_text(old.text, written, scene, {.folder = folder, .demo_name = demo_name});
}
