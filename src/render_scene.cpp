// The GPU scene: packs a Scene and a RenderRequest into the uniforms of shaders/scene_world.h, uploads the spheres and
// their BVH, and makes the look-up tables and light probes that shading needs. Cache keys tell each pass whether
// anything that it reads has changed.
#include "render_passes.h"

#include <bit>

constexpr int MAX_POINT_LIGHTS = 4;

bool needs_motion(const Settings &settings)
{
	return settings.fx & FX_NEEDING_MOTION || settings.inspect == INSPECT_COC || settings.inspect == INSPECT_VELOCITY;
}

static bool inspects_surface(int inspect)
{
	return inspect == INSPECT_ALBEDO || inspect == INSPECT_NORMAL || inspect == INSPECT_ROUGHNESS ||
	       inspect == INSPECT_METALLIC;
}

bool is_unlit_view(const Settings &settings)
{
	return inspects_surface(settings.inspect) || settings.inspect == INSPECT_RAYS || settings.inspect == INSPECT_CELLS;
}

static float4 to_float4(vec3s v, double w = 0)
{
	return {v.x, v.y, v.z, to_float(w)};
}

// ---- The camera

static Observer pack_observer(const Settings &settings, const Camera &camera)
{
	const Metric metric = metric_at(settings, camera.distance, camera.inclination);
	const double r = metric.r;
	const double lapse = camera.in_rain_frame ? 1 : std::sqrt(std::max(metric.sigma * metric.delta / metric.A, 0.0));
	const Basis local = facing_hole(camera);
	return {.e_r = to_float4(glms_vec3_negate(local.forward)),
	        .e_theta = to_float4(glms_vec3_negate(local.up)),
	        .e_phi = to_float4(local.right),
	        .distance = to_float(camera.distance),
	        .u = to_float(1 / r),
	        .sin_theta = to_float(metric.sin_theta),
	        .lapse = to_float(lapse),
	        .omega = to_float(metric.omega),
	        .root_A_over_sigma = to_float(std::sqrt(metric.A / metric.sigma)),
	        .root_sigma = to_float(std::sqrt(metric.sigma)),
	        .radial_rate = to_float(lapse * std::sqrt(metric.A) / (r * r)),
	        .infall_speed = to_float(camera.in_rain_frame ? metric.rain_speed : 0),
	        .ingoing_azimuth = to_float(camera.in_rain_frame ? rain_azimuth_offset(metric) : 0)};
}

// Lorentz-transforms a spatial direction of the moving camera into the frame of the observer beside it.
static float4 to_observer_frame(const Tetrad &frame, vec3s direction)
{
	double result[3];
	for (int axis = 0; axis < 3; axis++)
		result[axis] = direction.x * frame[0][axis] + direction.y * frame[1][axis] + direction.z * frame[2][axis];
	return make_float4(result[0], result[1], result[2]);
}

// A photon ring that is thinner than a pixel gets rays of its own. `pixel` is the pixel's size at the hole, in r_s.
static int photon_ring_rays(const Settings &settings, double pixel)
{
	constexpr int MIN_SAMPLES = 4;
	constexpr double RING_WIDTH = 0.004; // roughly, in r_s
	if (!settings.hole || settings.samples < MIN_SAMPLES || pixel < RING_WIDTH)
		return 0;
	return pixel < 4 * RING_WIDTH ? 4 : 8; // a density, as View::ring_rays defines it
}

static View pack_view(const Settings &settings, const RenderRequest &request)
{
	const Camera camera = camera_in_use(request, request.camera);
	const Tetrad &frame = camera.frame;
	const Basis aim = camera_aim(camera), axes = camera_axes(camera);
	const Size full = full_size(request);
	const double pixel = pixel_size(camera, full);
	return {.camera = pack_observer(settings, camera),
	        .local_axes = {to_observer_frame(frame, aim.right), to_observer_frame(frame, aim.up),
	                       to_observer_frame(frame, aim.forward)},
	        .velocity = make_float4(frame[TIME][0], frame[TIME][1], frame[TIME][2], frame[TIME][TIME]),
	        .axes = {to_float4(axes.right, camera.distance * aim.right.z),
	                 to_float4(axes.up, camera.distance * aim.up.z),
	                 to_float4(axes.forward, camera.distance * aim.forward.z)},
	        .width = to_float(request.size.width),
	        .height = to_float(request.size.height),
	        .center_row = to_float(full.height / 2.0 - request.top),
	        .full_height = to_float(full.height),
	        .pixel_angle = to_float(pixel),
	        .projection = camera.projection,
	        .samples = request.samples,
	        .interpolate = settings.interpolate,
	        .ring_rays = photon_ring_rays(settings, pixel * std::max(camera.distance, SHADOW_RADIUS))};
}

