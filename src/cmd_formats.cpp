// What the output files hold besides pixels: FITS headers, and the tables of --profile, --rays and --totals.
#include "cmd.h"

// FITS headers give a picture's units, its axes and the whole scene.

using Cards = std::vector<FitsCard>;

// One axis of a FITS world coordinate system (WCS). Pixels count from 1.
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

static Cards scene_header(const Scene &scene)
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
	const double pixel_degrees = in_degrees(telescope_field(settings) * MICROARCSECOND) / size.height;
	const double mjd = settings.source_mjd + simulation_time(settings) * seconds_per_rs(settings) / SECONDS_PER_DAY;
	Cards cards = {{"CHANNEL", CHANNEL_TABLE[channel].name},
	               {"STOKES", std::string(1, "IQUV"[channel - CHANNEL_FLUX])},
	               {"BUNIT", "Jy/pixel"},
	               {"OBJECT", settings.source_name},
	               {"OBSRA", settings.source_ra, "[deg]"},
	               {"OBSDEC", settings.source_dec, "[deg]"},
	               {"FREQ", settings.frequency, "[Hz]"},
	               {"RESTFRQ", settings.frequency, "[Hz]"},
	               {"MJD", mjd},
	               {"MJD-OBS", mjd},
	               {"TELESCOP", "VLBI"}};
	add_axis(cards, 1, {"RA---SIN", "deg", (size.width + 1) / 2.0, settings.source_ra, -pixel_degrees});
	add_axis(cards, 2, {"DEC--SIN", "deg", (size.height + 1) / 2.0, settings.source_dec, pixel_degrees});
	if (channel != CHANNEL_FLUX)
		cards.push_back({"EXTNAME", uppercase(CHANNEL_TABLE[channel].name)});
	if (settings.beam > 0) {
		const double beam = in_degrees(settings.beam * MICROARCSECOND);
		cards.insert(cards.end(), {{"BMAJ", beam, "[deg]"}, {"BMIN", beam, "[deg]"}, {"BPA", 0.0, "[deg]"}});
	}
	return cards;
}

// Each of the camera's projections has a code in the FITS standard, and is centred on the camera's axis.
static Cards camera_cards(const Settings &settings, int channel, Size size)
{
	constexpr const char *PROJECTION_CODES[] = {"TAN", "CAR", "ARC"}; // by PROJECTION_: pinhole, equirect, fisheye
	const Camera camera = moving_camera(settings);
	const std::string code = PROJECTION_CODES[camera.projection], unit = CHANNEL_TABLE[channel].unit;
	const bool is_equirect = camera.projection == PROJECTION_EQUIRECT;
	const double pixel_degrees = in_degrees(pixel_size(camera, size));
	const double step_x = is_equirect ? 360.0 / size.width : pixel_degrees;
	const double step_y = is_equirect ? 180.0 / size.height : pixel_degrees;
	Cards cards = {{"CHANNEL", CHANNEL_TABLE[channel].name},
	               {"BUNIT", unit.starts_with("r_s") ? "" : unit},
	               {.comment = "Axes 1 and 2 are angles to the right of and above the camera's axis."}};
	add_axis(cards, 1, {"OFLN-" + code, "deg", (size.width + 1) / 2.0, 0, step_x});
	add_axis(cards, 2, {"OFLT-" + code, "deg", (size.height + 1) / 2.0, 0, step_y});
	if (channel == CHANNEL_COLOR)
		add_axis(cards, 3, {"RGB", "", 1, 0, 1});
	return cards;
}

Cards picture_header(const Scene &scene, int channel, Size size)
{
	const Settings &settings = scene.settings;
	Cards cards = is_telescope_channel(channel) ? telescope_cards(settings, channel, size)
	                                            : camera_cards(settings, channel, size);
	cards.insert(cards.end(), {{"UNIT", CHANNEL_TABLE[channel].unit, "as BUNIT, which cannot name r_s"},
	                           {"RS_M", metres_per_rs(settings), "[m] r_s, the Schwarzschild radius"},
	                           {"RS_S", seconds_per_rs(settings), "[s] r_s/c"}});
	const Cards scene_cards = scene_header(scene);
	cards.insert(cards.end(), scene_cards.begin(), scene_cards.end());
	return cards;
}

// --profile.

