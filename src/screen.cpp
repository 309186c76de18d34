#include "screen.h"

#include "overlay.h"
#include "timing.h"

#include <algorithm>
#include <cmath>

constexpr int LIVE_PROFILE_SIDE = 640, SOFTWARE_PROFILE_SIDE = 320;

static int shown_channel(const Settings &settings)
{
	return settings.workspace == WORKSPACE_EDITOR ? CHANNEL_COLOR : settings.show;
}

bool render_view(App &app, const Scene &scene, Shot shot, int most_samples)
{
	int channel = shown_channel(scene.settings);
	shot.selected = shows_overlay(app) ? app.editor.selected : -1;
	if (channel != CHANNEL_COLOR && app.probe)
		render_radiance(app.renderer, scene, shot, most_samples);
	render_frame(app.renderer, scene, shot, channel, most_samples);
	return app.renderer.samples_left == 0 || (channel != CHANNEL_COLOR && !app.probe);
}

static std::vector<Readout> read_probe(const Renderer &renderer, vec2s part, bool straight)
{
	const Texture &color = renderer.targets.color;
	auto pixel = [](double along, int side) { return std::min(nearest_int(std::floor(along * side)), side - 1); };
	int x = pixel(part.x, color.size.width), y = pixel(part.y, color.size.height);
	std::vector<float4> row = gpu_query<float4>(color.size.width, [&](const Buffer &to) {
		gpu_download(color, to, {y, 1});
	});
	return probe_readouts(pick(renderer.stage, make_vec2(x + 0.5, y + 0.5), straight), row[x]);
}

static const Profile &live_profile(App &app, Scene scene)
{
	scene.settings.time = 0;
	if (app.profile.flux.empty() || app.profiled != scene)
		app.profile = line_profile(app.renderer.stage, scene.settings,
		                           gpu_info().software ? SOFTWARE_PROFILE_SIDE : LIVE_PROFILE_SIDE);
	app.profiled = scene;
	return app.profile;
}

static Measurements measure(App &app, const Scene &scene)
{
	const Settings &settings = scene.settings;
	Measurements measured = {shown_channel(settings)};
	if (app.probe)
		measured.probe =
		    read_probe(app.renderer, *app.probe, measured.channel == CHANNEL_COLOR && shows_scene_view(settings));
	if (settings.plot && settings.workspace != WORKSPACE_EDITOR)
		measured.profile = &live_profile(app, scene);
	return measured;
}

const Texture &compose_screen(App &app, const Scene &scene)
{
	bool overlaid = shows_overlay(app), helping = overlaid && app.helping && !app.asking_to_quit;
	if (helping)
		lay_out_help(app.canvas, app.screen, font_pixels(app));
	else
		begin_canvas(app.canvas, app.screen, font_pixels(app));
	if (overlaid && !helping)
		lay_out_overlay(app, measure(app, scene));
	if (app.asking_to_quit)
		lay_out_question(app);

	time_pass("overlay");
	gpu_fit(app.screen_picture, {.size = app.screen, .format = Format::RGBA8});
	gpu_dispatch_pixels({"stretch"}, {.textures = {app.renderer.picture}, .images = {{{app.screen_picture}}}},
	                    app.screen);
	paint_canvas(app.canvas, app.screen_picture);
	return app.screen_picture;
}

void take_screenshot(App &app)
{
	need_gpu(app);
	Scene scene = visible_scene(app);
	Shot shot = still_shot(scene.settings);
	shot.size = app.screen = app.windowed ? app.screen : shot.size;
	Path path;
	Error error = check_fits(scene.settings, shot.size, 1 << CHANNEL_COLOR);
	if (!error && !app.windowed)
		error = load_assets(app.renderer, scene);
	if (complain(app, error ? error : claim_new_file(EXPORT_FOLDER, "screenshot-", "png", path))) {
		app.failed |= !app.windowed;
		return;
	}
	render_view(app, scene, shot, shot.samples);
	write_texture(app.screenshots, compose_screen(app, scene), {path, FORMAT_PNG, CHANNEL_COLOR}, scene);
}
