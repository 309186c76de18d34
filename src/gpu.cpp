// The backend-independent half of the GPU layer. It owns every resource, fills the binding slots, chooses the barriers,
// splits long jobs into submissions and counts fence values. A backend only translates the results into API calls.
#include "gpu_backend.h"

#include <mutex>
#include <set>

constexpr const char *API_NAMES[] = {"OpenGL", "Vulkan"}; // indexed by BACKEND_GL and BACKEND_VK
constexpr int DRY_RUN_ID = FIRST_SCRATCH_ID - 1;          // shared by every resource made in a dry run

struct Resource {
	std::shared_ptr<int> reference; // shared with the handles; null while the id is free
	size_t bytes;                   // of device memory
	bool mipmapped;
	FenceValue last_use; // the latest submission that may refer to it
};

const Gpu *gpu;

static struct GpuState {
	GpuInfo info;
	bool debug;
	std::vector<Resource> resources; // indexed by id
	Texture placeholder_texture;
	Buffer placeholder_buffer;
	bool concurrent;      // between gpu_begin_concurrent and gpu_end_concurrent
	Barrier next_barrier; // for the next dispatch
	FenceValue submitted, finished;
	double running_since; // when the oldest unfinished submission was first known to be running, in seconds
} device;

// These decide how much work one submission gets: see gpu_pixels_at_once.
static struct Budget {
	double pixel_cost = 1; // the renderer's estimate
	double slowdown = 1;   // the measured cost divided by that estimate, rounded up to 1, 2, 4 and so on
	double changed_at;     // when `slowdown` was last set, in seconds
	std::array<double, MAX_IN_FLIGHT> sized_for; // the slowdown that each submission assumed; 0 to ignore its time
} budget;

// Choosing and starting a device.

bool is_software(std::string_view device_name)
{
	return device_name.starts_with("llvmpipe") || device_name.starts_with("softpipe") ||
	       device_name.find("Basic Render Driver") != std::string_view::npos;
}

Error pick_device(const Strings &names, const std::string &wanted, int &index)
{
	if (names.empty())
		return {"the driver has no suitable device"};
	const bool by_index = !wanted.empty() && wanted.find_first_not_of("0123456789") == std::string::npos;
	for (index = 0; index < std::ssize(names); index++) {
		const bool name_matches = lowercase(names[index]).find(lowercase(wanted)) != std::string::npos;
		if (by_index ? wanted == std::to_string(index) : name_matches)
			return {};
	}
	return {"no device matches " + quoted_excerpt(wanted) + "; --list-devices shows them"};
}

void warn_once(const std::string &message)
{
	static std::mutex mutex;
	static std::set<std::string> seen;
	std::scoped_lock lock(mutex);
	if (seen.insert(message).second)
		warn(message);
}

// Returns null if the backend was left out of the build.
static const Gpu *find_backend([[maybe_unused]] int backend)
{
#if WITH_GL
	if (backend == BACKEND_GL)
		return &GL_GPU;
#endif
#if WITH_VULKAN
	if (backend == BACKEND_VK)
		return &VK_GPU;
#endif
	return nullptr;
}

static Error not_built(int backend)
{
	return {format("this isco was built without it (make %s=0)", backend == BACKEND_GL ? "GL" : "VULKAN")};
}

Error gpu_list_devices(int backend, Strings &names)
{
	const Gpu *table = find_backend(backend);
	return with_context(API_NAMES[backend], table ? table->list_devices(names) : not_built(backend));
}

Error gpu_start(const GpuRequest &request)
{
	device = {.info = {.backend = request.backend}, .debug = request.debug, .resources = {{}}}; // id 0 is reserved
	const Gpu *table = find_backend(request.backend);
	if (Error error = table ? table->start(request, device.info) : not_built(request.backend)) {
		if (table)
			table->stop();
		return with_context(format("cannot start %s", API_NAMES[request.backend]), error);
	}
	gpu = table;
	gpu_ensure(device.placeholder_texture, {.size = {1, 1}, .format = Format::RGBA32F});
	gpu_write(device.placeholder_texture, std::array<std::byte, 4 * sizeof(float)>{});
	gpu_store(device.placeholder_buffer, std::array<int, 256>{});
	return {};
}

