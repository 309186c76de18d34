// Stands in for Vulkan's loader, and passes each call on with the fault that ISCO_FAULT names.
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string_view>
#include <unistd.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

static VkInstance instance;

static bool has_fault(std::string_view name)
{
	const char *fault = getenv("ISCO_FAULT");
	return fault && fault == name;
}

// Its own name would find itself.
static PFN_vkVoidFunction real(const char *name, VkInstance of = instance)
{
	static const auto find =
	    reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(dlopen("libvulkan.so", RTLD_NOW), "vkGetInstanceProcAddr"));
	return find(of, name);
}

#define REAL(name) reinterpret_cast<PFN_##name>(real(#name))

static VkResult CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info, const VkAllocationCallbacks *,
                                   VkSwapchainKHR *made)
{
	return has_fault("swapchain") ? VK_ERROR_INITIALIZATION_FAILED
	                              : REAL(vkCreateSwapchainKHR)(device, info, nullptr, made);
}

// These two wait for the test to make a file.
static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submissions, VkFence fence)
{
	return has_fault("lost") && access("now", F_OK) == 0 ? VK_ERROR_DEVICE_LOST
	                                                     : REAL(vkQueueSubmit)(queue, count, submissions, fence);
}

static VkResult AcquireNextImageKHR(VkDevice device, VkSwapchainKHR chain, uint64_t timeout, VkSemaphore semaphore,
                                    VkFence fence, uint32_t *index)
{
	if (access("now", F_OK) != 0)
		return REAL(vkAcquireNextImageKHR)(device, chain, timeout, semaphore, fence, index);
	if (has_fault("hidden"))
		usleep(timeout == UINT64_MAX ? -1 : timeout / 1000);
	return has_fault("hidden") ? VK_TIMEOUT : VK_ERROR_OUT_OF_DATE_KHR;
}

static void GetPhysicalDeviceFormatProperties(VkPhysicalDevice device, VkFormat format, VkFormatProperties *properties)
{
	REAL(vkGetPhysicalDeviceFormatProperties)(device, format, properties);
	if (has_fault("unfiltered"))
		properties->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties)
{
	REAL(vkGetPhysicalDeviceProperties)(device, properties);
	if (has_fault("integrated"))
		properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
}

static void CmdDispatch(VkCommandBuffer commands, uint32_t across, uint32_t down, uint32_t deep)
{
	if (has_fault("integrated"))
		fprintf(stderr, "groups %u\n", across * down);
	REAL(vkCmdDispatch)(commands, across, down, deep);
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice, const char *name);

extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance of, const char *name)
{
	instance = of ? of : instance;
#define REPLACE(function)                                                                                              \
	if (name == std::string_view("vk" #function))                                                                      \
		return reinterpret_cast<PFN_vkVoidFunction>(function);
	REPLACE(CreateSwapchainKHR)
	REPLACE(QueueSubmit)
	REPLACE(AcquireNextImageKHR)
	REPLACE(GetPhysicalDeviceFormatProperties)
	REPLACE(GetPhysicalDeviceProperties)
	REPLACE(CmdDispatch)
	REPLACE(GetDeviceProcAddr)
	return real(name, of);
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice, const char *name)
{
	return vkGetInstanceProcAddr(instance, name);
}
