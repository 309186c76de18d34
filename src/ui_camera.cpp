// The camera controller: orbiting and flying. It runs at a fixed time step, TICK, so that the same keys give the same
// path at any frame rate.
#include "ui.h"

constexpr double REST_THRESHOLD = 1e-3; // a speed, or an angle still to turn, below this counts as zero
constexpr double LOOK_SPEED = 1;        // fields of view per second
constexpr double BOB_RATE = 22;         // radians of head bob per unit of distance flown

static bool is_active(const CameraController &controller, int move)
{
	return controller.held[move] || controller.ticks_left[move] > 0;
}

// Returns -1, 0 or 1. In the enum, each move is followed by its opposite.
int move_axis(const CameraController &controller, Move positive)
{
	return is_active(controller, positive) - is_active(controller, positive + 1);
}

bool is_moving(const CameraController &controller)
{
	for (int move = 0; move < MOVE_COUNT; move++)
		if (is_active(controller, move))
			return true;
	return glms_vec3_norm(controller.velocity) > 0 || glms_vec2_norm(controller.pending_look) > 0;
}

static double clamp_distance(const Settings &settings, ActiveCamera which, double distance)
{
	return std::clamp(distance, nearest_distance(settings, which), find_setting("distance")->most);
}

// Like orbit_camera, this leaves a value exactly as it was typed unless it really changes.
static void turn(double &angle, double degrees)
{
	if (degrees != 0)
		angle = rounded_sum(std::remainder(angle + degrees, 360), 0);
}

void orbit_camera(Settings &settings, ActiveCamera which, double right, double up, double zoom)
{
	Camera camera = camera_of(settings, which);
	turn(camera.azimuth, right);
	if (up != 0)
		camera.inclination = std::clamp(rounded_sum(camera.inclination, -up), 0.0, 180.0);
	if (zoom != 1)
		camera.distance = clamp_distance(settings, which, rounded_sum(camera.distance * zoom, 0));
	set_camera(settings, which, camera);
}

// Pitches about the camera's right, then yaws about the world's z, so that looking round never tilts the horizon.
static vec3s rotate_view(vec3s direction, vec3s right, vec2s degrees)
{
	const vec3s pitched = glms_vec3_rotate(direction, glm_rad(degrees.y), right);
	return glms_vec3_rotate(pitched, glm_rad(-degrees.x), make_vec3(0, 0, 1));
}

static void tick_flight(CameraController &controller, Camera &camera, const Settings &settings, ActiveCamera which)
{
	const Basis axes = camera_axes(camera);
	const vec3s thrust = along_basis(
	    axes, make_vec3(move_axis(controller, RIGHT), move_axis(controller, RISE), move_axis(controller, AHEAD)));
	vec3s &velocity = controller.velocity;
	velocity = scaled(glms_vec3_add(velocity, scaled(thrust, FLY_ACCELERATION * TICK)), std::exp(-FLY_FRICTION * TICK));
	if (glms_vec3_norm(velocity) < REST_THRESHOLD)
		velocity = {};
	vec2s look = controller.pending_look;
	if (glms_vec2_norm(look) >= REST_THRESHOLD)
		look = glms_vec2_scale(look, to_float(-std::expm1(-LOOK_SMOOTHING * TICK)));
	controller.pending_look = glms_vec2_sub(controller.pending_look, look);
	const double speed = glms_vec3_norm(velocity);
	if (speed == 0 && glms_vec2_norm(look) == 0)
		return;

	controller.bob_phase += BOB_RATE * TICK * speed;
	if (speed > 0)
		place_camera(camera, glms_vec3_add(camera_position(camera), scaled(velocity, camera.distance * TICK)));
	camera.distance = clamp_distance(settings, which, camera.distance);
	aim_camera(camera, rotate_view(axes.forward, axes.right, look), rotate_view(axes.up, axes.right, look));
}

void tick_camera(CameraController &controller, Settings &settings, ActiveCamera which, bool use_look_keys)
{
	if (!is_moving(controller))
		return;
	Camera camera = camera_of(settings, which);
	const double degrees = use_look_keys ? LOOK_SPEED * TICK * camera.fov : 0;
	const vec2s look = make_vec2(degrees * move_axis(controller, LOOK_RIGHT), degrees * move_axis(controller, LOOK_UP));
	controller.pending_look = glms_vec2_add(controller.pending_look, look);
	if (settings.fly) {
		tick_flight(controller, camera, settings, which);
		set_camera(settings, which, camera);
	} else {
		turn(camera.yaw, controller.pending_look.x);
		turn(camera.pitch, controller.pending_look.y);
		set_camera(settings, which, camera);
		orbit_camera(settings, which, ORBIT_SPEED * TICK * move_axis(controller, RIGHT),
		             ORBIT_SPEED * TICK * move_axis(controller, AHEAD),
		             std::exp(-ZOOM_SPEED * TICK * move_axis(controller, RISE)));
		controller = {.held = controller.held, .ticks_left = controller.ticks_left}; // orbiting has no inertia
	}
	for (int &ticks : controller.ticks_left)
		ticks = std::max(ticks - 1, 0);
}

// Puts the camera where it would come to rest if the keys were released now.
void finish_camera_motion(const Ui &ui, Settings &settings, ActiveCamera which)
{
	CameraController controller = ui.controller;
	controller.held = {};
	while (is_moving(controller))
		tick_camera(controller, settings, which, !ui.probe);
}
