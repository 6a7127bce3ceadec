#include "integration/fx_checks.h"

using namespace test;

TEST_CASE("a wrong constructor type and an undeclared name are both reported") {
    const Sandbox sandbox;
    sandbox.write("a.fx",
                  "float3 AmbientLightColor = 0.1;\nfloat3 LightColor = float(0.9, 0.9, 0.9);\n"
                  "float4 PS() : COLOR { return float4(AmbientColor + LightColor, 1); }" +
                      sprite_pass);
    CHECK(sandbox.run_lampc("check").standard_error ==
          "a.fx:2:21: error: too many arguments: float expects 1 value, not 3; did you mean 'float3'? [shader-error]\n"
          "    2 | float3 LightColor = float(0.9, 0.9, 0.9);\n"
          "      |                     ^~~~~\n"
          "a.fx:3:37: error: 'AmbientColor' is not declared; did you mean 'AmbientLightColor'? [shader-error]\n"
          "    3 | float4 PS() : COLOR { return float4(AmbientColor + LightColor, 1); }\n"
          "      |                                     ^~~~~~~~~~~~\n"
          "lampc: 2 errors\n");
}

TEST_CASE("parsing resumes after an error, and skipped code causes no further errors") {
    CHECK(check_effect("float A = ;\nfloat B\nfloat4 PS() : COLOR {\nfloat c = (A + B;\nfor (int i = 0; i < ; ++i) { c "
                       "+= i; }\nreturn c + d; }") ==
          "a.fx:1:11: error: expected a value, not ';' [shader-error]\n"
          "a.fx:2:7: error: expected ';' after 'B' [shader-error]\n"
          "a.fx:4:17: error: expected ')', not ';' [shader-error]\n"
          "a.fx:5:21: error: expected a value, not ';' [shader-error]\n"
          "a.fx:6:12: error: 'd' is not declared [shader-error]\n");
}

TEST_CASE("each error in a function is reported at its location") {
    const std::pair<const char*, const char*> cases[] = {
        {"float4 w = v.xyz;", "2:14: error: cannot convert float3 to float4"},
        {"v.xx = 1;", "2:3: error: 'xx' repeats a component, so it cannot be assigned"},
        {"v.x = v.xy.z;", "2:12: error: float2 has no component 'z'"},
        {"float a[2] = {1, 2, 3};", "2:14: error: float[2] expects 2 values, but the list has 3"},
        {"float a[2]; v = a[2];", "2:19: error: index 2 is out of range for float[2]"},
        {"if (v.xy > 0) v = 0;", "2:10: error: a condition must be a scalar, not bool2; use any() or all()"},
        {"v = v * (float4x4)1;",
         "2:7: error: '*' does not accept the operands float4 and float4x4; the matrix product is mul(a, b)"},
        {"v = saturat(v);", "2:5: error: the function 'saturat' is not declared; did you mean 'saturate'?"},
        {"v = lerp(v, v);", "2:5: error: 'lerp' expects 3 arguments, not 2"},
        {"flaot x;", "2:1: error: the type 'flaot' is not declared; did you mean 'float'?"},
        {"const float c = 1; c = 2;", "2:20: error: 'c' is const, so it cannot be assigned"},
        {"v = PS(v);", "2:5: error: 'PS' is called recursively, which shaders do not allow"},
        {"break;", "2:1: error: 'break' must be in a loop or a switch"},
        {"sampler s; v = tex2D(s, 0);", "2:22: error: this variable has not been assigned a sampler parameter"},
    };
    for (const auto& test_case : cases)
        CHECK(check_shader_body(test_case.first) == fmt::format("a.fx:{} [shader-error]\n", test_case.second));
    CHECK(check_shader_body("float3 a = v; v = mul(a, (float4x4)1);") ==
          "a.fx:2:12: warning: float4 is truncated to float3 [truncation]\n"
          "a.fx:2:26: warning: float4x4 is truncated to float3x4 for 'mul' [truncation]\n");
}

