// Vulkan's instance and device.
#include "gpu_vk.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <cstring>

VulkanDevice vk;

constexpr const char *VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation",
                     *PORTABILITY_SUBSET = "VK_KHR_portability_subset";

struct Candidate {
	VkPhysicalDevice physical;
	VkPhysicalDeviceProperties properties;
	uint32_t family, timestamp_bits;
	bool portable; // only a subset of Vulkan, as MoltenVK is
};

static bool offers(const std::vector<VkExtensionProperties> &extensions, std::string_view name)
{
	return std::ranges::any_of(extensions,
	                           [&](const VkExtensionProperties &each) { return each.extensionName == name; });
}

void vk_check(VkResult result)
{
	if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
		die("the GPU is out of memory");
	if (result == VK_ERROR_DEVICE_LOST)
		die(DEVICE_LOST);
	if (result < 0)
		die(format("Vulkan failed with error %d", result));
}

void vk_change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspect, VkImageLayout from,
                      VkImageLayout to)
{
	VkImageMemoryBarrier barrier = {
	    .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
	    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
	    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
	    .oldLayout = from,
	    .newLayout = to,
	    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
	    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
	    .image = image,
	    .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
	vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
	                     nullptr, 0, nullptr, 1, &barrier);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                 VkDebugUtilsMessageTypeFlagsEXT,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *message, void *)
{
	report_once(format("Vulkan: %s", message->pMessage));
	return VK_FALSE;
}

static bool has_validation()
{
	bool found = std::ranges::any_of(vk_list<VkLayerProperties>(vkEnumerateInstanceLayerProperties),
	                                 [](const auto &layer) { return strcmp(layer.layerName, VALIDATION_LAYER) == 0; });
	if (!found)
		warn("Vulkan's validation layer is not installed (vulkan-validationlayers)");
	return found;
}

static Error open_instance(const GpuRequest &request)
{
	if (volkInitialize() != VK_SUCCESS)
		return {"its loader is not installed"};
	std::vector<const char *> extensions;
	if (request.window) {
		uint32_t count = 0;
		const char **names = glfwGetRequiredInstanceExtensions(&count);
		if (!names)
			return {"no driver can draw in a window"};
		extensions.assign(names, names + count);
	}
	const bool portable = offers(vk_list<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
	                             VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
	if (portable)
		extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
	bool validate = request.debug && has_validation();
	if (validate)
		extensions.insert(extensions.end(),
		                  {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
	VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
	VkValidationFeaturesEXT validation = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
	                                      .enabledValidationFeatureCount = 1,
	                                      .pEnabledValidationFeatures = &synchronisation};
	VkApplicationInfo application = {
	    .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "isco", .apiVersion = VK_API_VERSION_1_3};
	VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
	                                 .pNext = validate ? &validation : nullptr,
	                                 .flags = portable *
	                                          VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR},
	                                 .pApplicationInfo = &application,
	                                 .enabledLayerCount = validate,
	                                 .ppEnabledLayerNames = &VALIDATION_LAYER,
	                                 .enabledExtensionCount = vk_count(extensions),
	                                 .ppEnabledExtensionNames = extensions.data()};
	if (vkCreateInstance(&instance, nullptr, &vk.instance) != VK_SUCCESS)
		return {"no driver is installed"};
	volkLoadInstance(vk.instance);

	VkDebugUtilsMessengerCreateInfoEXT messenger = {
	    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
	    .messageSeverity =
	        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
	    .messageType =
	        VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, // not advice, which objects to the GENERAL layout
	    .pfnUserCallback = on_message};
	if (validate)
		vk_check(vkCreateDebugUtilsMessengerEXT(vk.instance, &messenger, nullptr, &vk.messenger));
	if (request.window && glfwCreateWindowSurface(vk.instance, request.window, nullptr, &vk.surface) != VK_SUCCESS)
		return {"the window has no surface to draw on"};
	return {};
}

static bool find_queue(Candidate &candidate)
{
	constexpr VkQueueFlags NEEDED = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
	auto families = vk_list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate.physical);
	for (candidate.family = 0; candidate.family < families.size(); candidate.family++) {
		VkBool32 presents = VK_TRUE;
		if (vk.surface)
			vkGetPhysicalDeviceSurfaceSupportKHR(candidate.physical, candidate.family, vk.surface, &presents);
		candidate.timestamp_bits = families[candidate.family].timestampValidBits;
		if ((families[candidate.family].queueFlags & NEEDED) == NEEDED && presents)
			return true;
	}
	return false;
}

// What isco uses beyond Vulkan 1.3's own promises. Every desktop driver has it all.
static bool is_capable(const Candidate &candidate)
{
	constexpr uint32_t MOST_THREADS = 256;
	auto can = [&](Format format, VkFormatFeatureFlags needed) {
		VkFormatProperties properties = {};
		vkGetPhysicalDeviceFormatProperties(candidate.physical, vk_format(format), &properties);
		return (properties.optimalTilingFeatures & needed) == needed;
	};
	const VkPhysicalDeviceLimits &limits = candidate.properties.limits;
	return candidate.properties.apiVersion >= VK_API_VERSION_1_3 &&
	       can(Format::RGBA32F,
	           VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) &&
	       can(Format::R32F, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) &&
	       can(Format::DEPTH, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) &&
	       std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]) >= MOST_THREADS &&
	       limits.maxPerStageDescriptorStorageBuffers >= TEXTURES - BUFFERS;
}

