// The pinhole camera, as the settings give it and as vectors.
#pragma once

#include "settings.h"

#include <cglm/struct.h>

struct Camera {
	double distance, inclination, azimuth, yaw, pitch, roll, fov;
	bool operator==(const Camera &) const = default;
};

// The editor has a camera of its own. These mean that of the workspace in use.
Camera camera_in(const Settings &settings);
void set_camera(Settings &settings, const Camera &camera);

struct Basis {
	vec3s right, up, forward;
};

// cglm is in single precision, and settings are in double.
vec2s make_vec2(double x, double y);
vec3s make_vec3(double x, double y, double z);
vec3s scaled(vec3s v, double factor);

vec3s along_basis(const Basis &basis, vec3s amounts);
vec3s in_basis(const Basis &basis, vec3s v); // the inverse of that

struct SineCosine {
	double sine, cosine;
};

// Exact at right angles, so that a camera at 90 degrees is in the disk's plane and not just above it.
SineCosine sin_cos(double degrees);
double in_degrees(double radians);

Basis facing_hole(const Camera &camera); // e_phi, -e_theta and -e_r
Basis camera_aim(const Camera &camera);  // the picture's axes, in terms of those
Basis camera_axes(const Camera &camera); // and in the world
vec3s camera_position(const Camera &camera);
double pixel_size(const Camera &camera, Size size); // on the plane one unit ahead

// Each sets only the angles that it must.
void place_camera(Camera &camera, vec3s position);
void aim_camera(Camera &camera, vec3s forward, vec3s up);

// Where a point shows in flat space, in pixels. False if it is behind the camera.
bool project(const Camera &camera, Size size, vec3s point, vec2s &pixel);
