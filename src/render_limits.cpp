// How much of a picture the device can hold at once.
#include "render_passes.h"

constexpr int ROW_MULTIPLE = 16; // so that a band's cells lie where the whole picture's would

// On the device, with one copy on its way to a file.
static double bytes_per_pixel(const Settings &settings, int channels)
{
	constexpr double COLOR = 16 + 16.0 / 3 + 4 + 4, WITH_DEPTH = 8 + 2 * 16, WITH_FXAA = 8, ANOTHER = 16, DATA = 4 + 4,
	                 COPIES = 3 * 4;
	double color = COLOR + needs_motion(settings) * WITH_DEPTH + (settings.fx & FX_FXAA ? WITH_FXAA : 0) +
	               ((settings.subframes > 1) + (settings.depth == DEPTH_16) + 2 * has_gas(settings)) * ANOTHER;
	return COPIES + (channels & COLOR_BIT ? color : 0) + (channels & ~COLOR_BIT ? DATA : 0);
}

static double most_pixels(const Settings &settings, int channels)
{
	constexpr double USABLE = 0.85; // of the memory, leaving room for the sky, the lattice and everyone else
	const GpuInfo &device = gpu_info();
	int widest_texel = texel_bytes(channels & COLOR_BIT ? Format::RGBA32F : Format::R32F);
	return std::min(static_cast<double>(device.max_allocation) / widest_texel,
	                USABLE * static_cast<double>(device.memory) / bytes_per_pixel(settings, channels));
}

Error check_fits(const Settings &settings, Size size, int channels)
{
	const GpuInfo &device = gpu_info();
	double scale = std::min(std::sqrt(most_pixels(settings, channels) / size.width / size.height),
	                        1.0 * device.max_side / std::max(size.width, size.height));
	if (scale >= 1)
		return {};
	auto side = [&](int length) {
		return std::max(round_to_int(std::floor(0.995 * scale * length)), 1);
	}; // drivers pad rows
	return {format("%s cannot hold a %dx%d picture with these settings; the largest of that shape is %dx%d",
	               device.device.c_str(), size.width, size.height, side(size.width), side(size.height))};
}

int band_margin(const Settings &settings, const RenderRequest &request)
{
	constexpr double FXAA_PIXELS = 32;
	const bool is_color = request.channel == CHANNEL_COLOR;
	double pixels = (is_color && has_gas(settings)) || request.channel == CHANNEL_FLUX
	                    ? std::min<double>(BEAM_REACH * beam_in_pixels(settings, request) + is_color, MAX_SIDE)
	                    : 0;
	auto with = [&](int effect, double reach) { return settings.fx & effect ? reach : 0; };
	double percent = with(FX_DOF, 2 * NEAR_BLUR_LIMIT * settings.dof_aperture) +
	                 with(FX_MOTION_BLUR, request.previous != request.camera ? LONGEST_SMEAR : 0) +
	                 with(FX_ABERRATION, settings.aberration_amount);
	if (request.to_srgb && is_color)
		pixels += percent * request.size.height / 100 + with(FX_FXAA, FXAA_PIXELS) + 4;
	return divide_up(round_to_int(pixels), ROW_MULTIPLE) * ROW_MULTIPLE;
}

// Well within what would fit, since the finished rows wait in memory too.
int band_rows(const Settings &settings, const RenderRequest &request)
{
	int channels = request.other_channels | 1 << request.channel;
	double rows = settings.band > 0 ? settings.band : request.size.height;
	if (check_fits(settings, request.size, channels))
		rows = std::min(rows,
		                most_pixels(settings, channels) / request.size.width / 2 - 2 * band_margin(settings, request));
	return divide_up(std::max(round_to_int(rows), 1), ROW_MULTIPLE) * ROW_MULTIPLE;
}
