#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/hlsl/glsl_scope.h"
#include "frontend/hlsl/syntax.h"
#include "frontend/hlsl/types.h"
#include "source/preprocessor/token.h"

namespace lampc::fx {

constexpr int lowest_precedence = 0;
constexpr int prefix_precedence = 11;
constexpr int highest_precedence = 12;

// Where the text of an expression may be duplicated.
enum class Cost : uint8_t {
    // Must be emitted exactly once.
    Computed,
    // A variable or an element of one; may be repeated within its function.
    Variable,
    // A literal or a global texture; may be repeated in any function.
    Constant,
};

// A GLSL expression with its HLSL type.
struct GlslExpression {
    std::string text;
    Type type;
    Cost cost = Cost::Computed;
    int precedence = highest_precedence;

    // Returns `text`, parenthesized if its precedence is below `min_precedence`.
    std::string to_operand(int min_precedence = highest_precedence) const {
        return precedence >= min_precedence ? text : '(' + text + ')';
    }
    // Returns an array element, struct field, matrix row or vector component; for a scalar, the scalar itself.
    GlslExpression get_element(size_t index) const;
};

using GlslExpressions = std::vector<GlslExpression>;

// Builds GLSL expressions for HLSL values and operators, and collects the structs and helper functions they need.
//
// Row i of an HLSL matrix is column i of the GLSL matrix, so `M[i]` and constructors are unchanged and `mul` swaps its
// operands. A matrix type that GLSL lacks (integer, single-row or single-column) becomes an array of rows.
class GlslBuilder {
public:
    explicit GlslBuilder(const EffectScope& scope) : scope_(scope) {}

    std::string get_type_name(const Type& type);
    GlslExpression make_literal(const Type& type, std::span<const double> value);
    GlslExpression make_zero(const Type& type);
    GlslExpression make_swizzle(const GlslExpression& composite, std::span<const uint32_t> indices);
    GlslExpression make_conversion(GlslExpression value, const Type& to);
    // Fills the scalars of `type` from `operands` in order, and discards any excess.
    GlslExpression make_constructor(const Type& type, GlslExpressions operands);
    GlslExpression make_binary(const BinaryOperator& op, const GlslExpression& a, const GlslExpression& b,
                               const Type& result);
    GlslExpression make_select(const GlslExpression& condition, const GlslExpression& a, const GlslExpression& b);
    // `function` is "any" or "all".
    GlslExpression make_reduction(std::string_view function, const GlslExpression& value);
    GlslExpression make_mul(const GlslExpression& a, const GlslExpression& b, const Type& result);
    GlslExpression make_transpose(const GlslExpression& matrix, const Type& result);
    // Returns a statement that assigns `value`, converted to the type of `target`.
    std::string emit_store(const GlslExpression& target, const GlslExpression& value);

    // Substitutes `arguments` into an `Intrinsic::glsl` formula. `expand_formula` applies it to each row of a matrix.
    GlslExpression expand_formula(std::string_view glsl, const Type& result, GlslExpressions arguments);
    GlslExpression substitute_formula(std::string_view glsl, const Type& result, GlslExpressions arguments);
    // Calls `emit` with arguments that are safe to repeat, wrapping it in a helper function if necessary.
    GlslExpression evaluate_once(const Type& result, GlslExpressions arguments,
                                 const std::function<GlslExpression(GlslExpressions)>& emit);
    // Defines and calls a helper function with parameters a0, a1, ... `directions` holds their `out`/`inout`
    // qualifiers.
    GlslExpression call_helper(const Type& result, const GlslExpressions& arguments,
                               std::span<const std::string_view> directions,
                               const std::function<std::string(GlslExpressions)>& emit_body);

    // Counts `bytes` of generated text against the code size limit.
    void count_bytes(size_t bytes) const { scope_.reporter.code_bytes.consume(bytes, origin); }
    void require_version(uint32_t min_version) { version = std::max(version, min_version); }

    // The lowest sufficient GLSL version: glslang builds the symbol tables of lower versions faster.
    uint32_t version = 330;
    std::string structs;
    std::string helpers;
    // The source token being translated. New helper functions are attributed to it.
    TokenIndex origin = no_index;

private:
    GlslExpression build_from_elements(const Type& type, const std::function<GlslExpression(size_t)>& make_element_at);
    // Builds a matrix from the rows of `arguments`, or a vector from their components.
    GlslExpression apply_per_row(const Type& result, GlslExpressions arguments,
                                 const std::function<GlslExpression(GlslExpressions, const Type&)>& emit);

    const EffectScope& scope_;
    std::set<const StructType*> declared_structs_;
    std::map<std::string, std::string> helper_names_;
};

// Returns a marker that attributes the GLSL text after it to `token` of the effect.
std::string make_origin_marker(TokenIndex token);
std::string format_call(std::string_view function, const GlslExpressions& arguments);

}  // namespace lampc::fx
