#include "export.h"

#include "scene_file.h"

#include <algorithm>
#include <cmath>

constexpr int LEAST_LABEL_PIXELS = 11, LABELS_DOWN = 40;
constexpr int RAYS_A_STEP = 1 << 22, SOFTWARE_RAYS_A_STEP = 1 << 18;

static int label_pixels(Size size)
{
	return std::max(std::min(size.height, size.width) / LABELS_DOWN, LEAST_LABEL_PIXELS);
}

Size without_colorbar(Size whole)
{
	Size size = whole;
	while (size.height > 1 && size.height + colorbar_height(label_pixels(size)) > whole.height)
		size.height--;
	return size;
}

// The bar goes in a strip below the picture, so that it hides no data.
static void add_colorbar(Renderer &renderer, Canvas &canvas, int channel)
{
	Size size = renderer.values.size;
	int font_pixels = label_pixels(size), strip = colorbar_height(font_pixels);
	size.height = std::min(size.height + strip, gpu_info().max_side);
	gpu_fit(renderer.picture, {.size = size, .format = Format::RGBA8});
	colorize(renderer.values, channel, renderer.range, renderer.picture);
	Box box = {0, size.height - strip, size.width, strip};
	begin_canvas(canvas, size, font_pixels);
	draw_box(canvas, box, PANEL_COLOR | 0xff);
	draw_colorbar(canvas, box, channel, renderer.range);
	paint_canvas(canvas, renderer.picture);
}

const Texture &render_for_file(Renderer &renderer, Canvas &canvas, const Scene &scene, const Shot &shot, int channel,
                               int format)
{
	if (holds_floats(format) && channel == CHANNEL_COLOR) {
		render_radiance(renderer, scene, shot, shot.samples);
		return renderer.targets.color;
	}
	if (holds_floats(format)) {
		render_values(renderer, scene, shot, channel);
		return renderer.values;
	}
	render_frame(renderer, scene, shot, channel, shot.samples);
	if (channel != CHANNEL_COLOR && scene.settings.colorbar)
		add_colorbar(renderer, canvas, channel);
	return renderer.picture;
}

Path numbered_path(const Path &path, int channel, int frame)
{
	std::string name = path.stem();
	if (channel >= 0)
		name += "_" + channel_name(channel);
	if (frame >= 0)
		name += format("_%04d", frame);
	return path.parent_path() / (name + path.extension().string());
}

Error start_export(Export &job, const Scene &scene)
{
	const Settings &settings = scene.settings;
	Error error = settings.export_channels ? check_fits(settings, settings.size, settings.export_channels)
	                                       : Error{"no channel is chosen"};
	if (error || (error = use_lut(job.renderer.post, settings.lut)) ||
	    (error = claim_new_folder(EXPORT_FOLDER, job.folder)))
		return error;
	job.scene = scene;
	for (int channel = 0; channel < CHANNEL_COUNT; channel++)
		for (int format : {FORMAT_PNG, settings.export_format})
			if (settings.export_channels >> channel & 1)
				job.files.push_back({numbered_path(job.folder / ("isco." + split(FORMAT_NAMES)[format]), channel, -1),
				                     format, channel});
	job.file_count = job.files.size();
	return save_scene(scene, job.folder / "isco.scene");
}

// Data comes some rows at a time; colour a sample at a time, after its sky.
static bool ready_to_write(Export &job, const Shot &shot, bool may_wait)
{
	int rays = gpu_info().software ? SOFTWARE_RAYS_A_STEP : RAYS_A_STEP;
	if (int channel = job.files[0].channel; channel != CHANNEL_COLOR)
		return render_values(job.renderer, job.scene, shot, channel,
		                     divide_up(rays / shot.size.width, GROUP_HEIGHT) * GROUP_HEIGHT);
	if (!sky_ready(job.renderer.stage.sky, sky_request(job.scene))) {
		job.writer.error = step_sky(job.renderer.stage.sky, sky_request(job.scene), may_wait);
		return false;
	}
	fade_sky(job.renderer.stage.sky, INFINITY);
	return render_radiance(job.renderer, job.scene, shot, 1);
}

bool step_export(Export &job, bool may_wait)
{
	poll_writer(job.writer);
	if (job.writer.error || job.files.empty())
		return may_wait || job.writer.parcels.empty();
	Shot shot = still_shot(job.scene.settings);
	if ((may_wait || has_room(job.writer)) && ready_to_write(job, shot, may_wait)) {
		const Destination &file = job.files[0];
		write_texture(job.writer, render_for_file(job.renderer, job.canvas, job.scene, shot, file.channel, file.format),
		              file, job.scene);
		job.files.pop_front();
	}
	gpu_submit();
	return false;
}

Error finish_export(Export &job)
{
	release_renderer(job.renderer);
	release_canvas(job.canvas);
	return finish_writer(job.writer);
}
