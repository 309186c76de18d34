#include "stage.h"

#include "blackbody.h"
#include "bvh.h"
#include "shaders/lighting.h"
#include "timing.h"

#include <algorithm>

constexpr int BRDF_SAMPLES = 512;
constexpr int FEWEST_PROBE_RAYS = 128, MOST_PROBE_RAYS = 8192;

SkyRequest sky_request(const Scene &scene)
{
	return {scene.settings.env,
	        (!scene.spheres.empty() && !shows_no_light(scene.settings)) || scene.settings.sky_blur > 0};
}

static float4 sky_gains(const Sky &sky, const Settings &settings)
{
	double shown = settings.sky_gain * sky.fade, fading = settings.sky_gain - shown;
	auto has_stars = [](const SkyTextures &image) { return image.name == split(SKY_NAMES)[SKY_STARS]; };
	return make_float4(shown * sky.shown.scale, fading * sky.fading.scale,
	                   shown * has_stars(sky.shown) + fading * has_stars(sky.fading), settings.sky);
}

static int variant_for(const Scene &scene, float4 gains)
{
	const Settings &settings = scene.settings;
	bool spheres = !scene.spheres.empty();
	// A real GPU skips these two for nothing, and then a new sky does not have to wait for a new shader.
	int sky_bits =
	    gpu_info().software ? (gains.y > 0) * WITH_FADE | (gains.z > 0) * WITH_STARS : WITH_FADE | WITH_STARS;
	return sky_bits | settings.hole * WITH_HOLE | spheres * WITH_SPHERES |
	       (spheres && settings.probes && !shows_no_light(settings)) * WITH_PROBES |
	       needs_motion(settings) * WITH_MOTION | (settings.sky_blur > 0) * WITH_BLUR |
	       (settings.inspect >= INSPECT_ALBEDO && settings.inspect <= INSPECT_SPECULAR) * WITH_INSPECT |
	       (settings.inspect == INSPECT_RAYS || settings.inspect == INSPECT_CELLS) * ONLY_GEOMETRY;
}

static void store_bvh(Texture &texture, const std::vector<BvhNode> &nodes)
{
	if (nodes.empty())
		return gpu_release(texture);
	gpu_fit(texture, {.size = {sizeof(BvhNode) / sizeof(float4), static_cast<int>(nodes.size())}});
	gpu_write(texture, std::as_bytes(std::span(nodes)));
}

void set_stage(Stage &stage, const Scene &scene, const Shot &shot)
{
	StageState next = stage.state;
	next.world = {describe_view(scene.settings, shot), describe_hole(scene), describe_light(scene.settings),
	              describe_moment(scene.settings, shot)};
	next.world.light.sky_gains = sky_gains(stage.sky, scene.settings);
	next.variant = variant_for(scene, next.world.light.sky_gains);
	next.sky_version = stage.sky.version;

	bool same_metric =
	    next.world.hole.spin == stage.state.world.hole.spin && !((next.variant ^ stage.state.variant) & WITH_HOLE);
	bool same_spheres = stage.spheres == scene.spheres;
	if (!same_spheres) {
		stage.spheres = scene.spheres;
		store_bvh(stage.bvh, build_bvh(scene.spheres));
	}
	if (!stage.balls.id || !same_metric || !same_spheres) {
		gpu_store(stage.balls, describe_balls(scene));
		next.spheres_version++;
	}
	if (next.world != stage.state.world)
		gpu_store(stage.uniforms, next.world);
	stage.state = next;
}

StageState rays_of(const StageState &state)
{
	return {{state.world.view, state.world.hole}, state.variant & GEOMETRY_BITS, state.spheres_version};
}

Bindings stage_bindings(const Stage &stage)
{
	const Sky &sky = stage.sky;
	return {.uniforms = stage.uniforms,
	        .buffers = {stage.balls, stage.probes},
	        .textures = {sky.shown.radiance, sky.fading.radiance, finished_atlas(sky.shown), finished_atlas(sky.fading),
	                     stage.brdf, stage.blackbody, stage.noise, stage.bvh}};
}

static void make_tables(Stage &stage)
{
	bool hole = stage.state.variant & WITH_HOLE;
	if (hole && gpu_fit(stage.blackbody, {.size = {BLACKBODY_ENTRIES, 1}}))
		gpu_write(stage.blackbody, std::as_bytes(std::span(blackbody_table())));
	if (hole && gpu_fit(stage.noise, {{NOISE_SIDE, NOISE_SIDE}, Format::R32F, Wrap::TILE, true}))
		for (int level = 0; level < level_count(stage.noise); level++)
			gpu_dispatch_pixels({"noise"}, {.images = {{{stage.noise, level}}}}, level_size(stage.noise.size, level));
	if (!stage.spheres.empty() && gpu_fit(stage.brdf, {.size = {BRDF_SIDE, BRDF_SIDE}}))
		gpu_dispatch_pixels({"brdf"}, {.images = {{{stage.brdf}}}, .args = {BRDF_SAMPLES}}, stage.brdf.size);
}

static void trace_probes(Stage &stage)
{
	StageState seen = stage.state;
	seen.world.view = {};
	seen.world.moment = {};
	seen.variant &= GEOMETRY_BITS;
	if (std::exchange(stage.probed, seen) == seen)
		return;
	time_pass("probes");
	int count = static_cast<int>(stage.spheres.size());
	gpu_fit(stage.probes, sizeof(float4) * PROBE_TERMS * count);
	gpu_fit(stage.next_probes, stage.probes.size);
	Bindings bindings = stage_bindings(stage);
	bindings.args = {std::clamp(PROBE_RAYS / count, FEWEST_PROBE_RAYS, MOST_PROBE_RAYS)};
	Shader shader = {"probe", (stage.state.variant & (GEOMETRY_BITS | WITH_FADE | WITH_PROBES)) | NO_DELAY};

	gpu_write(stage.probes, std::vector<std::byte>(stage.probes.size)); // at first, only the sky lights the others
	for (int bounce = 0; bounce < 2; bounce++) {
		bindings.buffers[1] = stage.probes;
		bindings.buffers[2] = stage.next_probes;
		gpu_dispatch(shader, bindings, {count, 1});
		std::swap(stage.probes, stage.next_probes);
	}
}

void light_stage(Stage &stage)
{
	make_tables(stage);
	if (stage.state.variant & WITH_PROBES)
		trace_probes(stage);
}

void release_stage(Stage &stage)
{
	release_sky(stage.sky);
	gpu_release_all(stage.uniforms, stage.balls, stage.bvh, stage.probes, stage.next_probes, stage.blackbody,
	                stage.noise, stage.brdf);
}
