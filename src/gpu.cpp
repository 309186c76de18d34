// All that both backends would need, done once above them: ids, deferred destruction, the cache of pipelines.
#include "gpu_backend.h"

#include <deque>
#include <mutex>
#include <numeric>
#include <set>

constexpr int PIXELS_PER_SUBMISSION = 1 << 23;
constexpr const char *API_NAMES[] = {"OpenGL", "Vulkan"}; // by backend

struct Pipeline {
	PipelineDesc desc;
	int id;
};

struct Retired {
	int id;
	Ticket after;
};

static struct State {
	const Gpu *backend;
	GpuInfo info;
	Ticket submitted;
	double pixel_cost = 1;
	std::vector<int> free_ids;
	std::deque<Retired> retired;
	std::vector<Pipeline> pipelines; // the most recently used last
	std::array<size_t, MAX_RESOURCES> bytes;
	Pass pass;
	bool overlaps;
	Turn turn;             // of the next dispatch
	Texture blank_texture; // for the slots that a call leaves empty
	Buffer blank_buffer;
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
	return {"no device matches " + cite(wanted) + "; --list-devices shows them"};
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
		notice(message);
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
	return blame(API_NAMES[backend], table ? table->list_devices(names) : error);
}

Error gpu_start(const GpuRequest &request)
{
	state = {.info = {.backend = request.backend}};
	Error error = find_backend(request.backend, state.backend);
	if (!error && (error = state.backend->start(request, state.info)))
		state.backend->stop();
	if (error)
		return blame(format("cannot start %s", API_NAMES[request.backend]), error);
	// The validation layer cannot tell that dispatches write different parts of one thing.
	state.overlaps = !request.debug && !state.info.software;
	for (int id = MAX_RESOURCES - 1; id > 0; id--)
		state.free_ids.push_back(id);
	gpu_fit(state.blank_texture, {.size = {1, 1}});
	gpu_write(state.blank_texture, std::array<std::byte, 16>{});
	gpu_store(state.blank_buffer, std::array<int, 256>{});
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
	return state.blank_buffer.id != 0;
}

const GpuInfo &gpu_info()
{
	return state.info;
}

size_t gpu_bytes_in_use()
{
	return std::reduce(state.bytes.begin(), state.bytes.end());
}

static int new_id(size_t bytes)
{
	if (state.free_ids.empty())
		die("too many GPU resources");
	int id = state.free_ids.back();
	state.free_ids.pop_back();
	state.bytes[id] = bytes;
	return id;
}

static void retire(int id)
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

bool gpu_fit(Texture &texture, const TextureDesc &desc)
{
	if (texture.id && desc == texture)
		return false;
	gpu_release(texture);
	size_t bytes = area(desc.size) * texel_bytes(desc.format) * std::max(desc.layers, 1);
	texture = {desc, new_id(desc.mipmapped ? bytes * 4 / 3 : bytes)};
	state.backend->make_texture(texture);
	return true;
}

bool gpu_fit(Buffer &buffer, size_t size, Memory memory)
{
	if (buffer.id && buffer.size == size)
		return false;
	gpu_release(buffer);
	buffer = {.id = new_id(memory == Memory::DEVICE ? size : 0), .size = size};
	state.backend->make_buffer(buffer, memory);
	return true;
}

bool gpu_fit(Array &array, size_t count)
{
	const int rows = divide_up(static_cast<int>(count), ARRAY_ROW);
	return state.info.software ? gpu_fit(array.texture, {.size = {ARRAY_ROW, rows}})
	                           : gpu_fit(array.buffer, count * texel_bytes(Format::RGBA32F));
}

void gpu_release(Texture &texture)
{
	retire(texture.id);
	texture = {};
}