void gpu_stop()
{
	gpu_wait(gpu_submit());
	stop_pipelines();
	for (const Resource &resource : device.resources)
		if (resource.reference)
			gpu->destroy(*resource.reference);
	gpu->stop();
	gpu = nullptr;
	device = {};
}

bool gpu_running()
{
	return gpu != nullptr;
}

const GpuInfo &gpu_info()
{
	return device.info;
}

// Resources.

std::shared_ptr<int> allocate_resource_id(size_t bytes)
{
	int id = 1;
	while (id < std::ssize(device.resources) && device.resources[id].reference)
		id++;
	if (id == DRY_RUN_ID)
		die("too many GPU resources");
	if (id == std::ssize(device.resources))
		device.resources.emplace_back();
	device.resources[id] = {.reference = std::make_shared<int>(id), .bytes = bytes, .last_use = device.submitted + 1};
	return device.resources[id].reference;
}

// A resource that still has a handle may be used by the next submission, so this must run after each one.
static void destroy_unused_resources()
{
	for (Resource &resource : device.resources)
		if (resource.reference.use_count() > 1) {
			resource.last_use = device.submitted + 1;
		} else if (resource.reference && resource.last_use <= device.finished) {
			gpu->destroy(*resource.reference);
			resource = {};
		}
}

size_t gpu_bytes_in_use()
{
	size_t bytes = 0;
	for (const Resource &resource : device.resources)
		bytes += resource.bytes;
	return bytes;
}

size_t gpu_mipmapped_bytes()
{
	size_t bytes = 0;
	for (const Resource &resource : device.resources)
		if (resource.mipmapped && resource.reference.use_count() > 1)
			bytes += resource.bytes;
	return bytes;
}

int texel_bytes(Format format)
{
	constexpr int BYTES[] = {16, 8, 4, 4, 4, 4}; // in the order of Format
	return BYTES[static_cast<int>(format)];
}

int level_count(const TextureDesc &desc)
{
	return desc.mipmapped ? std::ilogb(std::max(desc.size.width, desc.size.height)) + 1 : 1;
}