// ---- The hole, the disk and the spheres

static double distance_from_hole(const Sphere &sphere)
{
	return std::hypot(sphere.position[0], sphere.position[1], sphere.position[2]);
}

// Returns 1 / r, in units of 1 / M, for a radius of the disk in r_s. No ray reaches the -1 that stands for no disk.
static float disk_u(const Settings &settings, double radius)
{
	return to_float(has_disk(settings) ? 1 / (radius * M_PER_RS) : -1);
}

static Hole pack_hole(const Scene &scene, const RenderRequest &request)
{
	constexpr double TRANSLUCENT_FRACTION = 0.3; // of the disk's width, at full turbulence
	const Settings &settings = scene.settings;
	const double horizon = horizon_radius(settings.spin), near_horizon = 1.005 * horizon; // in M
	const double inner = disk_inner_edge(settings), outer = disk_outer_edge(settings);
	// Rays are followed inward as far as anything can be met, at this radius in M. The spot's glow reaches the horizon.
	double deepest = settings.spot || request.to_horizon ? 0 : INFINITY;
	for (const Sphere &sphere : scene.spheres)
		deepest = std::min(deepest, (distance_from_hole(sphere) - sphere.radius) * M_PER_RS);
	const DiskFlux flux = disk_flux(settings.spin);
	return {.flux_gaps = make_float4(flux.x0 - flux.root[0], flux.x0 - flux.root[1], flux.x0 - flux.root[2], flux.x0),
	        .flux_weights = make_float4(flux.weight[0], flux.weight[1], flux.weight[2], 1.5 * flux.spin),
	        .flux_scale = to_float(1 / peak_flux(flux)),
	        .u_isco = to_float(1 / (flux.x0 * flux.x0)),
	        .spin = to_float(settings.spin),
	        .u_horizon = to_float(1 / horizon),
	        .outer_horizon = to_float(horizon),
	        .inner_horizon = to_float(2 - horizon),
	        .u_capture = to_float(1 / std::max(std::min(deepest, innermost_photon_orbit(settings.spin)), near_horizon)),
	        .u_innermost = to_float(1 / std::max(std::min(deepest, inner * M_PER_RS), near_horizon)),
	        .u_outer = disk_u(settings, outer),
	        .u_inner = disk_u(settings, inner),
	        .u_opaque =
	            disk_u(settings, std::lerp(outer, inner, TRANSLUCENT_FRACTION * std::sqrt(settings.turbulence))),
	        .step_error = to_float(0.6 * std::pow(10, -settings.quality)),
	        .temperature = to_float(peak_temperature(settings))};
}

static Bvh pack_bvh(const Scene &scene)
{
	double farthest = 1;
	for (const Sphere &sphere : scene.spheres)
		farthest = std::max(farthest, (distance_from_hole(sphere) + sphere.radius) * M_PER_RS);
	// The 10% margin is for a ray that passes nearer between the ends of a chord than at them.
	return {.node_count = std::max(2 * sphere_count(scene) - 1, 0), .u_farthest = to_float(0.9 / farthest)};
}

// The first few stars light the other spheres directly. Any more shine only through the light probes.
static std::vector<int> point_lights(const Scene &scene)
{
	std::vector<int> lights;
	for (int index = 0; index < sphere_count(scene) && lights.size() < MAX_POINT_LIGHTS; index++)
		if (scene.spheres[index].kelvin > 0)
			lights.push_back(index);
	return lights;
}

static float shaded_roughness(const Sphere &sphere)
{
	return to_float(sphere.kelvin > 0 ? 1 : sphere.material.roughness);
}

static bool is_glass(const Sphere &sphere)
{
	return sphere.kelvin == 0 && sphere.material.ior > 1;
}

bool traces_secondary_rays(const Sphere &sphere)
{
	return shaded_roughness(sphere) < MAX_TRACED_ROUGHNESS || is_glass(sphere);
}

