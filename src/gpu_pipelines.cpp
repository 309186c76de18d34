// The pipeline cache, and the threads that compile pipelines in the background.
//
// A dry run (see gpu.h) queues the pipelines that a frame will need, and the compiler threads work through the queue,
// largest shader first. A real dispatch waits for its own pipeline, or compiles it on the spot if no thread has begun.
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
#include <stb/stb_image.h>
#include <thread>

// All that a software driver's code depends on in the textures of one command: the render targets, and then the slots.
constexpr int COLOR_TARGET = 0, DEPTH_TARGET = 2;
using TextureLayout = std::array<TextureDesc, SLOT_COUNT>;

struct Pipeline {
	PipelineDesc desc;
	std::shared_ptr<int> id;
	size_t source_bytes; // predicts its compile time and its memory
	Priority priority;
	bool created;
	bool busy;                          // a thread is working on it
	std::vector<TextureLayout> layouts; // that it has been asked for; empty unless the driver needs warming up
	size_t warm_layouts;                // how many of those have their code
};

// What the build found in a shader's source: see assets/prune_shader.py.
struct ShaderInfo {
	int tested_bits;  // the variant bits that it passes to HAS
	int uniform_bits; // the variant bits that a GPU tests at run time
	size_t source_bytes;
};

struct CompilerThread {
	std::thread thread;
	bool running;
};

static std::mutex pipelines_mutex; // guards `pipelines`, and each thread's `running`
static std::condition_variable pipeline_finished;
static std::list<Pipeline> pipelines; // the most recently used first
static std::vector<CompilerThread> compiler_threads;

static struct DryRun {
	bool active;
	Priority priority;
	bool all_ready;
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
		std::sscanf(std::string(embedded("shaders/" + name + ".info")).c_str(), "%d %d %zu", &info.tested_bits,
		            &info.uniform_bits, &info.source_bytes);
	return info;
}

// A software driver runs both sides of a branch, so there every tested bit is a compile-time constant.
static PipelineDesc describe_pipeline(const Shader &shader, const Pass *pass)
{
	const ShaderInfo &info = shader_info(shader.name);
	const int uniform_bits = gpu_info().software ? 0 : info.uniform_bits;
	PipelineDesc desc = {.name = shader.name,
	                     .variant = shader.variant & info.tested_bits & ~uniform_bits,
	                     .own_variant = shader.own_variant,
	                     .uniform_bits = uniform_bits};
	if (pass) {
		desc.color_count = pass->colors[1].id ? 2 : 1;
		desc.color_formats = {pass->colors[0].format, pass->colors[1].format};
		desc.has_depth = pass->depth.id != 0;
	}
	return desc;
}

// Warming up a software driver.

static bool needs_warm_up()
{
	static const char *const cache_disabled = std::getenv("MESA_SHADER_CACHE_DISABLE");
	return gpu_info().software && (!cache_disabled || cache_disabled == std::string_view("false"));
}

// A tiny texture that needs the same code. Of a size, the code depends only on which sides are powers of two.
static TextureDesc shrink_texture(TextureDesc desc)
{
	if (desc.size.width > 0)
		desc.size = {std::has_single_bit<unsigned>(desc.size.width) ? 4 : 3,
		             std::has_single_bit<unsigned>(desc.size.height) ? 4 : 3};
	desc.layers = std::min(desc.layers, 1);
	return desc;
}

static TextureLayout describe_textures(const Command &command, const Pass *pass)
{
	TextureLayout layout = {};
	if (pass)
		layout = {shrink_texture(pass->colors[0]), shrink_texture(pass->colors[1]), shrink_texture(pass->depth)};
	for (int slot = TEXTURES; slot < SLOT_COUNT; slot++)
		layout[slot] = shrink_texture(*command.textures[slot]);
	return layout;
}

