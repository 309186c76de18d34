// The GPU as the render passes see it: textures, buffers, compute dispatches and draws, the same on OpenGL and Vulkan.
//
// - Commands run in order, with a barrier between any two, except between gpu_begin_concurrent and gpu_end_concurrent.
// - Row 0 of every texture is the top of the picture.
// - Texture and Buffer are reference-counted handles, and the GPU layer owns what they refer to. It frees a resource
//   once no handle is left and the GPU has finished with it, or at gpu_stop. To give one up early, assign `{}`.
#pragma once

#include "os.h"
#include "shaders/base_passes.h"

#include <memory>

struct GLFWwindow;

// The device.

struct GpuRequest {
	int backend;        // BACKEND_GL or BACKEND_VK
	std::string device; // an index into gpu_list_devices, or part of a name; empty for the best device
	bool debug;         // turns on the driver's validation
	GLFWwindow *window; // null for headless rendering
};

struct GpuInfo {
	int backend;
	std::string device;
	bool software;         // the driver runs on the CPU, as llvmpipe and lavapipe do
	bool integrated;       // the GPU shares the system's memory
	int max_side;          // of a texture, in texels
	size_t max_allocation; // the most bytes in one texture or buffer
	size_t memory;         // the bytes that the device has for textures and buffers
};

Error gpu_list_devices(int backend, Strings &names); // the best device first
Error gpu_start(const GpuRequest &request);
void gpu_stop(); // unmaps every buffer, so first stop any thread that uses one
bool gpu_running();
const GpuInfo &gpu_info();
size_t gpu_bytes_in_use();
size_t gpu_mipmapped_bytes(); // the bytes in mipmapped textures, nearly all of which belong to skies
bool is_software(std::string_view device_name);

// Textures and buffers.

// The tables in texel_bytes, gl_format and vk_format follow this order.
enum class Format {
	RGBA32F,
	RGBA16F,
	RGBA8,
	R32F,
	R32_BITS, // sampled and copied as R32F, but written through BITS_OUTPUT, so that no driver can alter a NaN
	DEPTH
};
enum class Wrap { CLAMP, REPEAT_U, REPEAT };    // REPEAT_U repeats horizontally only, as a sky does
enum class Memory { DEVICE, UPLOAD, DOWNLOAD }; // UPLOAD and DOWNLOAD memory is mapped for the CPU

struct TextureDesc {
	Size size;
	Format format;
	Wrap wrap;
	bool mipmapped;
	int layers; // of an array texture; 0 for a plain one
	bool operator==(const TextureDesc &) const = default;
};

struct Texture : TextureDesc {
	int id;                         // 0 for no texture
	std::shared_ptr<int> reference; // keeps the texture alive
	int level;                      // the mip level that a shader writes through this handle
	int layer;                      // the array layer that gpu_download reads through this handle
};

struct Buffer {
	int id;                         // 0 for no buffer
	std::shared_ptr<int> reference; // keeps the buffer alive
	size_t size;                    // in bytes
	std::byte *mapped;              // null in DEVICE memory, and in a dry run
};

struct Rows {
	int first, count;
};

int texel_bytes(Format format);
int level_count(const TextureDesc &desc);
Size level_size(Size size, int level);

// These leave a resource alone if it already matches. Otherwise they create an uninitialised one, and return true.
bool gpu_ensure(Texture &texture, const TextureDesc &desc);
bool gpu_ensure(Buffer &buffer, size_t size, Memory memory = Memory::DEVICE);

void gpu_write(const Buffer &buffer, std::span<const std::byte> bytes);
void gpu_write(const Texture &texture, std::span<const std::byte> texels, int first_row = 0); // whole rows
// `rows` are rows of the texture. In the buffer they start at byte 0.
void gpu_upload(const Buffer &from, const Texture &to, Rows rows);
void gpu_download(const Texture &from, const Buffer &to, Rows rows);

// Sizes a buffer for one value, and writes it.
template <typename T> void gpu_store(Buffer &buffer, const T &value)
{
	gpu_ensure(buffer, sizeof value);
	gpu_write(buffer, std::as_bytes(std::span(&value, 1)));
}

// Grows a buffer to hold a list, which may be empty, and writes it.
template <typename T> void gpu_store(Buffer &buffer, const std::vector<T> &values)
{
	gpu_ensure(buffer, std::max(buffer.size, (values.size() + 1) * sizeof(T)));
	gpu_write(buffer, std::as_bytes(std::span(values)));
}

template <typename T> std::span<T> mapped_as(const Buffer &buffer)
{
	return {reinterpret_cast<T *>(buffer.mapped), buffer.mapped ? buffer.size / sizeof(T) : 0};
}

// Dispatches and draws.

// A shader with its compile-time constants. Each combination becomes a pipeline when it is first used.
struct Shader {
	std::string name; // of its file in shaders/, without the extension
	int variant;      // feature bits, which it tests with HAS. Bits that it never tests cost no extra pipeline
	int own_variant;  // OWN_VARIANT: a second constant, such as which of the shader's passes to run
	bool operator==(const Shader &) const = default;
};

