// The pipeline cache, and the threads that compile pipelines in the background.
//
// A dry run (see gpu.h) queues the pipelines that a frame will need, and the compiler threads work through the queue,
// largest shader first. A real dispatch waits for its own pipeline, and compiles it on the spot if no thread has begun.
#include "gpu_backend.h"

#include <condition_variable>
#include <future>
#include <list>
#include <map>

enum class Progress { QUEUED, COMPILING, READY };

struct Pipeline {
	PipelineDesc desc;
	std::shared_ptr<int> id;
	size_t source_bytes; // predicts the time to compile it
	Priority priority;
	Progress progress;
};

// What the build found in a shader's source: see assets/prune_shader.py.
struct ShaderInfo {
	int tested_bits = ~0; // the variant bits that it passes to HAS
	int uniform_bits;     // the variant bits that a GPU tests at run time
	size_t source_bytes;
};

struct CompilerThread {
	std::future<void> finished;
	bool running;
};

static std::mutex pipelines_mutex; // guards `pipelines`, and each thread's `running`
static std::condition_variable pipeline_ready;
static std::list<Pipeline> pipelines; // the most recently used first
static std::vector<CompilerThread> compiler_threads;

static struct DryRun {
	bool active;
	Priority priority;
	bool all_ready;
} dry_run;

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
PipelineDesc describe_pipeline(const Shader &shader, const Pass *pass)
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

// Other threads may use the cache during the compilation itself.
static void compile_pipeline(Pipeline &pipeline, int thread, std::unique_lock<std::mutex> &lock)
{
	pipeline.progress = Progress::COMPILING;
	lock.unlock();
	gpu->create_pipeline(*pipeline.id, pipeline.desc, thread);
	lock.lock();
	pipeline.progress = Progress::READY;
	pipeline_ready.notify_all();
}

static bool compiles_before(const Pipeline &a, const Pipeline &b)
{
	return a.priority == b.priority ? a.source_bytes > b.source_bytes : a.priority == Priority::NOW;
}

static Pipeline *next_queued_pipeline()
{
	Pipeline *next = nullptr;
	for (Pipeline &pipeline : pipelines)
		if (pipeline.progress == Progress::QUEUED && (!next || compiles_before(pipeline, *next)))
			next = &pipeline;
	return next;
}

static void run_compiler_thread(int thread)
{
	std::unique_lock lock(pipelines_mutex);
	while (Pipeline *pipeline = next_queued_pipeline())
		compile_pipeline(*pipeline, thread, lock);
	compiler_threads[thread - 1].running = false;
}

// Starts a thread for each queued pipeline, up to one for each core. With no threads, it compiles them all itself.
static void start_compiler_threads()
{
	std::unique_lock lock(pipelines_mutex);
	const int cores = std::clamp<int>(std::thread::hardware_concurrency(), 1, MAX_COMPILER_THREADS);
	ptrdiff_t queued = std::ranges::count(pipelines, Progress::QUEUED, &Pipeline::progress);
	for (int index = 0; index < cores && queued > 0; index++) {
		if (index == std::ssize(compiler_threads)) {
			if (!gpu->open_compiler(index + 1))
				break;
			compiler_threads.emplace_back();
		}
		if (!compiler_threads[index].running) {
			compiler_threads[index] = {std::async(std::launch::async, run_compiler_thread, index + 1), true};
			queued--;
		}
	}
	if (compiler_threads.empty())
		while (Pipeline *pipeline = next_queued_pipeline())
			compile_pipeline(*pipeline, 0, lock);
}

// Moves the pipeline to the front of the cache, adding it if it is new and evicting the least recently used.
static Pipeline &find_pipeline(const PipelineDesc &desc)
{
	const auto found = std::ranges::find(pipelines, desc, &Pipeline::desc);
	if (found != pipelines.end()) {
		pipelines.splice(pipelines.begin(), pipelines, found);
		return pipelines.front();
	}
	while (pipelines.size() >= MAX_PIPELINES && pipelines.back().progress != Progress::COMPILING)
		pipelines.pop_back();
	pipelines.push_front({.desc = desc,
	                      .id = allocate_resource_id(0),
	                      .source_bytes = shader_info(desc.name).source_bytes,
	                      .priority = Priority::LATER});
	return pipelines.front();
}

int acquire_pipeline(const PipelineDesc &desc)
{
	std::unique_lock lock(pipelines_mutex);
	Pipeline &pipeline = find_pipeline(desc);
	if (dry_run.active) {
		if (dry_run.priority == Priority::NOW)
			pipeline.priority = Priority::NOW;
		dry_run.all_ready &= pipeline.progress == Progress::READY;
		return 0;
	}
	if (pipeline.progress == Progress::QUEUED)
		compile_pipeline(pipeline, 0, lock);
	while (pipeline.progress != Progress::READY)
		pipeline_ready.wait(lock);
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
		if (pipeline.priority == Priority::NOW && pipeline.progress != Progress::READY)
			return true;
	return false;
}

// Abandons the queue, and waits for the pipelines that are being compiled.
void stop_pipelines()
{
	std::unique_lock lock(pipelines_mutex);
	while (Pipeline *pipeline = next_queued_pipeline())
		pipeline->progress = Progress::READY;
	lock.unlock();
	for (const CompilerThread &thread : compiler_threads)
		thread.finished.wait();
	compiler_threads.clear();
	pipelines.clear();
}
