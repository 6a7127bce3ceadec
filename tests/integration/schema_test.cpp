// A file is valid against its schema if and only if lampc reports no diagnostic for it. The tests exclude rules that a
// schema cannot express, such as the order of the cone angles and case-insensitive keys.

#include <sstream>

#include <nlohmann/json.hpp>

#include "asset/builtin_effects.h"
#include "asset/target.h"
#include "support/sandbox.h"

using namespace test;
using nlohmann::json;

namespace {

// Returns `sample`, and copies in which one value is removed or replaced or one object has an unknown key.
std::vector<json> generate_mutations(const json& sample, const std::vector<json>& replacements) {
    std::vector<json> mutations = {sample};
    const std::function<void(const json::json_pointer&)> mutate_value = [&](const json::json_pointer& pointer) {
        const json& value = sample.at(pointer);
        if (value.is_object()) mutations.emplace_back(sample)[pointer]["9 unknown"] = nullptr;
        for (const auto& item : value.items()) {
            if (!value.is_structured()) break;
            const json::json_pointer child = pointer / item.key();
            mutations.push_back(sample.patch(json::array({{{"op", "remove"}, {"path", child.to_string()}}})));
            for (const json& replacement : replacements) mutations.emplace_back(sample)[child] = replacement;
            mutate_value(child);
        }
    };
    mutate_value(json::json_pointer());
    return mutations;
}

// Returns false for a diagnostic that depends on other files or on arithmetic.
bool is_structural(const std::string& line) {
    for (const char* code : {"[file-not-found]", "[quaternion-length]", "[cone-radians]", "[light-direction]",
                             "[missing-texture]", "[no-targets]"}) {
        if (has_substring(line, code)) return false;
    }
    return true;
}

void check_schema_agreement(const std::string& kind, const std::string& file_name, const std::vector<json>& documents,
                            const std::string& options = "") {
    const Sandbox sandbox;
    std::string instances;
    for (size_t i = 0; i < documents.size(); ++i) {
        sandbox.write(fmt::format("{}/{}", i, file_name), documents[i].dump());
        sandbox.write(fmt::format("{}/b.light.json", i), R"({"type": "ambient", "color": [1, 1, 1], "intensity": 1})");
        instances += fmt::format(" -i {}/{}", i, file_name);
    }
    const std::string validator_output =
        sandbox
            .run(fmt::format("'{0}' -o pretty --base-uri 'file://{1}/schemas/'{2} '{1}/schemas/{3}.schema.json' 2>&1",
                             JSONSCHEMA_PROGRAM, LAMPC_SOURCE_DIR, instances, kind))
            .standard_output;
    std::vector<std::string> diagnostics(documents.size());
    std::istringstream lines(sandbox.run_lampc("check " + options).get_diagnostic_lines());
    for (std::string line; std::getline(lines, line);) {
        if (is_structural(line)) diagnostics.at(std::stoul(line)) += line;
    }
    size_t valid_count = 0;
    for (size_t i = 0; i < documents.size(); ++i) {
        const bool is_valid = has_substring(validator_output, fmt::format("[SUCCESS]===({}/{})", i, file_name));
        const bool is_invalid =
            has_substring(validator_output, fmt::format("[ValidationError]===({}/{})", i, file_name));
        INFO(documents[i].dump(), "\n", diagnostics[i]);
        REQUIRE_MESSAGE(is_valid != is_invalid, validator_output.substr(0, 2000));
        CHECK(is_valid == diagnostics[i].empty());
        valid_count += is_valid ? 1 : 0;
    }
    CHECK(valid_count > 0);
    CHECK(valid_count < documents.size());
}

const json spot_light =
    json::parse(R"({"$schema": "s", "name": "n", "description": "d", "type": "spot", "color": [1, 1, 1], "intensity": 1,
                                  "range": 1, "inner_cone_angle": 0, "outer_cone_angle": 180})");
