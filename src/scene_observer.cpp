// The camera as an observer in the Kerr metric: its tetrad, its geodesic when it coasts, and the places where it
// cannot be. Units are G = c = M = 1, and M is 0 when the hole is off.
//
// A tetrad is given relative to a reference observer at the same place. That is the ZAMO (zero angular momentum
// observer; Bardeen, Press and Teukolsky 1972), or the "rain" observer who has fallen from rest at infinity
// (Doran 2000) and, unlike the ZAMO, also exists inside the horizon.
#include "scene.h"

#include <mutex>

Metric metric_at(const Settings &settings, double distance, double inclination)
{
	const double mass = settings.hole ? 1 : 0, a = mass * settings.spin, r = distance * M_PER_RS;
	const auto [sine, cosine] = sin_cos(inclination);
	const double delta = r * r - 2 * mass * r + a * a;
	const double A = (r * r + a * a) * (r * r + a * a) - a * a * delta * sine * sine;
	return {.mass = mass,
	        .a = a,
	        .r = r,
	        .sin_theta = sine,
	        .cos_theta = cosine,
	        .sigma = r * r + a * a * cosine * cosine,
	        .delta = delta,
	        .A = A,
	        .omega = 2 * a * r / A,
	        .rain_speed = std::sqrt(2 * mass * r * (r * r + a * a) / A)};
}

// Integrates a / (P + sqrt(2 r P)) over r from infinity to here, where P = r^2 + a^2. It uses Simpson's rule in
// u = sqrt(here.r / r), and the integrand is 0 at u = 0.
double rain_azimuth_offset(const Metric &here)
{
	constexpr int INTERVALS = 128;
	double sum = 0;
	for (int node = 1; node <= INTERVALS; node++) {
		const double u = 1.0 * node / INTERVALS, r = here.r / (u * u), P = r * r + here.a * here.a;
		const int interior_weight = node % 2 == 1 ? 4 : 2;
		const int weight = node == INTERVALS ? 1 : interior_weight;
		sum += weight * 2 * r / u / (P + std::sqrt(2 * r * P));
	}
	return -here.a * sum / (3 * INTERVALS);
}

// The ingoing Kerr azimuth minus the Boyer-Lindquist azimuth: the integral of a / Delta from infinity.
static double ingoing_azimuth_offset(const Metric &here)
{
	const double root = std::sqrt(1 - here.a * here.a); // the horizons are at r = 1 + root and 1 - root
	return here.a == 0 ? 0 : here.a / (2 * root) * std::log((here.r - 1 - root) / (here.r - 1 + root));
}

// Lorentz boosts.

// Returns the tetrad of an observer who has this four-velocity in `frame`: the Lorentz boost's matrix times `frame`.
static Tetrad boost_tetrad(const Tetrad &frame, const FourVector &velocity)
{
	Tetrad result = {};
	for (int row = 0; row < 4; row++)
		for (int column = 0; column < 4; column++) {
			double element = COMOVING[row][column] + velocity[row] * velocity[column] / (1 + velocity[TIME]);
			if (row == TIME || column == TIME)
				element = velocity[row == TIME ? column : row];
			for (int component = 0; component < 4; component++)
				result[row][component] += element * frame[column][component];
		}
	return result;
}

static double minkowski_dot(const FourVector &a, const FourVector &b)
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] - a[TIME] * b[TIME];
}

// A tetrad is a boost times a rotation. This replaces the boost and keeps the rotation.
static Tetrad replace_velocity(const Tetrad &frame, const FourVector &velocity)
{
	const Tetrad old_boost = boost_tetrad(COMOVING, frame[TIME]), new_boost = boost_tetrad(COMOVING, velocity);
	Tetrad result = {{{}, {}, {}, velocity}};
	for (int row = 0; row < 3; row++)
		for (int column = 0; column < 3; column++) {
			const double rotation = minkowski_dot(frame[row], old_boost[column]);
			for (int component = 0; component < 4; component++)
				result[row][component] += rotation * new_boost[column][component];
		}
	return result;
}

