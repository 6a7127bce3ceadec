// WGSL runs on wgpu-native, which validates each shader module with naga. The layouts come only from the reflection.

#include <utility>

#include <nlohmann/json.hpp>

#include "conformance/job.h"

#ifdef WEBGPU_DIR

#include <wgpu.h>

namespace test {
namespace {

using nlohmann::json;

constexpr WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;

WGPUStringView to_string_view(std::string_view text) { return {text.data(), text.size()}; }

// wgpu-native aborts when invalid commands are submitted, so errors are recorded and checked before each submission.
std::string errors;

void record_error(const WGPUDevice* /*device*/, WGPUErrorType /*type*/, WGPUStringView message, void* /*userdata1*/,
                  void* /*userdata2*/) {
    errors.append(message.data, message.length);
}

void require_no_errors() {
    const std::string messages = std::exchange(errors, {});
    REQUIRE_MESSAGE(messages.empty(), messages);
}

template <typename Status, typename Handle>
void store_handle(Status /*status*/, Handle handle, WGPUStringView /*message*/, void* destination,
                  void* /*userdata2*/) {
    *static_cast<Handle*>(destination) = handle;
}

// The device and all objects created from it live until the process exits.
WGPUDevice open_device() {
    const WGPUInstanceExtras extras{.chain = {nullptr, static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                    .backends = WGPUInstanceBackend_Vulkan};
    const WGPUInstanceDescriptor instance{&extras.chain};
    const WGPURequestAdapterOptions options{.featureLevel = WGPUFeatureLevel_Core, .forceFallbackAdapter = 1};
    WGPUAdapter adapter{};
    wgpuInstanceRequestAdapter(
        wgpuCreateInstance(&instance), &options,
        {nullptr, WGPUCallbackMode_AllowSpontaneous, store_handle, static_cast<void*>(&adapter)});
    REQUIRE_MESSAGE(adapter != nullptr, "Mesa's lavapipe driver is missing");
    const WGPUDeviceDescriptor descriptor{.deviceLostCallbackInfo = {nullptr, WGPUCallbackMode_AllowSpontaneous},
                                          .uncapturedErrorCallbackInfo = {nullptr, record_error}};
    WGPUDevice device{};
    wgpuAdapterRequestDevice(adapter, &descriptor,
                             {nullptr, WGPUCallbackMode_AllowSpontaneous, store_handle, static_cast<void*>(&device)});
    REQUIRE(device != nullptr);
    return device;
}

WGPUDevice get_shared_device() {
    static auto* const device = open_device();
    return device;
}

WGPUShaderModule make_module(const std::string& text) {
    const WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, to_string_view(text)};
    const WGPUShaderModuleDescriptor descriptor{&source.chain};
    auto* const module = wgpuDeviceCreateShaderModule(get_shared_device(), &descriptor);
    require_no_errors();
    return module;
}

template <typename Value>
Value get_enum_value(const json& name, const std::map<std::string, Value>& values) {
    return values.at(name.get<std::string>());
}

class WgpuRunner {
public:
    WgpuRunner(const Job& job, const json& reflection) : job_(job), reflection_(reflection) {}

    std::string run_job() {
        for (const json& block : reflection_["blocks"]) add_block(block);
        for (const json& texture : reflection_["textures"]) add_texture(texture);
        for (const json& sampler : reflection_["samplers"]) {
            if (const json* slot = find_slot(sampler)) add_sampler(*slot, "binding");
        }
        make_groups();
        return job_.dispatch ? run_compute(*job_.dispatch) : draw_triangle();
    }

private:
    struct Group {
        std::vector<WGPUBindGroupLayoutEntry> layout;
        std::vector<WGPUBindGroupEntry> entries;
        WGPUBindGroup handle{};
    };

    // Null if no stage uses the resource.
    static const json* find_slot(const json& resource) {
        const json& slots = resource["slots"];
        return slots.contains("wgsl") && !slots["wgsl"]["visibility"].empty() ? &slots["wgsl"] : nullptr;
    }

