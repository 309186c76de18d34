// The backend-independent half of the GPU layer. It owns every resource, fills the binding slots, chooses the barriers,
// splits long jobs into submissions and counts fence values. A backend only translates the results into API calls.
#include "gpu_backend.h"

#include <mutex>
#include <set>

constexpr const char *API_NAMES[] = {"OpenGL", "Vulkan"}; // indexed by BACKEND_GL and BACKEND_VK
constexpr int HOLLOW_ID = FIRST_SCRATCH_ID - 1;           // of every resource made in a dry run

struct Resource {
	std::shared_ptr<int> reference; // shared with the handles; null while the id is free
	size_t bytes;                   // of device memory
	bool mipmapped;
	FenceValue last_use; // 0 until the last handle is gone
};

// What is needed to learn how long a submission took.
struct SubmissionTimer {
	bool started;
	double start_seconds;     // by the CPU's clock
	double recording_seconds; // from then until it was submitted
	double slowdown;          // that was assumed for it
};

const Gpu *gpu;

static struct GpuState {
	GpuInfo info;
	bool debug;
	std::vector<Resource> resources; // indexed by id
	FenceValue submitted;
	Texture placeholder_texture;
	Buffer placeholder_buffer;
	Pass pass;
	bool concurrent;         // between gpu_begin_concurrent and gpu_end_concurrent
	Barrier next_barrier;    // for the next dispatch
	double pixel_cost = 1;   // the renderer's estimate
	double slowdown = 1;     // the measured cost over that estimate, as a power of two
	double slowdown_seconds; // when that last changed
	std::array<SubmissionTimer, MAX_IN_FLIGHT> timers;
	FenceValue timed; // the latest submission whose timer has been read
} device;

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

static Error not_built_error(int backend)
{
	return {format("this isco was built without it (make %s=0)", backend == BACKEND_GL ? "GL" : "VULKAN")};
}

Error gpu_list_devices(int backend, Strings &names)
{
	const Gpu *table = find_backend(backend);
	return with_context(API_NAMES[backend], table ? table->list_devices(names) : not_built_error(backend));
}

Error gpu_start(const GpuRequest &request)
{
	device = {.info = {.backend = request.backend}, .debug = request.debug, .resources = {{}}};
	const Gpu *table = find_backend(request.backend);
	if (Error error = table ? table->start(request, device.info) : not_built_error(request.backend)) {
		if (table)
			table->stop();
		return with_context(format("cannot start %s", API_NAMES[request.backend]), error);
	}
	gpu = table;
	gpu_ensure(device.placeholder_texture, {.size = {1, 1}});
	gpu_write(device.placeholder_texture, std::array<std::byte, 16>{});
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
	if (id == HOLLOW_ID)
		die("too many GPU resources");
	if (id == std::ssize(device.resources))
		device.resources.emplace_back();
	device.resources[id] = {.reference = std::make_shared<int>(id), .bytes = bytes};
	return device.resources[id].reference;
}

// Called just after a submission, when no unsubmitted command can refer to a resource that has lost its handles.
static void retire_unreferenced_resources()
{
	for (Resource &resource : device.resources)
		if (resource.reference.use_count() == 1 && resource.last_use == 0)
			resource.last_use = device.submitted;
}

