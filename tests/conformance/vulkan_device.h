#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <vulkan/vulkan.h>
#include <vulkan/vulkan_core.h>

#include "conformance/job.h"

namespace test {

struct Descriptor {
    uint32_t set = 0;
    uint32_t binding = 0;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    const std::string* bytes = nullptr;
    const Texture* texture = nullptr;
    bool is_result = false;
};

struct VulkanJob {
    // SPIR-V: vertex then fragment, or compute alone.
    std::vector<std::string> stages;
    std::vector<Descriptor> descriptors;
    std::string push_constants;
    std::map<uint32_t, VertexValues> attributes;
    std::optional<Dispatch> dispatch;
};

// Runs `job` on Mesa's CPU driver with the validation layer. The first row of the image is at y = -1.
std::string run_on_vulkan(const VulkanJob& job);

}  // namespace test
