// The GPU as the passes see it. Each command sees all that came before it, unless they are run together.
// Row 0 of every texture is the picture's top, on both backends.
#pragma once

#include "os.h"
#include "shaders/base_passes.h"

#include <variant>

struct GLFWwindow;

enum class Format { RGBA32F, RGBA16F, RGBA8, R32F, DEPTH };
enum class Wrap { CLAMP, AROUND, TILE }; // AROUND repeats across only, as a sky does
enum class Memory { DEVICE, UPLOAD, DOWNLOAD };

struct TextureDesc {
	Size size;
	Format format;
	Wrap wrap;
	bool mipmapped;
	int layers; // of an array; 0 for a plain texture
	bool operator==(const TextureDesc &) const = default;
};

// In a handle, id 0 means none.
struct Texture : TextureDesc {
	int id;
	int level, layer; // the one that a shader writes, and the one that is downloaded
};

struct Buffer {
	int id;
	size_t size;
	std::byte *mapped; // null in DEVICE memory
};

// Of float4s. A GPU reads those faster from a buffer, and a software driver from a texture, so it has just one.
struct Array {
	Buffer buffer;
	Texture texture;
};

// A shader is named by its file in shaders/, less the extension. The variants are compile-time constants in it: the
// first means the same to a whole family, and the second what that shader says.
struct Shader {
	std::string name;
	int variant, own_variant;
	bool operator==(const Shader &) const = default;
};

// Slots and arguments are named in shaders/base_passes.h.
struct Binding {
	int slot;
	std::variant<Texture, Buffer, Array> resource;
};
using Bindings = std::vector<Binding>;
Bindings merge_bindings(Bindings bindings, const Bindings &more); // the last in a slot wins

struct Args {
	std::array<std::byte, 48> bytes = {};
	Args() = default;
	template <typename T> Args(const T &args)
	{
		static_assert(sizeof args <= sizeof bytes);
		std::ranges::copy(std::as_bytes(std::span(&args, 1)), bytes.begin());
	}
};

// A pass keeps its colour targets, blends over them with premultiplied alpha, and clears depth to 0, the farthest.
struct Pass {
	std::array<Texture, 2> colors;
	Texture depth;
};

struct Rows {
	int first, count;
};

using FenceValue = uint64_t;

struct GpuRequest {
	int backend;
	std::string device; // a number from the list, or part of a name; empty for the best
	bool debug;
	GLFWwindow *window; // null for headless
};

struct GpuInfo {
	int backend;
	std::string device;
	bool software, integrated; // the second is slow enough for a watchdog to matter
	int max_side;
	size_t max_allocation, memory;
};

Error gpu_start(const GpuRequest &request);
void gpu_stop();
bool gpu_running();
const GpuInfo &gpu_info();
Error gpu_list_devices(int backend, std::vector<std::string> &names);
bool is_software(std::string_view device_name);
size_t gpu_bytes_in_use();

// `fit` leaves a resource alone if it already is as asked, else replaces it and returns true.
bool gpu_ensure(Texture &texture, const TextureDesc &desc);
bool gpu_ensure(Buffer &buffer, size_t size, Memory memory = Memory::DEVICE);
bool gpu_ensure(Array &array, size_t count);
void gpu_release(Texture &texture); // the GPU may still be using any of these
void gpu_release(Buffer &buffer);
void gpu_release(Array &array);

void gpu_write(const Buffer &buffer, std::span<const std::byte> bytes);
void gpu_write(const Texture &texture, std::span<const std::byte> texels, int first_row = 0); // whole rows
void gpu_write(const Array &array, std::span<const std::byte> bytes);
void gpu_upload(const Buffer &from, const Texture &to, Rows rows);
void gpu_download(const Texture &from, const Buffer &to, Rows rows);

void gpu_dispatch(const Shader &shader, const Bindings &bindings, Size groups, Args args = {});
void gpu_dispatch_indirect(const Shader &shader, const Bindings &bindings, const Buffer &counts, size_t offset,
                           Args args);
// One thread a pixel. A large picture goes in several submissions, each short enough for a driver's watchdog.
void gpu_dispatch_pixels(const Shader &shader, const Bindings &bindings, Size size, Args args = {});
void gpu_dispatch_rows(const Shader &shader, const Bindings &bindings, int width, Rows rows, Args args = {});

// These dispatches need nothing of each other, so one's slowest threads do not leave the GPU idle.
void gpu_together(const std::function<void()> &dispatches);

void gpu_expect_cost(double times_usual); // of a pixel, from now on
int gpu_pixels_at_once();

void gpu_begin_pass(const Pass &pass);
void gpu_draw(const Shader &shader, const Bindings &bindings, int vertices, int instances, Args args = {});
void gpu_end_pass();

constexpr int TIMESTAMP_SLOTS = 1024;
void gpu_timestamp(int slot);
double gpu_timestamp_seconds(int slot); // once its ticket is done

FenceValue gpu_submit();
bool gpu_present(const Texture &picture, bool vsync); // false if it was dropped
bool gpu_done(FenceValue ticket);
void gpu_wait(FenceValue ticket);

int texel_bytes(Format format);
int level_count(const TextureDesc &desc);
Size level_size(Size size, int level);

template <typename T> std::span<T> mapped_as(const Buffer &buffer)
{
	return {reinterpret_cast<T *>(buffer.mapped), buffer.size / sizeof(T)};
}

template <typename... Resources> void gpu_release_all(Resources &...resources)
{
	(gpu_release(resources), ...);
}

// Fits a buffer to one value, or to a list of them, and fills it.
template <typename T> void gpu_store(Buffer &buffer, const T &value)
{
	gpu_ensure(buffer, sizeof value);
	gpu_write(buffer, std::as_bytes(std::span(&value, 1)));
}

template <typename T> void gpu_store(Buffer &buffer, const std::vector<T> &values)
{
	gpu_ensure(buffer, std::max(buffer.size, (values.size() + 1) * sizeof(T)));
	gpu_write(buffer, std::as_bytes(std::span(values)));
}

// Has `ask` fill a buffer with so many values, and waits for them.
template <typename T, typename Function> std::vector<T> gpu_read_back(size_t count, Function ask)
{
	Buffer answer = {};
	gpu_ensure(answer, count * sizeof(T), Memory::DOWNLOAD);
	ask(answer);
	gpu_wait(gpu_submit());
	std::span<T> values = mapped_as<T>(answer);
	std::vector<T> copy(values.begin(), values.end());
	gpu_release(answer);
	return copy;
}

// How long each pass takes on the GPU, and a trace of both processors in Chrome's format.
struct PassTime {
	std::string name;
	double seconds;
};

void start_timing();
void start_tracing();

// A pass lasts until the next one starts, or the frame ends.
void time_pass(const char *name);
void end_timed_frame();
const std::vector<PassTime> &pass_times(); // of the last frame that the GPU has finished

void trace_cpu(const char *name, double started);
Error write_trace(const Path &path); // of the frames that pass_times has seen; from any thread
