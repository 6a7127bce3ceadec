#include <algorithm>

#include <nlohmann/json.hpp>

#include "integration/fx_checks.h"
#include "preview/image.h"

using namespace test;
using nlohmann::json;

TEST_CASE("an effect has a program for each pass, and one reflection and header with all its parameters") {
    const Sandbox sandbox;
    sandbox.write("fx/a.FX", R"(
const float K : GAIN < string UIName = "Gain " "\\ */"; float2 Range = {0, 2}; int Order = 3; >= 7;
float Unused[2] = {1, 2};
static const int Hidden = 2;
cbuffer Frame : register(b3) { float3 Eye; bool On = true; }
sampler2D S : register(s2) = sampler_state { texture = <Implied>; minfilter = Linear; AddressU = (Mode); MaxAnisotropy = Hidden * 2 };
int Mode;
float4 VS(float4 p : POSITION, float3 n : NORMAL1) : POSITION { return p * K + n.x; }
float4 PS(uniform float level) : COLOR { return tex2D(S, Eye.xy) * level; }
technique Lit < bool Main = true; > {
    pass First { ColorWriteEnable = Red | BLUE; ZEnable = FALSE; DepthBias = -0.25; VertexShader = compile vs_2_0 VS(); PixelShader = compile ps_2_0 PS(0.25); }
    pass { PixelShader = compile ps_2_0 PS(K); }
}
technique { pass Depth { VertexShader = compile vs_2_0 VS(); } })");
    sandbox.build("-t glsl,hlsl");
    CHECK(sandbox.list_files("out/glsl/fx") ==
          "a.Lit.First.frag.glsl a.Lit.First.vert.glsl a.Lit.Pass1.frag.glsl a.Lit.Pass1.vert.glsl "
          "a.Technique1.Depth.vert.glsl ");
    CHECK(sandbox.list_files("out/reflection") == "fx/a.json ");
    CHECK_HAS(sandbox.read("out/glsl/fx/a.Lit.First.frag.glsl"), "0.25");

    const json effect = sandbox.read_json("out/reflection/fx/a.json");
    CHECK(find_by_name(effect["blocks"], "Uniforms")["members"] == json::parse(R"([
        {"name": "K", "type": "float", "offset": 0, "default": 7},
        {"name": "Unused", "type": "float", "offset": 16, "count": 2, "stride": 16, "default": [1, 2]},
        {"name": "Mode", "type": "int", "offset": 48}])"));
    CHECK(find_by_name(find_by_name(effect["blocks"], "Frame")["members"], "On") ==
          json::parse(R"({"name": "On", "type": "bool", "offset": 12, "default": true})"));
    CHECK(find_by_name(effect["parameters"], "K") ==
          json::parse(R"({"name": "K", "type": "float", "block": "Uniforms", "semantic": "GAIN",
        "annotations": {"UIName": "Gain \\ */", "Range": [0, 2], "Order": 3}})"));
    CHECK(
        find_by_name(effect["parameters"], "S")["states"] ==
        json::parse(
            R"({"Texture": {"parameter": "Implied"}, "MinFilter": "linear", "AddressU": {"parameter": "Mode"}, "MaxAnisotropy": 4})"));
    CHECK(find_by_name(effect["parameters"], "Implied")["type"] == "texture");
    CHECK(find_by_name(effect["textures"], "S")["slots"]["hlsl"]["register"] == "t2");
    const json& passes = effect["techniques"][0]["passes"];
    CHECK(passes[0]["states"] ==
          json::parse(R"({"ColorWriteEnable": "red|blue", "ZEnable": false, "DepthBias": -0.25})"));
    CHECK(passes[0]["vertex_inputs"][1]["name"] == "NORMAL1");
    CHECK(passes[1]["vertex_shader"] == "VS");
    CHECK(effect["techniques"][1]["passes"][0]["pixel_shader"].is_null());

    sandbox.write("host.c", R"(#include <stdio.h>
#include "out/include/fx/a.h"
int main(void) {
    fx_a_Uniforms u = fx_a_Uniforms_defaults();
    printf("%g %g %s %s %s %g %d", u.K, u.Unused[1][0], fx_a_K_UIName, fx_a_S_MinFilter, fx_a_Lit_Pass1_name, fx_a_Lit_First_DepthBias, fx_a_Lit_pass_count);
})");
    CHECK(sandbox.run_checked("cc -std=c11 -Wall -Werror host.c -o host && ./host") ==
          "7 2 Gain \\ */ linear Lit.Pass1 -0.25 2");
}

