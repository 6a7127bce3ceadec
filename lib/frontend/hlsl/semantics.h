#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "asset/stage.h"
#include "frontend/hlsl/glsl_builder.h"
#include "frontend/hlsl/glsl_scope.h"
#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/syntax.h"
#include "frontend/hlsl/types.h"
#include "source/preprocessor/token.h"

namespace lampc::fx {

struct Varying {
    TokenIndex token;
    // Float, Int or Uint.
    BaseType base;
};

// Keyed by semantic, such as TEXCOORD1.
using VaryingMap = std::map<std::string, Varying>;

// The variables and struct fields that a shader refers to.
class VariableUses {
public:
    void add(const Variable* variable) { ++uses_[variable].count; }
    // Restricts one recorded use of `array` to a single element.
    void narrow_to_element(const Variable* array, size_t element) {
        Use& use = uses_[array];
        ++use.narrowed_count;
        use.elements.insert(element);
    }
    bool contains(const Variable* variable) const { return uses_.contains(variable); }
    bool contains(const Variable* array, size_t element) const;

private:
    struct Use {
        size_t count = 0;
        size_t narrowed_count = 0;
        std::set<size_t> elements;
    };

    std::map<const Variable*, Use> uses_;
};

// Connects an entry point's arguments and result to the stage's inputs and outputs.
//
// A vertex input is named after its semantic (POSITION0). A varying is named `v_` plus its semantic, and has four
// components regardless of its declared type. A matrix or an array occupies consecutive semantic indices.
class StageInterfaceWriter {
public:
    StageInterfaceWriter(const EffectScope& scope, GlslBuilder& builder, Stage stage, uint32_t shader_model)
        : scope_(scope), reporter_(scope.reporter), builder_(builder), stage_(stage), shader_model_(shader_model) {}

    // Both return GLSL statements. A pixel stage reads only the inputs in `used_variables`.
    std::string emit_reads(const Variable& variable, const GlslExpression& access, const VariableUses& used_variables);
    std::string emit_writes(const Variable& variable, const GlslExpression& access);

    std::string emit_declarations();
    bool has_position_output() const { return output_semantics_.contains("POSITION0"); }
    // The outputs of a vertex stage, or the inputs of a pixel stage.
    VaryingMap varyings;

private:
    // The part of an argument that occupies one register.
    struct Leaf {
        std::string semantic;
        TokenIndex token;
        Qualifiers qualifiers;
        // One scalar or vector expression, or the scalars of one matrix column.
        GlslExpressions accesses;
        bool is_used;

        Type get_type() const;
    };

    struct LeafCollector;
    std::vector<Leaf> collect_leaves(const Variable& variable, const GlslExpression& access,
                                     const VariableUses* used_variables);
    std::optional<GlslExpression> emit_input(const Leaf& leaf);
    std::string emit_output(const Leaf& leaf, const GlslExpression& value);
    BaseType get_interface_base(const Leaf& leaf) const;
    GlslExpression declare_varying(const Leaf& leaf);
    GlslExpression declare_variable(const std::string& name, std::string qualifiers, const Type& type,
                                    TokenIndex token);
    GlslExpression pad_vector(const GlslExpression& value, const Type& to);

    struct Declaration {
        std::string name;
        std::string qualifiers;
        Type type;
        TokenIndex token;
    };

    const EffectScope& scope_;
    Reporter& reporter_;
    GlslBuilder& builder_;
    Stage stage_;
    uint32_t shader_model_;
    std::vector<Declaration> declarations_;
    std::map<std::string, size_t> declaration_indices_;
    std::set<std::string> output_semantics_;
};

}  // namespace lampc::fx