// The last entry is the black marker that stands for the hole in the scene view.
static std::vector<GpuSphere> pack_spheres(const Scene &scene)
{
	constexpr double STAR_RADIANCE = 2; // at WHITE_KELVIN; it goes as sqrt(T), up to ten times that temperature
	std::vector<GpuSphere> packed;
	for (const Sphere &sphere : scene.spheres) {
		const Material &material = sphere.material;
		const float4 hue = tabled_blackbody(sphere.kelvin);
		const double radiance = STAR_RADIANCE * std::sqrt(std::min(sphere.kelvin / WHITE_KELVIN, 10.0));
		packed.push_back(
		    {.shape = make_float4(sphere.position[0], sphere.position[1], sphere.position[2], sphere.radius),
		     .albedo = make_float4(material.red, material.green, material.blue, material.metallic),
		     .emission = make_float4(radiance * hue.x, radiance * hue.y, radiance * hue.z, sphere.kelvin),
		     .roughness = shaded_roughness(sphere),
		     .ior = to_float(is_glass(sphere) ? sphere.material.ior : 1)});
	}
	for (int light : point_lights(scene))
		packed[light].is_point_light = true;
	packed.push_back({.shape = make_float4(0, 0, 0, horizon_in_rs(scene.settings)), .ior = 1, .is_marker = true});
	return packed;
}

// ---- Light

// Only one sky's stars are drawn at a time: the new sky's, or else those of the sky that is fading out.
static const SkyTextures &sky_with_stars(const Sky &sky)
{
	return sky.shown.star_levels ? sky.shown : sky.fading;
}

static Light pack_light(const Scene &scene, const Sky &sky, const RenderRequest &request)
{
	constexpr double DISK_LUMINANCE = 0.6; // of its hottest ring, seen at rest, at a brightness of 1
	const Settings &settings = scene.settings;
	const SineCosine rotation = sin_cos(settings.sky_rotation), tilt = sin_cos(settings.sky_tilt);
	const double new_gain = settings.sky_gain * sky.fade, old_gain = settings.sky_gain - new_gain;
	const double old_star_gain = sky.fading.star_levels > 0 ? old_gain : 0;
	const double star_gain = sky.shown.star_levels ? new_gain : old_star_gain;
	const Size new_size = sky.shown.radiance.size, old_size = sky.fading.radiance.size;
	std::vector<int> lights = point_lights(scene);
	const int light_count = static_cast<int>(lights.size());
	lights.resize(MAX_POINT_LIGHTS);
	return {.sky_gain = to_float(new_gain * sky.shown.scale),
	        .fading_sky_gain = to_float(old_gain * sky.fading.scale),
	        .star_gain = to_float(star_gain),
	        .background_gain = settings.sky ? 1.0F : 0.0F,
	        .sky_sizes = make_float4(new_size.width, new_size.height, old_size.width, old_size.height),
	        .white = blackbody(WHITE_KELVIN),
	        .point_lights = make_float4(lights[0], lights[1], lights[2], lights[3]),
	        .sky_cos = to_float(rotation.cosine),
	        .sky_sin = to_float(rotation.sine),
	        .sky_roughness = to_float(settings.sky_blur),
	        .sky_tilt_cos = to_float(tilt.cosine),
	        .sky_tilt_sin = to_float(tilt.sine),
	        .disk_gain = to_float(DISK_LUMINANCE * settings.brightness),
	        .glow = to_float(glow_in_use(settings, request.to_srgb)),
	        .beaming = to_float(settings.beaming),
	        .star_levels = sky_with_stars(sky).star_levels,
	        .point_light_count = light_count};
}

// ---- Per-frame uniforms

// The clock is split into eddy lifetimes here, in double precision, so that the shader sees only a fraction of one.
static void pack_turbulence(FrameUniforms &frame, const Settings &settings, const Camera &camera)
{
	constexpr double EDDY_ORBITS = 1.2;  // an eddy's lifetime, in orbits of the hottest ring
	constexpr double HOTTEST_RING = 1.6; // roughly, in inner radii
	constexpr double MAX_GENERATIONS = 1 << 22;
	double life =
	    EDDY_ORBITS * orbital_period(settings.spin, HOTTEST_RING * disk_inner_edge(settings) * M_PER_RS) / M_PER_RS;
	double lives_in_loop = 0;
	if (const double period = loop_period(settings); period > 0) {
		lives_in_loop = std::clamp(std::round(period / life), 1.0, MAX_GENERATIONS);
		life = std::max(period / lives_in_loop, 1e-6);
	}
	const double lives = has_disk(settings) ? (texture_time(settings) + camera.clock_lead) / life : 0;
	frame.turbulence = to_float(settings.turbulence);
	frame.eddy_life = to_float(life);
	frame.eddy_phase = to_float(lives - std::floor(lives));
	frame.eddy_generation = to_float(std::fmod(std::floor(lives), MAX_GENERATIONS));
	frame.eddy_loop = to_float(lives_in_loop);
}

