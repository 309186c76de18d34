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
	       (std::ranges::count(scene.spheres, 0, &Sphere::kelvin) < sphere_count(scene)) * WITH_POINT_LIGHTS |
	       (has_disk(settings) && settings.turbulence > 0 && settings.inspect != INSPECT_RAYS) * WITH_TRANSLUCENCY |
	       needs_motion(settings) * WITH_MOTION | (settings.sky_blur > 0) * WITH_BLUR |
	       (settings.inspect >= INSPECT_ALBEDO && settings.inspect <= INSPECT_SPECULAR) * WITH_INSPECT |
	       only_geometry * ONLY_GEOMETRY | settings.flow * WITH_FLOW | settings.spot * WITH_SPOT;
}

static void store_boxes(Array &boxes, const std::vector<BvhNode> &nodes)
{
	if (nodes.empty())
		return gpu_release(boxes);
	gpu_ensure(boxes, nodes.size() * sizeof(BvhNode) / sizeof(float4));
	gpu_write(boxes, std::as_bytes(std::span(nodes)));
}

static int camera_bits(const Camera &camera)
{
	return (camera.frame != COMOVING) * WITH_BOOST | camera.in_rain_frame * INGOING |
	       (camera.projection != PROJECTION_PINHOLE) * PANORAMIC;
}

// Of a ray, over one at the default quality that has only the disk to meet.
static double ray_cost(const Scene &scene)
{
	constexpr double WITH_GAS = 20;
	return std::pow(10, (scene.settings.quality - 6) / SERIES_ORDER) *
	       (1 + std::sqrt(sphere_count(scene)) / 2 + WITH_GAS * has_gas(scene.settings));
}

void update_gpu_scene(GpuScene &gpu_scene, const Scene &scene, const RenderRequest &request)
{
	gpu_expect_cost(ray_cost(scene));
	CacheKey next = gpu_scene.state;
	next.world = describe_world(scene, request);
	next.world.light.sky_gains = sky_gains(gpu_scene.sky, scene.settings);
	const Size shown = gpu_scene.sky.shown.radiance.size, fading = gpu_scene.sky.fading.radiance.size;
	next.world.light.sky_sizes = make_float4(shown.width, shown.height, fading.width, fading.height);
	next.world.light.star_levels = starry(gpu_scene.sky).star_levels;
	next.variant = variant_for(scene, next.world.light.sky_gains) | camera_bits(camera_for(request, request.camera));
	next.sky_version = gpu_scene.sky.version;

	bool same_metric = next.world.hole.spin == gpu_scene.state.world.hole.spin &&
	                   !((next.variant ^ gpu_scene.state.variant) & WITH_HOLE);
	bool same_spheres = gpu_scene.spheres == scene.spheres;
	if (!same_spheres) {
		gpu_scene.spheres = scene.spheres;
		store_boxes(gpu_scene.bvh_nodes, build_bvh(scene.spheres));
	}
	if (!gpu_scene.staged_spheres.id || !same_metric || !same_spheres) {
		gpu_store(gpu_scene.staged_spheres, describe_spheres(scene));
		next.spheres_version++;
	}
	if (next.world != gpu_scene.state.world)
		gpu_store(gpu_scene.uniforms, next.world);
	gpu_scene.state = next;
}

CacheKey geodesic_key(const CacheKey &state)
{
	return {{state.world.view, state.world.hole, state.world.bvh},
	        state.variant & (GEOMETRY_BITS | CAMERA_BITS | WITH_TRANSLUCENCY),
	        state.spheres_version};
}

CacheKey gas_key(const CacheKey &state)
{
	CacheKey read = geodesic_key(state);
	read.world.gas = state.world.gas;
	read.variant |= state.variant & GAS_BITS;
	return read;
}

CacheKey lighting_key(const CacheKey &state)
{
	CacheKey seen = state;
	seen.world.view = {};
	seen.world.gas = {};
	seen.world.per_frame = {};
	seen.variant &= GEOMETRY_BITS;
	return seen;
}

