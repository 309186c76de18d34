// The effects that have passes of their own, in linear light. shaders/scene_effects.h has the table.
#include "render_passes.h"

constexpr double MAX_GATHER_RADIUS = 7;                  // in the depth of field's small pixels
constexpr int MOTION_TILES_DOWN = 24;                    // a smear reaches one tile either way
constexpr double FINEST_BLOOM = 180, COARSEST_BLOOM = 6; // texels down the picture
constexpr double LEAST_SHARE = 1e-9;                     // so that even a picture of one pixel has some total

struct Effect {
	int bit;
	const char *name;
	void (*run)(const Effect &effect, Chain &chain, Scratch &scratch);
	int step;
};

static Texture fitted(Scratch &scratch, size_t index, const TextureDesc &desc)
{
	scratch.textures.resize(std::max(scratch.textures.size(), index + 1));
	gpu_ensure(scratch.textures[index], desc);
	return scratch.textures[index];
}

static void run(const Chain &chain, Shader shader, const Texture &source, const Texture &result, Args args = {})
{
	shader.variant = chain.variant;
	gpu_dispatch_pixels(shader, merge_bindings(chain.bindings, {{SOURCE_TEXTURE, source}, {RESULT_IMAGE, result}}),
	                    result.size, args);
}

// Replaces the picture with what the shader makes of it.
static void relay(Chain &chain, const std::string &shader, Args args = {})
{
	Texture &result = chain.relays[chain.relays_used++ % chain.relays.size()];
	gpu_ensure(result, chain.source);
	run(chain, {shader}, std::exchange(chain.source, result), result, args);
}

static void one_pass(const Effect &effect, Chain &chain, Scratch &)
{
	relay(chain, "post_" + replace_all(effect.name, "-", "_"));
}

static void defocus(const Effect &, Chain &chain, Scratch &scratch)
{
	double widest = NEAR_BLUR_LIMIT * chain.look.settings.dof_aperture * chain.look.percent;
	int shrink = std::max(round_to_int(std::ceil(widest / MAX_GATHER_RADIUS)), 1);
	DefocusArgs args = {shrink, divide_up(shrink, 3)};
	for (size_t used = 0; int layer : {COARSE_BLUR, FINE_BLUR}) {
		bool fine = layer == FINE_BLUR;
		int own_shrink = fine ? args.fine_shrink : shrink;
		args.reach = std::max(
		    round_to_int((fine ? std::min(widest, double{FINE_BLUR_LIMIT} * shrink) : widest) / own_shrink), 1);
		Size size = divide_up(chain.source.size, own_shrink);
		Texture small = fitted(scratch, used++, {size}), coverage = fitted(scratch, used++, {size, Format::R32F});
		Texture far = fitted(scratch, used++, small), near = fitted(scratch, used++, small);
		gpu_dispatch_pixels(
		    {"post_dof_shrink", chain.variant, layer},
		    merge_bindings(chain.bindings,
		                   {{SOURCE_TEXTURE, chain.source}, {RESULT_IMAGE, small}, {COVERAGE_IMAGE, coverage}}),
		    size, args);
		gpu_dispatch_pixels(
		    {"post_dof_gather", chain.variant, layer},
		    merge_bindings(
		        chain.bindings,
		        {{SOURCE_TEXTURE, small}, {COVERAGE_TEXTURE, coverage}, {RESULT_IMAGE, far}, {NEAR_BLUR_IMAGE, near}}),
		    size, args);
		chain.bindings.push_back({fine ? FINE_FAR_BLUR_TEXTURE : FAR_BLUR_TEXTURE, far});
		chain.bindings.push_back({fine ? FINE_NEAR_BLUR_TEXTURE : NEAR_BLUR_TEXTURE, near});
	}
	relay(chain, "post_dof_blend", args);
}

