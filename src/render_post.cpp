// The camera: the chain of effects that turns radiance into a finished picture.
#include "render_passes.h"

constexpr double FOG_SKY_SHARE = 0.6; // of the sky's mean light, in the fog's glow

Error use_lut(Renderer &renderer, const std::string &name)
{
	Post &post = renderer.post;
	FileStamp stamp = file_stamp(name);
	if (name == post.lut_name && std::exchange(post.lut_stamp, stamp) == stamp)
		return {};
	auto lut = std::make_shared<Lut>();
	if (Error error = name == "none" ? Error{} : load_lut(name, *lut))
		return error;
	gpu_release_all(post.lut_entries, post.lut_rest);
	post.lut = lut;
	post.lut_name = name;
	post.lut_stamp = stamp;
	post.lut_version++;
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

static Look describe_look(const Lut &lut, const GpuScene &gpu_scene, const Settings &settings,
                          const RenderRequest &request)
{
	auto bound = [](const Triple &values, int size) { return float4{values[0], values[1], values[2], to_float(size)}; };
	Numbers numbers = {
#define NUMBER(name, ...) to_float(settings.name),
#include "shaders/scene_rows.h"
	};
	return {.settings = numbers,
	        .balance = white_balance(settings),
	        .fog_color = make_float4(FOG_COLOR[0], FOG_COLOR[1], FOG_COLOR[2],
	                                 FOG_SKY_SHARE * gpu_scene.state.world.light.sky_gains.x),
	        .curve_low = bound(lut.curve.low, lut.curve.size),
	        .curve_high = bound(lut.curve.high, 0),
	        .cube_low = bound(lut.cube.low, lut.cube.size),
	        .cube_high = bound(lut.cube.high, 0),
	        .exposure = to_float(std::exp2(settings.exposure)),
	        .adapt_up = to_float(-std::expm1(-settings.adapt_up * request.seconds)),
	        .adapt_down = to_float(-std::expm1(-settings.adapt_down * request.seconds)),
	        .focus = to_float(settings.dof_focus > 0 ? settings.dof_focus / request.camera.distance : 1),
	        .percent = to_float(full_size(request).height / 100.0),
	        .levels = request.deep ? 65535.0F : 255.0F,
	        .top = request.top,
	        .full_height = full_size(request).height,
	        .seed = request.number,
	        .projection = camera_for(request, request.camera).projection};
}

static Shader composite_for(const Lut &lut, const Settings &settings)
{
	if (shows_no_light(settings))
		return {"post_composite", 0, TONEMAP_NONE << TONEMAP_SHIFT};
	if (settings.inspect >= INSPECT_COC)
		return {"post_composite", settings.fx & FX_AUTO_EXPOSURE, settings.inspect << INSPECT_SHIFT};
	return {"post_composite", settings.fx & effects_with(IN_COMPOSITE),
	        (lut.curve.size > 0) * WITH_CURVE | (lut.cube.size > 0) * WITH_CUBE | settings.tonemap << TONEMAP_SHIFT};
}

void post_process(Renderer &renderer, const Texture &color, const Settings &settings, const RenderRequest &request)
{
	Post &post = renderer.post;
	const Radiance &radiance = renderer.radiance;
	Look look = describe_look(*post.lut, renderer.gpu_scene, settings, request);
	gpu_store(post.uniforms, look);
	if (const std::vector<Triple> &entries = post.lut->entries; !post.lut_entries.id && !entries.empty()) {
		const auto rest = entries.begin() + std::min<ptrdiff_t>(std::ssize(entries), LUT_FIRST_ENTRIES);
		gpu_store(post.lut_entries, std::vector(entries.begin(), rest));
		gpu_store(post.lut_rest, std::vector(rest, entries.end()));
	}
	Bindings bindings = {{UNIFORM_BLOCK, post.uniforms},
	                     {MOTION_TEXTURE, radiance.motion},
	                     {SKY_TEXTURE, renderer.gpu_scene.sky.shown.radiance},
	                     {LUT_BUFFER, post.lut_entries},
	                     {LUT_REST_BUFFER, post.lut_rest}};
	Chain chain = {look, bindings, color, radiance.motion, post.relays};
	chain.variant = look.projection == PROJECTION_EQUIRECT ? WRAPS : 0;
	chain.is_band = request.full_height > 0;
	run_effects(shows_no_light(settings) ? 0 : settings.fx & ~(request.subframes ? FX_MOTION_BLUR : 0), chain,
	            post.scratch);

	time_pass("composite");
	Shader composite = composite_for(*post.lut, settings);
	composite.variant |= chain.variant;
	bool smoothed = composite.variant & FX_FXAA;
	gpu_ensure(renderer.picture, {.size = request.size, .format = request.deep ? Format::RGBA32F : Format::RGBA8});
	if (smoothed)
		gpu_ensure(post.aliased, {.size = request.size, .format = request.deep ? Format::RGBA32F : Format::RGBA16F});
	else
		gpu_release(post.aliased);
	bindings = merge_bindings(
	    chain.bindings, {{SOURCE_TEXTURE, chain.source}, {RESULT_IMAGE, smoothed ? post.aliased : renderer.picture}});
	gpu_dispatch_pixels(composite, bindings, request.size, chain.bloom);
	if (smoothed) {
		time_pass("fxaa");
		gpu_dispatch_pixels(
		    {"post_fxaa", chain.variant | (settings.fx & FX_DITHER)},
		    merge_bindings(bindings, {{SOURCE_TEXTURE, post.aliased}, {RESULT_IMAGE, renderer.picture}}), request.size);
	}
}

void release_post(Post &post)
{
	Chain nothing = {.look = {}, .relays = post.relays};
	run_effects(0, nothing, post.scratch);
	gpu_release_all(post.uniforms, post.aliased, post.lut_entries, post.lut_rest);
}
