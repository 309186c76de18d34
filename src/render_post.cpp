// Post-processing. Fog, depth of field and motion blur each replace the picture, in linear light. Bloom and
// auto-exposure measure it. The composite pass then applies those two, the remaining effects and the tone map.
#include "render_passes.h"

constexpr double FOG_SKY_GAIN = 0.6; // on the sky's mean radiance, in the fog's colour
constexpr double MAX_DOF_RADIUS = 7; // of the gather, in texels
constexpr int MOTION_TILE_ROWS = 24; // a nearer surface can sweep over one tile in each direction
constexpr double FINEST_BLOOM_ROWS = 180, COARSEST_BLOOM_ROWS = 6; // the pyramid's levels between these make the bloom

// The picture on its way through the passes.
struct PostChain {
	Post &post;
	PostUniforms uniforms;
	int variant;       // the feature bits of every pass
	Bindings bindings; // that every pass gets
	Texture color;     // the picture so far
};

// Runs a shader with a thread for each texel of the result.
static void run_post_pass(const PostChain &chain, const char *shader, int own_variant, const Texture &source,
                          const Texture &result, Args args = {})
{
	gpu_dispatch_pixels({shader, chain.variant, own_variant},
	                    merge_bindings(chain.bindings, {{SOURCE_TEXTURE, source}, {RESULT_IMAGE, result}}), result.size,
	                    args);
}

// Replaces the picture with what a shader makes of it.
static void filter_picture(PostChain &chain, const char *shader, int own_variant = 0, Args args = {})
{
	std::array<Texture, 2> &targets = chain.post.ping_pong;
	Texture &target = targets[chain.color.id == targets[0].id ? 1 : 0];
	gpu_ensure(target, {.size = chain.color.size});
	run_post_pass(chain, shader, own_variant, chain.color, target, args);
	chain.color = target;
}

static void blur_dof_layer(PostChain chain, DofLayer &layer, int factor, DofArgs args)
{
	const Size size = divide_up(chain.color.size, factor);
	gpu_ensure(layer.color, {.size = size});
	gpu_ensure(layer.coverage, {.size = size, .format = Format::R32F});
	gpu_ensure(layer.far_field, {.size = size});
	gpu_ensure(layer.near_field, {.size = size});
	chain.bindings = merge_bindings(chain.bindings, {{DOF_SECOND_IMAGE, layer.coverage}});
	run_post_pass(chain, "post_dof", DOF_DOWNSAMPLE, chain.color, layer.color, args);
	chain.bindings =
	    merge_bindings(chain.bindings, {{COVERAGE_TEXTURE, layer.coverage}, {DOF_SECOND_IMAGE, layer.near_field}});
	run_post_pass(chain, "post_dof", DOF_GATHER, layer.color, layer.far_field, args);
}

// Gathers large circles of confusion at a coarse resolution and small ones at a finer one, and combines the two layers.
static void apply_depth_of_field(PostChain &chain)
{
	constexpr int FINE_TEXELS_IN_COARSE = 3;
	time_pass("dof");
	const double max_coc = NEAR_BLUR_LIMIT * chain.uniforms.settings.dof_aperture * chain.uniforms.percent;
	const int coarse_factor = std::max(round_to_int(std::ceil(max_coc / MAX_DOF_RADIUS)), 1);
	const int fine_factor = divide_up(coarse_factor, FINE_TEXELS_IN_COARSE);
	const double max_fine_coc = std::min(max_coc, double{FINE_BLUR_LIMIT} * coarse_factor);
	auto &[coarse, fine] = chain.post.dof;

	DofArgs args = {.coarse_factor = coarse_factor, .fine_factor = fine_factor};
	args.radius = std::max(round_to_int(max_coc / coarse_factor), 1);
	blur_dof_layer(chain, coarse, coarse_factor, args);
	args.is_fine = 1;
	args.radius = std::max(round_to_int(max_fine_coc / fine_factor), 1);
	blur_dof_layer(chain, fine, fine_factor, args);

	chain.bindings = merge_bindings(chain.bindings, {{COARSE_FAR_TEXTURE, coarse.far_field},
	                                                 {COARSE_NEAR_TEXTURE, coarse.near_field},
	                                                 {FINE_FAR_TEXTURE, fine.far_field},
	                                                 {FINE_NEAR_TEXTURE, fine.near_field}});
	filter_picture(chain, "post_dof", DOF_COMBINE, args);
}

