// A mock Vulkan loader. It passes every call on to the real one, and imitates the driver that ISCO_FAULT names:
//
//   swapchain    cannot create a swapchain
//   unfiltered   cannot filter textures
//   lost         loses the device, once the test has created the file "now"
//   hidden       from then on, never has a swapchain image to give
//   dropped      from then on, says that the swapchain is out of date
//   stalled      from then on, does not finish compiling until that file is removed
//   reversed     runs dispatches with no barrier between them in reverse order, as a real GPU is free to
//   discrete     is a discrete GPU with 4 GiB
//   small        is one with only 96 MiB
//   slow         is a small one that takes half a millisecond for each workgroup
//   integrated   is an integrated GPU with 16 MiB of its own, beside 4 GiB of shared memory
//
// If ISCO_LOG names a file, it appends a line there for each pipeline, dispatch, draw, submission, swapchain and full
// heap. In LD_PRELOAD, it also makes GLFW look like version 3.4, on the platform that ISCO_FAULT names: x11 or wayland.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <map>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

static VkInstance instance;

static bool has_fault(std::string_view name)
{
	const char *fault = getenv("ISCO_FAULT");
	return fault && fault == name;
}

static bool fault_has_begun(std::string_view name)
{
	return has_fault(name) && access("now", F_OK) == 0;
}

static bool imitates_gpu()
{
	return has_fault("discrete") || has_fault("slow") || has_fault("small") || has_fault("integrated");
}

// Each line is the event, a number, and which thread made the call.
static void log_event(const char *event, size_t number = 0)
{
	const char *path = getenv("ISCO_LOG");
	if (FILE *log = path ? fopen(path, "a") : nullptr) {
		fprintf(log, "%s %zu %s\n", event, number, gettid() == getpid() ? "main" : "background");
		fclose(log);
	}
}

// This library is libvulkan.so.1, so the real loader is opened by its other name.
static PFN_vkVoidFunction find_real(const char *name, VkInstance owner = instance)
{
	static const auto get_address =
	    reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(dlopen("libvulkan.so", RTLD_NOW), "vkGetInstanceProcAddr"));
	return get_address(owner, name);
}

#define REAL(name) reinterpret_cast<PFN_##name>(find_real(#name))

// The device's description.

static void GetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties)
{
	REAL(vkGetPhysicalDeviceProperties)(device, properties);
	if (imitates_gpu())
		properties->deviceType =
		    has_fault("integrated") ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static void GetPhysicalDeviceFormatProperties(VkPhysicalDevice device, VkFormat format, VkFormatProperties *properties)
{
	REAL(vkGetPhysicalDeviceFormatProperties)(device, format, properties);
	if (has_fault("unfiltered"))
		properties->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
}

// Memory. An imitated GPU has a device-local type and a mappable one, each with its own heap. Lavapipe's one type
// stands behind both.

constexpr VkDeviceSize MIB = 1 << 20;
constexpr uint32_t LOCAL_TYPE = 0, BOTH_TYPES = 3;

static std::map<VkDeviceMemory, VkDeviceSize> local_allocations;

static VkDeviceSize local_heap_size()
{
	if (has_fault("integrated"))
		return 16 * MIB;
	return has_fault("small") || has_fault("slow") ? 96 * MIB : 4096 * MIB;
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory)
{
	REAL(vkGetPhysicalDeviceMemoryProperties)(device, memory);
	if (imitates_gpu())
		*memory = {.memoryTypeCount = 2,
		           .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
		                           {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1}},
		           .memoryHeapCount = 2,
		           .memoryHeaps = {{local_heap_size(), VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {4096 * MIB, 0}}};
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *requirements)
{
	REAL(vkGetBufferMemoryRequirements)(device, buffer, requirements);
	if (imitates_gpu())
		requirements->memoryTypeBits = BOTH_TYPES;
}

static void GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *requirements)
{
	REAL(vkGetImageMemoryRequirements)(device, image, requirements);
	if (imitates_gpu())
		requirements->memoryTypeBits = BOTH_TYPES;
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *,
                               VkDeviceMemory *memory)
{
	if (!imitates_gpu())
		return REAL(vkAllocateMemory)(device, info, nullptr, memory);
	VkDeviceSize used = info->allocationSize;
	for (const auto &[allocation, size] : local_allocations)
		used += size;
	if (info->memoryTypeIndex == LOCAL_TYPE && used > local_heap_size()) {
		log_event("heap-full", used);
		return VK_ERROR_OUT_OF_DEVICE_MEMORY;
	}
	VkMemoryAllocateInfo real_info = *info;
	real_info.memoryTypeIndex = 0;
	const VkResult result = REAL(vkAllocateMemory)(device, &real_info, nullptr, memory);
	if (info->memoryTypeIndex == LOCAL_TYPE)
		local_allocations[*memory] = info->allocationSize;
	return result;
}

