// A camera in free fall. Its geodesic has the form that shaders/README.md gives for light, in ingoing coordinates,
// so the horizon is an ordinary place. G = c = M = 1.
#include "scene_motion.h"

constexpr double STEP = 0.01;      // radians round the hole, or e-folds of r, roughly
constexpr int MAX_STEPS = 2000000; // thousands of orbits; after that the camera stays where it is
constexpr int STEPS_AHEAD = 5000;  // in which to look for the end of the fall

// Rates are in Mino time. The place is a unit vector, turned by PSI about z.
enum { R, R_RATE, NX, NY, NZ, NX_RATE, NY_RATE, NZ_RATE, PSI, ADVANCED_TIME, STATE_SIZE };
using State = std::array<double, STATE_SIZE>;

struct Geodesic {
	double mass, a, E, L, J, K; // J is Q + L^2
	State state;
	double proper_time;
	bool ended;
};

static double sigma_of(const Geodesic &path, const State &y)
{
	return y[R] * y[R] + path.a * path.a * y[NZ] * y[NZ];
}

// For each unit of proper time.
static State rates(const Geodesic &path, const State &y)
{
	const double r = y[R], a = path.a, ring = r * r + a * a, delta = ring - 2 * path.mass * r;
	double P = path.E * ring - a * path.L, binding = a * a * (path.E * path.E - 1),
	       pull = -path.J - 2 * binding * y[NZ] * y[NZ];
	double ingoing = y[R_RATE] < 0 ? (r * r + path.K) / (P - y[R_RATE]) : (P + y[R_RATE]) / delta;
	State rate = {y[R_RATE],
	              2 * r * (path.E * P - delta / 2) - (r - path.mass) * (r * r + path.K),
	              y[NX_RATE],
	              y[NY_RATE],
	              y[NZ_RATE],
	              pull * y[NX],
	              pull * y[NY],
	              (pull + binding) * y[NZ],
	              a * (ingoing - path.E),
	              a * (path.L - a * path.E * (1 - y[NZ] * y[NZ])) + ring * ingoing};
	for (double &each : rate)
		each /= sigma_of(path, y);
	return rate;
}

static State runge_kutta(const Geodesic &path, double h)
{
	State sum = path.state, rate = {};
	for (auto [reach, weight] : {std::pair{0.0, 1}, {0.5, 2}, {0.5, 2}, {1.0, 1}}) {
		State trial = path.state;
		for (int part = 0; part < STATE_SIZE; part++)
			trial[part] += reach * h * rate[part];
		rate = rates(path, trial);
		for (int part = 0; part < STATE_SIZE; part++)
			sum[part] += weight * h / 6 * rate[part];
	}
	return sum;
}

// Backward in time, it ends short of the horizon that it would have come out of.
static void follow(Geodesic &path, const Settings &settings, double until, int steps)
{
	const double deepest = deepest_distance(settings) * M_PER_RS, nearest = nearest_hover(settings) * M_PER_RS;
	for (; steps > 0 && path.proper_time != until && !path.ended; steps--) {
		const State &y = path.state;
		double pace = std::abs(y[R_RATE]) / y[R] + std::sqrt(std::abs(path.J) + path.mass * y[R] + 1e-12);
		double longest = STEP * sigma_of(path, y) / pace, left = until - path.proper_time,
		       h = std::clamp(left, -longest, longest);
		State next = runge_kutta(path, h);
		double least = h < 0 && settings.hole ? std::min(nearest, y[R]) : deepest;
		if ((path.ended = next[R] < least)) {
			h *= (y[R] - least) / (y[R] - next[R]);
			next = runge_kutta(path, h);
		}
		path.state = next;
		path.proper_time = h == left ? until : path.proper_time + h;
	}
}

// The integral of a / Delta from infinity, by which the ingoing azimuth is ahead of Boyer and Lindquist's.
static double ingoing_turn(const Metric &here)
{
	double gap = std::sqrt(1 - here.a * here.a);
	return here.a == 0 ? 0 : here.a / (2 * gap) * std::log((here.r - 1 - gap) / (here.r - 1 + gap));
}

// The same camera, against the rain. It is still the one that the settings name, with its axes as they were.
static Camera against_rain(const Settings &settings, Camera camera)
{
	if (camera.in_rain_frame || !settings.hole)
		return camera;
	Metric here = metric_at(settings, camera.distance, camera.inclination);
	double gamma = 1 / std::sqrt(1 - here.fall * here.fall);
	for (FourVector &axis : camera.frame)
		axis = {axis[0], axis[1], gamma * (axis[INWARD] - here.fall * axis[TIME]),
		        gamma * (axis[TIME] - here.fall * axis[INWARD])};
	camera.azimuth += in_degrees(ingoing_turn(here) - rain_azimuth_offset(here));
	camera.in_rain_frame = true;
	return camera;
}

