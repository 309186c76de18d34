// The thread that reads skies. It hands each one over in bands of rows, through one mapped upload buffer.
#include "image_codecs.h"

// Puts the peak just under 2^14, which leaves the most precision for the dim parts and some room for sums.
static float scale_for(float peak)
{
	constexpr int PEAK_EXPONENT = 14, LEAST_EXPONENT = -100;
	int exponent = 0;
	std::frexp(peak, &exponent);
	return std::ldexp(1.0f, std::max(exponent - PEAK_EXPONENT, LEAST_EXPONENT));
}

// False if the request went stale first.
static bool wait_for_buffer(SkyLoader &loader, int request)
{
	std::unique_lock lock(loader.guard);
	loader.changed.wait(lock, [&] { return loader.request != request || (!loader.band && !loader.buffer_in_use); });
	return loader.request == request;
}

static void hand_over(SkyLoader &loader, int request, const SkyBand &band)
{
	std::scoped_lock lock(loader.guard);
	if (loader.request != request)
		return;
	loader.band = band;
	if (band.error || band.first_row + band.row_count == band.size.height)
		loader.path.clear();
	loader.changed.notify_all();
}

static void load(SkyLoader &loader, int request, const std::string &path)
{
	auto stale = [&] {
		std::scoped_lock lock(loader.guard);
		return loader.request != request;
	};
	int buffer_texels = static_cast<int>(std::min(loader.buffer.size(), SKY_BAND_BYTES) / HALF_TEXEL_BYTES);
	SkyImage image = {};
	if (Error error = read_sky(path, std::min(loader.max_side, buffer_texels), stale, image))
		return hand_over(loader, request, {.error = error});
	SkyBand band = {.size = image.size, .scale = scale_for(image.peak), .remark = image.remark, .stars = image.stars};
	for (; band.first_row < image.size.height && wait_for_buffer(loader, request); band.first_row += band.row_count) {
		band.row_count = std::min(buffer_texels / image.size.width, image.size.height - band.first_row);
		to_half_texels(sky_rows(image, band.first_row, band.row_count), 1 / band.scale, loader.buffer);
		hand_over(loader, request, band);
	}
}

static void serve(SkyLoader &loader)
{
	for (;;) {
		std::unique_lock lock(loader.guard);
		loader.changed.wait(lock, [&] { return loader.quitting || !loader.path.empty(); });
		if (loader.quitting)
			return;
		int request = loader.request;
		std::string path = loader.path;
		lock.unlock();
		load(loader, request, path);
	}
}

void loader_start(SkyLoader &loader, std::span<std::byte> buffer, int max_side)
{
	loader.buffer = buffer;
	loader.max_side = max_side;
	loader.buffer_in_use = loader.quitting = false;
	loader.thread = std::thread(serve, std::ref(loader));
}

void loader_stop(SkyLoader &loader)
{
	if (!loader.thread.joinable())
		return;
	{
		std::scoped_lock lock(loader.guard);
		loader.quitting = true;
	}
	loader_request(loader, "");
	loader.thread.join();
}

void loader_request(SkyLoader &loader, const std::string &path)
{
	std::scoped_lock lock(loader.guard);
	loader.path = path;
	loader.request++;
	loader.band.reset();
	loader.changed.notify_all();
}

std::optional<SkyBand> loader_take(SkyLoader &loader, bool wait)
{
	std::unique_lock lock(loader.guard);
	if (wait)
		loader.changed.wait(lock, [&] { return loader.band || loader.path.empty() || loader.buffer_in_use; });
	std::optional<SkyBand> band = std::exchange(loader.band, std::nullopt);
	if (band && !band->error)
		loader.buffer_in_use = true;
	return band;
}

void loader_give_back(SkyLoader &loader)
{
	std::scoped_lock lock(loader.guard);
	loader.buffer_in_use = false;
	loader.changed.notify_all();
}
