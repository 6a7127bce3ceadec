#include <algorithm>
#include <map>
#include <numbers>
#include <random>
#include <sstream>

#include <nlohmann/json.hpp>

#include "support/sandbox.h"

// cache_test.cpp has another property test: a cached build equals a clean one after random edits.

using namespace test;

namespace {

constexpr int light_count = 300;

// Returns values on both sides of each clamp bound, in decimal or scientific notation.
std::string generate_number(std::mt19937& random) {
    constexpr double boundary_values[] = {0, -0.0, 180, 180.00001, 179.99999, -1e-30, 1e-30, 3e38, -3e38, 360, 45};
    const double value = random() % 3 == 0 ? boundary_values[random() % std::size(boundary_values)]
                                           : static_cast<int>(random() % 40'000) / 100.0 - 100;
    return random() % 2 == 0 ? fmt::format("{}", value) : fmt::format("{:.9E}", value);
}

struct SpotLight {
    std::string intensity, range, inner, outer;

    std::string to_json() const {
        return fmt::format(
            "{{\"type\": \"spot\", \"color\": [1, 1, 1], // é\r\n\"intensity\": {}, \"range\":{}, "
            "\"inner_cone_angle\": {},\n\t\"outer_cone_angle\": {}}}",
            intensity, range, inner, outer);
    }

    std::string to_defold() const {
        std::string text =
            R"(data { struct { fields { key: "color" value { list { values [{ number: 1 }, { number: 1 }, { number: 1 }] } } })";
        for (const auto& [key, number] : {std::pair("intensity", intensity),
                                          {"range", range},
                                          {"inner_cone_angle", inner},
                                          {"outer_cone_angle", outer}})
            text += fmt::format("\nfields {{ key: \"{}\" value {{ number: {} }} }}", key, number);
        return text + "} }";
    }
};

// Returns the lights, keyed by output path.
std::map<std::string, SpotLight> write_random_lights(const Sandbox& sandbox, unsigned seed) {
    std::mt19937 random(seed);
    sandbox.write("in/lampc.json", R"({"warnings": {"dark-light": "off", "cone-radians": "off"}})");
    std::map<std::string, SpotLight> lights;
    for (int i = 0; i < light_count; ++i) {
        const SpotLight spot{generate_number(random), generate_number(random), generate_number(random),
                             generate_number(random)};
        const bool is_json = i % 2 == 0;
        sandbox.write(fmt::format("in/{}.{}", i, is_json ? "light.json" : "spot_light"),
                      is_json ? spot.to_json() : spot.to_defold());
        lights[fmt::format("lights/{}{}.json", i, is_json ? "" : ".spot_light")] = spot;
    }
    return lights;
}

// Generates shaders that declare random blocks.
class BlockGenerator {
public:
    explicit BlockGenerator(unsigned seed) : random_(seed) {}

    std::string generate_shader(int block_count) {
        std::string text = "#version 450\n";
        for (; struct_count_ < 4; ++struct_count_)
            text += fmt::format("struct S{} {{ {} }};\n", struct_count_, generate_members());
        std::string uses;
        for (int i = 0; i < block_count; ++i) {
            constexpr const char* kinds[] = {"std140) uniform", "std140) buffer", "std430) buffer"};
            const char* kind = kinds[random_() % 3];
            const char* order = random_() % 4 == 0 ? "row_major" : "column_major";
            text += fmt::format("layout(binding = {0}, {1}, {2} B{0} {{ {3}float last; }} b{0};\n", i, order, kind,
                                generate_members());
            uses += fmt::format("sum += b{}.last; ", i);
        }
        return text + "layout(location = 0) out float sum;\nvoid main() { sum = 0.0; " + uses + "}\n";
    }

private:
    std::string generate_members() {
        constexpr const char* types[] = {"float", "int",  "uint",  "bool",   "double", "vec2",
                                         "vec3",  "vec4", "ivec3", "bvec2",  "dvec2",  "dvec3",
                                         "mat2",  "mat3", "mat4",  "mat2x3", "mat4x2", "dmat3"};
        std::string text;
        for (unsigned i = 0, count = 1 + random_() % 6; i < count; ++i) {
            const bool is_struct = struct_count_ > 0 && random_() % 5 == 0;
            text += is_struct ? fmt::format("S{}", random_() % struct_count_) : types[random_() % std::size(types)];
            text += fmt::format(" m{}", i);
            for (int depth = 0; depth < 2 && random_() % 4 == 0; ++depth)
                text += fmt::format("[{}]", 1 + random_() % 3);
            text += "; ";
        }
        return text;
    }

    std::mt19937 random_;
    unsigned struct_count_ = 0;
};

// Maps a member's access path, in the syntax common to C and GLSL, to its byte offset in the block.
using Offsets = std::map<std::string, unsigned>;

// Uses the last element of each array, so that strides are checked too.
void add_spirv_cross_offsets(const nlohmann::json& types, const std::string& type, const std::string& path,
                             unsigned base, Offsets& offsets) {
    for (const nlohmann::json& member : types.at(type).at("members")) {
        std::string member_path = path + '.' + member.at("name").get<std::string>();
        unsigned offset = base + member.at("offset").get<unsigned>();
        offsets[member_path] = offset;
        if (member.contains("array")) {
            const unsigned last = member["array"].back().get<unsigned>() - 1;
            member_path += fmt::format("[{}]", last);
            offsets[member_path] = offset += last * member.at("array_stride").get<unsigned>();
            if (member["array"].size() > 1) member_path += "[0]";
        }
        if (types.contains(member.at("type")))
            add_spirv_cross_offsets(types, member["type"], member_path, offset, offsets);
    }
}

Offsets get_spirv_offsets(const Sandbox& sandbox, const std::string& module) {
    const auto reflected = nlohmann::json::parse(
        sandbox.run_checked("spirv-cross --reflect --output r.json " + module + " && cat r.json"));
    Offsets offsets;
    for (const char* kind : {"ubos", "ssbos"}) {
        for (const nlohmann::json& block : reflected.value(kind, nlohmann::json::array()))
            add_spirv_cross_offsets(reflected["types"], block.at("type"), block.at("name"), 0, offsets);
    }
    return offsets;
}

void add_reflected_offsets(const nlohmann::json& parent, const std::string& path, unsigned base, Offsets& offsets) {
    for (const nlohmann::json& member : parent.value("members", nlohmann::json::array())) {
        std::string member_path = path + '.' + member.at("name").get<std::string>();
        unsigned offset = base + member.at("offset").get<unsigned>();
        offsets[member_path] = offset;
        if (member.contains("count")) {
            const unsigned last = member["count"].get<unsigned>() - 1;
            member_path += fmt::format("[{}]", last);
            offsets[member_path] = offset += last * member.at("stride").get<unsigned>();
            if (member.contains("inner_dimensions")) member_path += "[0]";
        }
        add_reflected_offsets(member, member_path, offset, offsets);
    }
}

Offsets get_header_offsets(const Sandbox& sandbox, const Offsets& expected) {
    std::string program = "#include <stdio.h>\n#include \"out/include/a.h\"\nint main(void) {\n";
    for (const auto& [path, offset] : expected) {
        const size_t dot = path.find('.');
        program += fmt::format("printf(\"%zu \", offsetof(a_{}, {}));\n", path.substr(0, dot), path.substr(dot + 1));
    }
    sandbox.write("main.c", program + "}\n");
    std::istringstream printed(sandbox.run_checked("cc -std=c11 main.c -o main && ./main"));
    Offsets offsets = expected;
    for (auto& [path, offset] : offsets) REQUIRE((printed >> offset));
    return offsets;
}

}  // namespace

TEST_CASE("random light values are clamped as the manual specifies") {
    const Sandbox sandbox;
    const auto lights = write_random_lights(sandbox, 1);
    REQUIRE(sandbox.run_lampc("build in -o out").exit_code == 0);
    for (const auto& entry : lights) {
        const SpotLight& spot = entry.second;
        INFO(spot.to_json());
        const nlohmann::json light = sandbox.read_json("out/" + entry.first);
        const double outer = std::clamp(std::stod(spot.outer), 0.0, 180.0);
        const double inner = std::clamp(std::stod(spot.inner), 0.0, outer);
        CHECK(light["intensity"].get<float>() == static_cast<float>(std::max(std::stod(spot.intensity), 0.0)));
        CHECK(light["range"].get<float>() == static_cast<float>(std::max(std::stod(spot.range), 0.0)));
        CHECK(light["outer_cone_angle"].get<float>() == static_cast<float>(outer * std::numbers::pi / 180));
        CHECK(light["inner_cone_angle"].get<float>() == static_cast<float>(inner * std::numbers::pi / 180));
    }
}

TEST_CASE("after --fix, check is clean, and clamping again changes neither a source nor an output") {
    const Sandbox sandbox;
    write_random_lights(sandbox, 2);
    CHECK(std::ranges::count(sandbox.run_lampc("build in -o before").get_diagnostic_lines(), '\n') > light_count / 2);
    REQUIRE(sandbox.run_lampc("check in --fix").exit_code == 0);
    sandbox.run_checked("lampc check in --strict && cp -r in once && lampc check in --fix && diff -r in once");
    sandbox.run_checked("lampc build in -o after && diff -r before/lights after/lights");
}

TEST_CASE("random blocks have the same offsets in the header, the reflection, lampc's SPIR-V and glslang's") {
    for (unsigned seed = 1; seed <= 8; ++seed) {
        const Sandbox sandbox;
        const std::string source = BlockGenerator(seed).generate_shader(12);
        INFO(source);
        sandbox.write("a.frag", source);
        sandbox.run_checked(
            fmt::format("lampc build a.frag -o out -t spirv && '{}' -V a.frag -o reference.spv", GLSLANG_PROGRAM));
        const Offsets expected = get_spirv_offsets(sandbox, "reference.spv");
        REQUIRE(expected.size() >= 12);
        CHECK(get_spirv_offsets(sandbox, "out/spirv/a.frag.spv") == expected);
        CHECK(get_header_offsets(sandbox, expected) == expected);
        Offsets reflected;
        const nlohmann::json reflection = sandbox.read_json("out/reflection/a.json");
        for (const nlohmann::json& block : reflection.at("blocks"))
            add_reflected_offsets(block, block.at("name"), 0, reflected);
        CHECK(reflected == expected);
    }
}
