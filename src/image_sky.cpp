// A sky's file, as linear floats.
#include "image_codecs.h"

#include <climits>
#include <cstring>
#include <fstream>
#include <stb/stb_image.h>

#if WITH_EXR
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#endif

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

// Where a file's pixels go in the sky.
struct Placement {
	Size stored;
	Turn turn;
	int left, top, shrink = 1; // of a part of a panorama
};

static Size turned(Size size, Turn turn)
{
	return turn.transposed ? Size{size.height, size.width} : size;
}

static void place_row(const SkyImage &image, const Placement &placement, int row, std::span<const float> rgb)
{
	const auto &[stored, turn, left, top, shrink] = placement;
	const Size upright = turned(stored, turn);
	for (int along = 0; along < stored.width; along++) {
		auto [x, y] = turned({along, row}, turn);
		x = wrap_index(left + (turn.leftward ? upright.width - 1 - x : x), image.size.width * shrink) / shrink;
		y = top + (turn.upward ? upright.height - 1 - y : y);
		for (int primary = 0; primary < 3 && y >= 0 && y / shrink < image.size.height; primary++)
			sky_rows(image, y / shrink, 1)[3 * x + primary] +=
			    rgb[3 * along + primary] / static_cast<float>(shrink * shrink);
	}
}

// Has `decode` fill each of the file's rows in turn, and makes their values harmless.
static Error fill_rows(const Reading &reading, const Placement &placement,
                       const std::function<Error(int row, std::span<float> rgb)> &decode)
{
	SkyImage &image = reading.image;
	const Turn turn = placement.turn;
	bool in_place = placement.stored == image.size && !turn.transposed && !turn.leftward && !turn.upward &&
	                !placement.left && !placement.top;
	std::vector<float> loose(in_place ? 0 : 3 * placement.stored.width);
	if (!in_place)
		std::ranges::fill(sky_rows(image, 0, image.size.height), 0.0f);
	float peak = 0;
	for (int row = 0; row < placement.stored.height; row++) {
		std::span<float> rgb = in_place ? sky_rows(image, row, 1) : loose;
		if (Error error = reading.cancelled() ? Error{CANCELLED} : decode(row, rgb))
			return error;
		for (float &value : rgb) {
			value = value > 0 && std::isfinite(value) ? value : 0;
			peak = std::max(peak, value);
		}
		if (!in_place)
			place_row(image, placement, row, rgb);
	}
	image.peak = peak;
	return {};
}

static void remark(SkyImage &image, const std::string &text)
{
	image.remark += (image.remark.empty() ? "" : "; ") + text;
}

static Error read_hdr(const Reading &reading, std::string_view bytes)
{
	RgbeHeader header = {};
	Error error = read_rgbe_header(bytes, header);
	if (error || (error = make_room(reading, turned(header.stored, header.turn))))
		return error;
	if (!header.colors.empty())
		remark(reading.image, "it has " + header.colors + ", and is read as Rec. 709");
	return fill_rows(reading, {header.stored, header.turn},
	                 [&](int, std::span<float> rgb) { return read_rgbe_row(bytes, header, rgb); });
}

