// The pipeline cache, and the threads that compile pipelines in the background.
//
// A dry run (see gpu.h) queues the pipelines that a frame will need, and the compiler threads work through the queue,
// largest shader first. A real dispatch waits for its own pipeline, or may compile it itself if no thread has begun.
//
// Mesa's software drivers generate machine code not when a pipeline is created but when it is first used, and again
// for each new combination of texture formats. So there a compiler thread also warms the pipeline up: it runs an empty
// dispatch in its own context, which leaves the code in the driver's disk cache for the render thread to load.
#include "gpu_backend.h"

#include <bit>
#include <condition_variable>
#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <stb/stb_image.h>
#include <thread>

// The properties of a command's textures that a software driver's machine code depends on. It is indexed by slot.
// Slots 0 to 2, which are for buffers, hold the two colour targets and the depth target instead.
using TextureSignature = std::array<TextureDesc, SLOT_COUNT>;

constexpr int RENDER_THREAD = 0; // compiler threads count from 1

struct Pipeline {
	PipelineDesc desc;
	std::shared_ptr<int> id;
	size_t source_bytes; // predicts its compile time and its memory
	Priority priority;
	bool busy;                                // a thread is working on it
	std::vector<TextureSignature> signatures; // each one that it is used with; without warm-up, a single empty one
	size_t compiled_signatures;               // how many of those have been compiled
};

// What the build found in a shader's source: see assets/prune_shader.py.
struct ShaderInfo {
	int tested_bits; // the variant bits that it passes to HAS
	size_t source_bytes;
};

static struct PipelineCache {
	std::mutex mutex; // guards `pipelines` and `stopping`
	std::condition_variable changed;
	std::list<Pipeline> pipelines; // the most recently used first
	std::vector<std::thread> threads;
	bool stopping;
} cache;

static struct DryRun {
	bool active;
	Priority priority;
	int missing; // commands whose pipelines are not ready
} dry_run;

// Shader sources.

// A gzip file with no name in it is a 10-byte header, the deflated data, a checksum and the size (RFC 1952).
std::string load_shader(const std::string &file)
{
	constexpr int HEADER_BYTES = 10;
	const std::string_view gzip = embedded("shaders/" + file + ".gz");
	if (gzip.empty())
		die("there is no shader " + file);
	int size = 0;
	std::memcpy(&size, &gzip[gzip.size() - sizeof size], sizeof size);
	std::string code(size, '\0');
	stbi_zlib_decode_noheader_buffer(code.data(), size, &gzip[HEADER_BYTES],
	                                 static_cast<int>(gzip.size()) - HEADER_BYTES);
	return code;
}

static const ShaderInfo &shader_info(const std::string &name)
{
	static std::map<std::string, ShaderInfo> known;
	const auto [entry, is_new] = known.try_emplace(name);
	ShaderInfo &info = entry->second;
	if (is_new)
		std::sscanf(std::string(embedded("shaders/" + name + ".info")).c_str(), "%d %zu", &info.tested_bits,
		            &info.source_bytes);
	return info;
}

static PipelineDesc describe_pipeline(const Shader &shader, const RenderTargets &targets)
{
	int color_count = 0;
	for (const Texture &color : targets.colors)
		if (color.id)
			color_count++;
	return {.name = shader.name,
	        .variant = shader.variant & shader_info(shader.name).tested_bits,
	        .own_variant = shader.own_variant,
	        .color_count = color_count,
	        .color_formats = {targets.colors[0].format, targets.colors[1].format},
	        .has_depth = targets.depth.id != 0};
}

// Warming up a software driver.

// Warming up works through Mesa's disk cache, so it is no use if that is disabled.
static bool needs_warm_up()
{
	static const char *const cache_disabled = std::getenv("MESA_SHADER_CACHE_DISABLE");
	return gpu_info().software && (!cache_disabled || cache_disabled == std::string_view("false"));
}

// Describes a tiny texture that gets the same machine code. The code depends on the size only through which sides are
// powers of two (these become 4, and others 3), and on whether there are several layers.
static TextureDesc shrink_texture(TextureDesc desc)
{
	if (desc.size.width > 0)
		desc.size = {std::has_single_bit<unsigned>(desc.size.width) ? 4 : 3,
		             std::has_single_bit<unsigned>(desc.size.height) ? 4 : 3};
	desc.layers = std::min(desc.layers, 2);
	return desc;
}

