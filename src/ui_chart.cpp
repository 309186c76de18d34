// Draws a chart: one curve, with ticks along x, and the values at its top and bottom.
#include "ui_parts.h"

constexpr double DECADES_SHOWN = 1e6; // below the peak of a logarithmic one
constexpr int TICK_COLUMNS = 7;

void draw_chart(Canvas &canvas, Box box, const Chart &chart)
{
	const Size cell = canvas.cell;
	const Box plot = {box.x + 2 * cell.width, box.y + cell.height * 3 / 2, box.width - 4 * cell.width,
	                  box.height - 3 * cell.height};
	const double peak = std::max(chart.y.empty() ? 0 : std::ranges::max(chart.y), 1e-300);
	const double least = chart.y.empty() ? 0 : std::ranges::min(chart.y);
	const Interval heights = {chart.logarithmic ? peak / DECADES_SHOWN : std::min(least, 0.99 * peak), peak};
	auto point = [&](double x, double y) {
		return make_vec2(plot.x + along_axis(chart.span, chart.logarithmic, x) * plot.width,
		                 plot.y + (1 - along_axis(heights, chart.logarithmic, std::max(y, heights.low))) * plot.height);
	};
	const int columns = plot.width / cell.width;
	draw_box(canvas, box, PANEL_COLOR);
	draw_text(canvas, plot.x, box.y + cell.height / 4, chart.title, TEXT_COLOR);
	std::vector<std::pair<int, double>> labels;
	for (double x : ticks_for(chart.span, chart.logarithmic, columns / TICK_COLUMNS)) {
		draw_line(canvas, point(x, 0), point(x, peak), 1, SELECTED_COLOR);
		labels.emplace_back(round_to_int(point(x, 0).x), x);
	}
	for (double y = peak; chart.logarithmic && y > heights.low / 2; y /= 10) // a line for each decade
		draw_line(canvas, point(chart.span.low, y), point(chart.span.high, y), 1, SELECTED_COLOR);
	draw_tick_labels(canvas, {box.x, plot.y + plot.height + cell.height / 4, box.width, cell.height}, labels);
	if (chart.marker)
		draw_line(canvas, point(*chart.marker, 0), point(*chart.marker, peak), stroke_width(canvas), TEXT_COLOR);
	for (size_t at = 1; at < chart.y.size(); at++)
		draw_line(canvas, point(chart.x[at - 1], chart.y[at - 1]), point(chart.x[at], chart.y[at]),
		          stroke_width(canvas), ACCENT_COLOR);
	if (!chart.marker || peak <= 1e-300)
		return;
	draw_text(canvas, plot.x + cell.width / 2, plot.y, format("%.3g", peak), DIM_COLOR);
	draw_text(canvas, plot.x + cell.width / 2, plot.y + plot.height - cell.height, format("%.3g", heights.low),
	          DIM_COLOR);
}
