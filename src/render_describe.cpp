// The scene in the terms of shaders/scene_world.h.
#include "render_passes.h"

constexpr double DISK_RADIANCE = 0.6; // the luminance of its hottest ring, seen at rest, at a brightness of 1
constexpr int RING_SAMPLES = 4;       // from this many, a photon ring thinner than a pixel gets rays of its own
constexpr double RING_WIDTH = 0.004;  // roughly, in r_s
constexpr double WISPS = 0.3;         // the part of the disk's width that they have, at full turbulence
constexpr double STAR_RADIANCE = 2;   // of a shining sphere at WHITE_KELVIN
constexpr double TOPPED_OUT = 0.7;    // the exposed luminance that is half way to white, roughly
constexpr int MOST_LAMPS = 4;
constexpr double LAMP_RADIANCE = 0.4;
constexpr double EDDY_ORBITS = 1.2;  // an eddy's life, in orbits at the hottest ring
constexpr double HOTTEST_RING = 1.6; // roughly, in inner radii
constexpr double EDDY_GENERATIONS = 1 << 22;

bool needs_motion(const Settings &settings)
{
	return settings.fx & effects_with(READS_MOTION) || settings.inspect == INSPECT_COC ||
	       settings.inspect == INSPECT_VELOCITY;
}

bool shows_no_light(const Settings &settings)
{
	int inspect = settings.inspect;
	return (inspect >= INSPECT_ALBEDO && inspect <= INSPECT_METALLIC) || inspect == INSPECT_RAYS ||
	       inspect == INSPECT_CELLS;
}

static float4 widen(vec3s v, double w = 0)
{
	return {v.x, v.y, v.z, to_float(w)};
}

static Observer observer_at(const Settings &settings, const Camera &place)
{
	const Metric here = metric_at(settings, place.distance, place.inclination);
	const double r = here.r,
	             lapse = place.in_rain_frame ? 1 : std::sqrt(std::max(here.sigma * here.delta / here.A, 0.0));
	Basis local = facing_hole(place);
	return {.e_r = widen(glms_vec3_negate(local.forward)),
	        .e_theta = widen(glms_vec3_negate(local.up)),
	        .e_phi = widen(local.right),
	        .distance = to_float(place.distance),
	        .u = to_float(1 / r),
	        .sin_theta = to_float(here.sine),
	        .lapse = to_float(lapse),
	        .dragging = to_float(here.dragging),
	        .root_a_over_sigma = to_float(std::sqrt(here.A / here.sigma)),
	        .root_sigma = to_float(std::sqrt(here.sigma)),
	        .plunge = to_float(lapse * std::sqrt(here.A) / (r * r)),
	        .fall = to_float(place.in_rain_frame ? here.fall : 0),
	        .winding = to_float(place.in_rain_frame ? rain_azimuth_offset(here) : 0)};
}

// One of the camera's own directions, as the observer beside it sees that.
static float4 in_observer_frame(const Tetrad &frame, vec3s own)
{
	auto part = [&](int along) { return own.x * frame[0][along] + own.y * frame[1][along] + own.z * frame[2][along]; };
	return make_float4(part(0), part(1), part(2));
}

// `pixel` is in r_s at the hole. A ring that is as wide as that needs no help.
static int ring_rays(const Settings &settings, double pixel)
{
	if (!settings.hole || settings.samples < RING_SAMPLES || pixel < RING_WIDTH)
		return 0;
	return pixel < 4 * RING_WIDTH ? 4 : 8;
}

static View describe_view(const Settings &settings, const RenderRequest &request)
{
	const Camera camera = camera_for(request, request.camera);
	const Tetrad &frame = camera.frame;
	Basis aim = camera_aim(camera), axes = camera_axes(camera);
	return {.camera = observer_at(settings, camera),
	        .aim = {in_observer_frame(frame, aim.right), in_observer_frame(frame, aim.up),
	                in_observer_frame(frame, aim.forward)},
	        .velocity = make_float4(frame[TIME][0], frame[TIME][1], frame[TIME][2], frame[TIME][TIME]),
	        .axes = {widen(axes.right, camera.distance * aim.right.z), widen(axes.up, camera.distance * aim.up.z),
	                 widen(axes.forward, camera.distance * aim.forward.z)},
	        .width = to_float(request.size.width),
	        .height = to_float(request.size.height),
	        .middle = to_float(full_size(request).height / 2.0 - request.top),
	        .full_height = to_float(full_size(request).height),
	        .pixel = to_float(pixel_size(camera, full_size(request))),
	        .projection = camera.projection,
	        .samples = request.samples,
	        .interpolate = settings.interpolate,
	        .ring_rays =
	            ring_rays(settings, pixel_size(camera, full_size(request)) * std::max(camera.distance, SHADOW_RADIUS))};
}

