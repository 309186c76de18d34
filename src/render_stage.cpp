// The scene on the GPU: what the lens and raster passes both read.
#include "render_passes.h"

constexpr int BRDF_SAMPLES = 512;
constexpr int FEWEST_PROBE_RAYS = 128, MOST_PROBE_RAYS = 8192;

// There are stars of only one sky at a time.
static const SkyTextures &starry(const Sky &sky)
{
	return sky.shown.star_levels ? sky.shown : sky.fading;
}

static float4 sky_gains(const Sky &sky, const Settings &settings)
{
	double shown = settings.sky_gain * sky.fade, fading = settings.sky_gain - shown;
	double stars = sky.shown.star_levels ? shown : sky.fading.star_levels ? fading : 0;
	return make_float4(shown * sky.shown.scale, fading * sky.fading.scale, stars, settings.sky);
}

static int variant_for(const Scene &scene, float4 gains)
{
	const Settings &settings = scene.settings;
	bool spheres = !scene.spheres.empty();
	// A real GPU skips these two for nothing, and then a new sky does not have to wait for a new shader.
	int sky_bits =
	    gpu_info().software ? (gains.y > 0) * WITH_FADE | (gains.z > 0) * WITH_STARS : WITH_FADE | WITH_STARS;
	bool lit = spheres && settings.probes && !shows_no_light(settings);
	bool only_geometry = settings.inspect == INSPECT_RAYS || settings.inspect == INSPECT_CELLS;
	return sky_bits | settings.hole * WITH_HOLE | spheres * WITH_SPHERES | lit * WITH_LIGHT_PROBES |
	       (lit && std::ranges::any_of(scene.spheres, is_polished)) * WITH_MIRRORS |
	       (std::ranges::count(scene.spheres, 0, &Sphere::kelvin) < sphere_count(scene)) * WITH_LAMPS |
	       (has_disk(settings) && settings.turbulence > 0 && settings.inspect != INSPECT_RAYS) * WITH_VEIL |
	       needs_motion(settings) * WITH_MOTION | (settings.sky_blur > 0) * WITH_BLUR |
	       (settings.inspect >= INSPECT_ALBEDO && settings.inspect <= INSPECT_SPECULAR) * WITH_INSPECT |
	       only_geometry * ONLY_GEOMETRY | settings.flow * WITH_FLOW | settings.spot * WITH_SPOT;
}

static void store_boxes(Array &boxes, const std::vector<SphereBox> &nodes)
{
	if (nodes.empty())
		return gpu_release(boxes);
	gpu_fit(boxes, nodes.size() * sizeof(SphereBox) / sizeof(float4));
	gpu_write(boxes, std::as_bytes(std::span(nodes)));
}

static int camera_bits(const Camera &camera)
{
	return (camera.frame != COMOVING) * WITH_BOOST | camera.falls * INGOING |
	       (camera.projection != PROJECTION_PINHOLE) * PANORAMIC;
}

// Of a ray, over one at the default quality that has only the disk to meet.
static double ray_cost(const Scene &scene)
{
	constexpr double WITH_GAS = 20;
	return std::pow(10, (scene.settings.quality - 6) / SERIES_ORDER) *
	       (1 + std::sqrt(sphere_count(scene)) / 2 + WITH_GAS * has_gas(scene.settings));
}

void set_stage(Stage &stage, const Scene &scene, const Shot &shot)
{
	gpu_expect_cost(ray_cost(scene));
	StageState next = stage.state;
	next.world = describe_world(scene, shot);
	next.world.light.sky_gains = sky_gains(stage.sky, scene.settings);
	const Size shown = stage.sky.shown.radiance.size, fading = stage.sky.fading.radiance.size;
	next.world.light.sky_sizes = make_float4(shown.width, shown.height, fading.width, fading.height);
	next.world.light.star_levels = starry(stage.sky).star_levels;
	next.variant = variant_for(scene, next.world.light.sky_gains) | camera_bits(camera_for(shot, shot.camera));
	next.sky_version = stage.sky.version;

	bool same_metric =
	    next.world.hole.spin == stage.state.world.hole.spin && !((next.variant ^ stage.state.variant) & WITH_HOLE);
	bool same_spheres = stage.spheres == scene.spheres;
	if (!same_spheres) {
		stage.spheres = scene.spheres;
		store_boxes(stage.sphere_boxes, build_sphere_tree(scene.spheres));
	}
	if (!stage.staged_spheres.id || !same_metric || !same_spheres) {
		gpu_store(stage.staged_spheres, describe_spheres(scene));
		next.spheres_version++;
	}
	if (next.world != stage.state.world)
		gpu_store(stage.uniforms, next.world);
	stage.state = next;
}

