// Output files: the checks that they destroy nothing, and the queue that encodes and writes them on other threads
// while the next frame renders.
#include "cmd.h"

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <thread>

// Checks.

// The real path of each file that the run uses, and the flag or setting that names it.
using FileUsers = std::map<Path, std::string>;

static Path comparable_path(const Path &path)
{
	return folded_path(real_path(path));
}

static FileUsers list_inputs(const Options &options, const Series &series)
{
	FileUsers named = {{options.scene_file, "the scene file"},
	                   {options.compare, "--compare"},
	                   {options.table, "--table"},
	                   {options.swap, "--swap"}};
	for (const Setting &setting : all_settings())
		if (setting.path && !is_built_in(setting, series.scene.settings.*setting.path))
			named[series.scene.settings.*setting.path] = setting.name;
	for (const Keyframe &key : series.scene.keyframes)
		if (key.setting->path && !is_built_in(*key.setting, key.value))
			named[key.value] = key.setting->name;
	for (const std::vector<Assignment> &row : series.rows)
		for (const Assignment &cell : row)
			if (cell.setting->path && !is_built_in(*cell.setting, cell.value))
				named[cell.value] = cell.setting->name;
	FileUsers inputs;
	for (const auto &[path, user] : named)
		if (!path.empty())
			inputs[comparable_path(path)] = user;
	return inputs;
}

// Returns the frames whose paths need checking, since a series may be too long to check them all: the first, and any
// whose number ends the name of another file in the run, or of a symbolic link in an output folder.
static std::set<int> frames_that_may_collide(const Options &options, const Series &series, const FileUsers &inputs)
{
	std::vector<Path> others = {real_path(options.trace), real_path(options.totals)};
	for (const auto &[path, user] : inputs)
		others.push_back(path);
	std::error_code ignored;
	if (series.first < series.last)
		for (const OutputFile &output : options.outputs)
			for (const auto &entry : std::filesystem::directory_iterator(output.path.parent_path() / ".", ignored))
				if (entry.is_symlink(ignored))
					others.emplace_back(entry.path());
	std::set<int> frames = {options.first_frame};
	for (const Path &path : others) {
		const std::string name = path.stem().string();
		if (int frame = 0; !parse_integer(name.substr(name.rfind('_') + 1), series.first, series.last, frame))
			frames.insert(frame);
	}
	return frames;
}

// In `isco --totals my.scene`, a forgotten "-" makes an input the output. Tables and traces may have any extension, so
// the old file's contents decide. Under a name that suits the output, only what is plainly another file is protected.
static bool may_replace(const Path &path, bool is_trace)
{
	constexpr size_t SAMPLE_BYTES = 1 << 16;
	const std::string extension = extension_of(path);
	std::string sample;
	if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
		std::ignore = read_file_start(path, SAMPLE_BYTES, sample); // an unreadable file is judged by its name
	std::string_view text = trim(sample);
	if (extension == "scene")
		return false;
	if (text.empty())
		return true;
	if (SceneLayer scene; !parse_layer(text, "", scene)) // it reads as a scene, with no error
		return false;
	if (is_trace)
		return text.find("\"traceEvents\"") != std::string::npos ||
		       (extension == "json" && !text.starts_with('{') && !text.starts_with('['));
	const std::string_view totals_header_start = TOTALS_HEADER.substr(0, TOTALS_HEADER.find(",x"));
	for (const std::string_view header : {totals_header_start, PROFILE_HEADER, RAYS_HEADER})
		if (text.starts_with(header))
			return true;
	if (extension != "csv" || text.starts_with('#'))
		return is_one_of(extension, "npy fits pfm");
	const Strings cells = split(take_text_line(text), ",;\t");
	for (const std::string &cell : cells) // a header marks a catalogue or a table of settings
		if (!looks_numeric(cell) && !is_one_of(cell, "nan inf") && (cells.size() > 1 || find_setting(cell)))
			return false;
	return true;
}

// Adds an output to `outputs`, unless its file is already in use.
static Error claim_output(const std::string &flag, const Path &path, const FileUsers &inputs, FileUsers &outputs)
{
	if (std::error_code ignored; path.empty() || std::filesystem::is_other(path, ignored))
		return {};
	const Path file = comparable_path(path);
	if (inputs.contains(file))
		return {flag + " would replace " + path.string() + ", which is read as " + inputs.at(file)};
	if (!outputs.emplace(file, flag).second)
		return {outputs[file] + " and " + flag + " would both write " + path.string()};
	if (is_one_of(flag, "--trace --totals --profile --rays") && !may_replace(path, flag == "--trace"))
		return {flag + " would write over " + path.string() + ", which is not its own output; give another name" +
		        (flag == "--trace" ? "" : ", or - for stdout")};
	return {};
}