TEST_CASE("an array of shaders produces a program for each value of its selector") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
float4 PS(uniform float level) : COLOR { return level; }
PixelShader Levels[] = { compile ps_2_0 PS(0.125), compile ps_2_0 PS(0.375) };
int Order[3] = {1, 1, 0};
int Index = 1;
technique T { pass P { PixelShader = (Levels[Order[Index]]); } })");
    sandbox.build("-t glsl");
    CHECK(sandbox.run_checked("cd out/glsl; grep -o '0\\.[0-9]*5' *.frag.glsl | LC_ALL=C sort") ==
          "a.T.P.Index_0.frag.glsl:0.375\na.T.P.Index_2.frag.glsl:0.125\na.T.P.frag.glsl:0.375\n");
    const json pass = sandbox.read_json("out/reflection/a.json")["techniques"][0]["passes"][0];
    CHECK(pass["chosen_by"]["Index"] == 1);
    CHECK(pass["other_choices"][1]["program"] == "a.T.P.Index_2");
}

TEST_CASE("several selectors combine, and a material's constants select the default program") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
float4 PS(uniform float level) : COLOR { return level; }
PixelShader Levels[] = { compile ps_2_0 PS(0.125), compile ps_2_0 PS(0.375), compile ps_2_0 PS(0.625) };
bool On; int Index;
technique T { pass P { PixelShader = (Levels[On ? Index : 0]); } })");
    sandbox.write("m.material.json", R"({"effect": "a.fx", "constants": {"On": true, "Index": 1}})");
    sandbox.run_checked("lampc build a.fx -t glsl -o out && lampc build m.material.json -t glsl -o other");
    CHECK_HAS(sandbox.read("out/glsl/a.T.P.frag.glsl"), "0.125");
    CHECK_HAS(sandbox.read("out/glsl/a.T.P.On_1-Index_2.frag.glsl"), "0.625");
    CHECK_HAS(sandbox.read("other/glsl/m.T.P.frag.glsl"), "0.375");
}

TEST_CASE("a sampler's register and states come from the effect") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
sampler A : register(ps, s3) : register(vs, s0) = sampler_state { AddressU = Clamp; MagFilter = Point; };
sampler B : register(s1[4]);
float4 PS() : COLOR { return tex2D(A, 0) + tex2D(B, 0); })" +
                              sprite_pass);
    sandbox.write("m.material.json", R"({"effect": "a.fx", "samplers": {"A": {"wrap_v": "mirrored_repeat"}}})");
    sandbox.build("-t hlsl");
    const json textures = sandbox.read_json("out/reflection/m.json")["textures"];
    CHECK(find_by_name(textures, "A")["slots"]["hlsl"]["register"] == "t3");
    CHECK(find_by_name(textures, "B")["slots"]["hlsl"]["register"] == "t5");
    const json settings = find_by_name(textures, "A")["default"];
    CHECK(settings["wrap_u"] == "clamp_to_edge");
    CHECK(settings["wrap_v"] == "mirrored_repeat");
    CHECK(settings["filter_mag"] == "nearest");
    CHECK_HAS(check_effect("sampler S : register(s16);" + white_shader), "s0 to s15");
}