static void destroy_retired_resources()
{
	for (Resource &resource : device.resources)
		if (resource.last_use != 0 && gpu_done(resource.last_use)) {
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
	switch (format) {
	case Format::RGBA32F:
		return 16;
	case Format::RGBA16F:
		return 8;
	default:
		return 4;
	}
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
	texture = {desc, HOLLOW_ID};
	if (gpu_in_dry_run())
		return true;
	const size_t bytes = area(texture.size) * texel_bytes(texture.format) * std::max(texture.layers, 1);
	texture.reference = allocate_resource_id(texture.mipmapped ? bytes * 4 / 3 : bytes);
	texture.id = *texture.reference;
	device.resources[texture.id].mipmapped = texture.mipmapped;
	gpu->create_texture(texture);
	return true;
}

bool gpu_ensure(Buffer &buffer, size_t size, Memory memory)
{
	if (buffer.id && buffer.size == size)
		return false;
	buffer = {.id = HOLLOW_ID, .size = size};
	if (gpu_in_dry_run())
		return true;
	buffer.reference = allocate_resource_id(memory == Memory::DEVICE ? size : 0);
	buffer.id = *buffer.reference;
	gpu->create_buffer(buffer, memory);
	return true;
}

bool gpu_ensure(Array &array, size_t count)
{
	if (device.info.software)
		return gpu_ensure(array.texture, {.size = {ARRAY_ROW, divide_up(static_cast<int>(count), ARRAY_ROW)}});
	return gpu_ensure(array.buffer, count * texel_bytes(Format::RGBA32F));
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
	if (begin_command())
		gpu->upload(from, to, rows);
}

void gpu_download(const Texture &from, const Buffer &to, Rows rows)
{
	if (begin_command())
		gpu->download(from, to, rows);
}

// Sizing submissions. The first ones go by the renderer's estimate and the class of the GPU. Each is then timed, and
// if one runs long, the later ones are made smaller.

static int timer_slot(FenceValue fence)
{
	return PROFILER_SLOTS + 2 * static_cast<int>(fence % MAX_IN_FLIGHT);
}

// A software driver has no watchdog.
static void start_submission_timer()
{
	SubmissionTimer &timer = device.timers[(device.submitted + 1) % MAX_IN_FLIGHT];
	if (timer.started || device.info.software)
		return;
	timer = {.started = true, .start_seconds = seconds_now(), .slowdown = device.slowdown};
	gpu->write_timestamp(timer_slot(device.submitted + 1));
}

static void stop_submission_timer()
{
	SubmissionTimer &timer = device.timers[(device.submitted + 1) % MAX_IN_FLIGHT];
	if (!timer.started)
		return;
	timer.recording_seconds = seconds_now() - timer.start_seconds;
	gpu->write_timestamp(timer_slot(device.submitted + 1) + 1);
}

// OpenGL may start on commands while the rest are being recorded, so the recording time does not count.
static void read_submission_timers()
{
	constexpr double LONGEST_SECONDS = 0.2, MAX_SLOWDOWN = 256;
	while (gpu_done(device.timed + 1)) {
		device.timed++;
		SubmissionTimer &timer = device.timers[device.timed % MAX_IN_FLIGHT];
		if (!timer.started)
			continue;
		timer.started = false;
		const int slot = timer_slot(device.timed);
		const double seconds = gpu->read_timestamp(slot + 1) - gpu->read_timestamp(slot) - timer.recording_seconds;
		if (seconds > LONGEST_SECONDS) {
			const double needed = timer.slowdown * std::exp2(std::ceil(std::log2(seconds / LONGEST_SECONDS)));
			device.slowdown = std::min(std::max(device.slowdown, needed), MAX_SLOWDOWN);
			device.slowdown_seconds = seconds_now();
		}
	}
}

void gpu_expect_cost(double pixel_cost)
{
	constexpr double RECOVERY_SECONDS = 10; // with no long submission, after which twice the size is tried again
	if (gpu_in_dry_run())
		return;
	device.pixel_cost = std::max(pixel_cost, 1.0);
	if (device.slowdown > 1 && seconds_now() > device.slowdown_seconds + RECOVERY_SECONDS) {
		device.slowdown /= 2;
		device.slowdown_seconds = seconds_now();
	}
}

int gpu_pixels_at_once()
{
	constexpr double MAX_PIXELS = 1 << 23;        // a 3840x2160 frame fits
	constexpr double INTEGRATED_PIXELS = 1 << 22; // of cost 1
	constexpr double BYTES_PER_FAST_PIXEL = 64;   // a discrete GPU's speed goes roughly with its memory
	constexpr double BYTES_PER_PIXEL = 256;       // so that a pass's working buffers take a small part of the memory
	const auto memory = static_cast<double>(device.info.memory);
	double pixels = std::min(MAX_PIXELS, memory / BYTES_PER_PIXEL);
	if (!device.info.software) {
		const double cheap_pixels = device.info.integrated ? INTEGRATED_PIXELS : memory / BYTES_PER_FAST_PIXEL;
		pixels = std::min(pixels, cheap_pixels / device.pixel_cost) / device.slowdown;
	}
	return std::max(round_to_int(pixels), 1);
}

// Submission.

// Returns true if the picture was shown.
static bool submit(const Texture *present, bool vsync)
{
	if (!begin_command())
		return false;
	if (device.submitted + 2 > MAX_IN_FLIGHT) // the backend goes straight on to record the submission after this one
		gpu_wait(device.submitted + 2 - MAX_IN_FLIGHT);
	stop_submission_timer();
	device.submitted++;
	const bool shown = gpu->submit(device.submitted, present, vsync);
	read_submission_timers();
	retire_unreferenced_resources();
	destroy_retired_resources();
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

// A backend keeps only the latest MAX_IN_FLIGHT fences. Any older one has been waited for.
static bool poll_fence(FenceValue fence, bool block)
{
	return fence == 0 || fence + MAX_IN_FLIGHT <= device.submitted || gpu->wait(fence, block);
}

bool gpu_done(FenceValue fence)
{
	return fence <= device.submitted && poll_fence(fence, false);
}

void gpu_wait(FenceValue fence)
{
	if (gpu_in_dry_run())
		return;
	poll_fence(fence, true);
	destroy_retired_resources();
}

// Dispatches and draws.

Bindings merge_bindings(Bindings bindings, const Bindings &more)
{
	bindings.insert(bindings.end(), more.begin(), more.end());
	return bindings;
}

// The command points into `bindings`.
static Command make_command(const Shader &shader, const Pass *pass, const Bindings &bindings, const Args &args)
{
	Command command = {.constants = {.uniform_variant = shader.variant, .args = args}};
	command.buffers.fill(device.placeholder_buffer.id);
	command.textures.fill(&device.placeholder_texture);
	for (const Binding &binding : bindings) {
		const int buffer = binding.buffer.id ? binding.buffer.id : device.placeholder_buffer.id;
		if (binding.slot < TEXTURES)
			command.buffers[binding.slot] = buffer;
		else if (binding.buffer.id) // an Array on a GPU
			command.buffers[binding.slot - ARRAY_SLOTS] = buffer;
		else
			command.textures[binding.slot] = binding.texture.id ? &binding.texture : &device.placeholder_texture;
	}
	command.pipeline = acquire_pipeline(shader, pass, command);
	return command;
}

static void record_dispatch(Command &command)
{
	if (gpu_in_dry_run())
		return;
	command.barrier = device.next_barrier;
	if (command.barrier == Barrier::COMPUTE && command.indirect_buffer)
		command.barrier = Barrier::FULL;
	start_submission_timer();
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
	Command command = make_command(shader, nullptr, bindings, args);
	command.count = groups;
	record_dispatch(command);
}

void gpu_dispatch_indirect(const Shader &shader, const Bindings &bindings, const Buffer &counts, size_t offset,
                           Args args)
{
	Command command = make_command(shader, nullptr, bindings, args);
	command.indirect_buffer = counts.id;
	command.indirect_offset = offset;
	record_dispatch(command);
}

void gpu_dispatch_rows(const Shader &shader, const Bindings &bindings, int width, Rows rows, Args args)
{
	Command command = make_command(shader, nullptr, bindings, args);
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

void gpu_begin_pass(const Pass &pass)
{
	device.pass = pass;
	if (!begin_command())
		return;
	start_submission_timer();
	gpu->begin_pass(pass, true);
}

// Many large instances go in several submissions. The shader's INSTANCE_INDEX counts on from first_row.
void gpu_draw(const Shader &shader, const Bindings &bindings, int vertices, int instances, Args args)
{
	constexpr int VERTICES_PER_PIXEL = 2; // that cost about as much as tracing one pixel
	Command command = make_command(shader, &device.pass, bindings, args);
	for (int done = 0; done < instances && !gpu_in_dry_run(); done += command.count.height) {
		if (done > 0) {
			gpu->end_pass();
			gpu_submit();
			start_submission_timer();
			gpu->begin_pass(device.pass, false);
		}
		const int most_instances = std::max(VERTICES_PER_PIXEL * gpu_pixels_at_once() / vertices, 1);
		command.count = {vertices, std::min(instances - done, most_instances)};
		command.constants.first_row = done;
		gpu->draw(command);
	}
}

void gpu_end_pass()
{
	device.pass = {};
	if (begin_command())
		gpu->end_pass();
}
