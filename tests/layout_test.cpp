// The overlay's list of shapes, in every combination of what it can show: no box lies on another, and no text is cut.
#include "ui.h"

#include <cstdio>

enum {
	PROBE = 1,
	CHART = 2,
	COLORBAR = 4,
	INSET = 8,
	CAPTION = 16,
	PRESENTER = 32,
	EDITOR = 64,
	NOTES = 128,
	ALL = 255
};

static bool overlap(float4 one, float4 other)
{
	return std::max(one.x, other.x) < std::min(one.z, other.z) && std::max(one.y, other.y) < std::min(one.w, other.w);
}

static bool holds(float4 outer, float4 inner)
{
	return outer.x <= inner.x && outer.y <= inner.y && outer.z >= inner.z && outer.w >= inner.w;
}

static bool is_panel(const Shape &shape)
{
	return shape.kind == SHAPE_BOX && round_to_int(255 * shape.color.x) == PANEL_COLOR >> 24;
}

static Error check_shapes(const Canvas &canvas, Size screen)
{
	std::vector<float4> panels, glyphs;
	float4 inset = {}; // the one opaque box, whose labels lie on it
	for (const Shape &shape : canvas.shapes) {
		if (shape.kind == SHAPE_GLYPH && shape.character == U'…')
			return {"text is shortened"};
		if (shape.kind != SHAPE_GLYPH && !is_panel(shape))
			continue;
		std::vector<float4> &kin = shape.kind == SHAPE_GLYPH ? glyphs : panels;
		if (!holds(make_float4(0, 0, screen.width, screen.height), shape.corners))
			return {"something runs off the screen"};
		auto clashes = [&](float4 other) {
			return overlap(other, shape.corners) && !(other == inset && holds(inset, shape.corners));
		};
		if (std::ranges::any_of(kin, clashes))
			return {shape.kind == SHAPE_GLYPH ? "text overprints" : "boxes overlap"};
		if (shape.kind == SHAPE_GLYPH &&
		    (panels.empty() || std::ranges::none_of(panels, [&](float4 box) { return holds(box, shape.corners); })))
			return {"text runs out of its box"};
		if (is_panel(shape) && shape.color.w == 1)
			inset = shape.corners;
		kin.push_back(shape.corners);
	}
	return {};
}

static Document document_for(int shown, double scale)
{
	static const LoadedScene demo = [] {
		LoadedScene opened;
		check(open_scene("planets", "", {}, opened));
		return opened;
	}();
	Document document = open_document(demo);
	Settings &settings = document.scene.settings;
	settings.ui_scale = scale;
	settings.overlay = shown & PRESENTER ? OVERLAY_PRESENTER : OVERLAY_ON;
	settings.workspace = shown & EDITOR ? WORKSPACE_EDITOR : WORKSPACE_SIMULATION;
	settings.inset = shown & INSET ? INSET_SIDE : INSET_OFF;
	settings.env = "/skies/a-sky-with-a-name-that-is-far-too-long-for-its-row_16k.hdr";
	settings.caption = shown & CAPTION ? "The arch is the far side of the disk, seen over the top of the hole" : "";
	document.selected = 0;
	return document;
}

static Interface interface_for(int shown, Size screen)
{
	Interface ui = {.screen = screen};
	Readings &readings = ui.readings;
	if (shown & PROBE)
		ui.crosshair = make_vec2(0.9, 0.1);
	std::ranges::fill(readings.under_crosshair.values, -1.2345e-10F);
	for (int sky : {CHANNEL_SKY_THETA, CHANNEL_SKY_PHI, CHANNEL_SKY_REDSHIFT})
		readings.under_crosshair.values[sky] = NAN;
	readings.under_crosshair.values[CHANNEL_HIT] = HIT_DISK;
	readings.under_crosshair.sphere = -1;
	readings.radiance_there = make_float4(0.000123, 0.000123, 0.000123);
	readings.paths = {{HIT_SKY, {make_float4(20), make_float4(-20, 0, 5)}},
	                  {HIT_DISK, {make_float4(20), make_float4(5)}}};
	if (shown & CHART)
		readings.chart = Chart{"spectrum: Jy by Hz", {1e9, 1e16}, {1.23e-5, 4.56e-7}, {1e9, 1e16}, true, 2.3e11};
	if (shown & COLORBAR)
		readings.legend = {1 + shown % (CHANNEL_COUNT - 1), {1.2e-7, 1.2e-3}, false, shown & PROBE ? 0.15 : 0};
	if (shown & NOTES) {
		note(ui, "show redshift");
		note(ui, "exported 120 of 601 frames to exports/20260101-120000/");
	}
	return ui;
}

static void expect(const Error &error, int shown, Size screen, double scale)
{
	check(with_context(format("showing %d at %dx%d and scale %g", shown, screen.width, screen.height, scale), error));
}

// What a lecture needs: the full size of font, and the shadow in sight.
static void check_projector(int shown)
{
	const Size screen = {1280, 720};
	Document document = document_for(shown, 2);
	Interface ui = interface_for(shown, screen);
	const Canvas canvas = lay_out_screen(ui, document);
	auto hides_hole = [](const Shape &shape) {
		return is_panel(shape) && overlap(shape.corners, {520, 240, 760, 480});
	};
	expect({canvas.font_pixels != round_to_int(2 * FONT_PIXELS) ? "the font has shrunk"
	        : std::ranges::any_of(canvas.shapes, hides_hole)    ? "the hole is hidden"
	                                                            : ""},
	       shown, screen, 2);
}

static void check_every_row(Size screen, double scale)
{
	Document document = document_for(0, scale);
	Interface ui = interface_for(0, screen);
	auto press = [&](const char *key) {
		press_key(ui, document, {key});
		expect(with_context(key, check_shapes(lay_out_screen(ui, document), screen)), 0, screen, scale);
	};
	for (Menu &menu : ui.menus)
		for (int panel = 0; panel < 20; panel++)
			menu.open.insert(panel);
	for (int row = 0; row < 200; row++)
		press("down");
	for (const char *key : {"3", "down", "enter", "9", "escape", "?", "escape", "t", "ctrl+q"})
		press(key);
}

int main()
{
	for (Size screen : {Size{640, 480}, {1024, 768}, {1280, 720}, {720, 1280}, {3840, 2160}})
		for (double scale : {0.75, 1.0, 2.0, 4.0})
			for (int shown = ALL; shown >= 0; shown -= scale == 2 ? 1 : 7) {
				Document document = document_for(shown, scale);
				Interface ui = interface_for(shown, screen);
				expect(check_shapes(lay_out_screen(ui, document), screen), shown, screen, scale);
			}
	check_every_row({1280, 720}, 2);
	check_every_row({640, 360}, 1);
	check_projector(PROBE | CHART | COLORBAR);
	check_projector(PRESENTER | PROBE | CHART | COLORBAR | CAPTION);
	check_projector(PRESENTER | PROBE | INSET | CAPTION | NOTES);
	puts("passed");
}
