#include "codegen/reflection.h"

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "codegen/json_output.h"
#include "support/memory_project.h"

using namespace lampc;
using namespace test;
using nlohmann::json;

namespace {

std::string compare_blocks(const std::string& baseline_block, const std::string& current_block) {
    const auto format_reflection = [](const std::string& block) {
        return R"({"format": 1, "program": "m", "blocks": [{"name": "B", )" + block + "}]}";
    };
    const SourceFile baseline({}, "baseline.json", format_reflection(baseline_block));
    Diagnostics diagnostics;
    compare_reflections(baseline, std::vector{format_reflection(current_block)}, diagnostics);
    std::string messages;
    for (const Diagnostic& diagnostic : diagnostics.get_entries()) messages += diagnostic.message + '\n';
    return messages;
}

}  // namespace

TEST_CASE("a float is written in its shortest decimal form") {
    CHECK(format_json(to_json_float(0.1F)) == "0.1\n");
    CHECK(format_json(to_json_float(16777216.0F)) == "16777216.0\n");
}

TEST_CASE("compare_reflections reports changed and removed entries, and accepts added entries") {
    CHECK(compare_blocks(R"("size": 16)", R"("size": 16.0, "members": [{"name": "a"}], "active": false)").empty());
    CHECK(compare_blocks(R"("size": 16)", R"("size": 32)") == "in 'm', the size of 'B' changed from 16 to 32\n");
    CHECK(compare_blocks(R"("members": [{"name": "a"}])", R"("members": [])") == "in 'm', 'B.a' was removed\n");
}

TEST_CASE("compare_reflections compares slots only on the targets that both reflections have") {
    CHECK(compare_blocks(R"("slots": {"hlsl": {"slot": 0}, "msl": {"slot": 0}})",
                         R"("slots": {"hlsl": {"slot": 1}})") == "in 'm', the hlsl slot of 'B' changed from 0 to 1\n");
}

TEST_CASE("compare_reflections compares every kind of slot") {
    for (const std::string key : {"set", "binding", "group", "sampler_binding", "slot", "space", "sampler_slot",
                                  "sampler_space", "atomic_buffer_slot"}) {
        const std::string prefix = R"("slots": {"target": {")" + key + "\": ";
        CHECK(compare_blocks(prefix + "1}}", prefix + "2}}") ==
              "in 'm', the target " + key + " of 'B' changed from 1 to 2\n");
    }
}

TEST_CASE("reflection and the header report the same sampler settings") {
    MemoryProject project({{"a.frag", "#version 450\nuniform sampler2D albedo;\nvoid main() {}"},
                           {"textures/a.png", ""},
                           {"m.material.json", R"({"fragment": "a.frag", "samplers": {"albedo":
                               {"texture": "textures/a.png", "wrap_v": "clamp_to_edge", "max_anisotropy": 4}}})"}});
    const CompiledMaterial result = project.compile();
    CHECK(
        json::parse(get_output(result, "reflection/m.json"))["textures"][0]["default"] ==
        json::parse(R"({"texture": "textures/a.png", "wrap_u": "repeat", "wrap_v": "clamp_to_edge", "wrap_w": "repeat",
                          "filter_min": "linear", "filter_mag": "linear", "max_anisotropy": 4})"));
    const std::string header = get_output(result, "include/m.h");
    CHECK(header.find("#define m_albedo_texture \"textures/a.png\"\n") != std::string::npos);
    CHECK(header.find("#define m_albedo_wrap_v \"clamp_to_edge\"\n") != std::string::npos);
    CHECK(header.find("#define m_albedo_max_anisotropy 4\n") != std::string::npos);
}

TEST_CASE("the header declares a reserved slot if any variant uses it") {
    MemoryProject project({{"a.comp", R"(#version 450
buffer Result { uint value; };
void main() {
#if COUNT_GROUPS
    value = gl_NumWorkGroups.x;
#endif
})"},
                           {"m.material.json", R"({"compute": "a.comp", "variants": {"COUNT_GROUPS": [0, 1]}})"}});
    const CompiledMaterial result = project.compile("hlsl");
    const auto read_stage = [&](const std::string& variant) {
        return json::parse(
            get_output(result, "reflection/m." + variant + ".json"))["targets"]["hlsl"]["stages"]["compute"];
    };
    CHECK_FALSE(read_stage("COUNT_GROUPS_0").contains("workgroup_count_slot"));
    const std::string slot = read_stage("COUNT_GROUPS_1").at("workgroup_count_slot").dump();
    CHECK(get_output(result, "include/m.h").find("#define m_hlsl_workgroup_count_slot " + slot + '\n') !=
          std::string::npos);
}