    void add_binding(const json& slot, const char* key, WGPUBindGroupLayoutEntry layout, WGPUBindGroupEntry entry) {
        layout.binding = entry.binding = slot.at(key);
        for (const json& stage : slot["visibility"]) {
            layout.visibility |= get_enum_value<WGPUShaderStage>(stage, {{"vertex", WGPUShaderStage_Vertex},
                                                                         {"fragment", WGPUShaderStage_Fragment},
                                                                         {"compute", WGPUShaderStage_Compute}});
        }
        const size_t group = slot["group"];
        groups_.resize(std::max(groups_.size(), group + 1));
        groups_[group].layout.push_back(layout);
        groups_[group].entries.push_back(entry);
    }

    WGPUBuffer make_buffer(const std::string& bytes, WGPUBufferUsage usage) {
        const WGPUBufferDescriptor descriptor{.usage = usage | WGPUBufferUsage_CopyDst, .size = bytes.size()};
        auto* const buffer = wgpuDeviceCreateBuffer(device_, &descriptor);
        wgpuQueueWriteBuffer(queue_, buffer, 0, bytes.data(), bytes.size());
        return buffer;
    }

    WGPUTexture make_texture(uint32_t size, WGPUTextureUsage usage) {
        const WGPUTextureDescriptor descriptor{nullptr,         {},     usage, WGPUTextureDimension_2D,
                                               {size, size, 1}, format, 1,     1};
        return wgpuDeviceCreateTexture(device_, &descriptor);
    }

