// Who carries the camera, and how that one moves. G = c = M = 1; with the hole off, M is 0.
#include "scene_motion.h"

Metric metric_at(const Settings &settings, double distance, double inclination)
{
	double mass = settings.hole, a = mass * settings.spin, r = distance * M_PER_RS;
	auto [sine, cosine] = sin_cos(inclination);
	double delta = r * r - 2 * mass * r + a * a, A = (r * r + a * a) * (r * r + a * a) - a * a * delta * sine * sine;
	return {mass,
	        a,
	        r,
	        sine,
	        cosine,
	        r * r + a * a * cosine * cosine,
	        delta,
	        A,
	        2 * a * r / A,
	        std::sqrt(2 * mass * r * (r * r + a * a) / A)};
}

// In the ingoing azimuth it turns by a / (P + sqrt(2 r P)) for each unit of r, with P = r^2 + a^2.
double rain_azimuth_offset(const Metric &here)
{
	constexpr int PAIRS = 64; // of Simpson's rule, in sqrt(r here / r)
	double sum = 0;
	for (int node = 1; node <= 2 * PAIRS; node++) {
		double root = 0.5 * node / PAIRS, r = here.r / (root * root), P = r * r + here.a * here.a;
		sum += (node == 2 * PAIRS ? 1 : 2 + 2 * (node % 2)) * 2 * r / root / (P + std::sqrt(2 * r * P));
	}
	return -here.a * sum / (6 * PAIRS);
}

Tetrad boosted(const Tetrad &frame, const FourVector &velocity)
{
	Tetrad result = {};
	for (int axis = 0; axis < 4; axis++)
		for (int along = 0; along < 4; along++) {
			double share = axis == TIME || along == TIME
			                   ? velocity[axis + along - TIME]
			                   : (axis == along) + velocity[axis] * velocity[along] / (1 + velocity[TIME]);
			for (int part = 0; part < 4; part++)
				result[axis][part] += share * frame[along][part];
		}
	return result;
}

static FourVector at_speed(double right, double up, double inward)
{
	double speed = std::hypot(right, up, inward), held = speed > MAX_BOOST ? MAX_BOOST / speed : 1;
	double gamma = 1 / std::sqrt(1 - held * held * speed * speed);
	return {gamma * held * right, gamma * held * up, gamma * held * inward, gamma};
}

// Past the zamo, of one whom nothing pulls along r.
static double orbit_speed(const Settings &settings)
{
	Metric here = metric_at(settings, settings.distance, settings.inclination);
	double kepler = std::sqrt(here.mass * (2 * here.r * here.r - here.sigma) / here.r) / here.sigma;
	double sweep = kepler / (1 + here.a * kepler * here.sine); // Omega sin(theta)
	return (sweep - here.dragging * here.sine) * here.A / (here.sigma * std::sqrt(here.delta));
}

Camera moving_camera(const Settings &settings)
{
	Camera camera = camera_of(settings, ActiveCamera::SIMULATION);
	camera.projection = settings.projection;
	camera.in_rain_frame = settings.observer == OBSERVER_RAIN && settings.hole;
	if (settings.observer == OBSERVER_ORBIT) {
		double speed = orbit_speed(settings);
		speed =
		    std::abs(speed) < 1 ? speed : MAX_BOOST; // between keyframes, the window may pass where there is no orbit
		camera.frame =
		    boosted(COMOVING, {speed / std::sqrt(1 - speed * speed), 0, 0, 1 / std::sqrt(1 - speed * speed)});
	}
	camera.frame = boosted(camera.frame, at_speed(settings.boost_right, settings.boost_up, settings.boost_in));
	return settings.coast ? coasted(settings, camera) : camera;
}

Camera still_pinhole(const Camera &camera)
{
	return {camera.distance,
	        camera.inclination,
	        camera.azimuth,
	        camera.yaw,
	        camera.pitch,
	        camera.roll,
	        std::min(camera.fov, MAX_PINHOLE_FOV)};
}

