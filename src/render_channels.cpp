// The data channels: one exact ray a pixel, as numbers or through a colour map.
#include "render_passes.h"

#include <bit>

constexpr double LOG_SPAN = 1e4; // of a logarithmic map, unless `limits` give it

static int needs_of(int channels)
{
	int needs = 0;
	for (int channel = 0; channel < CHANNEL_COUNT; channel++)
		needs |= channels >> channel & 1 ? CHANNEL_TABLE[channel].needs : 0;
	return needs;
}

// With spheres, a shader is slow to compile and gains little from knowing its channels.
static Shader tracer_for(const GpuScene &gpu_scene, int channels)
{
	int needs = needs_of(channels);
	int variant = (gpu_scene.state.variant & (GEOMETRY_BITS | CAMERA_BITS | (needs & NEEDS_GAS ? GAS_BITS : 0))) |
	              (needs & NEEDS_DELAY ? EXACT_DELAY : NO_DELAY);
	if (variant & WITH_SPHERES)
		return {"data_trace", variant};
	variant |= (needs & NEEDS_SKY) == NEEDS_SKY ? 0 : NO_SKY;
	return {"data_trace", variant | (needs & NEEDS_AZIMUTH || variant & WITH_SPOT ? 0 : NO_AZIMUTH), channels};
}

// All that the request wants; or, of a huge picture, this channel and as many after it as there is room for.
static int traced_together(const RenderRequest &request)
{
	size_t bytes = std::min(gpu_info().max_allocation, gpu_info().memory / 8) / 8 * 7; // drivers pad rows
	int room = static_cast<int>(std::min<size_t>(bytes / (area(request.size) * sizeof(float)), CHANNEL_COUNT));
	int channels = 1 << request.channel;
	for (int step = 1; step < CHANNEL_COUNT && std::popcount<unsigned>(channels) < room; step++)
		channels |= request.other_channels & ~COLOR_BIT & 1 << (request.channel + step) % CHANNEL_COUNT;
	return channels;
}

static Texture layer_of(const Data &data, int channel)
{
	Texture values = data.layers;
	values.layer = std::popcount<unsigned>(data.channels & ((1 << channel) - 1));
	return values;
}

RenderResult trace_channels(Data &data, const GpuScene &gpu_scene, const RenderRequest &request)
{
	auto state_for = [&](int channels) {
		return needs_of(channels) & NEEDS_GAS ? gas_key(gpu_scene.state) : geodesic_key(gpu_scene.state);
	};
	if (!(data.channels >> request.channel & 1) || data.traced != state_for(data.channels)) {
		data.channels = traced_together(request);
		data.traced = state_for(data.channels);
		data.rows_left = request.size.height;
		gpu_ensure(data.layers,
		           {.size = request.size, .format = Format::R32F, .layers = std::popcount<unsigned>(data.channels)});
	}
	time_pass("channel");
	if (Rows rows = {request.size.height - data.rows_left, std::min(request.max_rows, data.rows_left)};
	    rows.count > 0) {
		gpu_dispatch_rows(tracer_for(gpu_scene, data.channels),
		                  merge_bindings(scene_bindings(gpu_scene), {{RESULT_IMAGE, data.layers}}), request.size.width,
		                  rows, ChannelArgs{data.channels});
		data.rows_left -= rows.count;
		if (data.rows_left == 0 && data.channels >> CHANNEL_FLUX & 1 && gpu_scene.state.world.gas.beam > 0)
			apply_beam(data.beam, gpu_scene, layer_of(data, CHANNEL_FLUX), layer_of(data, CHANNEL_FLUX));
	}
	return {layer_of(data, request.channel), 1 - 1.0 * data.rows_left / request.size.height};
}

Interval measured_range(const Texture &values)
{
	int columns = values.size.width;
	Interval range = {INFINITY, -INFINITY};
	auto measure = [&](const Buffer &extremes) {
		gpu_dispatch({"data_extremes"}, {{SOURCE_TEXTURE, values}, {RESULT_BUFFER, extremes}},
		             {divide_up(columns, GROUP_WIDTH * GROUP_HEIGHT), 1}, ColorizeArgs{values.layer});
	};
	for (vec2s column : gpu_read_back<vec2s>(columns, measure))
		range = {std::min<double>(range.low, column.x), std::max<double>(range.high, column.y)};
	return range;
}

Interval channel_range(const Texture &values, const RenderRequest &request, const Settings &settings)
{
	const Channel &about = CHANNEL_TABLE[request.channel];
	Interval range = settings.limits.low < settings.limits.high ? settings.limits : Interval{about.low, about.high};
	if (range.low >= range.high) {
		range = request.full_height ? request.range : measured_range(values);
		range = range.low <= range.high ? Interval{about.map == MAP_HEAT ? 0 : range.low, range.high} : Interval{0, 1};
		if (about.map == MAP_ABOUT_ONE && range.high - range.low < 1e-3) // as a hovering camera's sky is
			range = {std::min(range.low, 1.0), std::max(range.high, 1.0)};
		range.high += range.low < range.high ? 0 : std::max(std::abs(range.low), 1.0);
	}
	if (legend_for(settings, request, range).logarithmic && range.low <= 0)
		range.low = range.high / LOG_SPAN;
	return range;
}

Legend legend_for(const Settings &settings, const RenderRequest &request, Interval range)
{
	bool is_light = CHANNEL_TABLE[request.channel].map == MAP_HEAT;
	return {request.channel, range, is_light && settings.stretch == STRETCH_LOG && range.high > 0,
	        is_light ? microarcseconds_a_pixel(settings, request) : 0};
}

void colorize(const Texture &values, const Legend &legend, const Texture &picture)
{
	time_pass("colorize");
	ColorizeArgs args = {values.layer, CHANNEL_TABLE[legend.channel].map, legend.logarithmic,
	                     to_float(legend.range.low), to_float(legend.range.high)};
	gpu_dispatch_pixels({"data_colorize"}, {{SOURCE_TEXTURE, values}, {RESULT_IMAGE, picture}}, picture.size, args);
}

Pick pick(Renderer &renderer, const Scene &scene, const RenderRequest &request, vec2s point)
{
	GpuScene &gpu_scene = renderer.gpu_scene;
	update_gpu_scene(gpu_scene, scene, request);
	bool straight = request.rasterised && request.channel == CHANNEL_COLOR;
	Shader shader = {"data_pick",
	                 (gpu_scene.state.variant & (straight ? WITH_SPHERES : GEOMETRY_BITS | CAMERA_BITS | GAS_BITS)) |
	                     EXACT_DELAY};
	Pick picked = gpu_read_back<Pick>(1, [&](const Buffer &answer) {
		gpu_dispatch(shader, merge_bindings(scene_bindings(gpu_scene), {{RESULT_BUFFER, answer}}), {1, 1},
		             ChannelArgs{.x = point.x, .y = point.y});
	})[0];
	if (scene.settings.beam > 0 && !straight) { // which needs the other pixels
		RenderRequest whole = {.camera = request.camera,
		                       .size = request.size,
		                       .channel = CHANNEL_FLUX,
		                       .other_channels = 1 << request.channel};
		const Texture flux = trace_channels(renderer.data, gpu_scene, whole).texture;
		auto within = [](float place, int side) { return std::clamp(static_cast<int>(place), 0, side - 1); };
		auto download = [&](const Buffer &row) { gpu_download(flux, row, {within(point.y, flux.size.height), 1}); };
		picked.values[CHANNEL_FLUX] = gpu_read_back<float>(flux.size.width, download)[within(point.x, flux.size.width)];
	}
	return picked;
}
