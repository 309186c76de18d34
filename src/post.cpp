#include "post.h"

#include "blackbody.h"
#include "shaders/look.h"
#include "timing.h"

#include <cmath>

constexpr double FOG_SKY_SHARE = 0.6; // of the sky's mean light, in the fog's glow

Error use_lut(Post &post, const std::string &name)
{
	if (name == post.lut_name)
		return {};
	Lut lut = {};
	if (name != "none")
		if (Error error = load_lut(name, lut))
			return error;
	gpu_release(post.lut);
	if (!lut.entries.empty())
		gpu_store(post.lut, lut.entries);
	post.lut_name = name;
	post.curve = lut.curve;
	post.cube = lut.cube;
	return {};
}

// Von Kries gains in the primaries, which make a black body of that temperature look as 6500 K does.
static float4 white_balance(const Settings &settings)
{
	float4 light = blackbody(settings.white_point), white = blackbody(WHITE_KELVIN);
	double green = std::exp2(-0.5 * settings.white_tint), others = std::exp2(0.2 * settings.white_tint);
	return make_float4(others * white.x / light.x, green * white.y / light.y,
	                   others * white.z / std::max(light.z, 0.05F));
}

static Look describe_look(const Post &post, const Stage &stage, const Settings &settings, const Shot &shot)
{
	auto bound = [](const Triple &values, int size) { return float4{values[0], values[1], values[2], single(size)}; };
	double percent = shot.size.height / 100.0, distance = camera_in(settings).distance;
	return {.balance = white_balance(settings),
	        .fog_color = make_float4(FOG_COLOR[0], FOG_COLOR[1], FOG_COLOR[2],
	                                 FOG_SKY_SHARE * stage.state.world.light.sky_gains.x),
	        .curve_low = bound(post.curve.low, post.curve.size),
	        .curve_high = bound(post.curve.high, 0),
	        .cube_low = bound(post.cube.low, post.cube.size),
	        .cube_high = bound(post.cube.high, 0),
	        .exposure = single(std::exp2(settings.exposure)),
	        .exposure_key = single(settings.exposure_key),
	        .adapt_up = single(-std::expm1(-settings.adapt_up * shot.seconds)),
	        .adapt_down = single(-std::expm1(-settings.adapt_down * shot.seconds)),
	        .fog_density = single(settings.fog_density),
	        .focus = single(settings.dof_focus > 0 ? settings.dof_focus / distance : 1),
	        .aperture = single(settings.dof_aperture * percent),
	        .aberration = single(settings.aberration_amount * percent),
	        .shutter = single(settings.shutter / 360 * shot.size.height),
	        .bloom = single(settings.bloom_amount),
	        .vignette = single(settings.vignette_amount),
	        .grain = single(settings.grain_amount),
	        .saturation = single(settings.saturation),
	        .contrast = single(settings.contrast),
	        .gamma = single(settings.gamma),
	        .gain = single(settings.gain),
	        .offset = single(settings.offset),
	        .seed = shot.number};
}

static int composite_variant(const Post &post, const Settings &settings)
{
	constexpr int OWN_PASSES = FX_FOG | FX_DOF | FX_MOTION_BLUR;
	if (shows_no_light(settings))
		return TONEMAP_NONE << TONEMAP_SHIFT;
	if (settings.inspect >= INSPECT_COC)
		return (settings.fx & FX_AUTO_EXPOSURE) | settings.inspect << INSPECT_SHIFT;
	return (settings.fx & ~OWN_PASSES) | (post.curve.size > 0) * WITH_CURVE | (post.cube.size > 0) * WITH_CUBE |
	       settings.tonemap << TONEMAP_SHIFT;
}

static void release_unused(Post &post, int fx, size_t relays_used)
{
	for (size_t index = relays_used; index < post.relay.size(); index++)
		gpu_release(post.relay[index]);
	if (!(fx & FX_DOF))
		release(post.defocus);
	if (!(fx & FX_MOTION_BLUR))
		release(post.motion_blur);
	if (!(fx & FX_BLOOM))
		release(post.bloom);
	if (!(fx & FX_AUTO_EXPOSURE))
		release(post.meter);
	if (!(fx & FX_FXAA))
		gpu_release(post.aliased);
}

void develop(Post &post, const Targets &targets, const Stage &stage, const Settings &settings, const Shot &shot,
             const Texture &picture)
{
	int fx = shows_no_light(settings) ? 0 : settings.fx, variant = composite_variant(post, settings);
	Look look = describe_look(post, stage, settings, shot);
	gpu_store(post.uniforms, look);
	Bindings inputs = {.uniforms = post.uniforms, .textures = {targets.color, targets.motion}};

	size_t steps = 0;
	auto step = [&](int effect, auto run) {
		if (!(fx & effect))
			return;
		Texture &result = post.relay[steps++ % post.relay.size()];
		gpu_fit(result, targets.color);
		run(result);
		inputs.textures[0] = result;
	};
	step(FX_FOG, [&](const Texture &result) { add_fog(inputs, stage.sky.shown.radiance, result); });
	step(FX_DOF, [&](const Texture &result) { defocus(post.defocus, inputs, look.aperture, result); });
	step(FX_MOTION_BLUR, [&](const Texture &result) { blur_motion(post.motion_blur, inputs, result); });
	Glow glow = fx & FX_BLOOM ? spread_bloom(post.bloom, inputs) : Glow{};
	if (fx & FX_AUTO_EXPOSURE)
		adapt_exposure(post.meter, inputs);
	release_unused(post, fx, steps);

	time_pass("composite");
	if (variant & FX_FXAA)
		gpu_fit(post.aliased, {.size = picture.size, .format = Format::RGBA16F});
	inputs.buffers = {post.meter.adapted, post.lut};
	inputs.textures[2] = glow.texture;
	inputs.args = {glow.shrink};
	inputs.images = {{{variant & FX_FXAA ? post.aliased : picture}}};
	gpu_dispatch_pixels({"composite", variant}, inputs, picture.size);
	if (variant & FX_FXAA) {
		time_pass("fxaa");
		gpu_dispatch_pixels({"fxaa", fx & FX_DITHER},
		                    {.uniforms = post.uniforms, .textures = {post.aliased}, .images = {{{picture}}}},
		                    picture.size);
	}
}

void release_post(Post &post)
{
	release_unused(post, 0, 0);
	gpu_release_all(post.uniforms, post.lut);
}
