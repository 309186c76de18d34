// Loads a sky on a background thread: decodes the file to linear light, converts that to Rec. 709, turns it upright,
// and packs it into half floats for render_sky.cpp to upload.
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

// ---- OpenEXR, which reports failure by throwing ----

#if WITH_EXR
// Reads the header, and the pixels too if `rgb` is given. The colours are premultiplied, so alpha needs no attention.
static Error read_exr(const std::string &path, PictureHeader &header, std::vector<float> *rgb = nullptr)
{
	Imf::Header::setMaxImageSize(MAX_SKY_WIDTH, MAX_SKY_WIDTH); // opening a file allocates by its size
	Imf::Header::setMaxTileSize(MAX_SKY_WIDTH, MAX_SKY_WIDTH);
	Imf::InputFile file(path.c_str());
	const Imf::ChannelList &channels = file.header().channels();
	const bool is_gray = !channels.findChannel("R") && !channels.findChannel("G") && !channels.findChannel("B");
	if (is_gray && (!channels.findChannel("Y") || channels.findChannel("RY")))
		return {"it has neither R, G and B channels nor Y alone"};
	if (Imf::hasChromaticities(file.header())) {
		const auto &[red, green, blue, white] = Imf::chromaticities(file.header());
		if (!set_primaries({red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y}, header.color))
			header.notices = {"its chromaticities are not a colour space, so it is read as Rec. 709"};
	}
	const Imath::Box2i &window = file.header().dataWindow();
	header.size = {window.size().x + 1, window.size().y + 1};
	if (!rgb)
		return {};
	rgb->resize(3 * area(header.size));
	float *first = rgb->data();
	Imf::FrameBuffer slices;
	for (const std::string &name : split(is_gray ? "Y" : "R G B"))
		slices.insert(name, Imf::Slice::Make(Imf::FLOAT, first++, window, 3 * sizeof(float)));
	file.setFrameBuffer(slices);
	file.readPixels(window.min.y, window.max.y);
	for (size_t at = 0; is_gray && at < rgb->size(); at++)
		(*rgb)[at] = (*rgb)[at - at % 3];
	return {};
}
#else
static Error read_exr(const std::string &, PictureHeader &, std::vector<float> * = nullptr)
{
	return {"this build reads no OpenEXR files: rebuild with make EXR=1"};
}
#endif

// ---- From a file's pixels to the sky's texels ----

// Where a picture lies in the whole sky.
struct SkyPlacement {
	Size sky;
	int full_width; // of the whole sky, in the file's pixels
	int left, top;  // the offset of a partial panorama, in the file's pixels
	int shrink = 1; // this many of the file's pixels span one texel, where the whole sphere would be too large
};

static Size upright_size(const PictureHeader &header)
{
	return header.transposed ? Size{header.size.height, header.size.width} : header.size;
}

// The picture may have been resized since its panorama tags were written.
static SkyPlacement place_panorama(PictureHeader &header, int max_side)
{
	constexpr int MAX_SHRINK = 16;
	const Panorama &panorama = header.panorama;
	const Size upright = upright_size(header);
	if (panorama.width == 0)
		return {upright, upright.width};
	const double scale = upright.width / panorama.width;
	if (std::abs(scale * panorama.height - upright.height) > 1 + 0.01 * upright.height) {
		header.notices.emplace_back("its panorama tags are for another shape, and are not used");
		return {upright, upright.width};
	}
	const Size whole = {round_to_int(scale * panorama.full_width),
	                    std::max(round_to_int(scale * panorama.full_height), 1)};
	const int shrink = std::min(divide_up(whole.width, std::min(MAX_SKY_WIDTH, max_side)), MAX_SHRINK);
	// The size is rounded down, since a texel that is only partly covered would be a dark seam.
	return {.sky = {whole.width / shrink, std::max(whole.height / shrink, 1)},
	        .full_width = whole.width,
	        .left = round_to_int(scale * std::fmod(panorama.left, panorama.full_width)),
	        .top = round_to_int(scale * panorama.top),
	        .shrink = shrink};
}

