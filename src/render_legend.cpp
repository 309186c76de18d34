// Draws colour bars, with their title, ticks and angular scale bar, and chooses round tick values for any axis.
#include "render_passes.h"

constexpr int LABEL_COLUMNS = 10; // characters set aside for each tick's label
constexpr int MAX_TICKS = 10;

int colorbar_height(const Canvas &canvas)
{
	return canvas.cell.height * 7 / 2;
}

// Rounds up to 1, 2 or 5 times a power of ten.
static double round_up_to_nice(double rough)
{
	double decade = std::pow(10, std::floor(std::log10(rough)));
	for (double nice : {1, 2, 5})
		if (rough <= nice * decade)
			return nice * decade;
	return 10 * decade;
}

double along_axis(Interval range, bool logarithmic, double value)
{
	return logarithmic ? std::log(value / range.low) / std::log(range.high / range.low)
	                   : (value - range.low) / (range.high - range.low);
}

std::vector<double> ticks_for(Interval range, bool logarithmic, int max_count, double finest)
{
	const bool in_decades = logarithmic && range.high >= 30 * range.low;
	const Interval span = in_decades ? Interval{std::log10(range.low), std::log10(range.high)} : range;
	const double spacing = std::max(round_up_to_nice((span.high - span.low) / std::clamp(max_count, 1, MAX_TICKS)),
	                                in_decades ? 1 : finest);
	std::vector<double> ticks;
	for (int tick = 0; tick <= MAX_TICKS; tick++) {
		double value = (std::ceil(span.low / spacing - 1e-6) + tick) * spacing;
		if (along_axis(span, false, value) < 1 + 1e-6)
			ticks.push_back(in_decades ? std::pow(10, value) : value + 0.0); // adding 0 turns -0 into 0
	}
	return ticks;
}

void draw_tick_labels(Canvas &canvas, Box room, const std::vector<std::pair<int, double>> &ticks)
{
	int free_x = room.x;
	for (auto [x, value] : ticks) {
		const std::string label = format("%g", value);
		const int width = text_columns(label) * canvas.cell.width;
		const int left = std::min(std::max(x - width / 2, room.x), room.x + room.width - width);
		if (left < free_x)
			continue;
		draw_text(canvas, left, room.y, label, TEXT_COLOR);
		free_x = left + width + canvas.cell.width;
	}
}

// Draws a bar of a round number of microarcseconds at the right of `room`, if it fits.
static void draw_scale_bar(Canvas &canvas, Box room, double microarcseconds_per_pixel)
{
	constexpr double MAX_ROUNDING = 2.5; // round_up_to_nice() goes from just over 2 to 5
	const Size cell = canvas.cell;
	const int longest = room.width - (LABEL_COLUMNS + 1) * cell.width;
	if (longest < 2 * cell.width)
		return;
	double angle = round_up_to_nice(longest * microarcseconds_per_pixel / MAX_ROUNDING);
	const std::string label = format("%g µas", angle);
	int length = round_to_int(angle / microarcseconds_per_pixel), left = room.x + room.width - length,
	    thick = std::max(cell.width / 4, 1);
	draw_box(canvas, {left, room.y + (cell.height - thick) / 2, length, thick}, TEXT_COLOR);
	draw_text(canvas, left - (text_columns(label) + 1) * cell.width, room.y, label, TEXT_COLOR);
}

void draw_colorbar(Canvas &canvas, Box box, const Legend &legend)
{
	const Size cell = canvas.cell;
	const Channel &channel = CHANNEL_TABLE[legend.channel];
	const Box bar = {box.x + 2 * cell.width, box.y + cell.height * 5 / 4, std::max(box.width - 4 * cell.width, 1),
	                 cell.height * 3 / 4};
	const int columns = bar.width / cell.width, top = box.y + cell.height / 4;
	const std::string title = text_columns(channel.legend) <= columns ? channel.legend : shorten(channel.name, columns);
	draw_text(canvas, bar.x, top, title, TEXT_COLOR);
	if (int used = (text_columns(title) + 1) * cell.width; legend.microarcseconds > 0)
		draw_scale_bar(canvas, {bar.x + used, top, bar.width - used, cell.height}, legend.microarcseconds);
	draw_gradient(canvas, bar, channel.map,
	              channel.map == MAP_DIVERGING_1 ? legend.range
	                                             : Interval{channel.map == MAP_DIVERGING_0 ? -1.0 : 0.0, 1});

	std::vector<std::pair<int, double>> labels;
	const double finest_spacing = channel.map == MAP_WHOLE_NUMBERS ? 1 : 0;
	for (double value : ticks_for(legend.range, legend.logarithmic, columns / LABEL_COLUMNS + 1, finest_spacing)) {
		int x = bar.x + round_to_int(along_axis(legend.range, legend.logarithmic, value) * (bar.width - 1));
		draw_box(canvas, {x, bar.y + bar.height, std::max(cell.width / 8, 1), cell.height / 4}, TEXT_COLOR);
		labels.emplace_back(x, value);
	}
	draw_tick_labels(canvas, {box.x, bar.y + bar.height + cell.height / 4, box.width, cell.height}, labels);
}

Canvas colorbar_canvas(Size picture)
{
	constexpr int MIN_FONT_PIXELS = 11, LINES_IN_PICTURE = 40;
	return make_canvas(std::max(std::min(picture.height, picture.width) / LINES_IN_PICTURE, MIN_FONT_PIXELS));
}

// The height is even, because video encoders refuse an odd one.
int colorbar_strip_height(const Canvas &canvas)
{
	return divide_up(colorbar_height(canvas), 2) * 2;
}

Size without_colorbar(Size whole)
{
	Size size = whole;
	while (size.height > 1 && size.height + colorbar_strip_height(colorbar_canvas(size)) > whole.height)
		size.height--;
	return size;
}
