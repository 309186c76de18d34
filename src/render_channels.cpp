// The data channels: exact rays, as images of floats or through a colour map, and the probe and light paths that show
// single rays. The camera's channels and the telescope's are traced separately, since the two see different pictures.
#include "render_passes.h"

#include <bit>

// ---- Images of floats

static int channel_needs(int channels)
{
	int needs = 0;
	for (int channel = 0; channel < CHANNEL_COUNT; channel++)
		if (channels >> channel & 1)
			needs |= CHANNEL_TABLE[channel].needs;
	return needs;
}

// Compiles out what the channels do not need. With spheres that gains little, and each variant is slow to compile.
static Shader channel_shader(const GpuScene &gpu_scene, int channels)
{
	if (channels & TELESCOPE_CHANNEL_BITS)
		return {"data_telescope", transfer_variant(gpu_scene)};
	const int needs = channel_needs(channels);
	int variant = gpu_scene.key.variant & ~WITH_TRANSLUCENCY;
	if (!(needs & NEEDS_GAS))
		variant &= ~(GAS_BITS | WITH_SCATTERING);
	variant |= needs & NEEDS_DELAY ? EXACT_DELAY : NO_DELAY;
	if (variant & WITH_SPHERES)
		return {"data_trace", variant};
	if ((needs & NEEDS_SKY) != NEEDS_SKY)
		variant |= NO_SKY;
	if (!(needs & NEEDS_AZIMUTH) && !(variant & WITH_SPOT))
		variant |= NO_AZIMUTH;
	return {"data_trace", variant, channels};
}

// One trace serves all the channels that will be asked for; or, in a huge picture, as many as there is memory for.
static int channels_to_trace(const RenderRequest &request)
{
	const int requested = request.other_channels | 1 << request.channel;
	if (is_telescope_channel(request.channel))
		return (requested & TELESCOPE_CHANNEL_BITS) == 1 << CHANNEL_FLUX ? 1 << CHANNEL_FLUX : TELESCOPE_CHANNEL_BITS;
	const size_t allowed = std::min(gpu_info().max_allocation, gpu_info().memory / 8);
	const size_t budget = allowed / 8 * 7; // an eighth is left spare, since drivers pad rows
	const size_t max_layers = budget / (area(request.size) * sizeof(float));
	int channels = 1 << request.channel;
	for (size_t step = 1, layers = 1; step < CHANNEL_COUNT && layers < max_layers; step++) {
		const int bit = 1 << ((request.channel + step) % CHANNEL_COUNT);
		if (bit & requested & ~(COLOR_BIT | TELESCOPE_CHANNEL_BITS)) {
			channels |= bit;
			layers++;
		}
	}
	return channels;
}

static Texture channel_layer(const ChannelImages &images, int channel)
{
	Texture layer = images.layers;
	layer.layer = std::popcount<unsigned>(images.channels & ((1 << channel) - 1));
	return layer;
}

static CacheKey channel_key(const GpuScene &gpu_scene, int channels)
{
	return channel_needs(channels) & NEEDS_GAS ? gas_key(gpu_scene.key) : geodesic_key(gpu_scene.key);
}

// Traces up to request.max_rows more rows of the images, starting again if the scene has changed.
static RenderResult trace_channels(Renderer &renderer, ChannelImages &images, const Scene &scene, RenderRequest request)
{
	GpuScene &gpu_scene = renderer.gpu_scene;
	const bool is_telescope = is_telescope_channel(request.channel);
	if (is_telescope)
		request = aim_telescope(gpu_scene, scene, request);
	else
		update_gpu_scene(gpu_scene, scene, request);
	if (!(images.channels >> request.channel & 1) || images.key != channel_key(gpu_scene, images.channels)) {
		images.channels = channels_to_trace(request);
		images.key = channel_key(gpu_scene, images.channels);
		images.rows_done = 0;
		const Format format = is_telescope ? Format::R32F : Format::R32_BITS; // only the camera's channels hold NaN
		gpu_ensure(images.layers,
		           {.size = request.size, .format = format, .layers = std::popcount<unsigned>(images.channels)});
	}
	time_pass("channel");
	const Rows rows = {images.rows_done, std::min(request.max_rows, request.size.height - images.rows_done)};
	if (rows.count > 0 && is_telescope && request.samples > 1)
		integrate_pixels(renderer.quadrature, gpu_scene, scene.settings, request, images.layers, rows);
	else if (rows.count > 0)
		gpu_dispatch_rows(channel_shader(gpu_scene, images.channels),
		                  merge_bindings(scene_bindings(gpu_scene), {{RESULT_IMAGE, images.layers}}),
		                  request.size.width, rows, ChannelArgs{images.channels});
	images.rows_done += rows.count;
	const bool just_finished = rows.count > 0 && images.rows_done == request.size.height;
	if (just_finished && is_telescope && scene.settings.beam > 0)
		for (Texture layer = images.layers; layer.layer < layer.layers; layer.layer++)
			apply_beam(images.beam, gpu_scene, layer, layer);
	return {channel_layer(images, request.channel), 1.0 * images.rows_done / request.size.height};
}