// Returns the four-velocity of the three boost settings, with its speed clamped to MAX_BOOST.
static FourVector boost_velocity(const Settings &settings)
{
	const double speed = std::hypot(settings.boost_right, settings.boost_up, settings.boost_in);
	const double scale = speed > MAX_BOOST ? MAX_BOOST / speed : 1;
	const double gamma = 1 / std::sqrt(1 - scale * scale * speed * speed);
	return {gamma * scale * settings.boost_right, gamma * scale * settings.boost_up, gamma * scale * settings.boost_in,
	        gamma};
}

// Returns the speed, relative to the ZAMO, of circular motion with no radial acceleration. In the equatorial plane,
// `kepler` is sqrt(M / r^3). `omega_sine` is the orbit's angular velocity times sin(theta).
static double orbit_speed(const Settings &settings)
{
	const Metric here = metric_at(settings, settings.distance, settings.inclination);
	const double kepler = std::sqrt(here.mass * (2 * here.r * here.r - here.sigma) / here.r) / here.sigma;
	const double omega_sine = kepler / (1 + here.a * kepler * here.sin_theta);
	return (omega_sine - here.omega * here.sin_theta) * here.A / (here.sigma * std::sqrt(here.delta));
}

// Expresses a camera's tetrad and azimuth relative to the rain observer. The camera itself does not change.
static Camera to_rain_frame(const Settings &settings, Camera camera)
{
	if (camera.in_rain_frame || !settings.hole)
		return camera;
	const Metric here = metric_at(settings, camera.distance, camera.inclination);
	const double gamma = 1 / std::sqrt(1 - here.rain_speed * here.rain_speed);
	for (FourVector &axis : camera.frame)
		axis = {axis[0], axis[1], gamma * (axis[INWARD] - here.rain_speed * axis[TIME]),
		        gamma * (axis[TIME] - here.rain_speed * axis[INWARD])};
	camera.azimuth += in_degrees(ingoing_azimuth_offset(here) - rain_azimuth_offset(here));
	camera.in_rain_frame = true;
	return camera;
}

// Free fall. The timelike geodesic has the form that shaders/README.md gives for light, in ingoing Kerr coordinates,
// which are regular at the horizon.

constexpr double STEP_SIZE = 0.01;       // roughly in radians round the hole, or in e-folds of r
constexpr int MAX_STEPS = 2000000;       // some 3000 orbits, after which the camera stops
constexpr int STEPS_PER_CHECKPOINT = 64; // the most that a cached geodesic integrates again
constexpr int LOOKAHEAD_STEPS = 5000;    // in which to look for the end of a fall

// The angular position is the unit vector N, rotated by PSI about z. A RATE is a derivative in Mino time, which is
// Sigma times the derivative in proper time. ADVANCED_TIME is the time coordinate of ingoing Kerr coordinates.
enum { R, R_RATE, NX, NY, NZ, NX_RATE, NY_RATE, NZ_RATE, PSI, ADVANCED_TIME, STATE_SIZE };
using GeodesicState = std::array<double, STATE_SIZE>;

struct Geodesic {
	double mass, a;
	double E, L;       // energy and axial angular momentum, per unit rest mass
	double J;          // Q + L^2, where Q is Carter's constant
	double K;          // Q + (L - a E)^2
	double r_min;      // where a fall ends
	double r_min_past; // where it ends backward in time, outside the horizon that it would have come out of
	GeodesicState state;
	double proper_time;
	int steps;
	bool ended;
	bool operator==(const Geodesic &) const = default;
};

static double min_hover_distance(const Settings &settings)
{
	return HORIZON_MARGIN * horizon_in_rs(settings);
}

// A falling camera stops outside the inner horizon.
static double min_fall_distance(const Settings &settings)
{
	const double inner_horizon = settings.hole ? 1 - horizon_in_rs(settings) : 0; // the two horizons add up to 1 r_s
	return std::max(DEEPEST, HORIZON_MARGIN * inner_horizon);
}

