// The overlay's chart of what the telescope receives: the line profile, a spot's light curve or the spectrum.
// In the window the last two are computed a few points per frame, and old points stay until new ones replace them.
#include "ui_internal.h"

#include <numbers>

constexpr int PROFILE_GRID_SIDE = 128, CHART_POINTS = 49;
constexpr double SPECTRUM_MARGIN =
    30;                           // the factor by which the spectrum extends past the frequency and the disk's peak
constexpr double LOG_RANGE = 1e6; // from the top of a logarithmic y axis to its bottom
constexpr int COLUMNS_PER_TICK = 7;

bool shows_chart(const Settings &settings)
{
	return settings.plot && !in_editor(settings);
}

static int chart_kind(const Settings &settings)
{
	if (settings.chart != CHART_AUTO)
		return settings.chart;
	if (settings.spot)
		return CHART_LIGHT_CURVE;
	return has_gas(settings) || settings.accretion > 0 ? CHART_SPECTRUM : CHART_PROFILE;
}

// The chart's cache key: the scene, with the defaults for all that the chart does not depend on.
static Scene chart_key(const Scene &scene, int kind)
{
	const Settings &now = scene.settings;
	Scene key = {.spheres = scene.spheres};
	for (const Setting &setting : all_settings())
		if (setting.group == Group::HOLE || setting.group == Group::DISK || setting.group == Group::GAS ||
		    is_one_of(setting.name, "source-distance inclination azimuth quality emissivity bin-width"))
			copy_setting(key.settings, now, setting);
	key.settings.chart = kind;
	key.settings.speed = 1;
	set_simulation_time(key.settings, kind == CHART_SPECTRUM && now.spot ? simulation_time(now) : 0);
	if (kind == CHART_LIGHT_CURVE)
		key.settings.frequency = now.frequency;
	return key;
}

static void compute_profile(Chart &chart, Renderer &renderer)
{
	const Profile profile = line_profile(renderer, chart.key, PROFILE_GRID_SIDE);
	chart.title = std::ranges::max(profile.flux) > 0 ? "line profile: flux by g" : "line profile: no disk";
	chart.y = profile.flux;
	for (size_t bin = 0; bin < profile.flux.size(); bin++)
		chart.x.push_back((static_cast<double>(bin) + 0.5) * profile.bin_width);
	chart.x_range = {0, chart.x.back() + profile.bin_width / 2};
}

// Whole decades round the observing frequency and the disk's thermal peak.
static Interval spectrum_range(const Settings &settings)
{
	const double peak =
	    has_disk(settings) ? BOLTZMANN * peak_temperature(settings) * settings.hardening / PLANCK : settings.frequency;
	const double low = std::min(settings.frequency, peak) / SPECTRUM_MARGIN;
	const double high = std::max(settings.frequency, peak) * SPECTRUM_MARGIN;
	return {std::pow(10, std::floor(std::log10(low))), std::pow(10, std::ceil(std::log10(high)))};
}

// In r_s/c. With no hole the spot is at rest, and any period will do.
static double spot_period(const Settings &settings)
{
	const double rate = spot_angular_velocity(settings);
	return rate > 0 ? 2 * std::numbers::pi / rate : 1;
}

// Starts the curve afresh if its axis has changed.
static void set_curve_axis(Chart &chart, const Settings &settings, bool is_spectrum)
{
	const Interval range = is_spectrum ? spectrum_range(settings) : Interval{0, 1};
	if (range != chart.x_range || !chart.marker) {
		chart = {.key = chart.key,
		         .title = is_spectrum ? "spectrum: Jy by Hz" : "light curve: Jy by phase",
		         .x_range = range,
		         .logarithmic = is_spectrum,
		         .points_left = CHART_POINTS};
		for (int point = 0; point < CHART_POINTS; point++) {
			const double along = point / (CHART_POINTS - 1.0);
			chart.x.push_back(is_spectrum ? range.low * std::pow(range.high / range.low, along) : along);
		}
	}
	const double orbits = simulation_time(settings) / spot_period(settings);
	chart.marker = is_spectrum ? settings.frequency : orbits - std::floor(orbits);
}

