// A sky's file, as linear floats.
#include "image_codecs.h"

#include <atomic>
#include <climits>
#include <cstring>
#include <fstream>
#include <future>
#include <stb/stb_image.h>

#if WITH_EXR
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#endif

using namespace std::chrono_literals;

constexpr const char *CANCELLED = "cancelled";

struct Reading {
	int max_side;
	const Cancelled &cancelled;
	SkyImage &image;
};

std::span<float> sky_rows(const SkyImage &image, int first, int count)
{
	return {image.rgb.get() + 3 * area({image.size.width, first}), 3 * area({image.size.width, count})};
}

static Error make_room(const Reading &reading, Size size)
{
	int side = std::max(size.width, size.height);
	if (side > MAX_SKY_WIDTH || area(size) > MAX_SKY_TEXELS)
		return {format("%dx%d is too large for a sky: the limit is %dx%d", size.width, size.height, MAX_SKY_WIDTH,
		               MAX_SKY_TEXELS / MAX_SKY_WIDTH)};
	if (side > reading.max_side)
		return {format("%dx%d is too large for this device: its limit is %d a side", size.width, size.height,
		               reading.max_side)};
	reading.image.size = size;
	reading.image.rgb.reset(new (std::nothrow) float[3 * area(size)]);
	return reading.image.rgb ? Error{} : Error{"out of memory"};
}

// Has `decode` fill each row in turn, and makes its values harmless.
static Error fill_rows(const Reading &reading, const std::function<Error(int row, std::span<float> rgb)> &decode)
{
	float peak = 0;
	for (int row = 0; row < reading.image.size.height; row++) {
		std::span<float> rgb = sky_rows(reading.image, row, 1);
		if (Error error = reading.cancelled() ? Error{CANCELLED} : decode(row, rgb))
			return error;
		for (float &value : rgb) {
			value = value > 0 && std::isfinite(value) ? value : 0;
			peak = std::max(peak, value);
		}
	}
	reading.image.peak = peak;
	return {};
}

static Error read_hdr(const Reading &reading, std::string_view bytes)
{
	Size size = {};
	Error error = read_rgbe_header(bytes, size);
	if (error || (error = make_room(reading, size)))
		return error;
	std::vector<std::string_view> rows(size.height);
	for (std::string_view &row : rows)
		if ((error = reading.cancelled() ? Error{CANCELLED} : take_rgbe_row(bytes, size.width, row)))
			return error;
	return fill_rows(reading, [&](int row, std::span<float> rgb) { return decode_rgbe_row(rows[row], rgb); });
}

using Codes = std::shared_ptr<uint16_t[]>;

// stb_image cannot be stopped halfway, so it runs on a thread that owns all it touches and can be left
// behind.
static Codes decode_unless_cancelled(std::string bytes, const Cancelled &cancelled)
{
	constexpr int MOST_RUNNING = 2; // each may hold a gigabyte
	static std::atomic<int> running;
	for (; running >= MOST_RUNNING; std::this_thread::sleep_for(5ms))
		if (cancelled())
			return nullptr;
	running++;
	std::packaged_task<Codes()> task([file = std::move(bytes)] {
		Size size = {};
		uint16_t *codes =
		    stbi_load_16_from_memory(reinterpret_cast<const stbi_uc *>(file.data()), static_cast<int>(file.size()),
		                             &size.width, &size.height, nullptr, 3);
		running--;
		return Codes(codes, stbi_image_free);
	});
	std::future<Codes> result = task.get_future();
	std::thread(std::move(task)).detach();
	while (result.wait_for(5ms) != std::future_status::ready)
		if (cancelled())
			return nullptr;
	return result.get();
}

static std::vector<float> srgb_to_linear_table()
{
	std::vector<float> table(UINT16_MAX + 1);
	for (int code = 0; code <= UINT16_MAX; code++) {
		double level = code / double{UINT16_MAX};
		table[code] = static_cast<float>(level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4));
	}
	return table;
}