// Starts the geodesic of a camera that is in the rain frame, at an azimuth of 0.
static Geodesic launch_geodesic(const Settings &settings, const Camera &camera)
{
	const Metric here = metric_at(settings, camera.distance, camera.inclination);
	const auto [right, up, inward, gamma] = camera.frame[TIME];
	const double a = here.a, sine = here.sin_theta, cosine = here.cos_theta;
	const double L_over_sine = right * std::sqrt(here.A / here.sigma), L = L_over_sine * sine;
	const double p_theta = -up * std::sqrt(here.sigma);
	const double E = gamma + here.rain_speed * inward + here.omega * L;
	const double Q = p_theta * p_theta + cosine * cosine * (L_over_sine * L_over_sine - a * a * (E * E - 1));
	const double r_rate = -(inward + here.rain_speed * gamma) * std::sqrt(here.A);
	return {.mass = here.mass,
	        .a = a,
	        .E = E,
	        .L = L,
	        .J = Q + L * L,
	        .K = Q + (L - a * E) * (L - a * E),
	        .r_min = min_fall_distance(settings) * M_PER_RS,
	        .r_min_past = min_hover_distance(settings) * M_PER_RS,
	        .state = {here.r, r_rate, sine, 0, cosine, p_theta * cosine, L_over_sine, -p_theta * sine,
	                  rain_azimuth_offset(here), 0}};
}

static double kerr_sigma(const Geodesic &path, const GeodesicState &y)
{
	return y[R] * y[R] + path.a * path.a * y[NZ] * y[NZ];
}

// Returns the state's derivative in proper time.
static GeodesicState geodesic_derivative(const Geodesic &path, const GeodesicState &y)
{
	const double r = y[R], a = path.a, r2_a2 = r * r + a * a, delta = r2_a2 - 2 * path.mass * r;
	const double P = path.E * r2_a2 - a * path.L;
	const double polar_coefficient = a * a * (path.E * path.E - 1); // of cos^2(theta) in the polar potential
	const double centripetal = -path.J - 2 * polar_coefficient * y[NZ] * y[NZ];
	// (P + r') / Delta. While the camera falls, an equal form avoids 0 / 0 at the horizon.
	const double ingoing = y[R_RATE] < 0 ? (r * r + path.K) / (P - y[R_RATE]) : (P + y[R_RATE]) / delta;
	GeodesicState derivative = {y[R_RATE],
	                            2 * r * (path.E * P - delta / 2) - (r - path.mass) * (r * r + path.K),
	                            y[NX_RATE],
	                            y[NY_RATE],
	                            y[NZ_RATE],
	                            centripetal * y[NX],
	                            centripetal * y[NY],
	                            (centripetal + polar_coefficient) * y[NZ],
	                            a * (ingoing - path.E),
	                            a * (path.L - a * path.E * (1 - y[NZ] * y[NZ])) + r2_a2 * ingoing};
	const double sigma = kerr_sigma(path, y);
	for (double &component : derivative)
		component /= sigma; // from Mino time to proper time
	return derivative;
}

// Returns the state after one classical Runge-Kutta step of h in proper time.
static GeodesicState runge_kutta_4(const Geodesic &path, double h)
{
	constexpr double NODES[] = {0, 0.5, 0.5, 1}, WEIGHTS[] = {1, 2, 2, 1};
	GeodesicState result = path.state, slope = {};
	for (int stage = 0; stage < 4; stage++) {
		GeodesicState trial = path.state;
		for (int i = 0; i < STATE_SIZE; i++)
			trial[i] += NODES[stage] * h * slope[i];
		slope = geodesic_derivative(path, trial);
		for (int i = 0; i < STATE_SIZE; i++)
			result[i] += WEIGHTS[stage] * h / 6 * slope[i];
	}
	return result;
}

// Takes one step toward the proper time `target`. Returns false if the step was cut short, by the target or by the end
// of the fall. Full steps do not depend on the target.
static bool step_geodesic(Geodesic &path, double target)
{
	const GeodesicState &y = path.state;
	// This estimates how fast ln r and the angles change in Mino time. The last term keeps it above 0.
	const double rate = std::abs(y[R_RATE]) / y[R] + std::sqrt(std::abs(path.J) + path.mass * y[R] + 1e-12);
	double h = std::copysign(STEP_SIZE * kerr_sigma(path, y) / rate, target);
	const bool overshoots = std::abs(path.proper_time + h) > std::abs(target);
	if (overshoots)
		h = target - path.proper_time;
	GeodesicState next = runge_kutta_4(path, h);
	const double r_min = h < 0 && path.mass > 0 ? std::min(path.r_min_past, y[R]) : path.r_min;
	path.ended = next[R] < r_min;
	if (path.ended) { // take the step again, shortened to end near r_min
		h *= (y[R] - r_min) / (y[R] - next[R]);
		next = runge_kutta_4(path, h);
	}
	path.state = next;
	path.proper_time = overshoots && !path.ended ? target : path.proper_time + h;
	path.steps++;
	return !overshoots && !path.ended;
}

