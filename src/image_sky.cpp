// Loads a sky on a background thread. The decoder for the file's format passes its rows to store_row(), which turns
// them upright and into linear Rec. 709. The finished picture is packed into half floats for render_sky.cpp to upload.
#include "image_readers.h"

#include <bit>
#include <climits>
#include <cstring>
#include <thread>

#if WITH_EXR
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfStandardAttributes.h>
#endif

constexpr const char *CATALOGUE_EXTENSIONS = "csv tsv txt ecsv ipac tbl tab dat psv";

// The state of reading one sky.
struct SkyReader {
	std::string path;
	int max_side;
	bool header_only;          // for check_sky()
	std::weak_ptr<SkyJob> job; // expires when the job is cancelled

	// How the file's pixels map to the sky's.
	Size stored;
	Orientation orientation;
	int left, top;  // the offset of a partial panorama
	int shrink = 1; // this many of the file's pixels span one texel, where the whole sphere would be too large
	Matrix3 to_rec709 = IDENTITY_MATRIX;

	SkyImage image;
	float peak; // the highest value so far
	Strings notices;
};

// ---- From a file's rows to the sky ----

static Size orient_size(Size size, Orientation orientation)
{
	return orientation.transposed ? Size{size.height, size.width} : size;
}

static bool is_stored_upright(const SkyReader &reader)
{
	const Orientation &orientation = reader.orientation;
	return reader.stored == reader.image.size && !orientation.transposed && !orientation.flip_x &&
	       !orientation.flip_y && reader.left == 0 && reader.top == 0;
}

static Error allocate_sky(SkyReader &reader, Size size)
{
	const int side = std::max(size.width, size.height);
	if (side > MAX_SKY_WIDTH || area(size) > MAX_SKY_TEXELS)
		return {format("%dx%d is too large for a sky: the limit is %dx%d", size.width, size.height, MAX_SKY_WIDTH,
		               MAX_SKY_TEXELS / MAX_SKY_WIDTH)};
	if (side > reader.max_side)
		return {format("%dx%d is too large for this device: its limit is %d a side", size.width, size.height,
		               reader.max_side)};
	if (reader.header_only)
		return {};
	reader.image.size = size;
	reader.image.storage.reset(new (std::nothrow) float[3 * area(size)]);
	if (!reader.image.storage)
		return {"out of memory"};
	if (!is_stored_upright(reader))
		std::fill_n(reader.image.storage.get(), 3 * area(size), 0.0f);
	return {};
}

// Adds a row's pixels to the texels that they fall in. A partial panorama may cross the seam.
static void scatter_row(SkyReader &reader, int row, std::span<const float> rgb)
{
	const Size sky = reader.image.size, upright = orient_size(reader.stored, reader.orientation);
	const float weight = 1 / static_cast<float>(reader.shrink * reader.shrink);
	for (int column = 0; column < reader.stored.width; column++) {
		auto [x, y] = orient_size({column, row}, reader.orientation);
		x = reader.left + (reader.orientation.flip_x ? upright.width - 1 - x : x);
		y = reader.top + (reader.orientation.flip_y ? upright.height - 1 - y : y);
		if (y < 0 || y / reader.shrink >= sky.height)
			continue;
		const size_t texel =
		    area({sky.width, y / reader.shrink}) + wrap_index(x, sky.width * reader.shrink) / reader.shrink;
		for (int primary = 0; primary < 3; primary++)
			reader.image.storage[3 * texel + primary] += weight * rgb[3 * column + primary];
	}
}

// Takes one of the file's rows, as linear light in the file's primaries.
static Error store_row(SkyReader &reader, int row, std::span<float> rgb)
{
	if (reader.job.expired())
		return {"cancelled"};
	if (reader.to_rec709 != IDENTITY_MATRIX) {
		for (size_t at = 0; at < rgb.size(); at += 3) {
			const Vector3 color = transform_color(reader.to_rec709, {rgb[at], rgb[at + 1], rgb[at + 2]});
			std::copy(color.begin(), color.end(), &rgb[at]);
		}
	}
	float peak = reader.peak;
	for (float &value : rgb) {
		value = value > 0 && value < INFINITY ? value : 0; // a colour outside Rec. 709's gamut is clipped here
		peak = std::max(peak, value);
	}
	reader.peak = peak;
	if (is_stored_upright(reader))
		std::copy(rgb.begin(), rgb.end(), &reader.image.storage[row * rgb.size()]);
	else
		scatter_row(reader, row, rgb);
	return {};
}