Camera camera_between(Camera one, const Camera &other, double part)
{
	if (one.in_rain_frame != other.in_rain_frame || one.projection != other.projection)
		return one;
	for (double Camera::*length : {&Camera::distance, &Camera::fov})
		one.*length *= std::pow(other.*length / one.*length, part);
	for (double Camera::*angle : {&Camera::inclination, &Camera::azimuth, &Camera::yaw, &Camera::pitch, &Camera::roll})
		one.*angle += part * std::remainder(other.*angle - one.*angle, 360);
	for (int axis = 0; axis <= TIME; axis++)
		for (int along = 0; along <= TIME; along++)
			one.frame[axis][along] += part * (other.frame[axis][along] - one.frame[axis][along]);
	return one;
}

double speed_past_zamo(const Settings &settings, const Camera &camera)
{
	double fall = camera.in_rain_frame ? metric_at(settings, camera.distance, camera.inclination).fall : 0;
	double energy = camera.frame[TIME][TIME] + fall * camera.frame[TIME][INWARD];
	return fall < 1 ? std::sqrt(std::max(1 - (1 - fall * fall) / (energy * energy), 0.0)) : NAN;
}

double nearest_hover(const Settings &settings)
{
	return HORIZON_MARGIN * horizon_in_rs(settings);
}

double nearest_distance(const Settings &settings, ActiveCamera rig)
{
	return rig == ActiveCamera::SIMULATION && settings.observer == OBSERVER_RAIN ? deepest_distance(settings)
	                                                                             : nearest_hover(settings);
}

double deepest_distance(const Settings &settings)
{
	return std::max(DEEPEST, settings.hole * HORIZON_MARGIN * (1 - horizon_in_rs(settings)));
}

static Error check_distance(const Settings &settings, ActiveCamera rig)
{
	constexpr double ROUNDING = 1e-9;
	double distance = camera_of(settings, rig).distance, least = nearest_distance(settings, rig);
	if (distance >= least - ROUNDING)
		return {};
	bool rains = rig == ActiveCamera::SIMULATION && settings.observer == OBSERVER_RAIN;
	return {format("%g is too near the %shorizon: at spin %g it must be from %g to %g%s", distance,
	               rains ? "inner " : "", settings.spin, std::ceil(least * 1e5 - 1e-6) / 1e5,
	               find_setting("distance")->most,
	               rains || rig == ActiveCamera::EDITOR ? "" : ", or the observer must be rain")};
}

CameraFault camera_fault(const Settings &settings)
{
	if (Error error = check_distance(settings, ActiveCamera::SIMULATION))
		return {error, "distance"};
	if (Error error = check_distance(settings, ActiveCamera::EDITOR))
		return {error, "editor-distance"};
	if (settings.projection == PROJECTION_PINHOLE && settings.fov > MAX_PINHOLE_FOV)
		return {{format("%g is not from %g to %g, as a pinhole's must be", settings.fov, find_setting("fov")->least,
		                MAX_PINHOLE_FOV)},
		        "fov"};
	if (double boost = std::hypot(settings.boost_right, settings.boost_up, settings.boost_in);
	    boost > MAX_BOOST + 1e-12)
		return {{format("the boosts come to %.4g c together, and the most is %g", boost, MAX_BOOST)},
		        settings.boost_in != 0 ? "boost-in" : "boost-up"};
	if (double speed = orbit_speed(settings); settings.observer == OBSERVER_ORBIT && !(std::abs(speed) < 1))
		return {
		    {format("an orbit at a distance of %g would need %.4g times the speed of light", settings.distance, speed)},
		    "observer"};
	return {};
}

void keep_cameras_outside(Settings &settings)
{
	for (ActiveCamera rig : {ActiveCamera::SIMULATION, ActiveCamera::EDITOR})
		if (check_distance(settings, rig))
			(rig == ActiveCamera::EDITOR ? settings.editor_distance : settings.distance) =
			    nearest_distance(settings, rig);
	if (settings.projection == PROJECTION_PINHOLE)
		settings.fov = std::min(settings.fov, MAX_PINHOLE_FOV);
}
