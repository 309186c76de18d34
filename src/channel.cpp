#include "channel.h"

#include "timing.h"

#include <algorithm>
#include <cmath>

std::string channel_name(int channel)
{
	return split(CHANNEL_NAMES)[channel];
}

// With spheres, a shader is slow to compile and gains little from knowing its channel.
static int channel_variant(const Stage &stage, int channel)
{
	int variant = (stage.state.variant & GEOMETRY_BITS) | (channel == CHANNEL_DELAY ? EXACT_DELAY : NO_DELAY);
	if (variant & WITH_SPHERES)
		return variant;
	bool needs_azimuth = channel == CHANNEL_SKY_THETA || channel == CHANNEL_SKY_PHI;
	return variant | (needs_azimuth ? 0 : NO_AZIMUTH) | channel << FIRST_OWN_BIT;
}

void trace_channel(const Stage &stage, int channel, const Texture &values, Rows rows)
{
	time_pass("channel");
	Bindings bindings = stage_bindings(stage);
	bindings.images = {{{values}}};
	bindings.args = {channel};
	gpu_dispatch_rows({"channel", channel_variant(stage, channel)}, bindings, values.size.width, rows);
}

static Interval measured_range(const Texture &values)
{
	int columns = values.size.width;
	Interval range = {INFINITY, -INFINITY};
	for (vec2s column : gpu_query<vec2s>(columns, [&](const Buffer &extremes) {
		     gpu_dispatch({"extremes"}, {.buffers = {extremes}, .textures = {values}},
		                  {divide_up(columns, GROUP_WIDTH * GROUP_HEIGHT), 1});
	     }))
		range = {std::min<double>(range.low, column.x), std::max<double>(range.high, column.y)};
	return range.low <= range.high ? range : Interval{0, 1};
}

Interval channel_range(const Texture &values, int channel, const Settings &settings)
{
	if (settings.limits.low < settings.limits.high)
		return settings.limits;
	if (channel == CHANNEL_HIT)
		return {HIT_SKY, HIT_SPHERE};
	if (channel == CHANNEL_SKY_THETA)
		return {0, 180};
	if (channel == CHANNEL_SKY_PHI)
		return {-180, 180};
	Interval range = measured_range(values);
	return range.low < range.high ? range : Interval{range.low, range.low + std::max(std::abs(range.low), 1.0)};
}

void colorize(const Texture &values, int channel, Interval range, const Texture &picture)
{
	time_pass("colorize");
	gpu_dispatch_pixels({"colorize"},
	                    {.textures = {values},
	                     .images = {{{picture}}},
	                     .args = {channel},
	                     .amounts = {single(range.low), single(range.high)}},
	                    picture.size);
}

Pick pick(const Stage &stage, vec2s point, bool straight)
{
	std::vector<float> values = gpu_query<float>(CHANNEL_COUNT, [&](const Buffer &answer) {
		Bindings bindings = stage_bindings(stage);
		bindings.buffers[2] = answer;
		bindings.amounts = {point.x, point.y};
		gpu_dispatch({"pick", (stage.state.variant & (straight ? WITH_SPHERES : GEOMETRY_BITS)) | EXACT_DELAY},
		             bindings, {1, 1});
	});
	Pick found = {.sphere = nearest_int(values[CHANNEL_COLOR])};
	std::ranges::copy(values, found.values.begin());
	return found;
}