// Converts a value from 0 to 65504 to a half float, rounding to nearest even as a GPU does.
static uint16_t to_half(float value)
{
	constexpr float MIN_NORMAL = 0x1p-14f;
	constexpr uint32_t DROPPED_BITS = 13, BIAS_DIFFERENCE = (127 - 15) << 23;
	if (value < MIN_NORMAL) // floats just above 0.5 have the same spacing as subnormal halves
		return std::bit_cast<uint32_t>(value + 0.5f) - std::bit_cast<uint32_t>(0.5f);
	const uint32_t bits = std::bit_cast<uint32_t>(value) - BIAS_DIFFERENCE;
	const uint32_t odd = bits >> DROPPED_BITS & 1, below_halfway = (1 << (DROPPED_BITS - 1)) - 1;
	return (bits + below_halfway + odd) >> DROPPED_BITS;
}

// Replaces the RGB floats with RGBA halves, in place. The scale puts the peak just under 2^14, which leaves the most
// precision for the dim parts and some headroom for sums.
static void pack_half_texels(SkyImage &image, float peak)
{
	constexpr int PEAK_EXPONENT = 14, MIN_EXPONENT = -100;
	int exponent = 0;
	std::frexp(peak, &exponent);
	image.scale = std::ldexp(1.0f, std::max(exponent - PEAK_EXPONENT, MIN_EXPONENT));
	const float gain = 1 / image.scale;
	const std::span<float> rgb(image.storage.get(), 3 * area(image.size));
	const std::span<std::byte> texels = std::as_writable_bytes(rgb).first(SKY_TEXEL_BYTES * area(image.size));
	for (size_t index = 0; index < area(image.size); index++) {
		const float *color = &rgb[3 * index];
		const uint16_t texel[] = {to_half(color[0] * gain), to_half(color[1] * gain), to_half(color[2] * gain),
		                          to_half(1)};
		memcpy(&texels[SKY_TEXEL_BYTES * index], texel, sizeof texel);
	}
	image.texels = texels;
}

// ---- The formats ----

static Error read_radiance_sky(SkyReader &reader, std::string_view file)
{
	RadianceHeader header = {};
	if (Error error = read_radiance_header(file, header))
		return error;
	reader.stored = header.stored;
	reader.orientation = header.orientation;
	reader.to_rec709 = header.to_rec709;
	reader.notices.push_back(header.notice);
	if (Error error = allocate_sky(reader, orient_size(header.stored, header.orientation)); error || reader.header_only)
		return error;
	std::vector<float> rgb(3 * header.stored.width);
	for (int row = 0; row < header.stored.height; row++) {
		if (Error error = read_radiance_scanline(file, rgb))
			return error;
		if (Error error = store_row(reader, row, rgb))
			return error;
	}
	return {};
}

// Returns the size of the whole sky. The picture may have been resized since its panorama tags were written.
static Size place_panorama(SkyReader &reader, const Panorama &panorama)
{
	constexpr int MAX_SHRINK = 16;
	const Size upright = orient_size(reader.stored, reader.orientation);
	if (panorama.width == 0)
		return upright;
	const double scale = upright.width / panorama.width;
	if (std::abs(scale * panorama.height - upright.height) > 1 + 0.01 * upright.height) {
		reader.notices.push_back("its panorama tags are for another shape, and are not used");
		return upright;
	}
	const Size whole = {round_to_int(scale * panorama.full_width),
	                    std::max(round_to_int(scale * panorama.full_height), 1)};
	reader.left = round_to_int(scale * std::fmod(panorama.left, panorama.full_width));
	reader.top = round_to_int(scale * panorama.top);
	reader.shrink = std::min(divide_up(whole.width, std::min(MAX_SKY_WIDTH, reader.max_side)), MAX_SHRINK);
	return divide_up(whole, reader.shrink);
}

