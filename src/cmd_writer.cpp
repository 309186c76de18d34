// Output files: their names, the checks that they destroy nothing, and the queue that encodes and writes them on other
// threads while the next frame renders.
#include "cmd.h"

#include <atomic>
#include <map>
#include <set>
#include <thread>

// Names.

Path numbered_path(const Path &path, int channel, int frame)
{
	std::string name = path.stem().string();
	if (channel >= 0)
		name += format("_%s", CHANNEL_TABLE[channel].name);
	if (frame >= 0)
		name += format("_%04d", frame);
	return path.parent_path() / (name + path.extension().string());
}

Path output_path(const Options &options, const std::string &named, int channel, int frame)
{
	if (named == "-" || named.empty())
		return {};
	return numbered_path(named, options.channels ? channel : -1, is_series(options) ? frame : -1);
}

Path difference_path(const Path &reference)
{
	return reference.parent_path() / (reference.stem().string() + "_diff.png");
}

// Checks.

struct UsedFile {
	std::string user; // the flag or the setting
	Path path;
};

static void add_file(std::vector<UsedFile> &files, const std::string &user, const Path &path)
{
	if (!path.empty())
		files.push_back({user, path});
}

static std::vector<UsedFile> list_inputs(const Options &options, const Series &series)
{
	std::set<std::pair<const Setting *, std::string>> values;
	for (const Setting &setting : all_settings())
		if (setting.path)
			values.emplace(&setting, series.scene.settings.*setting.path);
	for (const Keyframe &key : series.scene.keyframes)
		if (key.setting->path)
			values.emplace(key.setting, key.value);
	for (const std::vector<Assignment> &row : series.rows)
		for (const Assignment &cell : row)
			if (cell.setting->path)
				values.emplace(cell.setting, cell.value);
	std::vector<UsedFile> files;
	add_file(files, "the scene file", options.scene_file);
	add_file(files, "--compare", options.compare);
	add_file(files, "--table", options.table);
	add_file(files, "--swap", options.swap);
	for (const auto &[setting, value] : values)
		if (!is_built_in(*setting, value))
			add_file(files, setting->name, value);
	return files;
}

static void add_frame_outputs(std::vector<UsedFile> &files, const Options &options, int frame)
{
	for (const int channel : channels_in(options.channels))
		add_file(files, "-o", output_path(options, options.output, channel, frame));
	add_file(files, "--profile", output_path(options, options.profile, -1, frame));
	add_file(files, "--rays", output_path(options, options.rays, -1, frame));
}

static void add_frame_in_name(std::set<int> &frames, const Series &series, const Path &path)
{
	const std::string name = path.stem().string();
	int frame = 0;
	if (!parse_integer(name.substr(name.rfind('_') + 1), series.first, series.last, frame))
		frames.insert(frame);
}

// Of a million frames, few can clash: the first, and those whose number is in the name of another file or of a link.
static std::set<int> find_suspect_frames(const Options &options, const Series &series, std::span<const UsedFile> others)
{
	std::set<int> frames = {options.first_frame};
	if (series.first == series.last)
		return frames;
	for (const UsedFile &other : others)
		add_frame_in_name(frames, series, real_path(other.path));
	std::error_code ignored;
	for (const std::string &named : {options.output, options.profile, options.rays})
		if (!named.empty())
			for (const auto &entry : std::filesystem::directory_iterator(Path(named).parent_path() / ".", ignored))
				if (entry.is_symlink(ignored))
					add_frame_in_name(frames, series, entry.path());
	return frames;
}

// Tells a scene, even one with a mistake in it, from anything that isco writes.
static bool looks_like_scene(std::string_view text)
{
	if (text.find('\0') != std::string_view::npos || text.starts_with("#?")) // binary, or a Radiance picture
		return false;
	while (!text.empty()) {
		const std::string_view line = take_text_line(text);
		SceneLine parsed;
		if (format_line_version(line) > 0 || (!split_scene_line(line, parsed) && !parsed.tokens.empty()))
			return true;
	}
	return false;
}

// Returns true if an existing file is plainly not an earlier table. Under a name that ends in .csv, only a header or a
// comment says so.
static bool is_foreign_to_table(std::string_view text, const std::string &extension)
{
	const std::string_view totals_start = TOTALS_HEADER.substr(0, TOTALS_HEADER.find(",flux"));
	if (text.starts_with(totals_start) || text.starts_with(PROFILE_HEADER) || text.starts_with(RAYS_HEADER))
		return false;
	if (extension != "csv")
		return !is_one_of(extension, "npy fits pfm");
	const std::string_view line = take_text_line(text);
	const Strings cells = split(line, ",;\t");
	for (const std::string &cell : cells)
		if (!looks_numeric(cell) && !is_one_of(cell, "nan inf") && (cells.size() > 1 || find_setting(cell)))
			return true;
	return line.starts_with('#');
}

