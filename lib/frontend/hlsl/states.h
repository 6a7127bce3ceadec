#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "asset/stage.h"
#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/syntax.h"

// The sampler states and render states of Direct3D 9, MonoGame and Direct3D 10. Names and keywords are
// case-insensitive.
namespace lampc::fx {

// An Object is a BlendState, a DepthStencilState or a RasterizerState.
enum class StateOwner : uint8_t { Sampler, Pass, Object };

enum class StateValueKind : uint8_t {
    // An integer, a bool, or one of the state's keywords.
    Integer,
    Float,
    // A texture, a shader or a state object.
    Object,
};

struct StateInfo {
    StateOwner owner;
    std::string_view name;
    // In lower case.
    std::vector<std::string_view> keywords;
    StateValueKind value_kind;

    bool has_keyword(std::string_view keyword) const;
};

std::span<const StateInfo> get_state_table();
const StateInfo* find_state(std::string_view name, StateOwner owner);

StateOwner get_state_owner(const Variable& variable);
// Returns the stage whose shader `state` sets, if any. Stage::Geometry represents every unsupported stage.
std::optional<Stage> find_shader_stage(std::string_view state);
bool is_null(const Expression& value);
// Returns the value of the sampler's `Texture` state, or null.
const Expression* find_texture_state(const Variable& sampler, const Reporter& reporter);

}  // namespace lampc::fx
