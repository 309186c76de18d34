// The outputs that are tables of numbers: --profile, --rays and --totals.
#include "cmd.h"

#include <mutex>

constexpr int PROFILE_SIDE = 512; // of the grid of cells that the line profile starts from
constexpr int PATHS_PER_BATCH = 1024;

static Error write_table(ExportJob &job, const Path &path, std::string contents)
{
	if (path.empty())
		return print_output(contents);
	write_contents(job.writer, path, std::move(contents));
	job.files_queued++;
	return {};
}

// --profile. Any extension but .npy, .pfm and .fits means CSV.

static std::string encode_profile(const Profile &profile, const Scene &scene, const Path &path)
{
	std::string csv = std::string(PROFILE_HEADER) + "\n";
	std::vector<float> values;
	const int bins = static_cast<int>(profile.flux.size());
	for (int bin = 0; bin < bins; bin++) {
		const double g = (bin + 0.5) * profile.bin_width;
		csv += format("%.9g,%.7g\n", g, profile.flux[bin]);
		values.insert(values.end(), {to_float(g), to_float(profile.flux[bin])});
	}
	int format = FORMAT_CSV;
	if (format_of(path, format) || format == FORMAT_CSV)
		return csv;
	const Picture table = {.size = {2, bins}, .values = values, .header = scene_header(scene)};
	return format == FORMAT_FITS ? encode_fits_table(table, {"g", "flux"}) : encode_picture(table, format);
}

Error write_profile(ExportJob &job, int frame)
{
	need_gpu(job.options, job.scene.settings.backend);
	const Path path = output_path(job.options, job.options.profile, -1, frame);
	return write_table(job, path,
	                   encode_profile(line_profile(*job.renderer, job.scene, PROFILE_SIDE), job.scene, path));
}

// --rays.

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

Error write_rays(ExportJob &job, int frame)
{
	const Settings &settings = job.scene.settings;
	need_gpu(job.options, settings.backend);
	const Path path = output_path(job.options, job.options.rays, -1, frame);
	const double distance = moving_camera(settings).distance;
	const bool inside_horizon = settings.hole && distance <= horizon_in_rs(settings);
	const int count = settings.size.width * settings.size.height;
	std::string csv(RAYS_HEADER);
	csv += "\n";
	for (int first = 0; first < count && !(path.empty() && is_stdout_closed()); first += PATHS_PER_BATCH) {
		std::vector<vec2s> pixels;
		for (int index = first; index < std::min(first + PATHS_PER_BATCH, count); index++) {
			const int row = index / settings.size.width, column = index % settings.size.width;
			pixels.push_back(make_vec2(column + 0.5, row + 0.5));
		}
		const std::vector<LightPath> paths = light_paths(*job.renderer, job.scene, settings.size, pixels);
		for (size_t i = 0; i < paths.size(); i++)
			add_path_rows(csv, pixels[i], paths[i], distance, inside_horizon);
		if (!path.empty())
			continue;
		if (Error error = print_output(csv))
			return error;
		csv.clear();
	}
	return write_table(job, path, std::move(csv));
}

// --totals. Standard output gets each row at once. A file is written whole, when the run ends for any reason.

struct TotalsRow {
	std::string text;
	int files_needed; // its frame is finished once files_written() has reached this
};

static struct {
	std::mutex guard;
	Path path;
	std::vector<TotalsRow> rows;
} unsaved_totals;

// Quotes a cell if CSV needs that. An apostrophe stops a spreadsheet from running a user's text as a formula.
static std::string csv_cell(const Settings &settings, const Setting &setting)
{
	std::string text = setting_text(settings, setting);
	if (setting.text && text.find_first_of("=+-@\t\r") == 0)
		text.insert(0, "'");
	return text.find_first_of(",\"\r\n#") == std::string::npos ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

static std::string totals_row(ExportJob &job, int frame)
{
	const Settings &settings = job.scene.settings;
	const Totals totals = telescope_totals(*job.renderer, job.scene);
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
	for (const Setting *setting : varied_settings(job.series))
		if (setting->number != &Settings::time && setting->number != &Settings::frequency) {
			header += "," + setting->name;
			row += "," + csv_cell(settings, *setting);
		}
	return (frame == job.series.first ? header + "\n" : "") + row + "\n";
}

Error write_totals(ExportJob &job, int frame)
{
	const bool to_stdout = job.options.totals == "-";
	if (to_stdout && is_stdout_closed())
		return {};
	need_gpu(job.options, job.scene.settings.backend);
	const std::string row = totals_row(job, frame);
	if (to_stdout)
		return print_output(row);
	const std::scoped_lock lock(unsaved_totals.guard);
	unsaved_totals.path = job.options.totals;
	unsaved_totals.rows.push_back({row, job.files_queued + job.files_per_frame});
	return {};
}

Error save_totals()
{
	const std::scoped_lock lock(unsaved_totals.guard);
	std::string csv;
	for (const TotalsRow &row : unsaved_totals.rows)
		if (row.files_needed <= files_written())
			csv += row.text;
	unsaved_totals.rows.clear();
	return csv.empty() ? Error{} : write_file(unsaved_totals.path, csv);
}
