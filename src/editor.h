// Editing a scene: its spheres, and the history that undo walks.
#pragma once

#include "camera.h"
#include "scene.h"

#include <deque>

struct Revision {
	Scene scene;
	int selected;
};

struct Editor {
	Library library;
	int selected = -1;
	int axis; // that the keys move along
	std::deque<Revision> past, future;
};

Sphere *selected_sphere(Scene &scene, const Editor &editor); // null if there is none
Error add_sphere(Scene &scene, Editor &editor);
Error duplicate_sphere(Scene &scene, Editor &editor);
void delete_sphere(Scene &scene, Editor &editor);
void select_next(const Scene &scene, Editor &editor, int direction);
void next_material(Sphere &sphere, const Library &library, int steps);
void move_sphere(Sphere &sphere, int axis, double to, bool snap);
void nudge_sphere(Sphere &sphere, int axis, double cells, bool snap);
vec3s center_of(const Sphere &sphere);

// Loads the scene's library, and gives each named material its values from it. On an error, nothing changes.
Error adopt_library(Scene &scene, Editor &editor);

// Where one looks from, and what the window shows of it, is not an edit: undo leaves that alone.
bool same_content(const Scene &one, const Scene &other);
void record_edit(Editor &editor, const Revision &before, const Scene &after);
bool undo(Scene &scene, Editor &editor);
bool redo(Scene &scene, Editor &editor);