static TextureSignature describe_textures(const Command &command)
{
	const auto &[colors, depth, clear_depth] = command.targets;
	TextureSignature signature = {shrink_texture(colors[0]), shrink_texture(colors[1]), shrink_texture(depth)};
	for (int slot = TEXTURES; slot < SLOT_COUNT; slot++)
		signature[slot] = shrink_texture(*command.textures[slot]);
	return signature;
}

// Dispatches no workgroups, or draws one triangle from a buffer of zeros, with resources in the thread's scratch ids.
static void warm_up_pipeline(const PipelineDesc &desc, const TextureSignature &signature, int thread)
{
	const int first_id = FIRST_SCRATCH_ID + (thread - 1) * SCRATCH_IDS;
	int next_id = first_id;
	Buffer zeros = {.id = next_id++, .size = 16384};
	gpu->create_buffer(zeros, Memory::UPLOAD);
	std::memset(zeros.mapped, 0, zeros.size);
	Command command = {.pipeline = next_id++, .count = {3, 1}, .indirect_buffer = zeros.id, .barrier = Barrier::FULL};
	command.buffers.fill(zeros.id);
	std::array<Texture, SLOT_COUNT> textures = {};
	for (int slot = 0; slot < SLOT_COUNT; slot++)
		if (signature[slot].size.width > 0) {
			textures[slot] = {signature[slot], next_id++};
			gpu->create_texture(textures[slot]);
			command.textures[slot] = &textures[slot];
		}
	gpu->create_pipeline(command.pipeline, desc);
	command.targets = {{textures[0], textures[1]}, textures[2]};
	if (desc.color_count > 0)
		gpu->draw(command);
	else
		gpu->dispatch(command);
	gpu->submit(0, nullptr, false);
	gpu->wait(0, true);
	for (int id = first_id; id < next_id; id++)
		gpu->destroy(id);
}

// The compiler threads.

static bool is_ready(const Pipeline &pipeline)
{
	return pipeline.compiled_signatures == pipeline.signatures.size();
}

// Creates the pipeline, and on a compiler thread warms it up. The cache is unlocked meanwhile.
static void compile_pipeline(Pipeline &pipeline, int thread, std::unique_lock<std::mutex> &lock)
{
	const std::vector<TextureSignature> signatures = pipeline.signatures;
	pipeline.busy = true;
	lock.unlock();
	if (thread != RENDER_THREAD) {
		gpu->use_context(thread);
		for (size_t index = pipeline.compiled_signatures; index < signatures.size() && needs_warm_up(); index++)
			warm_up_pipeline(pipeline.desc, signatures[index], thread);
	}
	if (pipeline.compiled_signatures == 0)
		gpu->create_pipeline(*pipeline.id, pipeline.desc);
	if (thread != RENDER_THREAD)
		gpu->use_context(0);
	if (thread != RENDER_THREAD && gpu_info().software)
		trim_heap(); // the compiler's garbage would otherwise add up to hundreds of megabytes in a window
	lock.lock();
	pipeline.compiled_signatures = signatures.size();
	pipeline.busy = false;
	cache.changed.notify_all();
}

// Returns the largest pipeline of that priority that waits for a thread, or null.
static Pipeline *next_in_queue(Priority priority)
{
	Pipeline *next = nullptr;
	for (Pipeline &pipeline : cache.pipelines) {
		const bool queued = pipeline.priority == priority && !pipeline.busy && !is_ready(pipeline);
		if (queued && (!next || pipeline.source_bytes > next->source_bytes))
			next = &pipeline;
	}
	return next;
}

// Only thread 1 compiles speculatively, so that the others are free when a frame needs something else.
// On OpenGL the first use of a context can stall every thread for 40 ms. So there the others hold back for as long as
// pipelines keep finishing quickly, which means that the driver has them in its disk cache.
static void run_compiler_thread(int thread)
{
	constexpr std::chrono::milliseconds CACHE_MISS_TIME(60); // a compilation this long has missed the disk cache
	bool holding_back = thread > 1 && gpu_info().backend == BACKEND_GL;
	std::unique_lock lock(cache.mutex);
	while (!cache.stopping) {
		Pipeline *pipeline = next_in_queue(Priority::NOW);
		if (!pipeline && thread == 1)
			pipeline = next_in_queue(Priority::LATER);
		if (!pipeline)
			cache.changed.wait(lock);
		else if (holding_back)
			holding_back = cache.changed.wait_for(lock, CACHE_MISS_TIME) != std::cv_status::timeout;
		else
			compile_pipeline(*pipeline, thread, lock);
	}
}

