#include "raster.h"

#include "timing.h"

constexpr int QUAD_VERTICES = 6, ICOSAHEDRON_VERTICES = 20 * 3;

void sort_balls(const Buffer &balls, int count, vec3s eye, const Buffer &order)
{
	gpu_dispatch({"sort"}, {.buffers = {balls, {}, order}, .args = {count}, .amounts = {eye.x, eye.y, eye.z}}, {1, 1});
}

void render_raster(Raster &raster, const Stage &stage, const Targets &targets, const Settings &settings)
{
	int variant = stage.state.variant, count = static_cast<int>(stage.spheres.size()) + settings.hole;
	bool meshes = settings.mesh || settings.wireframe;
	gpu_fit(raster.depth, {.size = targets.color.size, .format = Format::DEPTH});
	gpu_fit(raster.order, (MAX_SPHERES + 1) * sizeof(Ranked));

	time_pass("backdrop");
	Bindings bindings = stage_bindings(stage);
	bindings.images = {{{targets.color}, {targets.motion}}};
	gpu_dispatch_pixels({"backdrop", variant & (WITH_STARS | WITH_FADE | WITH_BLUR | WITH_MOTION)}, bindings,
	                    targets.color.size);

	time_pass("raster");
	if (!meshes)
		sort_balls(stage.balls, count, camera_position(camera_in(settings)), raster.order);
	int side = 1 << settings.subdivision;
	bindings.images = {};
	bindings.buffers[2] = raster.order;
	bindings.args = {side, settings.wireframe};
	gpu_begin_pass({.colors = {targets.color, targets.motion}, .depth = raster.depth});
	if (count > 0 && meshes)
		gpu_draw({"mesh", variant}, bindings, ICOSAHEDRON_VERTICES * side * side, count);
	else if (count > 0)
		gpu_draw({"billboard", variant}, bindings, QUAD_VERTICES, count);
	if (settings.grid)
		gpu_draw({"grid", variant & WITH_MOTION}, bindings, QUAD_VERTICES);
	gpu_end_pass();
}

void release_raster(Raster &raster)
{
	gpu_release_all(raster.depth, raster.order);
}
