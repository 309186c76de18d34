// The Gpu table over Vulkan 1.3. Images stay in the GENERAL layout, and every barrier is a global one.
#include "gpu_vk.h"

struct VulkanResource {
	VkDeviceMemory memory;
	VkBuffer buffer;
	VkImage image;
	VkImageView whole;
	std::vector<VkImageView> levels;
	VkPipeline pipeline;
};

struct Submission {
	VkCommandBuffer commands;
	VkFence finished;
};

static struct VulkanState {
	std::array<VulkanResource, MAX_RESOURCES> resources;
	std::array<Submission, MAX_IN_FLIGHT> submissions;
	VkCommandPool pool;
	VkCommandBuffer commands; // being recorded
	bool computing;           // its last command was a dispatch
	VkQueryPool queries;
	PipelineLayout layout;
	std::array<VkSampler, 3> samplers; // by Wrap
} state;

static void begin_commands(FenceValue ticket)
{
	state.commands = state.submissions[ticket % MAX_IN_FLIGHT].commands;
	VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
	                                  .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
	vk_check(vkBeginCommandBuffer(state.commands, &begin));
}

static void barrier(VkPipelineStageFlags before = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT)
{
	VkMemoryBarrier all = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
	                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
	                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
	vkCmdPipelineBarrier(state.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, before, 0, 1, &all, 0, nullptr, 0,
	                     nullptr);
	state.computing = false;
}

// From one dispatch to the next, this is quicker.
static void compute_barrier()
{
	constexpr VkPipelineStageFlags COMPUTE = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
	VkMemoryBarrier shaders = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
	                           .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
	                           .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
	vkCmdPipelineBarrier(state.commands, COMPUTE, COMPUTE, 0, 1, &shaders, 0, nullptr, 0, nullptr);
}

static VkSampler &sampler_for(Wrap wrap)
{
	return state.samplers[static_cast<int>(wrap)];
}

static void make_sampler(Wrap wrap)
{
	constexpr VkSamplerAddressMode CLAMP = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
	                               REPEAT = VK_SAMPLER_ADDRESS_MODE_REPEAT;
	VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
	                            .magFilter = VK_FILTER_LINEAR,
	                            .minFilter = VK_FILTER_LINEAR,
	                            .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
	                            .addressModeU = wrap == Wrap::CLAMP ? CLAMP : REPEAT,
	                            .addressModeV = wrap == Wrap::TILE ? REPEAT : CLAMP,
	                            .maxLod = wrap == Wrap::CLAMP ? 0 : VK_LOD_CLAMP_NONE};
	vk_check(vkCreateSampler(vk.device, &info, nullptr, &sampler_for(wrap)));
}

static Error start(const GpuRequest &request, GpuInfo &info)
{
	if (Error error = vk_open_device(request, info))
		return error;
	VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
	                                .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
	                                .queueFamilyIndex = vk.family};
	vk_check(vkCreateCommandPool(vk.device, &pool, nullptr, &state.pool));
	for (Submission &submission : state.submissions) {
		VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		                                        .commandPool = state.pool,
		                                        .commandBufferCount = 1};
		VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
		vk_check(vkAllocateCommandBuffers(vk.device, &commands, &submission.commands));
		vk_check(vkCreateFence(vk.device, &fence, nullptr, &submission.finished));
	}
	VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
	                                 .queryType = VK_QUERY_TYPE_TIMESTAMP,
	                                 .queryCount = TIMESTAMP_SLOTS};
	vk_check(vkCreateQueryPool(vk.device, &queries, nullptr, &state.queries));
	for (Wrap wrap : {Wrap::CLAMP, Wrap::AROUND, Wrap::TILE})
		make_sampler(wrap);
	state.layout = vk_make_layout();
	begin_commands(1);
	return {};
}

