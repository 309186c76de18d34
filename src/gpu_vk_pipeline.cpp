// Vulkan's pipelines. All share one layout, whose descriptors are pushed with each call.
#include "gpu_vk.h"

VkFormat vk_format(Format format)
{
	switch (format) {
	case Format::RGBA16F:
		return VK_FORMAT_R16G16B16A16_SFLOAT;
	case Format::RGBA8:
		return VK_FORMAT_R8G8B8A8_UNORM;
	case Format::R32F:
		return VK_FORMAT_R32_SFLOAT;
	case Format::DEPTH:
		return VK_FORMAT_D32_SFLOAT;
	default:
		return VK_FORMAT_R32G32B32A32_SFLOAT;
	}
}

VkDescriptorType vk_descriptor_type(uint32_t binding)
{
	return binding < BUFFERS    ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
	       : binding < TEXTURES ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
	       : binding < IMAGES   ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
	                            : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

PipelineLayout vk_make_layout()
{
	constexpr VkShaderStageFlags STAGES =
	    VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
	VkDescriptorSetLayoutBinding bindings[SLOT_COUNT];
	for (uint32_t binding = 0; binding < SLOT_COUNT; binding++)
		bindings[binding] = {binding, vk_descriptor_type(binding), 1, STAGES};
	VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
	                                       .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
	                                       .bindingCount = SLOT_COUNT,
	                                       .pBindings = bindings};
	PipelineLayout layout = {};
	vk_check(vkCreateDescriptorSetLayout(vk.device, &set, nullptr, &layout.set));
	VkPushConstantRange constants = {VK_SHADER_STAGE_ALL, 0, sizeof(PassedByValue)};
	VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
	                                   .setLayoutCount = 1,
	                                   .pSetLayouts = &layout.set,
	                                   .pushConstantRangeCount = 1,
	                                   .pPushConstantRanges = &constants};
	vk_check(vkCreatePipelineLayout(vk.device, &info, nullptr, &layout.handle));
	return layout;
}

static VkPipelineShaderStageCreateInfo make_stage(VkShaderStageFlagBits stage, const std::string &file,
                                                  const VkSpecializationInfo &variant)
{
	std::string_view code = embedded("shaders/" + file + ".spv");
	VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
	                                 .codeSize = code.size(),
	                                 .pCode = reinterpret_cast<const uint32_t *>(code.data())};
	VkShaderModule module = nullptr;
	vk_check(vkCreateShaderModule(vk.device, &info, nullptr, &module));
	return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
	        .stage = stage,
	        .module = module,
	        .pName = "main",
	        .pSpecializationInfo = &variant};
}

static VkPipeline make_graphics(const PipelineDesc &desc, VkPipelineLayout layout,
                                std::span<const VkPipelineShaderStageCreateInfo> stages)
{
	const uint32_t color_count = desc.color_count;
	const VkFormat formats[] = {vk_format(desc.color_formats[0]), vk_format(desc.color_formats[1])};
	VkPipelineRenderingCreateInfo targets = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
	                                         .colorAttachmentCount = color_count,
	                                         .pColorAttachmentFormats = formats,
	                                         .depthAttachmentFormat =
	                                             desc.depth ? vk_format(Format::DEPTH) : VK_FORMAT_UNDEFINED};
	VkPipelineVertexInputStateCreateInfo vertices = {.sType =
	                                                     VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
	VkPipelineInputAssemblyStateCreateInfo assembly = {.sType =
	                                                       VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
	                                                   .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
	VkPipelineViewportStateCreateInfo viewport = {
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
	VkPipelineRasterizationStateCreateInfo raster = {
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
	VkPipelineMultisampleStateCreateInfo samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
	                                                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
	VkPipelineDepthStencilStateCreateInfo depth = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
	                                               .depthTestEnable = desc.depth,
	                                               .depthWriteEnable = desc.depth,
	                                               .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
	const VkPipelineColorBlendAttachmentState over = {.blendEnable = VK_TRUE,
	                                                  .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
	                                                  .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
	                                                  .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
	                                                  .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
	                                                  .colorWriteMask =
	                                                      VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
	                                                      VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
	const VkPipelineColorBlendAttachmentState blends[] = {over, over};
	VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
	                                             .attachmentCount = color_count,
	                                             .pAttachments = blends};
	const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
	VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
	                                            .dynamicStateCount = vk_count(changing),
	                                            .pDynamicStates = changing};
	VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
	                                     .pNext = &targets,
	                                     .stageCount = vk_count(stages),
	                                     .pStages = stages.data(),
	                                     .pVertexInputState = &vertices,
	                                     .pInputAssemblyState = &assembly,
	                                     .pViewportState = &viewport,
	                                     .pRasterizationState = &raster,
	                                     .pMultisampleState = &samples,
	                                     .pDepthStencilState = &depth,
	                                     .pColorBlendState = &blend,
	                                     .pDynamicState = &dynamic,
	                                     .layout = layout};
	VkPipeline pipeline = nullptr;
	vk_check(vkCreateGraphicsPipelines(vk.device, nullptr, 1, &info, nullptr, &pipeline));
	return pipeline;
}

VkPipeline vk_make_pipeline(const PipelineDesc &desc, VkPipelineLayout layout)
{
	const int constants[] = {desc.shader.variant, desc.shader.own_variant, gpu_info().software};
	const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}}; // id, offset, size
	VkSpecializationInfo variant = {vk_count(entries), entries, sizeof constants, constants};
	std::vector<VkPipelineShaderStageCreateInfo> stages;
	VkPipeline pipeline = nullptr;
	if (desc.draws) {
		stages = {make_stage(VK_SHADER_STAGE_VERTEX_BIT, desc.shader.name + ".vert", variant),
		          make_stage(VK_SHADER_STAGE_FRAGMENT_BIT, desc.shader.name + ".frag", variant)};
		pipeline = make_graphics(desc, layout, stages);
	} else {
		stages = {make_stage(VK_SHADER_STAGE_COMPUTE_BIT, desc.shader.name + ".comp", variant)};
		VkComputePipelineCreateInfo info = {
		    .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = layout};
		vk_check(vkCreateComputePipelines(vk.device, nullptr, 1, &info, nullptr, &pipeline));
	}
	for (const VkPipelineShaderStageCreateInfo &stage : stages)
		vkDestroyShaderModule(vk.device, stage.module, nullptr);
	return pipeline;
}