// Returns the highest value. A colour outside Rec. 709's gamut is clipped, and what is not finite becomes 0.
static float convert_to_rec709(std::span<float> rgb, const ColorSpace &space)
{
	for (size_t at = 0; space.to_rec709 && at < rgb.size(); at += 3)
		std::ranges::copy(glms_mat3_mulv(*space.to_rec709, {{rgb[at], rgb[at + 1], rgb[at + 2]}}).raw, &rgb[at]);
	float peak = 0;
	for (float &value : rgb) {
		value = value > 0 && value < INFINITY ? value : 0;
		peak = std::max(peak, value);
	}
	return peak;
}

// Adds each pixel to the texel that it falls in. A partial panorama may cross the seam.
static std::vector<float> place_pixels(std::vector<float> rgb, const PictureHeader &header,
                                       const SkyPlacement &placement)
{
	const auto [sky, full_width, left, top, shrink] = placement;
	const bool is_upright = !header.transposed && !header.flip_x && !header.flip_y;
	if (is_upright && sky == header.size && shrink == 1 && left == 0 && top == 0)
		return rgb;
	const Size upright = upright_size(header);
	std::vector<float> texels(3 * area(sky));
	for (int index = 0; index < header.size.width * header.size.height; index++) {
		int x = index % header.size.width, y = index / header.size.width;
		if (header.transposed)
			std::swap(x, y);
		x = wrap_index(left + (header.flip_x ? upright.width - 1 - x : x), full_width);
		y = top + (header.flip_y ? upright.height - 1 - y : y);
		if (x / shrink >= sky.width || y < 0 || y / shrink >= sky.height)
			continue;
		const int texel = y / shrink * sky.width + x / shrink;
		for (int primary = 0; primary < 3; primary++)
			texels[3 * texel + primary] += rgb[3 * index + primary] / static_cast<float>(shrink * shrink);
	}
	return texels;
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
	const std::span<float> rgb = image.storage;
	const std::span<std::byte> texels = std::as_writable_bytes(rgb).first(SKY_TEXEL_BYTES * area(image.size));
	for (size_t index = 0; index < area(image.size); index++) {
		const float *color = &rgb[3 * index];
		const uint16_t texel[] = {to_half(color[0] * gain), to_half(color[1] * gain), to_half(color[2] * gain),
		                          to_half(1)};
		memcpy(&texels[SKY_TEXEL_BYTES * index], texel, sizeof texel);
	}
	image.texels = texels;
}

// ---- Reading a sky ----

enum class Reading { CHECK_ONLY, WHOLE };

static bool is_radiance_hdr(std::string_view file)
{
	std::string_view start = file.substr(0, 1 << 16);
	PictureHeader header = {};
	return start.starts_with("#?") || start.find("FORMAT=32-bit_rle_") != std::string_view::npos ||
	       !read_radiance_header(start, header);
}

static Error check_sky_size(Size stored, Size sky, int max_side)
{
	const Size size = area(stored) > area(sky) ? stored : sky;
	const int side = std::max(sky.width, sky.height);
	if (side > MAX_SKY_WIDTH || area(size) > MAX_SKY_TEXELS)
		return {format("%dx%d is too large for a sky: the limit is %dx%d", size.width, size.height, MAX_SKY_WIDTH,
		               MAX_SKY_TEXELS / MAX_SKY_WIDTH)};
	if (side > max_side)
		return {format("%dx%d is too large for this device: its limit is %d a side", sky.width, sky.height, max_side)};
	return {};
}