// The devices that can do the job, the best first.
static std::vector<Candidate> find_candidates(std::vector<std::string> &names)
{
	std::vector<Candidate> candidates;
	for (VkPhysicalDevice physical : vk_list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, vk.instance)) {
		Candidate candidate = {physical};
		vkGetPhysicalDeviceProperties(physical, &candidate.properties);
		auto extensions = vk_list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr);
		candidate.portable = offers(extensions, PORTABILITY_SUBSET);
		if (offers(extensions, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME) && is_capable(candidate) && find_queue(candidate))
			candidates.push_back(candidate);
	}
	std::ranges::stable_sort(candidates, {}, [](const Candidate &candidate) {
		VkPhysicalDeviceType type = candidate.properties.deviceType;
		return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 0 : type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 2 : 1;
	});
	for (const Candidate &candidate : candidates)
		names.emplace_back(candidate.properties.deviceName);
	return candidates;
}

Error vk_list_devices(std::vector<std::string> &names)
{
	Error error = open_instance({});
	if (!error)
		find_candidates(names);
	vk_close_device();
	return error;
}

static Error open_logical_device(bool portable)
{
	const float priority = 1;
	VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
	                                 .queueFamilyIndex = vk.family,
	                                 .queueCount = 1,
	                                 .pQueuePriorities = &priority};
	VkPhysicalDeviceVulkan13Features dynamic = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
	                                            .dynamicRendering = VK_TRUE};
	VkPhysicalDeviceFeatures features = {.shaderStorageImageWriteWithoutFormat = VK_TRUE};
	std::vector<const char *> extensions = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
	if (vk.surface)
		extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
	if (portable)
		extensions.push_back(PORTABILITY_SUBSET);
	VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
	                             .pNext = &dynamic,
	                             .queueCreateInfoCount = 1,
	                             .pQueueCreateInfos = &queue,
	                             .enabledExtensionCount = vk_count(extensions),
	                             .ppEnabledExtensionNames = extensions.data(),
	                             .pEnabledFeatures = &features};
	if (VkResult result = vkCreateDevice(vk.physical, &device, nullptr, &vk.device))
		return {format("the device would not open (error %d)", result)};
	volkLoadDevice(vk.device);
	vkGetDeviceQueue(vk.device, vk.family, 0, &vk.queue);
	return {};
}

static void describe(const VkPhysicalDeviceProperties &properties, GpuInfo &info)
{
	VkPhysicalDeviceVulkan11Properties limits = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
	VkPhysicalDeviceProperties2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits};
	vkGetPhysicalDeviceProperties2(vk.physical, &query);
	info.device = properties.deviceName;
	info.software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
	info.integrated = !info.software && properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
	info.memory = 0;
	info.max_side = static_cast<int>(properties.limits.maxImageDimension2D);
	info.max_allocation = info.software ? INT32_MAX : limits.maxMemoryAllocationSize;
	for (const VkMemoryHeap &heap : std::span(vk.memory.memoryHeaps, vk.memory.memoryHeapCount))
		if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
			info.memory = std::max(info.memory, info.software ? system_memory() : heap.size);
}

static Error open_candidate(const Candidate &candidate, GpuInfo &info)
{
	vk.physical = candidate.physical;
	vk.family = candidate.family;
	vk.nanoseconds_per_tick = candidate.properties.limits.timestampPeriod;
	vk.timestamp_bits = candidate.timestamp_bits;
	vkGetPhysicalDeviceMemoryProperties(vk.physical, &vk.memory);
	describe(candidate.properties, info);
	Error error = open_logical_device(candidate.portable);
	if (!error && vk.surface && (error = vk_try_swapchain()))
		vkDestroyDevice(std::exchange(vk.device, nullptr), nullptr);
	return with_context(info.device, error);
}

// Unless one was asked for, a device that fails gives way to the next.
Error vk_open_device(const GpuRequest &request, GpuInfo &info)
{
	if (Error error = open_instance(request))
		return error;
	std::vector<std::string> names;
	std::vector<Candidate> candidates = find_candidates(names);
	int index = 0;
	if (Error error = pick_device(names, request.device, index))
		return error;
	Error first = open_candidate(candidates[index], info);
	while (first && request.device.empty() && ++index < std::ssize(candidates))
		if (!open_candidate(candidates[index], info))
			return {};
	return first;
}

void vk_close_device()
{
	if (vk.device)
		vkDestroyDevice(vk.device, nullptr);
	if (vk.surface)
		vkDestroySurfaceKHR(vk.instance, vk.surface, nullptr);
	if (vk.messenger)
		vkDestroyDebugUtilsMessengerEXT(vk.instance, vk.messenger, nullptr);
	if (vk.instance)
		vkDestroyInstance(vk.instance, nullptr);
	vk = {};
}