static bool is_before_checkpoint(double duration, const Geodesic &checkpoint)
{
	return duration < std::abs(checkpoint.proper_time);
}

// Returns the geodesic at a proper time. Checkpoints along the latest geodesic keep the cost of a film linear in its
// length. They follow only full steps, so the result is the same bit for bit whichever times were asked for before.
static Geodesic advance_geodesic(const Geodesic &start, double target)
{
	static std::mutex guard;
	static std::vector<Geodesic> future, past;
	const std::scoped_lock lock(guard);
	std::vector<Geodesic> &checkpoints = target < 0 ? past : future;
	if (checkpoints.empty() || checkpoints[0] != start)
		checkpoints = {start};
	Geodesic path =
	    *std::prev(std::upper_bound(checkpoints.begin(), checkpoints.end(), std::abs(target), is_before_checkpoint));
	while (path.proper_time != target && path.steps < MAX_STEPS && step_geodesic(path, target))
		if (path.steps == checkpoints.back().steps + STEPS_PER_CHECKPOINT)
			checkpoints.push_back(path);
	return path;
}

// Returns the coordinate time, made finite at the horizon, minus the distance, in r_s/c. The disk's `delay` counts
// back from this time.
static double retarded_time(const Geodesic &path)
{
	const double r = path.state[R];
	return (path.state[ADVANCED_TIME] - 2 * r - 2 * path.mass * std::log(r)) / M_PER_RS;
}

// Returns the four-velocity in the rain frame, which inverts launch_geodesic. `phi` is the azimuth of N.
static FourVector geodesic_velocity(const Geodesic &path, const Metric &here, double phi)
{
	const GeodesicState &y = path.state;
	const double cylindrical_rate = y[NX_RATE] * std::cos(phi) + y[NY_RATE] * std::sin(phi);
	const double L_over_sine = y[NY_RATE] * std::cos(phi) - y[NX_RATE] * std::sin(phi);
	const double right = L_over_sine * std::sqrt(here.sigma / here.A);
	const double up = (y[NZ_RATE] * here.sin_theta - cylindrical_rate * here.cos_theta) / std::sqrt(here.sigma);
	// The light-cone components are minus = gamma - inward and plus = gamma + inward, whose product is `transverse`.
	// While the camera falls, an equal form of `minus` avoids 0 / 0 at the horizon.
	const double energy = path.E - here.omega * path.L, infall = -y[R_RATE] / std::sqrt(here.A);
	const double transverse = 1 + right * right + up * up;
	const double minus =
	    infall > 0 ? transverse * (1 + here.rain_speed) / (energy + infall) : (energy - infall) / (1 - here.rain_speed);
	const double plus = transverse / minus;
	return {right, up, (plus - minus) / 2, (plus + minus) / 2};
}

// Returns where a camera that was released at time 0 is now.
static Camera coast_camera(const Settings &settings, const Camera &released)
{
	Camera camera = to_rain_frame(settings, released);
	const Geodesic start = launch_geodesic(settings, camera);
	const Geodesic path = advance_geodesic(start, simulation_time(settings) * M_PER_RS);
	const GeodesicState &y = path.state;
	const double phi = std::atan2(y[NY], y[NX]);
	camera.distance = y[R] / M_PER_RS;
	if (y[NZ] != 0 || y[NZ_RATE] != 0) // an equatorial camera stays at exactly 90 degrees
		camera.inclination = in_degrees(std::atan2(std::hypot(y[NX], y[NY]), y[NZ]));
	const Metric here = metric_at(settings, camera.distance, camera.inclination);
	camera.azimuth += in_degrees(phi + y[PSI] - rain_azimuth_offset(here));
	camera.frame = replace_velocity(camera.frame, geodesic_velocity(path, here, phi));
	camera.proper_time = path.proper_time / M_PER_RS;
	camera.clock_lead = retarded_time(path) - retarded_time(start) - simulation_time(settings);
	return camera;
}

