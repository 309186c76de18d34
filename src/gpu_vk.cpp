// The Vulkan 1.3 backend: the Gpu table of gpu_backend.h.
//
// It is as plain as Vulkan allows. There is one queue. Each resource has its own allocation. Images stay in the GENERAL
// layout, and barriers are global. All pipelines share one layout, whose descriptors are pushed with each command.
#include "gpu_backend.h"

#include <volk.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

constexpr const char *VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";
constexpr const char *PORTABILITY_SUBSET = "VK_KHR_portability_subset";
constexpr uint64_t ACQUIRE_TIMEOUT = 250'000'000; // in nanoseconds; a hidden window may never get an image

// A physical device that can run isco.
struct Adapter {
	VkPhysicalDevice handle;
	VkPhysicalDeviceProperties properties;
	VkPhysicalDeviceMemoryProperties memory;
	uint32_t queue_family;
	bool portability_subset; // it implements only a subset of Vulkan, as MoltenVK does
};

struct VulkanResource {
	VkDeviceMemory memory;
	VkBuffer buffer;
	VkImage image;
	VkSampler sampler;
	VkImageView view;                       // of all mip levels
	std::vector<VkImageView> storage_views; // one for each mip level
	VkPipeline pipeline;
};

struct Swapchain {
	VkSwapchainKHR handle;
	Size picture_size; // of the picture that the swapchain was created for
	VkExtent2D extent;
	bool vsync;
	bool out_of_date;
	std::vector<VkImage> images;
	std::vector<VkSemaphore> rendered; // for each image: it is ready to present
	std::vector<VkSemaphore> acquired; // for each submission in flight: its image is free to draw on
	uint32_t image_index;
};

// A logical device, with all that is needed to record commands for it.
struct VulkanContext {
	VkDevice device;
	VkQueue queue;
	VkCommandPool command_pool;
	std::array<VkFence, MAX_IN_FLIGHT> fences;
	std::array<VkCommandBuffer, MAX_IN_FLIGHT> command_buffers; // used in turn
	size_t submit_count;
	VkCommandBuffer commands; // being recorded
	VkQueryPool queries;
	VkDescriptorSetLayout set_layout;
	VkPipelineLayout pipeline_layout;
};

static struct VulkanState {
	VkInstance instance;
	VkDebugUtilsMessengerEXT messenger;
	VkSurfaceKHR surface; // null if headless
	Adapter adapter;
	Swapchain swapchain;
	std::array<VulkanContext, MAX_COMPILER_THREADS + 1> contexts; // the render thread's first
	std::array<VulkanResource, MAX_RESOURCES> resources;
} vk;

static thread_local VulkanContext *context = vk.contexts.data();

static void vk_check(VkResult result)
{
	if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
		die(OUT_OF_GPU_MEMORY);
	if (result == VK_ERROR_DEVICE_LOST)
		die(DEVICE_LOST);
	if (result < 0)
		die(format("Vulkan failed with error %d", result));
}

// Calls one of the functions that return a list: once for the count, and again for the items.
template <typename Item, typename Function, typename... Arguments>
static std::vector<Item> vk_enumerate(Function function, Arguments... arguments)
{
	uint32_t count = 0;
	function(arguments..., &count, nullptr);
	std::vector<Item> items(count);
	function(arguments..., &count, items.data());
	return items;
}

template <typename Container> static uint32_t vk_count(const Container &items)
{
	return std::size(items);
}

static VkExtent2D vk_extent(Size size)
{
	return {static_cast<uint32_t>(size.width), static_cast<uint32_t>(size.height)};
}

static VkFormat vk_format(Format format)
{
	constexpr VkFormat FORMATS[] = {VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT,
	                                VK_FORMAT_R8G8B8A8_UNORM,      VK_FORMAT_R32_SFLOAT,
	                                VK_FORMAT_R32_SFLOAT,          VK_FORMAT_D32_SFLOAT}; // in the order of Format
	return FORMATS[static_cast<int>(format)];
}

// Barriers.

constexpr VkPipelineStageFlags ALL_STAGES = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkAccessFlags ALL_ACCESS = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