TEST_CASE("a pixel shader reads only the input elements that it references") {
    CHECK(check_effect("float4 PS(float2 uv[2] : TEXCOORD0) : COLOR { return uv[0].x; }").empty());
    CHECK(
        check_effect("struct In { float2 uv[2] : TEXCOORD0; }; float4 PS(In i) : COLOR { return i.uv[0].x; }").empty());
    CHECK_HAS(check_effect("float4 PS(float2 uv[2] : TEXCOORD0) : COLOR { return uv[1].x; }"), "reads TEXCOORD1");
    CHECK_HAS(check_effect("int N; float4 PS(float2 uv[2] : TEXCOORD0) : COLOR { return uv[0].x + uv[N].x; }"),
              "reads TEXCOORD1");
}

TEST_CASE("a loop may index an array of samplers") {
    CHECK(check_effect("sampler S[2]; float4 PS() : COLOR { float4 sum = 0; for (int i = 0; i < 2; i++) sum += "
                       "tex2D(S[i], 0); return sum; }")
              .empty());
}

TEST_CASE("Direct3D 10 techniques and state objects are reflected") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
BlendState Additive { BlendEnable[0] = TRUE; SrcBlend = SRC_ALPHA; };
float4 VS(uint id : SV_VertexID) : SV_Position { return id; }
float4 PS() : SV_Target { return 1; }
technique10 T { pass P {
    SetVertexShader(CompileShader(vs_4_0, VS())); SetGeometryShader(NULL); SetPixelShader(CompileShader(ps_4_0, PS()));
    SetBlendState(Additive, float4(0, 0, 0, 1), 0xFF);
} })");
    sandbox.build();
    const json effect = sandbox.read_json("out/reflection/a.json");
    CHECK(effect["parameters"][0]["states"] == json::parse(R"({"BlendEnable[0]": true, "SrcBlend": "src_alpha"})"));
    CHECK(
        effect["techniques"][0]["passes"][0]["states"] ==
        json::parse(
            R"({"SetBlendState": {"parameter": "Additive"}, "SetBlendState[1]": [0, 0, 0, 1], "SetBlendState[2]": 255})"));
}

TEST_CASE("a sampler's dimension is inferred from its use, including through calls") {
    const Sandbox sandbox;
    sandbox.write("a.fx",
                  "sampler Sky; sampler Fog[2];\nfloat4 SampleCube(sampler s) { return texCUBE(s, 1); }\nfloat4 "
                  "Forward(sampler s) "
                  "{ return SampleCube(s); }\n"
                  "float4 PS() : COLOR { return Forward(Sky) + tex3D(Fog[1], 0); }" +
                      sprite_pass);
    sandbox.build();
    const json textures = sandbox.read_json("out/reflection/a.json")["textures"];
    CHECK(find_by_name(textures, "Sky")["type"] == "samplerCube");
    CHECK(find_by_name(textures, "Fog")["type"] == "sampler3D");
    CHECK(check_effect("sampler S;\nfloat4 PS() : COLOR { return tex2D(S, 0) + texCUBE(S, 1); }") ==
          "a.fx:2:52: error: 'S' is sampled as Cube here, but as 2D elsewhere [shader-error]\n");
}

TEST_CASE("a sampler works with both tex2D and texture methods, and a comparison sampler forms a shadow pair") {
    const Sandbox sandbox;
    sandbox.write(
        "a.fx",
        "sampler S; Texture2D Other, Depths; SamplerComparisonState Less;\n"
        "float4 PS() : COLOR { return tex2D(S, 0) + Other.Sample(S, 1) + Depths.SampleCmpLevelZero(Less, 0, 0.5); }" +
            sprite_pass);
    sandbox.build();
    const json pairs = sandbox.read_json("out/reflection/a.json")["texture_pairs"];
    CHECK(find_by_name(pairs, "S_texture_S")["type"] == "sampler2D");
    CHECK(find_by_name(pairs, "Depths_Less")["type"] == "sampler2DShadow");
}

