#include "conformance/vulkan_device.h"

#include <cstring>

namespace test {
namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

void require_success(VkResult result) { REQUIRE(result == VK_SUCCESS); }

template <typename Handle, typename Info>
Handle create_object(VkDevice device,
                     VkResult (*function)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     const Info& info) {
    Handle handle{};
    require_success(function(device, &info, nullptr, &handle));
    return handle;
}

VkBool32 fail_on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                         const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    FAIL_CHECK(std::string(data->pMessage));
    return VK_FALSE;
}

// The device and all objects created from it live until the process exits.
VkDevice open_device() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo instance_info{
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 1, &layer, 1, &extension};
    VkInstance instance{};
    require_success(vkCreateInstance(&instance_info, nullptr, &instance));
    const VkDebugUtilsMessengerCreateInfoEXT messenger_info{VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                            nullptr,
                                                            0,
                                                            VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                            fail_on_message};
    VkDebugUtilsMessengerEXT messenger{};
    require_success(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messenger_info, nullptr, &messenger));

    std::array<VkPhysicalDevice, 16> candidates{};
    auto count = static_cast<uint32_t>(candidates.size());
    require_success(vkEnumeratePhysicalDevices(instance, &count, candidates.data()));
    VkDevice device{};
    for (uint32_t i = 0; i < count && device == nullptr; ++i) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(candidates[i], &properties);
        if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) continue;
        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
        const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                        .dynamicRendering = VK_TRUE};
        const VkDeviceCreateInfo device_info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue};
        require_success(vkCreateDevice(candidates[i], &device_info, nullptr, &device));
    }
    REQUIRE_MESSAGE(device != nullptr, "Mesa's lavapipe driver is missing");
    return device;
}

// Relies on the CPU driver, which has one host-visible memory type and can render to linear images.
class VulkanRunner {
public:
    VulkanRunner(VkDevice device, const VulkanJob& job) : device_(device), job_(job) {
        auto* const pool = create_object(device_, vkCreateCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
        const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                     VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        require_success(vkAllocateCommandBuffers(device_, &allocation, &commands_));
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        require_success(vkBeginCommandBuffer(commands_, &begin));
    }

    std::string run_job() {
        bind_descriptors();
        if (job_.dispatch) {
            run_compute(*job_.dispatch);
        } else {
            draw_triangle();
        }
        require_success(vkEndCommandBuffer(commands_));
        VkQueue queue{};
        vkGetDeviceQueue(device_, 0, 0, &queue);
        const VkSubmitInfo submit{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
        require_success(vkQueueSubmit(queue, 1, &submit, nullptr));
        require_success(vkQueueWaitIdle(queue));
        return std::string(result_);
    }

private:
    template <typename Handle, typename GetRequirements, typename Bind>
    char* allocate_memory(Handle handle, GetRequirements get_requirements, Bind bind) {
        VkMemoryRequirements requirements;
        get_requirements(device_, handle, &requirements);
        auto* const memory = create_object(device_, vkAllocateMemory,
                                           {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size, 0});
        require_success(bind(device_, handle, memory, 0));
        void* bytes = nullptr;
        require_success(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
        return static_cast<char*>(bytes);
    }

    VkBuffer make_buffer(const std::string& bytes, bool is_result = false) {
        constexpr VkBufferUsageFlags usage =
            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
        auto* const buffer = create_object(device_, vkCreateBuffer,
                                           {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, bytes.size(), usage});
        char* mapped = allocate_memory(buffer, vkGetBufferMemoryRequirements, vkBindBufferMemory);
        bytes.copy(mapped, bytes.size());
        if (is_result) result_ = {mapped, bytes.size()};
        return buffer;
    }

    // If `texels` is null, the image is the render target.
    VkImageView make_image(uint32_t size, const uint8_t* texels) {
        auto* const image = create_object(device_, vkCreateImage,
                                          {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                           .imageType = VK_IMAGE_TYPE_2D,
                                           .format = format,
                                           .extent = {size, size, 1},
                                           .mipLevels = 1,
                                           .arrayLayers = 1,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .tiling = VK_IMAGE_TILING_LINEAR,
                                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                           .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED});
        char* mapped = allocate_memory(image, vkGetImageMemoryRequirements, vkBindImageMemory);
        const VkImageSubresource level{VK_IMAGE_ASPECT_COLOR_BIT};
        VkSubresourceLayout layout;
        vkGetImageSubresourceLayout(device_, image, &level, &layout);
        REQUIRE(layout.rowPitch == size * 4);
        if (texels != nullptr) std::memcpy(mapped, texels, layout.rowPitch * size);
        if (texels == nullptr) result_ = {mapped, layout.rowPitch * size};

        const VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           .oldLayout = VK_IMAGE_LAYOUT_PREINITIALIZED,
                                           .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .image = image,
                                           .subresourceRange = range};
        vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &barrier);
        return create_object(
            device_, vkCreateImageView,
            {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, VK_IMAGE_VIEW_TYPE_2D, format, {}, range});
    }

    void write_descriptor(VkDescriptorSet set, const Descriptor& descriptor) {
        VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
        VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        if (descriptor.bytes != nullptr) buffer.buffer = make_buffer(*descriptor.bytes, descriptor.is_result);
        if (descriptor.texture != nullptr)
            image.imageView = make_image(descriptor.texture->size, descriptor.texture->texels.data());
        image.sampler =
            create_object(device_, vkCreateSampler,
                          {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, nullptr, 0, VK_FILTER_LINEAR, VK_FILTER_LINEAR});
        const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         nullptr,
                                         set,
                                         descriptor.binding,
                                         0,
                                         1,
                                         descriptor.type,
                                         &image,
                                         &buffer};
        vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    }