static void stop()
{
	if (vk.device) {
		vk_close_swapchain();
		for (VkSampler sampler : state.samplers)
			vkDestroySampler(vk.device, sampler, nullptr);
		for (const Submission &submission : state.submissions)
			vkDestroyFence(vk.device, submission.finished, nullptr);
		vkDestroyCommandPool(vk.device, state.pool, nullptr);
		vkDestroyQueryPool(vk.device, state.queries, nullptr);
		vkDestroyPipelineLayout(vk.device, state.layout.handle, nullptr);
		vkDestroyDescriptorSetLayout(vk.device, state.layout.set, nullptr);
	}
	vk_close_device();
	state = {};
}

static VkDeviceMemory allocate(const VkMemoryRequirements &needs, Memory memory)
{
	constexpr VkMemoryPropertyFlags MAPPABLE =
	    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	constexpr VkMemoryPropertyFlags LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
	VkMemoryPropertyFlags needed = memory == Memory::DEVICE ? LOCAL : MAPPABLE;
	VkMemoryPropertyFlags wanted = memory == Memory::DOWNLOAD ? MAPPABLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : needed;
	for (VkMemoryPropertyFlags flags : {wanted, needed})
		for (uint32_t type = 0; type < vk.memory.memoryTypeCount; type++)
			if ((needs.memoryTypeBits >> type & 1) && (vk.memory.memoryTypes[type].propertyFlags & flags) == flags) {
				VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
				VkDeviceMemory allocation = nullptr;
				vk_check(vkAllocateMemory(vk.device, &info, nullptr, &allocation));
				return allocation;
			}
	die("the GPU has no suitable kind of memory");
}

static void make_buffer(Buffer &buffer, Memory memory)
{
	VulkanResource &resource = state.resources[buffer.id];
	VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
	                           .size = buffer.size,
	                           .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
	                                    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
	                                    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
	vk_check(vkCreateBuffer(vk.device, &info, nullptr, &resource.buffer));
	VkMemoryRequirements needs = {};
	vkGetBufferMemoryRequirements(vk.device, resource.buffer, &needs);
	resource.memory = allocate(needs, memory);
	vk_check(vkBindBufferMemory(vk.device, resource.buffer, resource.memory, 0));
	void *mapped = nullptr;
	if (memory != Memory::DEVICE)
		vk_check(vkMapMemory(vk.device, resource.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
	buffer.mapped = static_cast<std::byte *>(mapped);
}

static VkImageView make_view(const Texture &texture, const VkImageSubresourceRange &range)
{
	VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
	                              .image = state.resources[texture.id].image,
	                              .viewType = texture.layers ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
	                              .format = vk_format(texture.format),
	                              .subresourceRange = range};
	VkImageView view = nullptr;
	vk_check(vkCreateImageView(vk.device, &info, nullptr, &view));
	return view;
}

static void make_texture(const Texture &texture)
{
	constexpr VkImageUsageFlags COLOR_USES = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
	                                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
	                                         VK_IMAGE_USAGE_TRANSFER_DST_BIT;
	constexpr VkImageUsageFlags DEPTH_USES = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
	VulkanResource &resource = state.resources[texture.id];
	bool is_depth = texture.format == Format::DEPTH;
	uint32_t levels = level_count(texture), layers = std::max(texture.layers, 1);
	VkExtent2D extent = vk_extent(texture.size);
	VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
	                          .imageType = VK_IMAGE_TYPE_2D,
	                          .format = vk_format(texture.format),
	                          .extent = {extent.width, extent.height, 1},
	                          .mipLevels = levels,
	                          .arrayLayers = layers,
	                          .samples = VK_SAMPLE_COUNT_1_BIT,
	                          .usage = is_depth ? DEPTH_USES : COLOR_USES};
	vk_check(vkCreateImage(vk.device, &info, nullptr, &resource.image));
	VkMemoryRequirements needs = {};
	vkGetImageMemoryRequirements(vk.device, resource.image, &needs);
	resource.memory = allocate(needs, Memory::DEVICE);
	vk_check(vkBindImageMemory(vk.device, resource.image, resource.memory, 0));
	VkImageAspectFlags aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
	resource.whole = make_view(texture, {aspect, 0, levels, 0, layers});
	for (uint32_t level = 0; level < levels; level++)
		resource.levels.push_back(make_view(texture, {aspect, level, 1, 0, layers}));
	vk_change_layout(state.commands, resource.image, aspect, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

static void make_pipeline(int id, const PipelineDesc &desc)
{
	state.resources[id].pipeline = vk_make_pipeline(desc, state.layout.handle);
}

static void destroy(int id)
{
	VulkanResource &resource = state.resources[id];
	if (!resource.memory && !resource.pipeline)
		return;
	for (VkImageView view : resource.levels)
		vkDestroyImageView(vk.device, view, nullptr);
	vkDestroyImageView(vk.device, resource.whole, nullptr);
	vkDestroyImage(vk.device, resource.image, nullptr);
	vkDestroyBuffer(vk.device, resource.buffer, nullptr);
	vkDestroyPipeline(vk.device, resource.pipeline, nullptr);
	vkFreeMemory(vk.device, resource.memory, nullptr);
	resource = {};
}

static void copy(const Copy &copy)
{
	constexpr size_t LONGEST_UPDATE = 65536;
	VkBuffer buffer = state.resources[copy.buffer.id].buffer;
	VkImage image = state.resources[copy.texture.id].image;
	VkExtent2D extent = vk_extent({copy.texture.size.width, copy.rows.count});
	uint32_t layer = copy.texture.layer;
	VkBufferImageCopy rows = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, layer, 1},
	                          .imageOffset = {0, copy.rows.first, 0},
	                          .imageExtent = {extent.width, extent.height, 1}};
	barrier();
	if (!image)
		for (size_t at = 0; at < copy.bytes.size(); at += LONGEST_UPDATE)
			vkCmdUpdateBuffer(state.commands, buffer, at, std::min(LONGEST_UPDATE, copy.bytes.size() - at),
			                  &copy.bytes[at]);
	else if (copy.download)
		vkCmdCopyImageToBuffer(state.commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &rows);
	else
		vkCmdCopyBufferToImage(state.commands, buffer, image, VK_IMAGE_LAYOUT_GENERAL, 1, &rows);
}

