// The overlay's chart: the line profile, a spot's light curve or the spectrum.
#include "cmd_session.h"

#include <numbers>

constexpr int LIVE_PROFILE_SIDE = 128, CHART_POINTS = 49;
constexpr double CHART_SECONDS = 0.012; // of work in each frame
constexpr double SPECTRUM_REACH = 30;   // either side of the frequency, and above the disk's peak

static int chart_in_use(const Settings &settings)
{
	return settings.chart != CHART_AUTO ? settings.chart
	       : settings.spot              ? CHART_LIGHT_CURVE
	       : settings.flow              ? CHART_SPECTRUM
	       : settings.accretion > 0     ? CHART_SPECTRUM
	                                    : CHART_PROFILE;
}

static Chart profile_chart(const Profile &profile)
{
	Chart chart = {
	    std::ranges::max(profile.flux) > 0 ? "line profile: flux by g" : "line profile: no disk", {}, profile.flux};
	for (size_t bin = 0; bin < profile.flux.size(); bin++)
		chart.x.push_back((static_cast<double>(bin) + 0.5) * profile.bin_width);
	chart.span = {0, chart.x.back() + profile.bin_width / 2};
	return chart;
}

static Chart with_points(Chart chart)
{
	const auto [low, high] = chart.span;
	for (int point = 0; point < CHART_POINTS; point++) {
		double along = point / (CHART_POINTS - 1.0);
		chart.x.push_back(chart.logarithmic ? low * std::pow(high / low, along) : std::lerp(low, high, along));
	}
	return chart;
}

// One orbit, by the animation's clock.
static Chart light_curve(const Settings &settings)
{
	double rate = spot_angular_velocity(settings) * settings.speed, period = rate > 0 ? 2 * std::numbers::pi / rate : 1;
	double start = settings.coast ? period * std::floor(settings.time / period) : 0;
	return with_points({.title = "light curve: Jy by seconds",
	                    .span = {start, start + period},
	                    .marker = start + settings.time - period * std::floor(settings.time / period)});
}

static Chart spectrum(const Settings &settings)
{
	double peak =
	    has_disk(settings) ? BOLTZMANN * peak_temperature(settings) * settings.hardening / PLANCK : settings.frequency;
	double low = std::min(settings.frequency, peak) / SPECTRUM_REACH,
	       high = std::max(settings.frequency, peak) * SPECTRUM_REACH;
	return with_points({.title = "spectrum: Jy by Hz",
	                    .span = {std::pow(10, std::floor(std::log10(low))), std::pow(10, std::ceil(std::log10(high)))},
	                    .logarithmic = true,
	                    .marker = settings.frequency});
}

static Scene charted_part(Scene scene, int kind)
{
	Settings &settings = scene.settings;
	const Settings usual;
	for (const Setting &setting : all_settings())
		if (setting.group > Group::QUALITY && setting.group != Group::CHANNELS)
			copy_setting(settings, usual, setting);
	settings.yaw = settings.pitch = settings.roll = settings.beam = settings.gas_gain = 0;
	settings.show = CHANNEL_COLOR;
	if (kind == CHART_LIGHT_CURVE || !(settings.coast || (settings.spot && kind == CHART_SPECTRUM)))
		settings.time = 0;
	if (kind == CHART_SPECTRUM)
		settings.frequency = usual.frequency;
	return scene;
}

// Old points stay until new ones replace them.
void step_chart(Session &session, const Scene &scene)
{
	std::optional<Chart> &chart = session.ui.readings.chart;
	if (!scene.settings.plot || active_camera(scene.settings) == ActiveCamera::EDITOR)
		return chart.reset();
	const int kind = chart_in_use(scene.settings);
	Scene moment = charted_part(scene, kind);
	const bool is_new = std::exchange(session.charted, moment) != moment || !chart;
	if (kind == CHART_PROFILE) {
		chart = is_new ? profile_chart(line_profile(*session.renderer, moment, LIVE_PROFILE_SIDE)) : chart;
		session.points_owed = 0;
		return;
	}
	Chart next = kind == CHART_SPECTRUM ? spectrum(scene.settings) : light_curve(scene.settings);
	if (chart && chart->x == next.x)
		next.y = chart->y;
	else
		session.next_point = 0;
	session.points_owed = is_new || next.y.empty() ? CHART_POINTS : session.points_owed;
	for (double until = session.ui.windowed ? seconds_now() + CHART_SECONDS : INFINITY; session.points_owed > 0;) {
		size_t point = std::exchange(session.next_point, (session.next_point + 1) % CHART_POINTS);
		(kind == CHART_SPECTRUM ? moment.settings.frequency : moment.settings.time) = next.x[point];
		next.y.resize(std::max(next.y.size(), point + 1));
		next.y[point] = telescope_totals(*session.renderer, moment, true).flux;
		session.points_owed--;
		if (seconds_now() > until)
			break;
	}
	chart = next;
}

bool is_charting(const Session &session)
{
	const Interface &ui = session.ui;
	return ui.readings.chart && session.points_owed > 0 && shows_overlay(ui, session.document.scene.settings) &&
	       !ui.helping;
}
