#include <array>
#include <cstring>
#include <numbers>
#include <string>
#include <vector>

#include "asset/builtin_effects.h"
#include "asset/json/readers.h"
#include "asset/paths.h"
#include "support/asset_fixture.h"

using namespace lampc;
using test::AssetFixture;

namespace {

std::vector<float> to_floats(const std::string& bytes) {
    std::vector<float> floats(bytes.size() / sizeof(float));
    std::memcpy(floats.data(), bytes.data(), bytes.size());
    return floats;
}

}  // namespace

TEST_CASE_FIXTURE(AssetFixture, "parse_json records the source range of every key and value") {
    const auto json =
        parse_json(add_file("a.json", R"({"a\"b": [-1.5e2, true, null], /* c */ "d": "e"})"), diagnostics);
    REQUIRE(json);
    REQUIRE(json->members.size() == 2);
    const JsonMember& first = json->members[0];
    CHECK(first.key.value == "a\"b");
    CHECK(first.key.location.offset == 1);
    CHECK(first.key.location.length == 6);
    CHECK(first.value.get_spelling() == "[-1.5e2, true, null]");
    CHECK(first.value.items.at(0).get_spelling() == "-1.5e2");
    CHECK(first.value.items.at(0).number == -150);
    CHECK(first.value.items.at(1).get_spelling() == "true");
    CHECK(first.value.items.at(2).is(Json::Kind::Null));
    CHECK(json->members[1].value.get_spelling() == "\"e\"");
}

TEST_CASE_FIXTURE(AssetFixture, "parse_json keeps the first of two duplicate keys") {
    const auto json = parse_json(add_file("a.json", R"({"a": 1, "a": 2})"), diagnostics);
    REQUIRE(json);
    REQUIRE(json->members.size() == 1);
    CHECK(json->members[0].value.number == 1);
    CHECK(format_diagnostics() == "a.json:1:10: error: duplicate key 'a' [duplicate-key]\n");
}

TEST_CASE_FIXTURE(AssetFixture, "read_integer accepts both bounds and rejects fractions and values out of range") {
    const auto json = parse_json(add_file("a.json", "[1, 16.0, 0, 17, 1.5]"), diagnostics);
    REQUIRE(json);
    std::vector<uint32_t> values;
    for (const JsonField& item : JsonField(&*json, "values", diagnostics).read_items()) {
        if (const auto value = item.read_integer(1, 16)) values.push_back(*value);
    }
    CHECK(values == std::vector<uint32_t>{1, 16});
    CHECK(diagnostics.get_error_count() == 3);
}

TEST_CASE_FIXTURE(AssetFixture, "a spot light's angles are clamped and converted to radians, with a fix") {
    const auto document = read_light_file(add_file("a.light.json", R"({"type": "spot", "color": [1, 0.5, 0],
        "intensity": 2, "range": 3, "inner_cone_angle": 100, "outer_cone_angle": 90})"),
                                          diagnostics);
    REQUIRE(document);
    CHECK(document->light.color == std::array{1.0F, 0.5F, 0.0F});
    CHECK(document->light.outer_cone_angle == std::numbers::pi_v<float> / 2);
    CHECK(document->light.inner_cone_angle == std::numbers::pi_v<float> / 2);
    REQUIRE(diagnostics.get_entries().size() == 1);
    CHECK(diagnostics.get_entries()[0].code == Code::ConeOrder);
    CHECK(diagnostics.get_entries()[0].fix.value().value == "90");
}

TEST_CASE_FIXTURE(AssetFixture, "a scene composes transforms and packs a point light after the ambient sum") {
    memory.write_file("bulb.light.json", R"({"type": "point", "color": [1, 1, 0], "intensity": 4, "range": 5})");
    const SourceFile& file = add_file("levels/a.scene.json", R"({"objects": [{"position": [10, 0, 0], "scale": 2,
        "lights": [{"type": "ambient", "color": [1, 0.5, 0], "intensity": 0.5}],
        "children": [{"id": "lamp", "position": [1, 2, 3], "lights": ["/bulb.light.json"]}]}]})");
    const Scene scene = read_scene_file(file, project, get_reader(), diagnostics);
    REQUIRE(scene.lights.size() == 2);
    CHECK(scene.lights[1].object_id == "lamp");
    CHECK(to_floats(pack_scene(scene, 2, diagnostics).substr(0, 80)) ==
          std::vector<float>{0.5, 0.25, 0, 1, 12, 4, 6, 1, 1, 1, 0, 1, 0, 0, 0, 10, 1, 4, 0, 0});
    CHECK(format_diagnostics().empty());

    CHECK(pack_scene(scene, 1, diagnostics).size() == 16 + 64);
    CHECK(diagnostics.has_code(Code::TooManyLights));
}