TEST_CASE("profiles define macros, and includes resolve as on Windows") {
    const Sandbox sandbox;
    sandbox.write(
        "Shared/Tone.fx",
        "\xEF\xBB\xBF#define LEVEL 0\r\n#if MGFX && OPENGL && GLSL && !defined(SM4)\r\n#define LEVEL 0.125\r\n"
        "#elif MGFX && HLSL && SM4 && !defined(OPENGL)\r\n#define LEVEL 0.375\r\n#endif\r\nstatic float Tone = "
        "Base + LEVEL;\r\n");
    sandbox.write("fx/a.fx",
                  "static const float Base = 0;\n#include <..\\shared\\TONE.fx>\nfloat4 PS() : COLOR { return Tone; }" +
                      sprite_pass);
    CHECK(sandbox.run_lampc("build -o out").get_diagnostic_lines() ==
          "Shared/Tone.fx:3:9: warning: macro 'LEVEL' is already defined with a different value [shader-warning]\n");
    CHECK_HAS(sandbox.read("out/glsl/fx/a.T.P.frag.glsl"), "0.125");
    sandbox.run_lampc("build -o out --fx-profile DX11");
    CHECK_HAS(sandbox.read("out/glsl/fx/a.T.P.frag.glsl"), "0.375");
    sandbox.write("lampc.json", R"({"fx_profile": "dx11"})");
    sandbox.run_lampc("build -o other");
    CHECK_HAS(sandbox.read("other/glsl/fx/a.T.P.frag.glsl"), "0.375");
}

TEST_CASE("a material sets an effect's parameters and builds its variants") {
    const Sandbox sandbox;
    sandbox.write("a.fx",
                  "float3 Tint = 1; texture Wood; sampler S = sampler_state { Texture = <Wood>; };\n"
                  "float4 PS() : COLOR { return tex2D(S, Tint.xy) * LEVEL; }" +
                      sprite_pass);
    sandbox.write(
        "m.material.json",
        R"({"effect": "a.fx", "variants": {"LEVEL": [2, 3]}, "constants": {"Tint": [1, 0.5, 0]}, "samplers": {"Wood": {"wrap_u": "clamp_to_edge"}}})");
    sandbox.build("-t spirv");
    CHECK(sandbox.list_files("out") ==
          "include/m.h reflection/m.LEVEL_2.json reflection/m.LEVEL_3.json spirv/m.LEVEL_2.T.P.frag.spv "
          "spirv/m.LEVEL_2.T.P.vert.spv spirv/m.LEVEL_3.T.P.frag.spv spirv/m.LEVEL_3.T.P.vert.spv ");
    const json effect = sandbox.read_json("out/reflection/m.LEVEL_3.json");
    CHECK(effect["blocks"][0]["members"][0]["default"] == json::parse("[1, 0.5, 0]"));
    CHECK(effect["textures"][0]["default"]["wrap_u"] == "clamp_to_edge");

    sandbox.run_checked("sed -i 's/pass P/pass Q/' a.fx");
    sandbox.build("-t spirv");
    CHECK_LACKS(sandbox.list_files("out"), ".P.");
}

