// The scene view: the world without lensing, drawn by the rasteriser. Its passes are
//
//   raster_backdrop  fills the picture with the sky
//   raster_sort      sorts the spheres from back to front, unless they are meshes
//   raster_spheres   draws them as ray-traced impostors or as icosphere meshes, with a marker for the hole
//   raster_grid      draws the ground grid
#include "render_passes.h"

constexpr int QUAD_VERTICES = 6, ICOSAHEDRON_VERTICES = 20 * 3;

void sort_spheres(const Buffer &spheres, int count, vec3s eye, const Buffer &order)
{
	gpu_dispatch({"raster_sort"}, {{SPHERES_BUFFER, spheres}, {ORDER_BUFFER, order}}, {1, 1},
	             SortArgs{eye.x, eye.y, eye.z, count});
}

void render_raster(Raster &raster, const GpuScene &gpu_scene, const Radiance &radiance, const Camera &camera)
{
	const FrameUniforms &per_frame = gpu_scene.key.uniforms.per_frame;
	const int variant = gpu_scene.key.variant & ~(WITH_HOLE | WITH_TRANSLUCENCY | GAS_BITS); // all rays are straight
	const int markers = gpu_scene.key.variant & WITH_HOLE ? 1 : 0;
	const int count = static_cast<int>(gpu_scene.spheres.size()) + markers;
	const bool meshes = per_frame.mesh || per_frame.wireframe;
	const int vertices = meshes ? ICOSAHEDRON_VERTICES << 2 * per_frame.subdivision : QUAD_VERTICES;
	gpu_ensure(raster.depth, {.size = radiance.color.size, .format = Format::DEPTH});
	gpu_ensure(raster.order, (MAX_SPHERES + 1) * sizeof(SortEntry));
	const Bindings bindings = merge_bindings(scene_bindings(gpu_scene), {{ORDER_BUFFER, raster.order}});

	time_pass("backdrop");
	gpu_dispatch_pixels({"raster_backdrop", variant & (WITH_STARS | WITH_SKY_FADE | WITH_SKY_BLUR | WITH_MOTION)},
	                    merge_bindings(bindings, {{RESULT_IMAGE, radiance.color}, {MOTION_IMAGE, radiance.motion}}),
	                    radiance.color.size);

	time_pass("raster");
	if (!meshes)
		sort_spheres(gpu_scene.sphere_buffer, count, camera_position(camera), raster.order);
	RenderTargets targets = {.colors = {radiance.color, radiance.motion}, .depth = raster.depth, .clear_depth = true};
	if (count > 0)
		gpu_draw(targets, {"raster_spheres", variant, meshes}, bindings, vertices, count);
	targets.clear_depth = count == 0;
	if (per_frame.grid)
		gpu_draw(targets, {"raster_grid", variant & WITH_MOTION}, bindings, QUAD_VERTICES, 1);
}
