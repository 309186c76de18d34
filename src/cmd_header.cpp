// What a FITS header says of its picture: its units, its axes and the whole scene.
#include "cmd.h"

#include <numbers>

static void add_axis(std::vector<Card> &cards, int axis, const std::string &type, const char *unit, double centre,
                     double step)
{
	cards.insert(cards.end(), {{format("CTYPE%d", axis), type},
	                           {format("CUNIT%d", axis), unit},
	                           {format("CRPIX%d", axis), centre},
	                           {format("CRVAL%d", axis), 0.0},
	                           {format("CDELT%d", axis), step}});
}

std::vector<Card> scene_header(const Scene &scene)
{
	const Settings &settings = scene.settings;
	std::vector<Card> cards = {{.comment = "The scene. Text is percent-encoded, as in a URL."}};
	for (const Setting &setting : all_settings()) {
		if (setting.number && !is_automatic(settings, setting))
			cards.push_back({setting.name, settings.*setting.number, setting.help});
		else if (setting.kind == Kind::INTEGER)
			cards.push_back({setting.name, settings.*setting.integer, setting.help});
		else
			cards.push_back({setting.name, setting_text(settings, setting), setting.help});
	}
	cards.push_back({"NSPHERES", sphere_count(scene), "each as a line of a scene file"});
	for (int count = 0; const Sphere &sphere : scene.spheres)
		cards.push_back({format("SPH%d", ++count), sphere_text(sphere)});
	return cards;
}

// Each projection has its name in FITS, and is about the direction in which the camera looks.
std::vector<Card> picture_header(const Scene &scene, int channel, Size size)
{
	constexpr double DEGREE = std::numbers::pi / 180;
	double metres = metres_per_rs(scene.settings);
	const Camera camera = moving_camera(scene.settings);
	const std::string code = split("TAN CAR ARC")[camera.projection];
	bool whole = camera.projection == PROJECTION_EQUIRECT;
	double step = pixel_size(camera, size) / DEGREE;
	std::vector<Card> cards = {{"CHANNEL", CHANNEL_TABLE[channel].name},
	                           {"BUNIT", CHANNEL_TABLE[channel].unit},
	                           {"RS_M", metres, "[m] r_s, the Schwarzschild radius"},
	                           {"RS_S", metres / LIGHT_METRES_PER_SECOND, "[s] r_s/c"},
	                           {.comment = "Axes 1 and 2 are angles to the right of and above the camera's axis."}};
	add_axis(cards, 1, "OFLN-" + code, "deg", (size.width + 1) / 2.0, whole ? 360.0 / size.width : step);
	add_axis(cards, 2, "OFLT-" + code, "deg", (size.height + 1) / 2.0, whole ? 180.0 / size.height : step);
	if (channel == CHANNEL_COLOR)
		add_axis(cards, 3, "RGB", "", 1, 1);
	std::ranges::copy(scene_header(scene), std::back_inserter(cards));
	return cards;
}
