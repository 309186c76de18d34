// Shares out the screen, and wraps text to fit.
#include "ui_parts.h"

constexpr unsigned SHADOW_COLOR = 0x000000c0;

bool overlap(Box one, Box other)
{
	return std::max(one.x, other.x) < std::min(one.x + one.width, other.x + other.width) &&
	       std::max(one.y, other.y) < std::min(one.y + one.height, other.y + other.height);
}

// The best place is where it was wanted, or against some edge, in each direction.
std::optional<Box> find_room(const Screen &screen, Box wanted)
{
	const Box &bounds = screen.bounds;
	const int gap = screen.canvas.cell.width / 2;
	const int last_x = bounds.x + bounds.width - wanted.width, last_y = bounds.y + bounds.height - wanted.height;
	std::vector<Box> others = screen.taken;
	others.push_back(screen.spared);
	std::vector<int> xs = {wanted.x, bounds.x, last_x}, ys = {wanted.y, bounds.y, last_y};
	for (const Box &other : others) {
		xs.insert(xs.end(), {other.x - gap - wanted.width, other.x + other.width + gap});
		ys.insert(ys.end(), {other.y - gap - wanted.height, other.y + other.height + gap});
	}
	std::optional<Box> best;
	double nearest = INFINITY;
	for (int x : xs)
		for (int y : ys) {
			const Box box = {x, y, wanted.width, wanted.height};
			const double away = std::hypot(x - wanted.x, y - wanted.y);
			if (away < nearest && x >= bounds.x && x <= last_x && y >= bounds.y && y <= last_y &&
			    std::ranges::none_of(others, std::bind_front(overlap, box)))
				nearest = away, best = box;
		}
	return best;
}

Box claim_room(Screen &screen, Box wanted)
{
	const std::optional<Box> room = find_room(screen, wanted);
	screen.crowded |= !room;
	return screen.taken.emplace_back(room.value_or(wanted));
}

// A word that is longer than a line, such as a path, goes on in the next.
Strings wrapped(const std::string &text, int columns)
{
	Strings lines;
	for (const std::string &paragraph : split(text, "\r\n")) {
		lines.emplace_back();
		for (const std::string &word : split(paragraph)) {
			if (!lines.back().empty() && text_columns(lines.back() + " " + word) > columns)
				lines.emplace_back();
			lines.back() += lines.back().empty() ? "" : " ";
			for (char byte : word) {
				if ((byte & 0xc0) != 0x80 && text_columns(lines.back()) >= std::max(columns, 1))
					lines.emplace_back();
				lines.back() += byte;
			}
		}
	}
	return lines;
}

Size size_of_text(const Canvas &canvas, const Strings &lines)
{
	int columns = 0;
	for (const std::string &line : lines)
		columns = std::max(columns, text_columns(line));
	return {(columns + 2) * canvas.cell.width, static_cast<int>(lines.size()) * canvas.cell.height};
}

void draw_panel(Canvas &canvas, Box box, const Strings &lines, unsigned color)
{
	draw_box(canvas, box, PANEL_COLOR);
	for (int y = box.y; const std::string &line : lines)
		draw_text(canvas, box.x + canvas.cell.width, std::exchange(y, y + canvas.cell.height), line, color);
}

double stroke_width(const Canvas &canvas)
{
	return std::max(canvas.font_pixels / 10.0, 1.0);
}

void draw_stroke(Canvas &canvas, vec2s from, vec2s to, double weight, unsigned color)
{
	draw_line(canvas, from, to, (weight + 1.4) * stroke_width(canvas), SHADOW_COLOR);
	draw_line(canvas, from, to, weight * stroke_width(canvas), color);
}

void draw_pair(Canvas &canvas, Box box, const Readout &pair, unsigned label_color, unsigned value_color)
{
	draw_text(canvas, box.x + canvas.cell.width, box.y, pair.label, label_color);
	draw_text(canvas, box.x + box.width - (text_columns(pair.value) + 1) * canvas.cell.width, box.y, pair.value,
	          value_color);
}