// Dispatches no workgroups, or draws one triangle from a buffer of zeros, with resources in the thread's scratch ids.
static void warm_up_pipeline(const PipelineDesc &desc, const TextureLayout &layout, int thread)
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
		if (layout[slot].size.width > 0) {
			textures[slot] = {layout[slot], next_id++};
			gpu->create_texture(textures[slot]);
			command.textures[slot] = &textures[slot];
		}
	gpu->create_pipeline(command.pipeline, desc);
	if (desc.color_count > 0) {
		gpu->begin_pass({{textures[COLOR_TARGET], textures[COLOR_TARGET + 1]}, textures[DEPTH_TARGET]}, true);
		gpu->draw(command);
		gpu->end_pass();
	} else {
		gpu->dispatch(command);
	}
	gpu->submit(0, nullptr, false);
	gpu->wait(0, true);
	for (int id = first_id; id < next_id; id++)
		gpu->destroy(id);
}

// The compiler threads.

static bool is_ready(const Pipeline &pipeline)
{
	return pipeline.created && pipeline.warm_layouts == pipeline.layouts.size();
}

static bool is_queued(const Pipeline &pipeline)
{
	return !pipeline.busy && !is_ready(pipeline);
}

// Creates the pipeline, and on a compiler thread (not thread 0) warms it up. The cache is unlocked meanwhile.
static void compile_pipeline(Pipeline &pipeline, int thread, std::unique_lock<std::mutex> &lock)
{
	const std::vector<TextureLayout> layouts = pipeline.layouts;
	pipeline.busy = true;
	lock.unlock();
	if (thread > 0) {
		gpu->use_context(thread);
		for (size_t index = pipeline.warm_layouts; index < layouts.size(); index++)
			warm_up_pipeline(pipeline.desc, layouts[index], thread);
	}
	if (!pipeline.created)
		gpu->create_pipeline(*pipeline.id, pipeline.desc);
	if (thread > 0)
		gpu->use_context(0);
	lock.lock();
	pipeline.created = true;
	pipeline.warm_layouts = layouts.size();
	pipeline.busy = false;
	pipeline_finished.notify_all();
}

static bool compiles_before(const Pipeline &a, const Pipeline &b)
{
	return a.priority == b.priority ? a.source_bytes > b.source_bytes : a.priority == Priority::NOW;
}

static Pipeline *next_queued_pipeline()
{
	Pipeline *next = nullptr;
	for (Pipeline &pipeline : pipelines)
		if (is_queued(pipeline) && (!next || compiles_before(pipeline, *next)))
			next = &pipeline;
	return next;
}

// Waits for as long as pipelines keep finishing quickly, which means that the driver has them in its cache.
static void wait_for_slow_pipeline(std::unique_lock<std::mutex> &lock)
{
	constexpr std::chrono::milliseconds SLOW(60);
	while (next_queued_pipeline())
		if (pipeline_finished.wait_for(lock, SLOW) == std::cv_status::timeout)
			return;
}

// Thread 1 alone compiles guesses, so that the others are free when a frame needs something else. The others also hold
// back on OpenGL, where the first use of a context can stall every thread for 40 ms.
static void run_compiler_thread(int thread)
{
	std::unique_lock lock(pipelines_mutex);
	if (thread > 1 && gpu_info().backend == BACKEND_GL)
		wait_for_slow_pipeline(lock);
	while (Pipeline *pipeline = next_queued_pipeline()) {
		if (pipeline->priority == Priority::LATER && thread > 1)
			break;
		compile_pipeline(*pipeline, thread, lock);
	}
	compiler_threads[thread - 1].running = false;
}