// ---- Colour maps

// The range is reversed if the rows hold no finite value.
static Interval measure_range(const Texture &values, Rows rows)
{
	const int columns = values.size.width;
	const Buffer ranges = gpu_result_buffer<vec2s>(columns);
	gpu_dispatch({"data_range"}, {{SOURCE_TEXTURE, values}, {RESULT_BUFFER, ranges}},
	             {divide_up(columns, RANGE_THREADS), 1}, RangeArgs{values.layer, rows.first, rows.count});
	Interval range = {INFINITY, -INFINITY};
	for (vec2s column : gpu_read<vec2s>(ranges))
		range = {std::min<double>(range.low, column.x), std::max<double>(range.high, column.y)};
	return range;
}

// Widens the range of a picture's values into one that suits its colour map.
static Interval fit_range(Interval values, int map)
{
	Interval range = values.low <= values.high ? values : Interval{0, 1};
	if (map == MAP_HEAT)
		range.low = 0;
	if (map == MAP_DIVERGING_1 && range.high - range.low < 1e-3) // such as a hovering camera's sky_redshift
		range = {std::min(range.low, 1.0), std::max(range.high, 1.0)};
	if (map == MAP_DIVERGING_0) {
		const double largest = std::max(-range.low, range.high);
		range = largest > 0 ? Interval{-largest, largest} : Interval{-1, 1};
	}
	if (range.low >= range.high)
		range.high += std::max(std::abs(range.low), 1.0);
	return range;
}

// Returns `limits` if they are set, else the channel's fixed range, else one fitted to the values.
static Interval color_map_range(const Texture &values, const RenderRequest &request, const Settings &settings)
{
	constexpr double LOG_SPAN = 1e4; // the ratio of a logarithmic map's ends, if its low end is not positive
	const Channel &channel = CHANNEL_TABLE[request.channel];
	Interval range = settings.limits.low < settings.limits.high ? settings.limits : Interval{channel.low, channel.high};
	if (range.low >= range.high)
		range = fit_range(request.full_height ? request.range : measure_range(values, {0, values.size.height}),
		                  channel.map);
	if (make_legend(settings, request, range).logarithmic && range.low <= 0)
		range.low = range.high / LOG_SPAN;
	return range;
}

Legend make_legend(const Settings &settings, const RenderRequest &request, Interval range)
{
	const bool is_heat_map = CHANNEL_TABLE[request.channel].map == MAP_HEAT;
	Legend legend = {request.channel, range, is_heat_map && settings.stretch == STRETCH_LOG && range.high > 0};
	if (is_telescope_channel(request.channel))
		legend.microarcseconds = telescope_field(settings) / full_size(request).height;
	else if (is_heat_map)
		legend.microarcseconds = pixel_in_rs(request) * radians_per_rs(settings) / MICROARCSECOND;
	return legend;
}

