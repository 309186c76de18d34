// Whole light paths, for the editor's diagram and for --rays.
#include "render_passes.h"

std::vector<LightPath> light_paths(Renderer &renderer, const Scene &scene, Size size, const std::vector<vec2s> &points)
{
	if (points.empty())
		return {};
	Shot shot = shot_from(scene.settings, Rig::SIMULATION);
	shot.size = size;
	shot.channel = CHANNEL_HIT;
	shot.to_horizon = true;
	set_stage(renderer.stage, scene, shot);
	const int count = static_cast<int>(points.size());
	const double farthest = 2 * std::max({shot.camera.distance, scene.settings.distance, scene.settings.outer});
	Buffer asked = {};
	gpu_store(asked, points);
	time_pass("paths");
	const std::vector<float4> answers = gpu_query<float4>(points.size() * (PATH_POINTS + 1), [&](const Buffer &answer) {
		gpu_dispatch({"data_paths", (renderer.stage.state.variant & (GEOMETRY_BITS | CAMERA_BITS)) | EXACT_DELAY},
		             with(stage_inputs(renderer.stage), {{POINTS_BUFFER, asked}, {RESULT_BUFFER, answer}}),
		             {divide_up(count, PATH_THREADS), 1}, PathArgs{count, single(farthest)});
	});
	gpu_release(asked);
	std::vector<LightPath> paths;
	for (auto head = answers.begin(); head != answers.end(); head += PATH_POINTS + 1)
		paths.push_back({nearest_int(head->y), {head + 1, head + 1 + nearest_int(head->x)}});
	return paths;
}