Camera moving_camera(const Settings &settings)
{
	Camera camera = camera_of(settings, ActiveCamera::SIMULATION);
	camera.projection = settings.projection;
	camera.in_rain_frame = settings.observer == OBSERVER_RAIN && settings.hole;
	if (settings.observer == OBSERVER_ORBIT) {
		double speed = orbit_speed(settings);
		if (!(std::abs(speed) < 1)) // between keyframes, the window may pass a place that has no orbit
			speed = MAX_BOOST;
		const double inverse_gamma = std::sqrt(1 - speed * speed);
		camera.frame = boost_tetrad(COMOVING, {speed / inverse_gamma, 0, 0, 1 / inverse_gamma});
	}
	camera.frame = boost_tetrad(camera.frame, boost_velocity(settings));
	return settings.coast ? coast_camera(settings, camera) : camera;
}

double speed_past_zamo(const Settings &settings, const Camera &camera)
{
	const double v = camera.in_rain_frame ? metric_at(settings, camera.distance, camera.inclination).rain_speed : 0;
	// The camera's Lorentz factor relative to the ZAMO is energy / sqrt(1 - v^2).
	const double energy = camera.frame[TIME][TIME] + v * camera.frame[TIME][INWARD];
	return v < 1 ? std::sqrt(std::max(1 - (1 - v * v) / (energy * energy), 0.0)) : NAN;
}

double fall_time_left(const Settings &settings, const Camera &camera)
{
	Geodesic path = launch_geodesic(settings, to_rain_frame(settings, camera));
	while (path.steps < LOOKAHEAD_STEPS && !path.ended)
		step_geodesic(path, INFINITY);
	return path.ended ? path.proper_time / M_PER_RS : INFINITY;
}

// Limits that involve several settings.

static bool is_rain(const Settings &settings, ActiveCamera which)
{
	return which == ActiveCamera::SIMULATION && settings.observer == OBSERVER_RAIN;
}

double nearest_distance(const Settings &settings, ActiveCamera which)
{
	return is_rain(settings, which) ? min_fall_distance(settings) : min_hover_distance(settings);
}

static Error distance_error(const Settings &settings, ActiveCamera which)
{
	constexpr double ROUNDING = 1e-9;
	const double distance = camera_of(settings, which).distance, least = nearest_distance(settings, which);
	if (distance >= least - ROUNDING)
		return {};
	const bool rain = is_rain(settings, which);
	const double least_rounded_up = std::ceil(least * 1e5 - 1e-6) / 1e5; // so that the number shown is allowed
	return {format("%g is too near the %shorizon: at spin %g it must be from %g to %g%s", distance,
	               rain ? "inner " : "", settings.spin, least_rounded_up, find_setting("distance")->most,
	               rain || which == ActiveCamera::EDITOR ? "" : ", or the observer must be rain")};
}

CameraFault camera_fault(const Settings &settings)
{
	if (Error error = distance_error(settings, ActiveCamera::SIMULATION))
		return {error, "distance"};
	if (Error error = distance_error(settings, ActiveCamera::EDITOR))
		return {error, "editor-distance"};
	if (settings.projection == PROJECTION_PINHOLE && settings.fov > MAX_PINHOLE_FOV)
		return {{format("%g is out of range: for a pinhole it must be from %g to %g", settings.fov,
		                find_setting("fov")->least, MAX_PINHOLE_FOV)},
		        "fov"};
	const double boost = std::hypot(settings.boost_right, settings.boost_up, settings.boost_in);
	if (boost > MAX_BOOST + 1e-12)
		return {{format("the boosts add up to %.4g c, and the limit is %g", boost, MAX_BOOST)},
		        settings.boost_in != 0 ? "boost-in" : "boost-up"};
	if (settings.observer == OBSERVER_ORBIT && !(std::abs(orbit_speed(settings)) < 1))
		return {{format("an orbit at a distance of %g would need %.4g times the speed of light", settings.distance,
		                orbit_speed(settings))},
		        "observer"};
	return {};
}

void clamp_cameras(Settings &settings)
{
	if (distance_error(settings, ActiveCamera::SIMULATION))
		settings.distance = nearest_distance(settings, ActiveCamera::SIMULATION);
	if (distance_error(settings, ActiveCamera::EDITOR))
		settings.editor_distance = nearest_distance(settings, ActiveCamera::EDITOR);
	if (settings.projection == PROJECTION_PINHOLE)
		settings.fov = std::min(settings.fov, MAX_PINHOLE_FOV);
}