    void add_block(const json& block) {
        const json* slot = find_slot(block);
        if (slot == nullptr) return;
        std::string bytes = job_.blocks.at(block["id"]);
        // WGSL rounds a struct's size up to its alignment, where a block of push constants ends with its last member.
        bytes.resize(std::max(bytes.size(), (block["size"].get<size_t>() + 15) / 16 * 16));
        auto* const buffer =
            make_buffer(bytes, WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
        if (job_.dispatch && block["id"] == job_.dispatch->result_block) result_ = buffer;
        const auto type = get_enum_value<WGPUBufferBindingType>(
            slot->at("buffer")["type"], {{"uniform", WGPUBufferBindingType_Uniform},
                                         {"storage", WGPUBufferBindingType_Storage},
                                         {"read-only-storage", WGPUBufferBindingType_ReadOnlyStorage}});
        add_binding(*slot, "binding", {.buffer = {.type = type}}, {.buffer = buffer, .size = bytes.size()});
    }

    void add_texture(const json& resource) {
        const json* slot = find_slot(resource);
        if (slot == nullptr) return;
        const Texture& source = job_.textures.at(resource["id"]);
        const auto size = static_cast<uint32_t>(source.size);
        const WGPUTexelCopyTextureInfo target{
            make_texture(size, WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst)};
        const WGPUTexelCopyBufferLayout rows{0, size * 4, size};
        const WGPUExtent3D extent{size, size, 1};
        wgpuQueueWriteTexture(queue_, &target, source.texels.data(), source.texels.size(), &rows, &extent);
        REQUIRE(slot->at("texture")["viewDimension"] == "2d");
        const auto type = get_enum_value<WGPUTextureSampleType>(
            slot->at("texture")["sampleType"],
            {{"float", WGPUTextureSampleType_Float}, {"unfilterable-float", WGPUTextureSampleType_UnfilterableFloat}});
        add_binding(*slot, "binding", {.texture = {nullptr, type, WGPUTextureViewDimension_2D}},
                    {.textureView = wgpuTextureCreateView(target.texture, nullptr)});
        if (slot->contains("sampler_binding")) add_sampler(*slot, "sampler_binding");
    }

    void add_sampler(const json& slot, const char* key) {
        REQUIRE(slot.at("sampler")["type"] == "filtering");
        const WGPUSamplerDescriptor descriptor{.addressModeU = WGPUAddressMode_Repeat,
                                               .addressModeV = WGPUAddressMode_Repeat,
                                               .addressModeW = WGPUAddressMode_Repeat,
                                               .magFilter = WGPUFilterMode_Linear,
                                               .minFilter = WGPUFilterMode_Linear,
                                               .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                               .maxAnisotropy = 1};
        add_binding(slot, key, {.sampler = {.type = WGPUSamplerBindingType_Filtering}},
                    {.sampler = wgpuDeviceCreateSampler(device_, &descriptor)});
    }

    void make_groups() {
        std::vector<WGPUBindGroupLayout> layouts;
        for (Group& group : groups_) {
            const WGPUBindGroupLayoutDescriptor layout{nullptr, {}, group.layout.size(), group.layout.data()};
            layouts.push_back(wgpuDeviceCreateBindGroupLayout(device_, &layout));
            const WGPUBindGroupDescriptor entries{
                nullptr, {}, layouts.back(), group.entries.size(), group.entries.data()};
            group.handle = wgpuDeviceCreateBindGroup(device_, &entries);
        }
        const WGPUPipelineLayoutDescriptor descriptor{nullptr, {}, layouts.size(), layouts.data()};
        layout_ = wgpuDeviceCreatePipelineLayout(device_, &descriptor);
    }

    template <typename State>
    State make_stage_state(const char* key) const {
        const json& entry = reflection_["targets"]["wgsl"]["stages"][key];
        return {nullptr, make_module(read_output(entry["file"])),
                to_string_view(entry["entry_point"].get_ref<const std::string&>())};
    }

    std::string run_compute(const Dispatch& counts) {
        const WGPUComputePipelineDescriptor descriptor{
            nullptr, {}, layout_, make_stage_state<WGPUProgrammableStageDescriptor>("compute")};
        auto* const pipeline = wgpuDeviceCreateComputePipeline(device_, &descriptor);
        require_no_errors();
        auto* const pass = wgpuCommandEncoderBeginComputePass(commands_, nullptr);
        wgpuComputePassEncoderSetPipeline(pass, pipeline);
        for (uint32_t i = 0; i < groups_.size(); ++i)
            wgpuComputePassEncoderSetBindGroup(pass, i, groups_[i].handle, 0, nullptr);
        wgpuComputePassEncoderDispatchWorkgroups(pass, counts.groups_x, counts.groups_y, 1);
        wgpuComputePassEncoderEnd(pass);
        wgpuComputePassEncoderRelease(pass);
        const std::string& bytes = job_.blocks.at(counts.result_block);
        auto* const copy = make_buffer(bytes, WGPUBufferUsage_MapRead);
        wgpuCommandEncoderCopyBufferToBuffer(commands_, result_, 0, copy, 0, bytes.size());
        return submit_and_read(copy);
    }

    // All vertex inputs are interleaved in one buffer.
    WGPURenderPipeline make_render_pipeline() {
        std::vector<WGPUVertexAttribute> attributes;
        for (const json& input : reflection_["vertex_inputs"])
            attributes.push_back(
                {WGPUVertexFormat_Float32x4, attributes.size() * sizeof(glm::vec4), input["location"]});
        const WGPUVertexBufferLayout buffer{WGPUVertexStepMode_Vertex, attributes.size() * sizeof(glm::vec4),
                                            attributes.size(), attributes.data()};
        auto vertex = make_stage_state<WGPUVertexState>("vertex");
        vertex.bufferCount = 1;
        vertex.buffers = &buffer;
        const WGPUColorTargetState target{nullptr, format, nullptr, WGPUColorWriteMask_All};
        auto fragment = make_stage_state<WGPUFragmentState>("fragment");
        fragment.targetCount = 1;
        fragment.targets = &target;
        const WGPURenderPipelineDescriptor descriptor{.layout = layout_,
                                                      .vertex = vertex,
                                                      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
                                                      .multisample = {.count = 1, .mask = ~0U},
                                                      .fragment = &fragment};
        auto* const pipeline = wgpuDeviceCreateRenderPipeline(device_, &descriptor);
        require_no_errors();
        return pipeline;
    }

    std::string draw_triangle() {
        auto* const pipeline = make_render_pipeline();
        std::string vertices;
        for (size_t vertex_index = 0; vertex_index < 3; ++vertex_index) {
            for (const json& input : reflection_["vertex_inputs"])
                vertices += to_bytes(job_.attributes.at(input["name"])[vertex_index]);
        }
        const WGPUTexelCopyTextureInfo image{
            make_texture(image_size, WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc)};
        const WGPURenderPassColorAttachment color{.view = wgpuTextureCreateView(image.texture, nullptr),
                                                  .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                  .loadOp = WGPULoadOp_Clear,
                                                  .storeOp = WGPUStoreOp_Store};
        const WGPURenderPassDescriptor descriptor{nullptr, {}, 1, &color};
        auto* const pass = wgpuCommandEncoderBeginRenderPass(commands_, &descriptor);
        wgpuRenderPassEncoderSetPipeline(pass, pipeline);
        for (uint32_t i = 0; i < groups_.size(); ++i)
            wgpuRenderPassEncoderSetBindGroup(pass, i, groups_[i].handle, 0, nullptr);
        wgpuRenderPassEncoderSetVertexBuffer(pass, 0, make_buffer(vertices, WGPUBufferUsage_Vertex), 0,
                                             vertices.size());
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
        wgpuRenderPassEncoderEnd(pass);
        wgpuRenderPassEncoderRelease(pass);

        constexpr size_t row_size = size_t{image_size} * 4;
        const WGPUTexelCopyBufferInfo copy{
            {0, row_size, image_size}, make_buffer(std::string(row_size * image_size, '\0'), WGPUBufferUsage_MapRead)};
        const WGPUExtent3D extent{image_size, image_size, 1};
        wgpuCommandEncoderCopyTextureToBuffer(commands_, &image, &copy, &extent);
        return flip_rows(submit_and_read(copy.buffer));
    }

    std::string submit_and_read(WGPUBuffer buffer) {
        auto* const commands = wgpuCommandEncoderFinish(commands_, nullptr);
        require_no_errors();
        wgpuQueueSubmit(queue_, 1, &commands);
        const size_t size = wgpuBufferGetSize(buffer);
        const auto check_map_status = [](WGPUMapAsyncStatus status, WGPUStringView, void*, void*) {
            CHECK(status == WGPUMapAsyncStatus_Success);
        };
        wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size,
                           {nullptr, WGPUCallbackMode_AllowSpontaneous, check_map_status});
        wgpuDevicePoll(device_, 1, nullptr);
        require_no_errors();
        return {static_cast<const char*>(wgpuBufferGetConstMappedRange(buffer, 0, size)), size};
    }