static void apply_motion_blur(PostChain &chain, const Texture &motion)
{
	time_pass("motion-blur");
	const char *shader = "post_motion_blur";
	const int tile = divide_up(chain.uniforms.full_height, MOTION_TILE_ROWS);
	const Size grid = divide_up(motion.size, tile);
	VelocityTiles &tiles = chain.post.velocity_tiles;
	gpu_ensure(tiles.column_max, {.size = {motion.size.width, grid.height}, .format = Format::RGBA16F});
	gpu_ensure(tiles.tile_max, {.size = grid, .format = Format::RGBA16F});
	gpu_ensure(tiles.neighbor_max, {.size = grid, .format = Format::RGBA16F});
	run_post_pass(chain, shader, MOTION_TILE_MAX, motion, tiles.column_max, TileArgs{.width = 1, .height = tile});
	run_post_pass(chain, shader, MOTION_TILE_MAX, tiles.column_max, tiles.tile_max,
	              TileArgs{.width = tile, .height = 1});
	run_post_pass(chain, shader, MOTION_TILE_MAX, tiles.tile_max, tiles.neighbor_max,
	              TileArgs{.width = 1, .height = 1, .margin = 1});

	chain.bindings = merge_bindings(chain.bindings, {{NEIGHBOR_MAX_TEXTURE, tiles.neighbor_max}});
	filter_picture(chain, shader, MOTION_PREFILTER);
	filter_picture(chain, shader, MOTION_RECONSTRUCT, TileArgs{.width = tile, .height = tile});
}

// Returns the weight of a pyramid level with so many rows. Each octave of the bloom's range has a weight of 1, and the
// weight fades over an octave at each end, so that the bloom looks the same at any resolution.
static double bloom_level_weight(double rows)
{
	const double octaves_inside = std::min(std::log2(FINEST_BLOOM_ROWS / rows), std::log2(rows / COARSEST_BLOOM_ROWS));
	return std::clamp(octaves_inside + 1, 1e-9, 1.0); // never 0, so that even a picture of one pixel has a total
}

static void build_bloom(const PostChain &chain)
{
	constexpr BloomArgs HALVE = {.scale = 2, .spread = 0.75F, .source_weight = 1}; // weights 1 3 3 1 along each axis
	constexpr BloomArgs QUARTER = {.scale = 4, .spread = 1, .source_weight = 1};   // a box, far finer than the bloom
	time_pass("bloom");
	const BloomArgs first_step = chain.color.size.height >= 8 * FINEST_BLOOM_ROWS ? QUARTER : HALVE;
	std::vector<double> rows = {chain.color.size.height / double{first_step.scale}}; // of each level
	while (rows.back() > COARSEST_BLOOM_ROWS)
		rows.push_back(rows.back() / 2);
	const int levels = static_cast<int>(rows.size());
	Bloom &bloom = chain.post.bloom;
	bloom.pyramid.resize(levels);

	double total = 0;
	for (int level = 0; level < levels; level++) {
		const BloomArgs step = level == 0 ? first_step : HALVE;
		const Texture &source = level == 0 ? chain.color : bloom.pyramid[level - 1];
		gpu_ensure(bloom.pyramid[level], {.size = divide_up(source.size, round_to_int(step.scale))});
		run_post_pass(chain, "post_bloom", 0, source, bloom.pyramid[level], step);
		total += bloom_level_weight(rows[level]);
	}

	// Each level then adds in the one below, up to the finest that has any weight.
	int level = levels - 1;
	double source_weight = bloom_level_weight(rows[level]) / total;
	while (level > 0 && rows[level - 1] < 2 * FINEST_BLOOM_ROWS) {
		level--;
		const BloomArgs step = {.scale = 0.5F,
		                        .spread = 0.5F,
		                        .source_weight = to_float(source_weight),
		                        .own_weight = to_float(bloom_level_weight(rows[level]) / total)};
		run_post_pass(chain, "post_bloom", 0, bloom.pyramid[level + 1], bloom.pyramid[level], step);
		source_weight = 1; // from here on, the source is already a weighted sum
	}
	bloom.result = bloom.pyramid[level];
	bloom.rows = rows[level];
}

