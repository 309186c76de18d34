// The function table that the OpenGL and Vulkan backends fill, and what the GPU layer's own files share.
// Whatever both backends would need is done once, above the table: in gpu.cpp, gpu_pipelines.cpp and gpu_timing.cpp.
#pragma once

#include "gpu.h"

constexpr int MAX_IN_FLIGHT = 8; // the most submissions that may be unfinished at once
constexpr int MAX_COMPILER_THREADS = 8;
constexpr int TIMESTAMP_SLOTS = 1024;

// Every buffer, texture and pipeline has an id, which indexes the backend's array of them. The last ids are scratch
// ids, which compiler threads use for temporary resources when they warm a pipeline up: see gpu_pipelines.cpp.
constexpr int MAX_RESOURCES = 4096;
constexpr int SCRATCH_IDS = SLOT_COUNT + 2; // for each thread: a texture for each slot, a buffer and a pipeline
constexpr int FIRST_SCRATCH_ID = MAX_RESOURCES - MAX_COMPILER_THREADS * SCRATCH_IDS;

constexpr const char *DEVICE_LOST = "the GPU stopped responding";
constexpr const char *OUT_OF_GPU_MEMORY = "the GPU is out of memory";

struct PipelineDesc {
	std::string name; // of the shader
	int variant;      // this and own_variant are compile-time constants of shaders/base.glsl
	int own_variant;
	int color_count; // 0 for a compute pipeline
	std::array<Format, 2> color_formats;
	bool has_depth;
	bool operator==(const PipelineDesc &) const = default;
};

// The layout must match the push constants in shaders/base.glsl.
struct PushConstants {
	int first_row; // where this part of a split dispatch starts; in a split draw, the first instance
	Args args;
};

// What a dispatch waits for.
enum class Barrier {
	COMPUTE, // earlier dispatches; enough between two direct dispatches, and cheaper than FULL
	FULL,    // every earlier command
	NONE     // nothing: it runs concurrently with the previous dispatch
};

// One dispatch or draw, with every slot filled.
struct Command {
	int pipeline;
	PushConstants constants;
	std::array<int, TEXTURES> buffers;                // ids, by slot
	std::array<const Texture *, SLOT_COUNT> textures; // by slot; the buffers' slots, below TEXTURES, are unused
	Size count;                                       // workgroups across and down, or vertices and instances
	int indirect_buffer;                              // the id of a buffer that holds the workgroup counts, or 0
	size_t indirect_offset;
	Barrier barrier;
	RenderTargets targets; // of a draw
};

struct Gpu {
	Error (*list_devices)(Strings &names);
	Error (*start)(const GpuRequest &request, GpuInfo &info);
	void (*stop)(); // also after a failed start

	void (*create_buffer)(Buffer &buffer, Memory memory);
	void (*create_texture)(const Texture &texture);
	void (*create_pipeline)(int id, const PipelineDesc &desc);
	void (*destroy)(int id); // the GPU has finished with the resource

	// Compiler threads count from 1, and each has a context. In it, the thread may create pipelines for the render
	// thread. On a software driver it may also record commands on scratch ids, and submit them as fence 0.
	bool (*open_context)(int thread); // called on the render thread; false if the driver refuses
	void (*use_context)(int thread);  // called on the compiler thread; 0 releases its context

	void (*write_buffer)(const Buffer &buffer, std::span<const std::byte> bytes);
	void (*upload)(const Buffer &from, const Texture &to, Rows rows);
	void (*download)(const Texture &from, const Buffer &to, Rows rows);
	void (*draw)(const Command &command); // a render pass of its own
	void (*dispatch)(const Command &command);
	void (*write_timestamp)(int slot);
	double (*read_timestamp)(int slot); // in seconds, once its submission is done

	bool (*submit)(FenceValue fence, const Texture *present, bool vsync); // true if the picture was shown
	bool (*wait)(FenceValue fence, bool block);                           // true if the fence is done
};

extern const Gpu GL_GPU, VK_GPU;
extern const Gpu *gpu; // the running backend

// gpu.cpp
std::shared_ptr<int> allocate_resource_id(size_t bytes); // the id stays in use while any copy of the pointer lives
Error pick_device(const Strings &names, const std::string &wanted, int &index);
void warn_once(const std::string &message); // safe on a driver's own threads

// gpu_pipelines.cpp
std::string load_shader(const std::string &file); // GLSL or SPIR-V, by the file's name in the build's shaders/
// Waits until the pipeline is compiled, and returns its id. In a dry run, only queues it and returns 0.
int acquire_pipeline(const Shader &shader, const Command &command);
void stop_pipelines();
