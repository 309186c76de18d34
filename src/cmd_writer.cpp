// Textures on their way to files. Reading back, encoding and writing all overlap with the next frame's rendering.
#include "cmd.h"

constexpr size_t BAND_BYTES = 128 << 20, MOST_BYTES_UNDER_WAY = 512 << 20;
constexpr unsigned MOST_PENDING = 24;

// One band is used where it lies.
template <typename T> static std::span<const T> joined(const std::vector<Buffer> &bands, std::vector<T> &storage)
{
	if (bands.size() == 1)
		return mapped_as<T>(bands[0]);
	storage.reserve(bands.size() * mapped_as<T>(bands[0]).size());
	for (const Buffer &band : bands)
		std::ranges::copy(mapped_as<T>(band), std::back_inserter(storage));
	return storage;
}

static std::string encode(const PendingFile &file)
{
	std::vector<float> values;
	std::vector<uint8_t> rgba;
	Picture picture = file.picture;
	if (file.has_bytes)
		picture.rgba = joined(file.bands, rgba);
	else
		picture.values = joined(file.bands, values);
	return encode_picture(picture, file.destination.format);
}

// Runs on a thread of its own. Frames appear in order, so a film that is cut short has no gaps.
static Error deliver(const PendingFile *file, std::shared_future<Error> before)
{
	auto after_the_last = [&] { return before.valid() ? std::exchange(before, {}).get() : Error{}; };
	return despite_interrupt([&] {
		std::string bytes = file->bands.empty() ? file->table : encode(*file);
		if (!file->destination.path.empty())
			return write_file(file->destination.path, bytes, after_the_last);
		Error earlier = after_the_last();
		return earlier ? earlier : send_frame(bytes);
	});
}

static void start_arrivals(Writer &writer)
{
	std::shared_future<Error> before;
	for (PendingFile &file : writer.pending) {
		if (!file.written.valid() && !gpu_done(file.ticket))
			return;
		if (!file.written.valid())
			file.written = std::async(std::launch::async, deliver, &file, before);
		before = file.written;
	}
}

static void finish_oldest(Writer &writer)
{
	PendingFile &oldest = writer.pending.front();
	gpu_wait(oldest.ticket);
	start_arrivals(writer);
	if (Error error = oldest.written.get(); !writer.error)
		writer.error = error;
	writer.spare.insert(writer.spare.end(), oldest.bands.begin(), oldest.bands.end());
	writer.pending.pop_front();
}

void poll_writer(Writer &writer)
{
	start_arrivals(writer);
	while (!writer.pending.empty() && writer.pending[0].written.valid() &&
	       writer.pending[0].written.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
		finish_oldest(writer);
}

bool has_room(const Writer &writer)
{
	size_t bytes = 0;
	for (const PendingFile &file : writer.pending)
		bytes += file.bytes;
	return bytes < MOST_BYTES_UNDER_WAY &&
	       writer.pending.size() < std::min(std::thread::hardware_concurrency() + 1, MOST_PENDING);
}

// Mapped memory is slow to get, so a buffer of the right size is used again.
static Buffer take_buffer(Writer &writer, size_t size)
{
	Buffer buffer = {};
	if (!writer.spare.empty()) {
		auto fitting = std::ranges::find(writer.spare, size, &Buffer::size);
		buffer =
		    std::exchange(fitting == writer.spare.end() ? writer.spare.back() : *fitting, Buffer(writer.spare.back()));
		writer.spare.pop_back();
	}
	gpu_ensure(buffer, size, Memory::DOWNLOAD);
	return buffer;
}

static void make_room(Writer &writer)
{
	poll_writer(writer);
	while (!has_room(writer))
		finish_oldest(writer);
}

void write_table(Writer &writer, const Path &path, std::string bytes)
{
	make_room(writer);
	writer.pending.push_back({.destination = {path}, .table = std::move(bytes)});
	start_arrivals(writer);
}

void begin_picture(Writer &writer, const OutputFile &destination, const Scene &scene, Size size)
{
	make_room(writer);
	Picture picture = {.size = {size.width, 0},
	                   .is_color = destination.channel == CHANNEL_COLOR,
	                   .deep = scene.settings.depth == DEPTH_16};
	if (destination.format == FORMAT_FITS)
		picture.header = picture_header(scene, destination.channel, size);
	writer.pending.push_back({destination, picture});
}

void add_rows(Writer &writer, const Texture &texture, Rows rows)
{
	PendingFile &file = writer.pending.back();
	const size_t row_bytes = area({texture.size.width, 1}) * texel_bytes(texture.format);
	const int at_once = static_cast<int>(BAND_BYTES / row_bytes), end = rows.first + rows.count;
	file.has_bytes = texture.format == Format::RGBA8;
	file.picture.size.height += rows.count;
	file.bytes += row_bytes * rows.count;
	for (int row = rows.first; row < end; row += at_once) {
		Rows some = {row, std::min(at_once, end - row)};
		gpu_download(texture, file.bands.emplace_back(take_buffer(writer, some.count * row_bytes)), some);
	}
}

void end_picture(Writer &writer)
{
	PendingFile &file = writer.pending.back();
	file.ticket = gpu_submit();
	if (gpu_info().software) // the CPU is the GPU: waiting loses nothing, and the encoder starts a frame sooner
		gpu_wait(file.ticket);
	start_arrivals(writer);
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
	for (Buffer &buffer : writer.spare)
		gpu_release(buffer);
	writer.spare.clear();
	return std::exchange(writer.error, {});
}