// The size of the whole sky. The tags count the pixels of the first save, and the picture may have been scaled since.
static Size place_panorama(const Reading &reading, const Panorama &panorama, Placement &placement)
{
	const Size upright = turned(placement.stored, placement.turn);
	double scale = upright.width / panorama.width;
	if (std::abs(scale * panorama.height - upright.height) > 1 + 0.01 * upright.height) {
		remark(reading.image, "its panorama tags are for another shape, and are not used");
		return upright;
	}
	Size whole = {round_to_int(scale * panorama.full_width), std::max(round_to_int(scale * panorama.full_height), 1)};
	placement.left = round_to_int(scale * std::fmod(panorama.left, panorama.full_width));
	placement.top = round_to_int(scale * panorama.top);
	placement.shrink = std::min(divide_up(whole.width, std::min(MAX_SKY_WIDTH, reading.max_side)), 16);
	return divide_up(whole, placement.shrink);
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
	PhotoTags tags = {};
	if (bytes.starts_with('\xff'))
		bytes = read_jpeg_tags(bytes, tags);
	else
		read_png_tags(bytes, tags);
	Placement placement = {.turn = tags.turn};
	Size &stored = placement.stored;
	if (!stbi_info_from_memory(reinterpret_cast<const stbi_uc *>(bytes.data()), static_cast<int>(bytes.size()),
	                           &stored.width, &stored.height, nullptr))
		return {"the header is damaged, claims an absurd size, or is of a kind that is not supported"};
	if (Error error = make_room(reading, tags.panorama ? place_panorama(reading, *tags.panorama, placement)
	                                                   : turned(stored, tags.turn)))
		return error;
	if (!tags.colors.empty())
		remark(reading.image, "it has " + tags.colors + ", and is read as sRGB");
	Codes codes = decode_unless_cancelled(std::move(bytes), reading.cancelled);
	if (!codes)
		return {reading.cancelled() ? CANCELLED : "the file is damaged or cut off"};
	const std::vector<float> linear = srgb_to_linear_table();
	return fill_rows(reading, placement, [&](int row, std::span<float> rgb) {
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
	return fill_rows(reading, {reading.image.size}, [&](int row, std::span<float> rgb) {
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
	constexpr size_t READ_BYTES = 4 << 20;
	if (count > INT_MAX)
		return {strerror(EFBIG)};
	bytes.reserve(count);
	while (bytes.size() < count) {
		size_t start = bytes.size();
		bytes.resize(std::min(start + READ_BYTES, count));
		if (cancelled())
			return {CANCELLED};
		if (!file.read(&bytes[start], std::ssize(bytes) - start))
			return {"the file could not be read to its end"};
	}
	return {};
}

std::shared_future<std::shared_ptr<StarTree>> built_in_star_tree()
{
	static const auto tree = std::async(std::launch::async, [] {
		                         return std::make_shared<StarTree>(build_star_tree(built_in_stars()));
	                         }).share();
	return tree;
}

static Error read_stars(const Reading &reading, const std::string &path)
{
	if (Error error = make_room(reading, {2, 1}))
		return error;
	std::ranges::fill(sky_rows(reading.image, 0, 1), 0.0f);
	if (path == BUILT_IN_STARS) {
		reading.image.stars = built_in_star_tree().get();
		return {};
	}
	std::vector<Star> stars;
	std::string text;
	int skipped = 0;
	if (Error error = read_file(path, INT_MAX, text);
	    error || (error = read_catalogue(text, path, reading.cancelled, stars, skipped)))
		return error;
	if (skipped > 0)
		reading.image.remark = format("%s: %d of its stars have no magnitude, and are left out", path.c_str(), skipped);
	reading.image.stars = std::make_shared<StarTree>(build_star_tree(stars));
	return {};
}

// The first bytes tell the format, since downloads are often misnamed.
static Error read_any(const Reading &reading, const std::string &path)
{
	constexpr size_t MAGIC_BYTES = 8;
	std::error_code failed;
	size_t length = std::filesystem::file_size(Path(path), failed); // also refuses a pipe, which could block for ever
	if (failed)
		return {failed == std::errc::not_supported ? "not a regular file" : failed.message()};
	std::ifstream file(Path(path).c_str(), std::ios::binary);
	if (!file)
		return {strerror(errno)};
	std::string bytes;
	if (Error error = read_bytes(file, std::min(length, MAGIC_BYTES), reading.cancelled, bytes))
		return error;
	bool hdr = bytes.starts_with("#?"), png_or_jpeg = bytes.starts_with("\x89PNG") || bytes.starts_with("\xff\xd8");
	if (!hdr && !png_or_jpeg) {
		if (bytes.starts_with("v/1\1") || extension_of(path) == "exr")
			return read_exr(reading, path);
		if (bytes.ends_with("ftyp"))
			return {"HEIC and AVIF pictures cannot be read: save it as JPEG"};
		return {bytes.empty() ? "the file is empty" : "not a Radiance .hdr, PNG, JPEG or OpenEXR picture"};
	}
	if (Error error = read_bytes(file, length, reading.cancelled, bytes))
		return error;
	return hdr ? read_hdr(reading, bytes) : read_png_or_jpeg(reading, std::move(bytes));
}

Error read_sky(const std::string &path, int max_side, const Cancelled &cancelled, SkyImage &image)
{
	if (std::error_code failed; path == BUILT_IN_STARS || (find_name(split("csv tsv txt"), extension_of(path)) >= 0 &&
	                                                       std::filesystem::is_regular_file(Path(path), failed)))
		return read_stars({max_side, cancelled, image}, path);
	constexpr double SHAPE_TOLERANCE = 0.1;
	Error error = read_any({max_side, cancelled, image}, path);
	auto [width, height] = image.size;
	if (!error && std::abs(width / (2.0 * height) - 1) > SHAPE_TOLERANCE)
		remark(image, format("at %dx%d it is far from the 2:1 of a whole sky, and is stretched to fit", width, height));
	image.remark = with_context(path, {image.remark}).why;
	return with_context(path, error);
}
