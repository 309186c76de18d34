// Prepares a sky on the GPU, in steps that are short enough to fit between two frames:
//
//   1. generate it if it is built in, and upload what the loader thread has read, a band of rows at a time
//   2. make its mipmaps
//   3. if the scene has spheres or a blurred sky, bake the prefiltered atlas
#include "render_passes.h"

#include <cstring>
#include <thread>

constexpr Size PROCEDURAL_SKY_SIZE = {2048, 1024}; // of a built-in sky
constexpr size_t STAGING_BYTES = 8 << 20;          // the most that one step uploads

static void create_radiance(SkyTextures &textures, Size size, float scale)
{
	gpu_ensure(textures.radiance, {.size = size, .format = Format::RGBA16F, .wrap = Wrap::REPEAT_U, .mipmapped = true});
	textures.scale = scale;
	textures.mip_levels_done = 1;
}

// Returns the SKY_ constant of a built-in sky, or -1 for a file.
static int find_built_in_sky(const std::string &name)
{
	return find_name(split(SKY_NAMES), name);
}

static void generate_sky(SkyTextures &textures)
{
	create_radiance(textures, PROCEDURAL_SKY_SIZE, 1);
	gpu_dispatch_pixels({"sky_procedural", 0, find_built_in_sky(textures.name)}, {{RESULT_IMAGE, textures.radiance}},
	                    PROCEDURAL_SKY_SIZE);
}

// ---- Uploading ----

static void free_sky_job(std::shared_ptr<SkyJob> job)
{
	job.reset();
}

// Cancels the job if it is still running. Freeing a large picture takes milliseconds, so another thread does that.
static void drop_sky_job(Sky &sky)
{
	if (sky.job)
		std::thread(free_sky_job, std::move(sky.job)).detach();
	sky.textures_uploaded = sky.rows_uploaded = 0;
}

static void request_sky(Sky &sky, const std::string &name)
{
	const bool is_new = name != sky.shown.name || sky.file_changed;
	sky.requested = name;
	sky.file_changed = false;
	sky.incoming = {};
	drop_sky_job(sky);
	gpu_ensure(sky.staging, STAGING_BYTES, Memory::UPLOAD); // made with the first sky, to avoid a later stall
	if (!is_new)
		return;
	sky.incoming = {.name = name, .stamp = file_stamp(name)};
	if (find_built_in_sky(name) != SKY_STUDIO) // every other sky has a picture or a star catalogue to read
		sky.job = start_sky_job(name, gpu_info().max_side);
}

struct TextureUpload {
	Texture texture;
	std::span<const std::byte> texels;
};

// Creates the textures for a finished job, unless they exist, and lists what goes into each.
static std::vector<TextureUpload> list_uploads(SkyTextures &textures, const SkyImage &image)
{
	std::vector<TextureUpload> uploads;
	if (find_built_in_sky(textures.name) < 0) {
		create_radiance(textures, image.size, image.scale);
		uploads.push_back({textures.radiance, image.texels});
	}
	if (image.stars) {
		const StarTree &tree = *image.stars;
		gpu_ensure(textures.star_cells, {{STAR_ROW, static_cast<int>(tree.cells.size()) / STAR_ROW}, Format::R32F});
		gpu_ensure(textures.star_nodes,
		           {{STAR_ROW, 2 * static_cast<int>(tree.nodes.size()) / STAR_ROW}, Format::RGBA32F});
		textures.star_levels = tree.grid_levels;
		uploads.push_back({textures.star_cells, std::as_bytes(std::span(tree.cells))});
		uploads.push_back({textures.star_nodes, std::as_bytes(std::span(tree.nodes))});
	}
	return uploads;
}

