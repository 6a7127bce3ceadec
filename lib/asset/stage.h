#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lampc {

// In pipeline order.
enum class Stage : uint8_t { Vertex, TessControl, TessEvaluation, Geometry, Fragment, Compute };

struct StageInfo {
    Stage stage;
    // The key in materials and reflection.
    std::string_view key;
    // The file extension, without the dot.
    std::string_view extension;
    // The name in diagnostics.
    std::string_view display_name;
};

inline constexpr StageInfo all_stages[] = {
    {Stage::Vertex, "vertex", "vert", "vertex"},
    {Stage::TessControl, "tess_control", "tesc", "tessellation control"},
    {Stage::TessEvaluation, "tess_evaluation", "tese", "tessellation evaluation"},
    {Stage::Geometry, "geometry", "geom", "geometry"},
    {Stage::Fragment, "fragment", "frag", "fragment"},
    {Stage::Compute, "compute", "comp", "compute"},
};

constexpr const StageInfo& get_info(Stage stage) { return all_stages[static_cast<size_t>(stage)]; }

// Returns true for the geometry and tessellation stages.
constexpr bool is_intermediate_stage(Stage stage) { return stage > Stage::Vertex && stage < Stage::Fragment; }

struct StageSet {
    unsigned bits = 0;

    void add(Stage stage) { bits |= 1U << static_cast<unsigned>(stage); }
    void add(StageSet other) { bits |= other.bits; }
    bool has(Stage stage) const { return (bits >> static_cast<unsigned>(stage) & 1U) != 0; }
    bool empty() const { return bits == 0; }
    int get_count() const { return std::popcount(bits); }
};

}  // namespace lampc
