// Numbers for the overlay to show, in words and units.
#include "ui_parts.h"

#include <numbers>
#include <numeric>

struct Unit {
	const char *name;
	double size;
};

constexpr double ELECTRONVOLT = 1.602176634e-12; // in ergs
constexpr Unit LENGTHS[] = {{"m", 1}, {"km", 1e3}, {"Mkm", 1e9}, {"au", 1.495978707e11}, {"ly", 9.4607304725808e15}};
constexpr Unit TIMES[] = {{"µs", 1e-6}, {"ms", 1e-3},    {"s", 1},           {"min", 60},
                          {"h", 3600},  {"days", 86400}, {"years", 31557600}};

static std::string in_best_unit(double value, std::span<const Unit> units)
{
	Unit best = units[0];
	for (const Unit &unit : units)
		best = value >= unit.size ? unit : best;
	return format("%.3g %s", value / best.size, best.name);
}

std::vector<Readout> hole_readouts(const Settings &settings)
{
	double metres = metres_per_rs(settings), isco = isco_radius(settings.spin);
	auto length = [&](double radius) { return format("%.3g r_s, ", radius) + in_best_unit(radius * metres, LENGTHS); };
	double period = orbital_period(settings.spin, isco) / M_PER_RS * seconds_per_rs(settings);
	return {{"horizon", length(horizon_in_rs(settings))},
	        {"ISCO", length(isco / M_PER_RS)},
	        {"ISCO period", in_best_unit(period, TIMES)}};
}

std::vector<Readout> gas_readouts(const Settings &settings)
{
	if (!settings.spot || !settings.hole)
		return {};
	double period = 2 * std::numbers::pi / spot_angular_velocity(settings);
	return {{"spot's period", in_best_unit(period * seconds_per_rs(settings), TIMES)}};
}

std::vector<Readout> telescope_readouts(const Settings &settings)
{
	return {{"1 r_s", format("%.4g µas", radians_per_rs(settings) / MICROARCSECOND)},
	        {"photon energy", format("%.4g eV", PLANCK * settings.frequency / ELECTRONVOLT)}};
}

std::vector<Readout> camera_readouts(const Settings &settings)
{
	const Camera camera = moving_camera(settings);
	if (!settings.coast && !camera.in_rain_frame && camera.frame == COMOVING)
		return {};
	auto duration = [&](double time) {
		return (time < 0 ? "-" : "") + in_best_unit(std::abs(time) * seconds_per_rs(settings), TIMES);
	};
	double speed = speed_past_zamo(settings, camera), left = time_left(settings, camera);
	std::vector<Readout> readouts = {
	    {"speed", std::isnan(speed) ? "inside the horizon" : format("%.4g c", speed)},
	    {"proper time", duration(settings.coast ? camera.proper_time : simulation_time(settings))}};
	if (settings.coast)
		readouts.push_back({"now at", format("%.4g r_s", camera.distance)});
	if (settings.hole && std::isfinite(left))
		readouts.push_back({"time left", duration(left)});
	return readouts;
}

std::vector<Readout> diagnostics(const Readings &readings)
{
	constexpr ptrdiff_t AVERAGED = 10;
	const std::deque<double> &frame_seconds = readings.frame_seconds;
	ptrdiff_t frames = std::min(std::ssize(frame_seconds), AVERAGED);
	double seconds = std::accumulate(frame_seconds.end() - frames, frame_seconds.end(), 0.0);
	std::vector<Readout> readouts = {
	    {readings.device},
	    {"frames a second", frames ? format("%.1f", static_cast<double>(frames) / seconds) : "none yet"},
	    {"rendered at", format("%dx%d", readings.rendered.width, readings.rendered.height)},
	    {"GPU memory", format("%zu MB", readings.gpu_bytes / 1000000)}};
	for (const PassTime &pass : readings.passes)
		readouts.push_back({"  " + pass.name, format("%.2f ms", pass.seconds * 1e3)});
	return readouts;
}

std::vector<Readout> crosshair_readouts(const Readings &readings, bool brief)
{
	const Pick &pick = readings.under_crosshair;
	const float4 &radiance = readings.radiance_there;
	std::vector<Readout> readouts = {
	    {"color", format("%.3g %.3g %.3g", radiance.x, radiance.y, radiance.z)},
	    {"hit", std::isnan(pick.values[CHANNEL_HIT]) ? "–" : HIT_NAMES[round_to_int(pick.values[CHANNEL_HIT])]}};
	if (brief)
		readouts.erase(readouts.begin());
	if (pick.sphere >= 0)
		readouts.back().value += format(" %d", pick.sphere + 1);
	for (int channel = CHANNEL_HIT + 1; channel < CHANNEL_COUNT; channel++) {
		float value = pick.values[channel];
		if (!std::isnan(value) && (!brief || channel <= CHANNEL_ORDER || channel == readings.legend.channel))
			readouts.push_back(
			    {CHANNEL_TABLE[channel].name,
			     std::string(trim(
			         format("%.5g %s", value, channel == CHANNEL_INTENSITY ? "cgs" : CHANNEL_TABLE[channel].unit)))});
	}
	return readouts;
}