static void pass(const Pass *pass)
{
	if (!pass) {
		vkCmdEndRendering(state.commands);
		return;
	}
	auto attachment = [](const Texture &texture, VkAttachmentLoadOp load) {
		return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
		                                 .imageView = state.resources[texture.id].whole,
		                                 .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
		                                 .loadOp = load};
	};
	const VkRenderingAttachmentInfo depth = attachment(pass->depth, VK_ATTACHMENT_LOAD_OP_CLEAR);
	const VkRenderingAttachmentInfo colors[] = {attachment(pass->colors[0], VK_ATTACHMENT_LOAD_OP_LOAD),
	                                            attachment(pass->colors[1], VK_ATTACHMENT_LOAD_OP_LOAD)};
	VkRect2D whole = {.extent = vk_extent(pass->colors[0].size)};
	VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
	                        .renderArea = whole,
	                        .layerCount = 1,
	                        .colorAttachmentCount = pass->colors[1].id ? 2U : 1U,
	                        .pColorAttachments = colors,
	                        .pDepthAttachment = pass->depth.id ? &depth : nullptr};
	VkViewport viewport = {0, 0, static_cast<float>(whole.extent.width), static_cast<float>(whole.extent.height), 0, 1};
	barrier();
	vkCmdBeginRendering(state.commands, &info);
	vkCmdSetViewport(state.commands, 0, 1, &viewport);
	vkCmdSetScissor(state.commands, 0, 1, &whole);
}

