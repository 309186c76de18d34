// Materials, and the library of named ones.
#include "scene.h"

Error parse_material_values(std::span<const std::string> five_words, Material &material)
{
	for (size_t index = 0; const MaterialValue &value : MATERIAL_VALUES)
		if (Error error = parse_number(five_words[index++], 0, 1, material.*value.field))
			return blame(value.name, error);
	return {};
}

static bool starts_with_letter(const std::string &name)
{
	unsigned char first = name[0];
	return isalpha(first) || first >= 0x80; // of any alphabet
}

static Error parse_entry(std::string_view line, Library &library)
{
	const Words words = split(strip_comment(line));
	if (words.size() <= std::size(MATERIAL_VALUES))
		return {"a material is NAME R G B METALLIC ROUGHNESS"};
	std::span<const std::string> all = words, name = all.first(all.size() - std::size(MATERIAL_VALUES));
	Material material = {.name = canonical_name(join(name, " "))};
	// A scene file tells a name from a value by its first character.
	if (!starts_with_letter(material.name))
		return {"the name " + cite(join(name, " ")) + " must start with a letter"};
	if (name.size() > 1 && name.back().find_first_not_of("0123456789.,") == std::string::npos)
		return {"too many values: a material is NAME R G B METALLIC ROUGHNESS"};
	if (std::ranges::count(library, material.name, &Material::name))
		return {"there is already a material named " + cite(material.name)};
	if (Error error = parse_material_values(all.subspan(name.size()), material))
		return error;
	library.push_back(material);
	return {};
}

Error parse_library(std::string_view text, const std::string &source, Library &library)
{
	Library read;
	if (Error error = read_lines(text, source, [&](std::string_view line, int) { return parse_entry(line, read); }))
		return error;
	if (read.empty())
		return {source + ": there is no material in it"};
	library = read;
	return {};
}

Error load_library(const std::string &path, Library &library)
{
	std::string text(embedded("assets/materials.txt"));
	if (path != "built-in")
		if (Error error = read_file(path, MAX_TEXT_BYTES, text))
			return error;
	return parse_library(text, path, library);
}

Error find_material(const Library &library, std::string_view name, Material &material)
{
	auto found = std::ranges::find(library, canonical_name(name), &Material::name);
	if (found != library.end()) {
		material = *found;
		return {};
	}
	Words names;
	for (const Material &known : library)
		names.push_back(known.name);
	return unknown_name("material", names, name);
}