// Draws a line along the electric vector at each point of a coarse grid, with a length that shows the polarised flux.
// The grid is a small picture from the same telescope, so each tick is the mean over its own square.
static void draw_polarization_ticks(Canvas &canvas, Renderer &renderer, const Scene &scene,
                                    const RenderRequest &request)
{
	constexpr double MIN_SPACING = 6, MAX_ROWS = 24, MAX_COLUMNS = 128; // the spacing is in pixels
	constexpr double SHORTEST = 0.06;     // the shortest tick that is drawn, over the longest
	constexpr double HALF_LONGEST = 0.48; // half of the longest tick, over the spacing
	constexpr unsigned OUTLINE_COLOR = 0x001020d0;
	const Size full = full_size(request);
	const double least_spacing = std::max({MIN_SPACING, full.height / MAX_ROWS, full.width / MAX_COLUMNS});
	const int rows = std::max(round_to_int(full.height / least_spacing), 1);
	const double spacing = 1.0 * full.height / rows, width = std::max(spacing / 10, 1.0);
	const int columns = std::clamp(round_to_int(full.width / spacing), 1, MAX_SIDE);
	const RenderRequest grid = {
	    .size = {columns, rows}, .samples = std::min(request.samples, 2), .channel = CHANNEL_STOKES_Q};
	const std::vector<float> q =
	    gpu_read<float>(trace_channels(renderer, renderer.tick_images, scene, grid).texture, {0, rows});
	const std::vector<float> u = gpu_read<float>(channel_layer(renderer.tick_images, CHANNEL_STOKES_U), {0, rows});
	double peak = 0;
	for (size_t at = 0; at < q.size(); at++)
		peak = std::max<double>(peak, std::hypot(q[at], u[at]));
	for (int row = 0, at = 0; row < rows; row++)
		for (int column = 0; column < columns; column++, at++) {
			const double length = std::hypot(q[at], u[at]) / peak, angle = std::atan2(u[at], q[at]) / 2;
			if (!(length > SHORTEST))
				continue;
			// The position angle runs from north, which is up, through east, which is left.
			const double half_length = HALF_LONGEST * spacing * length;
			const double dx = half_length * std::sin(angle), dy = half_length * std::cos(angle);
			const double x = full.width / 2.0 + (column + 0.5 - columns / 2.0) * spacing;
			const double y = (row + 0.5) * spacing - request.top;
			draw_line(canvas, make_vec2(x - dx, y - dy), make_vec2(x + dx, y + dy), 2 * width, OUTLINE_COLOR);
			draw_line(canvas, make_vec2(x - dx, y - dy), make_vec2(x + dx, y + dy), width, TICK_COLOR);
		}
}

// Leaves the channel in renderer.picture, through its colour map. A colour bar goes in a strip below, to hide no data.
static void colorize(Renderer &renderer, const Scene &scene, const RenderRequest &request, const Texture &values,
                     const Legend &legend)
{
	const bool has_bar = request.colorbar && request.top + request.size.height == full_size(request).height;
	Canvas canvas = has_bar ? colorbar_canvas(full_size(request)) : Canvas{};
	const int strip = colorbar_strip_height(canvas);
	const Size size = {request.size.width, std::min(request.size.height + strip, gpu_info().max_side)};
	time_pass("colorize");
	gpu_ensure(renderer.picture, {.size = size, .format = Format::RGBA8});
	gpu_dispatch_pixels({"data_colorize"}, {{SOURCE_TEXTURE, values}, {RESULT_IMAGE, renderer.picture}}, size,
	                    ColorizeArgs{values.layer, CHANNEL_TABLE[legend.channel].map, legend.logarithmic,
	                                 to_float(legend.range.low), to_float(legend.range.high)});
	if (request.channel == CHANNEL_FLUX && scene.settings.ticks && is_polarized(scene.settings))
		draw_polarization_ticks(canvas, renderer, scene, request);
	if (has_bar) {
		const Box box = {0, size.height - strip, size.width, strip};
		draw_box(canvas, box, PANEL_COLOR | 0xff); // opaque
		draw_colorbar(canvas, box, legend);
	}
	if (!canvas.shapes.empty())
		draw_canvas(renderer.overlay_renderer, canvas, renderer.picture);
}

RenderResult render_channel(Renderer &renderer, const Scene &scene, const RenderRequest &request)
{
	ChannelImages &images = is_telescope_channel(request.channel) ? renderer.telescope_images : renderer.camera_images;
	RenderResult result = trace_channels(renderer, images, scene, request);
	if (!request.to_srgb || request.skip_post_process)
		return result;
	if (request.measured_rows.count > 0)
		return {result.texture, result.done, measure_range(result.texture, request.measured_rows)};
	const Interval range = color_map_range(result.texture, request, scene.settings);
	colorize(renderer, scene, request, result.texture, make_legend(scene.settings, request, range));
	return {renderer.picture, result.done, range};
}