static FrameUniforms pack_frame(const Settings &settings, const RenderRequest &request)
{
	constexpr double HEADLAMP_RADIANCE = 0.4;
	constexpr double HALF_WHITE = 0.7; // the exposed luminance that tone mapping takes about half way to white
	const Camera camera = camera_in_use(request, request.camera);
	const Camera previous = needs_motion(settings) ? camera_in_use(request, request.previous) : camera;
	const Basis axes = camera_axes(previous);
	const vec3s moved = in_basis(axes, glms_vec3_sub(camera_position(camera), camera_position(previous)));
	RenderRequest just_before = request;
	if (settings.fx & FX_MOTION_BLUR || settings.inspect == INSPECT_VELOCITY)
		just_before.camera = camera_between(camera, previous, VELOCITY_TIME_STEP);
	const bool has_headlamp = request.lamp && settings.inspect == INSPECT_NONE && settings.env == BUILT_IN_STARS;
	const bool is_tone_mapped = request.to_srgb && !is_unlit_view(settings);
	FrameUniforms frame = {.previous = pack_view(settings, just_before),
	                       .previous_axes = {to_float4(axes.right, moved.x / camera.distance),
	                                         to_float4(axes.up, moved.y / camera.distance),
	                                         to_float4(axes.forward, moved.z / camera.distance)},
	                       .previous_pixel_angle = to_float(pixel_size(previous, full_size(request))),
	                       .inspect = settings.inspect,
	                       .selected = request.selected,
	                       .outline_radiance = to_float(request.selected >= 0 ? std::exp2(-settings.exposure) : 0),
	                       .headlamp = to_float(has_headlamp ? HEADLAMP_RADIANCE : 0),
	                       .karis_scale = to_float(is_tone_mapped ? std::exp2(settings.exposure) / HALF_WHITE : 0),
	                       .rasterised = request.rasterised,
	                       .grid = settings.grid,
	                       .mesh = settings.mesh,
	                       .wireframe = settings.wireframe,
	                       .subdivision = settings.subdivision};
	pack_turbulence(frame, settings, camera);
	return frame;
}

// ---- Shader variants

static int bits_if(bool condition, int bits)
{
	return condition ? bits : 0;
}

static int sphere_variant(const Scene &scene)
{
	const bool has_probes = scene.settings.probes && !is_unlit_view(scene.settings);
	int variant = 0;
	for (const Sphere &sphere : scene.spheres) {
		variant |= WITH_SPHERES | bits_if(has_probes, WITH_LIGHT_PROBES);
		variant |= bits_if(has_probes && traces_secondary_rays(sphere), WITH_SECONDARY_RAYS);
		variant |= bits_if(is_glass(sphere) && !is_unlit_view(scene.settings), WITH_SECONDARY_RAYS | WITH_GLASS);
		variant |= bits_if(sphere.kelvin > 0, WITH_POINT_LIGHTS);
	}
	return variant;
}

// A real GPU skips the stars and the cross-fade at no cost, so there a new sky never waits for a new shader.
static int sky_variant(const Settings &settings, const Light &light)
{
	const int blur = bits_if(settings.sky_blur > 0, WITH_SKY_BLUR);
	if (!gpu_info().software)
		return blur | WITH_SKY_FADE | WITH_STARS;
	const bool awaits_stars = light.sky_sizes.x == 0 && settings.env == BUILT_IN_STARS; // a dry run, with no sky yet
	const bool is_fading = light.fading_sky_gain > 0, has_stars = light.star_gain > 0;
	return blur | bits_if(is_fading, WITH_SKY_FADE) | bits_if(has_stars || awaits_stars, WITH_STARS);
}