// Starts up to one thread for each core. If the driver allows no threads, compiles everything before it returns.
static void start_compiler_threads()
{
	std::unique_lock lock(pipelines_mutex);
	const int cores = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, MAX_COMPILER_THREADS);
	int wanted = 0;
	for (const Pipeline &pipeline : pipelines)
		wanted += is_queued(pipeline) && pipeline.priority == Priority::NOW;
	if (wanted == 0 && next_queued_pipeline() && (compiler_threads.empty() || !compiler_threads[0].running))
		wanted = 1;
	for (int index = 0; index < cores && wanted > 0; index++) {
		if (index == std::ssize(compiler_threads)) {
			lock.unlock(); // opening a context is slow, and the threads already started need not wait for it
			const bool opened = gpu->open_context(index + 1);
			lock.lock();
			if (!opened)
				break;
			compiler_threads.emplace_back();
		}
		if (!compiler_threads[index].running) {
			if (compiler_threads[index].thread.joinable())
				compiler_threads[index].thread.join();
			compiler_threads[index] = {std::thread(run_compiler_thread, index + 1), true};
			wanted--;
		}
	}
	if (compiler_threads.empty())
		while (Pipeline *pipeline = next_queued_pipeline())
			compile_pipeline(*pipeline, 0, lock);
}

// The cache.

// Lavapipe keeps about 150 bytes for each byte of a pipeline's source, so there the cache has a limit on that too.
static bool is_cache_full()
{
	constexpr size_t MAX_SOFTWARE_SOURCE_BYTES = 2'000'000; // more than the most elaborate frame needs
	size_t source_bytes = 0;
	for (const Pipeline &pipeline : pipelines)
		source_bytes += pipeline.source_bytes;
	return std::ssize(pipelines) >= MAX_PIPELINES || (gpu_info().software && source_bytes > MAX_SOFTWARE_SOURCE_BYTES);
}

// Moves the pipeline to the front of the cache. A new one may evict the least recently used.
static Pipeline &find_pipeline(const PipelineDesc &desc)
{
	for (auto pipeline = pipelines.begin(); pipeline != pipelines.end(); ++pipeline)
		if (pipeline->desc == desc) {
			pipelines.splice(pipelines.begin(), pipelines, pipeline);
			return *pipeline;
		}
	while (is_cache_full() && !pipelines.back().busy)
		pipelines.pop_back();
	pipelines.push_front({.desc = desc,
	                      .id = allocate_resource_id(0),
	                      .source_bytes = shader_info(desc.name).source_bytes,
	                      .priority = Priority::LATER});
	return pipelines.front();
}

int acquire_pipeline(const Shader &shader, const Pass *pass, const Command &command)
{
	std::unique_lock lock(pipelines_mutex);
	Pipeline &pipeline = find_pipeline(describe_pipeline(shader, pass));
	if (needs_warm_up()) {
		const TextureLayout layout = describe_textures(command, pass);
		if (std::find(pipeline.layouts.begin(), pipeline.layouts.end(), layout) == pipeline.layouts.end())
			pipeline.layouts.push_back(layout);
	}
	if (dry_run.active) {
		if (dry_run.priority == Priority::NOW)
			pipeline.priority = Priority::NOW;
		dry_run.all_ready &= is_ready(pipeline);
		return 0;
	}
	while (pipeline.busy)
		pipeline_finished.wait(lock);
	if (!is_ready(pipeline))
		compile_pipeline(pipeline, 0, lock);
	return *pipeline.id;
}

void gpu_begin_dry_run(Priority priority)
{
	dry_run = {.active = true, .priority = priority, .all_ready = true};
}

bool gpu_end_dry_run()
{
	dry_run.active = false;
	start_compiler_threads();
	return dry_run.all_ready;
}

bool gpu_in_dry_run()
{
	return dry_run.active;
}

bool gpu_is_compiling()
{
	std::scoped_lock lock(pipelines_mutex);
	for (const Pipeline &pipeline : pipelines)
		if (pipeline.priority == Priority::NOW && !is_ready(pipeline))
			return true;
	return false;
}

// Abandons the queue, and waits for the pipelines that are being compiled.
void stop_pipelines()
{
	std::unique_lock lock(pipelines_mutex);
	while (const Pipeline *pipeline = next_queued_pipeline())
		pipelines.erase(std::ranges::find(pipelines, pipeline->id, &Pipeline::id));
	lock.unlock();
	pipeline_finished.notify_all();
	for (CompilerThread &compiler : compiler_threads)
		compiler.thread.join();
	compiler_threads.clear();
	pipelines.clear();
}
