// Lines and labels in the world, seen by a straight-line camera within one box of the screen.
#include "ui_parts.h"

constexpr int CURVE_PIECES = 72;
constexpr double NEAREST = 1e-3; // of the camera's distance
constexpr double HIDDEN_SHARE = 0.3;

// A line that was translucent instead would be beaded where its pieces meet.
unsigned dimmed(unsigned color, double share)
{
	unsigned result = color & 0xff;
	for (int shift : {8, 16, 24})
		result |= static_cast<unsigned>((color >> shift & 0xff) * share) << shift;
	return result;
}

Sketch make_sketch(Screen &screen, const Camera &camera, Box frame, double hole_radius)
{
	return {screen,
	        frame,
	        camera_position(camera),
	        camera_axes(camera),
	        pixel_size(camera, {frame.width, frame.height}),
	        hole_radius};
}

static vec3s seen_in(const Sketch &sketch, vec3s point)
{
	return in_basis(sketch.axes, glms_vec3_sub(point, sketch.eye));
}

static vec2s on_screen(const Sketch &sketch, vec3s seen)
{
	const Box &frame = sketch.frame;
	const double scale = 1 / (seen.z * sketch.pixel);
	return make_vec2(frame.x + frame.width / 2.0 + seen.x * scale, frame.y + frame.height / 2.0 - seen.y * scale);
}

static bool is_behind_hole(const Sketch &sketch, vec3s point)
{
	const vec3s way = glms_vec3_sub(point, sketch.eye);
	const float along = -glms_vec3_dot(sketch.eye, way) / glms_vec3_norm2(way);
	return along > 0 && along < 1 &&
	       glms_vec3_norm(glms_vec3_lerp(sketch.eye, point, along)) < 0.99 * sketch.hole_radius;
}

// To the frame's four sides, less a margin in pixels, and to what is ahead. False if nothing is left.
static bool clip(const Sketch &sketch, vec3s &from, vec3s &to, double margin)
{
	const double across = (sketch.frame.width / 2.0 - margin) * sketch.pixel,
	             down = (sketch.frame.height / 2.0 - margin) * sketch.pixel;
	for (int side = 0; side < 5; side++) {
		auto inside_by = [&](vec3s point) {
			return side == 4 ? point.z - NEAREST * glms_vec3_norm(sketch.eye)
			                 : point.z * (side < 2 ? across : down) +
			                       (side % 2 ? 1.0 : -1.0) * (side < 2 ? point.x : point.y);
		};
		const double first = inside_by(from), last = inside_by(to);
		if (!(first >= 0 || last >= 0))
			return false;
		if (first < 0 || last < 0)
			(first < 0 ? from : to) = glms_vec3_lerp(from, to, to_float(first / (first - last)));
	}
	return true;
}

void sketch_line(Sketch &sketch, vec3s from, vec3s to, double weight, unsigned color)
{
	const double width = weight * stroke_width(sketch.screen.canvas);
	if (is_behind_hole(sketch, glms_vec3_center(from, to)))
		color = dimmed(color, HIDDEN_SHARE);
	from = seen_in(sketch, from), to = seen_in(sketch, to);
	if (clip(sketch, from, to, width / 2))
		draw_line(sketch.screen.canvas, on_screen(sketch, from), on_screen(sketch, to), width, color);
}

void sketch_loop(Sketch &sketch, const std::function<vec3s(SineCosine angle)> &point, double weight, unsigned color)
{
	for (int piece = 0; piece < CURVE_PIECES; piece++)
		sketch_line(sketch, point(sin_cos(360.0 * piece / CURVE_PIECES)),
		            point(sin_cos(360.0 * (piece + 1) / CURVE_PIECES)), weight, color);
}

void sketch_ball(Sketch &sketch, vec3s centre, double radius, unsigned color)
{
	vec3s seen = seen_in(sketch, centre);
	const double pixels = std::max(radius / (seen.z * sketch.pixel), stroke_width(sketch.screen.canvas));
	if (clip(sketch, seen, seen, pixels))
		draw_line(sketch.screen.canvas, on_screen(sketch, seen), on_screen(sketch, seen), 2 * pixels, color);
}

vec3s last_in_sight(const Sketch &sketch, vec3s from, vec3s to)
{
	vec3s first = seen_in(sketch, from), last = seen_in(sketch, to);
	return clip(sketch, first, last, 3.0 * sketch.screen.canvas.cell.height)
	           ? glms_vec3_add(sketch.eye, along_basis(sketch.axes, last))
	           : to;
}

// It stands off by so many lines, or as near to that as there is room, and is left out if there is none nearby.
void sketch_label(Sketch &sketch, vec3s point, const std::string &text, unsigned color, vec2s lines_off)
{
	Canvas &canvas = sketch.screen.canvas;
	vec3s seen = seen_in(sketch, point);
	if (!clip(sketch, seen, seen, 0))
		return;
	const vec2s anchor = on_screen(sketch, seen);
	const Size size = {(text_columns(text) + 1) * canvas.cell.width, canvas.cell.height};
	const double line = canvas.cell.height, side = (lines_off.x > 0) - (lines_off.x < 0);
	const Box wanted = {round_to_int(anchor.x + lines_off.x * line + (side - 1) * size.width / 2),
	                    round_to_int(anchor.y - (lines_off.y + 0.5) * line), size.width, size.height};
	const std::optional<Box> room = find_room(sketch.screen, wanted);
	if (!room || std::hypot(room->x - wanted.x, room->y - wanted.y) > 4 * line)
		return;
	const vec2s nearest = make_vec2(std::clamp<double>(anchor.x, room->x, room->x + size.width),
	                                std::clamp<double>(anchor.y, room->y, room->y + size.height));
	draw_line(canvas, anchor, nearest, stroke_width(canvas) / 2, color);
	sketch.labels.push_back({sketch.screen.taken.emplace_back(*room), text, color});
}

void finish_sketch(Sketch &sketch)
{
	Canvas &canvas = sketch.screen.canvas;
	for (const auto &[box, text, color] : sketch.labels) {
		draw_box(canvas, box, (PANEL_COLOR & ~0xffU) | 0xb0);
		draw_text(canvas, box.x + canvas.cell.width / 2, box.y, text, color);
	}
}