static void adapt_exposure(const PostChain &chain)
{
	time_pass("auto-exposure");
	AutoExposure &exposure = chain.post.auto_exposure;
	gpu_ensure(exposure.zones, {.size = {METER_WIDTH, METER_HEIGHT}, .format = Format::R32F});
	run_post_pass(chain, "post_exposure", EXPOSURE_METER, chain.color, exposure.zones);
	const AdaptArgs args = {.is_first_frame = gpu_ensure(exposure.adapted_log2, sizeof(float))};
	gpu_dispatch(
	    {"post_exposure", chain.variant, EXPOSURE_ADAPT},
	    merge_bindings(chain.bindings, {{SOURCE_TEXTURE, exposure.zones}, {ADAPTED_BUFFER, exposure.adapted_log2}}),
	    {1, 1}, args);
}

Error use_lut(Renderer &renderer, const std::string &name)
{
	Post &post = renderer.post;
	const FileStamp stamp = file_stamp(name);
	if (name == post.lut_name) {
		if (stamp == post.lut_stamp)
			return {};
		post.lut_stamp = stamp; // so that a file which has gone bad is reported only once
	}
	const std::shared_ptr<Lut> lut = std::make_shared<Lut>();
	if (name != "none")
		if (Error error = load_lut(name, *lut))
			return error;
	post.lut = lut;
	post.lut_name = name;
	post.lut_stamp = stamp;
	post.lut_version++;
	post.lut_texture = {};
	return {};
}

static void upload_lut(Post &post)
{
	const std::vector<Rgb> &entries = post.lut->entries;
	if (post.lut_texture.id || entries.empty())
		return;
	const Size size = {LUT_ROW, divide_up(static_cast<int>(entries.size()), LUT_ROW)};
	std::vector<float4> texels(area(size));
	for (size_t i = 0; i < entries.size(); i++)
		texels[i] = {entries[i][0], entries[i][1], entries[i][2], 1};
	gpu_ensure(post.lut_texture, {.size = size});
	gpu_write(post.lut_texture, std::as_bytes(std::span(texels)));
}

static LutDomain pack_lut_domain(const LutStage &stage)
{
	return {.low = make_float4(stage.low[0], stage.low[1], stage.low[2], stage.size),
	        .high = make_float4(stage.high[0], stage.high[1], stage.high[2])};
}

// Von Kries adaptation in the display's primaries: a black body at the white point comes out as one at 6500 K does.
static float4 white_balance_gains(const Settings &settings)
{
	const float4 illuminant = blackbody(settings.white_point), white = blackbody(WHITE_KELVIN);
	constexpr double GREEN_STOPS = -0.5, MAGENTA_STOPS = 0.2; // for each unit of tint
	const double green = std::exp2(GREEN_STOPS * settings.white_tint);
	const double magenta = std::exp2(MAGENTA_STOPS * settings.white_tint);
	return make_float4(magenta * white.x / illuminant.x, green * white.y / illuminant.y,
	                   magenta * white.z / std::max(illuminant.z, 0.05F));
}

static PostUniforms pack_post_uniforms(const Renderer &renderer, const Settings &settings, const RenderRequest &request)
{
	const NumericSettings numbers = {
#define NUMBER(name, ...) to_float(settings.name),
#include "shaders/scene_rows.h"
	};
	const double sky_gain = renderer.gpu_scene.key.uniforms.light.sky_gain;
	return {.settings = numbers,
	        .lut_1d = pack_lut_domain(renderer.post.lut->curve),
	        .lut_3d = pack_lut_domain(renderer.post.lut->cube),
	        .white_balance = white_balance_gains(settings),
	        .fog_color = make_float4(FOG_COLOR[0], FOG_COLOR[1], FOG_COLOR[2], FOG_SKY_GAIN * sky_gain),
	        .exposure_gain = to_float(std::exp2(settings.exposure)),
	        .adapt_up = to_float(-std::expm1(-settings.adapt_up * request.seconds)),
	        .adapt_down = to_float(-std::expm1(-settings.adapt_down * request.seconds)),
	        .focus = to_float(settings.dof_focus > 0 ? settings.dof_focus / request.camera.distance : 1),
	        .percent = to_float(full_size(request).height / 100.0),
	        .max_code = request.is_16_bit ? 65535.0F : 255.0F,
	        .width = request.size.width,
	        .height = request.size.height,
	        .top = request.top,
	        .full_height = full_size(request).height,
	        .seed = request.frame_number};
}