static bool is_foreign_to_trace(std::string_view text, const std::string &extension)
{
	const bool is_json = text.starts_with('{') || text.starts_with('[');
	return text.find("\"traceEvents\"") == std::string::npos && (is_json || extension != "json");
}

// In `isco --totals my.scene`, a forgotten "-" makes an input the output. Tables and traces may have any extension, so
// the contents decide.
static Error check_replaceable(const UsedFile &output)
{
	constexpr size_t SAMPLE_BYTES = 1 << 16;
	std::string sample;
	if (std::error_code ignored; std::filesystem::is_regular_file(output.path, ignored))
		if (read_file_start(output.path, SAMPLE_BYTES, sample))
			sample.clear(); // a file that cannot be read is judged by its name alone
	const std::string_view text = trim(sample);
	const std::string extension = extension_of(output.path), name = output.path.string();
	const bool is_trace = output.user == "--trace";
	const std::string advice = is_trace ? "give another name" : "give another name, or - for stdout";
	if (extension == "scene" || looks_like_scene(text))
		return {output.user + " would write over " + name + ", which is a scene file; " + advice};
	if (text.empty() || output.user == "-o")
		return {};
	if (is_trace ? is_foreign_to_trace(text, extension) : is_foreign_to_table(text, extension))
		return {output.user + " would write over " + name + ", which is not its own output; remove it, or " + advice};
	return {};
}

Error check_outputs(const Options &options, const Series &series)
{
	std::vector<UsedFile> files = list_inputs(options, series);
	const size_t input_count = files.size();
	if (!options.compare.empty())
		add_file(files, "--compare's difference", difference_path(options.compare));
	const size_t first_certain = files.size(); // the difference is written only if there is one
	add_file(files, "--trace", options.trace);
	add_file(files, "--totals", options.totals == "-" ? "" : options.totals);
	for (const int frame : find_suspect_frames(options, series, files))
		add_frame_outputs(files, options, frame);

	std::map<Path, size_t> first_uses;
	std::error_code ignored;
	for (size_t index = 0; index < files.size(); index++) {
		const auto &[user, path] = files[index];
		const size_t first = first_uses.emplace(folded_path(real_path(path)), index).first->second;
		if (first == index || index < input_count || std::filesystem::is_other(path, ignored))
			continue;
		if (first < input_count)
			return usage_error({user + " would replace " + path.string() + ", which is read as " + files[first].user});
		return usage_error({files[first].user + " and " + user + " would both write " + path.string()});
	}
	for (const UsedFile &output : std::span(files).subspan(first_certain)) {
		if (Error error = check_replaceable(output))
			return usage_error(error);
		if (Error error = check_writable(output.path))
			return error;
	}
	return {};
}

// Standard output.

static std::atomic<bool> stdout_closed;

static Error forgive_closed_pipe(const Error &error)
{
	if (error.status != EXIT_SUCCESS)
		return error;
	stdout_closed = true;
	return {};
}

Error print_output(std::string_view bytes)
{
	return forgive_closed_pipe(write_stdout(bytes));
}

bool is_stdout_closed()
{
	return stdout_closed;
}

// The queue.

constexpr size_t MAX_BUFFER_BYTES = 128 << 20, MAX_PENDING_BYTES = 512 << 20;
constexpr unsigned MAX_PENDING_FILES = 24;

static std::atomic<int> written_count;

int files_written()
{
	return written_count;
}

// A single band is used where it is. Several are copied into `storage`.
template <typename T> static std::span<const T> join_bands(const std::vector<Buffer> &bands, std::vector<T> &storage)
{
	if (bands.size() == 1)
		return mapped_as<T>(bands[0]);
	storage.reserve(bands.size() * mapped_as<T>(bands[0]).size());
	for (const Buffer &band : bands)
		storage.insert(storage.end(), mapped_as<T>(band).begin(), mapped_as<T>(band).end());
	return storage;
}

static std::string encode_file(const PendingFile &file)
{
	std::string bytes = file.contents;
	for (const PendingImage &image : file.images) {
		std::vector<float> values;
		std::vector<uint8_t> rgba;
		Picture picture = image.picture;
		if (image.is_rgba8)
			picture.rgba = join_bands(image.bands, rgba);
		else
			picture.values = join_bands(image.bands, values);
		if (bytes.empty())
			bytes = encode_picture(picture, file.destination.format);
		else
			bytes += encode_fits_extension(picture);
	}
	return bytes;
}

// Runs on a thread of its own. Each file waits for the one before and inherits its error, so a film that is
// cut short has no gaps.
static Error write_pending_file(const PendingFile *file, std::shared_future<Error> previous)
{
	hold_interrupts();
	const Path &path = file->destination.path;
	std::string bytes = encode_file(*file);
	StagedFile staged;
	Error error = path.empty() ? Error{} : stage_file(path, bytes, staged);
	const bool is_staged = !path.empty() && !error;
	if (previous.valid() && previous.get())
		error = previous.get();
	previous = {}; // or each file would keep all the earlier ones alive
	if (!error)
		error = is_staged ? commit_file(staged) : forgive_closed_pipe(send_frame(bytes));
	else if (is_staged)
		discard_file(staged);
	if (!error)
		written_count++;
	release_interrupts();
	return error;
}

