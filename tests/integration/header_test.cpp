#include "support/sandbox.h"

using namespace test;

namespace {

// Compiles the program as C11 and C++17 with gcc and clang, runs each, and returns their output, which must be
// identical.
std::string run_with_each_compiler(const Sandbox& sandbox, std::string_view includes, std::string_view body) {
    sandbox.write("main.c",
                  fmt::format("#include <stdio.h>\n{}\nint main(void) {{\n{}\nreturn 0;\n}}\n", includes, body));
    std::string first_output;
    for (const char* compiler :
         {"gcc -std=c11", "clang -std=c11", "g++ -std=c++17 -x c++", "clang++ -std=c++17 -x c++"}) {
        const std::string output = sandbox.run_checked(fmt::format(
            "{} -O2 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -I out/include main.c -lm -o main && ./main",
            compiler));
        if (first_output.empty()) first_output = output;
        CHECK(output == first_output);
    }
    return first_output;
}

}  // namespace

TEST_CASE("structs have the std140 offsets and sizes") {
    const Sandbox sandbox;
    for (const std::string name : {"array-and-mat3-stride", "vec3-then-float", "bool-uniform", "reserved-words"})
        sandbox.copy("tests/cases/" + name, name.substr(0, 4));
    sandbox.build();
    CHECK(run_with_each_compiler(
              sandbox, "#include <arra/in.h>\n#include <vec3/in.h>\n#include <bool/in.h>\n#include <rese/in.h>",
              R"(
#define AT(type, member) printf("%d ", (int)offsetof(type, member));
#define SIZE(type) printf("%d; ", (int)sizeof(type));
AT(arra_in_Shadow, splits) AT(arra_in_Shadow, splits[1]) AT(arra_in_Shadow, taps) AT(arra_in_Shadow, basis) AT(arra_in_Shadow, basis[1])
AT(arra_in_Shadow, spin) AT(arra_in_Shadow, bias) SIZE(arra_in_Shadow)
AT(vec3_in_Lamp, range) AT(vec3_in_Lamp, color) SIZE(vec3_in_Lamp)
AT(vec3_in_Lamps, exposure) AT(vec3_in_Lamps, ambient) AT(vec3_in_Lamps, fog) SIZE(vec3_in_Lamps)
SIZE(((bool_in_Flags*)0)->lit) AT(rese_in_Lamp, register_) AT(rese_in_Lamp, operator_))") ==
          "0 16 48 80 96 128 160 176; 12 16 32; 64 80 92 96; 4; 48 64 ");
}

TEST_CASE("a static assertion fails if the compiler's struct layout differs") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/vec3-then-float");
    sandbox.build();
    const CommandResult result = sandbox.run("gcc -std=c11 -fsyntax-only -Dfloat=short -x c out/include/in.h");
    CHECK(result.exit_code != 0);
    CHECK_HAS(result.standard_error, "static assertion failed: \"offsetof(in_Lamp, range) == 12\"");
}

TEST_CASE("storage blocks, wide scalars and runtime arrays have the std430 layout") {
    const Sandbox sandbox;
    sandbox.write("a.comp", R"(#version 450
struct Particle { vec3 position; float age; vec2 spin; };
struct Small { float a; };
layout(std430) buffer Particles { double total; Small first; Small second; layout(row_major) mat2x3 m; Particle all[]; };
layout(std430) buffer Bare { uint counts[]; };
void main() {})");
    sandbox.build("-t spirv");
    CHECK(run_with_each_compiler(
              sandbox, "#include <a.h>",
              R"(printf("%d %d %d %d %d %d", (int)offsetof(a_Particles, second), (int)sizeof(((a_Particles*)0)->m),
        a_Particles_all_offset, a_Particles_all_stride, (int)sizeof(a_Particle), a_Bare_counts_stride);)") ==
          "12 24 48 32 32 4");
}

TEST_CASE("headers with different light counts and special characters compile in one translation unit") {
    const Sandbox sandbox;
    sandbox.write("few.material.json", R"({"effect": "lit", "defines": {"MAX_LIGHT_COUNT": 2}})");
    sandbox.write("many.material.json", R"({"effect": "lit"})");
    sandbox.write("3d/свет.material.json", R"({"effect": "light_cull"})");
    sandbox.write("a*/b?? c.material.json",
                  R"({"effect": "phong", "samplers": {"diffuse_texture": {"texture": "\"*/\n??/.png"}}})");
    CHECK(sandbox.run_lampc("build -o out").exit_code == 0);
    sandbox.run_checked("cat out/include/*.h out/include/*/*.h out/include/*.h > out/include/all");
    CHECK(
        run_with_each_compiler(
            sandbox, "#include <all>",
            R"(printf("%d %d %s", (int)sizeof(few_LightBuffer), (int)sizeof(many_LightBuffer), a__b___c_diffuse_texture_texture);)") ==
        "144 4112 a*/\"*/\n?\?/.png");
}

TEST_CASE("the defaults function stores each value at the shader's offset") {
    const Sandbox sandbox;
    sandbox.write("a.frag", R"(#version 450
struct Fog { float near; bool on; };
uniform B { layout(row_major) mat2x3 m; float list[2]; Fog fogs[2]; uint big; };
void main() {})");
    sandbox.write("m.material.json",
                  R"({"fragment": "a.frag", "constants": {"m": [1, 2, 3, 4, 5, 6], "list": [0.1, 1e-20],
        "fogs": [{}, {"near": -7, "on": true}], "big": 4294967295}})");
    sandbox.build();
    CHECK(run_with_each_compiler(sandbox, "#include <m.h>", R"(m_B b = m_B_defaults();
        printf("%g %g %g %g %g %g %g %u %u", b.m[0][0], b.m[0][1], b.m[2][0], b.list[0][0], b.list[1][0], b.fogs[0].near_, b.fogs[1].near_, b.fogs[1].on, b.big);)") ==
          "1 4 3 0.1 1e-20 0 -7 1 4294967295");
}

