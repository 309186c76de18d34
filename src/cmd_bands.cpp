// A picture that is too large for the device goes to its file in bands of rows.
#include "cmd.h"

constexpr int PREVIEW_ROWS = 1440; // far finer than the finest bloom

static Shot band_of(Shot shot, Rows rows)
{
	shot.top = rows.first;
	shot.whole_height = shot.size.height;
	shot.size.height = rows.count;
	return shot;
}

static Interval range_over_bands(Shot shot, int rows, const Render &render_part)
{
	Interval whole = {INFINITY, -INFINITY};
	shot.only_range = true;
	for (int top = 0; top < shot.size.height; top += rows) {
		Interval range = render_part(band_of(shot, {top, std::min(rows, shot.size.height - top)})).range;
		whole = {std::min(whole.low, range.low), std::max(whole.high, range.high)};
	}
	return whole;
}

// The effects that reach far come from a small picture of the whole. For the others, the bands overlap.
void write_picture(Writer &writer, const Scene &scene, Shot shot, const Destination &destination,
                   const Render &render_part)
{
	const auto [width, height] = shot.size;
	const int rows = band_rows(scene.settings, shot), margin = band_margin(scene.settings, shot);
	if (rows >= height)
		return write_texture(writer, render_part(shot).texture, destination, scene);
	if (shot.finished && shot.channel == CHANNEL_COLOR) {
		Shot preview = shot;
		double scale = std::min(1.0 * PREVIEW_ROWS / std::max(height, width / 4), 1.0);
		preview.size = {std::max(nearest_int(scale * width), 1), std::max(nearest_int(scale * height), 1)};
		render_part(preview);
	} else if (shot.finished) {
		shot.range = range_over_bands(shot, rows, render_part);
	}
	begin_picture(writer, destination, scene, shot.size);
	for (int top = 0; top < height; top += rows) {
		int first = std::max(top - margin, 0), end = std::min(top + rows + margin, height);
		Texture band = render_part(band_of(shot, {first, end - first})).texture;
		add_rows(writer, band, {top - first, top + rows < height ? rows : band.size.height - (top - first)});
		gpu_wait(gpu_submit());
	}
	end_picture(writer);
}
