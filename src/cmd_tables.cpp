// --profile and --totals: sums over the whole source, as tables.
#include "cmd.h"

constexpr int PROFILE_SIDE = 512;

// Any extension but these is CSV.
static std::string encode_profile(const Profile &profile, const Scene &scene, const Path &path)
{
	std::string text = "g,flux\n";
	std::vector<float> values;
	for (int bin = 0; double flux : profile.flux) {
		double g = (bin++ + 0.5) * profile.bin_width;
		text += format("%.9g,%.7g\n", g, flux);
		values.insert(values.end(), {single(g), single(flux)});
	}
	int format = FORMAT_CSV;
	if (format_of(path, format) || format == FORMAT_CSV)
		return text;
	Picture table = {
	    .size = {2, static_cast<int>(profile.flux.size())}, .values = values, .header = scene_header(scene)};
	return format == FORMAT_FITS ? encode_fits_table(table, {"g", "flux"}) : encode_picture(table, format);
}

Error write_profile(const Batch &batch, const Scene &scene, int frame)
{
	if (!has_disk(scene.settings))
		return {"--profile: there is no disk"};
	need_gpu(batch.options, scene.settings.backend);
	Path path = profile_path(batch.options, frame);
	std::string bytes = encode_profile(line_profile(batch.renderer, scene, PROFILE_SIDE), scene, path);
	return path.empty() ? write_stdout(bytes) : write_file(path, bytes);
}

// Stdout has each row at once. A file appears whole, after the last.
Error write_totals(const Batch &batch, const Scene &scene, int frame, std::string &table)
{
	const Options &options = batch.options;
	const Settings &settings = scene.settings;
	if (!has_disk(settings) && !has_gas(settings) && !options.frames)
		return {"--totals: nothing shines: there is no disk, flow or spot"};
	need_gpu(options, settings.backend);
	auto [flux, x, y] = totals_of(batch.renderer, scene);
	table += frame == options.first_frame ? "frame,time,frequency,flux,x,y\n" : "";
	table += format("%d,%.12g,%.12g,%.7g,%.6g,%.6g\n", frame, settings.time, settings.frequency, flux, x, y);
	if (options.totals == "-")
		return write_stdout(std::exchange(table, {}));
	return frame == last_frame(options) ? write_file(options.totals, table) : Error{};
}
