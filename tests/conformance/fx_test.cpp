// Builds .fx effects with the executable, and runs the outputs.

#include <bit>
#include <cstring>

#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

#include "conformance/fx_values.h"
#include "conformance/job.h"

using namespace test;
using nlohmann::json;

namespace {

const VertexValues corners = {glm::vec4(-1.5, -1.5, 0.5, 1), glm::vec4(4, -1.5, 0.5, 1), glm::vec4(-1.5, 4, 0.5, 1)};
constexpr std::string_view passthrough_vertex_shader = "float4 VS(float4 p : POSITION) : POSITION { return p; }\n";

void collect_scalars(const json& value, std::vector<json>& scalars) {
    if (!value.is_array()) return scalars.push_back(value);
    for (const json& element : value) collect_scalars(element, scalars);
}

void write_default(const json& member, const json& value, char* bytes) {
    for (const json& field : member.value("members", json::array()))
        write_default(field, value[field["name"].get<std::string>()], bytes + field["offset"].get<size_t>());
    std::vector<json> scalars;
    if (!member.contains("members")) collect_scalars(value, scalars);
    const std::string type = member["type"];
    const size_t length = std::isdigit(type.back()) != 0 ? type.back() - '0' : 1;
    for (size_t i = 0; i < scalars.size(); ++i) {
        const uint32_t bits = scalars[i].is_boolean() ? static_cast<uint32_t>(scalars[i].get<bool>())
                                                      : std::bit_cast<uint32_t>(scalars[i].get<float>());
        // In std140, each element and each column starts a row of 16 bytes.
        std::memcpy(bytes + i / length * 16 + i % length * 4, &bits, sizeof bits);
    }
}

// The first pass of an effect as a standalone program, with each block set to its default values.
class EffectPass {
public:
    EffectPass(const Sandbox& sandbox, const std::string& name)
        : reflection_(sandbox.read_json("out/reflection/" + name + ".json")) {
        job.program = name;
        job.attributes["POSITION0"] = corners;
        reflection_.update(json(reflection_["techniques"][0]["passes"][0]));
        for (json& target : reflection_["targets"]) {
            for (json& stage : target["stages"])
                stage["file"] = (sandbox.get_directory() / "out" / stage["file"].get<std::string>()).string();
        }
        json active_blocks = json::array();
        for (const json& block : reflection_["blocks"]) {
            std::string& bytes = job.blocks[block["id"]] = std::string(block["size"].get<size_t>(), '\0');
            for (const json& member : block["members"]) {
                if (member.contains("default"))
                    write_default(member, member["default"], &bytes[member["offset"].get<size_t>()]);
            }
            if (block["active"] == true) active_blocks.push_back(block);
        }
        reflection_["blocks"] = active_blocks;
    }

    void check_pixels(const std::function<glm::vec4(glm::vec2 pixel, glm::vec3 weights)>& shade,
                      size_t target_count) const {
        const std::map<std::string, std::string> images = run_on_every_target(job, reflection_);
        CHECK(images.size() == target_count);
        for (const auto& image : images) {
            CAPTURE(image.first);
            CHECK(compute_max_difference(image.second, rasterize(corners, shade)) <= 2);
        }
    }
    void check_pixels(glm::vec4 color, size_t target_count) const {
        check_pixels([&](glm::vec2, glm::vec3) { return color; }, target_count);
    }

    Job job;

private:
    json reflection_;
};

Texture make_solid_texture(uint8_t level) { return {16, std::vector<uint8_t>(1024, level)}; }

std::string format_technique(std::string_view profile = "3_0") {
    return fmt::format(
        "technique T {{ pass P {{ VertexShader = compile vs_{0} VS(); PixelShader = compile ps_{0} PS(); }} }}\n",
        profile);
}

void build_effects(const Sandbox& sandbox, std::string_view targets) {
    sandbox.write("lampc.json", R"({"warnings": {"truncation": "off"}, "clip_space": {"depth": "0..1", "y": "up"}})");
    sandbox.build(std::string(targets));
    if (has_webgpu() && has_substring(targets, "wgsl")) validate_wgsl(sandbox.get_directory() / "out");
}

}  // namespace

