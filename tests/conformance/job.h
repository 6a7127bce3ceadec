#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <nlohmann/json_fwd.hpp>

#include "support/sandbox.h"

// A draw or dispatch, described with the shader's source names, and the functions that execute it on each target.
namespace test {

constexpr int image_size = 64;

// RGBA8, with linear filtering and repeat addressing.
struct Texture {
    int size = 0;
    std::vector<uint8_t> texels;

    glm::vec4 sample(glm::vec2 uv) const;
};

// One value per vertex of the triangle that is drawn.
using VertexValues = std::array<glm::vec4, 3>;

struct Dispatch {
    uint32_t groups_x = 1;
    uint32_t groups_y = 1;
    // The block whose bytes are the result.
    std::string result_block;
};

struct Job {
    // The program's path relative to assets/, without an extension, followed by `.VARIANT` if it has variants.
    std::string program;
    std::map<std::string, std::string> blocks;
    std::map<std::string, Texture> textures;
    std::map<std::string, VertexValues> attributes;
    std::optional<Dispatch> dispatch;
};

template <typename Block>
std::string to_bytes(const Block& block) {
    return {reinterpret_cast<const char*>(&block), sizeof block};
}

std::string read_output(const std::string& path);
nlohmann::json read_reflection(const Job& job);

// Each returns the RGBA8 image, bottom row first, or the bytes of the dispatch's result block. All slots, names and
// locations come from `reflection`.
std::string run_spirv(const Job& job, const nlohmann::json& reflection);
std::string run_gl(const Job& job, const nlohmann::json& reflection, const std::string& target);
std::string run_hlsl(const Job& job, const nlohmann::json& reflection);
std::string run_msl(const Job& job, const nlohmann::json& reflection);
std::string run_wgsl(const Job& job, const nlohmann::json& reflection);

// Whether LAMPC_WEBGPU_DIR was set. Without it WGSL is built but not run, and the `webgpu` test fails.
bool has_webgpu();
// Returns `other_count`, plus 1 if WGSL can be executed.
inline size_t count_with_wgsl(size_t other_count) { return other_count + (has_webgpu() ? 1 : 0); }
// Validates each WGSL file under `output_directory` with naga and Tint. Returns the file count.
size_t validate_wgsl(const fs::path& output_directory);

inline constexpr std::string_view msl_as_cpp_command =
    "clang++ -std=c++17 -w -Xclang -cl-single-precision-constant -I '" LAMPC_SOURCE_DIR "/tests/conformance/metal'";

// Returns the results by target name.
std::map<std::string, std::string> run_on_every_target(const Job& job, const nlohmann::json& reflection);

// Rasterizes a triangle that covers the image. `shade` receives the pixel center and the perspective-correct
// barycentric weights.
std::string rasterize(const VertexValues& clip,
                      const std::function<glm::vec4(glm::vec2 pixel, glm::vec3 weights)>& shade);
glm::vec4 interpolate(const VertexValues& vertices, glm::vec3 weights);

std::string flip_rows(const std::string& image);
// Over all channels of all pixels.
int compute_max_difference(const std::string& a, const std::string& b);
// Checks that `job` runs on `target_count` targets, and that each image is within 2/255 of `expected` and of the
// others.
void check_images(const Job& job, const std::string& expected, size_t target_count = count_with_wgsl(6));

}  // namespace test