// Uploads the next band of rows, if the job has finished and the staging buffer is free.
static Error upload_band(Sky &sky, bool may_wait)
{
	if (may_wait) {
		sky.job->done.wait(false);
		gpu_wait(sky.staging_fence);
	}
	if (!sky.job->done || !gpu_done(sky.staging_fence))
		return {};
	if (Error error = sky.job->error) {
		sky.incoming = {};
		drop_sky_job(sky);
		return error;
	}
	const std::vector<TextureUpload> uploads = list_uploads(sky.incoming, sky.job->image);
	const auto &[texture, texels] = uploads[sky.textures_uploaded];
	const size_t row_bytes = texels.size() / texture.size.height;
	const int rows = std::min(static_cast<int>(STAGING_BYTES / row_bytes), texture.size.height - sky.rows_uploaded);
	memcpy(sky.staging.mapped, &texels[sky.rows_uploaded * row_bytes], rows * row_bytes);
	gpu_upload(sky.staging, texture, {sky.rows_uploaded, rows});
	sky.staging_fence = gpu_submit();

	sky.rows_uploaded += rows;
	if (sky.rows_uploaded == texture.size.height) {
		sky.textures_uploaded++;
		sky.rows_uploaded = 0;
	}
	if (sky.textures_uploaded == std::ssize(uploads)) {
		sky.incoming.notice = sky.job->image.notice;
		drop_sky_job(sky);
	}
	return {};
}

// ---- Filtering ----

// One step makes mip levels until it has made as many texels as a built-in sky has, so the small levels share a step.
static void make_mip_levels(SkyTextures &textures)
{
	size_t texels = 0;
	while (textures.mip_levels_done < level_count(textures.radiance) && texels < area(PROCEDURAL_SKY_SIZE)) {
		Texture target = textures.radiance;
		target.level = textures.mip_levels_done++;
		const Size size = level_size(target.size, target.level);
		gpu_dispatch_pixels({"sky_mip"}, {{SKY_TEXTURE, textures.radiance}, {RESULT_IMAGE, target}}, size,
		                    SkyLevelArgs{.sky_level = target.level - 1});
		texels += area(size);
	}
}

static void build_light_tree(Buffer &tree, const Texture &radiance)
{
	constexpr int MAX_SOURCE_SIDE = 2048; // the leaves are summed from the largest mip level that is no larger
	int source_level = 0;
	while (std::max(radiance.size.width, radiance.size.height) >> source_level > MAX_SOURCE_SIDE)
		source_level++;
	gpu_ensure(tree, TREE_LEAVES * sizeof(TreeNode) * 4 / 3); // a quadtree's upper levels add a third
	for (int level = 0; level < TREE_LEVELS; level++)
		gpu_dispatch_pixels({"sky_prefilter", 0, PREFILTER_QUADTREE},
		                    {{SKY_TREE_BUFFER, tree}, {SKY_TEXTURE, radiance}},
		                    {(2 * TREE_LEAVES_DOWN) >> level, TREE_LEAVES_DOWN >> level},
		                    SkyLevelArgs{.sky_level = source_level, .tree_level = level});
}

static void bake_atlas_rows(Buffer &tree, SkyTextures &textures)
{
	if (textures.atlas_rows_done == 0) {
		gpu_ensure(textures.atlas, {.size = {ATLAS_WIDTH, ATLAS_HEIGHT}, .format = Format::RGBA16F});
		build_light_tree(tree, textures.radiance);
		gpu_dispatch({"sky_prefilter", 0, PREFILTER_DOMINANT_LIGHT},
		             {{SKY_TREE_BUFFER, tree}, {RESULT_IMAGE, textures.atlas}}, {1, 1});
	}
	const int workgroup_rows = gpu_info().software ? 1 : 4;
	const int rows = std::min(workgroup_rows * GROUP_HEIGHT * ATLAS_BLOCK, ATLAS_HEIGHT - textures.atlas_rows_done);
	gpu_dispatch_rows({"sky_prefilter", 0, PREFILTER_ATLAS}, {{SKY_TREE_BUFFER, tree}, {RESULT_IMAGE, textures.atlas}},
	                  ATLAS_WIDTH / ATLAS_BLOCK, {textures.atlas_rows_done / ATLAS_BLOCK, rows / ATLAS_BLOCK});
	textures.atlas_rows_done += rows;
}