Error check_outputs(const Options &options, const Series &series)
{
	constexpr const char *CONTENT_FLAGS[] = {"-o", "--profile", "--rays"}; // in the order of enum Content
	const FileUsers inputs = list_inputs(options, series);
	std::vector<std::pair<std::string, Path>> files = {{"--trace", options.trace},
	                                                   {"--totals", options.totals == "-" ? "" : options.totals}};
	for (const int frame : frames_that_may_collide(options, series, inputs))
		for (const OutputFile &output : options.outputs)
			files.emplace_back(CONTENT_FLAGS[static_cast<int>(output.content)], frame_path(options, output, frame));
	FileUsers outputs;
	// The difference is written only if there is one, so the reference's folder may be read-only.
	if (Error error = claim_output("--compare's difference", difference_path(options), inputs, outputs))
		return usage_error(error);
	for (const auto &[flag, path] : files) {
		if (Error error = claim_output(flag, path, inputs, outputs))
			return usage_error(error);
		if (Error error = path.empty() ? Error{} : check_writable(path))
			return error;
	}
	return {};
}

// Standard output.

static std::atomic<bool> stdout_closed;

static Error ignore_closed_pipe(const Error &error)
{
	if (error.status != EXIT_SUCCESS) // only a closed pipe has that status; an empty Error does not
		return error;
	stdout_closed = true;
	return {};
}

Error print_output(std::string_view bytes)
{
	return ignore_closed_pipe(write_stdout(bytes));
}

bool is_stdout_closed()
{
	return stdout_closed;
}

// The file of --totals is written whole, when the run ends for any reason.

static std::mutex totals_mutex;
static std::string unsaved_totals;

Error save_totals(const Path &path)
{
	const std::scoped_lock lock(totals_mutex);
	const std::string csv = std::move(unsaved_totals);
	unsaved_totals.clear();
	return csv.empty() ? Error{} : write_file(path, csv);
}

// The queue.

constexpr size_t MAX_BUFFER_BYTES = 128 << 20, MAX_PENDING_BYTES = 512 << 20;
constexpr unsigned MAX_PENDING_FILES = 24;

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
			bytes = encode_picture(picture, file.format);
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
	const Path &path = file->path;
	std::string bytes = encode_file(*file);
	StagedFile staged;
	Error error = path.empty() ? Error{} : stage_file(path, bytes, staged);
	const bool is_staged = !path.empty() && !error;
	if (previous.valid() && previous.get())
		error = previous.get();
	previous = {}; // or each file would keep all the earlier ones alive
	if (!error)
		error = is_staged ? commit_file(staged) : ignore_closed_pipe(send_frame(bytes));
	else if (is_staged)
		discard_file(staged);
	if (const std::scoped_lock lock(totals_mutex); !error)
		unsaved_totals += file->totals_row;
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

static bool is_full(const Writer &writer)
{
	size_t bytes = 0;
	for (const PendingFile &file : writer.pending) {
		bytes += file.contents.size();
		for (const PendingImage &image : file.images)
			bytes += image.bands.size() * image.bands[0].size;
	}
	return bytes >= MAX_PENDING_BYTES ||
	       writer.pending.size() >= std::min(std::thread::hardware_concurrency() + 1, MAX_PENDING_FILES);
}

bool make_room(Writer &writer, bool may_wait)
{
	poll_writer(writer);
	while (may_wait && is_full(writer))
		finish_oldest(writer);
	return !is_full(writer);
}

// Mapped memory is slow to allocate, so buffers are reused. If no spare has the right size, one is reallocated.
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

void read_back(Writer &writer, PendingImage &image, const Texture &texture, Rows rows)
{
	const size_t columns = texture.size.width, row_bytes = columns * texel_bytes(texture.format);
	const int rows_per_buffer = static_cast<int>(MAX_BUFFER_BYTES / row_bytes), end = rows.first + rows.count;
	image.is_rgba8 = texture.format == Format::RGBA8;
	image.picture.size = {texture.size.width, image.picture.size.height + rows.count};
	for (int row = rows.first; row < end; row += rows_per_buffer) {
		const Rows part = {row, std::min(rows_per_buffer, end - row)};
		image.bands.push_back(take_buffer(writer, part.count * row_bytes));
		gpu_download(texture, image.bands.back(), part);
	}
}

void queue_file(Writer &writer, PendingFile file)
{
	file.fence = gpu_submit();
	if (gpu_info().software) // the CPU is busy either way, and the encoder then starts a frame sooner
		gpu_wait(file.fence);
	writer.pending.push_back(std::move(file));
	start_threads(writer);
}

void queue_screenshot(Writer &writer, const Texture &texture, const Path &path)
{
	PendingImage image = {{.is_color = true}};
	read_back(writer, image, texture, {0, texture.size.height});
	queue_file(writer, {path, FORMAT_PNG, {image}});
}

Error finish_writer(Writer &writer)
{
	while (!writer.pending.empty())
		finish_oldest(writer);
	writer.spare_buffers.clear();
	return writer.error;
}
