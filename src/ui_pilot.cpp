// Moves a camera, by orbiting or by flying, in fixed steps so that it goes the same way at any frame rate.
#include "ui_parts.h"

constexpr double AT_REST = 1e-3;   // a speed, or an angle still to turn, that counts as none
constexpr double LOOK_SPEED = 1;   // fields of view a second
constexpr double STRIDE_RATE = 22; // radians of bob for each distance flown

void start_move(CameraController &pilot, int move)
{
	if (!pilot.held[move])
		pilot.ticks_owed[move] += TICKS_PER_KEY;
	pilot.held[move] = true;
}

static bool is_active(const CameraController &pilot, int move)
{
	return pilot.held[move] || pilot.ticks_owed[move] > 0;
}

int move_axis(const CameraController &pilot, Move positive)
{
	return is_active(pilot, positive) - is_active(pilot, positive + 1);
}

bool is_moving(const CameraController &pilot)
{
	for (int move = 0; move < MOVE_COUNT; move++)
		if (is_active(pilot, move))
			return true;
	return glms_vec3_norm(pilot.velocity) > 0 || glms_vec2_norm(pilot.look) > 0;
}

static double within_reach(const Settings &settings, double distance)
{
	return std::clamp(distance, nearest_distance(settings, active_camera(settings)), find_setting("distance")->most);
}

static double turned(double angle, double by)
{
	return by == 0 ? angle : rounded_sum(std::remainder(angle + by, 360), 0);
}

static void orbit(Camera &camera, double right, double up)
{
	camera.azimuth = turned(camera.azimuth, right);
	camera.inclination = up == 0 ? camera.inclination : std::clamp(rounded_sum(camera.inclination, -up), 0.0, 180.0);
}

static void zoom(Camera &camera, const Settings &settings, double factor)
{
	camera.distance = factor == 1 ? camera.distance : within_reach(settings, rounded_sum(camera.distance * factor, 0));
}

void zoom_camera(Settings &settings, double notches)
{
	Camera camera = camera_of(settings, active_camera(settings));
	zoom(camera, settings, std::pow(WHEEL_ZOOM, -notches));
	set_camera(settings, active_camera(settings), camera);
}

static void tick_orbit(CameraController &pilot, Camera &camera, const Settings &settings)
{
	orbit(camera, ORBIT_SPEED * TICK * move_axis(pilot, RIGHT), ORBIT_SPEED * TICK * move_axis(pilot, AHEAD));
	zoom(camera, settings, std::exp(-ZOOM_SPEED * TICK * move_axis(pilot, RISE)));
	camera.yaw = turned(camera.yaw, pilot.look.x);
	camera.pitch = turned(camera.pitch, pilot.look.y);
	pilot.velocity = {};
	pilot.look = {};
}

// Right is about the world's vertical, as a walker turns, so that looking round never tilts the horizon.
static void turn_head(Basis &axes, vec2s degrees)
{
	for (vec3s *axis : {&axes.up, &axes.forward})
		*axis = glms_vec3_rotate(glms_vec3_rotate(*axis, glm_rad(degrees.y), axes.right), glm_rad(-degrees.x),
		                         make_vec3(0, 0, 1));
}

static void tick_flight(CameraController &pilot, Camera &camera, const Settings &settings)
{
	Basis axes = camera_axes(camera);
	vec3s push = along_basis(axes, make_vec3(move_axis(pilot, RIGHT), move_axis(pilot, RISE), move_axis(pilot, AHEAD)));
	pilot.velocity =
	    scaled(glms_vec3_add(pilot.velocity, scaled(push, FLY_ACCELERATION * TICK)), std::exp(-FLY_FRICTION * TICK));
	if (glms_vec3_norm(pilot.velocity) < AT_REST)
		pilot.velocity = {};
	vec2s turn = glms_vec2_norm(pilot.look) < AT_REST
	                 ? pilot.look
	                 : glms_vec2_scale(pilot.look, -std::expm1(-LOOK_SMOOTHING * TICK));
	pilot.look = glms_vec2_sub(pilot.look, turn);
	if (glms_vec3_norm(pilot.velocity) == 0 && glms_vec2_norm(turn) == 0)
		return;

	pilot.stride += STRIDE_RATE * TICK * glms_vec3_norm(pilot.velocity);
	turn_head(axes, turn);
	if (glms_vec3_norm(pilot.velocity) > 0)
		place_camera(camera, glms_vec3_add(camera_position(camera), scaled(pilot.velocity, camera.distance * TICK)));
	camera.distance = within_reach(settings, camera.distance);
	aim_camera(camera, axes.forward, axes.up);
}

void tick_pilot(CameraController &pilot, Settings &settings, ActiveCamera rig, bool looking)
{
	if (!is_moving(pilot))
		return;
	Camera camera = camera_of(settings, rig);
	double look_step = looking * LOOK_SPEED * TICK * camera.fov;
	pilot.look = glms_vec2_add(
	    pilot.look, make_vec2(look_step * move_axis(pilot, LOOK_RIGHT), look_step * move_axis(pilot, LOOK_UP)));
	(settings.fly ? tick_flight : tick_orbit)(pilot, camera, settings);
	set_camera(settings, rig, camera);
	for (int &ticks : pilot.ticks_owed)
		ticks = std::max(ticks - 1, 0);
}

void settle_camera(CameraController pilot, Settings &settings, ActiveCamera rig)
{
	pilot.held = {};
	while (is_moving(pilot))
		tick_pilot(pilot, settings, rig, true);
}

void drag_camera(CameraController &pilot, Settings &settings, vec2s heights)
{
	Camera camera = camera_of(settings, active_camera(settings));
	if (settings.fly)
		pilot.look = glms_vec2_add(pilot.look, make_vec2(2 * camera.fov * heights.x, -2 * camera.fov * heights.y));
	else
		orbit(camera, -DRAG_DEGREES * heights.x, DRAG_DEGREES * heights.y);
	set_camera(settings, active_camera(settings), camera);
}

double head_bob(const CameraController &pilot, const Settings &settings)
{
	const double TOP_SPEED = FLY_ACCELERATION / FLY_FRICTION;
	return settings.head_bob ? HEAD_BOB_DEGREES * std::sin(pilot.stride) * glms_vec3_norm(pilot.velocity) / TOP_SPEED
	                         : 0;
}