// Makes those stages of later commands wait for the same stages of earlier ones, and see what they wrote.
static void vk_barrier(VkPipelineStageFlags stages = ALL_STAGES, VkAccessFlags access = ALL_ACCESS)
{
	const VkMemoryBarrier barrier = {
	    .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = access, .dstAccessMask = access};
	vkCmdPipelineBarrier(context->commands, stages, stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

static void vk_change_layout(VkImage image, VkImageAspectFlags aspect, VkImageLayout from, VkImageLayout to)
{
	const VkImageMemoryBarrier barrier = {
	    .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
	    .srcAccessMask = ALL_ACCESS,
	    .dstAccessMask = ALL_ACCESS,
	    .oldLayout = from,
	    .newLayout = to,
	    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
	    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
	    .image = image,
	    .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
	vkCmdPipelineBarrier(context->commands, ALL_STAGES, ALL_STAGES, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

// Textures and buffers.

// Tries each memory type with the preferred properties, and then each with only the required ones. An integrated GPU
// may have a small device-local heap, and fall back on system memory when that is full.
static VkDeviceMemory vk_allocate(const VkMemoryRequirements &requirements, Memory memory)
{
	constexpr VkMemoryPropertyFlags MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	const VkMemoryPropertyFlags required = memory == Memory::DEVICE ? 0 : MAPPED;
	VkMemoryPropertyFlags preferred = required;
	if (memory == Memory::DEVICE)
		preferred |= VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
	if (memory == Memory::DOWNLOAD)
		preferred |= VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
	for (const VkMemoryPropertyFlags flags : {preferred, required})
		for (uint32_t type = 0; type < vk.adapter.memory.memoryTypeCount; type++) {
			const bool allowed = requirements.memoryTypeBits >> type & 1;
			if (!allowed || (vk.adapter.memory.memoryTypes[type].propertyFlags & flags) != flags)
				continue;
			const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
			                                   .allocationSize = requirements.size,
			                                   .memoryTypeIndex = type};
			VkDeviceMemory allocation = nullptr;
			if (vkAllocateMemory(context->device, &info, nullptr, &allocation) == VK_SUCCESS)
				return allocation;
		}
	die(OUT_OF_GPU_MEMORY);
}

static void vk_create_buffer(Buffer &buffer, Memory memory)
{
	VulkanResource &resource = vk.resources[buffer.id];
	const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
	                                 .size = buffer.size,
	                                 .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
	                                          VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
	                                          VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
	vk_check(vkCreateBuffer(context->device, &info, nullptr, &resource.buffer));
	VkMemoryRequirements requirements = {};
	vkGetBufferMemoryRequirements(context->device, resource.buffer, &requirements);
	resource.memory = vk_allocate(requirements, memory);
	vk_check(vkBindBufferMemory(context->device, resource.buffer, resource.memory, 0));
	void *mapped = nullptr;
	if (memory != Memory::DEVICE)
		vk_check(vkMapMemory(context->device, resource.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
	buffer.mapped = static_cast<std::byte *>(mapped);
}

static VkImageView vk_create_view(const Texture &texture, VkFormat format, const VkImageSubresourceRange &range)
{
	const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
	                                    .image = vk.resources[texture.id].image,
	                                    .viewType =
	                                        texture.layers ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
	                                    .format = format,
	                                    .subresourceRange = range};
	VkImageView view = nullptr;
	vk_check(vkCreateImageView(context->device, &info, nullptr, &view));
	return view;
}

// A clamped texture is sampled only at mip level 0, so a mipmapped one must repeat.
static VkSampler vk_create_sampler(Wrap wrap)
{
	constexpr VkSamplerAddressMode CLAMP = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
	constexpr VkSamplerAddressMode REPEAT = VK_SAMPLER_ADDRESS_MODE_REPEAT;
	const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
	                                  .magFilter = VK_FILTER_LINEAR,
	                                  .minFilter = VK_FILTER_LINEAR,
	                                  .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
	                                  .addressModeU = wrap == Wrap::CLAMP ? CLAMP : REPEAT,
	                                  .addressModeV = wrap == Wrap::REPEAT ? REPEAT : CLAMP,
	                                  .maxLod = wrap == Wrap::CLAMP ? 0 : VK_LOD_CLAMP_NONE};
	VkSampler sampler = nullptr;
	vk_check(vkCreateSampler(context->device, &info, nullptr, &sampler));
	return sampler;
}

static void vk_create_texture(const Texture &texture)
{
	constexpr VkImageUsageFlags COLOR_USAGE = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
	                                          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
	                                          VK_IMAGE_USAGE_TRANSFER_DST_BIT;
	constexpr VkImageUsageFlags DEPTH_USAGE = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
	constexpr VkImageCreateFlags MUTABLE_FORMAT = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
	VulkanResource &resource = vk.resources[texture.id];
	const bool is_depth = texture.format == Format::DEPTH, is_bits = texture.format == Format::R32_BITS;
	const uint32_t levels = level_count(texture), layers = std::max(texture.layers, 1);
	const VkExtent2D extent = vk_extent(texture.size);
	const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
	                                .flags = is_bits ? MUTABLE_FORMAT : 0,
	                                .imageType = VK_IMAGE_TYPE_2D,
	                                .format = vk_format(texture.format),
	                                .extent = {extent.width, extent.height, 1},
	                                .mipLevels = levels,
	                                .arrayLayers = layers,
	                                .samples = VK_SAMPLE_COUNT_1_BIT,
	                                .usage = is_depth ? DEPTH_USAGE : COLOR_USAGE};
	vk_check(vkCreateImage(context->device, &info, nullptr, &resource.image));
	VkMemoryRequirements requirements = {};
	vkGetImageMemoryRequirements(context->device, resource.image, &requirements);
	resource.memory = vk_allocate(requirements, Memory::DEVICE);
	vk_check(vkBindImageMemory(context->device, resource.image, resource.memory, 0));

	const VkImageAspectFlags aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
	const VkFormat storage_format = is_bits ? VK_FORMAT_R32_UINT : info.format;
	resource.sampler = vk_create_sampler(texture.wrap);
	resource.view = vk_create_view(texture, info.format, {aspect, 0, levels, 0, layers});
	for (uint32_t level = 0; level < levels; level++)
		resource.storage_views.push_back(vk_create_view(texture, storage_format, {aspect, level, 1, 0, layers}));
	vk_change_layout(resource.image, aspect, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

static void vk_destroy(int id)
{
	VulkanResource &resource = vk.resources[id];
	for (VkImageView view : resource.storage_views)
		vkDestroyImageView(context->device, view, nullptr);
	vkDestroyImageView(context->device, resource.view, nullptr);
	vkDestroySampler(context->device, resource.sampler, nullptr);
	vkDestroyImage(context->device, resource.image, nullptr);
	vkDestroyBuffer(context->device, resource.buffer, nullptr);
	vkDestroyPipeline(context->device, resource.pipeline, nullptr);
	vkFreeMemory(context->device, resource.memory, nullptr);
	resource = {};
}

// Pipelines.

static VkDescriptorType vk_descriptor_type(uint32_t slot)
{
	if (slot < BUFFERS)
		return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
	if (slot < TEXTURES)
		return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
	return slot < IMAGES ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

static void vk_create_pipeline_layout()
{
	constexpr VkShaderStageFlags STAGES =
	    VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
	VkDescriptorSetLayoutBinding bindings[SLOT_COUNT];
	for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
		bindings[slot] = {slot, vk_descriptor_type(slot), 1, STAGES};
	const VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
	                                             .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
	                                             .bindingCount = SLOT_COUNT,
	                                             .pBindings = bindings};
	vk_check(vkCreateDescriptorSetLayout(context->device, &set, nullptr, &context->set_layout));
	const VkPushConstantRange constants = {VK_SHADER_STAGE_ALL, 0, sizeof(PushConstants)};
	const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
	                                         .setLayoutCount = 1,
	                                         .pSetLayouts = &context->set_layout,
	                                         .pushConstantRangeCount = 1,
	                                         .pPushConstantRanges = &constants};
	vk_check(vkCreatePipelineLayout(context->device, &info, nullptr, &context->pipeline_layout));
}

static VkPipelineShaderStageCreateInfo vk_create_stage(const VulkanContext &owner, VkShaderStageFlagBits stage,
                                                       const std::string &file,
                                                       const VkSpecializationInfo &specialization)
{
	const std::string code = load_shader(file + ".spv");
	const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
	                                       .codeSize = code.size(),
	                                       .pCode = reinterpret_cast<const uint32_t *>(code.data())};
	VkShaderModule module = nullptr;
	vk_check(vkCreateShaderModule(owner.device, &info, nullptr, &module));
	return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
	        .stage = stage,
	        .module = module,
	        .pName = "main",
	        .pSpecializationInfo = &specialization};
}

static VkPipeline vk_create_graphics_pipeline(const VulkanContext &owner, const PipelineDesc &desc,
                                              std::span<const VkPipelineShaderStageCreateInfo> stages)
{
	const uint32_t color_count = desc.color_count;
	const VkFormat formats[] = {vk_format(desc.color_formats[0]), vk_format(desc.color_formats[1])};
	const VkPipelineRenderingCreateInfo targets = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
	                                               .colorAttachmentCount = color_count,
	                                               .pColorAttachmentFormats = formats,
	                                               .depthAttachmentFormat =
	                                                   desc.has_depth ? vk_format(Format::DEPTH) : VK_FORMAT_UNDEFINED};
	const VkPipelineVertexInputStateCreateInfo vertex_input = {
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
	const VkPipelineInputAssemblyStateCreateInfo assembly = {
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
	    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
	const VkPipelineViewportStateCreateInfo viewport = {
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
	const VkPipelineRasterizationStateCreateInfo rasterization = {
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
	const VkPipelineMultisampleStateCreateInfo multisample = {
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
	    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
	const VkPipelineDepthStencilStateCreateInfo depth = {.sType =
	                                                         VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
	                                                     .depthTestEnable = desc.has_depth,
	                                                     .depthWriteEnable = desc.has_depth,
	                                                     .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
	const VkPipelineColorBlendAttachmentState premultiplied_over = {
	    .blendEnable = VK_TRUE,
	    .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
	    .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
	    .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
	    .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
	    .colorWriteMask =
	        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
	const VkPipelineColorBlendAttachmentState blends[] = {premultiplied_over, premultiplied_over};
	const VkPipelineColorBlendStateCreateInfo blend = {.sType =
	                                                       VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
	                                                   .attachmentCount = color_count,
	                                                   .pAttachments = blends};
	const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
	const VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
	                                                  .dynamicStateCount = vk_count(dynamic_states),
	                                                  .pDynamicStates = dynamic_states};
	const VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
	                                           .pNext = &targets,
	                                           .stageCount = vk_count(stages),
	                                           .pStages = stages.data(),
	                                           .pVertexInputState = &vertex_input,
	                                           .pInputAssemblyState = &assembly,
	                                           .pViewportState = &viewport,
	                                           .pRasterizationState = &rasterization,
	                                           .pMultisampleState = &multisample,
	                                           .pDepthStencilState = &depth,
	                                           .pColorBlendState = &blend,
	                                           .pDynamicState = &dynamic,
	                                           .layout = owner.pipeline_layout};
	VkPipeline pipeline = nullptr;
	vk_check(vkCreateGraphicsPipelines(owner.device, nullptr, 1, &info, nullptr, &pipeline));
	return pipeline;
}

static void vk_create_pipeline(int id, const PipelineDesc &desc)
{
	// A pipeline belongs to the render thread's device, unless it is a scratch one for warming up.
	const VulkanContext &owner = id < FIRST_SCRATCH_ID ? vk.contexts[0] : *context;
	const int constants[] = {desc.variant, desc.own_variant, gpu_info().software};
	const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}}; // constant_id, byte offset, size
	const VkSpecializationInfo specialization = {vk_count(entries), entries, sizeof constants, constants};
	std::vector<VkPipelineShaderStageCreateInfo> stages;
	VkPipeline &pipeline = vk.resources[id].pipeline;
	if (desc.color_count > 0) {
		stages = {vk_create_stage(owner, VK_SHADER_STAGE_VERTEX_BIT, desc.name + ".vert", specialization),
		          vk_create_stage(owner, VK_SHADER_STAGE_FRAGMENT_BIT, desc.name + ".frag", specialization)};
		pipeline = vk_create_graphics_pipeline(owner, desc, stages);
	} else {
		stages = {vk_create_stage(owner, VK_SHADER_STAGE_COMPUTE_BIT, desc.name + ".comp", specialization)};
		const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
		                                          .stage = stages[0],
		                                          .layout = owner.pipeline_layout};
		vk_check(vkCreateComputePipelines(owner.device, nullptr, 1, &info, nullptr, &pipeline));
	}
	for (const VkPipelineShaderStageCreateInfo &stage : stages)
		vkDestroyShaderModule(owner.device, stage.module, nullptr);
}

// Commands.

static void vk_write_buffer(const Buffer &buffer, std::span<const std::byte> bytes)
{
	constexpr size_t MAX_UPDATE_BYTES = 65536; // Vulkan's limit
	vk_barrier();
	for (size_t offset = 0; offset < bytes.size(); offset += MAX_UPDATE_BYTES)
		vkCmdUpdateBuffer(context->commands, vk.resources[buffer.id].buffer, offset,
		                  std::min(MAX_UPDATE_BYTES, bytes.size() - offset), &bytes[offset]);
}

static VkBufferImageCopy vk_copy_region(const Texture &texture, Rows rows)
{
	const VkExtent2D extent = vk_extent({texture.size.width, rows.count});
	return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, static_cast<uint32_t>(texture.layer), 1},
	        .imageOffset = {0, rows.first, 0},
	        .imageExtent = {extent.width, extent.height, 1}};
}

static void vk_upload(const Buffer &from, const Texture &to, Rows rows)
{
	const VkBufferImageCopy region = vk_copy_region(to, rows);
	vk_barrier();
	vkCmdCopyBufferToImage(context->commands, vk.resources[from.id].buffer, vk.resources[to.id].image,
	                       VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

static void vk_download(const Texture &from, const Buffer &to, Rows rows)
{
	const VkBufferImageCopy region = vk_copy_region(from, rows);
	vk_barrier();
	vkCmdCopyImageToBuffer(context->commands, vk.resources[from.id].image, VK_IMAGE_LAYOUT_GENERAL,
	                       vk.resources[to.id].buffer, 1, &region);
}

static VkDescriptorImageInfo vk_image_descriptor(uint32_t slot, const Texture &texture)
{
	const VulkanResource &resource = vk.resources[texture.id];
	return {.sampler = resource.sampler,
	        .imageView = slot < IMAGES ? resource.view : resource.storage_views[texture.level],
	        .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
}

static void vk_bind(const Command &command, VkPipelineBindPoint bind_point)
{
	VkDescriptorBufferInfo buffers[SLOT_COUNT] = {};
	VkDescriptorImageInfo images[SLOT_COUNT] = {};
	VkWriteDescriptorSet writes[SLOT_COUNT];
	for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
		if (slot < TEXTURES)
			buffers[slot] = {vk.resources[command.buffers[slot]].buffer, 0, VK_WHOLE_SIZE};
		else
			images[slot] = vk_image_descriptor(slot, *command.textures[slot]);
		writes[slot] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
		                .dstBinding = slot,
		                .descriptorCount = 1,
		                .descriptorType = vk_descriptor_type(slot),
		                .pImageInfo = &images[slot],
		                .pBufferInfo = &buffers[slot]};
	}
	vkCmdBindPipeline(context->commands, bind_point, vk.resources[command.pipeline].pipeline);
	vkCmdPushDescriptorSetKHR(context->commands, bind_point, context->pipeline_layout, 0, SLOT_COUNT, writes);
	vkCmdPushConstants(context->commands, context->pipeline_layout, VK_SHADER_STAGE_ALL, 0, sizeof command.constants,
	                   &command.constants);
}

static VkRenderingAttachmentInfo vk_attachment(const Texture &texture, bool clear)
{
	return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
	        .imageView = vk.resources[texture.id].view,
	        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
	        .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD};
}

static void vk_draw(const Command &command)
{
	const auto &[colors, depth, clear_depth] = command.targets;
	const VkRenderingAttachmentInfo attachments[] = {vk_attachment(colors[0], false), vk_attachment(colors[1], false),
	                                                 vk_attachment(depth, clear_depth)};
	const VkRect2D whole = {.extent = vk_extent(colors[0].size)};
	const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
	                              .renderArea = whole,
	                              .layerCount = 1,
	                              .colorAttachmentCount = colors[1].id ? 2U : 1U,
	                              .pColorAttachments = attachments,
	                              .pDepthAttachment = depth.id ? &attachments[2] : nullptr};
	const VkViewport viewport = {.width = static_cast<float>(whole.extent.width),
	                             .height = static_cast<float>(whole.extent.height),
	                             .maxDepth = 1};
	vk_barrier();
	vkCmdBeginRendering(context->commands, &info);
	vkCmdSetViewport(context->commands, 0, 1, &viewport);
	vkCmdSetScissor(context->commands, 0, 1, &whole);
	vk_bind(command, VK_PIPELINE_BIND_POINT_GRAPHICS);
	vkCmdDraw(context->commands, command.count.width, command.count.height, 0, 0);
	vkCmdEndRendering(context->commands);
}

