#include <nlohmann/json.hpp>

#include "support/sandbox.h"

using namespace test;

namespace {

constexpr std::string_view sprite_vertex_path = "/builtins/materials/sprite.vp";

constexpr std::string_view legacy_fragment = R"(// Tints a texture. The word texture2D in a comment stays.
varying mediump vec2 var_texcoord0;
uniform lowp sampler2D texture;
uniform lowp vec4 tint, taps[2];
vec4 my_texture2D(sampler2D in_out) { return texture2D(in_out, var_texcoord0); }
void main() { gl_FragColor = my_texture2D(texture) * tint + taps[1]; }
)";

struct DefoldSandbox : Sandbox {
    DefoldSandbox(std::string_view vertex, std::string_view fragment, std::string_view extra_fields = "") {
        write("game.project", "[project]\ntitle = A game\n[light]\nmax_count = 8\n");
        write("main/a.fp", fragment);
        write("main/a.material",
              fmt::format("name: \"a\"\nvertex_program: \"{}\"\nfragment_program: \"/main/a.fp\"\n{}", vertex,
                          extra_fields));
    }
};

std::string check_fields(std::string_view fields) {
    return DefoldSandbox(sprite_vertex_path, legacy_fragment, fields).check();
}

std::string check_light_buffer(std::string_view members, int count) {
    return DefoldSandbox(sprite_vertex_path,
                         fmt::format("#version 140\nstruct Light {{ {} }};\n"
                                     "uniform LightBuffer {{ vec4 light_info; Light lights[{}]; }};\n"
                                     "out vec4 c; void main() {{ c = lights[0].color; }}",
                                     members, count))
        .check();
}

}  // namespace

TEST_CASE("a legacy fragment stage pairs with a built-in vertex stage on every target") {
    const DefoldSandbox sandbox(sprite_vertex_path, legacy_fragment, R"(
        vertex_constants { name: "view_proj" type: CONSTANT_TYPE_VIEWPROJ }
        fragment_constants { name: "tint" type: CONSTANT_TYPE_USER value { x: 1 w: 0.5 } }
        samplers { name: "texture" wrap_u: WRAP_MODE_REPEAT filter_min: FILTER_MODE_MIN_NEAREST })");
    sandbox.build(std::string(all_targets));
    const nlohmann::json reflection = sandbox.read_json("out/reflection/main/a.json");
    CHECK(find_by_name(find_by_name(reflection["blocks"], "Uniforms")["members"], "tint")["default"] ==
          nlohmann::json{1, 0, 0, 0.5});
    CHECK(find_by_name(reflection["textures"], "texture")["default"]["filter_min"] == "nearest");
}

TEST_CASE("a legacy vertex stage pairs with a modern one, which may declare an input that it never reads") {
    const std::string fragment =
        "#version 140\nin vec2 uv; in vec4 absent; out vec4 c;\nuniform fs { uniform vec4 tint; };\n";
    const DefoldSandbox sandbox("/main/a.vp", fragment + "void main() { c = tint * uv.x; }");
    sandbox.write(
        "main/a.vp",
        "attribute highp vec4 position; varying vec2 uv;\nvoid main() { uv = position.xy; gl_Position = position; }");
    sandbox.build(std::string(all_targets));
    sandbox.write("main/a.fp", fragment + "void main() { c = absent; }");
    CHECK_HAS(sandbox.check(), "main/a.fp:2:21: error:");
}

TEST_CASE("an error in a legacy shader has the user's line and column, in a JSON material too") {
    const Sandbox sandbox;
    sandbox.write("a.frag", "/* two\nlines */\nvarying vec2 uv;\nvoid main() { gl_FragData[1] = vec4(uv, 0, oops); }");
    sandbox.write("m.material.json", R"({"fragment": "a.frag"})");
    CHECK_HAS(sandbox.check(), "a.frag:4:44: error:");
}

TEST_CASE("constants and samplers that match nothing, or have the wrong type, are reported") {
    CHECK_HAS(check_fields(R"(fragment_constants { name: "tnit" type: CONSTANT_TYPE_USER })"), "did you mean 'tint'");
    CHECK_HAS(check_fields(R"(fragment_constants { name: "tint" type: CONSTANT_TYPE_WORLD })"), "main/a.material:4:");
    CHECK_HAS(check_fields(R"(samplers { name: "albedo" })"), "main/a.material:4:18: warning:");
}

TEST_CASE("unknown fields, unknown constant types and unused uniforms produce no diagnostic") {
    CHECK(check_fields("").empty());
    CHECK(
        check_fields(R"(tags: "tile" brand_new { a: 1 } fragment_constants { name: "tint" type: CONSTANT_TYPE_NOVEL })")
            .empty());
    CHECK(DefoldSandbox(sprite_vertex_path, "uniform vec4 unused;\nvoid main() { gl_FragColor = vec4(1); }",
                        R"(fragment_constants { name: "unused" type: CONSTANT_TYPE_USER })")
              .check()
              .empty());
}

TEST_CASE("a LightBuffer that the engine would not bind, or would misread, is an error") {
    const char* expected_members = "vec4 position, color, direction_range, params;";
    CHECK(check_light_buffer(expected_members, 8).empty());
    CHECK(check_light_buffer("vec4 origin, color, axis, extra;", 8).empty());
    CHECK_HAS(check_light_buffer(expected_members, 9), "error:");
    CHECK_HAS(check_light_buffer("vec4 position, color, direction_range;", 8), "error:");
    CHECK_HAS(check_light_buffer("vec4 color, position, direction_range, params;", 8), "error:");
}

