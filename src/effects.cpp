#include "effects.h"

#include "shaders/look.h"
#include "timing.h"

#include <algorithm>
#include <cmath>

constexpr double MAX_GATHER_RADIUS = 7;                  // in the depth of field's small pixels
constexpr int MOTION_TILES_DOWN = 24;                    // a smear reaches one tile either way
constexpr double FINEST_BLOOM = 180, COARSEST_BLOOM = 6; // texels down the picture

constexpr double LEAST_SHARE = 1e-9; // so that even a picture of one pixel has some total

static void run(const char *shader, Bindings bindings, const Texture &result, const Texture &second_result = {})
{
	bindings.images = {{{result}, {second_result}}};
	gpu_dispatch_pixels({shader}, bindings, result.size);
}

void add_fog(Bindings inputs, const Texture &sky, const Texture &result)
{
	time_pass("fog");
	inputs.textures[2] = sky;
	inputs.args = {level_count(sky) - 1};
	run("fog", inputs, result);
}

void defocus(Defocus &buffers, Bindings inputs, double aperture, const Texture &result)
{
	time_pass("dof");
	double widest = NEAR_BLUR_LIMIT * aperture;
	int shrink = std::max(nearest_int(std::ceil(widest / MAX_GATHER_RADIUS)), 1);
	for (Texture *texture : {&buffers.small, &buffers.far, &buffers.near})
		gpu_fit(*texture, {.size = divide_up(result.size, shrink)});
	inputs.args = {shrink, std::max(nearest_int(widest / shrink), 1)};
	run("dof_shrink", inputs, buffers.small);
	run("dof_gather", {.textures = {buffers.small}, .args = inputs.args}, buffers.far, buffers.near);
	inputs.textures[2] = buffers.far;
	inputs.textures[3] = buffers.near;
	run("dof_blend", inputs, result);
}

void blur_motion(MotionBlur &buffers, Bindings inputs, const Texture &result)
{
	time_pass("motion-blur");
	int tile = divide_up(result.size.height, MOTION_TILES_DOWN);
	Size tiles = divide_up(result.size, tile);
	gpu_fit(buffers.rows, {.size = {result.size.width, tiles.height}, .format = Format::RGBA16F});
	gpu_fit(buffers.tiles, {.size = tiles, .format = Format::RGBA16F});
	gpu_fit(buffers.neighbors, buffers.tiles);
	run("fastest", {.textures = {inputs.textures[1]}, .args = {1, tile, 0}}, buffers.rows);
	run("fastest", {.textures = {buffers.rows}, .args = {tile, 1, 0}}, buffers.tiles);
	run("fastest", {.textures = {buffers.tiles}, .args = {1, 1, 1}}, buffers.neighbors);
	inputs.textures[2] = buffers.neighbors;
	inputs.args = {tile};
	run("motion_blur", inputs, result);
}

// Each octave between the finest and the coarsest gets an equal share, wherever the picture's own octaves
// fall.
static double bloom_share(double texels_down)
{
	double octave = std::log2(texels_down);
	return std::clamp(std::min(std::log2(FINEST_BLOOM) - octave, octave - std::log2(COARSEST_BLOOM)) + 1, 0.0, 1.0);
}

Glow spread_bloom(Bloom &bloom, Bindings inputs)
{
	time_pass("bloom");
	Texture source = inputs.textures[0];
	std::vector<double> shares;
	double total = 0, texels_down = source.size.height / 2.0;
	for (; shares.empty() || texels_down > COARSEST_BLOOM / 2; texels_down /= 2)
		total += shares.emplace_back(bloom_share(texels_down) + LEAST_SHARE);
	if (bloom.levels.size() != shares.size())
		release(bloom);
	bloom.levels.resize(shares.size());

	for (Texture &level : bloom.levels) {
		gpu_fit(level, {.size = divide_up(source.size, 2)});
		run("bloom_down", {.textures = {source}}, level);
		source = level;
	}
	// A level that adds nothing only smooths the one below, and the composite's own blending does for the
	// first.
	size_t level = shares.size() - 1, last = level > 0 && shares[0] < 2 * LEAST_SHARE ? 1 : 0;
	for (double below = shares[level] / total; level > last; below = 1) {
		level--;
		run("bloom_up", {.textures = {source}, .amounts = {single(shares[level] / total), single(below)}},
		    bloom.levels[level]);
		source = bloom.levels[level];
	}
	return {source, 2 << last};
}

void adapt_exposure(Meter &meter, Bindings inputs)
{
	time_pass("auto-exposure");
	gpu_fit(meter.zones, {.size = {METER_WIDTH, METER_HEIGHT}, .format = Format::R32F});
	run("meter", inputs, meter.zones);
	inputs.args = {gpu_fit(meter.adapted, sizeof(float))};
	inputs.buffers = {meter.adapted};
	inputs.textures = {meter.zones};
	gpu_dispatch({"adapt"}, inputs, {1, 1});
}

void release(Defocus &buffers)
{
	gpu_release_all(buffers.small, buffers.far, buffers.near);
}

void release(MotionBlur &buffers)
{
	gpu_release_all(buffers.rows, buffers.tiles, buffers.neighbors);
}

void release(Bloom &bloom)
{
	for (Texture &level : bloom.levels)
		gpu_release(level);
	bloom.levels.clear();
}

void release(Meter &meter)
{
	gpu_release_all(meter.zones, meter.adapted);
}
