// Whole light paths, for the editor's diagram and for --rays.
#include "render_passes.h"

std::vector<LightPath> light_paths(Renderer &renderer, const Scene &scene, Size size, const std::vector<vec2s> &points)
{
	if (points.empty())
		return {};
	RenderRequest request = camera_request(scene.settings, ActiveCamera::SIMULATION);
	request.size = size;
	request.channel = CHANNEL_HIT;
	request.to_horizon = true;
	update_gpu_scene(renderer.gpu_scene, scene, request);
	const int count = static_cast<int>(points.size());
	const double farthest =
	    2 * std::max({request.camera.distance, scene.settings.distance, disk_outer_edge(scene.settings)});
	Buffer asked = {};
	gpu_store(asked, points);
	time_pass("paths");
	const std::vector<float4> answers =
	    gpu_read_back<float4>(points.size() * (PATH_POINTS + 1), [&](const Buffer &answer) {
		    gpu_dispatch(
		        {"data_paths", (renderer.gpu_scene.state.variant & (GEOMETRY_BITS | CAMERA_BITS)) | EXACT_DELAY},
		        merge_bindings(scene_bindings(renderer.gpu_scene), {{POINTS_BUFFER, asked}, {RESULT_BUFFER, answer}}),
		        {divide_up(count, PATH_THREADS), 1}, PathArgs{count, to_float(farthest)});
	    });
	gpu_release(asked);
	std::vector<LightPath> paths;
	for (auto head = answers.begin(); head != answers.end(); head += PATH_POINTS + 1)
		paths.push_back({round_to_int(head->y), {head + 1, head + 1 + round_to_int(head->x)}});
	return paths;
}
