// The export keys: every channel as a picture and as floats, or the film's frames, with the scene that reproduces them.
#include "cmd_session.h"

constexpr int RAYS_A_STEP = 1 << 22, SOFTWARE_RAYS_A_STEP = 1 << 18;

static Error start_job(Export &job, const Scene &scene, int channels, Renderer &with_lut_of)
{
	job.scene = scene;
	Settings &settings = job.scene.settings;
	settings.workspace = WORKSPACE_SIMULATION; // so that -o gives the same files from the saved scene
	settings.overlay = OVERLAY_AUTO;
	job.keyed = job.scene;
	job.film.channels = channels;
	Error error = channels ? check_fits(settings, {settings.size.width, 1}, channels) : Error{"no channel is chosen"};
	if (error || (error = use_lut(with_lut_of, settings.lut)) ||
	    (error = create_unique_folder(EXPORT_FOLDER, job.folder)))
		return error;
	mark_unfinished(job.folder, true);
	job.renderer = make_renderer(&with_lut_of);
	return write_file(job.folder / "isco.scene", scene_text(job.scene));
}

Error start_export(Export &job, const Scene &scene, Renderer &with_lut_of)
{
	const Settings &settings = scene.settings;
	Error error = start_job(job, scene, settings.export_channels, with_lut_of);
	for (int channel : channels_in(settings.export_channels))
		for (int format : {FORMAT_PNG, settings.export_format})
			job.files.push_back(
			    {numbered_path(job.folder / ("isco." + split(FORMAT_NAMES)[format]), channel, -1), format, channel});
	job.count = static_cast<int>(job.files.size());
	return error;
}

Error start_film(Export &job, Scene scene, Renderer &with_lut_of)
{
	scene.settings.time = film_start(scene);
	job.film = {.to_last_keyframe = true};
	Error error = count_frames(job.film, scene);
	if (error || (error = check_frames(job.film, scene)) || (error = start_job(job, scene, COLOR_BIT, with_lut_of)))
		return error;
	job.count = job.film.frames;
	return {};
}

// Data comes some rows at a time; colour a sample at a time, after its sky.
static bool ready_to_write(Export &job, RenderRequest request, bool may_wait)
{
	if (request.channel == CHANNEL_COLOR && !asset_status(*job.renderer, job.scene).ready) {
		job.writer.error = step_sky(*job.renderer, job.scene, may_wait);
		return false;
	}
	fade_sky(*job.renderer, INFINITY);
	if (band_rows(job.scene.settings, request) < request.size.height)
		return true;
	int rays = gpu_info().software ? SOFTWARE_RAYS_A_STEP : RAYS_A_STEP;
	request.skip_post_process = true;
	request.max_samples = 1;
	request.max_rows = divide_up(rays / request.size.width, GROUP_HEIGHT) * GROUP_HEIGHT;
	return render(*job.renderer, job.scene, request).done == 1;
}

static void step_file(Export &job, bool may_wait)
{
	Settings &settings = job.scene.settings;
	const bool is_film = job.film.frames > 0;
	const OutputFile file =
	    is_film ? OutputFile{numbered_path(job.folder / "isco.png", -1, job.done), FORMAT_PNG, CHANNEL_COLOR}
	            : job.files[job.done];
	if (is_film) {
		settings = settings_at(job.film, job.keyed, job.done);
		job.writer.error = use_lut(*job.renderer, settings.lut);
	}
	const RenderRequest request =
	    frame_request(job.film, job.keyed, settings, is_film ? job.done : 0, file.channel, file.format);
	if (job.writer.error || !ready_to_write(job, request, may_wait))
		return;
	write_picture(job.writer, job.scene, request, file, [&](RenderRequest part) {
		if (averages_moments(settings, part))
			expose({job.film, job.keyed, *job.renderer}, job.scene, part);
		return render(*job.renderer, job.scene, part);
	});
	if (++job.done == 1 && is_film) // its finished frames stay, whatever happens
		mark_unfinished(job.folder, false);
}

bool step_export(Export &job, bool may_wait)
{
	poll_writer(job.writer);
	if (job.writer.error || job.done >= job.count)
		return may_wait || job.writer.pending.empty();
	if (may_wait || has_room(job.writer))
		step_file(job, may_wait);
	gpu_submit();
	return false;
}

Error finish_export(Export &job)
{
	if (job.renderer)
		release_renderer(*job.renderer);
	Error error = finish_writer(job.writer);
	if (job.film.frames == 0)
		return keep_if_whole(job.folder, error);
	return job.done > 0
	           ? error
	           : keep_if_whole(job.folder, error ? error : Error{"the film was stopped before its first frame"});
}

Error keep_if_whole(const Path &path, const Error &error)
{
	if (std::error_code failed; error && !path.empty())
		std::filesystem::remove_all(path, failed);
	mark_unfinished(path, false);
	return error;
}