TEST_CASE("HLSL expressions have the expected values with and without constant folding") {
    const Sandbox sandbox;
    for (size_t i = 0; i < std::size(fx_values); ++i) {
        const FxValue& value = fx_values[i];
        const glm::vec4 biased = value.expected - 0.03125F;
        // The expected value renders as 0.75, and an error of 0.001 changes that by more than 2/255.
        sandbox.write(
            fmt::format("{}.fx", i),
            fmt::format("float One = 1;\n{}\nfloat4 Value() {{ {} }}\n{}float4 PS() : COLOR {{ return 0.5 + 8 * "
                        "(Value() - float4({}, {}, {}, {})); }}\n{}",
                        value.globals, value.body, passthrough_vertex_shader, biased.x, biased.y, biased.z, biased.w,
                        format_technique(value.profile)));
    }
    for (const std::string one : {"1", "One"}) {
        build_effects(sandbox, "-t spirv,glsl,wgsl -D I=" + one);
        for (size_t i = 0; i < std::size(fx_values); ++i) {
            INFO(fx_values[i].body, " with I as ", one);
            EffectPass(sandbox, std::to_string(i)).check_pixels(glm::vec4(0.75), count_with_wgsl(2));
        }
    }
}

TEST_CASE("a host uploads XNA's matrices row by row, and varyings match by semantic") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
float4x4 M;
struct Out { float2 uv : TEXCOORD0; float4 color : COLOR0; float4 position : POSITION0; float unread : TEXCOORD5; };
Out VS(float4 p : POSITION0, float2 uv : TEXCOORD0) { Out o = {uv, mul(float4(0.5, 0.25, 0, 1), M), p, 0}; return o; }
float4 PS(float4 color : color, float3 unwritten : TEXCOORD3, float4 uv : TexCoord) : COLOR0 { return color * float4(uv.xy, uv.z + 1, uv.w); }
)" + format_technique());
    build_effects(sandbox, std::string(all_targets) + ",wgsl");
    EffectPass pass(sandbox, "a");
    // M11 to M44, in the order of an XNA Matrix. The last row is the translation.
    const float rows[4][4] = {{1, 0.2F, 0, 0}, {0, 1, 0.8F, 0}, {0, 0, 1, 0}, {0.1F, 0.3F, 0.2F, 1}};
    const VertexValues uv = {glm::vec4(0, 0, 0, 0), glm::vec4(2, 0, 0, 0), glm::vec4(0, 2, 0, 0)};
    pass.job.blocks["Uniforms"] = to_bytes(rows);
    pass.job.attributes["TEXCOORD0"] = uv;
    pass.check_pixels(
        [&](glm::vec2, glm::vec3 weights) {
            return glm::vec4(0.6, 0.65, 0.4, 1) * glm::vec4(glm::vec2(interpolate(uv, weights)), 1, 1);
        },
        count_with_wgsl(6));
}

TEST_CASE("a pass with only a pixel shader is drawn as SpriteBatch draws") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
sampler Unused;
sampler Picture;
texture MaskTexture;
sampler Mask = sampler_state { Texture = <MaskTexture>; };
float4 Read(sampler source, float2 uv) { return tex2D(source, uv); }
float4 PS(float2 uv : TEXCOORD0, float4 tint : COLOR0) : COLOR0 { return Read(Picture, uv) * tint + float4(uv, 0, 0) * Read(Mask, uv).a; }
technique T { pass P { PixelShader = compile ps_2_0 PS(); } })");
    build_effects(sandbox, std::string(all_targets) + ",wgsl");
    CHECK(find_by_name(sandbox.read_json("out/reflection/a.json")["textures"],
                       "Picture")["slots"]["hlsl"]["register"] == "t0");
    EffectPass pass(sandbox, "a");
    const VertexValues uv = {glm::vec4(0, 0, 0, 0), glm::vec4(2, 0, 0, 0), glm::vec4(0, 2, 0, 0)};
    const glm::vec4 tint(0.5, 0.25, 1, 1);
    glm::mat4 translation(1);
    translation[3] = {-3, 1, 0, 1};
    for (glm::vec4& corner : pass.job.attributes["POSITION0"]) corner += glm::vec4(3, -1, 0, 0);
    pass.job.blocks["SpriteBatch"] = to_bytes(translation);
    pass.job.attributes["TEXCOORD0"] = uv;
    pass.job.attributes["COLOR0"] = {tint, tint, tint};
    pass.job.textures = {
        {"Picture", make_solid_texture(204)}, {"Mask", make_solid_texture(51)}, {"Unused", make_solid_texture(0)}};
    pass.check_pixels([&](glm::vec2, glm::vec3 weights) { return 0.8F * tint + 0.2F * interpolate(uv, weights); },
                      count_with_wgsl(6));
}