StageState rays_of(const StageState &state)
{
	return {{state.world.view, state.world.hole, state.world.sphere_tree},
	        state.variant & (GEOMETRY_BITS | CAMERA_BITS | WITH_VEIL),
	        state.spheres_version};
}

StageState gas_of(const StageState &state)
{
	StageState read = rays_of(state);
	read.world.gas = state.world.gas;
	read.variant |= state.variant & GAS_BITS;
	return read;
}

StageState light_of(const StageState &state)
{
	StageState seen = state;
	seen.world.view = {};
	seen.world.gas = {};
	seen.world.moment = {};
	seen.variant &= GEOMETRY_BITS;
	return seen;
}

Inputs stage_inputs(const Stage &stage)
{
	const Sky &sky = stage.sky;
	return {{UNIFORM_BLOCK, stage.uniforms},
	        {SPHERES_BUFFER, stage.staged_spheres},
	        {LIGHT_PROBES_BUFFER, stage.light_probes},
	        {SKY_TEXTURE, sky.shown.radiance},
	        {FADING_SKY_TEXTURE, sky.fading.radiance},
	        {ATLAS_TEXTURE, finished_atlas(sky.shown)},
	        {FADING_ATLAS_TEXTURE, finished_atlas(sky.fading)},
	        {BRDF_TEXTURE, stage.brdf},
	        {BLACKBODY_ARRAY, stage.blackbodies},
	        {NOISE_TEXTURE, stage.noise},
	        {STAR_NODES_TEXTURE, starry(sky).star_nodes},
	        {STAR_CELLS_TEXTURE, starry(sky).star_cells},
	        {SPHERE_BOXES_ARRAY, stage.sphere_boxes}};
}

static void make_tables(Stage &stage)
{
	bool hole = stage.state.variant & WITH_HOLE;
	const std::pair wanted = {stage.state.world.hole.temperature, stage.state.world.light.glow};
	const bool shifts = stage.state.variant & (WITH_HOLE | WITH_BOOST);
	const bool is_new = shifts && gpu_fit(stage.blackbodies, 2 * size_t{BLACKBODY_ENTRIES});
	if (shifts && (std::exchange(stage.tabled, wanted) != wanted || is_new))
		gpu_write(stage.blackbodies, std::as_bytes(std::span<const float4>(heat_table(wanted.first, wanted.second))));
	if (hole && gpu_fit(stage.noise, {{NOISE_SIDE, NOISE_SIDE}, Format::RGBA16F, Wrap::TILE, true}))
		for (Texture noise = stage.noise; noise.level < level_count(noise); noise.level++)
			gpu_dispatch_pixels({"disk_noise"}, {{RESULT_IMAGE, noise}}, level_size(noise.size, noise.level));
	if (!stage.spheres.empty() && gpu_fit(stage.brdf, {.size = {BRDF_SIDE, BRDF_SIDE}}))
		gpu_dispatch_pixels({"sphere_brdf"}, {{RESULT_IMAGE, stage.brdf}}, stage.brdf.size, CountArgs{BRDF_SAMPLES});
}

static void trace_light_probes(Stage &stage)
{
	StageState seen = light_of(stage.state);
	if (std::exchange(stage.lit, seen) == seen)
		return;
	time_pass("probes");
	int count = static_cast<int>(stage.spheres.size());
	gpu_fit(stage.light_probes, sizeof(float4) * HARMONICS * count);
	gpu_fit(stage.next_light_probes, stage.light_probes.size);
	CountArgs rays = {std::clamp(PROBE_RAYS / count, FEWEST_PROBE_RAYS, MOST_PROBE_RAYS)};
	Shader shader = {"sphere_light_probe",
	                 (stage.state.variant & (GEOMETRY_BITS | WITH_FADE | WITH_LIGHT_PROBES | WITH_LAMPS)) | NO_DELAY};

	gpu_write(stage.light_probes,
	          std::vector<std::byte>(stage.light_probes.size)); // at first, only the sky lights the others
	for (int bounce = 0; bounce < 2; bounce++) {
		gpu_dispatch(shader, with(stage_inputs(stage), {{RESULT_BUFFER, stage.next_light_probes}}), {count, 1}, rays);
		std::swap(stage.light_probes, stage.next_light_probes);
	}
}

void light_stage(Stage &stage)
{
	make_tables(stage);
	if (stage.state.variant & WITH_LIGHT_PROBES)
		trace_light_probes(stage);
}

void release_stage(Stage &stage)
{
	release_sky(stage.sky);
	gpu_release_all(stage.uniforms, stage.staged_spheres, stage.sphere_boxes, stage.light_probes,
	                stage.next_light_probes, stage.blackbodies, stage.noise, stage.brdf);
}