TEST_CASE("errors in stages, states and passes are reported") {
    CHECK(check_effect("float4 PS(float2 uv : TEXCOORD1) : COLOR { return uv.x; }") ==
          "a.fx:1:23: error: 'PS' reads TEXCOORD1, but SpriteBatch's vertex stage writes only COLOR0 and TEXCOORD0 "
          "[varying-missing]\n");
    CHECK_HAS(check_effect("float4 PS() { return 1; }"), "a.fx:1:8: error: 'PS' needs a semantic");
    CHECK(check_effect("sampler S = sampler_state { MinFiltr = Point; MagFilter = Lineer; };\n" + white_shader) ==
          "a.fx:1:29: warning: 'MinFiltr' is not a known sampler state; did you mean 'MinFilter'? "
          "[unknown-state]\n"
          "a.fx:1:59: error: MagFilter expects none, point, linear, anisotropic, pyramidalquad or gaussianquad, not "
          "'Lineer'; did you mean 'linear'? [shader-error]\n");
    CHECK(check_file("a.fx", "technique T { pass P { PixelShader = asm { ps_1_1\nmov r0, c0 }; } }") ==
          "a.fx:1:38: error: 'asm' blocks are not supported; write the shader in HLSL [shader-error]\n");
    CHECK(check_file("a.fx",
                     "float4 VS(float4 p : POSITION) : TEXCOORD { return ddx(p); }\ntechnique T { pass P { "
                     "VertexShader = compile vs_3_0 VS(); } }") ==
          "a.fx:1:8: error: 'VS' is a vertex shader, so it must write POSITION or SV_Position [shader-error]\n"
          "a.fx:1:52: error: a vertex shader cannot use 'ddx' [shader-error]\n");
    CHECK_HAS(check_file("a.fx", white_shader), "a.fx: warning: the effect has no technique");
}

TEST_CASE("an unsupported target feature is reported in the effect, with the pass name") {
    const Sandbox sandbox;
    sandbox.write("a.fx",
                  "sampler V;\nfloat4 Flat() : COLOR { return 1; }\nfloat4 PS() : COLOR {\n    return tex3D(V, 0);\n}\n"
                  "technique U { pass Q { PixelShader = compile ps_3_0 Flat(); } }" +
                      sprite_pass);
    const std::string output = sandbox.run_lampc("check -t essl100").standard_error;
    CHECK_HAS(output, "a.fx:1:9: error: ");
    CHECK_HAS(output, "note: in the pass T.P\n");
}

TEST_CASE("a matrix type that essl100 lacks is reported at the parameter") {
    CHECK(check_effect("float A;\nfloat4x3 B;\nfloat4 PS() : COLOR { return A + B[0].x; }", "-t essl100") ==
          "a.fx:2:10: error: essl100 cannot express a non-square matrix, which needs GLSL ES 300; use the target "
          "essl300 [target-feature]\n");
}