TEST_CASE("textures with methods, in structs and beside tex2D; a matrix input; integer varyings") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
Texture2D First; Texture2D<float> Second; SamplerState Shared;
struct Pair { SamplerState state; Texture2D image; };
float4 Read(Pair pair) { return pair.image.Sample(pair.state, 0.5); }
void VS(inout float4 p : SV_Position, float2x2 m : BLENDWEIGHT, out int2 integers : INTEGERS) { integers = m[0]; }
float4 PS(int2 integers : INTEGERS) : SV_Target {
    Pair pair; pair.state = Shared; pair.image = First;
    uint width, height; First.GetDimensions(width, height);
    return float4(Read(pair).r, Second.Load(int3(1, 1, 0)) + Second[int2(2, 2)], width / 32.0, (integers.x + integers.y) / -16.0);
})" + format_technique("4_0"));
    build_effects(sandbox, "-t spirv,glsl,essl,wgsl");
    EffectPass pass(sandbox, "a");
    // Each input is a column, so the first row is (-1, -3).
    pass.job.attributes["BLENDWEIGHT0"].fill({-1, -2, 0, 0});
    pass.job.attributes["BLENDWEIGHT1"].fill({-3, -4, 0, 0});
    pass.job.textures = {{"First", make_solid_texture(204)}, {"Second", make_solid_texture(51)}};
    pass.check_pixels({0.8, 0.4, 0.5, 0.25}, count_with_wgsl(3));
}

TEST_CASE("in shader model 3, integer blend weights keep their fractions, and a float3 color has alpha 1") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
void VS(inout float4 p : POSITION, int4 weights : BLENDWEIGHT, out float3 color : TEXCOORD) { color = weights.xyz; }
float3 PS(float3 color : TEXCOORD) : COLOR { return color; })" +
                              format_technique());
    build_effects(sandbox, "-t spirv,glsl,essl,wgsl");
    EffectPass pass(sandbox, "a");
    pass.job.attributes["BLENDWEIGHT0"].fill({0.25, 0.5, 0.75, 0});
    pass.check_pixels({0.25, 0.5, 0.75, 1}, count_with_wgsl(3));
}

TEST_CASE("VPOS, VFACE, clip, and outputs in any order") {
    const Sandbox sandbox;
    sandbox.write("a.fx", std::string(passthrough_vertex_shader) + R"(
struct Out { float depth : DEPTH; float4 second : COLOR1; float4 first : COLOR0; };
Out PS(float face : VFACE, float2 pixel : VPOS) {
    clip(float2(1, 31.5 - pixel.x));
    Out o = {0.5, float4(0, 0, 0, 0), float4(frac(pixel.x), pixel.x / 32, face / 4 + 0.5, 1)};
    return o;
})" + format_technique());
    build_effects(sandbox, "-t glsl");
    CHECK_HAS(sandbox.read("out/glsl/a.T.P.frag.glsl"), "gl_FragDepth = 0.5;");
    CHECK(find_by_name(sandbox.read_json("out/reflection/a.json")["fragment_outputs"], "SV_Target1")["location"] == 1);
    EffectPass(sandbox, "a")
        .check_pixels(
            [](glm::vec2 pixel, glm::vec3) {
                return pixel.x > 32 ? glm::vec4(0) : glm::vec4(0, (pixel.x - 0.5) / 32, 0.75, 1);
            },
            1);
}