// Starts a thread for each file whose pixels have arrived.
static void start_threads(Writer &writer)
{
	std::shared_future<Error> previous = writer.last_written;
	for (PendingFile &file : writer.pending) {
		if (!file.written.valid() && !gpu_done(file.fence))
			return;
		if (!file.written.valid())
			file.written = std::async(std::launch::async, write_pending_file, &file, previous);
		previous = file.written;
	}
}

static void finish_oldest(Writer &writer)
{
	PendingFile &oldest = writer.pending.front();
	gpu_wait(oldest.fence);
	start_threads(writer);
	writer.last_written = oldest.written;
	writer.error = oldest.written.get();
	for (const PendingImage &image : oldest.images)
		writer.spare_buffers.insert(writer.spare_buffers.end(), image.bands.begin(), image.bands.end());
	writer.pending.pop_front();
}

static bool is_written(const PendingFile &file)
{
	return file.written.valid() && file.written.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void poll_writer(Writer &writer)
{
	start_threads(writer);
	while (!writer.pending.empty() && is_written(writer.pending.front()))
		finish_oldest(writer);
}

bool has_room(const Writer &writer)
{
	size_t bytes = 0;
	for (const PendingFile &file : writer.pending)
		bytes += file.bytes;
	return bytes < MAX_PENDING_BYTES &&
	       writer.pending.size() < std::min(std::thread::hardware_concurrency() + 1, MAX_PENDING_FILES);
}

static void wait_for_room(Writer &writer)
{
	poll_writer(writer);
	while (!has_room(writer))
		finish_oldest(writer);
}

// Mapped memory is slow to allocate, so buffers are used again. One of the wrong size is replaced.
static Buffer take_buffer(Writer &writer, size_t size)
{
	std::vector<Buffer> &spares = writer.spare_buffers;
	for (Buffer &spare : spares)
		if (spare.size == size && spares.back().size != size)
			std::swap(spare, spares.back());
	Buffer buffer = {};
	if (!spares.empty()) {
		buffer = spares.back();
		spares.pop_back();
	}
	gpu_ensure(buffer, size, Memory::DOWNLOAD);
	return buffer;
}

void write_contents(Writer &writer, const Path &path, std::string contents)
{
	wait_for_room(writer);
	const size_t bytes = contents.size();
	writer.pending.push_back({.destination = {path}, .contents = std::move(contents), .bytes = bytes});
	start_threads(writer);
}

void begin_picture(Writer &writer, const OutputFile &destination, const Scene &scene, Size size)
{
	wait_for_room(writer);
	Picture picture = {.size = {size.width, 0},
	                   .is_color = destination.channel == CHANNEL_COLOR,
	                   .deep = scene.settings.depth == DEPTH_16};
	if (destination.format == FORMAT_FITS)
		picture.header = picture_header(scene, destination.channel, size);
	writer.pending.push_back({destination, {{picture}}});
}

void begin_extension(Writer &writer, const std::vector<FitsCard> &header)
{
	std::vector<PendingImage> &images = writer.pending.back().images;
	images.push_back({{.size = {images[0].picture.size.width, 0}, .header = header}});
}

void add_rows(Writer &writer, const Texture &texture, Rows rows)
{
	PendingFile &file = writer.pending.back();
	PendingImage &image = file.images.back();
	const size_t row_bytes = area({texture.size.width, 1}) * texel_bytes(texture.format);
	const int rows_per_buffer = static_cast<int>(MAX_BUFFER_BYTES / row_bytes), end = rows.first + rows.count;
	image.is_rgba8 = texture.format == Format::RGBA8;
	image.picture.size.height += rows.count;
	file.bytes += row_bytes * rows.count;
	for (int row = rows.first; row < end; row += rows_per_buffer) {
		const Rows part = {row, std::min(rows_per_buffer, end - row)};
		image.bands.push_back(take_buffer(writer, part.count * row_bytes));
		gpu_download(texture, image.bands.back(), part);
	}
}

void end_picture(Writer &writer)
{
	PendingFile &file = writer.pending.back();
	file.fence = gpu_submit();
	if (gpu_info().software) // the CPU is busy either way, and the encoder then starts a frame sooner
		gpu_wait(file.fence);
	start_threads(writer);
}

void write_texture(Writer &writer, const Texture &texture, const OutputFile &destination, const Scene &scene)
{
	time_pass("read-back");
	begin_picture(writer, destination, scene, texture.size);
	add_rows(writer, texture, {0, texture.size.height});
	end_picture(writer);
}

Error finish_writer(Writer &writer)
{
	while (!writer.pending.empty())
		finish_oldest(writer);
	Error error = writer.error;
	writer = {};
	return error;
}
