// The table that each backend fills. gpu.cpp and gpu_work.cpp do once what both would need.
#pragma once

#include "gpu.h"

constexpr int MAX_RESOURCES = 4096; // ids run from 1 to below this, and index a backend's own arrays

struct PipelineDesc {
	Shader shader;
	bool draws;
	int color_count;
	std::array<Format, 2> color_formats;
	bool depth;
	bool operator==(const PipelineDesc &) const = default;
};

// Bytes into a buffer; or rows from a buffer to a texture; or, with `download`, the other way.
struct Copy {
	std::span<const std::byte> bytes;
	Buffer buffer;
	Texture texture;
	Rows rows;
	bool download;
};

struct PassedByValue {
	int first_row;
	Args args;
};

enum class Turn { ALONE, FIRST, ALONGSIDE }; // the last two are of dispatches that run together

struct Work {
	int pipeline;
	PassedByValue passed;
	std::array<Buffer, TEXTURES> buffers;     // by slot, with every one filled
	std::array<Texture, SLOT_COUNT> textures; // likewise, from the first texture's
	Size count;                               // groups across and down, or vertices and instances
	Buffer indirect;                          // or the groups are counted here
	size_t offset;
	Turn turn;
};

struct Gpu {
	Error (*list_devices)(std::vector<std::string> &names);
	Error (*start)(const GpuRequest &request, GpuInfo &info);
	void (*stop)();
	void (*make_buffer)(Buffer &buffer, Memory memory);
	void (*make_texture)(const Texture &texture);
	void (*make_pipeline)(int id, const PipelineDesc &desc);
	void (*destroy)(int id); // called once the GPU has finished with it
	void (*copy)(const Copy &copy);
	void (*pass)(const Pass *pass); // null ends it
	void (*draw)(const Work &work);
	void (*dispatch)(const Work &work);
	void (*timestamp)(int slot);
	double (*read_timestamp)(int slot);
	bool (*submit)(FenceValue ticket, const Texture *present, bool vsync); // true if that was shown
	bool (*wait)(FenceValue ticket, bool block);
};

extern const Gpu GL_GPU, VK_GPU;

constexpr const char *DEVICE_LOST = "the GPU stopped responding";
constexpr int MAX_IN_FLIGHT = 8; // submissions; gpu.cpp waits rather than have more

// Between gpu.cpp and gpu_work.cpp.
const Gpu &gpu_table();
int new_gpu_id(size_t bytes);
void retire_gpu_id(int id);
void start_gpu_work(const GpuRequest &request);

// `names` has the best device first.
Error pick_device(const std::vector<std::string> &names, const std::string &wanted, int &index);
void report_once(const std::string &message);

// Some drivers count from 1970, which in a double would leave steps of a quarter of a microsecond; that is enough.
inline double timestamp_seconds(uint64_t ticks, double nanoseconds_per_tick)
{
	return static_cast<double>(ticks) * nanoseconds_per_tick * 1e-9;
}

// Where OpenGL's context comes from: a GLFW window, or a device with none.
Error gl_list_devices(std::vector<std::string> &names);
Error gl_open_context(const GpuRequest &request); // leaves it current, with its functions loaded
void gl_close_context();
void gl_swap(bool vsync);
std::string gl_renderer();
