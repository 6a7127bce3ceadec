#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "backend/common/stage_plan.h"
#include "backend/wgsl/module_index.h"

namespace lampc::wgsl {

// The storage properties that a SPIR-V type omits: the buffer layout of a matrix or of an array of matrices, and
// whether an integer is atomic.
struct StorageLayout {
    uint32_t matrix_stride = 0;
    bool row_major = false;
    bool is_atomic = false;

    auto operator<=>(const StorageLayout&) const = default;
};

// WGSL defines no precedence among the `Lowest` operators (logical, bitwise and shift), so mixing them requires
// parentheses.
enum class Precedence : uint8_t { Lowest, Relational, Additive, Multiplicative, Unary, Primary };

// A WGSL expression: a value, or a reference to memory.
struct Expression {
    std::string text;
    // For a reference, the pointee type.
    Id type = 0;
    Precedence precedence = Precedence::Primary;
    // The text can be duplicated without repeating a computation.
    bool is_cheap = false;
    // A later store could change the value.
    bool reads_memory = false;
    // A const-expression, for which WGSL rejects an overflow or an infinity at shader creation.
    bool is_constant = false;
    // A `let` that is bound to a constant. naga folds it when it is used as an index.
    bool is_constant_alias = false;
    uint32_t depth = 0;
    StorageLayout layout;
    // For a reference to a column of a row-major matrix: the subscript to append after the row subscript.
    std::string column_suffix;
    // Set for a texture or a sampler.
    const ResourcePlan* resource = nullptr;
    std::string sampler;
    // For a binary expression, the length of the left operand's text.
    size_t left_operand_size = 0;

    std::string format_operand(Precedence min_precedence = Precedence::Primary) const {
        return precedence >= min_precedence ? text : '(' + text + ')';
    }
};

// Returns an expression whose constness, memory dependence and depth derive from `operands`.
Expression make_expression(std::string text, Id type, std::span<const Expression> operands,
                           Precedence precedence = Precedence::Primary);
Expression make_call(std::string_view function, Id type, std::span<const Expression> arguments);
inline Expression make_call(std::string_view function, Id type, std::initializer_list<Expression> arguments) {
    return make_call(function, type, std::span(arguments.begin(), arguments.size()));
}
Expression make_binary(const Expression& left, std::string_view op, const Expression& right, Id type);
Expression make_unary(std::string_view op, const Expression& operand);
// Appends a member access, a swizzle or a subscript to `base`.
Expression make_postfix(const Expression& base, std::string_view suffix, Id type);
Expression make_identifier(std::string name, Id type, bool is_mutable = false);
Expression make_literal(std::string text, Id type = 0);

}  // namespace lampc::wgsl