static void vk_dispatch(const Command &command)
{
	if (command.barrier == Barrier::FULL)
		vk_barrier();
	if (command.barrier == Barrier::COMPUTE)
		vk_barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
	vk_bind(command, VK_PIPELINE_BIND_POINT_COMPUTE);
	if (command.indirect_buffer)
		vkCmdDispatchIndirect(context->commands, vk.resources[command.indirect_buffer].buffer, command.indirect_offset);
	else
		vkCmdDispatch(context->commands, command.count.width, command.count.height, 1);
}

static void vk_write_timestamp(int slot)
{
	vkCmdResetQueryPool(context->commands, context->queries, slot, 1);
	vkCmdWriteTimestamp(context->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, context->queries, slot);
}

static double vk_read_timestamp(int slot)
{
	uint64_t ticks = 0;
	vkGetQueryPoolResults(context->device, context->queries, slot, 1, sizeof ticks, &ticks, sizeof ticks,
	                      VK_QUERY_RESULT_64_BIT);
	return static_cast<double>(ticks) * vk.adapter.properties.limits.timestampPeriod * 1e-9;
}

// The swapchain.

static std::vector<VkSemaphore> vk_create_semaphores(size_t count)
{
	std::vector<VkSemaphore> semaphores(count);
	const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
	for (VkSemaphore &semaphore : semaphores)
		vk_check(vkCreateSemaphore(context->device, &info, nullptr, &semaphore));
	return semaphores;
}