const std::vector<json> invalid_values = {nullptr, true, "text", -1, 0.5, 1e39, json::array(), json::object()};

}  // namespace

TEST_CASE("the light schema agrees with the reader") {
    std::vector<json> documents = generate_mutations(spot_light, invalid_values);
    documents.emplace_back(spot_light)["outer_cone_angle"] = 181;
    for (const char* type : {"ambient", "directional", "point", "spot"}) {
        json light = spot_light;
        light["type"] = type;
        for (const char* key : {"outer_cone_angle", "inner_cone_angle", "range"}) {
            documents.push_back(light);
            light.erase(key);
        }
        documents.push_back(light);
    }
    check_schema_agreement("light", "a.light.json", documents);
}

TEST_CASE("the scene schema agrees with the reader") {
    const json scene = json::parse(
        R"({"name": "n", "objects": [{"id": "a", "position": [1, 2, 3], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1],
        "lights": ["b.light.json", {"type": "ambient", "color": [1, 1, 1], "intensity": 1}], "children": [{"euler": [0, 0, 0], "scale": 2}]}]})");
    std::vector<json> documents = generate_mutations(scene, invalid_values);
    documents.emplace_back(scene)["objects"][0]["euler"] = {0, 0, 0};
    documents.emplace_back(scene)["objects"][0]["rotation"] = {0, 0, 0, 0};
    check_schema_agreement("scene", "a.scene.json", documents);
}

TEST_CASE("the project schema agrees with the reader") {
    const json project = json::parse(
        R"({"name": "n", "light": {"max_count": 8}, "targets": ["spirv"], "include_dirs": ["x"], "defines": {"A": 1},
        "clip_space": {"depth": "0..1", "y": "up"}, "bindings": {"A": 1, "B": {"set": 1, "binding": 2, "slot": 3}}, "exclude": ["x"]})");
    std::vector<json> documents = generate_mutations(
        project, {nullptr, true, "text", "a\nb", -1, 0.5, 32, 65535, 65536, json::array(), json::object()});
    documents.emplace_back(project)["defines"] = {{"GL_X", 1}};
    for (const lampc::LanguageInfo& language : lampc::get_languages()) {
        documents.emplace_back(project)["targets"] = {language.name};
        for (const uint32_t version : language.versions)
            documents.emplace_back(project)["targets"] = {lampc::Target{language.language, version}.get_name()};
        documents.emplace_back(project)["targets"] = {std::string(language.name) + "99"};
    }
    check_schema_agreement("project", "lampc.json", documents);
}

TEST_CASE("the material schema agrees with the reader") {
    // The shaders are missing, so only the structure of constants and samplers is validated.
    const json material = json::parse(
        R"({"name": "n", "vertex": "v", "tess_control": "c", "tess_evaluation": "e", "geometry": "g", "fragment": "f",
        "defines": {"A": "x"}, "variants": {"B": [0, "y"]}, "constants": {"a": 1, "b": [true], "c": {"d": 2}}, "targets": ["glsl"],
        "samplers": {"s": {"texture": "t", "wrap_u": "repeat", "wrap_v": "clamp_to_edge", "wrap_w": "mirrored_repeat",
                           "filter_min": "linear_mipmap_linear", "filter_mag": "nearest", "max_anisotropy": 16}}})");
    std::vector<json> documents = generate_mutations(material, invalid_values);
    documents.emplace_back(material)["compute"] = "c";
    documents.emplace_back(material)["effect"] = "lit";
    documents.emplace_back(material)["variants"]["B"] = {1, 1};
    documents.emplace_back(material)["samplers"]["s"]["filter_mag"] = "linear_mipmap_linear";
    documents.insert(documents.end(), {json::object(), {{"compute", "c"}}, {{"geometry", "g"}}, {{"effect", "toon"}}});
    for (const std::string_view effect : lampc::list_builtin_effect_names()) documents.push_back({{"effect", effect}});
    check_schema_agreement("material", "a.material.json", documents, "-t spirv");
}
