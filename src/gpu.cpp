// A device and what lives on it, for both backends: ids, the count of memory, tickets and deferred destruction.
#include "gpu_backend.h"

#include <deque>
#include <mutex>
#include <numeric>
#include <set>

constexpr const char *API_NAMES[] = {"OpenGL", "Vulkan"}; // by backend

struct Retired {
	int id;
	FenceValue after;
};

static struct State {
	const Gpu *backend;
	GpuInfo info;
	FenceValue submitted;
	bool running;
	std::vector<int> free_ids;
	std::deque<Retired> retired;
	std::array<size_t, MAX_RESOURCES> bytes;
} state;

int texel_bytes(Format format)
{
	return format == Format::RGBA32F ? 16 : format == Format::RGBA16F ? 8 : 4;
}

int level_count(const TextureDesc &desc)
{
	return desc.mipmapped ? std::ilogb(std::max(desc.size.width, desc.size.height)) + 1 : 1;
}

Size level_size(Size size, int level)
{
	return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

Error pick_device(const std::vector<std::string> &names, const std::string &wanted, int &index)
{
	if (names.empty())
		return {"the driver has no suitable device"};
	bool by_number = !wanted.empty() && wanted.find_first_not_of("0123456789") == std::string::npos;
	for (index = 0; index < std::ssize(names); index++)
		if (by_number ? wanted == std::to_string(index)
		              : lowercase(names[index]).find(lowercase(wanted)) != std::string::npos)
			return {};
	return {"no device matches " + quoted_excerpt(wanted) + "; --list-devices shows them"};
}

bool is_software(std::string_view device_name)
{
	return device_name.starts_with("llvmpipe") || device_name.starts_with("softpipe") ||
	       device_name.find("Basic Render Driver") != std::string_view::npos;
}

void report_once(const std::string &message)
{
	static std::mutex guard; // a driver may call from its own threads
	static std::set<std::string> seen;
	std::lock_guard lock(guard);
	if (seen.insert(message).second)
		warn(message);
}

static Error find_backend(int backend, const Gpu *&table)
{
	table = nullptr;
#if WITH_GL
	table = backend == BACKEND_GL ? &GL_GPU : table;
#endif
#if WITH_VULKAN
	table = backend == BACKEND_VK ? &VK_GPU : table;
#endif
	return table ? Error{}
	             : Error{format("this isco was built without it (make %s=0)", backend == BACKEND_GL ? "GL" : "VULKAN")};
}

Error gpu_list_devices(int backend, std::vector<std::string> &names)
{
	const Gpu *table = nullptr;
	Error error = find_backend(backend, table);
	return with_context(API_NAMES[backend], table ? table->list_devices(names) : error);
}

Error gpu_start(const GpuRequest &request)
{
	state = {.info = {.backend = request.backend}};
	Error error = find_backend(request.backend, state.backend);
	if (!error && (error = state.backend->start(request, state.info)))
		state.backend->stop();
	if (error)
		return with_context(format("cannot start %s", API_NAMES[request.backend]), error);
	for (int id = MAX_RESOURCES - 1; id > 0; id--)
		state.free_ids.push_back(id);
	start_gpu_work(request);
	state.running = true;
	return {};
}

void gpu_stop()
{
	gpu_wait(gpu_submit());
	for (int id = 1; id < MAX_RESOURCES; id++)
		state.backend->destroy(id);
	state.backend->stop();
	state = {};
}

bool gpu_running()
{
	return state.running;
}

const GpuInfo &gpu_info()
{
	return state.info;
}

const Gpu &gpu_table()
{
	return *state.backend;
}

size_t gpu_bytes_in_use()
{
	return std::reduce(state.bytes.begin(), state.bytes.end());
}

int new_gpu_id(size_t bytes)
{
	if (state.free_ids.empty())
		die("too many GPU resources");
	int id = state.free_ids.back();
	state.free_ids.pop_back();
	state.bytes[id] = bytes;
	return id;
}

void retire_gpu_id(int id)
{
	if (id)
		state.retired.push_back({id, state.submitted + 1});
}

static void destroy_retired()
{
	while (!state.retired.empty() && gpu_done(state.retired.front().after)) {
		int id = state.retired.front().id;
		state.retired.pop_front();
		state.backend->destroy(id);
		state.bytes[id] = 0;
		state.free_ids.push_back(id);
	}
}

bool gpu_ensure(Texture &texture, const TextureDesc &desc)
{
	if (texture.id && desc == texture)
		return false;
	gpu_release(texture);
	size_t bytes = area(desc.size) * texel_bytes(desc.format) * std::max(desc.layers, 1);
	texture = {desc, new_gpu_id(desc.mipmapped ? bytes * 4 / 3 : bytes)};
	state.backend->make_texture(texture);
	return true;
}

bool gpu_ensure(Buffer &buffer, size_t size, Memory memory)
{
	if (buffer.id && buffer.size == size)
		return false;
	gpu_release(buffer);
	buffer = {.id = new_gpu_id(memory == Memory::DEVICE ? size : 0), .size = size};
	state.backend->make_buffer(buffer, memory);
	return true;
}

bool gpu_ensure(Array &array, size_t count)
{
	const int rows = divide_up(static_cast<int>(count), ARRAY_ROW);
	return state.info.software ? gpu_ensure(array.texture, {.size = {ARRAY_ROW, rows}})
	                           : gpu_ensure(array.buffer, count * texel_bytes(Format::RGBA32F));
}

void gpu_release(Texture &texture)
{
	retire_gpu_id(texture.id);
	texture = {};
}

void gpu_release(Buffer &buffer)
{
	retire_gpu_id(buffer.id);
	buffer = {};
}

void gpu_release(Array &array)
{
	gpu_release_all(array.buffer, array.texture);
}

void gpu_write(const Buffer &buffer, std::span<const std::byte> bytes)
{
	if (!bytes.empty())
		state.backend->copy({.bytes = bytes, .buffer = buffer});
}

void gpu_write(const Texture &texture, std::span<const std::byte> texels, int first_row)
{
	Buffer staging = {};
	gpu_ensure(staging, texels.size(), Memory::UPLOAD);
	std::ranges::copy(texels, staging.mapped);
	gpu_upload(staging, texture,
	           {first_row, static_cast<int>(texels.size() / texel_bytes(texture.format)) / texture.size.width});
	gpu_release(staging);
}

void gpu_write(const Array &array, std::span<const std::byte> bytes)
{
	if (array.buffer.id)
		return gpu_write(array.buffer, bytes);
	std::vector<std::byte> whole_rows(bytes.begin(), bytes.end());
	whole_rows.resize(area(array.texture.size) * texel_bytes(array.texture.format));
	gpu_write(array.texture, whole_rows);
}

void gpu_upload(const Buffer &from, const Texture &to, Rows rows)
{
	state.backend->copy({.buffer = from, .texture = to, .rows = rows});
}

void gpu_download(const Texture &from, const Buffer &to, Rows rows)
{
	state.backend->copy({.buffer = to, .texture = from, .rows = rows, .download = true});
}

void gpu_timestamp(int slot)
{
	state.backend->timestamp(slot);
}

double gpu_timestamp_seconds(int slot)
{
	return state.backend->read_timestamp(slot);
}

// True if the picture was shown.
static bool submit(const Texture *present, bool vsync)
{
	if (state.submitted >= MAX_IN_FLIGHT - 1)
		gpu_wait(state.submitted + 2 - MAX_IN_FLIGHT);
	bool shown = state.backend->submit(++state.submitted, present, vsync);
	destroy_retired();
	return shown;
}

FenceValue gpu_submit()
{
	submit(nullptr, false);
	return state.submitted;
}

bool gpu_present(const Texture &picture, bool vsync)
{
	return submit(&picture, vsync);
}

// The backends keep only the last MAX_IN_FLIGHT tickets: anything older has been waited for.
static bool reached(FenceValue ticket, bool block)
{
	return ticket == 0 || ticket + MAX_IN_FLIGHT <= state.submitted || state.backend->wait(ticket, block);
}

bool gpu_done(FenceValue ticket)
{
	return ticket <= state.submitted && reached(ticket, false);
}

void gpu_wait(FenceValue ticket)
{
	reached(ticket, true);
	destroy_retired();
}
