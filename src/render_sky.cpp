// The sky on the GPU. A new one is uploaded, filtered and lit a slice at a time while the old one still shows.
#include "render_passes.h"

constexpr Size PAINTED_SIZE = {2048, 1024};
constexpr int TREE_SOURCE_WIDTH = 1024; // the quadtree's leaves are summed from a level no wider than twice this
constexpr int TREE_THREADS = 32;

static void release_image(SkyTextures &image)
{
	gpu_release_all(image.radiance, image.atlas, image.star_cells, image.star_nodes);
	image = {};
}

static void make_radiance(SkyTextures &image, Size size, float scale)
{
	gpu_ensure(image.radiance, {.size = size, .format = Format::RGBA16F, .wrap = Wrap::AROUND, .mipmapped = true});
	image.scale = scale;
	image.levels = 1;
}

static void begin_sky(Sky &sky, const std::string &name)
{
	sky.wanted = name;
	release_image(sky.coming);
	int built_in = find_name(split(SKY_NAMES), name);
	bool is_new = name != sky.shown.name || std::exchange(sky.shown.is_stale, false);
	// With the first sky, since mapping it would cost a later frame.
	if (gpu_ensure(sky.band, SKY_BAND_BYTES, Memory::UPLOAD))
		loader_start(sky.loader, mapped_as<std::byte>(sky.band), gpu_info().max_side);
	loader_request(sky.loader, is_new && built_in != SKY_STUDIO ? name : "");
	if (!is_new)
		return;
	sky.coming.name = name;
	sky.coming.stamp = file_stamp(name);
	if (built_in >= 0) {
		make_radiance(sky.coming, PAINTED_SIZE, 1);
		gpu_dispatch_pixels({"sky_paint", 0, built_in}, {{RESULT_IMAGE, sky.coming.radiance}}, PAINTED_SIZE);
		sky.coming.rows = PAINTED_SIZE.height;
	}
}

static void return_band(Sky &sky, bool may_wait)
{
	if (sky.band_read && may_wait)
		gpu_wait(sky.band_read);
	if (sky.band_read && gpu_done(sky.band_read)) {
		loader_give_back(sky.loader);
		sky.band_read = 0;
	}
}

static Error upload_band(Sky &sky, bool may_wait)
{
	std::optional<SkyBand> band = loader_take(sky.loader, may_wait);
	if (!band)
		return {};
	if (band->error) {
		release_image(sky.coming);
		return band->error;
	}
	sky.coming.stars = band->stars;
	if (sky.coming.radiance.id && band->stars) { // the built-in ones have a painted sky behind them
		loader_give_back(sky.loader);
		return {};
	}
	make_radiance(sky.coming, band->size, band->scale);
	sky.coming.remark = band->remark;
	gpu_upload(sky.band, sky.coming.radiance, {band->first_row, band->row_count});
	sky.band_read = gpu_submit();
	sky.coming.rows += band->row_count;
	return {};
}

// The cells, and then the nodes some rows at a time.
static void upload_stars(SkyTextures &image)
{
	constexpr int ROWS = SKY_BAND_BYTES / (STAR_ROW * sizeof(float4)), NODES_ACROSS = STAR_ROW / 2;
	const StarTree &tree = *image.stars;
	if (gpu_ensure(image.star_cells, {{STAR_ROW, static_cast<int>(tree.cells.size()) / STAR_ROW}, Format::R32F}))
		return gpu_write(image.star_cells, std::as_bytes(std::span(tree.cells)));
	gpu_ensure(image.star_nodes, {.size = {STAR_ROW, static_cast<int>(tree.nodes.size()) / NODES_ACROSS}});
	int rows = std::min(ROWS, image.star_nodes.size.height - image.star_rows);
	gpu_write(image.star_nodes,
	          std::as_bytes(std::span(tree.nodes).subspan(image.star_rows * NODES_ACROSS, rows * NODES_ACROSS)),
	          image.star_rows);
	if ((image.star_rows += rows) == image.star_nodes.size.height)
		image.star_levels = std::exchange(image.stars, nullptr)->levels;
}

// A large level is a slice by itself; the small ones go together.
static void filter_levels(SkyTextures &image)
{
	for (size_t texels = 0; image.levels < level_count(image.radiance) && texels < area(PAINTED_SIZE); image.levels++) {
		Size size = level_size(image.radiance.size, image.levels);
		Texture level = image.radiance;
		level.level = image.levels;
		gpu_dispatch_pixels({"sky_mip"}, {{SKY_TEXTURE, image.radiance}, {RESULT_IMAGE, level}}, size,
		                    SkyLevelArgs{.sky_level = image.levels - 1});
		texels += area(size);
	}
}

