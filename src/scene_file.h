// Scenes as text. A scene is built from layers, each over the last: a demo, a scene file, the flags.
#pragma once

#include "scene.h"

struct Assignment {
	const Setting *setting;
	std::string value;
	std::string origin; // the flag, or the file and line
};

struct Layer {
	std::vector<Assignment> assignments;
	std::vector<Sphere> spheres; // a named material has no values yet: a later layer may change the library
	Words sphere_origins;
	Path folder;
};

Error parse_layer(std::string_view text, const std::string &source, Layer &layer);
Error load_layer(const Path &path, Layer &layer);
Error demo_layer(const std::string &name, Layer &layer);
Words demo_names();

// Sets one value as a line of a scene file would: a preset brings its look with it.
Error assign(Settings &settings, const Setting &setting, std::string_view value, const Path &folder = "");
void apply_preset(Settings &settings);
Error build_scene(std::span<const Layer> layers, Scene &scene);

// Files under `folder` are named relative to it, so that the folder can move.
std::string scene_text(const Scene &scene, const Path &folder = "");
Error save_scene(const Scene &scene, const Path &path); // keeps the old file's comments
