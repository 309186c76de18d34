// Materials, and the library of named ones.
#include "scene.h"

#include <map>
#include <set>

Error parse_material_values(std::span<const std::string> five_words, Material &material)
{
	for (size_t index = 0; const MaterialValue &value : MATERIAL_VALUES)
		if (Error error = parse_number(five_words[index++], 0, 1, material.*value.field))
			return with_context(value.name, error);
	return five_words.size() > 5 ? with_context("ior", parse_number(five_words[5], 1, 3, material.ior)) : Error{};
}

static Error parse_entry(std::string_view line, MaterialLibrary &library, std::set<std::string> &names)
{
	const Strings words = split_values(line);
	if (words.size() <= std::size(MATERIAL_VALUES))
		return {"a material is NAME R G B METALLIC ROUGHNESS"};
	std::span<const std::string> all = words, name = all.first(all.size() - std::size(MATERIAL_VALUES));
	if (double value = 0; name.size() > 1 && !parse_number(name.back(), 0, 1, value))
		name = name.first(name.size() - 1);
	if (double value = 0; !parse_number(replace_all(name.back(), ",", "."), 0, 1, value))
		return {
		    "too many values: a material is NAME R G B METALLIC ROUGHNESS; quote a name that ends in such a number"};
	Material material = {};
	Error error = unquote(join(name, " "), material.name);
	if (error || (error = parse_material_values(all.subspan(name.size()), material)))
		return error;
	material.name = canonical_name(material.name);
	if (material.name.empty())
		return {"the name is empty"};
	if (!names.insert(material.name).second)
		return {"there is already a material named " + quoted_excerpt(material.name)};
	library.push_back(material);
	return {};
}

Error parse_library(std::string_view text, const std::string &source, MaterialLibrary &library)
{
	MaterialLibrary read;
	std::set<std::string> names;
	if (Error error =
	        read_lines(text, source, [&](std::string_view line, int) { return parse_entry(line, read, names); }))
		return error;
	if (read.empty())
		return {source + ": there is no material in it"};
	library = read;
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
	auto found = std::ranges::find(library, canonical_name(name), &Material::name);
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
	std::map<std::string_view, const Material *> by_name;
	for (const Material &material : library)
		by_name[material.name] = &material;
	for (size_t index = 0; index < spheres.size(); index++) {
		Material &material = spheres[index].material;
		if (auto found = by_name.find(canonical_name(material.name)); found != by_name.end())
			material = *found->second;
		else if (Error error = material.name.empty() ? Error{} : find_material(library, material.name, material))
			return origins.empty() ? error : with_context(origins[index], error);
	}
	return {};
}