TEST_CASE("variants have a type for each layout, and a lookup by value") {
    const Sandbox sandbox;
    sandbox.write(
        "a.frag",
        "#version 330\nuniform Bones { vec4 bones[COUNT]; };\nuniform Frame { vec4 shift; };\nvoid main() {}");
    sandbox.write("m.material.json",
                  R"({"fragment": "a.frag", "variants": {"COUNT": [2, 8], "MODE": ["LOW", "HIGH"]}})");
    sandbox.build();
    CHECK(run_with_each_compiler(sandbox, "#include <m.h>", R"(const int v = m_variant(8, "LOW");
        printf("%d %d %d %d %s %u %d", (int)sizeof(m_Bones_COUNT_2), (int)sizeof(m_Bones_COUNT_8), (int)sizeof(m_Frame), m_variant_count,
               m_variant_name(v), m_Bones_size_in(v), m_variant(3, "LOW"));)") ==
          "32 128 16 4 COUNT_8-MODE_LOW 128 -1");
}

TEST_CASE("a light packed at run time has the bytes of the scene's .bin, as do the scene's constants") {
    const Sandbox sandbox;
    sandbox.write("lampc.json", R"({"light": {"max_count": 3}})");
    sandbox.write("lit.material.json", R"({"effect": "lit"})");
    sandbox.write(
        "desk.light.json",
        R"({"type": "spot", "color": [1, 0.9, 0.8], "intensity": 2, "range": 10, "inner_cone_angle": 20, "outer_cone_angle": 45})");
    sandbox.write(
        "room.scene.json",
        R"({"objects": [{"id": "a \"desk\"", "position": [1, 2, 3], "rotation": [0.1, 0.7, -0.1, 0.7], "scale": 1.7, "children": [
        {"position": [0.3, 0, -2], "rotation": [0.6, 0, 0, 0.8], "lights": ["desk.light.json", {"type": "ambient", "color": [0.1, 0.2, 0.3], "intensity": 0.7}]}]}]})");
    sandbox.build();
    sandbox.run_checked("lampc header desk.light.json room.scene.json -o out/include/data.h");
    const std::string packed = sandbox.read("out/scenes/room.bin");
    CHECK(run_with_each_compiler(sandbox, "#include <lit.h>\n#include <data.h>", R"(
        const float outer_position[] = {1, 2, 3}, outer_rotation[] = {0.1f, 0.7f, -0.1f, 0.7f}, outer_scale[] = {1.7f, 1.7f, 1.7f};
        const float position[] = {0.3f, 0, -2}, rotation[] = {0.6f, 0, 0, 0.8f}, scale[] = {1, 1, 1};
        const lampc_transform parent = lampc_transform_of(outer_position, outer_rotation, outer_scale);
        const lampc_transform child = lampc_transform_of(position, rotation, scale);
        const lampc_transform world = lampc_transform_combine(&parent, &child);
        lit_LightBuffer runtime_buffer = lit_LightBuffer_defaults(), scene_buffer = runtime_buffer;
        lit_LightBuffer_add(&runtime_buffer, &desk_light, &world);
        lit_LightBuffer_add(&runtime_buffer, &room_scene_lights[1], &world);
        for (int i = 0; i < room_scene_light_count; ++i) lit_LightBuffer_add(&scene_buffer, &room_scene_lights[i], &room_scene_transforms[i]);
        fwrite(&runtime_buffer, sizeof runtime_buffer, 1, stdout);
        fwrite(&scene_buffer, sizeof scene_buffer, 1, stdout);
        fwrite(room_scene_buffer, sizeof room_scene_buffer, 1, stdout);)") == packed + packed + packed);
}

TEST_CASE("header prints the same text as build, and does not overwrite a file that it did not generate") {
    const Sandbox sandbox;
    sandbox.write("m.material.json", R"({"effect": "ambient"})");
    sandbox.build();
    CHECK(sandbox.run_checked("lampc header m.material.json --lang c") == sandbox.read("out/include/m.h"));
    sandbox.write("user.h", "int user_code;");
    for (const std::string path : {"user.h", "m.material.json"}) {
        const std::string original_text = sandbox.read(path);
        CHECK(sandbox.run_lampc("header m.material.json -o " + path).exit_code == 2);
        CHECK(sandbox.read(path) == original_text);
    }
}

TEST_CASE("reflect shows offsets, sizes and padding") {
    const Sandbox sandbox;
    sandbox.copy("tests/cases/array-and-mat3-stride");
    CHECK(sandbox.run_checked("lampc reflect in.frag") ==
          "in\n"
          "  Shadow: a uniform block of 176 bytes, 92 of them padding; set 0, binding 0\n"
          "    offset  size  padding  type      name\n"
          "         0    48       36  float[3]  splits  stride 16\n"
          "        48    32       16  vec2[2]   taps    stride 16\n"
          "        80    48       12  mat3      basis\n"
          "       128    32       16  mat2      spin\n"
          "       160     4       12  float     bias\n");
}