TEST_CASE("with essl100, a loop that WebGL 1 rejects unmodified is a warning") {
    const auto check_loop = [](std::string_view loop, const char* options) {
        return DefoldSandbox(sprite_vertex_path,
                             fmt::format("uniform vec4 n; const int limit = 4;\nvoid main() {{ float s = "
                                         "0.0;\n{}\ngl_FragColor = vec4(s); }}",
                                         loop))
            .check(options);
    };
    for (const char* loop :
         {"for (int i = 0; i < int(n.x); i++) s += n.y;", "while (s < n.x) s += n.y;", "do s += n.y; while (s < 4.0);",
          "for (float f = n.x; f < 4.0; f += 1.0) s += f;", "for (int i = 0; i < 9; ++i) { s += n.y; ++i; }"}) {
        const std::string diagnostics = check_loop(loop, "-t essl100");
        CHECK_MESSAGE((diagnostics.starts_with("main/a.fp:3:") && diagnostics.ends_with("[webgl-loop]\n")),
                      diagnostics);
        CHECK(check_loop(loop, "-t essl").empty());
    }
    for (const char* loop : {"for (int i = limit; i >= -limit; i -= 2) { if (s > n.x) break; s += n.y; }",
                             "for (float f = 0.0; f < 1.0; f += 0.25) s += f;"})
        CHECK(check_loop(loop, "-t essl100").empty());
}

TEST_CASE("a legacy shader may declare names that later GLSL versions reserve") {
    CHECK(DefoldSandbox(sprite_vertex_path,
                        "uniform vec4 n; float round(float x) { return floor(x + 0.5); }\n"
                        "void main() { float a = 1.0, layout = 2.0; gl_FragColor = vec4(round(n.x) * a * layout); }")
              .check()
              .empty());
}

TEST_CASE("with a built-in stage, an unknown constant is reported only if it is a likely misspelling") {
    CHECK_HAS(check_fields(R"(vertex_constants { name: "veiw_proj" type: CONSTANT_TYPE_VIEWPROJ })"),
              "did you mean 'view_proj'");
    CHECK(check_fields(R"(vertex_constants { name: "world" type: CONSTANT_TYPE_WORLD })").empty());
    CHECK_HAS(check_fields(R"(fragment_constants { name: "tint" type: CONSTANT_TYPE_USR })"),
              "did you mean 'CONSTANT_TYPE_USER'");
}

TEST_CASE("each built-in vertex stage builds with its fragment stage") {
    const Sandbox sandbox;
    sandbox.write("game.project", "");
    for (const char* name :
         {"materials/sprite", "materials/tile_map", "materials/gui", "materials/particlefx", "materials/model",
          "materials/model_lit", "fonts/font", "fonts/font-df", "fonts/font-fnt"}) {
        sandbox.write(
            fmt::format("{}.material", name),
            fmt::format(R"(name: "a" vertex_program: "/builtins/{0}.vp" fragment_program: "/builtins/{0}.fp")", name));
    }
    sandbox.build(std::string(all_targets));
    CHECK(sandbox.exists("out/msl/fonts/font-df.frag.metal"));
}

TEST_CASE("--builtins replaces the embedded built-in files") {
    const DefoldSandbox sandbox(sprite_vertex_path, legacy_fragment);
    sandbox.write(".real/materials/sprite.vp",
                  "attribute vec4 engine_position; varying vec2 var_texcoord0;\n"
                  "void main() { var_texcoord0 = engine_position.xy; gl_Position = engine_position; }");
    CHECK_HAS(sandbox.run_checked("lampc reflect --builtins .real"), "engine_position");
    CHECK_LACKS(sandbox.run_checked("lampc reflect"), "engine_position");
}

TEST_CASE("a library file is found through -I, and a missing one suggests a library dependency") {
    const DefoldSandbox sandbox(sprite_vertex_path,
                                "#include \"/fog/fog.glsl\"\nvoid main() { gl_FragColor = fog(); }");
    sandbox.write("game.project", "[project]\ndependencies#0 = fog.zip\n");
    sandbox.write(".libs/fog/fog.glsl", "vec4 fog() { return vec4(0.5); }");
    CHECK_HAS(sandbox.run_lampc("check").standard_error, "library dependency");
    CHECK(sandbox.check("-I .libs").empty());
}

TEST_CASE("a .compute file is a program") {
    const Sandbox sandbox;
    sandbox.write("game.project", "");
    sandbox.write("fill.cp",
                  "#version 430\nlayout(local_size_x = 1) in; layout(rgba32f) uniform image2D canvas;\n"
                  "uniform fs { vec4 color; };\nvoid main() { imageStore(canvas, ivec2(0), color); }");
    sandbox.write("fill.compute",
                  R"(compute_program: "/fill.cp" constants { name: "color" type: CONSTANT_TYPE_USER value { y: 1 } })");
    sandbox.build();
    CHECK(sandbox.read_json("out/reflection/fill.json")["blocks"][0]["members"][0]["default"] ==
          nlohmann::json{0, 1, 0, 0});
}

TEST_CASE("the example project builds with no warning") {
    const Sandbox sandbox;
    sandbox.copy("examples/defold");
    sandbox.build(std::string(all_targets));
    CHECK_HAS(sandbox.list_files("out/scenes"), ".bin");
}