static void vk_destroy_swapchain()
{
	if (!vk.swapchain.handle)
		return;
	vkDeviceWaitIdle(context->device);
	for (VkSemaphore semaphore : vk.swapchain.rendered)
		vkDestroySemaphore(context->device, semaphore, nullptr);
	for (VkSemaphore semaphore : vk.swapchain.acquired)
		vkDestroySemaphore(context->device, semaphore, nullptr);
	vkDestroySwapchainKHR(context->device, vk.swapchain.handle, nullptr);
	vk.swapchain = {};
}

// The picture is already sRGB-encoded, so the format must not encode it again.
static VkSurfaceFormatKHR vk_pick_surface_format(const std::vector<VkSurfaceFormatKHR> &formats)
{
	for (const VkSurfaceFormatKHR offered : formats)
		if (offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM)
			return offered;
	return formats[0];
}

static VkPresentModeKHR vk_pick_present_mode(bool vsync)
{
	const auto modes =
	    vk_enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, vk.adapter.handle, vk.surface);
	for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR})
		if (!vsync && std::ranges::count(modes, mode))
			return mode;
	return VK_PRESENT_MODE_FIFO_KHR;
}

// Succeeds with no swapchain if the window has no pixels, as when it is minimised.
static VkResult vk_create_swapchain(Size size, bool vsync)
{
	vk_destroy_swapchain();
	VkSurfaceCapabilitiesKHR surface = {};
	if (const VkResult result = vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vk.adapter.handle, vk.surface, &surface))
		return result;
	const auto formats =
	    vk_enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, vk.adapter.handle, vk.surface);
	if (formats.empty() || !(surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
		return VK_ERROR_FORMAT_NOT_SUPPORTED;
	const bool any_extent_allowed = surface.currentExtent.width == UINT32_MAX;
	const VkExtent2D extent = any_extent_allowed ? vk_extent(size) : surface.currentExtent;
	if (extent.width == 0 || extent.height == 0)
		return VK_SUCCESS;
	const VkSurfaceFormatKHR surface_format = vk_pick_surface_format(formats);
	const bool can_be_opaque = surface.supportedCompositeAlpha & VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
	const VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
	                                       .surface = vk.surface,
	                                       .minImageCount = surface.minImageCount,
	                                       .imageFormat = surface_format.format,
	                                       .imageColorSpace = surface_format.colorSpace,
	                                       .imageExtent = extent,
	                                       .imageArrayLayers = 1,
	                                       .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
	                                       .preTransform = surface.currentTransform,
	                                       .compositeAlpha = can_be_opaque ? VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR
	                                                                       : VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
	                                       .presentMode = vk_pick_present_mode(vsync),
	                                       .clipped = VK_TRUE};
	VkSwapchainKHR handle = nullptr;
	if (const VkResult result = vkCreateSwapchainKHR(context->device, &info, nullptr, &handle))
		return result;
	vk.swapchain = {.handle = handle, .picture_size = size, .extent = extent, .vsync = vsync};
	vk.swapchain.images = vk_enumerate<VkImage>(vkGetSwapchainImagesKHR, context->device, handle);
	vk.swapchain.rendered = vk_create_semaphores(vk.swapchain.images.size());
	vk.swapchain.acquired = vk_create_semaphores(MAX_IN_FLIGHT);
	return VK_SUCCESS;
}

