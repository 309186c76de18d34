// The outputs that are tables: --profile, --totals and --rays.
#include "cmd.h"

constexpr int PROFILE_SIDE = 512, PATHS_AT_ONCE = 1024;

// Any extension but these is CSV.
static std::string encode_profile(const Profile &profile, const Scene &scene, const Path &path)
{
	std::string text = "g,flux\n";
	std::vector<float> values;
	for (int bin = 0; double flux : profile.flux) {
		double g = (bin++ + 0.5) * profile.bin_width;
		text += format("%.9g,%.7g\n", g, flux);
		values.insert(values.end(), {to_float(g), to_float(flux)});
	}
	int format = FORMAT_CSV;
	if (format_of(path, format) || format == FORMAT_CSV)
		return text;
	Picture table = {
	    .size = {2, static_cast<int>(profile.flux.size())}, .values = values, .header = scene_header(scene)};
	return format == FORMAT_FITS ? encode_fits_table(table, {"g", "flux"}) : encode_picture(table, format);
}

Error write_profile(const Batch &batch, Writer &writer, const Scene &scene, int frame)
{
	if (!has_disk(scene.settings))
		return {"--profile: there is no disk"};
	need_gpu(batch.options, scene.settings.backend);
	Path path = table_path(batch.options, batch.options.profile, frame);
	std::string bytes = encode_profile(line_profile(batch.renderer, scene, PROFILE_SIDE), scene, path);
	if (path.empty())
		return write_stdout(bytes);
	write_table(writer, path, std::move(bytes));
	return writer.error;
}

// Stdout has each row at once. A file appears whole, after the last.
Error write_totals(const Batch &batch, const Scene &scene, int frame, std::string &table)
{
	const Options &options = batch.options;
	const Settings &settings = scene.settings;
	if (!has_disk(settings) && !has_gas(settings) && !options.frames)
		return {"--totals: nothing shines: there is no disk, flow or spot"};
	need_gpu(options, settings.backend);
	auto [flux, x, y, q, u, v] = telescope_totals(batch.renderer, scene);
	table += frame == options.first_frame ? "frame,time,frequency,flux,x,y\n" : "";
	table += format("%d,%.12g,%.12g,%.7g,%.6g,%.6g\n", frame, settings.time, settings.frequency, flux, x, y);
	if (options.totals == "-")
		return write_stdout(std::exchange(table, {}));
	return frame == last_frame(options) ? write_file(options.totals, table) : Error{};
}

// Boyer and Lindquist's time does not reach a camera inside the horizon.
static void add_path(std::string &text, vec2s pixel, const LightPath &path, const Settings &settings, double distance)
{
	const std::string place = format("%d,%d,", static_cast<int>(pixel.x), static_cast<int>(pixel.y));
	for (const float4 &point : path.points) {
		const double x = point.x, y = point.y, z = point.z;
		double t = &point == path.points.data() ? 0 : -(point.w + distance);
		t = settings.hole && distance <= horizon_in_rs(settings) && t != 0 ? NAN : t;
		text +=
		    place + format("%.8g,%.7g,%.7g,%.7g,%.7g,%.7g,%.7g\n", t, std::hypot(x, y, z),
		                   in_degrees(std::atan2(std::hypot(x, y), z)), in_degrees(std::atan2(y, x)), x, y, z + 0.0);
	}
}

Error write_rays(const Batch &batch, const Scene &scene, int frame)
{
	const Size size = scene.settings.size;
	if (Error error = check_path_count(size))
		return error;
	need_gpu(batch.options, scene.settings.backend);
	const Path path = table_path(batch.options, batch.options.rays, frame);
	const double distance = moving_camera(scene.settings).distance;
	std::string text = "col,row,t,r,theta,phi,x,y,z\n";
	for (int first = 0, count = size.width * size.height; first < count; first += PATHS_AT_ONCE) {
		std::vector<vec2s> pixels;
		for (int index = first; index < std::min(first + PATHS_AT_ONCE, count); index++) {
			auto [row, column] = std::div(index, size.width);
			pixels.push_back(make_vec2(column + 0.5, row + 0.5));
		}
		for (size_t index = 0; const LightPath &one : light_paths(batch.renderer, scene, size, pixels))
			add_path(text, pixels[index++], one, scene.settings, distance);
		if (Error error = path.empty() ? write_stdout(std::exchange(text, {})) : Error{})
			return error;
	}
	return path.empty() ? Error{} : write_file(path, text);
}

Error check_path_count(Size size)
{
	return area(size) > MAX_PATHS ? Error{format("--rays: %dx%d is more than %d pixels; give a smaller --size",
	                                             size.width, size.height, MAX_PATHS)}
	                              : Error{};
}