// It starts at an azimuth of 0.
static Geodesic launch(const Settings &settings, const Camera &camera)
{
	const Metric here = metric_at(settings, camera.distance, camera.inclination);
	const auto [right, up, inward, gamma] = camera.frame[TIME];
	const double a = here.a, sine = here.sine, cosine = here.cosine;
	double ell = right * std::sqrt(here.A / here.sigma), L = ell * sine, p_theta = -up * std::sqrt(here.sigma);
	double E = gamma + here.fall * inward + here.dragging * L;
	double Q = p_theta * p_theta + cosine * cosine * (ell * ell - a * a * (E * E - 1));
	return {here.mass,
	        a,
	        E,
	        L,
	        Q + L * L,
	        Q + (L - a * E) * (L - a * E),
	        {here.r, -(inward + here.fall * gamma) * std::sqrt(here.A), sine, 0, cosine, p_theta * cosine, ell,
	         -p_theta * sine, rain_azimuth_offset(here), 0}};
}

// Coordinate time, made finite at the horizon, less the distance: the clock that the disk's delay is counted from.
static double disk_clock(const Geodesic &path)
{
	double r = path.state[R];
	return (path.state[ADVANCED_TIME] - 2 * r - 2 * path.mass * std::log(r)) / M_PER_RS;
}

// What is left of a frame when its boost is undone is a rotation, and the camera keeps that.
static Tetrad with_velocity(const Tetrad &frame, const FourVector &velocity)
{
	const Tetrad pure = boosted(COMOVING, frame[TIME]), moved = boosted(COMOVING, velocity);
	Tetrad result = {{{}, {}, {}, velocity}};
	for (int axis = 0; axis < TIME; axis++)
		for (int along = 0; along < TIME; along++) {
			const FourVector &one = frame[axis], &other = pure[along];
			double share = one[0] * other[0] + one[1] * other[1] + one[2] * other[2] - one[TIME] * other[TIME];
			for (int part = 0; part < 4; part++)
				result[axis][part] += share * moved[along][part];
		}
	return result;
}

// The inverse of `launch`. The constraint gives the energy in a form that holds on the horizon too.
static FourVector velocity_of(const Geodesic &path, const Metric &here, double turn)
{
	const State &y = path.state;
	double outward = y[NX_RATE] * std::cos(turn) + y[NY_RATE] * std::sin(turn),
	       ell = y[NY_RATE] * std::cos(turn) - y[NX_RATE] * std::sin(turn);
	double right = ell * std::sqrt(here.sigma / here.A),
	       up = (y[NZ_RATE] * here.sine - outward * here.cosine) / std::sqrt(here.sigma);
	double energy = path.E - here.dragging * path.L, plunge = -y[R_RATE] / std::sqrt(here.A),
	       across = 1 + right * right + up * up;
	double back = plunge > 0 ? across * (1 + here.fall) / (energy + plunge)
	                         : (energy - plunge) / (1 - here.fall); // gamma - inward
	return {right, up, (across / back - back) / 2, (across / back + back) / 2};
}

Camera coasted(const Settings &settings, const Camera &start)
{
	Camera camera = against_rain(settings, start);
	Geodesic path = launch(settings, camera);
	const double clock_at_start = disk_clock(path);
	follow(path, settings, simulation_time(settings) * M_PER_RS, MAX_STEPS);
	const State &y = path.state;
	double turn = std::atan2(y[NY], y[NX]);
	camera.distance = y[R] / M_PER_RS;
	if (y[NZ] != 0 || y[NZ_RATE] != 0)
		camera.inclination = in_degrees(std::atan2(std::hypot(y[NX], y[NY]), y[NZ]));
	const Metric here = metric_at(settings, camera.distance, camera.inclination);
	camera.azimuth += in_degrees(turn + y[PSI] - rain_azimuth_offset(here));
	camera.frame = with_velocity(camera.frame, velocity_of(path, here, turn));
	camera.proper_time = path.proper_time / M_PER_RS;
	camera.clock_gain = disk_clock(path) - clock_at_start - simulation_time(settings);
	return camera;
}

double time_left(const Settings &settings, const Camera &camera)
{
	Geodesic path = launch(settings, against_rain(settings, camera));
	follow(path, settings, 1e30, STEPS_AHEAD);
	return path.ended ? path.proper_time / M_PER_RS : INFINITY;
}