static void build_tree(Sky &sky, const SkyTextures &image)
{
	int source = 0;
	while (std::max(image.radiance.size.width, image.radiance.size.height) >> source > 2 * TREE_SOURCE_WIDTH)
		source++;
	gpu_ensure(sky.tree, TREE_LEAVES * sizeof(TreeNode) * 4 / 3);
	for (int level = 0; level < TREE_LEVELS; level++)
		gpu_dispatch({"sky_tree"}, {{SKY_TREE_BUFFER, sky.tree}, {SKY_TEXTURE, image.radiance}},
		             {(TREE_LEAVES >> 2 * level) / TREE_THREADS, 1},
		             SkyLevelArgs{.sky_level = source, .tree_level = level});
}

static void bake_atlas_rows(Sky &sky, SkyTextures &image)
{
	if (image.atlas_rows == 0) {
		gpu_ensure(image.atlas, {.size = {ATLAS_WIDTH, ATLAS_HEIGHT}, .format = Format::RGBA16F});
		build_tree(sky, image);
		gpu_dispatch({"sky_brightest"}, {{SKY_TREE_BUFFER, sky.tree}, {RESULT_IMAGE, image.atlas}}, {1, 1});
	}
	int count = std::min((gpu_info().software ? 1 : 4) * GROUP_HEIGHT * ATLAS_BLOCK, ATLAS_HEIGHT - image.atlas_rows);
	gpu_dispatch_rows({"sky_atlas"}, {{SKY_TREE_BUFFER, sky.tree}, {RESULT_IMAGE, image.atlas}},
	                  ATLAS_WIDTH / ATLAS_BLOCK, {image.atlas_rows / ATLAS_BLOCK, count / ATLAS_BLOCK});
	image.atlas_rows += count;
}

Texture finished_atlas(const SkyTextures &image)
{
	return image.atlas_rows == ATLAS_HEIGHT ? image.atlas : Texture{};
}

static bool needs_atlas(const SkyTextures &image, const Scene &scene)
{
	bool lit = (!scene.spheres.empty() && !shows_no_light(scene.settings)) || scene.settings.sky_blur > 0;
	return lit && image.radiance.id && !finished_atlas(image).id;
}

bool sky_ready(const Sky &sky, const Scene &scene)
{
	return sky.wanted == scene.settings.env && sky.coming.name.empty() && !needs_atlas(sky.shown, scene);
}

Error step_sky(Renderer &renderer, const Scene &scene, bool may_wait)
{
	Sky &sky = renderer.gpu_scene.sky;
	return_band(sky, may_wait);
	if (sky_ready(sky, scene))
		return {};
	time_pass("sky");
	SkyTextures &coming = sky.coming;
	if (sky.wanted != scene.settings.env) {
		begin_sky(sky, scene.settings.env);
	} else if (needs_atlas(sky.shown, scene)) {
		coming.atlas_rows = 0; // they share the tree
		bake_atlas_rows(sky, sky.shown);
		sky.version += !needs_atlas(sky.shown, scene);
	} else if (!coming.radiance.id || coming.rows < coming.radiance.size.height ||
	           (coming.name == BUILT_IN_STARS && !coming.stars && !coming.star_levels)) {
		return upload_band(sky, may_wait);
	} else if (coming.stars) {
		upload_stars(coming);
	} else if (coming.levels < level_count(coming.radiance)) {
		filter_levels(coming);
	} else if (needs_atlas(coming, scene)) {
		bake_atlas_rows(sky, coming);
	} else {
		release_image(sky.fading);
		sky.fading = std::exchange(sky.shown, std::exchange(coming, {}));
		sky.shown.atlas_rows = finished_atlas(sky.shown).id ? ATLAS_HEIGHT : 0;
		sky.fade = 0;
		sky.version++;
	}
	return {};
}

void refresh_sky(Renderer &renderer)
{
	Sky &sky = renderer.gpu_scene.sky;
	FileStamp stamp = file_stamp(sky.shown.name);
	if (stamp != FileStamp{} && sky.wanted == sky.shown.name && std::exchange(sky.shown.stamp, stamp) != stamp) {
		sky.shown.is_stale = true;
		sky.wanted.clear();
	}
}

void fade_sky(Renderer &renderer, double seconds)
{
	Sky &sky = renderer.gpu_scene.sky;
	sky.fade = std::min(sky.fade + seconds / SKY_FADE_SECONDS, 1.0);
	if (sky.fade == 1)
		release_image(sky.fading);
}

void release_sky(Sky &sky)
{
	loader_stop(sky.loader);
	for (SkyTextures *image : {&sky.shown, &sky.fading, &sky.coming})
		release_image(*image);
	gpu_release(sky.band);
	gpu_release(sky.tree);
}
