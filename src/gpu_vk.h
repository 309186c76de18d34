// What the Vulkan backend's files share.
#pragma once

#include "gpu_backend.h"

#include <volk.h>

struct VulkanDevice {
	VkInstance instance;
	VkDebugUtilsMessengerEXT messenger;
	VkSurfaceKHR surface;
	VkPhysicalDevice physical;
	VkPhysicalDeviceMemoryProperties memory;
	float nanoseconds_per_tick;
	uint32_t timestamp_bits; // 0 if it has no clock
	uint32_t family;
	VkDevice device;
	VkQueue queue;
};

extern VulkanDevice vk;

Error vk_list_devices(std::vector<std::string> &names);
Error vk_open_device(const GpuRequest &request, GpuInfo &info);
void vk_close_device();
void vk_check(VkResult result); // dies on failure
void vk_change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspect, VkImageLayout from,
                      VkImageLayout to);

// Records a copy of `picture` to the next image of the swapchain. The submission must wait for the first
// semaphore and signal the second. Both are null if the window has no pixels to show it in.
struct Presentation {
	VkSemaphore acquired, drawn;
};
Presentation vk_record_present(VkCommandBuffer commands, VkImage picture, Size size, bool vsync, FenceValue ticket);
bool vk_present(const Presentation &presentation); // false if it was dropped
Error vk_try_swapchain();
void vk_close_swapchain();

// Vulkan's way of returning a list: ask for the count, then for the items.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> vk_list(Function function, Arguments... arguments)
{
	uint32_t count = 0;
	function(arguments..., &count, nullptr);
	std::vector<Item> items(count);
	function(arguments..., &count, items.data());
	return items;
}

template <typename Container> uint32_t vk_count(const Container &items)
{
	return std::size(items);
}

inline VkExtent2D vk_extent(Size size)
{
	return {static_cast<uint32_t>(size.width), static_cast<uint32_t>(size.height)};
}

struct PipelineLayout {
	VkDescriptorSetLayout set;
	VkPipelineLayout handle;
};

VkFormat vk_format(Format format);
VkDescriptorType vk_descriptor_type(uint32_t binding);
PipelineLayout vk_make_layout();
VkPipeline vk_make_pipeline(const PipelineDesc &desc, VkPipelineLayout layout);