Size level_size(Size size, int level)
{
	return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

bool gpu_ensure(Texture &texture, const TextureDesc &desc)
{
	if (texture.id && desc == texture)
		return false;
	texture = {desc, DRY_RUN_ID};
	if (gpu_in_dry_run())
		return true;
	const size_t bytes = area(texture.size) * texel_bytes(texture.format) * std::max(texture.layers, 1);
	texture.reference = allocate_resource_id(texture.mipmapped ? bytes * 4 / 3 : bytes); // mip levels add a third
	texture.id = *texture.reference;
	device.resources[texture.id].mipmapped = texture.mipmapped;
	gpu->create_texture(texture);
	return true;
}

bool gpu_ensure(Buffer &buffer, size_t size, Memory memory)
{
	if (buffer.id && buffer.size == size)
		return false;
	buffer = {.id = DRY_RUN_ID, .size = size};
	if (gpu_in_dry_run())
		return true;
	buffer.reference = allocate_resource_id(memory == Memory::DEVICE ? size : 0);
	buffer.id = *buffer.reference;
	gpu->create_buffer(buffer, memory);
	return true;
}

// Copies.

// Returns false in a dry run. Otherwise notes that the next dispatch follows something other than a dispatch.
static bool begin_command()
{
	if (gpu_in_dry_run())
		return false;
	device.next_barrier = Barrier::FULL;
	return true;
}

void gpu_write(const Buffer &buffer, std::span<const std::byte> bytes)
{
	if (!bytes.empty() && begin_command())
		gpu->write_buffer(buffer, bytes);
}

void gpu_write(const Texture &texture, std::span<const std::byte> texels, int first_row)
{
	if (gpu_in_dry_run())
		return;
	Buffer staging = {};
	gpu_ensure(staging, texels.size(), Memory::UPLOAD);
	std::ranges::copy(texels, staging.mapped);
	const int rows = static_cast<int>(texels.size() / texel_bytes(texture.format)) / texture.size.width;
	gpu_upload(staging, texture, {first_row, rows});
}

void gpu_upload(const Buffer &from, const Texture &to, Rows rows)
{
	if (begin_command())
		gpu->upload(from, to, rows);
}

void gpu_download(const Texture &from, const Buffer &to, Rows rows)
{
	if (begin_command())
		gpu->download(from, to, rows);
}

// Sizing submissions. At first the size follows the renderer's estimate and the kind of GPU. If a submission runs
// long, the later ones are made smaller. A software driver has no watchdog, so there only memory limits them.

static void note_running_time(FenceValue fence, double seconds)
{
	constexpr double LONGEST_SECONDS = 0.2, MAX_SLOWDOWN = 256;
	const double assumed = budget.sized_for[fence % MAX_IN_FLIGHT];
	if (seconds <= LONGEST_SECONDS || assumed == 0)
		return;
	const double needed = assumed * std::exp2(std::ceil(std::log2(seconds / LONGEST_SECONDS)));
	budget.slowdown = std::clamp(needed, budget.slowdown, MAX_SLOWDOWN);
	budget.changed_at = seconds_now();
}

void gpu_expect_cost(double pixel_cost)
{
	constexpr double RECOVERY_SECONDS = 10; // with no long submission, after which twice the size is tried again
	if (gpu_in_dry_run())
		return;
	budget.pixel_cost = std::max(pixel_cost, 1.0);
	if (budget.slowdown > 1 && seconds_now() > budget.changed_at + RECOVERY_SECONDS) {
		budget.slowdown /= 2;
		budget.changed_at = seconds_now();
	}
}

int gpu_pixels_at_once()
{
	constexpr double MAX_PIXELS = 1 << 23;          // a 3840x2160 frame fits
	constexpr double INTEGRATED_PIXELS = 1 << 22;   // an integrated GPU's limit, for pixels of cost 1
	constexpr double DISCRETE_BYTES_PER_PIXEL = 64; // a discrete GPU's limit grows with its memory, as its speed does
	constexpr double WORKING_BYTES_PER_PIXEL = 256; // so that a pass's buffers take a small part of the memory
	const auto memory = static_cast<double>(device.info.memory);
	double pixels = std::min(MAX_PIXELS, memory / WORKING_BYTES_PER_PIXEL);
	if (!device.info.software) {
		const double cheap_pixels = device.info.integrated ? INTEGRATED_PIXELS : memory / DISCRETE_BYTES_PER_PIXEL;
		pixels = std::min(pixels, cheap_pixels / budget.pixel_cost) / budget.slowdown;
	}
	return std::max(round_to_int(pixels), 1);
}

// Submission.

// Retires submissions in order, as far as `fence`. Returns false if that one is unfinished.
static bool advance_to_fence(FenceValue fence, bool block)
{
	while (device.finished < std::min(fence, device.submitted)) {
		const FenceValue oldest = device.finished + 1;
		if (!gpu->wait(oldest, false)) {
			const bool done = block && gpu->wait(oldest, true);
			note_running_time(oldest, seconds_now() - device.running_since);
			if (!done)
				return false;
		}
		device.finished = oldest;
		device.running_since = seconds_now();
	}
	return fence <= device.finished;
}

bool gpu_done(FenceValue fence)
{
	return advance_to_fence(fence, false);
}

void gpu_wait(FenceValue fence)
{
	if (gpu_in_dry_run())
		return;
	advance_to_fence(fence, true);
	destroy_unused_resources();
}

// Returns true if the picture was shown. A submission that shows one may wait for the display, so its time is ignored.
static bool submit(const Texture *present, bool vsync)
{
	if (!begin_command())
		return false;
	const FenceValue fence = device.submitted + 1;
	budget.sized_for[fence % MAX_IN_FLIGHT] = present ? 0 : budget.slowdown;
	if (fence >= MAX_IN_FLIGHT) // the backend starts recording the next submission in the oldest one's command buffer
		advance_to_fence(fence + 1 - MAX_IN_FLIGHT, true);
	const bool shown = gpu->submit(fence, present, vsync);
	if (gpu_done(device.submitted)) // the GPU was idle, so this submission starts now
		device.running_since = seconds_now();
	device.submitted = fence;
	destroy_unused_resources();
	return shown;
}

FenceValue gpu_submit()
{
	submit(nullptr, false);
	return device.submitted;
}

bool gpu_present(const Texture &picture, bool vsync)
{
	return submit(&picture, vsync);
}

// Dispatches and draws.

Bindings merge_bindings(Bindings bindings, const Bindings &more)
{
	bindings.insert(bindings.end(), more.begin(), more.end());
	return bindings;
}

// The command points into `bindings`, which must outlive it.
static Command make_command(const Shader &shader, const Bindings &bindings, const Args &args,
                            const RenderTargets &targets = {})
{
	Command command = {.constants = {.args = args}, .targets = targets};
	command.buffers.fill(device.placeholder_buffer.id);
	command.textures.fill(&device.placeholder_texture);
	for (const Binding &binding : bindings) {
		if (binding.slot < TEXTURES)
			command.buffers[binding.slot] = binding.buffer.id ? binding.buffer.id : device.placeholder_buffer.id;
		else
			command.textures[binding.slot] = binding.texture.id ? &binding.texture : &device.placeholder_texture;
	}
	command.pipeline = acquire_pipeline(shader, command);
	return command;
}

static void record_dispatch(Command &command)
{
	if (gpu_in_dry_run())
		return;
	command.barrier = device.next_barrier;
	if (command.barrier == Barrier::COMPUTE && command.indirect_buffer)
		command.barrier = Barrier::FULL;
	gpu->dispatch(command);
	device.next_barrier = device.concurrent ? Barrier::NONE : Barrier::COMPUTE;
}

// --debug keeps the barriers, because the validation layer cannot tell that dispatches write disjoint parts of a
// resource. The first barrier is a full one, since any of the dispatches may be indirect.
void gpu_begin_concurrent()
{
	device.concurrent = !device.debug;
	device.next_barrier = Barrier::FULL;
}

void gpu_end_concurrent()
{
	device.concurrent = false;
	if (device.next_barrier == Barrier::NONE)
		device.next_barrier = Barrier::COMPUTE;
}

void gpu_dispatch(const Shader &shader, const Bindings &bindings, Size groups, Args args)
{
	Command command = make_command(shader, bindings, args);
	command.count = groups;
	record_dispatch(command);
}

void gpu_dispatch_indirect(const Shader &shader, const Bindings &bindings, const Buffer &counts, size_t offset,
                           Args args)
{
	Command command = make_command(shader, bindings, args);
	command.indirect_buffer = counts.id;
	command.indirect_offset = offset;
	record_dispatch(command);
}

void gpu_dispatch_rows(const Shader &shader, const Bindings &bindings, int width, Rows rows, Args args)
{
	Command command = make_command(shader, bindings, args);
	for (int done = 0; done < rows.count; done += command.count.height * GROUP_HEIGHT) {
		if (done > 0)
			gpu_submit();
		const int most_groups = std::max(gpu_pixels_at_once() / width / GROUP_HEIGHT, 1);
		command.count = {divide_up(width, GROUP_WIDTH),
		                 std::min(divide_up(rows.count - done, GROUP_HEIGHT), most_groups)};
		command.constants.first_row = rows.first + done;
		record_dispatch(command);
	}
}

void gpu_dispatch_pixels(const Shader &shader, const Bindings &bindings, Size size, Args args)
{
	gpu_dispatch_rows(shader, bindings, size.width, {0, size.height}, args);
}

// A long draw is split by instances into several submissions. The shader's INSTANCE_INDEX continues from first_row.
void gpu_draw(const RenderTargets &targets, const Shader &shader, const Bindings &bindings, int vertices, int instances,
              Args args)
{
	constexpr int VERTICES_PER_PIXEL = 2; // this many vertices cost about as much as tracing one pixel
	Command command = make_command(shader, bindings, args, targets);
	for (int done = 0; done < instances && begin_command(); done += command.count.height) {
		if (done > 0)
			gpu_submit();
		const int most_instances = std::max(VERTICES_PER_PIXEL * gpu_pixels_at_once() / std::max(vertices, 1), 1);
		command.count = {vertices, std::min(instances - done, most_instances)};
		command.constants.first_row = done;
		gpu->draw(command);
		command.targets.clear_depth = false;
	}
}
