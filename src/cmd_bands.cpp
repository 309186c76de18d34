// A picture that is too large for the device goes to its file in bands of rows.
#include "cmd.h"

constexpr int PREVIEW_ROWS = 1440; // far finer than the finest bloom

static RenderRequest band_of(RenderRequest request, Rows rows)
{
	request.top = rows.first;
	request.full_height = request.size.height;
	request.size.height = rows.count;
	return request;
}

static Interval range_over_bands(RenderRequest request, int rows, const Render &render_part)
{
	Interval whole = {INFINITY, -INFINITY};
	for (int top = 0; top < request.size.height; top += rows) {
		request.measured_rows = {0, std::min(rows, request.size.height - top)};
		Interval range = render_part(band_of(request, {top, std::min(rows, request.size.height - top)})).range;
		whole = {std::min(whole.low, range.low), std::max(whole.high, range.high)};
	}
	return whole;
}

// The effects that reach far come from a small picture of the whole. For the others, the bands overlap.
void write_picture(Writer &writer, const Scene &scene, RenderRequest request, const OutputFile &destination,
                   const Render &render_part)
{
	const auto [width, height] = request.size;
	const int rows = band_rows(scene.settings, request), margin = band_margin(scene.settings, request);
	if (rows >= height)
		return write_texture(writer, render_part(request).texture, destination, scene);
	if (request.to_srgb && request.channel == CHANNEL_COLOR) {
		RenderRequest preview = request;
		double scale = std::min(1.0 * PREVIEW_ROWS / std::max(height, width / 4), 1.0);
		preview.size = {std::max(round_to_int(scale * width), 1), std::max(round_to_int(scale * height), 1)};
		render_part(preview);
	} else if (request.to_srgb) {
		request.range = range_over_bands(request, rows, render_part);
	}
	begin_picture(writer, destination, scene, request.size);
	for (int top = 0; top < height; top += rows) {
		int first = std::max(top - margin, 0), end = std::min(top + rows + margin, height);
		Texture band = render_part(band_of(request, {first, end - first})).texture;
		add_rows(writer, band, {top - first, top + rows < height ? rows : band.size.height - (top - first)});
		gpu_wait(gpu_submit());
	}
	end_picture(writer);
}
