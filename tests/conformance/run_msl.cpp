// clang compiles each MSL stage as C++ against metal/metal_stdlib, with a caller written from its attributes.

#include <regex>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "conformance/job.h"
#include "platform/system.h"

namespace test {
namespace {

using nlohmann::json;

// `caller_prologue` declares the same struct.
struct Bindings {
    std::array<const void*, 32> buffers{};
    std::array<const void*, 32> textures{};
    std::array<bool, 32> samplers{};
    void (*fetch)(const void* texture, const float* uv, float* color) = nullptr;
};
constexpr std::string_view caller_prologue = R"(
struct Bindings { void* buffers[32]; void* textures[32]; bool samplers[32]; void (*fetch)(const void*, const float*, float*); };
template <class V> V load_value(const float* from) { V v; for (int i = 0; i < shape<V>::length; ++i) at(v, i) = from[i]; return v; }
template <class V> void store_value(float* to, V v) { for (int i = 0; i < shape<V>::length; ++i) to[i] = at(v, i); }
extern "C" void call(const Bindings* bindings, const float (*inputs)[4], float (*outputs)[4]) {
)";

// Indexed by location. The last element is the position or the global invocation id.
constexpr size_t position_index = 16;
using Values = std::array<glm::vec4, position_index + 1>;
using Stage = void (*)(const Bindings*, const Values*, Values*);

void for_each_match(const std::string& text, const char* pattern,
                    const std::function<void(const std::smatch&)>& visit) {
    const std::regex expression(pattern);
    for (std::sregex_iterator match(text.begin(), text.end(), expression); match != std::sregex_iterator(); ++match)
        visit(*match);
}

std::string extract_between(const std::string& text, const std::string& start, const std::string& end) {
    const size_t first = text.find(start);
    return first == std::string::npos ? "" : text.substr(first, text.find(end, first) - first);
}

std::string generate_caller(const std::string& msl, const std::string& entry) {
    constexpr const char* field = R"((\w+) (\w+) \[\[\w+(?:\(\D*(\d+)\))?)";
    const auto get_index = [](const std::smatch& match) {
        return match[3].matched ? match.str(3) : std::to_string(position_index);
    };
    std::string body;
    for_each_match(extract_between(msl, "struct " + entry + "_in", "}"), field, [&](const std::smatch& match) {
        if (body.empty()) body = entry + "_in in;\n";
        body += fmt::format("in.{} = load_value<{}>(inputs[{}]);\n", match.str(2), match.str(1), get_index(match));
    });
    std::vector<std::string> arguments;
    for_each_match(
        extract_between(msl, " " + entry + "(", "\n"), R"(([\w<>]+)&? \w+ \[\[(\w+)(?:\((\d+)\))?)",
        [&](const std::smatch& match) {
            const std::string kind = match[2];
            arguments.push_back(
                kind == "stage_in"  ? "in"
                : kind == "buffer"  ? fmt::format("*({}*)bindings->buffers[{}]", match.str(1), get_index(match))
                : kind == "texture" ? fmt::format("{{bindings->textures[{}], bindings->fetch}}", get_index(match))
                : kind == "sampler" ? fmt::format("{{bindings->samplers[{}]}}", get_index(match))
                                    : fmt::format("load_value<{}>(inputs[{}])", match.str(1), position_index));
        });
    const std::string outputs = extract_between(msl, "struct " + entry + "_out", "}");
    body += fmt::format("{}{}({});\n", outputs.empty() ? "" : "auto out = ", entry, fmt::join(arguments, ", "));
    for_each_match(outputs, field, [&](const std::smatch& match) {
        body += fmt::format("store_value(outputs[{}], out.{});\n", get_index(match), match.str(2));
    });
    return fmt::format("{}{}}}\n", caller_prologue, body);
}

Stage load_stage(const json& entry) {
    static std::map<std::string, Stage> loaded;
    Stage& stage = loaded[entry["file"]];
    if (stage != nullptr) return stage;
    std::string msl = read_output(entry["file"]);
    const std::string array_template =
        extract_between(msl, "template<typename T, size_t Num>\nstruct spvUnsafeArray", "\n};");
    if (!array_template.empty()) msl.erase(msl.find(array_template), array_template.size() + 3);
    const Sandbox sandbox;
    sandbox.write("stage.cpp", msl + generate_caller(msl, entry["entry_point"]));
    sandbox.run_checked(fmt::format("{} -shared -fPIC stage.cpp -o stage.so", msl_as_cpp_command));
    stage = reinterpret_cast<Stage>(
        lampc::os::load_library_function((sandbox.get_directory() / "stage.so").c_str(), "call"));
    REQUIRE(static_cast<bool>(stage));
    return stage;
}

// Metal's buffers are aligned for any vector.
using Buffer = std::vector<long double>;

}  // namespace

std::string run_msl(const Job& job, const json& reflection) {
    Bindings bindings;
    bindings.fetch = [](const void* texture, const float* uv, float* color) {
        const glm::vec4 value = static_cast<const Texture*>(texture)->sample({uv[0], uv[1]});
        for (int i = 0; i < 4; ++i) color[i] = value[i];
    };
    std::map<std::string, Buffer> buffers;
    for (const json& block : reflection["blocks"]) {
        const std::string& bytes = job.blocks.at(block["id"]);
        Buffer& buffer = buffers[block["id"]] = Buffer(std::max<size_t>(bytes.size(), 1024));
        bytes.copy(reinterpret_cast<char*>(buffer.data()), bytes.size());
        bindings.buffers.at(block["slots"]["msl"]["slot"]) = buffer.data();
    }
    for (const json& texture : reflection["textures"]) {
        const json& slot = texture["slots"]["msl"];
        bindings.textures.at(slot["slot"]) = &job.textures.at(texture["id"]);
        if (slot.contains("sampler_slot")) bindings.samplers.at(slot["sampler_slot"]) = true;
    }
    for (const json& sampler : reflection["samplers"]) bindings.samplers.at(sampler["slots"]["msl"]["slot"]) = true;

    const json& stages = reflection["targets"]["msl"]["stages"];
    Values inputs{};
    if (job.dispatch) {
        const uint32_t width = job.dispatch->groups_x * reflection["workgroup_size"][0].get<uint32_t>();
        for (uint32_t i = 0; i < width * job.dispatch->groups_y * reflection["workgroup_size"][1].get<uint32_t>();
             ++i) {
            inputs[position_index] = glm::uvec4(i % width, i / width, 0, 0);
            load_stage(stages["compute"])(&bindings, &inputs, nullptr);
        }
        return {reinterpret_cast<const char*>(buffers.at(job.dispatch->result_block).data()),
                job.blocks.at(job.dispatch->result_block).size()};
    }
    std::array<Values, 3> vertex_outputs{};
    for (size_t i = 0; i < vertex_outputs.size(); ++i) {
        for (const json& input : reflection["vertex_inputs"])
            inputs.at(input["location"]) = job.attributes.at(input["name"])[i];
        load_stage(stages["vertex"])(&bindings, &inputs, &vertex_outputs[i]);
    }
    const auto get_vertex_values = [&](size_t index) {
        return VertexValues{vertex_outputs[0][index], vertex_outputs[1][index], vertex_outputs[2][index]};
    };
    const Stage fragment = load_stage(stages["fragment"]);
    return rasterize(get_vertex_values(position_index), [&](glm::vec2 pixel, glm::vec3 weights) {
        for (size_t i = 0; i < position_index; ++i) inputs[i] = interpolate(get_vertex_values(i), weights);
        inputs[position_index] = {pixel.x, image_size - pixel.y, 0, 1};
        Values outputs{};
        fragment(&bindings, &inputs, &outputs);
        return outputs[0];
    });
}

}  // namespace test