static void FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *)
{
	if (imitates_gpu())
		local_allocations.erase(memory);
	REAL(vkFreeMemory)(device, memory, nullptr);
}

// Pipelines.

static void stall_compiler()
{
	log_event("pipeline");
	while (fault_has_begun("stalled"))
		usleep(10000);
}

static VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *,
                                       VkPipeline *pipelines)
{
	stall_compiler();
	return REAL(vkCreateComputePipelines)(device, cache, count, infos, nullptr, pipelines);
}

static VkResult CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos, const VkAllocationCallbacks *,
                                        VkPipeline *pipelines)
{
	stall_compiler();
	return REAL(vkCreateGraphicsPipelines)(device, cache, count, infos, nullptr, pipelines);
}

// Dispatches. Each is held back with its state until the next barrier, so that their order can be changed.

struct Dispatch {
	VkPipeline pipeline;
	VkPipelineLayout layout;
	std::vector<VkWriteDescriptorSet> writes;
	std::vector<VkDescriptorImageInfo> images;   // one for each write
	std::vector<VkDescriptorBufferInfo> buffers; // one for each write
	std::string constants;
	uint32_t groups_x, groups_y;
	VkBuffer indirect_buffer;
	VkDeviceSize indirect_offset;
};

static thread_local Dispatch next_dispatch;
static thread_local std::vector<Dispatch> held_dispatches;
static thread_local uint32_t unsubmitted_groups;

static void CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
	next_dispatch = {.pipeline = pipeline};
	REAL(vkCmdBindPipeline)(commands, point, pipeline);
}

static void CmdPushDescriptorSetKHR(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                                    uint32_t set, uint32_t count, const VkWriteDescriptorSet *writes)
{
	next_dispatch.layout = layout;
	next_dispatch.writes.assign(writes, writes + count);
	for (const VkWriteDescriptorSet &write : next_dispatch.writes) {
		next_dispatch.images.push_back(*write.pImageInfo);
		next_dispatch.buffers.push_back(*write.pBufferInfo);
	}
	REAL(vkCmdPushDescriptorSetKHR)(commands, point, layout, set, count, writes);
}

static void CmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
                             uint32_t offset, uint32_t size, const void *values)
{
	next_dispatch.constants.assign(static_cast<const char *>(values), size);
	REAL(vkCmdPushConstants)(commands, layout, stages, offset, size, values);
}

static void CmdDispatch(VkCommandBuffer, uint32_t groups_x, uint32_t groups_y, uint32_t)
{
	log_event("dispatch", groups_x * groups_y);
	unsubmitted_groups += groups_x * groups_y;
	next_dispatch.groups_x = groups_x;
	next_dispatch.groups_y = groups_y;
	held_dispatches.push_back(next_dispatch);
}

static void CmdDispatchIndirect(VkCommandBuffer, VkBuffer buffer, VkDeviceSize offset)
{
	log_event("indirect");
	next_dispatch.indirect_buffer = buffer;
	next_dispatch.indirect_offset = offset;
	held_dispatches.push_back(next_dispatch);
}

static void record_dispatch(VkCommandBuffer commands, Dispatch &dispatch)
{
	constexpr VkPipelineBindPoint COMPUTE = VK_PIPELINE_BIND_POINT_COMPUTE;
	const size_t count = dispatch.writes.size();
	for (size_t index = 0; index < count; index++) {
		dispatch.writes[index].pImageInfo = &dispatch.images[index];
		dispatch.writes[index].pBufferInfo = &dispatch.buffers[index];
	}
	const auto push_constants = REAL(vkCmdPushConstants);
	REAL(vkCmdBindPipeline)(commands, COMPUTE, dispatch.pipeline);
	REAL(vkCmdPushDescriptorSetKHR)(commands, COMPUTE, dispatch.layout, 0, count, dispatch.writes.data());
	push_constants(commands, dispatch.layout, VK_SHADER_STAGE_ALL, 0, dispatch.constants.size(),
	               dispatch.constants.data());
	if (dispatch.indirect_buffer)
		REAL(vkCmdDispatchIndirect)(commands, dispatch.indirect_buffer, dispatch.indirect_offset);
	else
		REAL(vkCmdDispatch)(commands, dispatch.groups_x, dispatch.groups_y, 1);
}

static void CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after,
                               VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                               uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                               const VkImageMemoryBarrier *images)
{
	const size_t count = held_dispatches.size();
	if (count > 1)
		log_event("concurrent", count);
	for (size_t index = 0; index < count; index++)
		record_dispatch(commands, held_dispatches[has_fault("reversed") ? count - 1 - index : index]);
	held_dispatches.clear();
	const auto barrier = REAL(vkCmdPipelineBarrier);
	barrier(commands, before, after, flags, memory_count, memory, buffer_count, buffers, image_count, images);
}

