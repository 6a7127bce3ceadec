#pragma once

#include <span>
#include <string>
#include <vector>

#include "asset/material.h"
#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/states.h"
#include "frontend/hlsl/syntax.h"
#include "frontend/hlsl/types.h"
#include "program/effect.h"
#include "source/preprocessor/token.h"

// Converts a checked effect to its reflection data. Implemented in annotations.cpp, states.cpp and techniques.cpp.
namespace lampc::fx {

// Returns the UTF-8 text of a checked string expression. Array elements are joined with newlines.
std::string evaluate_string(const Expression& value, Reporter& reporter);

// Returns a single scalar as a bool, integer or float according to `type`, and several scalars as a list.
EffectValue make_typed_value(std::string name, const Value& value, const Type& type);
// Appends `value`, and removes any existing value with the same name.
void set_value(EffectValues& values, EffectValue value);

EffectValues describe_annotations(const std::vector<Variable*>& annotations);
// Omits shader assignments.
EffectValues describe_states(const std::vector<State>& states, StateOwner owner, Reporter& reporter);

// The `compile` expressions of one program. One of them may be null.
struct ShaderPair {
    const Expression* vertex = nullptr;
    const Expression* pixel = nullptr;
    TokenIndex pass = no_index;

    bool operator==(const ShaderPair&) const = default;
};

// Also appends each program's shaders to `programs`. A material's `constants` override the defaults of the parameters
// that select shaders.
std::vector<EffectTechnique> describe_techniques(const SyntaxTree& syntax, std::span<const ConstantValue> constants,
                                                 Reporter& reporter, std::vector<ShaderPair>& programs);

}  // namespace lampc::fx
