// The selected sphere's three axes, as they lie on the screen.
#pragma once

#include "editor.h"

#include <optional>

struct Handle {
	vec2s from, to;
	double length; // in r_s
};

// None in the lens view, where no straight line would be true, or if it is behind the camera.
std::optional<Handle> gizmo_handle(const Scene &scene, int sphere, int axis, Size screen);

// How far along the handle a point lies: 0 at the sphere's centre, 1 at its tip.
double along_handle(const Handle &handle, vec2s point);