static Error read_png_or_jpeg(const Reading &reading, std::string bytes)
{
	Size size = {};
	if (!stbi_info_from_memory(reinterpret_cast<const stbi_uc *>(bytes.data()), static_cast<int>(bytes.size()),
	                           &size.width, &size.height, nullptr))
		return {"the header is damaged, claims an absurd size, or is of a kind that is not supported"};
	if (Error error = make_room(reading, size))
		return error;
	Codes codes = decode_unless_cancelled(std::move(bytes), reading.cancelled);
	if (!codes)
		return {reading.cancelled() ? CANCELLED : "the file is damaged or cut off"};
	const std::vector<float> linear = srgb_to_linear_table();
	return fill_rows(reading, [&](int row, std::span<float> rgb) {
		std::span<const uint16_t> from(codes.get() + row * rgb.size(), rgb.size());
		std::ranges::transform(from, rgb.begin(), [&](uint16_t code) { return linear[code]; });
		return Error{};
	});
}

#if WITH_EXR
// OpenEXR reports failure by throwing.
static Error read_exr(const Reading &reading, const std::string &path)
try {
	Imf::Header::setMaxImageSize(MAX_SKY_WIDTH,
	                             MAX_SKY_WIDTH); // opening a file already allocates by its size
	Imf::Header::setMaxTileSize(MAX_SKY_WIDTH, MAX_SKY_WIDTH);
	Imf::InputFile file(path.c_str());
	const Imath::Box2i &window = file.header().dataWindow();
	if (Error error = make_room(reading, {window.size().x + 1, window.size().y + 1}))
		return error;
	auto has = [&](const char *name) { return file.header().channels().findChannel(name) != nullptr; };
	bool grey = !has("R") && !has("G") && !has("B");
	if (grey && (!has("Y") || has("RY")))
		return {"it has neither R, G and B channels nor Y alone"};
	Imf::FrameBuffer slices;
	float *first = reading.image.rgb.get();
	for (const char *name : grey ? std::vector{"Y"} : std::vector{"R", "G", "B"})
		slices.insert(name, Imf::Slice::Make(Imf::FLOAT, first++, window, 3 * sizeof(float)));
	file.setFrameBuffer(slices);
	return fill_rows(reading, [&](int row, std::span<float> rgb) {
		file.readPixels(window.min.y + row);
		for (size_t at = 0; grey && at < rgb.size(); at += 3)
			rgb[at + 1] = rgb[at + 2] = rgb[at];
		return Error{};
	});
} catch (const std::exception &failure) {
	return {failure.what()};
}
#else
static Error read_exr(const Reading &, const std::string &)
{
	return {"this build reads no OpenEXR files: rebuild with make EXR=1"};
}
#endif

static Error read_bytes(std::ifstream &file, size_t count, const Cancelled &cancelled, std::string &bytes)
{
	constexpr size_t BLOCK_BYTES = 4 << 20;
	if (count > INT_MAX)
		return {strerror(EFBIG)};
	bytes.reserve(count);
	while (bytes.size() < count) {
		size_t start = bytes.size();
		bytes.resize(std::min(start + BLOCK_BYTES, count));
		if (cancelled())
			return {CANCELLED};
		if (!file.read(&bytes[start], std::ssize(bytes) - start))
			return {"the file could not be read to its end"};
	}
	return {};
}

// The first bytes tell the format, since downloads are often misnamed.
static Error read_any(const Reading &reading, const std::string &path)
{
	constexpr size_t MAGIC_BYTES = 4;
	std::error_code failed;
	size_t length = std::filesystem::file_size(path, failed); // also refuses a pipe, which could block for ever
	if (failed)
		return {failed == std::errc::not_supported ? "not a regular file" : failed.message()};
	std::ifstream file(path, std::ios::binary);
	if (!file)
		return {strerror(errno)};
	std::string bytes;
	if (Error error = read_bytes(file, std::min(length, MAGIC_BYTES), reading.cancelled, bytes))
		return error;
	bool hdr = bytes.starts_with("#?"), png_or_jpeg = bytes == "\x89PNG" || bytes.starts_with("\xff\xd8");
	if (!hdr && !png_or_jpeg) {
		if (bytes == "v/1\1" || extension_of(path) == "exr")
			return read_exr(reading, path);
		return {bytes.empty() ? "the file is empty" : "not a Radiance .hdr, PNG, JPEG or OpenEXR picture"};
	}
	if (Error error = read_bytes(file, length, reading.cancelled, bytes))
		return error;
	return hdr ? read_hdr(reading, bytes) : read_png_or_jpeg(reading, std::move(bytes));
}

Error read_sky(const std::string &path, int max_side, const Cancelled &cancelled, SkyImage &image)
{
	return blame(path, read_any({max_side, cancelled, image}, path));
}
