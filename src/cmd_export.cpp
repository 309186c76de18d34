// The export key: every channel, as a picture and as floats, with the scene that reproduces them.
#include "cmd_session.h"

constexpr int RAYS_A_STEP = 1 << 22, SOFTWARE_RAYS_A_STEP = 1 << 18;

Error start_export(Export &job, const Scene &scene, Renderer &with_lut_of)
{
	job.scene = scene;
	Settings &settings = job.scene.settings;
	settings.workspace = WORKSPACE_SIMULATION; // so that -o gives the same files from the saved scene
	settings.overlay = OVERLAY_AUTO;
	Error error = settings.export_channels ? check_fits(settings, {settings.size.width, 1}, settings.export_channels)
	                                       : Error{"no channel is chosen"};
	if (error || (error = use_lut(with_lut_of, settings.lut)) || (error = claim_new_folder(EXPORT_FOLDER, job.folder)))
		return error;
	mark_unfinished(job.folder, true);
	job.renderer = make_renderer(&with_lut_of);
	for (int channel = 0; channel < CHANNEL_COUNT; channel++)
		for (int format : {FORMAT_PNG, settings.export_format})
			if (settings.export_channels >> channel & 1)
				job.files.push_back({numbered_path(job.folder / ("isco." + split(FORMAT_NAMES)[format]), channel, -1),
				                     format, channel});
	job.file_count = job.files.size();
	return write_file(job.folder / "isco.scene", scene_text(job.scene));
}

// Data comes some rows at a time; colour a sample at a time, after its sky.
static bool ready_to_write(Export &job, Shot shot, bool may_wait)
{
	if (shot.channel == CHANNEL_COLOR && !asset_status(*job.renderer, job.scene).ready) {
		job.writer.error = step_sky(*job.renderer, job.scene, may_wait);
		return false;
	}
	fade_sky(*job.renderer, INFINITY);
	if (band_rows(job.scene.settings, shot) < shot.size.height)
		return true;
	int rays = gpu_info().software ? SOFTWARE_RAYS_A_STEP : RAYS_A_STEP;
	shot.undeveloped = true;
	shot.most_samples = 1;
	shot.most_rows = divide_up(rays / shot.size.width, GROUP_HEIGHT) * GROUP_HEIGHT;
	return render(*job.renderer, job.scene, shot).done == 1;
}

bool step_export(Export &job, bool may_wait)
{
	poll_writer(job.writer);
	if (job.writer.error || job.files.empty())
		return may_wait || job.writer.pending.empty();
	const Destination &file = job.files[0];
	Shot shot = file_shot(job.scene.settings, file.channel, file.format, job.scene.settings.export_channels);
	if ((may_wait || has_room(job.writer)) && ready_to_write(job, shot, may_wait)) {
		write_picture(job.writer, job.scene, shot, file,
		              [&](const Shot &part) { return render(*job.renderer, job.scene, part); });
		job.files.pop_front();
	}
	gpu_submit();
	return false;
}

Error finish_export(Export &job)
{
	if (job.renderer)
		release_renderer(*job.renderer);
	return keep_if_whole(job.folder, finish_writer(job.writer));
}

Error keep_if_whole(const Path &path, const Error &error)
{
	if (std::error_code failed; error && !path.empty())
		std::filesystem::remove_all(path, failed);
	mark_unfinished(path, false);
	return error;
}