TEST_CASE("an effect with Phong lighting has the same preview as the phong effect") {
    const Sandbox sandbox;
    sandbox.copy("examples/textures");
    sandbox.write("a.fx", R"(
float4x4 World, View, Projection;
float3 CameraPosition;
sampler Skin = sampler_state { Texture = <Picture>; };
struct Surface { float4 position : POSITION; float3 normal : TEXCOORD0; float3 ray : TEXCOORD1; float2 uv : TEXCOORD2; };
Surface VS(float4 p : POSITION, float3 n : NORMAL, float2 uv : TEXCOORD) {
    Surface s = {mul(p, mul(World, mul(View, Projection))), mul(n, (float3x3)World), mul(p, World).xyz - CameraPosition, uv};
    return s;
}
float4 PS(Surface s) : COLOR {
    float3 toLight = normalize(float3(1, 1, 1)), n = normalize(s.normal);
    float light = 0.1 + 0.9 * saturate(dot(n, toLight)) + pow(saturate(dot(reflect(toLight, n), normalize(s.ray))), 32);
    return float4(saturate(light) * tex2D(Skin, s.uv).rgb, 1);
}
float4 Corners(float2 uv : TEXCOORD0) : COLOR { return float4(uv > 0.5, 0, 1); }
technique T { pass P { VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS(); } }
technique Flat { pass P { PixelShader = compile ps_3_0 Corners(); } })");
    sandbox.write("a.material.json", R"({"effect": "a.fx", "samplers": {"Picture": {"texture": "tiles.png"}}})");
    sandbox.write(
        "b.material.json",
        R"({"effect": "phong", "constants": {"texture_enabled": true}, "samplers": {"diffuse_texture": {"texture": "tiles.png"}}})");
    sandbox.run_checked(
        "lampc preview a.material.json --size 96 -o a.png && lampc preview b.material.json --size 96 -o b.png");
    const std::vector<uint8_t> effect_pixels = lampc::decode_image(sandbox.read("a.png"), true).value().pixels;
    const std::vector<uint8_t> phong_pixels = lampc::decode_image(sandbox.read("b.png"), true).value().pixels;
    CHECK(std::ranges::equal(effect_pixels, phong_pixels, [](int a, int b) { return std::abs(a - b) <= 2; }));

    sandbox.run_checked("lampc preview a.fx --pass flat --size 2 -o c.png");
    CHECK(lampc::decode_image(sandbox.read("c.png"), true).value().pixels ==
          std::vector<uint8_t>{0, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 255, 255, 0, 255});
    CHECK_HAS(sandbox.run_lampc("preview a.fx --pass Flat.Q -o c.png").standard_error, "did you mean 'Flat.P'?");
}

TEST_CASE("a sampler's filters override only their own component of a material's filter_min") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
sampler Min { MinFilter = Point; }; sampler Mip { MipFilter = Point; }; sampler Flat { MipFilter = None; };
sampler All { Filter = MIN_POINT_MAG_MIP_LINEAR; MaxAnisotropy = 4; AddressU = 3; };
sampler Plain { Texture = <Picture>; };)" +
                              white_shader + sprite_pass);
    sandbox.write("m.material.json", R"({"effect": "a.fx", "samplers": {"Min": {"filter_min": "linear_mipmap_linear"},
        "Mip": {"filter_min": "linear_mipmap_linear"}, "Flat": {"filter_min": "nearest_mipmap_linear"}}})");
    sandbox.build("-t spirv");
    const json textures = sandbox.read_json("out/reflection/m.json")["textures"];
    CHECK(find_by_name(textures, "Min")["default"]["filter_min"] == "nearest_mipmap_linear");
    CHECK(find_by_name(textures, "Mip")["default"]["filter_min"] == "linear_mipmap_nearest");
    CHECK(find_by_name(textures, "Flat")["default"]["filter_min"] == "nearest");
    CHECK(find_by_name(textures, "All")["default"] ==
          json::parse(R"({"wrap_u": "clamp_to_edge", "wrap_v": "repeat", "wrap_w": "repeat",
        "filter_min": "nearest_mipmap_linear", "filter_mag": "linear", "max_anisotropy": 4})"));
    CHECK(!find_by_name(textures, "Plain").contains("default"));
}

TEST_CASE("a periodic index produces one period of programs, and a list may contain shader arrays") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
float4 PS(uniform float level) : COLOR { return level; }
PixelShader Two[] = { compile ps_2_0 PS(0.125), compile ps_2_0 PS(0.375) };
PixelShader Three[] = { Two, compile ps_2_0 PS(0.625) };
int I;
technique T { pass P { PixelShader = (Three[I % 3]); } })");
    sandbox.build("-t glsl");
    CHECK(sandbox.run_checked("cd out/glsl; grep -o '0\\.[0-9]*5' *.frag.glsl | LC_ALL=C sort") ==
          "a.T.P.I_1.frag.glsl:0.375\na.T.P.I_2.frag.glsl:0.625\na.T.P.frag.glsl:0.125\n");
}

