// The overlay's chart of what the telescope receives: the line profile, a spot's light curve or the spectrum.
// In the window the last two are computed a few points per frame, and old points stay until new ones replace them.
#include "ui.h"

#include <numbers>

constexpr int PROFILE_GRID_SIDE = 128; // rays along each side of the line profile's grid
constexpr int CHART_POINTS = 48, COLUMNS_PER_TICK = 7;
constexpr double SPECTRUM_MARGIN = 30; // the factor by which spectrum_range widens each end
constexpr double LOG_RANGE = 1e6;      // the ratio of the top of a logarithmic y axis to its bottom

bool shows_chart(const Settings &settings)
{
	return settings.plot && !in_editor(settings);
}

// The chart's cache key: the scene, with `chart auto` resolved and the defaults for all that it does not depend on.
static Scene chart_key(const Scene &scene)
{
	const Settings &now = scene.settings;
	Scene key = {.spheres = scene.spheres};
	for (const Setting &setting : all_settings())
		if (setting.group == Group::HOLE || setting.group == Group::DISK || setting.group == Group::GAS ||
		    is_one_of(setting.name, "chart source-distance inclination azimuth quality emissivity bin-width"))
			copy_setting(key.settings, now, setting);
	int &kind = key.settings.chart;
	if (kind == CHART_AUTO && now.spot)
		kind = CHART_LIGHT_CURVE;
	if (kind == CHART_AUTO)
		kind = has_gas(now) || now.accretion > 0 ? CHART_SPECTRUM : CHART_PROFILE;
	if (kind == CHART_LIGHT_CURVE)
		key.settings.frequency = now.frequency;
	key.settings.speed = 1;
	set_simulation_time(key.settings, kind == CHART_SPECTRUM && now.spot ? simulation_time(now) : 0);
	return key;
}

// Returns whole decades, in Hz, that enclose the observing frequency and the disk's thermal peak, taken as kT/h.
static Interval spectrum_range(const Settings &settings)
{
	const double peak =
	    has_disk(settings) ? BOLTZMANN * peak_temperature(settings) * settings.hardening / PLANCK : settings.frequency;
	const double low = std::min(settings.frequency, peak) / SPECTRUM_MARGIN;
	const double high = std::max(settings.frequency, peak) * SPECTRUM_MARGIN;
	return {std::pow(10, std::floor(std::log10(low))), std::pow(10, std::ceil(std::log10(high)))};
}

void update_chart(Chart &chart, Renderer &renderer, const Scene &scene, double max_seconds)
{
	const Settings &settings = scene.settings;
	const Scene key = chart_key(scene);
	if (key.settings.chart == CHART_PROFILE && key != chart.key) {
		const auto [bin_width, flux] = line_profile(renderer, key, PROFILE_GRID_SIDE);
		const char *title = std::ranges::max(flux) > 0 ? "line profile: flux by g" : "line profile: no disk";
		chart = {key, title, flux, {0, static_cast<double>(flux.size()) * bin_width}};
	}
	if (key.settings.chart == CHART_PROFILE)
		return;

	const bool is_spectrum = key.settings.chart == CHART_SPECTRUM;
	const Interval range = is_spectrum ? spectrum_range(settings) : Interval{0, 1};
	if (range != chart.x_range || !chart.marker)
		chart = {.title = is_spectrum ? "spectrum: Jy by Hz" : "light curve: Jy by phase",
		         .y = std::vector<double>(CHART_POINTS),
		         .x_range = range,
		         .logarithmic = is_spectrum};
	if (key != chart.key)
		chart.points_left = CHART_POINTS;
	chart.key = key;
	const double rate = spot_angular_velocity(settings); // with no hole the spot is at rest, and any period will do
	const double period = rate > 0 ? 2 * std::numbers::pi / rate : 1, orbits = simulation_time(settings) / period;
	chart.marker = is_spectrum ? settings.frequency : orbits - std::floor(orbits);

	double deadline = INFINITY; // until one point is done, which is all that a dry run needs
	for (const double start = seconds_now(); chart.points_left > 0 && seconds_now() < deadline; chart.points_left--) {
		const double along = (chart.next_point + 0.5) / CHART_POINTS;
		Scene point = key;
		if (is_spectrum)
			point.settings.frequency = range.low * std::pow(range.high / range.low, along);
		else
			set_simulation_time(point.settings, along * period);
		chart.y[chart.next_point] = telescope_totals(renderer, point, true).flux;
		chart.next_point = (chart.next_point + 1) % CHART_POINTS;
		deadline = start + max_seconds;
	}
}

// Drawing

// `across` and `up` go from 0 to 1.
static vec2s plot_point(Box plot, double across, double up)
{
	return make_vec2(plot.x + across * plot.width, plot.y + (1 - up) * plot.height);
}

void draw_chart(Canvas &canvas, Box box, const Chart &chart)
{
	constexpr double TINY = 1e-300;
	const Size cell = canvas.cell;
	draw_text(canvas, box.x + cell.width, box.y + cell.height / 4, chart.title, TEXT_COLOR);
	if (chart.y.empty())
		return;
	const double peak = std::max(std::ranges::max(chart.y), TINY);
	const double bottom = chart.logarithmic ? peak / LOG_RANGE : std::min(std::ranges::min(chart.y), 0.99 * peak);
	const Box plot = {box.x + 2 * cell.width, box.y + cell.height * 3 / 2, box.width - 4 * cell.width,
	                  box.height - 3 * cell.height};

	std::vector<std::pair<int, double>> labels;
	for (double x : ticks_for(chart.x_range, chart.logarithmic, plot.width / cell.width / COLUMNS_PER_TICK)) {
		const double across = along_axis(chart.x_range, chart.logarithmic, x);
		draw_line(canvas, plot_point(plot, across, 0), plot_point(plot, across, 1), 1, SELECTED_COLOR);
		labels.emplace_back(round_to_int(plot.x + across * plot.width), x);
	}
	draw_tick_labels(canvas, {box.x, plot.y + plot.height + cell.height / 4, box.width, cell.height}, labels);
	for (double up = 0; chart.logarithmic && up < 1.01; up += 1 / std::log10(LOG_RANGE)) // a line for each decade
		draw_line(canvas, plot_point(plot, 0, up), plot_point(plot, 1, up), 1, SELECTED_COLOR);
	std::vector<vec2s> curve;
	for (double y : chart.y)
		curve.push_back(plot_point(plot,
		                           (static_cast<double>(curve.size()) + 0.5) / static_cast<double>(chart.y.size()),
		                           along_axis({bottom, peak}, chart.logarithmic, std::max(y, bottom))));
	for (size_t point = 1; point < curve.size(); point++)
		draw_line(canvas, curve[point - 1], curve[point], stroke_width(canvas), ACCENT_COLOR);
	if (!chart.marker) // the line profile, whose scale is arbitrary
		return;
	const double across = along_axis(chart.x_range, chart.logarithmic, *chart.marker);
	draw_line(canvas, plot_point(plot, across, 0), plot_point(plot, across, 1), stroke_width(canvas), TEXT_COLOR);
	if (peak > TINY && plot.height >= 2 * cell.height) {
		const int left = plot.x + cell.width / 2;
		draw_text(canvas, left, plot.y, format("%.3g", peak), DIM_COLOR);
		draw_text(canvas, left, plot.y + plot.height - cell.height, format("%.3g", bottom), DIM_COLOR);
	}
}