std::string encode_profile(Renderer &renderer, const Scene &scene, int file_format)
{
	constexpr int CELLS = 512; // along a side of the grid that the integration starts from
	const Profile profile = line_profile(renderer, scene, CELLS);
	std::string csv = std::string(PROFILE_HEADER) + "\n";
	std::vector<float> values;
	const int bins = static_cast<int>(profile.flux.size());
	for (int bin = 0; bin < bins; bin++) {
		const double g = (bin + 0.5) * profile.bin_width; // the redshift factor: observed / emitted frequency
		csv += format("%.9g,%.7g\n", g, profile.flux[bin]);
		values.insert(values.end(), {to_float(g), to_float(profile.flux[bin])});
	}
	if (file_format == FORMAT_CSV)
		return csv;
	const Picture table = {.size = {2, bins}, .values = values, .header = scene_header(scene)};
	return file_format == FORMAT_FITS ? encode_fits_table(table, {"g", "flux"}) : encode_picture(table, file_format);
}

// --rays.

// Time is 0 at the camera, and negative further back. A point's w is its travel time less the camera's `distance`.
static void add_path_rows(std::string &csv, vec2s pixel, const LightPath &path, double distance, bool inside_horizon)
{
	for (size_t i = 0; i < path.points.size(); i++) {
		const double x = path.points[i].x, y = path.points[i].y, z = path.points[i].z;
		double t = i == 0 ? 0 : -(path.points[i].w + distance);
		if (inside_horizon && i > 0) // Boyer-Lindquist time does not extend across the horizon
			t = NAN;
		csv += format("%d,%d,%.8g,%.7g,%.7g,%.7g,%.7g,%.7g,%.7g\n", static_cast<int>(pixel.x),
		              static_cast<int>(pixel.y), t, std::hypot(x, y, z), in_degrees(std::atan2(std::hypot(x, y), z)),
		              in_degrees(std::atan2(y, x)), x, y, z + 0.0); // adding 0 turns -0 into 0
	}
}

std::string encode_rays(Renderer &renderer, const Scene &scene)
{
	constexpr int PATHS_PER_BATCH = 1024;
	const Settings &settings = scene.settings;
	const double distance = moving_camera(settings).distance;
	const bool inside_horizon = settings.hole && distance <= horizon_in_rs(settings);
	const int count = settings.size.width * settings.size.height;
	std::string csv = std::string(RAYS_HEADER) + '\n';
	for (int first = 0; first < count; first += PATHS_PER_BATCH) {
		std::vector<vec2s> pixels;
		for (int index = first; index < std::min(first + PATHS_PER_BATCH, count); index++) {
			const int row = index / settings.size.width, column = index % settings.size.width;
			pixels.push_back(make_vec2(column + 0.5, row + 0.5));
		}
		const std::vector<LightPath> paths = light_paths(renderer, scene, settings.size, pixels);
		for (size_t i = 0; i < paths.size(); i++)
			add_path_rows(csv, pixels[i], paths[i], distance, inside_horizon);
	}
	return csv;
}

// --totals.

// Quotes a cell if CSV needs that. An apostrophe stops a spreadsheet from running a user's text as a formula.
static std::string csv_cell(const Settings &settings, const Setting &setting)
{
	std::string text = setting_text(settings, setting);
	if (setting.text && text.find_first_of("=+-@\t\r") == 0)
		text.insert(0, "'");
	return text.find_first_of(",\"\r\n#") == std::string::npos ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string encode_totals(Renderer &renderer, const Scene &scene, const Series &series, int frame)
{
	const Settings &settings = scene.settings;
	const Totals totals = telescope_totals(renderer, scene);
	// `roll` is the position angle of the spin axis, east of north, and east is to the left.
	const auto [sine, cosine] = sin_cos(settings.roll);
	const double microarcseconds_per_rs = radians_per_rs(settings) / MICROARCSECOND;
	const double east = (totals.y * sine - totals.x * cosine) * microarcseconds_per_rs;
	const double north = (totals.x * sine + totals.y * cosine) * microarcseconds_per_rs;

	std::string header(TOTALS_HEADER);
	std::string row =
	    format("%d,%.12g,%.12g,%.7g,%.6g,%.6g,%.12g,%.6g,%.6g,%.7g,%.7g,%.7g", frame, settings.time, settings.frequency,
	           totals.flux, totals.x, totals.y, simulation_time(settings) * seconds_per_rs(settings), east, north,
	           totals.q, totals.u, totals.v);
	row = replace_all(row, "-nan", "nan");
	for (const Setting *setting : series.varied)
		if (setting->number != &Settings::time && setting->number != &Settings::frequency) {
			header += "," + setting->name;
			row += "," + csv_cell(settings, *setting);
		}
	return (frame == series.first ? header + "\n" : "") + row + "\n";
}