static Error read_photo_sky(SkyReader &reader, std::string file)
{
	PhotoTags tags = {};
	if (file.starts_with('\xff'))
		file = read_jpeg_tags(file, tags);
	else
		read_png_tags(file, tags);
	reader.orientation = tags.orientation;
	reader.to_rec709 = tags.color.to_rec709;
	reader.notices.push_back(tags.notice);
	if (Error error = read_photo_size(file, reader.stored))
		return error;
	if (Error error = allocate_sky(reader, place_panorama(reader, tags.panorama)); error || reader.header_only)
		return error;
	PhotoPixels pixels = {};
	if (Error error = decode_photo(std::move(file), pixels))
		return error;

	std::vector<Triple> linear(UINT16_MAX + 1);
	for (int code = 0; code <= UINT16_MAX; code++)
		for (int primary = 0; primary < 3; primary++)
			linear[code][primary] = to_float(to_linear(tags.color.curves[primary], code / double{UINT16_MAX}));
	std::vector<float> rgb(3 * reader.stored.width);
	const uint16_t *pixel = pixels.codes.get();
	for (int row = 0; row < reader.stored.height; row++) {
		for (size_t at = 0; at < rgb.size(); at += 3) {
			const float alpha = pixels.channels == 4 ? static_cast<float>(pixel[3]) / UINT16_MAX : 1; // over black
			for (int primary = 0; primary < 3; primary++)
				rgb[at + primary] = alpha * linear[pixel[primary]][primary];
			pixel += pixels.channels;
		}
		if (Error error = store_row(reader, row, rgb))
			return error;
	}
	return {};
}

#if WITH_EXR
// OpenEXR reports failure by throwing. Its colours are premultiplied, so alpha needs no attention.
static Error read_exr_sky(SkyReader &reader)
try {
	Imf::Header::setMaxImageSize(MAX_SKY_WIDTH, MAX_SKY_WIDTH); // opening a file allocates by its size
	Imf::Header::setMaxTileSize(MAX_SKY_WIDTH, MAX_SKY_WIDTH);
	Imf::InputFile file(reader.path.c_str());
	const Imf::ChannelList &channels = file.header().channels();
	const bool is_gray = !channels.findChannel("R") && !channels.findChannel("G") && !channels.findChannel("B");
	if (is_gray && (!channels.findChannel("Y") || channels.findChannel("RY")))
		return {"it has neither R, G and B channels nor Y alone"};
	if (Imf::hasChromaticities(file.header())) {
		const Imf::Chromaticities &c = Imf::chromaticities(file.header());
		if (!primaries_to_rec709({c.red.x, c.red.y, c.green.x, c.green.y, c.blue.x, c.blue.y, c.white.x, c.white.y},
		                         reader.to_rec709))
			reader.notices.push_back("its chromaticities are not a colour space, so it is read as Rec. 709");
	}
	const Imath::Box2i &window = file.header().dataWindow();
	reader.stored = {window.size().x + 1, window.size().y + 1};
	if (Error error = allocate_sky(reader, reader.stored); error || reader.header_only)
		return error;

	float *pixels = reader.image.storage.get();
	Imf::FrameBuffer slices;
	for (const std::string &name : split(is_gray ? "Y" : "R G B"))
		slices.insert(name, Imf::Slice::Make(Imf::FLOAT, pixels++, window, 3 * sizeof(float)));
	file.setFrameBuffer(slices);
	std::vector<float> rgb(3 * reader.stored.width);
	for (int row = 0; row < reader.stored.height; row++) {
		file.readPixels(window.min.y + row);
		for (size_t at = 0; at < rgb.size(); at++)
			rgb[at] = reader.image.storage[row * rgb.size() + (is_gray ? at - at % 3 : at)];
		if (Error error = store_row(reader, row, rgb))
			return error;
	}
	return {};
} catch (const std::exception &failure) {
	return {failure.what()};
}
#else
static Error read_exr_sky(SkyReader &)
{
	return {"this build reads no OpenEXR files: rebuild with make EXR=1"};
}
#endif

static bool is_radiance(std::string_view start)
{
	RadianceHeader header = {};
	return start.starts_with("#?") || start.find("FORMAT=32-bit_rle_") != std::string_view::npos ||
	       !read_radiance_header(start, header);
}