Texture finished_atlas(const SkyTextures &textures)
{
	return textures.atlas_rows_done == ATLAS_HEIGHT ? textures.atlas : Texture{};
}

static bool needs_atlas(const SkyTextures &textures, const Scene &scene)
{
	const bool is_used = (!scene.spheres.empty() && !is_unlit_view(scene.settings)) || scene.settings.sky_blur > 0;
	return is_used && textures.radiance.id && textures.atlas_rows_done < ATLAS_HEIGHT;
}

// ---- The steps in order ----

void queue_sky_pipelines(const Scene &scene)
{
	SkyTextures scratch = {.name = scene.settings.env};
	if (find_built_in_sky(scratch.name) >= 0)
		generate_sky(scratch);
	create_radiance(scratch, {2, 1}, 1); // the smallest texture that has a mip level to make
	make_mip_levels(scratch);
	Buffer tree = {};
	if (needs_atlas(scratch, scene))
		bake_atlas_rows(tree, scratch);
}

bool sky_ready(const Sky &sky, const Scene &scene)
{
	return sky.requested == scene.settings.env && sky.incoming.name.empty() && !needs_atlas(sky.shown, scene);
}

static void show_incoming_sky(Sky &sky)
{
	if (sky.incoming.atlas_rows_done < ATLAS_HEIGHT) // the scene stopped needing the atlas halfway
		sky.incoming.atlas_rows_done = 0;
	sky.fading = sky.shown;
	sky.shown = sky.incoming;
	sky.incoming = {};
	sky.fade = 0;
	sky.version++;
}

Error step_sky(Renderer &renderer, const Scene &scene, bool may_wait)
{
	Sky &sky = renderer.gpu_scene.sky;
	if (sky.requested != scene.settings.env)
		request_sky(sky, scene.settings.env);
	if (sky_ready(sky, scene))
		return {};
	gpu_begin_dry_run();
	queue_sky_pipelines(scene);
	if (!gpu_end_dry_run() && !may_wait)
		return {};

	time_pass("sky");
	SkyTextures &incoming = sky.incoming;
	if (needs_atlas(sky.shown, scene)) {
		incoming.atlas_rows_done = 0; // this overwrites the light tree, so the incoming atlas must start again
		bake_atlas_rows(sky.light_tree, sky.shown);
		if (!needs_atlas(sky.shown, scene))
			sky.version++;
	} else if (!incoming.radiance.id && find_built_in_sky(incoming.name) >= 0) {
		generate_sky(incoming);
	} else if (sky.job) {
		return upload_band(sky, may_wait);
	} else if (incoming.mip_levels_done < level_count(incoming.radiance)) {
		make_mip_levels(incoming);
	} else if (needs_atlas(incoming, scene)) {
		bake_atlas_rows(sky.light_tree, incoming);
	} else {
		show_incoming_sky(sky);
	}
	return {};
}

Error load_sky(Renderer &renderer, const Scene &scene)
{
	Sky &sky = renderer.gpu_scene.sky;
	const std::string old_notice = sky.shown.notice;
	while (!sky_ready(sky, scene)) {
		if (Error error = step_sky(renderer, scene, true)) {
			sky.requested.clear(); // so that asking for this sky again fails again
			return error;
		}
		gpu_submit();
	}
	fade_sky(renderer, INFINITY);
	if (!sky.shown.notice.empty() && sky.shown.notice != old_notice)
		warn(sky.shown.notice);
	return {};
}

void refresh_sky(Renderer &renderer)
{
	Sky &sky = renderer.gpu_scene.sky;
	const FileStamp stamp = file_stamp(sky.shown.name);
	if (stamp == FileStamp{} || stamp == sky.shown.stamp || sky.requested != sky.shown.name)
		return;
	sky.shown.stamp = stamp;
	sky.file_changed = true;
	sky.requested.clear();
}

void fade_sky(Renderer &renderer, double seconds)
{
	Sky &sky = renderer.gpu_scene.sky;
	sky.fade = std::min(sky.fade + seconds / SKY_FADE_SECONDS, 1.0);
	if (sky.fade == 1)
		sky.fading = {};
}
