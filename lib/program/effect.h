#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

// The metadata of a .fx file: parameters, techniques and passes.
namespace lampc {

// An annotation, a sampler state or a render state.
struct EffectValue {
    struct ParameterReference {
        std::string name;
    };

    std::string name;
    // A keyword is stored as a lower-case string, and NULL as std::monostate.
    std::variant<std::monostate, bool, int64_t, double, std::string, std::vector<double>, ParameterReference> value;
};

using EffectValues = std::vector<EffectValue>;

struct EffectParameter {
    enum class Kind : uint8_t { Value, Texture, Sampler, String, StateObject };

    std::string name;
    Kind kind = Kind::Value;
    // The HLSL type name.
    std::string type;
    std::string semantic;
    EffectValues annotations;
    EffectValues states;
    // For Kind::Value: the name of the containing block, and the default scalars in row-major order.
    std::string block;
    std::vector<double> default_value;
    // For Kind::String.
    std::string text;
    // From `register(s1)` or `register(t1)`.
    std::optional<uint32_t> slot;

    // For Kind::Sampler: the name of the parameter that its `Texture` state references, or null.
    const std::string* find_texture_name() const {
        for (const EffectValue& state : states) {
            const auto* parameter = std::get_if<EffectValue::ParameterReference>(&state.value);
            if (state.name == "Texture" && parameter != nullptr) return &parameter->name;
        }
        return nullptr;
    }
};

struct PassProgram {
    // TECHNIQUE.PASS, followed by the selector values for all but the first program of a pass.
    std::string name;
    // The parameter names and values that select this program from a shader array.
    std::vector<std::pair<std::string, int>> selectors;
    // Entry point names. Empty for a stage that the pass does not set.
    std::string vertex_shader;
    std::string pixel_shader;
    // Index among all programs of the effect.
    size_t index = 0;

    bool has_sprite_stage() const { return vertex_shader.empty(); }
};

struct EffectPass {
    std::string name;
    EffectValues annotations;
    EffectValues states;
    // Empty if the pass sets only states. The first program corresponds to the default parameter values.
    std::vector<PassProgram> programs;
};

struct EffectTechnique {
    std::string name;
    EffectValues annotations;
    std::vector<EffectPass> passes;
};

struct Effect {
    std::vector<EffectParameter> parameters;
    std::vector<EffectTechnique> techniques;

    std::map<std::string_view, const EffectParameter*> index_parameters() const {
        std::map<std::string_view, const EffectParameter*> by_name;
        for (const EffectParameter& parameter : parameters) by_name[parameter.name] = &parameter;
        return by_name;
    }

    template <typename Visitor>
    void for_each_program(const Visitor& visit) const {
        for (const EffectTechnique& technique : techniques) {
            for (const EffectPass& pass : technique.passes) std::ranges::for_each(pass.programs, visit);
        }
    }
};

// The uniform block of the vertex stage that is generated for a pass with only a pixel shader.
inline constexpr std::string_view sprite_block_name = "SpriteBatch";

}  // namespace lampc