static int scene_variant(const Scene &scene, const Light &light, const Camera &camera)
{
	const Settings &settings = scene.settings;
	const int inspect = settings.inspect;
	int variant = sphere_variant(scene) | sky_variant(settings, light);
	variant |= bits_if(settings.hole, WITH_HOLE);
	variant |= bits_if(has_disk(settings) && settings.turbulence > 0 && inspect != INSPECT_RAYS, WITH_TRANSLUCENCY);
	variant |= bits_if(has_disk(settings) && settings.scattering, WITH_SCATTERING);
	variant |=
	    bits_if(settings.flow, WITH_FLOW) | bits_if(settings.spot, WITH_SPOT) | bits_if(settings.riaf, WITH_RIAF);
	variant |= bits_if(needs_motion(settings), WITH_MOTION);
	variant |=
	    bits_if(inspects_surface(inspect) || inspect == INSPECT_DIFFUSE || inspect == INSPECT_SPECULAR, WITH_INSPECT);
	variant |= bits_if(inspect == INSPECT_RAYS || inspect == INSPECT_CELLS, ONLY_GEOMETRY);
	variant |= bits_if(camera.frame != COMOVING, WITH_BOOST) | bits_if(camera.in_rain_frame, INGOING);
	variant |= bits_if(camera.projection != PROJECTION_PINHOLE, PANORAMIC);
	return variant;
}

// A first guess at the cost of a pixel, where the default scene's is 1.
static double estimate_pixel_cost(const Scene &scene, int variant)
{
	const Settings &settings = scene.settings;
	const double spheres = std::sqrt(sphere_count(scene)) / 2 * (variant & WITH_SECONDARY_RAYS ? 3 : 1);
	const double gas = (has_gas(settings) ? 20 : 0) + (settings.riaf ? 60 : 0);
	const double steps = std::pow(10, (settings.quality - 6) / SERIES_ORDER); // along a ray, relative to quality 6
	return steps * ((1 + spheres) * (settings.interpolate ? 1 : 4) + gas);
}

// ---- Uploading

void update_gpu_scene(GpuScene &gpu_scene, const Scene &scene, const RenderRequest &request)
{
	const Settings &settings = scene.settings;
	const CacheKey &old = gpu_scene.key;
	CacheKey key = {.uniforms = {.view = pack_view(settings, request),
	                             .hole = pack_hole(scene, request),
	                             .bvh = pack_bvh(scene),
	                             .light = pack_light(scene, gpu_scene.sky, request),
	                             .gas = pack_gas(settings, request),
	                             .per_frame = pack_frame(settings, request)},
	                .spheres_version = old.spheres_version,
	                .sky_version = gpu_scene.sky.version};
	key.variant = scene_variant(scene, key.uniforms.light, camera_in_use(request, request.camera));
	gpu_expect_cost(estimate_pixel_cost(scene, key.variant));

	const bool spheres_changed = gpu_scene.spheres != scene.spheres;
	if (spheres_changed) {
		gpu_scene.spheres = scene.spheres;
		std::vector<BvhNode> nodes = build_bvh(scene.spheres);
		// Mesa's software drivers would compile again whenever the size became a power of two, or stopped being one.
		nodes.resize(std::bit_ceil(std::max<size_t>(nodes.size(), BVH_ROW)));
		gpu_ensure(gpu_scene.bvh_nodes, {.size = {2 * BVH_ROW, static_cast<int>(nodes.size()) / BVH_ROW}});
		gpu_write(gpu_scene.bvh_nodes, std::as_bytes(std::span(nodes)));
	}
	if (spheres_changed || !gpu_scene.sphere_buffer.id || key.uniforms.hole.spin != old.uniforms.hole.spin) {
		gpu_store(gpu_scene.sphere_buffer, pack_spheres(scene)); // the hole's marker is sized by the spin
		key.spheres_version++;
	}
	if (key.uniforms != old.uniforms)
		gpu_store(gpu_scene.uniforms, key.uniforms);
	gpu_scene.key = key;
}

Bindings scene_bindings(const GpuScene &gpu_scene)
{
	const Sky &sky = gpu_scene.sky;
	return {{UNIFORM_BLOCK, gpu_scene.uniforms},
	        {SPHERES_BUFFER, gpu_scene.sphere_buffer},
	        {BVH_TEXTURE, gpu_scene.bvh_nodes},
	        {LIGHT_PROBES_BUFFER, gpu_scene.light_probes},
	        {SKY_TEXTURE, sky.shown.radiance},
	        {FADING_SKY_TEXTURE, sky.fading.radiance},
	        {ATLAS_TEXTURE, finished_atlas(sky.shown)},
	        {FADING_ATLAS_TEXTURE, finished_atlas(sky.fading)},
	        {STAR_NODES_TEXTURE, sky_with_stars(sky).star_nodes},
	        {STAR_CELLS_TEXTURE, sky_with_stars(sky).star_cells},
	        {BRDF_TEXTURE, gpu_scene.brdf},
	        {BLACKBODY_TEXTURE, gpu_scene.blackbodies},
	        {NOISE_TEXTURE, gpu_scene.noise}};
}