static double distance_of(const Sphere &sphere)
{
	return std::hypot(sphere.position[0], sphere.position[1], sphere.position[2]);
}

static Hole describe_hole(const Scene &scene, const RenderRequest &request)
{
	const Settings &settings = scene.settings;
	double horizon = horizon_radius(settings.spin), nearest = settings.spot || request.to_horizon ? 0 : INFINITY;
	for (const Sphere &sphere : scene.spheres)
		nearest = std::min(nearest, (distance_of(sphere) - sphere.radius) * M_PER_RS);
	auto outside_u = [&](double radius) { return to_float(1 / std::max(std::min(nearest, radius), 1.005 * horizon)); };
	auto disk_u = [&](double radius) { return to_float(has_disk(settings) ? 1 / (radius * M_PER_RS) : -1); };
	DiskFlux flux = disk_flux(settings.spin);
	return {.flux_gaps = make_float4(flux.x0 - flux.root[0], flux.x0 - flux.root[1], flux.x0 - flux.root[2], flux.x0),
	        .flux_weights = make_float4(flux.weight[0], flux.weight[1], flux.weight[2], 1.5 * flux.spin),
	        .flux_scale = to_float(1 / peak_flux(flux)),
	        .u_isco = to_float(1 / (flux.x0 * flux.x0)),
	        .spin = to_float(settings.spin),
	        .u_horizon = to_float(1 / horizon),
	        .outer_horizon = to_float(horizon),
	        .inner_horizon = to_float(2 - horizon),
	        .u_lost = outside_u(innermost_photon_orbit(settings.spin)),
	        .u_empty = outside_u(disk_inner_edge(settings) * M_PER_RS),
	        .u_outer = disk_u(disk_outer_edge(settings)),
	        .u_inner = disk_u(disk_inner_edge(settings)),
	        .u_opaque = disk_u(std::lerp(disk_outer_edge(settings), disk_inner_edge(settings),
	                                     WISPS * std::sqrt(settings.turbulence))),
	        .step_error = to_float(0.6 * std::pow(10, -settings.quality)),
	        .temperature = to_float(peak_temperature(settings))};
}

static Bvh describe_sphere_tree(const Scene &scene)
{
	double farthest = 1;
	for (const Sphere &sphere : scene.spheres)
		farthest = std::max(farthest, (distance_of(sphere) + sphere.radius) * M_PER_RS);
	// A ray can pass a little nearer between a chord's ends than at them.
	return {.node_count = std::max(2 * sphere_count(scene) - 1, 0), .u_farthest = to_float(0.9 / farthest)};
}

static std::vector<int> lamps_of(const Scene &scene)
{
	std::vector<int> lamps;
	for (int index = 0; index < sphere_count(scene) && lamps.size() < MOST_LAMPS; index++)
		if (scene.spheres[index].kelvin > 0)
			lamps.push_back(index);
	return lamps;
}

static Light describe_light(const Scene &scene, const RenderRequest &request)
{
	const Settings &settings = scene.settings;
	auto [sine, cosine] = sin_cos(settings.sky_rotation);
	std::vector<int> lamps = lamps_of(scene);
	int lamp_count = static_cast<int>(lamps.size());
	lamps.resize(MOST_LAMPS);
	return {.white = blackbody(WHITE_KELVIN),
	        .lamps = make_float4(lamps[0], lamps[1], lamps[2], lamps[3]),
	        .sky_cos = to_float(cosine),
	        .sky_sin = to_float(sine),
	        .sky_roughness = to_float(settings.sky_blur),
	        .sky_tilt_cos = to_float(sin_cos(settings.sky_tilt).cosine),
	        .sky_tilt_sin = to_float(sin_cos(settings.sky_tilt).sine),
	        .disk_gain = to_float(DISK_RADIANCE * settings.brightness),
	        .glow = to_float(glow_in_use(settings, request.to_srgb)),
	        .beaming = to_float(settings.beaming),
	        .lamp_count = lamp_count};
}