// Takes the result of acquiring or presenting an image, and returns whether that worked.
static bool vk_check_swapchain(VkResult result)
{
	vk.swapchain.out_of_date |= result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
	if (result != VK_ERROR_OUT_OF_DATE_KHR)
		vk_check(result);
	return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
}

// Returns the semaphore that signals when the image is free, or null if there is no image and the frame is dropped.
static VkSemaphore vk_acquire_image(Size size, bool vsync, FenceValue fence)
{
	Swapchain &chain = vk.swapchain;
	if (!chain.handle || chain.out_of_date || chain.picture_size != size || chain.vsync != vsync)
		vk_check(vk_create_swapchain(size, vsync));
	if (!chain.handle)
		return nullptr;
	VkSemaphore acquired = chain.acquired[fence % MAX_IN_FLIGHT];
	const VkResult result =
	    vkAcquireNextImageKHR(context->device, chain.handle, ACQUIRE_TIMEOUT, acquired, nullptr, &chain.image_index);
	return vk_check_swapchain(result) ? acquired : nullptr;
}

static void vk_blit_to_swapchain(const Texture &picture)
{
	VkImage screen = vk.swapchain.images[vk.swapchain.image_index];
	const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
	const VkOffset3D corner = {static_cast<int>(vk.swapchain.extent.width),
	                           static_cast<int>(vk.swapchain.extent.height), 1};
	const VkImageBlit blit = {.srcSubresource = color,
	                          .srcOffsets = {{}, {picture.size.width, picture.size.height, 1}},
	                          .dstSubresource = color,
	                          .dstOffsets = {{}, corner}};
	vk_change_layout(screen, color.aspectMask, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
	vkCmdBlitImage(context->commands, vk.resources[picture.id].image, VK_IMAGE_LAYOUT_GENERAL, screen,
	               VK_IMAGE_LAYOUT_GENERAL, 1, &blit, VK_FILTER_NEAREST);
	vk_change_layout(screen, color.aspectMask, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

// Returns false if the frame was dropped.
static bool vk_present(VkSemaphore rendered)
{
	const VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
	                               .waitSemaphoreCount = 1,
	                               .pWaitSemaphores = &rendered,
	                               .swapchainCount = 1,
	                               .pSwapchains = &vk.swapchain.handle,
	                               .pImageIndices = &vk.swapchain.image_index};
	return vk_check_swapchain(vkQueuePresentKHR(context->queue, &info));
}

// Submission.

static void vk_begin_commands()
{
	context->commands = context->command_buffers[context->submit_count++ % MAX_IN_FLIGHT];
	const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
	                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
	vk_check(vkBeginCommandBuffer(context->commands, &begin));
}

static bool vk_submit(FenceValue fence, const Texture *present, bool vsync)
{
	vk_barrier(ALL_STAGES | VK_PIPELINE_STAGE_HOST_BIT); // so that the CPU can read the results
	VkSemaphore acquired = present ? vk_acquire_image(present->size, vsync, fence) : nullptr;
	VkSemaphore rendered = acquired ? vk.swapchain.rendered[vk.swapchain.image_index] : nullptr;
	if (acquired)
		vk_blit_to_swapchain(*present);
	vk_check(vkEndCommandBuffer(context->commands));
	const VkPipelineStageFlags blit_stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
	const uint32_t semaphore_count = acquired ? 1 : 0;
	const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
	                           .waitSemaphoreCount = semaphore_count,
	                           .pWaitSemaphores = &acquired,
	                           .pWaitDstStageMask = &blit_stage,
	                           .commandBufferCount = 1,
	                           .pCommandBuffers = &context->commands,
	                           .signalSemaphoreCount = semaphore_count,
	                           .pSignalSemaphores = &rendered};
	VkFence finished = context->fences[fence % MAX_IN_FLIGHT];
	vk_check(vkResetFences(context->device, 1, &finished));
	vk_check(vkQueueSubmit(context->queue, 1, &info, finished));
	vk_begin_commands();
	return acquired && vk_present(rendered);
}

static bool vk_wait(FenceValue fence, bool block)
{
	VkFence finished = context->fences[fence % MAX_IN_FLIGHT];
	const VkResult result = vkWaitForFences(context->device, 1, &finished, VK_TRUE, block ? UINT64_MAX : 0);
	vk_check(result);
	return result == VK_SUCCESS;
}

// The instance.

static bool vk_has_extension(const std::vector<VkExtensionProperties> &extensions, std::string_view name)
{
	for (const VkExtensionProperties &extension : extensions)
		if (name == extension.extensionName)
			return true;
	return false;
}

static bool vk_has_validation_layer()
{
	for (const VkLayerProperties &layer : vk_enumerate<VkLayerProperties>(vkEnumerateInstanceLayerProperties))
		if (std::string_view(layer.layerName) == VALIDATION_LAYER)
			return true;
	warn("Vulkan's validation layer is not installed (vulkan-validationlayers)");
	return false;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL vk_report_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                        VkDebugUtilsMessageTypeFlagsEXT,
                                                        const VkDebugUtilsMessengerCallbackDataEXT *message, void *)
{
	warn_once(format("Vulkan: %s", message->pMessage));
	return VK_FALSE;
}

// Performance advice is left out, because it objects to the GENERAL layout.
static void vk_create_messenger()
{
	const VkDebugUtilsMessengerCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
	                                                 .messageSeverity =
	                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
	                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
	                                                 .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
	                                                 .pfnUserCallback = vk_report_message};
	vk_check(vkCreateDebugUtilsMessengerEXT(vk.instance, &info, nullptr, &vk.messenger));
}

