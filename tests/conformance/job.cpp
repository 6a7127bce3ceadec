#include "conformance/job.h"

#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

namespace test {

glm::vec4 Texture::sample(glm::vec2 uv) const {
    const glm::vec2 position = uv * static_cast<float>(size) - 0.5F;
    const glm::vec2 weight = glm::fract(position);
    const auto fetch_texel = [&](glm::vec2 step) {
        const glm::ivec2 index(glm::mod(glm::floor(position) + step, static_cast<float>(size)));
        const uint8_t* bytes = &texels[static_cast<size_t>(index.y * size + index.x) * 4];
        return glm::vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0F;
    };
    return glm::mix(glm::mix(fetch_texel({0, 0}), fetch_texel({1, 0}), weight.x),
                    glm::mix(fetch_texel({0, 1}), fetch_texel({1, 1}), weight.x), weight.y);
}

std::string read_output(const std::string& path) { return read_file(fs::path(CONFORMANCE_OUTPUT) / path); }

nlohmann::json read_reflection(const Job& job) {
    return nlohmann::json::parse(read_output("reflection/" + job.program + ".json"));
}

std::map<std::string, std::string> run_on_every_target(const Job& job, const nlohmann::json& reflection) {
    std::map<std::string, std::string> results;
    for (const auto& entry : reflection["targets"].items()) {
        const std::string& target = entry.key();
        if (target == "wgsl" && !has_webgpu()) continue;
        INFO(job.program, " on ", target);
        results[target] = target == "spirv"  ? run_spirv(job, reflection)
                          : target == "hlsl" ? run_hlsl(job, reflection)
                          : target == "wgsl" ? run_wgsl(job, reflection)
                          : target == "msl"  ? run_msl(job, reflection)
                                             : run_gl(job, reflection, target);
    }
    return results;
}

std::string rasterize(const VertexValues& clip, const std::function<glm::vec4(glm::vec2, glm::vec3)>& shade) {
    const auto get_xyw = [](glm::vec4 vertex) { return glm::dvec3(vertex.x, vertex.y, vertex.w); };
    const glm::dmat3 to_weights = glm::inverse(glm::dmat3(get_xyw(clip[0]), get_xyw(clip[1]), get_xyw(clip[2])));
    std::string image;
    bool is_covered = true;
    for (int i = 0; i < image_size * image_size; ++i) {
        const glm::vec2 pixel = glm::vec2(glm::ivec2(i % image_size, i / image_size)) + 0.5F;
        const glm::dvec3 weights = to_weights * glm::dvec3(pixel * (2.0F / image_size) - 1.0F, 1);
        is_covered &= weights.x > 0 && weights.y > 0 && weights.z > 0;
        const glm::vec4 color = glm::clamp(shade(pixel, weights / (weights.x + weights.y + weights.z)), 0.0F, 1.0F);
        for (int channel = 0; channel < 4; ++channel) image += static_cast<char>(std::lround(color[channel] * 255));
    }
    CHECK(is_covered);
    return image;
}

glm::vec4 interpolate(const VertexValues& vertices, glm::vec3 weights) {
    return vertices[0] * weights.x + vertices[1] * weights.y + vertices[2] * weights.z;
}

std::string flip_rows(const std::string& image) {
    constexpr size_t row_size = size_t{image_size} * 4;
    std::string flipped;
    for (size_t end = image.size(); end > 0; end -= row_size) flipped += image.substr(end - row_size, row_size);
    return flipped;
}

int compute_max_difference(const std::string& a, const std::string& b) {
    REQUIRE(a.size() == b.size());
    int max_difference = 0;
    for (size_t i = 0; i < a.size(); ++i)
        max_difference = std::max(max_difference, std::abs(static_cast<uint8_t>(a[i]) - static_cast<uint8_t>(b[i])));
    return max_difference;
}

void check_images(const Job& job, const std::string& expected, size_t target_count) {
    const std::map<std::string, std::string> images = run_on_every_target(job, read_reflection(job));
    CHECK(images.size() == target_count);
    for (const auto& result : images) {
        INFO(job.program, " on ", result.first);
        CHECK(compute_max_difference(result.second, expected) <= 2);
        for (const auto& other : images) CHECK(compute_max_difference(result.second, other.second) <= 2);
    }
}

}  // namespace test