static void bind(const Work &work, VkPipelineBindPoint point)
{
	VkDescriptorBufferInfo buffers[SLOT_COUNT] = {};
	VkDescriptorImageInfo images[SLOT_COUNT] = {};
	VkWriteDescriptorSet writes[SLOT_COUNT];
	for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
		const Texture &texture = work.textures[slot];
		const VulkanResource &image = state.resources[texture.id];
		if (slot < TEXTURES)
			buffers[slot] = {state.resources[work.buffers[slot].id].buffer, 0, VK_WHOLE_SIZE};
		else
			images[slot] = {sampler_for(texture.wrap), slot < IMAGES ? image.whole : image.levels[texture.level],
			                VK_IMAGE_LAYOUT_GENERAL};
		writes[slot] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
		                .dstBinding = slot,
		                .descriptorCount = 1,
		                .descriptorType = vk_descriptor_type(slot),
		                .pImageInfo = &images[slot],
		                .pBufferInfo = &buffers[slot]};
	}
	vkCmdBindPipeline(state.commands, point, state.resources[work.pipeline].pipeline);
	vkCmdPushDescriptorSetKHR(state.commands, point, state.layout.handle, 0, SLOT_COUNT, writes);
	vkCmdPushConstants(state.commands, state.layout.handle, VK_SHADER_STAGE_ALL, 0, sizeof work.passed, &work.passed);
}

static void draw(const Work &work)
{
	bind(work, VK_PIPELINE_BIND_POINT_GRAPHICS);
	vkCmdDraw(state.commands, work.count.width, work.count.height, 0, 0);
}

static void dispatch(const Work &work)
{
	if (work.turn == Turn::ALONE && state.computing && !work.indirect.id)
		compute_barrier();
	else if (work.turn != Turn::ALONGSIDE)
		barrier();
	state.computing = true;
	bind(work, VK_PIPELINE_BIND_POINT_COMPUTE);
	if (work.indirect.id)
		vkCmdDispatchIndirect(state.commands, state.resources[work.indirect.id].buffer, work.offset);
	else
		vkCmdDispatch(state.commands, work.count.width, work.count.height, 1);
}

static void timestamp(int slot)
{
	if (vk.timestamp_bits == 0)
		return;
	vkCmdResetQueryPool(state.commands, state.queries, slot, 1);
	vkCmdWriteTimestamp(state.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, state.queries, slot);
}

static double read_timestamp(int slot)
{
	if (vk.timestamp_bits == 0)
		return 0;
	uint64_t ticks = 0;
	vkGetQueryPoolResults(vk.device, state.queries, slot, 1, sizeof ticks, &ticks, sizeof ticks,
	                      VK_QUERY_RESULT_64_BIT);
	return timestamp_seconds(ticks & UINT64_MAX >> (64 - vk.timestamp_bits), vk.nanoseconds_per_tick);
}

static bool submit(FenceValue ticket, const Texture *present, bool vsync)
{
	barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT);
	Presentation shown = {};
	if (present)
		shown = vk_record_present(state.commands, state.resources[present->id].image, present->size, vsync, ticket);
	vk_check(vkEndCommandBuffer(state.commands));
	const VkPipelineStageFlags blit = VK_PIPELINE_STAGE_TRANSFER_BIT;
	const uint32_t semaphores = shown.acquired ? 1 : 0;
	VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
	                     .waitSemaphoreCount = semaphores,
	                     .pWaitSemaphores = &shown.acquired,
	                     .pWaitDstStageMask = &blit,
	                     .commandBufferCount = 1,
	                     .pCommandBuffers = &state.commands,
	                     .signalSemaphoreCount = semaphores,
	                     .pSignalSemaphores = &shown.drawn};
	VkFence finished = state.submissions[ticket % MAX_IN_FLIGHT].finished;
	vk_check(vkResetFences(vk.device, 1, &finished));
	vk_check(vkQueueSubmit(vk.queue, 1, &info, finished));
	begin_commands(ticket + 1);
	return shown.acquired && vk_present(shown);
}

static bool wait(FenceValue ticket, bool block)
{
	VkFence finished = state.submissions[ticket % MAX_IN_FLIGHT].finished;
	VkResult result = vkWaitForFences(vk.device, 1, &finished, VK_TRUE, block ? UINT64_MAX : 0);
	vk_check(result);
	return result == VK_SUCCESS;
}

const Gpu VK_GPU = {vk_list_devices, start,     stop,           make_buffer, make_texture,
                    make_pipeline,   destroy,   copy,           pass,        draw,
                    dispatch,        timestamp, read_timestamp, submit,      wait};