static void blur_motion(const Effect &, Chain &chain, Scratch &scratch)
{
	Size size = chain.source.size;
	int tile = divide_up(round_to_int(100 * chain.look.percent), MOTION_TILES_DOWN);
	Texture tiles = fitted(scratch, 0, {divide_up(size, tile), Format::RGBA16F}), neighbors = fitted(scratch, 1, tiles);
	Texture rows = fitted(scratch, 2, {{size.width, tiles.size.height}, Format::RGBA16F});
	run(chain, {"post_fastest"}, chain.motion, rows, TileArgs{.width = 1, .height = tile});
	run(chain, {"post_fastest"}, rows, tiles, TileArgs{.width = tile, .height = 1});
	run(chain, {"post_fastest"}, tiles, neighbors, TileArgs{.width = 1, .height = 1, .margin = 1});
	chain.bindings.push_back({FASTEST_TEXTURE, neighbors});
	relay(chain, "post_motion_blur", TileArgs{tile, tile});
}

// Each octave between the finest and the coarsest gets an equal share, wherever the picture's own octaves fall.
static double bloom_share(double texels_down)
{
	double octave = std::log2(texels_down);
	return std::clamp(std::min(std::log2(FINEST_BLOOM) - octave, octave - std::log2(COARSEST_BLOOM)) + 1, 0.0, 1.0);
}

static void spread_bloom(const Effect &, Chain &chain, Scratch &levels)
{
	Texture source = chain.source;
	std::vector<double> shares;
	const int first_shrink = bloom_share(source.size.height / 4.0) == 0 && source.size.height > FINEST_BLOOM ? 4 : 2;
	double total = 0, texels_down = 1.0 * source.size.height / first_shrink;
	for (; shares.empty() || texels_down > COARSEST_BLOOM / 2; texels_down /= 2) {
		const int shrink = shares.empty() ? first_shrink : 2;
		Texture shrunk = fitted(levels, shares.size(), {.size = divide_up(source.size, shrink)});
		run(chain, {"post_bloom_down", 0, shrink}, std::exchange(source, shrunk), shrunk);
		total += shares.emplace_back(bloom_share(texels_down) + LEAST_SHARE);
	}
	// A level that adds nothing only smooths the one below, and the composite's own blending does for the first.
	size_t level = shares.size() - 1, last = level > 0 && shares[0] < 2 * LEAST_SHARE ? 1 : 0;
	for (double below = shares[level] / total; level-- > last; below = 1)
		run(chain, {"post_bloom_up"}, levels.textures[level + 1], levels.textures[level],
		    BloomArgs{.own_share = to_float(shares[level] / total), .share_below = to_float(below)});
	levels.results = {{BLOOM_TEXTURE, levels.textures[last]}};
	levels.bloom.shrink = to_float(first_shrink << last) / chain.look.percent;
}

static void adapt_exposure(const Effect &, Chain &chain, Scratch &scratch)
{
	Texture zones = fitted(scratch, 0, {{METER_WIDTH, METER_HEIGHT}, Format::R32F});
	run(chain, {"post_meter"}, chain.source, zones);
	AdaptArgs args = {.is_first = gpu_ensure(scratch.buffer, sizeof(float))};
	scratch.results = {{ADAPTED_BUFFER, scratch.buffer}};
	gpu_dispatch({"post_adapt"}, merge_bindings(chain.bindings, {{SOURCE_TEXTURE, zones}, scratch.results[0]}), {1, 1},
	             args);
}

void run_effects(int fx, Chain &chain, std::vector<Scratch> &scratch)
{
#define EFFECT_ROW(constant, name, traits, run, step) Effect{FX_##constant, name, run, step},
	std::array effects = {EFFECTS(EFFECT_ROW)};
	std::ranges::stable_sort(effects, {}, &Effect::step);
	scratch.resize(effects.size());
	for (auto own = scratch.begin(); const Effect &effect : effects) {
		if (effect.run && fx & effect.bit) {
			time_pass(effect.name);
			if (!chain.is_band || own->results.empty())
				effect.run(effect, chain, *own);
			chain.bindings = merge_bindings(chain.bindings, own->results);
			chain.bloom.shrink += own->bloom.shrink * chain.look.percent;
		} else {
			for (Texture &texture : own->textures)
				gpu_release(texture);
			gpu_release(own->buffer);
			*own = {};
		}
		++own;
	}
	for (size_t index = chain.relays_used; index < chain.relays.size(); index++)
		gpu_release(chain.relays[index]);
}
