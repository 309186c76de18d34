// Vulkan's pipelines. All share one layout, whose descriptors are pushed with each call.
#pragma once

#include "gpu_backend.h"
#include "vk_device.h"

struct PushConstants {
	std::array<int, 4> args;
	std::array<float, 4> amounts;
	int first_row;
};

constexpr uint32_t BINDING_COUNT = FIRST_IMAGE_BINDING + IMAGE_SLOTS;

struct PipelineLayout {
	VkDescriptorSetLayout set;
	VkPipelineLayout handle;
};

VkFormat vk_format(Format format);
VkDescriptorType vk_descriptor_type(uint32_t binding);
PipelineLayout vk_make_layout();
VkPipeline vk_make_pipeline(const PipelineDesc &desc, VkPipelineLayout layout);