// A timestamp follows the dispatches that were recorded before it.
static void CmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool, uint32_t query)
{
	CmdPipelineBarrier(commands, stage, stage, 0, 0, nullptr, 0, nullptr, 0, nullptr);
	REAL(vkCmdWriteTimestamp)(commands, stage, pool, query);
}

static void CmdDraw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                    uint32_t first_instance)
{
	log_event("draw", size_t{vertices} * instances);
	REAL(vkCmdDraw)(commands, vertices, instances, first_vertex, first_instance);
}

// Submission and presentation.

using Clock = std::chrono::steady_clock;

// A slow GPU's work starts when its fence is first looked at, so that it is slow however busy the CPU is.
struct SlowWork {
	std::chrono::microseconds duration;
	Clock::time_point end;
};

static thread_local std::map<VkFence, SlowWork> slow_work;

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submissions, VkFence fence)
{
	log_event("submit");
	if (fault_has_begun("lost"))
		return VK_ERROR_DEVICE_LOST;
	slow_work[fence] = {std::chrono::microseconds(has_fault("slow") ? 500 * unsubmitted_groups : 0)};
	unsubmitted_groups = 0;
	const VkResult result = REAL(vkQueueSubmit)(queue, count, submissions, fence);
	if (imitates_gpu()) // lavapipe's own time must not count
		REAL(vkQueueWaitIdle)(queue);
	return result;
}

static VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout)
{
	SlowWork &work = slow_work[fences[0]];
	if (work.end == Clock::time_point())
		work.end = Clock::now() + work.duration;
	if (timeout == 0 && Clock::now() < work.end)
		return VK_TIMEOUT;
	std::this_thread::sleep_until(work.end);
	return REAL(vkWaitForFences)(device, count, fences, all, timeout);
}

static VkResult CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info, const VkAllocationCallbacks *,
                                   VkSwapchainKHR *swapchain)
{
	log_event("swapchain", info->presentMode);
	if (has_fault("swapchain"))
		return VK_ERROR_INITIALIZATION_FAILED;
	return REAL(vkCreateSwapchainKHR)(device, info, nullptr, swapchain);
}

static VkResult AcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                                    VkFence fence, uint32_t *index)
{
	if (fault_has_begun("dropped"))
		return VK_ERROR_OUT_OF_DATE_KHR;
	if (fault_has_begun("hidden")) {
		usleep(timeout == UINT64_MAX ? -1 : timeout / 1000);
		return VK_TIMEOUT;
	}
	return REAL(vkAcquireNextImageKHR)(device, swapchain, timeout, semaphore, fence, index);
}

extern "C" const char *glfwGetVersionString()
{
	return "3.4.0 Wayland X11 GLX Null EGL";
}

extern "C" int glfwGetPlatform()
{
	constexpr int WAYLAND = 0x00060003, X11 = 0x00060004;
	return has_fault("wayland") ? WAYLAND : X11;
}

extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance owner, const char *name)
{
	if (owner)
		instance = owner;
#define MOCK(function)                                                                                                 \
	{                                                                                                                  \
		"vk" #function, reinterpret_cast<PFN_vkVoidFunction>(function)                                                 \
	}
	static const std::map<std::string, PFN_vkVoidFunction> MOCKS = {MOCK(GetPhysicalDeviceProperties),
	                                                                MOCK(GetPhysicalDeviceFormatProperties),
	                                                                MOCK(GetPhysicalDeviceMemoryProperties),
	                                                                MOCK(GetBufferMemoryRequirements),
	                                                                MOCK(GetImageMemoryRequirements),
	                                                                MOCK(AllocateMemory),
	                                                                MOCK(FreeMemory),
	                                                                MOCK(CreateComputePipelines),
	                                                                MOCK(CreateGraphicsPipelines),
	                                                                MOCK(CmdBindPipeline),
	                                                                MOCK(CmdPushDescriptorSetKHR),
	                                                                MOCK(CmdPushConstants),
	                                                                MOCK(CmdDispatch),
	                                                                MOCK(CmdDispatchIndirect),
	                                                                MOCK(CmdPipelineBarrier),
	                                                                MOCK(CmdWriteTimestamp),
	                                                                MOCK(CmdDraw),
	                                                                MOCK(QueueSubmit),
	                                                                MOCK(WaitForFences),
	                                                                MOCK(CreateSwapchainKHR),
	                                                                MOCK(AcquireNextImageKHR)};
	const auto mock = MOCKS.find(name);
	return mock == MOCKS.end() ? find_real(name, owner) : mock->second;
}