    void bind_descriptors() {
        constexpr uint32_t set_count = 2;
        std::array<VkDescriptorSetLayout, set_count> layouts{};
        std::vector<VkDescriptorPoolSize> sizes = {{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
        for (uint32_t set = 0; set < set_count; ++set) {
            std::vector<VkDescriptorSetLayoutBinding> bindings;
            for (const Descriptor& descriptor : job_.descriptors) {
                if (descriptor.set == set)
                    bindings.push_back({descriptor.binding, descriptor.type, 1, VK_SHADER_STAGE_ALL});
                sizes.push_back({descriptor.type, 1});
            }
            layouts[set] = create_object(device_, vkCreateDescriptorSetLayout,
                                         {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                          static_cast<uint32_t>(bindings.size()), bindings.data()});
        }
        const VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, 128};
        layout_ = create_object(
            device_, vkCreatePipelineLayout,
            {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, set_count, layouts.data(), 1, &push});
        auto* const pool = create_object(device_, vkCreateDescriptorPool,
                                         {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, set_count,
                                          static_cast<uint32_t>(sizes.size()), sizes.data()});
        const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                                     set_count, layouts.data()};
        std::array<VkDescriptorSet, set_count> sets{};
        require_success(vkAllocateDescriptorSets(device_, &allocation, sets.data()));
        for (const Descriptor& descriptor : job_.descriptors) write_descriptor(sets.at(descriptor.set), descriptor);
        vkCmdBindDescriptorSets(commands_,
                                job_.dispatch ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
                                layout_, 0, set_count, sets.data(), 0, nullptr);
        if (const auto size = static_cast<uint32_t>(job_.push_constants.size()))
            vkCmdPushConstants(commands_, layout_, VK_SHADER_STAGE_ALL, 0, size, job_.push_constants.data());
    }

    VkPipelineShaderStageCreateInfo make_stage_info(size_t index, VkShaderStageFlagBits kind) {
        const std::string& code = job_.stages.at(index);
        auto* const module = create_object(device_, vkCreateShaderModule,
                                           {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size(),
                                            reinterpret_cast<const uint32_t*>(code.data())});
        return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, module, "main"};
    }

    void run_compute(const Dispatch& groups) {
        const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                               make_stage_info(0, VK_SHADER_STAGE_COMPUTE_BIT), layout_};
        VkPipeline pipeline{};
        require_success(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &pipeline));
        vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdDispatch(commands_, groups.groups_x, groups.groups_y, 1);
    }

    VkPipeline make_graphics_pipeline(const VkRect2D& area) {
        std::vector<VkVertexInputBindingDescription> bindings;
        std::vector<VkVertexInputAttributeDescription> attributes;
        for (const auto& [location, vertices] : job_.attributes) {
            bindings.push_back({location, sizeof(glm::vec4)});
            attributes.push_back({location, location, VK_FORMAT_R32G32B32A32_SFLOAT});
        }
        const auto count = static_cast<uint32_t>(bindings.size());
        const std::array stages = {make_stage_info(0, VK_SHADER_STAGE_VERTEX_BIT),
                                   make_stage_info(1, VK_SHADER_STAGE_FRAGMENT_BIT)};
        const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                         nullptr,
                                                         0,
                                                         count,
                                                         bindings.data(),
                                                         count,
                                                         attributes.data()};
        const VkPipelineInputAssemblyStateCreateInfo assembly{
            VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
            VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
        const VkViewport viewport{0, 0, image_size, image_size, 0, 1};
        const VkPipelineViewportStateCreateInfo view{
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area};
        const VkPipelineRasterizationStateCreateInfo raster{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                           nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
        const VkPipelineColorBlendAttachmentState attachment{.colorWriteMask = 0xF};
        const VkPipelineColorBlendStateCreateInfo blend{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1,
            .pAttachments = &attachment};
        const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1,
                                                      &format};
        const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                &rendering,
                                                0,
                                                2,
                                                stages.data(),
                                                &input,
                                                &assembly,
                                                nullptr,
                                                &view,
                                                &raster,
                                                &samples,
                                                nullptr,
                                                &blend,
                                                nullptr,
                                                layout_};
        VkPipeline pipeline{};
        require_success(vkCreateGraphicsPipelines(device_, nullptr, 1, &info, nullptr, &pipeline));
        return pipeline;
    }

    void draw_triangle() {
        const VkRect2D area{{}, {image_size, image_size}};
        const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                              .imageView = make_image(image_size, nullptr),
                                              .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
        const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, &color};
        vkCmdBeginRendering(commands_, &rendering);
        vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, make_graphics_pipeline(area));
        for (const auto& [location, vertices] : job_.attributes) {
            auto* const buffer = make_buffer(to_bytes(vertices));
            const VkDeviceSize offset = 0;
            vkCmdBindVertexBuffers(commands_, location, 1, &buffer, &offset);
        }
        vkCmdDraw(commands_, 3, 1, 0, 0);
        vkCmdEndRendering(commands_);
    }

    VkDevice device_;
    const VulkanJob& job_;
    VkCommandBuffer commands_{};
    VkPipelineLayout layout_{};
    std::string_view result_;
};

}  // namespace

std::string run_on_vulkan(const VulkanJob& job) {
    static auto* const device = open_device();
    return VulkanRunner(device, job).run_job();
}

}  // namespace test
