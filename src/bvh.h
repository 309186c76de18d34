// A tree of boxes over the spheres, which a ray walks with no stack.
#pragma once

#include "scene.h"
#include "shaders/world.h"

std::vector<BvhNode> build_bvh(const std::vector<Sphere> &spheres);