// Adds threads, up to one for each core. If the driver allows none, compiles what is needed now before it returns.
static void wake_compiler_threads(int jobs)
{
	const int cores = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, MAX_COMPILER_THREADS);
	cache.changed.notify_all();
	for (int thread = static_cast<int>(cache.threads.size()) + 1; thread <= std::min(jobs, cores); thread++) {
		if (!gpu->open_context(thread))
			break;
		cache.threads.emplace_back(run_compiler_thread, thread);
	}
	std::unique_lock lock(cache.mutex);
	while (cache.threads.empty() && next_in_queue(Priority::NOW))
		compile_pipeline(*next_in_queue(Priority::NOW), RENDER_THREAD, lock);
}

// The cache.

// Lavapipe keeps about 150 bytes for each byte of a pipeline's source, so there the cache has a limit on that too.
static bool is_cache_full()
{
	constexpr size_t MAX_SOFTWARE_SOURCE_BYTES = 2'000'000; // more than the most elaborate frame needs
	size_t source_bytes = 0;
	for (const Pipeline &pipeline : cache.pipelines)
		source_bytes += pipeline.source_bytes;
	return std::ssize(cache.pipelines) >= MAX_PIPELINES ||
	       (gpu_info().software && source_bytes > MAX_SOFTWARE_SOURCE_BYTES);
}

// Moves the pipeline to the front of the cache. Adding one may evict the least recently used.
static Pipeline &find_or_add_pipeline(const PipelineDesc &desc)
{
	for (auto pipeline = cache.pipelines.begin(); pipeline != cache.pipelines.end(); ++pipeline)
		if (pipeline->desc == desc) {
			cache.pipelines.splice(cache.pipelines.begin(), cache.pipelines, pipeline);
			return *pipeline;
		}
	while (is_cache_full() && !cache.pipelines.back().busy)
		cache.pipelines.pop_back();
	cache.pipelines.push_front({.desc = desc,
	                            .id = allocate_resource_id(0),
	                            .source_bytes = shader_info(desc.name).source_bytes,
	                            .priority = Priority::LATER});
	return cache.pipelines.front();
}

int acquire_pipeline(const Shader &shader, const Command &command)
{
	std::unique_lock lock(cache.mutex);
	Pipeline &pipeline = find_or_add_pipeline(describe_pipeline(shader, command.targets));
	const TextureSignature signature = needs_warm_up() ? describe_textures(command) : TextureSignature{};
	if (std::ranges::count(pipeline.signatures, signature) == 0)
		pipeline.signatures.push_back(signature);
	if (dry_run.active) {
		if (dry_run.priority == Priority::NOW)
			pipeline.priority = Priority::NOW;
		if (!is_ready(pipeline))
			dry_run.missing++;
		return 0;
	}
	// Lavapipe generates code serially for pipelines that are not warmed up, so there it is quicker to wait for a
	// thread.
	const bool waits_for_thread = needs_warm_up() && pipeline.priority == Priority::NOW && !cache.threads.empty();
	while (pipeline.busy || (waits_for_thread && pipeline.compiled_signatures == 0))
		cache.changed.wait(lock);
	if (!is_ready(pipeline))
		compile_pipeline(pipeline, RENDER_THREAD, lock);
	return *pipeline.id;
}

void gpu_begin_dry_run(Priority priority)
{
	dry_run = {.active = true, .priority = priority};
}

bool gpu_end_dry_run()
{
	dry_run.active = false;
	if (dry_run.missing > 0)
		wake_compiler_threads(dry_run.priority == Priority::NOW ? dry_run.missing : 1);
	return dry_run.missing == 0;
}

bool gpu_in_dry_run()
{
	return dry_run.active;
}

bool gpu_is_compiling()
{
	std::scoped_lock lock(cache.mutex);
	for (const Pipeline &pipeline : cache.pipelines)
		if (pipeline.priority == Priority::NOW && !is_ready(pipeline))
			return true;
	return false;
}

// Abandons the queue, and waits for the pipelines that are being compiled.
void stop_pipelines()
{
	std::unique_lock lock(cache.mutex);
	cache.stopping = true;
	lock.unlock();
	cache.changed.notify_all();
	for (std::thread &thread : cache.threads)
		thread.join();
	cache.threads.clear();
	cache.pipelines.clear();
	cache.stopping = false;
}
