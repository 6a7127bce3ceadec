#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;

TEST_CASE("a feature that WebGPU lacks is reported at its source line") {
    const auto check_on_wgsl = [](const std::string& name, std::string_view text) {
        return check_file(name, "#version 450\n" + std::string(text), "-t wgsl");
    };
    const std::pair<std::string, std::string_view> cases[] = {
        {"a.frag", "uniform sampler2D maps[2]; out vec4 o; void main() { o = texture(maps[1], vec2(0)); }"},
        {"a.frag", "in float v; out vec4 o; void main() { o = vec4(sqrt(double(v))); }"},
        {"a.frag", "in vec4 v; out vec4 o; void main() { o = interpolateAtCentroid(v); }"},
        {"a.vert", "void main() { gl_Position = vec4(1); gl_PointSize = 3.0; }"},
        {"a.comp", "void main() { if (gl_LocalInvocationIndex > 3) return; barrier(); }"},
    };
    for (const auto& [name, text] : cases) {
        const std::string diagnostics = check_on_wgsl(name, text);
        CHECK_HAS(diagnostics, name + ":2:");
        CHECK_HAS(diagnostics, "wgsl cannot express");
    }
}

TEST_CASE("on WebGPU a combined sampler is split, and the sampler is assigned a free binding in the same group") {
    const Sandbox sandbox;
    sandbox.write("a.frag", R"(#version 450
layout(set = 1, binding = 0) uniform sampler2D skin;
layout(set = 1, binding = 1) uniform Tint { vec4 tint; };
out vec4 color;
void main() { color = texture(skin, gl_FragCoord.xy) * tint; })");
    sandbox.build("-t wgsl");
    const nlohmann::json slot =
        find_by_name(sandbox.read_json("out/reflection/a.json")["textures"], "skin")["slots"]["wgsl"];
    CHECK(slot["group"] == 1);
    CHECK(slot["binding"] == 0);
    CHECK(slot["sampler_binding"] == 2);
    CHECK_HAS(sandbox.read("out/wgsl/a.frag.wgsl"), "@group(1) @binding(0) var skin: texture_2d<f32>;");
    CHECK_HAS(sandbox.read("out/wgsl/a.frag.wgsl"), "@group(1) @binding(2) var skin_sampler: sampler;");
}

TEST_CASE("a texture type that WebGPU lacks is an error even if the result is unused") {
    const std::string diagnostics =
        check_file("a.frag", "#version 450\nuniform isampler2D t;\nvoid main() { ivec4 unused = texture(t, vec2(0)); }",
                   "-t wgsl");
    CHECK(diagnostics.starts_with("a.frag:3:"));
    CHECK(diagnostics.ends_with(
        ": error: wgsl cannot express this: filtered reads of an integer texture [target-feature]\n"));
    CHECK(check_file("a.frag",
                     "#version 450\nuniform samplerBuffer t;\nvoid main() { vec4 unused = texelFetch(t, 0); }",
                     "-t wgsl") == "a.frag:2:23: error: wgsl cannot express this: a buffer texture [target-feature]\n");
}
