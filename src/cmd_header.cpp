// What a FITS header says of its picture: its units, its axes and the whole scene.
#include "cmd.h"

using Cards = std::vector<FitsCard>;

struct Axis {
	std::string type;
	const char *unit;
	double reference_pixel, reference_value, step;
};

static void add_axis(Cards &cards, int number, const Axis &axis)
{
	cards.insert(cards.end(), {{format("CTYPE%d", number), axis.type},
	                           {format("CUNIT%d", number), axis.unit},
	                           {format("CRPIX%d", number), axis.reference_pixel},
	                           {format("CRVAL%d", number), axis.reference_value},
	                           {format("CDELT%d", number), axis.step}});
}

Cards scene_header(const Scene &scene)
{
	const Settings &settings = scene.settings;
	Cards cards = {{.comment = "The scene. Text is percent-encoded, as in a URL."}};
	for (const Setting &setting : all_settings()) {
		if (setting.number && !is_automatic(settings, setting))
			cards.push_back({setting.name, settings.*setting.number, setting.help});
		else if (setting.kind == Kind::INTEGER)
			cards.push_back({setting.name, settings.*setting.integer, setting.help});
		else
			cards.push_back({setting.name, setting_text(settings, setting), setting.help});
	}
	cards.push_back({"NSPHERES", sphere_count(scene), "each as a line of a scene file"});
	for (int index = 0; index < sphere_count(scene); index++)
		cards.push_back({format("SPH%d", index + 1), sphere_text(scene.spheres[index])});
	return cards;
}

// An image on the sky, with north up and east to the left, under the names that radio astronomy software reads.
static Cards telescope_cards(const Settings &settings, int channel, Size size)
{
	constexpr double SECONDS_PER_DAY = 86400;
	const double pixel = in_degrees(telescope_field(settings) * MICROARCSECOND) / size.height;
	const double date = settings.source_mjd + simulation_time(settings) * seconds_per_rs(settings) / SECONDS_PER_DAY;
	Cards cards = {{"CHANNEL", CHANNEL_TABLE[channel].name},
	               {"STOKES", std::string(1, "IQUV"[channel - CHANNEL_FLUX])},
	               {"BUNIT", "Jy/pixel"},
	               {"OBJECT", settings.source_name},
	               {"OBSRA", settings.source_ra, "[deg]"},
	               {"OBSDEC", settings.source_dec, "[deg]"},
	               {"FREQ", settings.frequency, "[Hz]"},
	               {"RESTFRQ", settings.frequency, "[Hz]"},
	               {"MJD", date},
	               {"MJD-OBS", date},
	               {"TELESCOP", "VLBI"}};
	add_axis(cards, 1, {"RA---SIN", "deg", (size.width + 1) / 2.0, settings.source_ra, -pixel});
	add_axis(cards, 2, {"DEC--SIN", "deg", (size.height + 1) / 2.0, settings.source_dec, pixel});
	if (settings.beam > 0) {
		const double beam = in_degrees(settings.beam * MICROARCSECOND);
		cards.insert(cards.end(), {{"BMAJ", beam, "[deg]"}, {"BMIN", beam, "[deg]"}, {"BPA", 0.0, "[deg]"}});
	}
	return cards;
}

// Each of the camera's projections has a code in the FITS standard, and is centred on the camera's axis.
static Cards camera_cards(const Settings &settings, int channel, Size size)
{
	constexpr const char *PROJECTION_CODES[] = {"TAN", "CAR", "ARC"};
	const Camera camera = moving_camera(settings);
	const std::string code = PROJECTION_CODES[camera.projection], unit = CHANNEL_TABLE[channel].unit;
	const bool is_equirect = camera.projection == PROJECTION_EQUIRECT;
	const double pixel = in_degrees(pixel_size(camera, size));
	Cards cards = {{"CHANNEL", CHANNEL_TABLE[channel].name},
	               {"BUNIT", unit.starts_with("r_s") ? "" : unit},
	               {.comment = "Axes 1 and 2 are angles to the right of and above the camera's axis."}};
	add_axis(cards, 1, {"OFLN-" + code, "deg", (size.width + 1) / 2.0, 0, is_equirect ? 360.0 / size.width : pixel});
	add_axis(cards, 2, {"OFLT-" + code, "deg", (size.height + 1) / 2.0, 0, is_equirect ? 180.0 / size.height : pixel});
	if (channel == CHANNEL_COLOR)
		add_axis(cards, 3, {"RGB", "", 1, 0, 1});
	return cards;
}

Cards picture_header(const Scene &scene, int channel, Size size)
{
	const Settings &settings = scene.settings;
	Cards cards = is_telescope_channel(channel) ? telescope_cards(settings, channel, size)
	                                            : camera_cards(settings, channel, size);
	cards.insert(cards.end(), {{"UNIT", CHANNEL_TABLE[channel].unit, "FITS has no name for r_s"},
	                           {"RS_M", metres_per_rs(settings), "[m] r_s, the Schwarzschild radius"},
	                           {"RS_S", seconds_per_rs(settings), "[s] r_s/c"}});
	const Cards scene_cards = scene_header(scene);
	cards.insert(cards.end(), scene_cards.begin(), scene_cards.end());
	return cards;
}

std::vector<Cards> stokes_extension_headers(const Scene &scene, Size size)
{
	std::vector<Cards> headers;
	for (int channel = CHANNEL_STOKES_Q; channel <= CHANNEL_STOKES_V; channel++) {
		headers.push_back(telescope_cards(scene.settings, channel, size));
		headers.back().push_back({"EXTNAME", uppercase(CHANNEL_TABLE[channel].name)});
	}
	return headers;
}