// ---- Cache keys

CacheKey geodesic_key(const CacheKey &key)
{
	return {.uniforms = {.view = key.uniforms.view, .hole = key.uniforms.hole, .bvh = key.uniforms.bvh},
	        .variant = key.variant & (GEOMETRY_BITS | CAMERA_BITS | WITH_TRANSLUCENCY),
	        .spheres_version = key.spheres_version};
}

CacheKey gas_key(const CacheKey &key)
{
	CacheKey result = geodesic_key(key);
	result.uniforms.gas = key.uniforms.gas;
	result.variant |= key.variant & (GAS_BITS | WITH_SCATTERING);
	return result;
}

CacheKey lighting_key(const CacheKey &key)
{
	return {.uniforms = {.hole = key.uniforms.hole, .bvh = key.uniforms.bvh, .light = key.uniforms.light},
	        .variant = key.variant & GEOMETRY_BITS,
	        .spheres_version = key.spheres_version,
	        .sky_version = key.sky_version};
}

// ---- Look-up tables and light probes

static void make_lookup_tables(GpuScene &gpu_scene)
{
	constexpr int BRDF_SAMPLES = 512;
	const CacheKey &key = gpu_scene.key;
	const float peak = key.uniforms.hole.temperature, glow = key.uniforms.light.glow;
	const bool has_redshift = key.variant & (WITH_HOLE | WITH_BOOST);
	if (has_redshift && (gpu_scene.blackbody_peak != peak || gpu_scene.blackbody_glow != glow)) {
		const std::vector<float4> table = blackbody_table(peak, glow);
		gpu_ensure(gpu_scene.blackbodies, {.size = {BLACKBODY_ENTRIES, DISK_ROW + 1}});
		gpu_write(gpu_scene.blackbodies, std::as_bytes(std::span(table)));
		gpu_scene.blackbody_peak = peak;
		gpu_scene.blackbody_glow = glow;
	}
	if (key.variant & WITH_HOLE &&
	    gpu_ensure(gpu_scene.noise, {{NOISE_SIDE, NOISE_SIDE}, Format::RGBA16F, Wrap::REPEAT, /* mipmapped */ true}))
		for (Texture noise = gpu_scene.noise; noise.level < level_count(noise); noise.level++)
			gpu_dispatch_pixels({"disk_noise"}, {{RESULT_IMAGE, noise}}, level_size(noise.size, noise.level));
	if (key.variant & WITH_SPHERES && gpu_ensure(gpu_scene.brdf, {.size = {BRDF_SIDE, BRDF_SIDE}}))
		gpu_dispatch_pixels({"sphere_brdf"}, {{RESULT_IMAGE, gpu_scene.brdf}}, gpu_scene.brdf.size,
		                    CountArgs{BRDF_SAMPLES});
}

// Each bounce lights the spheres by the probes of the one before. In the first, only the sky lights them.
static void trace_light_probes(GpuScene &gpu_scene)
{
	constexpr int BOUNCES = 2, MIN_RAYS = 128, MAX_RAYS = 8192;
	time_pass("probes");
	const int count = static_cast<int>(gpu_scene.spheres.size());
	const int variant =
	    gpu_scene.key.variant & (GEOMETRY_BITS | WITH_SKY_FADE | WITH_LIGHT_PROBES | WITH_POINT_LIGHTS | WITH_GLASS);
	Buffer next = {};
	gpu_ensure(next, sizeof(float4) * HARMONICS * count);
	gpu_ensure(gpu_scene.light_probes, next.size);
	gpu_write(gpu_scene.light_probes, std::vector<std::byte>(next.size));
	for (int bounce = 0; bounce < BOUNCES; bounce++) {
		gpu_dispatch({"sphere_light_probe", variant | NO_DELAY},
		             merge_bindings(scene_bindings(gpu_scene), {{RESULT_BUFFER, next}}), {count, 1},
		             CountArgs{std::clamp(PROBE_RAYS / count, MIN_RAYS, MAX_RAYS)});
		std::swap(gpu_scene.light_probes, next);
	}
}

void prepare_lighting(GpuScene &gpu_scene)
{
	make_lookup_tables(gpu_scene);
	const CacheKey key = lighting_key(gpu_scene.key);
	if (gpu_scene.key.variant & WITH_LIGHT_PROBES && gpu_scene.probe_key != key) {
		trace_light_probes(gpu_scene);
		gpu_scene.probe_key = key;
	}
}
