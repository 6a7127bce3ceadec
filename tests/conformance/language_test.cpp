// Tests layouts, linking and control flow with shaders that render their values as color bands.

#include <flow.h>
#include <glm/glm.hpp>
#include <shared.h>
#include <std140.h>
#include <std430.h>

#include "conformance/job.h"

using namespace test;

namespace as_cpp {
using namespace glm;
using glm::abs, glm::acosh, glm::asinh, glm::atanh, glm::cosh, glm::floor, glm::modf, glm::round, glm::sinh, glm::tanh,
    glm::trunc;
const int count = 3;
const float table[4] = {0.2F, 0.45F, 0.55F, 0.9F};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#include "conformance/assets/flow.glsl"
#pragma GCC diagnostic pop
}  // namespace as_cpp

namespace {

const VertexValues vertices = {glm::vec4(-1.5, -1.5, 0.5, 1), glm::vec4(4, -1.5, 0.5, 1), glm::vec4(-1.5, 4, 0.5, 1)};

std::string render_bands(const std::function<glm::vec4(int band, float height)>& color) {
    return rasterize(vertices, [&](glm::vec2 pixel, glm::vec3 /*weights*/) {
        return color(static_cast<int>(pixel.x) / 4, pixel.y / image_size);
    });
}

// Assigns a distinct value to each scalar, and records the values in the order in which the shader renders them.
class ValueSequence {
public:
    template <typename... Fields>
    void fill_fields(Fields&... fields) {
        (((fields = static_cast<float>(expected_.size() + 1) / 56), expected_.push_back(fields)), ...);
    }
    void expect_value(float value) { expected_.push_back(value); }

    std::string render_expected() {
        expected_.resize(64);
        return render_bands([&](size_t band, float /*height*/) {
            return glm::vec4(expected_[band * 4], expected_[band * 4 + 1], expected_[band * 4 + 2],
                             expected_[band * 4 + 3]);
        });
    }

private:
    std::vector<float> expected_;
};

}  // namespace

TEST_CASE("std140: vec3 with float, mat2, mat3, row-major, bool, scalar arrays and nested structs") {
    std140_Stress u = std140_Stress_defaults();
    ValueSequence values;
    values.fill_fields(u.ambient[0], u.ambient[1], u.ambient[2], u.fog, u.spin[0][0], u.spin[0][1], u.spin[1][0],
                       u.spin[1][1]);
    for (auto& column : u.basis) values.fill_fields(column[0], column[1], column[2]);
    for (int column = 0; column < 3; ++column)
        values.fill_fields(u.rows[0][column], u.rows[1][column], u.rows[2][column]);
    u.on = 1;
    values.expect_value(1);
    values.expect_value(0.25F);
    values.fill_fields(u.splits[0][0], u.splits[1][0], u.splits[2][0], u.bias, u.taps[0][0], u.taps[0][1], u.taps[1][0],
                       u.taps[1][1]);
    for (std140_Cone& cone : u.cones) values.fill_fields(cone.inner, cone.falloff[0], cone.falloff[1]);
    std140_Lamp& lamp = u.lamps[1];
    lamp.kind = 51;
    values.expect_value(0.2F);
    values.fill_fields(lamp.position[0], lamp.position[1], lamp.position[2], lamp.range, lamp.color[0], lamp.color[1],
                       lamp.color[2], lamp.tail.a, lamp.after);
    check_images({.program = "std140", .blocks = {{"Stress", to_bytes(u)}}, .attributes = {{"position", vertices}}},
                 values.render_expected());
}

TEST_CASE("std430, a run-time array, and push constants with an explicit offset") {
    std430_Stress s{};
    std430_Particle particle{};
    std430_Push push = std430_Push_defaults();
    ValueSequence values;
    values.fill_fields(s.weights[0], s.weights[1], s.weights[2], s.taps[0][0], s.taps[0][1], s.taps[1][0],
                       s.taps[1][1]);
    values.fill_fields(s.rotation[0][0], s.rotation[0][1], s.rotation[1][0], s.rotation[1][1]);
    for (int column = 0; column < 2; ++column)
        values.fill_fields(s.rows[0][column], s.rows[1][column], s.rows[2][column]);
    values.fill_fields(particle.position[0], particle.position[1], particle.position[2], particle.age, particle.spin[0],
                       particle.spin[1]);
    values.fill_fields(push.tint[0], push.tint[1], push.tint[2], push.far_[0], push.far_[1]);
    const std::string storage = to_bytes(s) + to_bytes(std430_Particle{}) + to_bytes(particle);
    check_images({.program = "std430",
                  .blocks = {{"Stress", storage}, {"Push", to_bytes(push)}},
                  .attributes = {{"position", vertices}}},
                 values.render_expected(), count_with_wgsl(5));
}

TEST_CASE("stages that each declare a subset of their blocks, uniforms and varyings") {
    shared_Frame frame{};
    shared_Lists lists{};
    shared_Uniforms uniforms{};
    frame.first[0] = 0.1F;
    frame.third[2] = 0.2F;
    lists.list[0][1] = 0.3F;
    lists.list[1][3] = 0.4F;
    uniforms.gain = 0.5F;
    uniforms.fragment_only[1] = 0.6F;
    uniforms.both[0] = 0.25F;
    uniforms.both[1] = 0.7F;
    const Texture gray{16, std::vector<uint8_t>(size_t{16} * 16 * 4, 204)};
    check_images(
        {"shared",
         {{"Frame", to_bytes(frame)}, {"Lists", to_bytes(lists)}, {"Uniforms", to_bytes(uniforms)}},
         {{"color_map", gray}},
         {{"position", vertices}}},
        render_bands([](int band, float /*height*/) {
            return band < 4 ? glm::vec4(0.1, 0.3, 0.75, 0.2) : band < 8 ? glm::vec4(0.4, 0.6, 0.7, 1) : glm::vec4(0.8F);
        }));
}

TEST_CASE("loops, jumps, indices, integer operations and functions that need emulation on some target") {
    flow_Uniforms uniforms = flow_Uniforms_defaults();
    uniforms.count = as_cpp::count;
    for (int i = 0; i < flow_Uniforms_table_count; ++i) uniforms.table[i][0] = as_cpp::table[i];
    check_images(
        {.program = "flow", .blocks = {{"Uniforms", to_bytes(uniforms)}}, .attributes = {{"position", vertices}}},
        render_bands(as_cpp::test_flow));
}
