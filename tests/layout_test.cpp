// Checks the overlay's list of shapes, with no GPU, in many combinations of what it can show and of screen sizes:
// no two panels overlap, no text overprints or leaves its panel, and nothing runs off the screen.
#include "ui.h"

#include <cstdio>

// What the overlay shows, as a set of bits.
enum {
	PROBE = 1,
	CHART = 2,
	COLORBAR = 4,
	INSET = 8,
	CAPTION = 16,
	PRESENTER = 32,
	EDITOR = 64,
	NOTIFICATIONS = 128,
	FALLING = 256,
	ALL = 511
};

static bool overlap(float4 a, float4 b)
{
	return std::max(a.x, b.x) < std::min(a.z, b.z) && std::max(a.y, b.y) < std::min(a.w, b.w);
}

static bool encloses(float4 outer, float4 inner)
{
	return outer.x <= inner.x && outer.y <= inner.y && outer.z >= inner.z && outer.w >= inner.w;
}

static bool is_panel(const Shape &shape)
{
	return shape.kind == SHAPE_BOX && round_to_int(255 * shape.color.x) == static_cast<int>(PANEL_COLOR >> 24);
}

static Error check_shapes(const Canvas &canvas, Size screen)
{
	std::vector<float4> panels, glyphs;
	float4 inset = {}; // the only opaque panel, which has its labels' panels on top of it
	for (const Shape &shape : canvas.shapes) {
		const bool is_glyph = shape.kind == SHAPE_GLYPH;
		if (!is_glyph && !is_panel(shape))
			continue;
		if (!encloses(make_float4(0, 0, screen.width, screen.height), shape.corners))
			return {"something runs off the screen"};
		for (const float4 &other : is_glyph ? glyphs : panels)
			if (overlap(other, shape.corners) && !(other == inset && encloses(inset, shape.corners)))
				return {is_glyph ? "text overprints" : "panels overlap"};
		bool in_panel = !is_glyph;
		for (const float4 &panel : panels)
			in_panel |= encloses(panel, shape.corners);
		if (!in_panel)
			return {"text runs out of its panel"};
		if (!is_glyph && shape.color.w == 1)
			inset = shape.corners;
		(is_glyph ? glyphs : panels).push_back(shape.corners);
	}
	return {};
}

static void fill_readback(Readback &readback, int shown)
{
	std::ranges::fill(readback.probe.values, -1.2345e-10F);
	for (int sky : {CHANNEL_SKY_THETA, CHANNEL_SKY_PHI, CHANNEL_SKY_REDSHIFT})
		readback.probe.values[sky] = NAN;
	readback.probe.values[CHANNEL_HIT] = HIT_DISK;
	readback.probe_radiance = make_float4(0.000123, 0.000123, 0.000123);
	readback.paths = {{HIT_SKY, {make_float4(20), make_float4(-20, 0, 5)}},
	                  {HIT_DISK, {make_float4(20), make_float4(5)}}};
	readback.chart = {{}, "light curve: Jy by phase", {1.23e-5, 4.56e-7}, {1e9, 1e16}, true, 2.3e11};
	if (shown & COLORBAR)
		readback.legend = {1 + shown % (CHANNEL_COUNT - 1), {1.2e-7, 1.2e-3}, false, shown & PROBE ? 0.15 : 0};
}

static Ui make_test_ui(int shown, Size screen, double scale)
{
	static LoadedScene loaded;
	if (loaded.scene.spheres.empty())
		check(load_scene("", {"", "sphere 0 6 2 1 gold"}, {}, loaded));
	Ui ui = make_ui(loaded);
	Settings &settings = ui.document.scene.settings;
	settings.ui_scale = scale;
	settings.overlay = shown & PRESENTER ? OVERLAY_PRESENTER : OVERLAY_ON;
	settings.workspace = shown & EDITOR ? WORKSPACE_EDITOR : WORKSPACE_SIMULATION;
	settings.paths = true;
	settings.plot = shown & CHART;
	settings.inset = shown & INSET ? INSET_SIDE : INSET_OFF;
	settings.observer = shown & FALLING ? OBSERVER_RAIN : OBSERVER_ZAMO;
	settings.env = "/skies/a-sky-with-a-name-that-is-far-too-long-for-its-row_16k.hdr";
	settings.caption = shown & CAPTION ? "The arch is the far side of the disk, seen over the top of the hole" : "";
	ui.document.selected = 0;
	ui.screen = screen;
	if (shown & PROBE)
		ui.probe = make_vec2(0.9, 0.1);
	if (shown & NOTIFICATIONS) {
		notify(ui, "show redshift");
		notify(ui, "exported 120 of 601 frames to exports/20260101-120000/");
	}
	fill_readback(ui.readback, shown);
	return ui;
}

