// The camera's position and orientation in flat space: from the settings' angles to vectors, and back.
// scene_observer.cpp adds its motion.
#include "scene.h"

#include <numbers>

using std::numbers::pi;

// Where each of the two cameras keeps a field in the settings.
struct CameraField {
	double Camera::*member;
	double Settings::*simulation;
	double Settings::*editor;
};

constexpr CameraField CAMERA_FIELDS[] = {
    {&Camera::distance, &Settings::distance, &Settings::editor_distance},
    {&Camera::inclination, &Settings::inclination, &Settings::editor_inclination},
    {&Camera::azimuth, &Settings::azimuth, &Settings::editor_azimuth},
    {&Camera::yaw, &Settings::yaw, &Settings::editor_yaw},
    {&Camera::pitch, &Settings::pitch, &Settings::editor_pitch},
    {&Camera::roll, &Settings::roll, &Settings::editor_roll},
    {&Camera::fov, &Settings::fov, &Settings::editor_fov},
};

ActiveCamera active_camera(const Settings &settings)
{
	return settings.workspace == WORKSPACE_EDITOR ? ActiveCamera::EDITOR : ActiveCamera::SIMULATION;
}

Camera camera_of(const Settings &settings, ActiveCamera which)
{
	Camera camera = {};
	for (const CameraField &field : CAMERA_FIELDS)
		camera.*field.member = settings.*(which == ActiveCamera::EDITOR ? field.editor : field.simulation);
	return camera;
}

void set_camera(Settings &settings, ActiveCamera which, const Camera &camera)
{
	for (const CameraField &field : CAMERA_FIELDS)
		settings.*(which == ActiveCamera::EDITOR ? field.editor : field.simulation) = camera.*field.member;
}

Camera still_pinhole(const Camera &camera)
{
	return {.distance = camera.distance,
	        .inclination = camera.inclination,
	        .azimuth = camera.azimuth,
	        .yaw = camera.yaw,
	        .pitch = camera.pitch,
	        .roll = camera.roll,
	        .fov = std::min(camera.fov, MAX_PINHOLE_FOV)};
}

Camera camera_between(Camera from, const Camera &to, double t)
{
	if (from.in_rain_frame != to.in_rain_frame || from.projection != to.projection)
		return from;
	for (double Camera::*scale : {&Camera::distance, &Camera::fov})
		from.*scale *= std::pow(to.*scale / from.*scale, t);
	for (double Camera::*angle : {&Camera::inclination, &Camera::azimuth, &Camera::yaw, &Camera::pitch, &Camera::roll})
		from.*angle += t * std::remainder(to.*angle - from.*angle, 360);
	for (int axis = 0; axis < 4; axis++)
		for (int component = 0; component < 4; component++)
			from.frame[axis][component] += t * (to.frame[axis][component] - from.frame[axis][component]);
	return from;
}

SineCosine sin_cos(double degrees)
{
	double radians = std::remainder(degrees, 360) * pi / 180;
	if (std::fmod(degrees, 90) == 0)
		return {std::round(std::sin(radians)), std::round(std::cos(radians))};
	return {std::sin(radians), std::cos(radians)};
}

double in_degrees(double radians)
{
	return radians * 180 / pi;
}

vec3s make_vec3(double x, double y, double z)
{
	return {{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}};
}

vec2s make_vec2(double x, double y)
{
	return glms_vec2(make_vec3(x, y, 0));
}

vec3s scaled(vec3s v, double factor)
{
	return make_vec3(v.x * factor, v.y * factor, v.z * factor);
}

Basis facing_hole(const Camera &camera)
{
	auto [sin_theta, cos_theta] = sin_cos(camera.inclination);
	auto [sin_phi, cos_phi] = sin_cos(camera.azimuth);
	return {.right = make_vec3(-sin_phi, cos_phi, 0),
	        .up = make_vec3(-cos_theta * cos_phi, -cos_theta * sin_phi, sin_theta),
	        .forward = make_vec3(-sin_theta * cos_phi, -sin_theta * sin_phi, -cos_theta)};
}

vec3s along_basis(const Basis &basis, vec3s components)
{
	return glms_mat3_mulv({.col = {basis.right, basis.up, basis.forward}}, components);
}

vec3s in_basis(const Basis &basis, vec3s v)
{
	return {{glms_vec3_dot(v, basis.right), glms_vec3_dot(v, basis.up), glms_vec3_dot(v, basis.forward)}};
}

Basis camera_aim(const Camera &camera)
{
	auto [sin_yaw, cos_yaw] = sin_cos(camera.yaw);
	auto [sin_pitch, cos_pitch] = sin_cos(camera.pitch);
	auto [sin_roll, cos_roll] = sin_cos(camera.roll);
	Basis unrolled = {.right = make_vec3(cos_yaw, 0, -sin_yaw),
	                  .up = make_vec3(-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch),
	                  .forward = make_vec3(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch)};
	return {along_basis(unrolled, make_vec3(cos_roll, -sin_roll, 0)),
	        along_basis(unrolled, make_vec3(sin_roll, cos_roll, 0)), unrolled.forward};
}

Basis camera_axes(const Camera &camera)
{
	Basis local = facing_hole(camera), aim = camera_aim(camera);
	return {along_basis(local, aim.right), along_basis(local, aim.up), along_basis(local, aim.forward)};
}

vec3s camera_position(const Camera &camera)
{
	return along_basis(facing_hole(camera), make_vec3(0, 0, -camera.distance));
}

double pixel_size(const Camera &camera, Size size)
{
	if (camera.projection == PROJECTION_EQUIRECT)
		return pi * std::max(2.0 / size.width, 1.0 / size.height);
	double half_fov = camera.fov * pi / 360;
	return 2 * (camera.projection == PROJECTION_FISHEYE ? half_fov : std::tan(half_fov)) / size.height;
}

void place_camera(Camera &camera, vec3s position)
{
	double x = position.x, y = position.y, z = position.z;
	camera.distance = std::hypot(x, y, z);
	camera.inclination = in_degrees(std::atan2(std::hypot(x, y), z));
	camera.azimuth = in_degrees(std::atan2(y, x));
}

void aim_camera(Camera &camera, vec3s forward, vec3s up)
{
	vec3s aim = in_basis(facing_hole(camera), forward);
	camera.yaw = in_degrees(std::atan2(aim.x, aim.z));
	camera.pitch = in_degrees(std::atan2(aim.y, std::hypot(aim.x, aim.z)));
	camera.roll = 0; // the roll is measured from the unrolled axes
	vec3s local_up = in_basis(camera_axes(camera), up);
	camera.roll = in_degrees(std::atan2(local_up.x, local_up.y));
}

bool project(const Camera &camera, Size size, vec3s point, vec2s &pixel)
{
	constexpr double NEAR_PLANE = 1e-4; // as a fraction of the camera's distance from the hole
	vec3s view = in_basis(camera_axes(camera), glms_vec3_sub(point, camera_position(camera)));
	double scale = 1 / (view.z * pixel_size(camera, size));
	pixel = make_vec2(size.width / 2.0 + view.x * scale, size.height / 2.0 - view.y * scale);
	return view.z > NEAR_PLANE * camera.distance;
}
