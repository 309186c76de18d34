// The selected sphere's three axes, as they lie on the screen.
#include "ui_parts.h"

constexpr double HANDLE_HEIGHTS = 0.14; // its length, seen square on

std::optional<Handle> gizmo_handle(const Scene &scene, int sphere, int axis, Size screen)
{
	RenderRequest request = camera_request(scene.settings, active_camera(scene.settings));
	if (sphere < 0 || !request.rasterised)
		return {};
	const Camera camera = still_pinhole(request.camera);
	vec3s center = center_of(scene.spheres[sphere]);
	Handle handle = {.length = HANDLE_HEIGHTS * screen.height * pixel_size(camera, screen) *
	                           glms_vec3_distance(center, camera_position(camera))};
	vec3s tip = glms_vec3_add(center, scaled(make_vec3(axis == 0, axis == 1, axis == 2), handle.length));
	if (!project(camera, screen, center, handle.from) || !project(camera, screen, tip, handle.to) ||
	    glms_vec2_distance(handle.from, handle.to) < 2)
		return {};
	return handle;
}

double along_handle(const Handle &handle, vec2s point)
{
	vec2s span = glms_vec2_sub(handle.to, handle.from);
	return glms_vec2_dot(glms_vec2_sub(point, handle.from), span) / glms_vec2_norm2(span);
}