// ---- Single rays

// Reads the telescope's channels at this point of its own picture. With no beam to blur it, only a strip is traced.
static void probe_telescope(Renderer &renderer, const Scene &scene, const RenderRequest &shown, vec2s point,
                            Pick &result)
{
	constexpr int STRIP_ROWS = 4;
	const int x = std::clamp(static_cast<int>(point.x), 0, shown.size.width - 1);
	const int y = std::clamp(static_cast<int>(point.y), 0, shown.size.height - 1);
	RenderRequest request = {.size = shown.size, .samples = shown.samples, .channel = CHANNEL_STOKES_Q};
	if (scene.settings.beam == 0) {
		request.full_height = shown.size.height;
		request.top = y / STRIP_ROWS * STRIP_ROWS;
		request.size.height = STRIP_ROWS;
	}
	trace_channels(renderer, renderer.probe_images, scene, request);
	for (int channel = CHANNEL_FLUX; channel <= CHANNEL_STOKES_V; channel++)
		result.values[channel] =
		    gpu_read<float>(channel_layer(renderer.probe_images, channel), {y - request.top, 1})[x];
}

Pick pick(Renderer &renderer, const Scene &scene, const RenderRequest &request, vec2s point)
{
	GpuScene &gpu_scene = renderer.gpu_scene;
	update_gpu_scene(gpu_scene, scene, request);
	const bool is_straight = request.rasterised && request.channel == CHANNEL_COLOR;
	const int variant = gpu_scene.key.variant & (is_straight ? WITH_SPHERES : ~WITH_TRANSLUCENCY);
	const Buffer buffer = gpu_result_buffer<Pick>(1);
	gpu_dispatch({"data_probe", variant | EXACT_DELAY},
	             merge_bindings(scene_bindings(gpu_scene), {{RESULT_BUFFER, buffer}}), {1, 1},
	             ChannelArgs{.x = point.x, .y = point.y});
	Pick result = gpu_read<Pick>(buffer)[0];
	for (int channel = CHANNEL_FLUX; channel <= CHANNEL_STOKES_V; channel++)
		result.values[channel] = NAN;
	if (!is_straight && request.other_channels & TELESCOPE_CHANNEL_BITS)
		probe_telescope(renderer, scene, request, point, result);
	return result;
}

std::vector<LightPath> light_paths(Renderer &renderer, const Scene &scene, Size size, const std::vector<vec2s> &points)
{
	if (points.empty())
		return {};
	const Settings &settings = scene.settings;
	RenderRequest request = camera_request(settings, ActiveCamera::SIMULATION);
	request.size = size;
	request.channel = CHANNEL_HIT;
	request.to_horizon = true;
	GpuScene &gpu_scene = renderer.gpu_scene;
	update_gpu_scene(gpu_scene, scene, request);
	const int count = static_cast<int>(points.size());
	const double farthest = 2 * std::max({request.camera.distance, settings.distance, disk_outer_edge(settings)});
	Buffer point_buffer = {};
	gpu_store(point_buffer, points);
	time_pass("paths");
	const Buffer buffer = gpu_result_buffer<float4>(points.size() * (PATH_POINTS + 1));
	gpu_dispatch({"data_paths", (gpu_scene.key.variant & ~WITH_TRANSLUCENCY) | EXACT_DELAY},
	             merge_bindings(scene_bindings(gpu_scene), {{POINTS_BUFFER, point_buffer}, {RESULT_BUFFER, buffer}}),
	             {divide_up(count, PATH_THREADS), 1}, PathArgs{count, to_float(farthest)});
	const std::vector<float4> records = gpu_read<float4>(buffer); // laid out as described at PATH_POINTS
	std::vector<LightPath> paths;
	for (auto header = records.begin(); header != records.end(); header += PATH_POINTS + 1)
		paths.push_back({.hit = round_to_int(header->y), .points = {header + 1, header + 1 + round_to_int(header->x)}});
	return paths;
}