static Error vk_create_instance(const GpuRequest &request)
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
	VkInstanceCreateFlags flags = 0;
	if (vk_has_extension(vk_enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
	                     VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
		extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
		flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
	}
	const bool validate = request.debug && vk_has_validation_layer();
	if (validate) {
		extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
		extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
	}
	const VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
	const VkValidationFeaturesEXT validation = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
	                                            .enabledValidationFeatureCount = 1,
	                                            .pEnabledValidationFeatures = &synchronization};
	const VkApplicationInfo application = {
	    .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "isco", .apiVersion = VK_API_VERSION_1_3};
	const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
	                                   .pNext = validate ? &validation : nullptr,
	                                   .flags = flags,
	                                   .pApplicationInfo = &application,
	                                   .enabledLayerCount = validate ? 1U : 0U,
	                                   .ppEnabledLayerNames = &VALIDATION_LAYER,
	                                   .enabledExtensionCount = vk_count(extensions),
	                                   .ppEnabledExtensionNames = extensions.data()};
	if (vkCreateInstance(&info, nullptr, &vk.instance) != VK_SUCCESS)
		return {"no driver is installed"};
	volkLoadInstance(vk.instance);
	if (validate)
		vk_create_messenger();
	if (request.window && glfwCreateWindowSurface(vk.instance, request.window, nullptr, &vk.surface) != VK_SUCCESS)
		return {"the window has no surface to draw on"};
	return {};
}

