// What a FITS header says of its picture: its units, its axes and the whole scene.
#include "cmd.h"

#include <numbers>

static void add_axis(std::vector<FitsCard> &cards, int axis, const std::string &type, const char *unit, double centre,
                     double step, double value = 0)
{
	cards.insert(cards.end(), {{format("CTYPE%d", axis), type},
	                           {format("CUNIT%d", axis), unit},
	                           {format("CRPIX%d", axis), centre},
	                           {format("CRVAL%d", axis), value},
	                           {format("CDELT%d", axis), step}});
}

std::vector<FitsCard> scene_header(const Scene &scene)
{
	const Settings &settings = scene.settings;
	std::vector<FitsCard> cards = {{.comment = "The scene. Text is percent-encoded, as in a URL."}};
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

// As radio astronomers keep an image: north is up and east is left. Their programs read these names.
static void add_sky(std::vector<FitsCard> &cards, const Settings &settings, Size size, double across, double down)
{
	double days = simulation_time(settings) * seconds_per_rs(settings) / 86400;
	add_axis(cards, 1, "RA---SIN", "deg", (size.width + 1) / 2.0, -across, settings.source_ra);
	add_axis(cards, 2, "DEC--SIN", "deg", (size.height + 1) / 2.0, down, settings.source_dec);
	cards.insert(cards.end(), {{"OBJECT", settings.source_name},
	                           {"OBSRA", settings.source_ra, "[deg]"},
	                           {"OBSDEC", settings.source_dec, "[deg]"},
	                           {"FREQ", settings.frequency, "[Hz]"},
	                           {"MJD", settings.source_mjd + days},
	                           {"TELESCOP", "VLBI"},
	                           {"STOKES", "I"}});
}

// Each projection has its name in FITS, and is about the direction in which the camera looks.
std::vector<FitsCard> picture_header(const Scene &scene, int channel, Size size)
{
	constexpr double DEGREE = std::numbers::pi / 180;
	double metres = metres_per_rs(scene.settings);
	const Camera camera = moving_camera(scene.settings);
	const std::string code = split("TAN CAR ARC")[camera.projection], unit = CHANNEL_TABLE[channel].unit;
	bool whole = camera.projection == PROJECTION_EQUIRECT;
	double step = pixel_size(camera, size) / DEGREE;
	std::vector<FitsCard> cards = {{"CHANNEL", CHANNEL_TABLE[channel].name},
	                               {"BUNIT", channel == CHANNEL_FLUX   ? "JY/PIXEL"
	                                         : unit.starts_with("r_s") ? ""
	                                                                   : unit},
	                               {"UNIT", unit, "FITS has no name for r_s"},
	                               {"RS_M", metres, "[m] r_s, the Schwarzschild radius"},
	                               {"RS_S", seconds_per_rs(scene.settings), "[s] r_s/c"}};
	const double across = whole ? 360.0 / size.width : step, down = whole ? 180.0 / size.height : step;
	if (channel == CHANNEL_FLUX) {
		double shrink = camera.distance * radians_per_rs(scene.settings);
		add_sky(cards, scene.settings, size, shrink * across, shrink * down);
	} else {
		cards.push_back({.comment = "Axes 1 and 2 are angles to the right of and above the camera's axis."});
		add_axis(cards, 1, "OFLN-" + code, "deg", (size.width + 1) / 2.0, across);
		add_axis(cards, 2, "OFLT-" + code, "deg", (size.height + 1) / 2.0, down);
	}
	if (channel == CHANNEL_COLOR)
		add_axis(cards, 3, "RGB", "", 1, 1);
	std::ranges::copy(scene_header(scene), std::back_inserter(cards));
	return cards;
}