TEST_CASE("each error in a declaration is reported at its location") {
    const std::pair<const char*, const char*> cases[] = {
        {"sampler S { Filter = MIN_MAG_MIP_LINAER; };",
         "22: error: Filter does not accept 'MIN_MAG_MIP_LINAER'; did you mean 'min_mag_mip_linear'?"},
        {"RasterizerState R { CullMode = Bak; };",
         "32: error: CullMode expects none, front or back, not 'Bak'; did you mean 'back'?"},
        {"texture T; sampler S { AddressU = T; };", "35: error: AddressU does not accept texture"},
        {"sampler S : regster(s1);", "13: error: expected 'register' or 'packoffset' before '(', not 'regster'"},
        {"sampler S : register(1);", "22: error: expected a register, such as s0, t0 or c0"},
        {"sampler S[2][2];", "9: error: an array of arrays of textures or samplers is not supported"},
        {"float A < float Step = 1 >;", "24: error: expected ';' after '1'"},
        {"typedef float Row[]; Row Rows[] = {1};", "22: error: only the first length of an array may be omitted"},
        {"struct S { static const float K = 2; };", "35: error: an initializer on a struct member is not supported"},
        {"texture T; static sampler S[1] = {T};", "35: error: cannot convert texture to an element of sampler[1]"},
        {"void F(float x); void F(out float x) { x = 1; }",
         "23: error: 'F' is already declared with different output parameters"},
        {"float F() { return 1; } void G(float x = F()) {}",
         "42: error: a default argument cannot call a user-defined function or assign to a variable"},
        {"float A = 0,5;", "12: error: '0,5' has a decimal comma; write '0.5'"},
        {"float A < float Step = 1,5f; >;", "25: error: '1,5f' has a decimal comma; write '1.5f'"},
        {"sampler S { MipMapLodBias = 0,5; };", "30: error: '0,5' has a decimal comma; write '0.5'"},
        {"float2 A = float2(0,5, 1);",
         "12: error: too many arguments: float2 expects 2 values, not 3; '0,5' has a decimal comma; write '0.5'"},
        {"float2 A = {1, 2,5};",
         "12: error: float2 expects 2 values, but the list has 3; '2,5' has a decimal comma; write '2.5'"},
        {"float2 A = float2(1, 2,);", "23: error: this ',' has nothing after it; remove it, or add a value"},
        {"sampler S { AddressU = Wrap, AddressV = Wrap };", "28: error: a state ends with ';', not ','"},
        {"float A = \"0.5\";", "11: error: cannot convert string to float; remove the quotes"},
        {"sampler S { MaxAnisotropy = \"4\"; };",
         "29: error: MaxAnisotropy does not accept a string; remove the quotes"},
        {"float A = 1e999;", "11: error: 1e999 is out of range for float"},
    };
    for (const auto& test_case : cases)
        CHECK(check_effect(test_case.first + white_shader) ==
              fmt::format("a.fx:1:{} [shader-error]\n", test_case.second));
    CHECK(check_file("a.fx", white_shader + "\ntechnique { pass { PixelShader = compile ps_9_9 PS(); } }") ==
          "a.fx:2:42: error: expected a profile such as ps_3_0 or ps_4_0, not 'ps_9_9' [shader-error]\n");
}

TEST_CASE("errors in textures, statics and varyings are reported in HLSL terms") {
    const std::string_view globals =
        "Texture3D V; Texture2D F; SamplerState S; float4 Sky(TextureCube t) { return t.Sample(S, 1); } "
        "float4 Any(texture t) { return Sky(t); } ";
    CHECK(check_shader_body("v = V.Gather(S, 0);", globals) ==
          "a.fx:2:7: error: Texture3D has no method 'Gather' [shader-error]\n");
    CHECK(check_shader_body("v = F.Sample(S, 0, 8);", globals) ==
          "a.fx:2:20: error: a texel offset must be a constant from -8 to 7 [shader-error]\n");
    CHECK(check_shader_body("v = Any(F);", globals) ==
          "a.fx:1:78: error: 'F' is a Texture2D, but is sampled as Cube here [shader-error]\n");
    CHECK(check_shader_body("static float s = v.x; v *= s;") ==
          "a.fx:2:18: error: a static variable cannot be initialized from the local variable 'v' [shader-error]\n");
    CHECK(check_file("a.fx",
                     "float4 PS(int2 a : TEXCOORD0) : SV_Target { return a.x; }\n"
                     "technique { pass { PixelShader = compile ps_4_0 PS(); } }") ==
          "a.fx:1:20: error: 'PS' reads TEXCOORD0 as int, but SpriteBatch's vertex stage writes it as float "
          "[varying-type]\n");
}

TEST_CASE("valid but probably unintended code produces a warning") {
    CHECK(check_shader_body("v = texCUBE(S, 1);", "sampler2D S; ") ==
          "a.fx:2:13: warning: 'S' is declared as sampler2D, but is sampled as samplerCUBE [shader-warning]\n");
    const std::string_view samplers = "sampler A[2] : register(s0), B : register(s1); ";
    CHECK(check_shader_body("v = tex2D(A[0], 0) + tex2D(B, 0);", samplers) ==
          "a.fx:1:30: warning: 'A' already has the register s1 in all passes, so 'B' is assigned a free register "
          "[shared-register]\n");
    CHECK(check_shader_body("v = tex2D(B, 0);", samplers).empty());
    CHECK(check_shader_body("v.x = 0,5;") ==
          "a.fx:2:8: warning: this ',' is an operator, so the left number is discarded; write a fraction as 0.5, and a "
          "vector as float2(0, 5) [shader-warning]\n");
}