static FrameUniforms describe_moment(const Settings &settings, const RenderRequest &request, int subdivision)
{
	Camera camera = camera_for(request, request.camera),
	       earlier = needs_motion(settings) ? camera_for(request, request.previous) : camera;
	Basis axes = camera_axes(earlier);
	vec3s moved = in_basis(axes, glms_vec3_sub(camera_position(camera), camera_position(earlier)));

	// The clock is split here, in double precision, so that the shader sees only the part of one lifetime.
	double hottest = HOTTEST_RING * disk_inner_edge(settings) * M_PER_RS;
	double life = EDDY_ORBITS * orbital_period(settings.spin, hottest) / M_PER_RS;
	double period = settings.loop * settings.speed,
	       loop = period > 0 ? std::clamp(std::round(period / life), 1.0, EDDY_GENERATIONS) : 0;
	life = loop > 0 ? std::max(period / loop, 1e-6) : life;
	double seconds = loop > 0 ? std::fmod(settings.time, settings.loop) : settings.time;
	double lives = has_disk(settings) ? (seconds * settings.speed + camera.clock_gain) / life : 0;
	bool lamp = request.lamp && settings.inspect == INSPECT_NONE && settings.env == BUILT_IN_STARS;
	RenderRequest ago = request;
	if (settings.fx & FX_MOTION_BLUR || settings.inspect == INSPECT_VELOCITY)
		ago.camera = camera_between(camera, earlier, MOMENT_AGO);
	return {.previous = describe_view(settings, ago),
	        .previous_axes = {widen(axes.right, moved.x / camera.distance), widen(axes.up, moved.y / camera.distance),
	                          widen(axes.forward, moved.z / camera.distance)},
	        .previous_pixel = to_float(pixel_size(earlier, full_size(request))),
	        .turbulence = to_float(settings.turbulence),
	        .eddy_life = to_float(life),
	        .eddy_phase = to_float(lives - std::floor(lives)),
	        .eddy_generation = to_float(std::fmod(std::floor(lives), EDDY_GENERATIONS)),
	        .eddy_loop = to_float(loop),
	        .inspect = settings.inspect,
	        .selected = request.selected,
	        .outline_radiance = to_float(request.selected >= 0 ? std::exp2(-settings.exposure) : 0),
	        .lamp = to_float(lamp ? LAMP_RADIANCE : 0),
	        .highlight_press =
	            to_float(request.to_srgb && !shows_no_light(settings) ? std::exp2(settings.exposure) / TOPPED_OUT : 0),
	        .rasterised = request.rasterised,
	        .grid = settings.grid,
	        .mesh = settings.mesh,
	        .wireframe = settings.wireframe,
	        .subdivision = subdivision};
}

// All the spheres are one draw, which a slow GPU must finish before its watchdog gives up.
static int subdivision_for(const Scene &scene)
{
	constexpr int MOST_ICOSAHEDRA = 1 << 20;
	int level = scene.settings.subdivision;
	while (gpu_info().integrated && sphere_count(scene) << 2 * level > MOST_ICOSAHEDRA)
		level--;
	return level;
}

SceneUniforms describe_world(const Scene &scene, const RenderRequest &request)
{
	return {describe_view(scene.settings, request),
	        describe_hole(scene, request),
	        describe_sphere_tree(scene),
	        describe_light(scene, request),
	        describe_gas(scene.settings, request),
	        describe_moment(scene.settings, request, subdivision_for(scene))};
}

static float shaded_roughness(const Sphere &sphere)
{
	return to_float(sphere.kelvin > 0 ? 1 : sphere.material.roughness);
}

bool is_polished(const Sphere &sphere)
{
	return shaded_roughness(sphere) < ROUGHEST_MIRROR;
}

std::vector<GpuSphere> describe_spheres(const Scene &scene)
{
	std::vector<GpuSphere> staged;
	for (const Sphere &sphere : scene.spheres) {
		const auto &[position, radius, material, kelvin, id] = sphere;
		float4 hue = tabled_blackbody(kelvin);
		double shine = STAR_RADIANCE * std::sqrt(std::min(kelvin / WHITE_KELVIN, 10.0));
		staged.push_back({.shape = make_float4(position[0], position[1], position[2], radius),
		                  .albedo = make_float4(material.red, material.green, material.blue, material.metallic),
		                  .emission = make_float4(shine * hue.x, shine * hue.y, shine * hue.z, kelvin),
		                  .roughness = shaded_roughness(sphere)});
	}
	for (int lamp : lamps_of(scene))
		staged[lamp].is_lamp = true;
	staged.push_back({.shape = make_float4(0, 0, 0, horizon_in_rs(scene.settings)), .is_marker = true});
	return staged;
}
