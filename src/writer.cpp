#include "writer.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr size_t BAND_BYTES = 128 << 20, MOST_BYTES_UNDER_WAY = 512 << 20;
constexpr unsigned MOST_PARCELS = 12;

Error write_stdout(std::string_view bytes)
{
	int code = write_fully(STDOUT_FILENO, bytes);
	return code == EPIPE ? PIPE_CLOSED : code ? Error{format("cannot write to stdout: %s", strerror(code))} : Error{};
}

// A film's rate is the pipe's, and half of that is the copy into it. So the pipe is lent the frame's whole pages,
// which are then given up, lest they be written again before they are read. What it will not take is written.
static Error send_frame(std::string &bytes)
{
	const size_t page = sysconf(_SC_PAGESIZE),
	             head = std::min(-reinterpret_cast<uintptr_t>(bytes.data()) % page, bytes.size());
	if (Error error = write_stdout({bytes.data(), head}))
		return error;
	size_t sent = head, end = head + (bytes.size() - head) / page * page;
	for (ssize_t count = 0; sent < end && count >= 0; sent += std::max<ssize_t>(count, 0)) {
		iovec rest = {&bytes[sent], end - sent};
		count = vmsplice(STDOUT_FILENO, &rest, 1, 0);
	}
	Error error = write_stdout(std::string_view(bytes).substr(sent));
	if (sent > head)
		madvise(&bytes[head], end - head, MADV_DONTNEED);
	return error;
}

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

static std::string encode(const Parcel &parcel)
{
	std::vector<float> values;
	std::vector<uint8_t> rgba;
	Picture picture = {.channel = parcel.destination.channel, .size = parcel.texture.size};
	if (parcel.texture.format == Format::RGBA8)
		picture.rgba = joined(parcel.bands, rgba);
	else
		picture.values = joined(parcel.bands, values);
	return encode_picture(picture, parcel.destination.format, parcel.scene);
}

// Runs on a thread of its own.
static Error deliver(const Parcel *parcel, std::shared_future<Error> before)
{
	std::string bytes = encode(*parcel);
	if (!parcel->destination.path.empty())
		return write_file(parcel->destination.path, bytes);
	Error earlier = before.valid() ? std::exchange(before, {}).get() : Error{};
	return earlier ? earlier : send_frame(bytes);
}

static void start_arrivals(Writer &writer)
{
	std::shared_future<Error> before;
	for (Parcel &parcel : writer.parcels) {
		if (!parcel.written.valid() && !gpu_done(parcel.ticket))
			return;
		if (!parcel.written.valid())
			parcel.written = std::async(std::launch::async, deliver, &parcel,
			                            parcel.destination.path.empty() ? before : std::shared_future<Error>());
		before = parcel.written;
	}
}

static void finish_oldest(Writer &writer)
{
	Parcel &oldest = writer.parcels.front();
	gpu_wait(oldest.ticket);
	start_arrivals(writer);
	if (Error error = oldest.written.get(); !writer.error)
		writer.error = error;
	writer.spare.insert(writer.spare.end(), oldest.bands.begin(), oldest.bands.end());
	writer.parcels.pop_front();
}

void poll_writer(Writer &writer)
{
	start_arrivals(writer);
	while (!writer.parcels.empty() && writer.parcels[0].written.valid() &&
	       writer.parcels[0].written.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
		finish_oldest(writer);
}

bool has_room(const Writer &writer)
{
	size_t bytes = 0;
	for (const Parcel &parcel : writer.parcels)
		bytes += area(parcel.texture.size) * texel_bytes(parcel.texture.format);
	return bytes < MOST_BYTES_UNDER_WAY &&
	       writer.parcels.size() < std::min(std::thread::hardware_concurrency() + 1, MOST_PARCELS);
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
	gpu_fit(buffer, size, Memory::DOWNLOAD);
	return buffer;
}

void write_texture(Writer &writer, const Texture &texture, const Destination &destination, const Scene &scene)
{
	poll_writer(writer);
	while (!has_room(writer))
		finish_oldest(writer);
	Parcel &parcel = writer.parcels.emplace_back(Parcel{destination, scene, texture});
	size_t row_bytes = area({texture.size.width, 1}) * texel_bytes(texture.format);
	int band_rows = static_cast<int>(BAND_BYTES / row_bytes);
	for (int row = 0; row < texture.size.height; row += band_rows) {
		Rows rows = {row, std::min(band_rows, texture.size.height - row)};
		gpu_download(texture, parcel.bands.emplace_back(take_buffer(writer, rows.count * row_bytes)), rows);
	}
	parcel.ticket = gpu_submit();
	if (gpu_info().software) // the CPU is the GPU: waiting loses nothing, and the encoder starts a frame sooner
		gpu_wait(parcel.ticket);
	start_arrivals(writer);
}

Error finish_writer(Writer &writer)
{
	while (!writer.parcels.empty())
		finish_oldest(writer);
	for (Buffer &buffer : writer.spare)
		gpu_release(buffer);
	writer.spare.clear();
	return std::exchange(writer.error, {});
}