static void check_layout(Ui &ui, const std::string &what)
{
	const std::string context = format("%s at %dx%d and scale %g", what.c_str(), ui.screen.width, ui.screen.height,
	                                   ui.document.scene.settings.ui_scale);
	check(with_context(context, check_shapes(draw_overlay(ui), ui.screen)));
}

static bool has_text(const Canvas &canvas, const std::string &text)
{
	std::u32string glyphs;
	for (const Shape &shape : canvas.shapes)
		if (shape.kind == SHAPE_GLYPH)
			glyphs += static_cast<char32_t>(shape.character);
	return glyphs.find(code_points(replace_all(text, " ", ""))) != std::u32string::npos;
}

static void require(bool condition, const char *what)
{
	if (!condition)
		die(what);
}

static void check_projector()
{
	Ui ui = make_test_ui(PRESENTER | CHART | INSET | CAPTION, {1280, 720}, 2);
	const Canvas canvas = draw_overlay(ui);
	const Box picture = picture_box(ui);
	require(canvas.font_pixels == round_to_int(2 * FONT_PIXELS), "a 720p projector has the full font at scale 2");
	for (const Shape &shape : canvas.shapes)
		require(!is_panel(shape) ||
		            !overlap(shape.corners, make_float4(picture.x, picture.y, 1280, picture.y + picture.height)),
		        "the inset, the chart and the caption leave the picture clear");
}

static void check_camera_readout()
{
	Ui ui = make_test_ui(PRESENTER | FALLING, {1280, 720}, 2);
	Settings &settings = ui.document.scene.settings;
	settings.spin = 0;
	settings.distance = 4; // where a fall from infinity has reached sqrt(r_s / r) = 0.5 c
	require(has_text(draw_overlay(ui), "radius 4 r_s speed 0.5 c time"), "the camera's state is shown");
	settings.coast = true;
	require(has_text(draw_overlay(ui), "0.5 c proper time"), "a coasting camera's clock is its proper time");
	settings.coast = false;
	settings.distance = 0.9;
	require(has_text(draw_overlay(ui), "crossed the horizon"), "crossing the horizon is announced");
	settings.observer = OBSERVER_ZAMO;
	settings.distance = 4;
	require(draw_overlay(ui).shapes.empty(), "a camera at rest has no read-out");
	ui.compiling = true;
	require(has_text(draw_overlay(ui), "compiling"), "compiling is announced");
}

static void check_dense_timeline()
{
	Ui ui = make_test_ui(0, {1280, 720}, 1);
	const size_t without = draw_overlay(ui).shapes.size();
	std::vector<Keyframe> keys(20000, {0, find_setting("exposure"), "0"});
	for (size_t index = 0; index < keys.size(); index++)
		keys[index].time = static_cast<double>(index);
	set_keyframes(ui.document.scene.keyframes, keys);
	const size_t marks = draw_overlay(ui).shapes.size() - without;
	require(marks > 600 && marks < 1280, "the timeline has at most one mark for each pixel");
}

static void check_every_row_and_dialog(Size screen, double scale)
{
	Ui ui = make_test_ui(0, screen, scale);
	for (Menu &menu : ui.menus)
		menu.open_panels = ~0U;
	Strings keys(200, "down");
	for (const std::string &key : split("3 down enter 9 escape ? escape ctrl+o x tab escape ctrl+s escape t ctrl+q"))
		keys.push_back(key);
	for (const std::string &key : keys) {
		press_key(ui, {key});
		check_layout(ui, "after " + key);
	}
}

int main()
{
	for (Size screen : {Size{400, 300}, {640, 480}, {1280, 720}, {720, 1280}, {3840, 2160}})
		for (double scale : {0.75, 1.0, 2.0, 4.0})
			for (int shown = ALL; shown >= 0; shown -= scale == 2 ? 3 : 19) {
				Ui ui = make_test_ui(shown, screen, scale);
				check_layout(ui, format("showing %d", shown));
			}
	check_every_row_and_dialog({1280, 720}, 2);
	check_projector();
	check_camera_readout();
	check_dense_timeline();
	puts("passed");
}