    const Job& job_;
    const json& reflection_;
    WGPUDevice device_ = get_shared_device();
    WGPUQueue queue_ = wgpuDeviceGetQueue(device_);
    WGPUCommandEncoder commands_ = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    std::vector<Group> groups_;
    WGPUPipelineLayout layout_{};
    WGPUBuffer result_{};
};

}  // namespace

bool has_webgpu() { return true; }

std::string run_wgsl(const Job& job, const json& reflection) { return WgpuRunner(job, reflection).run_job(); }

size_t validate_wgsl(const fs::path& output_directory) {
    std::string list;
    size_t count = 0;
    for (const auto& entry : fs::recursive_directory_iterator(output_directory / "wgsl")) {
        if (entry.path().extension() != ".wgsl") continue;
        INFO(entry.path().string());
        wgpuShaderModuleRelease(make_module(read_file(entry.path())));
        list += entry.path().string() + '\n';
        ++count;
    }
    const Sandbox sandbox;
    sandbox.write("list", list);
    const CommandResult tint =
        sandbox.run("node '" LAMPC_SOURCE_DIR "/tests/conformance/tint.mjs' '" WEBGPU_DIR "' <list");
    INFO(tint.standard_error);
    CHECK_HAS(tint.standard_output, fmt::format("Tint accepted {}.\n", count));
    return count;
}

}  // namespace test

#else

bool test::has_webgpu() { return false; }

std::string test::run_wgsl(const Job& /*job*/, const nlohmann::json& /*reflection*/) {
    FAIL("wgpu-native is missing; tools/test --all installs it");
    return {};
}

size_t test::validate_wgsl(const fs::path& /*output_directory*/) {
    FAIL("wgpu-native and Tint are missing; tools/test --all installs them");
    return 0;
}

#endif