// The contents tell the format, since downloads are often misnamed.
static Error read_picture_sky(const std::string &path, int max_side, Reading reading, SkyImage &image, Strings &notices)
{
	std::error_code failed;
	const uintmax_t length = std::filesystem::file_size(Path(path), failed); // refuses a pipe, which could block
	if (failed)
		return {failed == std::errc::not_supported ? "not a regular file" : failed.message()};
	if (length == 0)
		return {"the file is empty"};
	std::string file;
	if (Error error = read_file_start(path, 4, file))
		return error;
	const bool is_photo = file.starts_with("\x89PNG") || file.starts_with("\xff\xd8"), is_exr = file == "v/1\1";
	if (!is_exr) // OpenEXR reads the file itself
		if (Error error = read_file(path, INT_MAX, file))
			return error;
	if (slice_bytes(file, 4, 4) == "ftyp")
		return {"HEIC and AVIF pictures cannot be read: save it as JPEG"};
	if (!is_photo && !is_exr && !is_radiance_hdr(file))
		return {"not a Radiance .hdr, PNG, JPEG or OpenEXR picture, nor a star catalogue named .csv, .tsv or .txt"};

	PictureHeader header = {};
	std::string_view scanlines = file;
	if (Error error = is_photo ? read_photo_header(file, header)
	                  : is_exr ? read_exr(path, header)
	                           : read_radiance_header(scanlines, header))
		return error;
	const SkyPlacement placement = place_panorama(header, max_side);
	if (Error error = check_sky_size(header.size, placement.sky, max_side); error || reading == Reading::CHECK_ONLY)
		return error;
	std::vector<float> rgb;
	rgb.reserve(3 * area(header.size));
	if (Error error = is_photo ? read_photo_pixels(std::move(file), header, rgb)
	                  : is_exr ? read_exr(path, header, &rgb)
	                           : read_radiance_pixels(scanlines, header.size, rgb))
		return error;

	const float peak = convert_to_rec709(rgb, header.color);
	image = {placement.sky, place_pixels(std::move(rgb), header, placement)};
	pack_half_texels(image, peak);
	notices = header.notices;
	constexpr double SHAPE_TOLERANCE = 0.1;
	if (const auto [width, height] = image.size; std::abs(width / (2.0 * height) - 1) > SHAPE_TOLERANCE)
		notices.push_back(
		    format("at %dx%d it is far from the 2:1 of a whole sky, and is stretched to fit", width, height));
	return {};
}

// A catalogue's sky is a tree of stars over a black picture.
static Error read_sky(const std::string &path, int max_side, Reading reading, SkyImage &image, Strings &notices)
try {
	// An empty or missing file goes to the picture reader, which names the cause.
	const bool is_catalogue =
	    is_one_of(extension_of(path), "csv tsv txt ecsv ipac tbl tab dat psv") && file_stamp(path).size > 0;
	if (!is_catalogue && path != BUILT_IN_STARS)
		return with_context(path, read_picture_sky(path, max_side, reading, image, notices));
	image = {{2, 1}, std::vector<float>(6)};
	pack_half_texels(image, 0);
	if (path == BUILT_IN_STARS) {
		image.stars = built_in_stars();
		return {};
	}
	std::string text;
	if (Error error = read_file(path, INT_MAX, text))
		return error;
	std::vector<Star> stars;
	if (Error error = read_catalogue(text, path, stars, notices); error || reading == Reading::CHECK_ONLY)
		return error;
	image.stars = std::make_shared<StarTree>(build_star_tree(stars));
	return {};
} catch (const std::bad_alloc &) {
	return with_context(path, {"out of memory"});
} catch (const std::exception &failure) {
	return with_context(path, {failure.what()});
}

Error check_sky(const Path &path)
{
	SkyImage image = {};
	Strings notices;
	return read_sky(path.string(), MAX_SKY_WIDTH, Reading::CHECK_ONLY, image, notices);
}

// Nothing ever waits for this thread to end, since a decoder cannot be stopped halfway. It owns all that it touches.
static void run_sky_job(const std::shared_ptr<SkyJob> &job, const std::string &path, int max_side)
{
	// An abandoned job may still be decoding beside the newest one. Each can hold gigabytes, so a third must wait.
	constexpr int MAX_RUNNING = 2;
	static std::atomic<int> running;
	while (running++ >= MAX_RUNNING) {
		running--;
		if (job.use_count() == 1) // it is abandoned
			return;
		std::this_thread::sleep_for(std::chrono::milliseconds(5));
	}
	Strings notices;
	job->error = read_sky(path, max_side, Reading::WHOLE, job->image, notices);
	job->image.notice = notices.empty() ? "" : path + ": " + join(notices, "; ");
	job->done = true;
	job->done.notify_all();
	running--;
}

std::shared_ptr<SkyJob> start_sky_job(const std::string &path, int max_side)
{
	std::shared_ptr<SkyJob> job = std::make_shared<SkyJob>();
	std::thread(run_sky_job, job, path, max_side).detach();
	return job;
}
