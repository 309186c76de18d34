// The names of the files that a run writes, and the check that none of them is lost or does harm.
#include "cmd.h"

#include <map>
#include <set>

struct Named {
	std::string by; // the flag or the setting
	Path path;
};

Path numbered_path(const Path &path, int channel, int frame)
{
	std::string name = path.stem().string();
	if (channel >= 0)
		name += format("_%s", CHANNEL_TABLE[channel].name);
	if (frame >= 0)
		name += format("_%04d", frame);
	return path.parent_path() / (name + path.extension().string());
}

Path output_path(const Options &options, int channel, int frame)
{
	return options.output == "-"
	           ? Path()
	           : numbered_path(options.output, options.channels ? channel : -1, options.frames ? frame : -1);
}

Path table_path(const Options &options, const std::string &named, int frame)
{
	return named == "-" ? Path() : numbered_path(named, -1, options.frames ? frame : -1);
}

Path difference_path(const Path &reference)
{
	return reference.parent_path() / (reference.stem().string() + "_diff.png");
}

static std::vector<Named> outputs_of(const Options &options, int frame)
{
	std::vector<Named> outputs;
	for (int channel : options.output.empty() ? std::vector<int>() : channels_in(options.channels))
		outputs.push_back({"-o", output_path(options, channel, frame)});
	if (!options.profile.empty())
		outputs.push_back({"--profile", table_path(options, options.profile, frame)});
	if (!options.rays.empty())
		outputs.push_back({"--rays", table_path(options, options.rays, frame)});
	return outputs;
}

// These have no frame's number.
static std::vector<Named> single_outputs(const Options &options)
{
	return {{"--trace", options.trace}, {"--totals", options.totals == "-" ? "" : options.totals}};
}

// Of a million frames, only the first can clash, or one whose number is in another file's name or in a link's.
static std::set<int> suspect_frames(const Options &options, const std::vector<Named> &others)
{
	std::set<int> frames = {options.first_frame};
	auto suspect = [&](const Path &path) {
		std::string name = path.stem().string();
		if (int frame = 0;
		    !parse_integer(name.substr(name.rfind('_') + 1), options.first_frame, last_frame(options), frame))
			frames.insert(frame);
	};
	for (const Named &other : others)
		suspect(real_path(other.path));
	std::error_code failed;
	for (const Named &output : options.frames ? outputs_of(options, 0) : std::vector<Named>())
		for (const auto &entry : std::filesystem::directory_iterator(output.path.parent_path() / ".", failed))
			if (entry.is_symlink(failed))
				suspect(entry.path());
	return frames;
}

static std::vector<Named> inputs_of(const Options &options, const Scene &scene)
{
	std::set<std::pair<const Setting *, std::string>> values;
	for (const Setting &setting : all_settings())
		values.emplace(&setting, setting_text(scene.settings, setting));
	for (const Keyframe &key : scene.keyframes)
		values.emplace(key.setting, key.value);
	for (const std::vector<Assignment> &row : options.rows)
		for (const Assignment &cell : row)
			if (cell.setting->path)
				values.emplace(cell.setting, cell.value);
	std::vector<Named> files = {{"the scene file", options.scene_file},
	                            {"--compare", options.compare},
	                            {"--table", options.table},
	                            {"--swap", options.swap}};
	for (const auto &[setting, value] : values)
		if (setting->path && !is_built_in(*setting, value))
			files.push_back({setting->name, value});
	return files;
}

Error check_clashes(const Options &options, const Scene &scene)
{
	std::vector<Named> files = inputs_of(options, scene);
	size_t inputs = files.size();
	std::ranges::copy(single_outputs(options), std::back_inserter(files));
	if (!options.compare.empty())
		files.push_back({"--compare's difference", difference_path(options.compare)});
	for (int frame : suspect_frames(options, files))
		std::ranges::copy(outputs_of(options, frame), std::back_inserter(files));

	std::map<Path, size_t> first_use;
	for (size_t index = 0; const auto &[by, path] : files) {
		size_t first = first_use.emplace(folded_path(real_path(path)), index).first->second;
		if (std::error_code failed;
		    first < index && index >= inputs && !path.empty() && !std::filesystem::is_other(path, failed))
			return {first < inputs ? format("%s would replace %s, which is read as %s", by.c_str(),
			                                path.string().c_str(), files[first].by.c_str())
			                       : format("%s and %s would both write %s", files[first].by.c_str(), by.c_str(),
			                                path.string().c_str())};
		index++;
	}
	return {};
}

Error check_outputs(const Options &options)
{
	std::vector<Named> outputs = outputs_of(options, options.first_frame);
	std::ranges::copy(single_outputs(options), std::back_inserter(outputs));
	for (const Named &output : outputs)
		if (Error error = output.path.empty() ? Error{} : check_writable(output.path))
			return error;
	return {};
}