// Choosing a physical device.

static bool vk_find_queue_family(VkPhysicalDevice device, uint32_t &family)
{
	constexpr VkQueueFlags NEEDED = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
	const auto families = vk_enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
	for (family = 0; family < families.size(); family++) {
		VkBool32 can_present = VK_TRUE;
		if (vk.surface)
			vkGetPhysicalDeviceSurfaceSupportKHR(device, family, vk.surface, &can_present);
		if ((families[family].queueFlags & NEEDED) == NEEDED && families[family].timestampValidBits && can_present)
			return true;
	}
	return false;
}

static bool vk_format_supports(const Adapter &adapter, Format format, VkFormatFeatureFlags features)
{
	VkFormatProperties properties = {};
	vkGetPhysicalDeviceFormatProperties(adapter.handle, vk_format(format), &properties);
	return (properties.optimalTilingFeatures & features) == features;
}

// Checks what isco needs beyond the minimum of Vulkan 1.3. Every desktop driver has it all.
static bool vk_is_capable(const Adapter &adapter)
{
	constexpr uint32_t LARGEST_WORKGROUP = 256;
	constexpr VkFormatFeatureFlags FILTER = VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
	const VkPhysicalDeviceLimits &limits = adapter.properties.limits;
	return adapter.properties.apiVersion >= VK_API_VERSION_1_3 &&
	       vk_format_supports(adapter, Format::RGBA32F, FILTER | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) &&
	       vk_format_supports(adapter, Format::R32F, FILTER) &&
	       vk_format_supports(adapter, Format::DEPTH, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) &&
	       limits.maxComputeWorkGroupInvocations >= LARGEST_WORKGROUP &&
	       limits.maxComputeWorkGroupSize[0] >= LARGEST_WORKGROUP &&
	       limits.maxPerStageDescriptorStorageBuffers >= TEXTURES - BUFFERS;
}

// A lower rank is better.
static int vk_rank_adapter(const Adapter &adapter)
{
	const VkPhysicalDeviceType type = adapter.properties.deviceType;
	if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
		return 0;
	return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 2 : 1;
}

// Lists the best first.
static std::vector<Adapter> vk_find_adapters(Strings &names)
{
	std::vector<Adapter> adapters;
	for (VkPhysicalDevice handle : vk_enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, vk.instance)) {
		const auto extensions =
		    vk_enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, handle, nullptr);
		Adapter adapter = {.handle = handle, .portability_subset = vk_has_extension(extensions, PORTABILITY_SUBSET)};
		vkGetPhysicalDeviceProperties(handle, &adapter.properties);
		vkGetPhysicalDeviceMemoryProperties(handle, &adapter.memory);
		if (vk_has_extension(extensions, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME) && vk_is_capable(adapter) &&
		    vk_find_queue_family(handle, adapter.queue_family))
			adapters.push_back(adapter);
	}
	std::ranges::stable_sort(adapters, {}, vk_rank_adapter);
	for (const Adapter &adapter : adapters)
		names.emplace_back(adapter.properties.deviceName);
	return adapters;
}

// An integrated GPU can use its shared heap too, which may be far larger than its device-local one.
static void vk_describe_device(GpuInfo &info)
{
	const VkPhysicalDeviceProperties &properties = vk.adapter.properties;
	VkPhysicalDeviceVulkan11Properties limits = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
	VkPhysicalDeviceProperties2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits};
	vkGetPhysicalDeviceProperties2(vk.adapter.handle, &query);
	info.device = properties.deviceName;
	info.software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
	info.integrated = !info.software && properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
	info.max_side = static_cast<int>(properties.limits.maxImageDimension2D);
	info.max_allocation = info.software ? INT32_MAX : limits.maxMemoryAllocationSize;
	info.memory = info.software ? system_memory() : 0;
	for (const VkMemoryHeap &heap : std::span(vk.adapter.memory.memoryHeaps, vk.adapter.memory.memoryHeapCount))
		if (!info.software && (info.integrated || heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT))
			info.memory = std::max<size_t>(info.memory, heap.size);
}

// Starting and stopping.

static void vk_create_command_buffers()
{
	const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
	                                      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
	                                      .queueFamilyIndex = vk.adapter.queue_family};
	vk_check(vkCreateCommandPool(context->device, &pool, nullptr, &context->command_pool));
	const VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
	                                              .commandPool = context->command_pool,
	                                              .commandBufferCount = MAX_IN_FLIGHT};
	vk_check(vkAllocateCommandBuffers(context->device, &commands, context->command_buffers.data()));
	const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
	for (VkFence &fence : context->fences)
		vk_check(vkCreateFence(context->device, &info, nullptr, &fence));
}