TEST_CASE_FIXTURE(AssetFixture, "a material's stages are in pipeline order, with paths relative to its directory") {
    const Material material = read_material_file(
        add_file("m/a.material.json", R"({"fragment": "..\\a.frag", "vertex": "/shared/a.vert", "geometry": "a.geom",
            "defines": {"A": true, "B": 1.0, "MAX_LIGHT_COUNT": 8.0}})"),
        project.root, diagnostics);
    REQUIRE(material.stages.size() == 3);
    CHECK(material.stages[0].path == "/project/shared/a.vert");
    CHECK(material.stages[1].path == "/project/m/a.geom");
    CHECK(material.stages[2].path == "/project/a.frag");
    CHECK(material.defines.at("A").value == "1");
    CHECK(material.defines.at("B").value == "1.0");
    CHECK(material.defines.at("MAX_LIGHT_COUNT").value == "8");
    CHECK_FALSE(material.requires_webgl1_loops);
    CHECK_FALSE(material.allows_external_textures);
    CHECK(format_diagnostics().empty());
}

TEST_CASE_FIXTURE(AssetFixture, "only an effect file declares programs") {
    const auto read_material = [&](const std::string& name, const std::string& text) {
        return read_material_file(add_file(name + ".material.json", text), project.root, diagnostics);
    };
    CHECK(read_material("effect", R"({"effect": "a.FX"})").declares_programs);
    CHECK_FALSE(read_material("stage", R"({"vertex": "a.fx"})").declares_programs);
    const Material builtin = read_material("builtin", R"({"effect": "lit"})");
    CHECK_FALSE(builtin.declares_programs);
    CHECK(is_builtin(builtin.stages.at(0).path));
    CHECK(format_diagnostics().empty());
}

TEST_CASE_FIXTURE(AssetFixture, "variant axes are sorted by name, and the last axis varies fastest") {
    const Material material = read_material_file(
        add_file("a.material.json", R"({"compute": "a.comp", "variants": {"B": [0, "x+y"], "A": [false, true]}})"),
        project.root, diagnostics);
    std::vector<std::string> names;
    for (const Variant& variant : list_variants(material.axes)) names.push_back(variant.name);
    CHECK(names == std::vector<std::string>{"A_0-B_0", "A_0-B_x_y", "A_1-B_0", "A_1-B_x_y"});
    CHECK(list_variants({}).size() == 1);
}

TEST_CASE_FIXTURE(AssetFixture, "a project file overwrites only the settings that it specifies") {
    read_project_file(add_file("lampc.json", R"({"targets": ["essl100", "wgsl", "WGSL"], "clip_space": {"y": "down"},
        "bindings": {"A": 3, "B": {"set": 1, "binding": 2, "slot": 7}}})"),
                      project, diagnostics);
    CHECK(project.targets == std::vector<Target>{{Language::Essl, 100}, {Language::Wgsl}});
    CHECK(project.clip_space.y == ClipSpace::Y::Down);
    CHECK_FALSE(project.clip_space.depth);
    CHECK(project.bindings.at("A").slot == 3);
    CHECK(project.bindings.at("B").set == 1);
    CHECK(project.bindings.at("B").slot == 7);
    CHECK(project.max_light_count == 64);
    CHECK_FALSE(project.discovers_ambiguous_extensions);
    CHECK(format_diagnostics().empty());
}

TEST_CASE("parse_target inverts Target::get_name, and rejects an unknown version") {
    for (const LanguageInfo& language : get_languages()) {
        CHECK(parse_target(language.name) == Target{language.language});
        for (const uint32_t version : language.versions) {
            const Target target{language.language, version};
            CHECK(parse_target(target.get_name()) == target);
        }
    }
    for (const char* name : {"", "glsl331", "spirv10", "metal"}) CHECK_FALSE(parse_target(name));
}

TEST_CASE("a root-relative path is searched for in the root, the include directories, then the built-in files") {
    const Project project{.root = "/game", .include_dirs = {"/library"}};
    using Paths = std::vector<fs::path>;
    CHECK(list_path_candidates("a.vp", "/game/main/a.material", project) == Paths{"/game/main/a.vp"});
    CHECK(list_path_candidates("/builtins/a.vp", "/game/main/a.material", project) ==
          Paths{"/game/builtins/a.vp", "/library/builtins/a.vp", "<lampc>/defold/builtins/a.vp"});
}
