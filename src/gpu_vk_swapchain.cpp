// The swapchain, which shows pictures in a window.
#include "gpu_vk.h"

constexpr uint64_t LONGEST_WAIT = 250'000'000; // in nanoseconds, for an image: a hidden window may never get one

static struct Swapchain {
	VkSwapchainKHR handle;
	Size asked; // the picture's size when it was made
	VkExtent2D extent;
	bool vsync, stale;
	std::vector<VkImage> images;
	std::vector<VkSemaphore> drawn;    // one for each image
	std::vector<VkSemaphore> acquired; // one for each submission in flight
	uint32_t current;
} chain;

static std::vector<VkSemaphore> make_semaphores(size_t count)
{
	std::vector<VkSemaphore> semaphores(count);
	VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
	for (VkSemaphore &semaphore : semaphores)
		vk_check(vkCreateSemaphore(vk.device, &info, nullptr, &semaphore));
	return semaphores;
}

void vk_close_swapchain()
{
	if (!chain.handle)
		return;
	vkDeviceWaitIdle(vk.device);
	for (const std::vector<VkSemaphore> &semaphores : {chain.drawn, chain.acquired})
		for (VkSemaphore semaphore : semaphores)
			vkDestroySemaphore(vk.device, semaphore, nullptr);
	vkDestroySwapchainKHR(vk.device, chain.handle, nullptr);
	chain = {};
}

// The picture is already sRGB-encoded, so the format must not encode it again.
static VkSurfaceFormatKHR pick_format(const std::vector<VkSurfaceFormatKHR> &formats)
{
	for (VkSurfaceFormatKHR offered : formats)
		if (offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM)
			return offered;
	return formats[0];
}

static VkPresentModeKHR pick_mode(bool vsync)
{
	auto modes = vk_list<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, vk.physical, vk.surface);
	for (VkPresentModeKHR mode : {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR})
		if (!vsync && std::ranges::count(modes, mode))
			return mode;
	return VK_PRESENT_MODE_FIFO_KHR;
}

static VkResult open_swapchain(Size size, bool vsync)
{
	vk_close_swapchain();
	VkSurfaceCapabilitiesKHR surface = {};
	if (VkResult result = vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vk.physical, vk.surface, &surface))
		return result;
	auto formats = vk_list<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, vk.physical, vk.surface);
	if (formats.empty() || !(surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
		return VK_ERROR_FORMAT_NOT_SUPPORTED;
	VkExtent2D extent = surface.currentExtent.width == UINT32_MAX ? vk_extent(size) : surface.currentExtent;
	if (extent.width == 0 || extent.height == 0)
		return VK_SUCCESS;
	VkSurfaceFormatKHR format = pick_format(formats);
	VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
	                                 .surface = vk.surface,
	                                 .minImageCount = surface.minImageCount,
	                                 .imageFormat = format.format,
	                                 .imageColorSpace = format.colorSpace,
	                                 .imageExtent = extent,
	                                 .imageArrayLayers = 1,
	                                 .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
	                                 .preTransform = surface.currentTransform,
	                                 .compositeAlpha =
	                                     surface.supportedCompositeAlpha & VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR
	                                         ? VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR
	                                         : VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
	                                 .presentMode = pick_mode(vsync),
	                                 .clipped = VK_TRUE};
	VkSwapchainKHR handle = nullptr;
	if (VkResult result = vkCreateSwapchainKHR(vk.device, &info, nullptr, &handle))
		return result;
	chain = {.handle = handle, .asked = size, .extent = extent, .vsync = vsync};
	chain.images = vk_list<VkImage>(vkGetSwapchainImagesKHR, vk.device, chain.handle);
	chain.drawn = make_semaphores(chain.images.size());
	chain.acquired = make_semaphores(MAX_IN_FLIGHT);
	return VK_SUCCESS;
}

// A device may say that it can present, and then fail to, as a laptop's second GPU does under Wayland.
Error vk_try_swapchain()
{
	VkResult result = open_swapchain({64, 64}, false);
	vk_close_swapchain();
	return result == VK_SUCCESS ? Error{} : Error{format("it cannot show pictures in this window (error %d)", result)};
}

static VkSemaphore acquire(Size size, bool vsync, FenceValue ticket)
{
	for (int attempt = 0; attempt < 2; attempt++) {
		if (!chain.handle || chain.stale || chain.asked != size || chain.vsync != vsync)
			vk_check(open_swapchain(size, vsync));
		if (!chain.handle)
			break;
		VkSemaphore acquired = chain.acquired[ticket % MAX_IN_FLIGHT];
		VkResult result =
		    vkAcquireNextImageKHR(vk.device, chain.handle, LONGEST_WAIT, acquired, nullptr, &chain.current);
		if (result == VK_TIMEOUT || result == VK_NOT_READY)
			break;
		chain.stale = result != VK_SUCCESS;
		if (result != VK_ERROR_OUT_OF_DATE_KHR) {
			vk_check(result);
			return acquired;
		}
	}
	return nullptr;
}

Presentation vk_record_present(VkCommandBuffer commands, VkImage picture, Size size, bool vsync, FenceValue ticket)
{
	VkSemaphore acquired = acquire(size, vsync, ticket);
	if (!acquired)
		return {};
	VkImage screen = chain.images[chain.current];
	VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
	VkOffset3D corner = {static_cast<int>(chain.extent.width), static_cast<int>(chain.extent.height), 1};
	VkImageBlit blit = {color, {{}, {size.width, size.height, 1}}, color, {{}, corner}};
	vk_change_layout(commands, screen, color.aspectMask, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
	vkCmdBlitImage(commands, picture, VK_IMAGE_LAYOUT_GENERAL, screen, VK_IMAGE_LAYOUT_GENERAL, 1, &blit,
	               VK_FILTER_NEAREST);
	vk_change_layout(commands, screen, color.aspectMask, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
	return {acquired, chain.drawn[chain.current]};
}

bool vk_present(const Presentation &presentation)
{
	VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
	                         .waitSemaphoreCount = 1,
	                         .pWaitSemaphores = &presentation.drawn,
	                         .swapchainCount = 1,
	                         .pSwapchains = &chain.handle,
	                         .pImageIndices = &chain.current};
	VkResult result = vkQueuePresentKHR(vk.queue, &info);
	chain.stale |= result != VK_SUCCESS;
	if (result != VK_ERROR_OUT_OF_DATE_KHR)
		vk_check(result);
	return result != VK_ERROR_OUT_OF_DATE_KHR;
}
