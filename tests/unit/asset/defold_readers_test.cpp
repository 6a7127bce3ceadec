#include <optional>
#include <string>
#include <vector>

#include "asset/defold/readers.h"
#include "asset/defold/text_format.h"
#include "support/asset_fixture.h"

using namespace lampc;
using namespace lampc::defold;
using test::AssetFixture;

namespace {

constexpr const char* point_light = R"(data { struct {
    fields { key: "color" value { list { values { number: 1 } values { number: 1 } values { number: 1 } } } }
    fields { key: "intensity" value { number: 2 } }
    fields { key: "range" value { number: 3 } } } })";

constexpr const char* lamp_object = R"(components { id: "light" component: "/a.point_light" })";

}  // namespace

TEST_CASE_FIXTURE(AssetFixture, "parse_text accepts the syntax of the protobuf text format") {
    const auto text = read_text(add_file("a.go", R"(# comment
        number: 1 number: -0x10; list: [1.5f, 2], text: "a\n" 'b' message < value: ENUMERATOR >)"),
                                diagnostics);
    const std::optional<TextNode> root = parse_text(text.value(), diagnostics);
    REQUIRE(root);
    CHECK(root->find_field("number")->value.number == -16);
    REQUIRE(root->find_fields("list").size() == 2);
    CHECK(root->find_fields("list")[0]->value.number == 1.5);
    CHECK(root->find_field("text")->value.string == "a\nb");
    CHECK(root->find_field("message")->find_field("value")->value.string == "ENUMERATOR");
    CHECK(root->find_field("absent") == nullptr);
}

TEST_CASE_FIXTURE(AssetFixture, "a value in embedded text has its location in the outer file") {
    const std::string source = R"(data: "id: \"a\"\n" "range: 42")";
    const MappedText outer = read_text(add_file("a.go", source), diagnostics).value();
    const TextNode root = parse_text(outer, diagnostics).value();
    const MappedText inner = extract_embedded_text(outer, *root.find_field("data"));
    CHECK(inner.characters == "id: \"a\"\nrange: 42");
    const SourceLocation location = parse_text(inner, diagnostics).value().find_field("range")->value.location;
    CHECK(location.offset == source.find("42"));
    CHECK(location.length == 2);
}

TEST_CASE_FIXTURE(AssetFixture, "parse_text reports a syntax error at its token") {
    CHECK_FALSE(parse_text(read_text(add_file("a.go", "id: \"a\"\n\tscale: }"), diagnostics).value(), diagnostics));
    CHECK(format_diagnostics() == "a.go:2:9: error: expected a value for 'scale' [defold-syntax]\n");
}

TEST_CASE_FIXTURE(AssetFixture, "game.project sets the light count, the exclusions and the project rules") {
    memory.write_file(".defignore", "old\n");
    read_game_project(add_file("game.project", "[project]\ndependencies#0 = a.zip\n[light]\n  max_count = 5\n"),
                      get_reader(), project, diagnostics);
    CHECK(project.max_light_count == 5);
    CHECK(project.has_dependencies);
    CHECK(project.exclude == std::vector<std::string>{"/build", "/builtins", "/old"});
    CHECK(project.discovers_ambiguous_extensions);
    CHECK(project.allows_renamed_light_members);
    CHECK(format_diagnostics().empty());
}

TEST_CASE_FIXTURE(AssetFixture, "a Defold material is read into the common model, with the material rules") {
    const Material material = defold::read_material_file(add_file("a.material", R"(
        name: "a" vertex_program: "/a.vp" fragment_program: "/a.fp"
        vertex_constants { name: "mvp" type: CONSTANT_TYPE_WORLDVIEWPROJ value { x: 9 } }
        fragment_constants { name: "tint" type: CONSTANT_TYPE_USER value { y: 0.5 } }
        samplers { name: "albedo" wrap_v: WRAP_MODE_CLAMP_TO_EDGE filter_mag: FILTER_MODE_MAG_NEAREST })"),
                                                         project.root, diagnostics);
    CHECK(material.stages.at(1).path == "/project/a.fp");
    CHECK(material.constants.at(0).role == UniformRole::WorldViewProjection);
    CHECK(material.constants.at(0).elements.empty());
    CHECK(material.constants.at(1).stage == Stage::Fragment);
    CHECK(material.constants.at(1).elements.at(1).number == 0.5);
    CHECK(material.samplers.at(0).wrap_u == Wrap::Repeat);
    CHECK(material.samplers.at(0).wrap_v == Wrap::ClampToEdge);
    CHECK(material.samplers.at(0).filter_mag == Filter::Nearest);
    CHECK(material.requires_webgl1_loops);
    CHECK(material.allows_unknown_builtin_names);
    CHECK(material.allows_storage_image_samplers);
    CHECK(material.allows_external_textures);
    CHECK(format_diagnostics().empty());
}

TEST_CASE_FIXTURE(AssetFixture, "each instance of a nested collection has its own id prefix and position") {
    memory.write_file("a.point_light", point_light);
    memory.write_file("lamp.go", lamp_object);
    memory.write_file("room.collection", R"(instances { id: "lamp" prototype: "/lamp.go" position { x: 1 } })");
    const Scene scene = read_collection_file(add_file("main.collection", R"(
        collection_instances { id: "first" collection: "/room.collection" }
        collection_instances { id: "second" collection: "/room.collection" position { x: 10 } scale: 3 })"),
                                             project, get_reader(), diagnostics);
    REQUIRE(scene.lights.size() == 2);
    CHECK(scene.lights[0].object_id == "first/lamp");
    CHECK(scene.lights[0].world.columns[3][0] == 1);
    CHECK(scene.lights[1].object_id == "second/lamp");
    CHECK(scene.lights[1].world.columns[3][0] == 13);
    CHECK(format_diagnostics().empty());
}

TEST_CASE_FIXTURE(AssetFixture, "a missing prototype is an error unless a library dependency can supply it") {
    const SourceFile& file = add_file("main.collection", R"(instances { id: "a" prototype: "/missing.go" })");
    project.has_dependencies = true;
    read_collection_file(file, project, get_reader(), diagnostics);
    CHECK(format_diagnostics().empty());

    project.has_dependencies = false;
    read_collection_file(file, project, get_reader(), diagnostics);
    CHECK(format_diagnostics() == "main.collection:1:32: error: cannot find '/missing.go' [file-not-found]\n");
}