static void compute_next_point(Chart &chart, Renderer &renderer)
{
	const size_t point = chart.next_point;
	Scene scene = chart.key;
	if (chart.logarithmic)
		scene.settings.frequency = chart.x[point];
	else
		set_simulation_time(scene.settings, chart.x[point] * spot_period(scene.settings));
	chart.y.resize(std::max(chart.y.size(), point + 1));
	chart.y[point] = telescope_totals(renderer, scene, true).flux;
	chart.next_point = (chart.next_point + 1) % CHART_POINTS;
	chart.points_left--;
}

void update_chart(Chart &chart, Renderer &renderer, const Scene &scene, double max_seconds)
{
	const double deadline = gpu_in_dry_run() ? 0 : seconds_now() + max_seconds; // one point queues all the shaders
	const int kind = chart_kind(scene.settings);
	const Scene key = chart_key(scene, kind);
	if (kind == CHART_PROFILE) {
		if (key != chart.key) {
			chart = {key};
			compute_profile(chart, renderer);
		}
		return;
	}
	if (key != chart.key)
		chart.points_left = CHART_POINTS;
	chart.key = key;
	set_curve_axis(chart, scene.settings, kind == CHART_SPECTRUM);
	while (chart.points_left > 0) {
		compute_next_point(chart, renderer);
		if (seconds_now() > deadline)
			break;
	}
}

// Drawing

struct Plot {
	Box box;
	Interval x_range, y_range;
	bool logarithmic;
};

// Values below the y axis are drawn on it.
static vec2s plot_point(const Plot &plot, double x, double y)
{
	const double up = along_axis(plot.y_range, plot.logarithmic, std::max(y, plot.y_range.low));
	return make_vec2(plot.box.x + along_axis(plot.x_range, plot.logarithmic, x) * plot.box.width,
	                 plot.box.y + (1 - up) * plot.box.height);
}

void draw_chart(Canvas &canvas, Box box, const Chart &chart)
{
	constexpr double TINY = 1e-300;
	const Size cell = canvas.cell;
	draw_box(canvas, box, PANEL_COLOR);
	draw_text(canvas, box.x + cell.width, box.y + cell.height / 4, chart.title, TEXT_COLOR);
	if (chart.y.empty())
		return;
	const double peak = std::max(std::ranges::max(chart.y), TINY);
	const double bottom = chart.logarithmic ? peak / LOG_RANGE : std::min(std::ranges::min(chart.y), 0.99 * peak);
	const Box area = {box.x + 2 * cell.width, box.y + cell.height * 3 / 2, box.width - 4 * cell.width,
	                  box.height - 3 * cell.height};
	const Plot plot = {area, chart.x_range, {bottom, peak}, chart.logarithmic};

	std::vector<std::pair<int, double>> labels;
	for (double x : ticks_for(chart.x_range, chart.logarithmic, area.width / cell.width / COLUMNS_PER_TICK)) {
		draw_line(canvas, plot_point(plot, x, 0), plot_point(plot, x, peak), 1, SELECTED_COLOR);
		labels.emplace_back(round_to_int(plot_point(plot, x, 0).x), x);
	}
	draw_tick_labels(canvas, {box.x, area.y + area.height + cell.height / 4, box.width, cell.height}, labels);
	for (double y = peak; chart.logarithmic && y > bottom / 2; y /= 10)
		draw_line(canvas, plot_point(plot, chart.x_range.low, y), plot_point(plot, chart.x_range.high, y), 1,
		          SELECTED_COLOR);
	if (chart.marker)
		draw_line(canvas, plot_point(plot, *chart.marker, 0), plot_point(plot, *chart.marker, peak),
		          stroke_width(canvas), TEXT_COLOR);
	for (size_t point = 1; point < chart.y.size(); point++)
		draw_line(canvas, plot_point(plot, chart.x[point - 1], chart.y[point - 1]),
		          plot_point(plot, chart.x[point], chart.y[point]), stroke_width(canvas), ACCENT_COLOR);
	if (chart.marker && peak > TINY && area.height >= 2 * cell.height) { // the profile's scale is arbitrary
		const int left = area.x + cell.width / 2;
		draw_text(canvas, left, area.y, format("%.3g", peak), DIM_COLOR);
		draw_text(canvas, left, area.y + area.height - cell.height, format("%.3g", bottom), DIM_COLOR);
	}
}
