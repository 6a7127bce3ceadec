// SPIR-V runs directly. HLSL is compiled to SPIR-V by glslang's HLSL front end, which is independent of lampc.

#include <regex>

#include <nlohmann/json.hpp>

#include "conformance/vulkan_device.h"

namespace test {
namespace {

using nlohmann::json;

std::vector<std::string> get_stage_keys(const Job& job) {
    return job.dispatch ? std::vector<std::string>{"compute"} : std::vector<std::string>{"vertex", "fragment"};
}

Descriptor make_block_descriptor(const Job& job, const json& block, uint32_t set, uint32_t binding) {
    return {set,
            binding,
            block["kind"] == "storage" ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
            &job.blocks.at(block["id"]),
            nullptr,
            job.dispatch && block["id"] == job.dispatch->result_block};
}

// Maps the four Direct3D register classes to consecutive ranges of 16 bindings.
uint32_t get_register_binding(char letter, uint32_t number) {
    return static_cast<uint32_t>(std::string_view("btsu").find(letter)) * 16 + number;
}

std::string compile_hlsl(std::string hlsl, const std::string& stage) {
    const std::regex register_name(R"(register\(([btsu])(\d+)\))");
    std::string text;
    for (std::smatch match; std::regex_search(hlsl, match, register_name); hlsl = match.suffix()) {
        text += fmt::format("{}register({}{})", match.prefix().str(), match.str(1),
                            get_register_binding(match.str(1)[0], std::stoul(match[2])));
    }
    text += hlsl;
    // Vertex inputs are located by semantic. Varyings are matched by declaration order, as Direct3D registers are.
    if (stage == "vertex") {
        const size_t outputs = text.find("struct SPIRV_Cross_Output");
        text = std::regex_replace(text.substr(0, outputs), std::regex(R"((\w+ \w+ : TEXCOORD(\d+);))"),
                                  "[[vk::location($2)]] $1") +
               text.substr(outputs);
    }
    const Sandbox sandbox;
    sandbox.write("in.hlsl", text);
    sandbox.run_checked(fmt::format("'{}' -D -V -e main -S {} --auto-map-locations in.hlsl -o out.spv", GLSLANG_PROGRAM,
                                    stage.substr(0, 4)));
    return sandbox.read("out.spv");
}

}  // namespace

std::string run_spirv(const Job& job, const json& reflection) {
    VulkanJob vulkan_job{.dispatch = job.dispatch};
    for (const std::string& stage : get_stage_keys(job))
        vulkan_job.stages.push_back(read_output(reflection["targets"]["spirv"]["stages"][stage]["file"]));
    for (const json& input : reflection["vertex_inputs"])
        vulkan_job.attributes[input["location"]] = job.attributes.at(input["name"]);
    for (const json& block : reflection["blocks"]) {
        if (block["kind"] == "push_constant") {
            vulkan_job.push_constants = job.blocks.at(block["id"]);
        } else {
            vulkan_job.descriptors.push_back(
                make_block_descriptor(job, block, block["slots"]["spirv"]["set"], block["slots"]["spirv"]["binding"]));
        }
    }
    for (const json& texture : reflection["textures"]) {
        const json& slot = texture["slots"]["spirv"];
        const VkDescriptorType type = texture["kind"] == "combined" ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                                    : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        vulkan_job.descriptors.push_back(
            {slot["set"], slot["binding"], type, nullptr, &job.textures.at(texture["id"])});
    }
    for (const json& sampler : reflection["samplers"]) {
        vulkan_job.descriptors.push_back(
            {sampler["slots"]["spirv"]["set"], sampler["slots"]["spirv"]["binding"], VK_DESCRIPTOR_TYPE_SAMPLER});
    }
    std::string result = run_on_vulkan(vulkan_job);
    if (job.dispatch) return result;
    // On Vulkan y = -1 is the top.
    return flip_rows(result);
}

std::string run_hlsl(const Job& job, const json& reflection) {
    VulkanJob vulkan_job{.dispatch = job.dispatch};
    for (const std::string& stage : get_stage_keys(job)) {
        vulkan_job.stages.push_back(
            compile_hlsl(read_output(reflection["targets"]["hlsl"]["stages"][stage]["file"]), stage));
    }
    for (const json& input : reflection["vertex_inputs"]) {
        vulkan_job.attributes[std::stoul(input["hlsl_semantic"].get<std::string>().substr(
            std::string_view("TEXCOORD").size()))] = job.attributes.at(input["name"]);
    }
    for (const json& block : reflection["blocks"]) {
        const json& slot = block["slots"]["hlsl"];
        vulkan_job.descriptors.push_back(make_block_descriptor(
            job, block, 0, get_register_binding(slot["register"].get<std::string>()[0], slot["slot"])));
    }
    for (const json& texture : reflection["textures"]) {
        const json& slot = texture["slots"]["hlsl"];
        vulkan_job.descriptors.push_back({0, get_register_binding('t', slot["slot"]), VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                          nullptr, &job.textures.at(texture["id"])});
        if (slot.contains("sampler_slot"))
            vulkan_job.descriptors.push_back(
                {0, get_register_binding('s', slot["sampler_slot"]), VK_DESCRIPTOR_TYPE_SAMPLER});
    }
    for (const json& sampler : reflection["samplers"])
        vulkan_job.descriptors.push_back(
            {0, get_register_binding('s', sampler["slots"]["hlsl"]["slot"]), VK_DESCRIPTOR_TYPE_SAMPLER});
    return run_on_vulkan(vulkan_job);
}

}  // namespace test