// The contents tell the format, since downloads are often misnamed.
static Error read_picture_sky(SkyReader &reader)
{
	constexpr size_t SNIFFED_BYTES = 1 << 16, MAX_METADATA_BYTES = 16 << 20;
	std::error_code failed;
	const uintmax_t length = std::filesystem::file_size(Path(reader.path), failed); // refuses a pipe, which could block
	if (failed)
		return {failed == std::errc::not_supported ? "not a regular file" : failed.message()};
	if (length == 0 || length > INT_MAX)
		return {length == 0 ? "the file is empty" : strerror(EFBIG)};
	std::string file;
	if (Error error = read_file_start(reader.path, SNIFFED_BYTES, file))
		return error;
	const bool is_photo = file.starts_with("\x89PNG") || file.starts_with("\xff\xd8");
	if (!is_photo && !is_radiance(file)) {
		if (file.starts_with("v/1\1") || extension_of(reader.path) == "exr")
			return read_exr_sky(reader);
		if (slice_bytes(file, 4, 4) == "ftyp")
			return {"HEIC and AVIF pictures cannot be read: save it as JPEG"};
		return {"not a Radiance .hdr, PNG, JPEG or OpenEXR picture, nor a star catalogue named .csv, .tsv or .txt"};
	}
	if (Error error = read_file_start(reader.path, reader.header_only ? MAX_METADATA_BYTES : length, file))
		return error;
	return is_photo ? read_photo_sky(reader, std::move(file)) : read_radiance_sky(reader, file);
}

// A catalogue's sky is a tree of stars over a black picture.
static Error read_star_sky(SkyReader &reader)
{
	if (Error error = allocate_sky(reader, {2, 1}))
		return error;
	if (reader.path == BUILT_IN_STARS) {
		reader.image.stars = built_in_stars();
		return {};
	}
	std::string text;
	if (Error error = read_file(reader.path, INT_MAX, text))
		return error;
	std::vector<Star> stars;
	if (Error error = read_catalogue(text, reader.path, stars, reader.notices); error || reader.header_only)
		return error;
	reader.image.stars = std::make_shared<StarTree>(build_star_tree(stars));
	return {};
}

static Error read_sky(SkyReader &reader)
{
	const bool is_catalogue =
	    is_one_of(extension_of(reader.path), CATALOGUE_EXTENSIONS) && file_stamp(reader.path).size > 0;
	if (is_catalogue || reader.path == BUILT_IN_STARS)
		return read_star_sky(reader);
	return with_context(reader.path, read_picture_sky(reader));
}

Error check_sky(const Path &path)
{
	SkyReader reader = {.path = path.string(), .max_side = MAX_SKY_WIDTH, .header_only = true};
	return read_sky(reader);
}

// ---- The loader thread ----

static void finish_sky(SkyReader &reader)
{
	constexpr double SHAPE_TOLERANCE = 0.1;
	const auto [width, height] = reader.image.size;
	if (std::abs(width / (2.0 * height) - 1) > SHAPE_TOLERANCE)
		reader.notices.push_back(
		    format("at %dx%d it is far from the 2:1 of a whole sky, and is stretched to fit", width, height));
	std::erase(reader.notices, "");
	if (!reader.notices.empty())
		reader.image.remark = reader.path + ": " + join(reader.notices, "; ");
	pack_half_texels(reader.image, reader.peak);
}

// Nothing ever waits for this thread to end, since stb_image cannot be stopped halfway. It owns all that it touches.
static void run_sky_job(SkyReader reader)
{
	// A cancelled job may still be decoding beside the newest one. Each can hold gigabytes, so a third must wait.
	constexpr int MAX_RUNNING = 2;
	static std::atomic<int> running;
	while (running++ >= MAX_RUNNING) {
		running--;
		if (reader.job.expired())
			return;
		std::this_thread::sleep_for(std::chrono::milliseconds(5));
	}
	const Error error = read_sky(reader);
	if (!error)
		finish_sky(reader);
	if (const std::shared_ptr<SkyJob> job = reader.job.lock()) {
		job->error = error;
		job->image = std::move(reader.image);
		job->done = true;
		job->done.notify_all();
	}
	running--;
}

std::shared_ptr<SkyJob> start_sky_job(const std::string &path, int max_side)
{
	std::shared_ptr<SkyJob> job = std::make_shared<SkyJob>();
	std::thread(run_sky_job, SkyReader{.path = path, .max_side = max_side, .job = job}).detach();
	return job;
}
