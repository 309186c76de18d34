// How large a picture fits in the device's memory, and how a larger one is cut into bands for tiled rendering.
#include "render_passes.h"

constexpr int ROW_MULTIPLE = 16; // a band starts on such a row, so that its tiles lie where the whole picture's would

// Counts the textures that are the size of the picture, and the copy that is on its way to a file.
static double bytes_per_pixel(const Settings &settings, int channels)
{
	constexpr double FLOAT = 4, RGBA8 = 4, RGBA16F = 8, RGBA32F = 16;
	double bytes = 3 * FLOAT; // the RGB copy for the file
	if (channels & ~COLOR_BIT)
		bytes += FLOAT + RGBA8; // one channel's values and its colour map; others are traced with it only if they fit
	if (channels & TELESCOPE_CHANNEL_BITS)
		bytes += 4 * FLOAT; // the other Stokes parameters, and the beam's first pass
	if (!(channels & COLOR_BIT))
		return bytes;
	bytes += RGBA32F + RGBA32F / 3 + 2 * RGBA8; // the radiance, the bloom pyramid, the picture and the screen
	if (needs_motion(settings))
		bytes += RGBA16F + 2 * RGBA32F; // the motion vectors, and the effects' ping-pong targets
	if (settings.fx & FX_FXAA)
		bytes += RGBA16F;
	if (settings.subframes > 1)
		bytes += RGBA32F;
	if (settings.depth == DEPTH_16)
		bytes += RGBA32F;
	if (has_gas(settings))
		bytes += 2 * RGBA16F + RGBA32F; // the gas's emission, and the picture with that added
	return bytes;
}

// Counts what is not in proportion to the picture's area. Until the sky is loaded, it is taken to be a built-in one.
static double overhead_bytes(Size size, int channels)
{
	constexpr double BUILT_IN_SKY = 23e6, STARS_AND_TABLES = 10e6, TELESCOPE_PATCHES = 20e6;
	double bytes = channels & TELESCOPE_CHANNEL_BITS ? TELESCOPE_PATCHES : 0;
	if (channels & COLOR_BIT)
		bytes += std::max(static_cast<double>(gpu_mipmapped_bytes()), BUILT_IN_SKY) + STARS_AND_TABLES +
		         static_cast<double>(lens_bytes(size));
	return bytes;
}

// The most pixels that the device can hold at once, of a picture of that size.
static double max_pixels(const Settings &settings, Size size, int channels)
{
	constexpr double USABLE_FRACTION = 0.9; // the driver and the desktop need the rest
	const GpuInfo &device = gpu_info();
	const double free_bytes = USABLE_FRACTION * static_cast<double>(device.memory) - overhead_bytes(size, channels);
	const int widest_texel = texel_bytes(channels & COLOR_BIT ? Format::RGBA32F : Format::R32F);
	// Even with no memory left a few rows are tried, since a driver can fall back on the system's memory.
	return std::min(std::max(free_bytes / bytes_per_pixel(settings, channels), 1.0 * ROW_MULTIPLE * MAX_SIDE),
	                static_cast<double>(device.max_allocation) / widest_texel);
}

Error check_fits(const Settings &settings, Size size, int channels)
{
	constexpr double PADDING_ALLOWANCE = 0.995; // drivers pad rows
	const GpuInfo &device = gpu_info();
	const double scale = std::min(std::sqrt(max_pixels(settings, size, channels) / size.width / size.height),
	                              1.0 * device.max_side / std::max(size.width, size.height));
	if (scale >= 1)
		return {};
	const int width = std::max(static_cast<int>(PADDING_ALLOWANCE * scale * size.width), 1);
	const int height = std::max(static_cast<int>(PADDING_ALLOWANCE * scale * size.height), 1);
	return {format("%s cannot hold a %dx%d picture with these settings; the largest of that shape is %dx%d",
	               device.device.c_str(), size.width, size.height, width, height)};
}

static int round_up_rows(double rows)
{
	return divide_up(round_to_int(rows), ROW_MULTIPLE) * ROW_MULTIPLE;
}

// How far the effects read from a pixel, in pixels.
static double effects_reach(const Settings &settings, const RenderRequest &request)
{
	constexpr double FILTER_PIXELS = 4, FXAA_PIXELS = 32;
	double percent = 0; // of the picture's height
	if (settings.fx & FX_DOF)
		percent += 2 * NEAR_BLUR_LIMIT * settings.dof_aperture;
	if (settings.fx & FX_MOTION_BLUR && request.previous != request.camera)
		percent += MAX_BLUR_LENGTH;
	if (settings.fx & FX_ABERRATION)
		percent += settings.aberration_amount;
	return percent * request.size.height / 100 + (settings.fx & FX_FXAA ? FXAA_PIXELS : 0) + FILTER_PIXELS;
}

int band_margin(const Settings &settings, const RenderRequest &request)
{
	const bool is_color = request.channel == CHANNEL_COLOR;
	double pixels = 0;
	if (is_color ? has_gas(settings) : is_telescope_channel(request.channel))
		pixels += std::min<double>(BEAM_REACH * beam_in_pixels(settings, request), MAX_SIDE);
	if (is_color && has_gas(settings))
		pixels += 1; // the gas is refined where neighbouring pixels differ
	if (is_color && request.to_srgb)
		pixels += effects_reach(settings, request);
	return round_up_rows(pixels);
}

// A band takes half of what would fit, since the previous band's textures last until the GPU has finished with them.
int band_rows(const Settings &settings, const RenderRequest &request)
{
	const int channels = request.other_channels | 1 << request.channel;
	double rows = settings.band > 0 ? settings.band : request.size.height;
	if (check_fits(settings, request.size, channels)) { // an error, so the whole picture does not fit
		const double fitting_rows = max_pixels(settings, request.size, channels) / request.size.width;
		rows = std::min(rows, fitting_rows / 2 - 2 * band_margin(settings, request));
	}
	return round_up_rows(std::max(rows, 1.0));
}