// Returns the feature bits: the effects that apply to this picture, and those of shaders/post.h.
static int post_variant(const Lut &lut, const Settings &settings, const RenderRequest &request)
{
	const int projection = camera_in_use(request, request.camera).projection;
	const int variant = (projection == PROJECTION_EQUIRECT ? WITH_WRAP : 0) |
	                    (projection == PROJECTION_FISHEYE ? WITH_FISHEYE_MASK : 0);
	if (is_unlit_view(settings))
		return variant;
	int fx = settings.fx;
	if (request.subframes > 0) // they have blurred the picture already
		fx &= ~FX_MOTION_BLUR;
	if (settings.inspect >= INSPECT_COC)
		fx &= FX_NEEDING_MOTION | FX_AUTO_EXPOSURE;
	return variant | fx | (lut.curve.size > 0 ? WITH_LUT_1D : 0) | (lut.cube.size > 0 ? WITH_LUT_3D : 0);
}

// Runs the effects that have passes of their own, and frees those that are off.
static void run_effects(PostChain &chain, const Texture &motion, const RenderRequest &request)
{
	Post &post = chain.post;
	const int fx = chain.variant;
	if (!(fx & FX_NEEDING_MOTION))
		post.ping_pong = {};

	if (fx & FX_FOG) {
		time_pass("fog");
		filter_picture(chain, "post_fog");
	}

	if (fx & FX_DOF)
		apply_depth_of_field(chain);
	else
		post.dof = {};

	if (!(fx & FX_MOTION_BLUR))
		post.velocity_tiles = {};
	else if (request.previous != request.camera)
		apply_motion_blur(chain, motion);

	// Bloom and exposure depend on the whole picture. In tiled rendering, each band reuses those of a small preview.
	const bool is_band = request.full_height > 0;
	if (!(fx & FX_BLOOM))
		post.bloom = {};
	else if (!is_band || !post.bloom.result.id)
		build_bloom(chain);

	if (!(fx & FX_AUTO_EXPOSURE))
		post.auto_exposure = {};
	else if (!is_band || !post.auto_exposure.zones.id)
		adapt_exposure(chain);
}

void post_process(Renderer &renderer, const Texture &color, const Settings &settings, const RenderRequest &request)
{
	Post &post = renderer.post;
	const PostUniforms uniforms = pack_post_uniforms(renderer, settings, request);
	gpu_store(post.uniforms, uniforms);
	upload_lut(post);
	PostChain chain = {.post = post,
	                   .uniforms = uniforms,
	                   .variant = post_variant(*post.lut, settings, request),
	                   .bindings = {{UNIFORM_BLOCK, post.uniforms},
	                                {MOTION_TEXTURE, renderer.radiance.motion},
	                                {SKY_TEXTURE, renderer.gpu_scene.sky.shown.radiance}},
	                   .color = color};
	run_effects(chain, renderer.radiance.motion, request);

	time_pass("composite");
	chain.bindings = merge_bindings(chain.bindings, {{BLOOM_TEXTURE, post.bloom.result},
	                                                 {ADAPTED_BUFFER, post.auto_exposure.adapted_log2},
	                                                 {LUT_TEXTURE, post.lut_texture}});
	gpu_ensure(renderer.picture, {.size = request.size, .format = request.is_16_bit ? Format::RGBA32F : Format::RGBA8});
	const int tonemap = is_unlit_view(settings) ? TONEMAP_NONE : settings.tonemap;
	const CompositeArgs args = {.bloom_scale = to_float(post.bloom.rows / uniforms.full_height)};
	if (!(chain.variant & FX_FXAA))
		post.fxaa_input = {};
	if (settings.inspect >= INSPECT_COC) {
		run_post_pass(chain, "post_inspect", settings.inspect, chain.color, renderer.picture);
	} else if (chain.variant & FX_FXAA) {
		gpu_ensure(post.fxaa_input,
		           {.size = request.size, .format = request.is_16_bit ? Format::RGBA32F : Format::RGBA16F});
		run_post_pass(chain, "post_composite", tonemap, chain.color, post.fxaa_input, args);
		time_pass("fxaa");
		run_post_pass(chain, "post_fxaa", 0, post.fxaa_input, renderer.picture);
	} else {
		run_post_pass(chain, "post_composite", tonemap, chain.color, renderer.picture, args);
	}
}
