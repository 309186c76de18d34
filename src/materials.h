// Materials, and the library of named ones.
#pragma once

#include "text.h"

struct Material {
	std::string name; // empty for one given by value
	double red, green, blue, metallic, roughness;
	bool operator==(const Material &) const = default;
};

struct MaterialValue {
	const char *name;
	double Material::*field;
};

// In the order that files give them.
constexpr MaterialValue MATERIAL_VALUES[] = {{"red", &Material::red},
                                             {"green", &Material::green},
                                             {"blue", &Material::blue},
                                             {"metallic", &Material::metallic},
                                             {"roughness", &Material::roughness}};

using Library = std::vector<Material>;

Error parse_material_values(std::span<const std::string> five_words, Material &material);
Error parse_library(std::string_view text, const std::string &source, Library &library);
Error load_library(const std::string &path, Library &library); // or "built-in"
Error find_material(const Library &library, std::string_view name, Material &material);
