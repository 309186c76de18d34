// The scene: plain data that says what there is to see, and how it is seen.
#pragma once

#include "materials.h"
#include "settings.h"

#include <array>

struct Sphere {
	std::array<double, 3> position;
	double radius;
	Material material;
	bool operator==(const Sphere &) const = default;
};

struct Scene {
	Settings settings;
	std::vector<Sphere> spheres;
	bool operator==(const Scene &) const = default;
};

int sphere_count(const Scene &scene);
bool has_disk(const Settings &settings);
double disk_inner_edge(const Settings &settings); // these three in r_s
double horizon_in_rs(const Settings &settings);
double nearest_distance(const Settings &settings);
double metres_per_rs(const Settings &settings);
bool shows_scene_view(const Settings &settings);

// What a setting's own range cannot say.
Error check_distance(const Settings &settings, double distance);
void keep_cameras_outside(Settings &settings);