void gpu_release(Buffer &buffer)
{
	retire(buffer.id);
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
	gpu_fit(staging, texels.size(), Memory::UPLOAD);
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

static int pipeline_for(const PipelineDesc &desc)
{
	std::vector<Pipeline> &cache = state.pipelines;
	auto found = std::ranges::find(cache, desc, &Pipeline::desc);
	if (found != cache.end()) {
		std::rotate(found, found + 1, cache.end());
		return cache.back().id;
	}
	if (cache.size() == MAX_PIPELINES) {
		retire(cache.front().id);
		cache.erase(cache.begin());
	}
	cache.push_back({desc, new_id(0)});
	state.backend->make_pipeline(cache.back().id, desc);
	return cache.back().id;
}

Inputs with(Inputs inputs, const Inputs &more)
{
	inputs.insert(inputs.end(), more.begin(), more.end());
	return inputs;
}

static Work work_for(const PipelineDesc &pipeline, const Inputs &inputs, Size count, const Args &args)
{
	Work work = {.pipeline = pipeline_for(pipeline), .passed = {.args = args}, .count = count};
	auto fill = [](auto &slot, const auto &given, const auto &blank) { slot = given.id ? given : blank; };
	work.buffers.fill(state.blank_buffer);
	work.textures.fill(state.blank_texture);
	for (const auto &[slot, resource] : inputs)
		if (const Array *array = std::get_if<Array>(&resource)) {
			fill(work.buffers[slot - ARRAY_SLOTS], array->buffer, state.blank_buffer);
			fill(work.textures[slot], array->texture, state.blank_texture);
		} else if (slot < TEXTURES) {
			fill(work.buffers[slot], std::get<Buffer>(resource), state.blank_buffer);
		} else {
			fill(work.textures[slot], std::get<Texture>(resource), state.blank_texture);
		}
	work.turn = std::exchange(state.turn, state.turn == Turn::ALONE ? Turn::ALONE : Turn::ALONGSIDE);
	return work;
}

void gpu_dispatch(const Shader &shader, const Inputs &inputs, Size groups, Args args)
{
	state.backend->dispatch(work_for({shader}, inputs, groups, args));
}

void gpu_dispatch_indirect(const Shader &shader, const Inputs &inputs, const Buffer &counts, size_t offset, Args args)
{
	Work work = work_for({shader}, inputs, {}, args);
	work.indirect = counts;
	work.offset = offset;
	state.backend->dispatch(work);
}

void gpu_together(const std::function<void()> &dispatches)
{
	state.turn = state.overlaps ? Turn::FIRST : Turn::ALONE;
	dispatches();
	state.turn = Turn::ALONE;
}

void gpu_expect_cost(double times_usual)
{
	state.pixel_cost = state.info.integrated ? std::max(times_usual, 1.0) : 1;
}

int gpu_pixels_at_once()
{
	return nearest_int(PIXELS_PER_SUBMISSION / state.pixel_cost);
}

void gpu_dispatch_rows(const Shader &shader, const Inputs &inputs, int width, Rows rows, Args args)
{
	int band = std::max(gpu_pixels_at_once() / width / GROUP_HEIGHT, 1) * GROUP_HEIGHT;
	for (int done = 0; done < rows.count; done += band) {
		if (done > 0)
			gpu_submit();
		Size groups = {divide_up(width, GROUP_WIDTH), divide_up(std::min(band, rows.count - done), GROUP_HEIGHT)};
		Work work = work_for({shader}, inputs, groups, args);
		work.passed.first_row = rows.first + done;
		state.backend->dispatch(work);
	}
}

void gpu_dispatch_pixels(const Shader &shader, const Inputs &inputs, Size size, Args args)
{
	gpu_dispatch_rows(shader, inputs, size.width, {0, size.height}, args);
}

void gpu_begin_pass(const Pass &pass)
{
	state.pass = pass;
	state.backend->pass(&pass);
}

void gpu_draw(const Shader &shader, const Inputs &inputs, int vertices, int instances, Args args)
{
	const auto &[colors, depth] = state.pass;
	PipelineDesc pipeline = {.shader = shader,
	                         .draws = true,
	                         .color_count = colors[1].id ? 2 : 1,
	                         .color_formats = {colors[0].format, colors[1].format},
	                         .depth = depth.id != 0};
	state.backend->draw(work_for(pipeline, inputs, {vertices, instances}, args));
}

void gpu_end_pass()
{
	state.backend->pass(nullptr);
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

Ticket gpu_submit()
{
	submit(nullptr, false);
	return state.submitted;
}

bool gpu_present(const Texture &picture, bool vsync)
{
	return submit(&picture, vsync);
}

// The backends keep only the last MAX_IN_FLIGHT tickets: anything older has been waited for.
static bool reached(Ticket ticket, bool block)
{
	return ticket == 0 || ticket + MAX_IN_FLIGHT <= state.submitted || state.backend->wait(ticket, block);
}

bool gpu_done(Ticket ticket)
{
	return ticket <= state.submitted && reached(ticket, false);
}

void gpu_wait(Ticket ticket)
{
	reached(ticket, true);
	destroy_retired();
}