TEST_CASE("a pixel shader reads an input that it passes through without referencing it") {
    for (const char* shader :
         {"struct C { float4 c : COLOR1; }; C PS(C i) { return i; }", "void PS(inout float4 c : COLOR1) {}",
          "struct C { float c : COLOR1; }; struct D { C inner; }; float4 PS(D i) : COLOR { float2 a = {1, i}; return "
          "a.y; }"})
        CHECK_HAS(check_effect(shader),
                  "error: 'PS' reads COLOR1, but SpriteBatch's vertex stage writes only COLOR0 and TEXCOORD0 "
                  "[varying-missing]\n");
}

TEST_CASE("a texture pair keeps its members when only some passes have SpriteBatch's block") {
    const Sandbox sandbox;
    sandbox.write("a.fx", R"(
Texture2D A, B; SamplerState S;
float4 VS(float4 p : POSITION) : POSITION { return p; }
float4 First() : COLOR { return A.Sample(S, 0); }
float4 PS() : COLOR { return B.Sample(S, 0); }
technique U { pass { VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 First(); } })" +
                              sprite_pass);
    sandbox.build("-t glsl");
    const json pair = find_by_name(sandbox.read_json("out/reflection/a.json")["texture_pairs"], "B_S");
    CHECK(pair["texture"] == "B");
    CHECK(pair["sampler"] == "S");
}

TEST_CASE("encoding, line endings, letter case and literal spelling do not change an effect's outputs") {
    const auto build_outputs = [](const std::string& text) {
        const Sandbox sandbox;
        sandbox.write("a.fx", text);
        sandbox.build("-t glsl");
        return sandbox.read("out/reflection/a.json") + sandbox.read("out/include/a.h") +
               sandbox.read("out/glsl/a.T.P.frag.glsl");
    };
    const std::string expected = build_outputs(
        "float2 K < string Name = \"Caf\xC3\xA9 \xE2\x82\xAC\"; int Order = 12; float Step = 100; > = {0.5, 2};\n"
        "sampler S : register(s1) = sampler_state { MinFilter = Linear; MaxAnisotropy = 4; MipMapLodBias = 1.0; };\n"
        "float4 PS() : COLOR { return tex2D(S, K); }" +
        sprite_pass);
    CHECK_HAS(expected, "Caf\xC3\xA9 \xE2\x82\xAC");
    CHECK(expected ==
          build_outputs("// d\xE9j\xE0\r\nfloat2 K < STRING Name = \"Caf\xE9 \x80\"; int Order = 12.0; float Step = "
                        "1E+2; > = {5e-1f, 2.,};\r\n"
                        "Sampler S : REGISTER(S1) = SAMPLER_STATE { MINFILTER /* \xFC */ = LINEAR; maxanisotropy = "
                        "4.0; MipMapLodBias = 1 };\r\n"
                        "float4 PS() : color { return tex2D(S, // \xDF\r\n K); };\r\n"
                        "TECHNIQUE T { Pass P { pixelshader = Compile /**/ PS_3_0 PS(); } };"));
}

TEST_CASE("an effect's strings are escaped in the header") {
    const Sandbox sandbox;
    sandbox.write("a.fx", "float K < string Note = \"old\"; string Note = \"*/ ?\?/ '\\n' \\\\\"; >;" + white_shader +
                              sprite_pass);
    sandbox.build("-t spirv");
    sandbox.write("host.c", "#include <stdio.h>\n#include \"out/include/a.h\"\nint main(void) { puts(a_K_Note); }");
    CHECK(sandbox.run_checked("cc -std=c11 -Wall -Werror host.c -o host && ./host") == "*/ ?\?/ '\\n' \\\n");
}