// A resource in one of the slots that shaders/base_passes.h names. An empty handle binds a placeholder full of zeros.
struct Binding {
	int slot;
	Buffer buffer = {};
	Texture texture = {};
	Binding(int index, Buffer resource) : slot(index), buffer(std::move(resource)) {}
	Binding(int index, Texture resource) : slot(index), texture(std::move(resource)) {}
};
using Bindings = std::vector<Binding>;
Bindings merge_bindings(Bindings bindings, const Bindings &more); // where both fill a slot, `more` wins

// Push constants: any small struct of ints and floats, which the shader reads as `args`.
struct Args {
	std::array<std::byte, 64> bytes = {};
	Args() = default;
	template <typename T> Args(const T &args)
	{
		static_assert(sizeof args <= sizeof bytes);
		std::ranges::copy(std::as_bytes(std::span(&args, 1)), bytes.begin());
	}
};

void gpu_dispatch(const Shader &shader, const Bindings &bindings, Size groups, Args args = {});
// Reads the number of workgroups from three ints at that byte offset in `counts`.
void gpu_dispatch_indirect(const Shader &shader, const Bindings &bindings, const Buffer &counts, size_t offset,
                           Args args);
// These two run one thread for each pixel, in as many submissions as gpu_pixels_at_once calls for.
void gpu_dispatch_pixels(const Shader &shader, const Bindings &bindings, Size size, Args args = {});
void gpu_dispatch_rows(const Shader &shader, const Bindings &bindings, int width, Rows rows, Args args = {});

// The dispatches between these calls have no barriers among them, so none may read what another writes. They overlap,
// and the GPU does not idle while one finishes its slowest threads.
void gpu_begin_concurrent();
void gpu_end_concurrent();

// A draw blends over its colour targets with premultiplied alpha. Depth is reversed, and is cleared to 0.
struct RenderTargets {
	std::array<Texture, 2> colors;
	Texture depth;
	bool clear_depth;
};

void gpu_draw(const RenderTargets &targets, const Shader &shader, const Bindings &bindings, int vertices, int instances,
              Args args = {});

// Compiling ahead. In a dry run, render code runs as usual but nothing reaches the GPU: each dispatch and draw only
// queues its pipeline for the compiler threads. New resources have no storage and read back as zeros, and caches come
// to describe work that was never done, so use a scratch Renderer.
enum class Priority {
	NOW,  // the next frame needs these pipelines
	LATER // speculative: compile them when nothing else is waiting
};

void gpu_begin_dry_run(Priority priority = Priority::NOW);
bool gpu_end_dry_run(); // true if every pipeline is ready, so that the same calls made for real would not wait
bool gpu_in_dry_run();
bool gpu_is_compiling(); // whether a pipeline of priority NOW is unfinished

// Submission. A fence value counts submissions, and is done when the GPU has finished that one and all before it.

using FenceValue = uint64_t;

FenceValue gpu_submit();
bool gpu_present(const Texture &picture, bool vsync); // submits too; returns false if the frame was dropped
bool gpu_done(FenceValue fence);
void gpu_wait(FenceValue fence);

// A driver's watchdog resets a GPU that spends about two seconds on one submission, so long jobs are split.
void gpu_expect_cost(double pixel_cost); // call it each frame, with a pixel's cost relative to the default scene
int gpu_pixels_at_once();                // the most pixels that one submission should trace

// Reading results back. These wait for the GPU.

// A buffer for a shader to fill and gpu_read to read.
template <typename T> Buffer gpu_result_buffer(size_t count)
{
	Buffer buffer = {};
	gpu_ensure(buffer, count * sizeof(T), Memory::DOWNLOAD);
	return buffer;
}

template <typename T> std::vector<T> gpu_read(const Buffer &results)
{
	gpu_wait(gpu_submit());
	std::vector<T> values(results.size / sizeof(T));
	std::ranges::copy(mapped_as<T>(results), values.begin());
	return values;
}

template <typename T> std::vector<T> gpu_read(const Texture &texture, Rows rows)
{
	const Buffer texels =
	    gpu_result_buffer<std::byte>(area({texture.size.width, rows.count}) * texel_bytes(texture.format));
	gpu_download(texture, texels, rows);
	return gpu_read<T>(texels);
}

// Profiling: the GPU time of each pass, and a trace of the CPU and the GPU in Chrome's trace event format.

struct PassTime {
	std::string name;
	double seconds;
};

void start_timing();
void start_tracing();
void time_pass(const char *name); // a pass lasts until the next one starts, or the frame ends
void end_timed_frame();
const std::vector<PassTime> &pass_times();              // of the latest frame that the GPU has finished
void trace_cpu(const char *name, double start_seconds); // adds an event that lasts from then until now
Error write_trace(const Path &path); // covers the frames that pass_times has seen; safe on any thread