// Creates the calling thread's context on vk.adapter.
static VkResult vk_create_context()
{
	const float priority = 1;
	const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
	                                       .queueFamilyIndex = vk.adapter.queue_family,
	                                       .queueCount = 1,
	                                       .pQueuePriorities = &priority};
	const VkPhysicalDeviceVulkan13Features features_13 = {
	    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
	const VkPhysicalDeviceFeatures features = {.shaderStorageImageWriteWithoutFormat = VK_TRUE};
	std::vector<const char *> extensions = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
	if (vk.surface)
		extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
	if (vk.adapter.portability_subset)
		extensions.push_back(PORTABILITY_SUBSET);
	const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
	                                 .pNext = &features_13,
	                                 .queueCreateInfoCount = 1,
	                                 .pQueueCreateInfos = &queue,
	                                 .enabledExtensionCount = vk_count(extensions),
	                                 .ppEnabledExtensionNames = extensions.data(),
	                                 .pEnabledFeatures = &features};
	if (const VkResult result = vkCreateDevice(vk.adapter.handle, &info, nullptr, &context->device))
		return result;
	vkGetDeviceQueue(context->device, vk.adapter.queue_family, 0, &context->queue);
	vk_create_command_buffers();
	vk_create_pipeline_layout();
	const VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
	                                       .queryType = VK_QUERY_TYPE_TIMESTAMP,
	                                       .queryCount = TIMESTAMP_SLOTS};
	vk_check(vkCreateQueryPool(context->device, &queries, nullptr, &context->queries));
	vk_begin_commands();
	return VK_SUCCESS;
}

static void vk_destroy_context(VulkanContext &closing)
{
	if (!closing.device)
		return;
	for (VkFence fence : closing.fences)
		vkDestroyFence(closing.device, fence, nullptr);
	vkDestroyCommandPool(closing.device, closing.command_pool, nullptr);
	vkDestroyQueryPool(closing.device, closing.queries, nullptr);
	vkDestroyPipelineLayout(closing.device, closing.pipeline_layout, nullptr);
	vkDestroyDescriptorSetLayout(closing.device, closing.set_layout, nullptr);
	vkDestroyDevice(closing.device, nullptr);
	closing = {};
}

// Any thread can create pipelines for the render thread's device, so there is nothing to prepare.
static bool vk_open_context(int)
{
	return true;
}

// Lavapipe generates machine code on a device's only queue. So to warm pipelines up, a thread needs its own device.
static void vk_use_context(int thread)
{
	context = &vk.contexts[thread];
	if (gpu_info().software && !context->device)
		vk_check(vk_create_context());
}

// A device may claim that it can present and then fail to, as a laptop's second GPU does under Wayland.
static Error vk_open_adapter(const Adapter &adapter)
{
	vk.adapter = adapter;
	if (const VkResult result = vk_create_context())
		return {format("%s: the device would not open (error %d)", adapter.properties.deviceName, result)};
	const VkResult result = vk.surface ? vk_create_swapchain({64, 64}, false) : VK_SUCCESS; // only as a test
	vk_destroy_swapchain();
	if (result == VK_SUCCESS)
		return {};
	vk_destroy_context(*context);
	return {format("%s: it cannot show pictures in this window (error %d)", adapter.properties.deviceName, result)};
}

// Unless the user named a device, each is tried in turn. If all fail, the first one's error is returned.
static Error vk_start(const GpuRequest &request, GpuInfo &info)
{
	if (Error error = vk_create_instance(request))
		return error;
	Strings names;
	const std::vector<Adapter> adapters = vk_find_adapters(names);
	int chosen = 0;
	if (Error error = pick_device(names, request.device, chosen))
		return error;
	Error error = vk_open_adapter(adapters[chosen]);
	for (size_t next = chosen + 1; error && request.device.empty() && next < adapters.size(); next++)
		if (!vk_open_adapter(adapters[next]))
			error = {};
	if (!error)
		vk_describe_device(info);
	return error;
}

static void vk_stop()
{
	vk_destroy_swapchain();
	for (VulkanContext &each : vk.contexts)
		vk_destroy_context(each);
	if (vk.surface)
		vkDestroySurfaceKHR(vk.instance, vk.surface, nullptr);
	if (vk.messenger)
		vkDestroyDebugUtilsMessengerEXT(vk.instance, vk.messenger, nullptr);
	if (vk.instance)
		vkDestroyInstance(vk.instance, nullptr);
	vk = {};
}

static Error vk_list_devices(Strings &names)
{
	Error error = vk_create_instance({});
	if (!error)
		vk_find_adapters(names);
	vk_stop();
	return error;
}

const Gpu VK_GPU = {.list_devices = vk_list_devices,
                    .start = vk_start,
                    .stop = vk_stop,
                    .create_buffer = vk_create_buffer,
                    .create_texture = vk_create_texture,
                    .create_pipeline = vk_create_pipeline,
                    .destroy = vk_destroy,
                    .open_context = vk_open_context,
                    .use_context = vk_use_context,
                    .write_buffer = vk_write_buffer,
                    .upload = vk_upload,
                    .download = vk_download,
                    .draw = vk_draw,
                    .dispatch = vk_dispatch,
                    .write_timestamp = vk_write_timestamp,
                    .read_timestamp = vk_read_timestamp,
                    .submit = vk_submit,
                    .wait = vk_wait};
