// The scene view: the same world with straight rays, rasterised.
#include "render_passes.h"

constexpr int QUAD_VERTICES = 6, ICOSAHEDRON_VERTICES = 20 * 3;

void sort_spheres(const Buffer &spheres, int count, vec3s eye, const Buffer &order)
{
	gpu_dispatch({"raster_sort"}, {{SPHERES_BUFFER, spheres}, {ORDER_BUFFER, order}}, {1, 1},
	             SortArgs{eye.x, eye.y, eye.z, count});
}

void render_raster(Raster &raster, const Stage &stage, const Radiance &radiance, const Camera &camera)
{
	const Moment &moment = stage.state.world.moment;
	int variant = stage.state.variant & ~(WITH_HOLE | WITH_VEIL | GAS_BITS); // reflected rays are straight too
	int count = static_cast<int>(stage.spheres.size()) + (stage.state.variant & WITH_HOLE ? 1 : 0);
	bool meshes = moment.mesh || moment.wireframe;
	gpu_fit(raster.depth, {.size = radiance.color.size, .format = Format::DEPTH});
	gpu_fit(raster.order, (MAX_SPHERES + 1) * sizeof(Ranked));
	Inputs inputs = with(stage_inputs(stage), {{ORDER_BUFFER, raster.order}});

	time_pass("backdrop");
	gpu_dispatch_pixels({"raster_backdrop", variant & (WITH_STARS | WITH_FADE | WITH_BLUR | WITH_MOTION)},
	                    with(inputs, {{RESULT_IMAGE, radiance.color}, {MOTION_IMAGE, radiance.motion}}),
	                    radiance.color.size);

	time_pass("raster");
	if (!meshes)
		sort_spheres(stage.staged_spheres, count, camera_position(camera), raster.order);
	gpu_begin_pass({.colors = {radiance.color, radiance.motion}, .depth = raster.depth});
	if (count > 0 && meshes)
		gpu_draw({"raster_mesh", variant}, inputs, ICOSAHEDRON_VERTICES << 2 * moment.subdivision, count);
	else if (count > 0)
		gpu_draw({"raster_billboard", variant}, inputs, QUAD_VERTICES, count);
	if (moment.grid)
		gpu_draw({"raster_grid", variant & WITH_MOTION}, inputs, QUAD_VERTICES, 1);
	gpu_end_pass();
}

void release_raster(Raster &raster)
{
	gpu_release_all(raster.depth, raster.order);
}