Bindings scene_bindings(const GpuScene &gpu_scene)
{
	const Sky &sky = gpu_scene.sky;
	return {{UNIFORM_BLOCK, gpu_scene.uniforms},
	        {SPHERES_BUFFER, gpu_scene.staged_spheres},
	        {LIGHT_PROBES_BUFFER, gpu_scene.light_probes},
	        {SKY_TEXTURE, sky.shown.radiance},
	        {FADING_SKY_TEXTURE, sky.fading.radiance},
	        {ATLAS_TEXTURE, finished_atlas(sky.shown)},
	        {FADING_ATLAS_TEXTURE, finished_atlas(sky.fading)},
	        {BRDF_TEXTURE, gpu_scene.brdf},
	        {BLACKBODY_ARRAY, gpu_scene.blackbodies},
	        {NOISE_TEXTURE, gpu_scene.noise},
	        {STAR_NODES_TEXTURE, starry(sky).star_nodes},
	        {STAR_CELLS_TEXTURE, starry(sky).star_cells},
	        {BVH_ARRAY, gpu_scene.bvh_nodes}};
}

static void make_tables(GpuScene &gpu_scene)
{
	bool hole = gpu_scene.state.variant & WITH_HOLE;
	const std::pair wanted = {gpu_scene.state.world.hole.temperature, gpu_scene.state.world.light.glow};
	const bool shifts = gpu_scene.state.variant & (WITH_HOLE | WITH_BOOST);
	const bool is_new = shifts && gpu_ensure(gpu_scene.blackbodies, 2 * size_t{BLACKBODY_ENTRIES});
	if (shifts && (std::exchange(gpu_scene.tabled, wanted) != wanted || is_new))
		gpu_write(gpu_scene.blackbodies,
		          std::as_bytes(std::span<const float4>(heat_table(wanted.first, wanted.second))));
	if (hole && gpu_ensure(gpu_scene.noise, {{NOISE_SIDE, NOISE_SIDE}, Format::RGBA16F, Wrap::TILE, true}))
		for (Texture noise = gpu_scene.noise; noise.level < level_count(noise); noise.level++)
			gpu_dispatch_pixels({"disk_noise"}, {{RESULT_IMAGE, noise}}, level_size(noise.size, noise.level));
	if (!gpu_scene.spheres.empty() && gpu_ensure(gpu_scene.brdf, {.size = {BRDF_SIDE, BRDF_SIDE}}))
		gpu_dispatch_pixels({"sphere_brdf"}, {{RESULT_IMAGE, gpu_scene.brdf}}, gpu_scene.brdf.size,
		                    CountArgs{BRDF_SAMPLES});
}

static void trace_light_probes(GpuScene &gpu_scene)
{
	CacheKey seen = lighting_key(gpu_scene.state);
	if (std::exchange(gpu_scene.lit, seen) == seen)
		return;
	time_pass("probes");
	int count = static_cast<int>(gpu_scene.spheres.size());
	gpu_ensure(gpu_scene.light_probes, sizeof(float4) * HARMONICS * count);
	gpu_ensure(gpu_scene.next_light_probes, gpu_scene.light_probes.size);
	CountArgs rays = {std::clamp(PROBE_RAYS / count, FEWEST_PROBE_RAYS, MOST_PROBE_RAYS)};
	Shader shader = {"sphere_light_probe",
	                 (gpu_scene.state.variant & (GEOMETRY_BITS | WITH_FADE | WITH_LIGHT_PROBES | WITH_POINT_LIGHTS)) |
	                     NO_DELAY};

	gpu_write(gpu_scene.light_probes,
	          std::vector<std::byte>(gpu_scene.light_probes.size)); // at first, only the sky lights the others
	for (int bounce = 0; bounce < 2; bounce++) {
		gpu_dispatch(shader, merge_bindings(scene_bindings(gpu_scene), {{RESULT_BUFFER, gpu_scene.next_light_probes}}),
		             {count, 1}, rays);
		std::swap(gpu_scene.light_probes, gpu_scene.next_light_probes);
	}
}

void prepare_lighting(GpuScene &gpu_scene)
{
	make_tables(gpu_scene);
	if (gpu_scene.state.variant & WITH_LIGHT_PROBES)
		trace_light_probes(gpu_scene);
}

void release_gpu_scene(GpuScene &gpu_scene)
{
	release_sky(gpu_scene.sky);
	gpu_release_all(gpu_scene.uniforms, gpu_scene.staged_spheres, gpu_scene.bvh_nodes, gpu_scene.light_probes,
	                gpu_scene.next_light_probes, gpu_scene.blackbodies, gpu_scene.noise, gpu_scene.brdf);
}
