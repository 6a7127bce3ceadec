#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "frontend/hlsl/types.h"
#include "source/preprocessor/token.h"

// The syntax tree of an effect. The parser builds it, and the checker sets the marked fields.
namespace lampc::fx {

struct Expression;
struct Function;
struct Intrinsic;
struct Statement;
struct StructDefinition;
struct Variable;

// A constant's scalars in declaration order. Matrices are row-major.
using Value = std::vector<double>;
using ValuePointer = std::shared_ptr<const Value>;

enum class OperatorKind : uint8_t { Arithmetic, Bitwise, Shift, Comparison, Logical };

struct BinaryOperator {
    std::string_view text;
    // The same in HLSL and GLSL. A higher value binds tighter.
    int precedence;
    OperatorKind kind;
    // The GLSL function that applies this comparison to vectors.
    std::string_view vector_function;
};

inline constexpr BinaryOperator binary_operators[] = {
    {"||", 1, OperatorKind::Logical},
    {"&&", 2, OperatorKind::Logical},
    {"|", 3, OperatorKind::Bitwise},
    {"^", 4, OperatorKind::Bitwise},
    {"&", 5, OperatorKind::Bitwise},
    {"==", 6, OperatorKind::Comparison, "equal"},
    {"!=", 6, OperatorKind::Comparison, "notEqual"},
    {"<", 7, OperatorKind::Comparison, "lessThan"},
    {">", 7, OperatorKind::Comparison, "greaterThan"},
    {"<=", 7, OperatorKind::Comparison, "lessThanEqual"},
    {">=", 7, OperatorKind::Comparison, "greaterThanEqual"},
    {"<<", 8, OperatorKind::Shift},
    {">>", 8, OperatorKind::Shift},
    {"+", 9, OperatorKind::Arithmetic},
    {"-", 9, OperatorKind::Arithmetic},
    {"*", 10, OperatorKind::Arithmetic},
    {"/", 10, OperatorKind::Arithmetic},
    {"%", 10, OperatorKind::Arithmetic},
};

constexpr const BinaryOperator* find_operator(std::string_view text) {
    for (const BinaryOperator& candidate : binary_operators) {
        if (candidate.text == text) return &candidate;
    }
    return nullptr;
}

// Returns the operator of a compound assignment (`+` for `+=`), or null.
constexpr const BinaryOperator* find_compound_operator(std::string_view text) {
    return text.ends_with('=') && find_operator(text) == nullptr ? find_operator(text.substr(0, text.size() - 1))
                                                                 : nullptr;
}

struct TypeName {
    TokenIndex token = no_index;
    bool is_unsigned = false;
    // The template arguments: an element type, then sizes.
    std::vector<TokenIndex> arguments;
    // Set for a struct that is defined inline.
    StructDefinition* definition = nullptr;
    // An entry is null if the length is inferred from the initializer.
    std::vector<Expression*> lengths;
};

struct Expression {
    enum class Kind : uint8_t {
        Literal,
        String,
        Name,
        Prefix,
        Postfix,
        Binary,
        Assign,
        // `?:`
        Conditional,
        Comma,
        Call,
        // The object is the first operand.
        Method,
        Member,
        Index,
        // A cast or an implicit conversion.
        Convert,
        // `float3(a, b)`
        Construct,
        // `{a, b}`. The checker converts it to Construct.
        List,
        // `compile ps_2_0 F(a)`, whose token is F.
        Compile,
        // Created only by the checker.
        Swizzle,
    };

    Kind kind = Kind::Literal;
    // The name, the literal or the operator.
    TokenIndex token = no_index;
    std::string_view text;
    std::vector<Expression*> operands;
    TypeName type_name;
    TokenIndex profile = no_index;
    // The height of this subtree as parsed.
    uint32_t height = 0;

    // Set by the checker.
    Type type;
    ValuePointer value;
    Variable* variable = nullptr;
    Function* function = nullptr;
    const Intrinsic* intrinsic = nullptr;

    // The field index of a Member, or the component indices of a Swizzle.
    std::vector<uint32_t> indices;
    bool is_checked = false;
    bool has_side_effects = false;
    // Contains a call or a texture sample, so it must not be moved into a branch that the source does not have.
    bool has_calls = false;
};

// `CullMode = None`, or Direct3D 10's `SetBlendState(Opaque, ...)`.
struct State {
    TokenIndex name = no_index;
    std::optional<uint32_t> index;
    std::vector<Expression*> values;
};

struct Qualifiers {
    bool is_static = false;
    bool is_const = false;
    bool is_uniform = false;
    bool is_in = false;
    bool is_out = false;
    bool is_row_major = false;
    bool is_flat = false;
    bool is_centroid = false;
    bool is_noperspective = false;
};

struct Variable {
    enum class Storage : uint8_t { Local, Argument, Static, Parameter };

    TokenIndex token = no_index;
    std::string_view name;
    Qualifiers qualifiers;
    TypeName type_name;
    TokenIndex semantic = no_index;
    // From `register(s1)` or `register(t1)`.
    std::optional<uint32_t> slot;
    // The name of the enclosing cbuffer.
    TokenIndex buffer = no_index;
    std::vector<Variable*> annotations;
    Expression* initializer = nullptr;
    std::vector<State> states;

    // Set by the checker.
    Type type;
    Storage storage = Storage::Local;
    // A constant's value, or a parameter's default.
    ValuePointer value;
    // The value of a string, as UTF-8.
    std::string text;
    bool is_written = false;
    bool is_loop_variable = false;

    // Returns "out", "inout" or "" for a function parameter.
    std::string_view get_direction() const { return !qualifiers.is_out ? "" : qualifiers.is_in ? "inout" : "out"; }
    // True if this entry point parameter is supplied by `compile` and is not a stage input.
    bool is_uniform_argument() const { return qualifiers.is_uniform || type.has_handles(); }
};

struct StructDefinition {
    TokenIndex token = no_index;
    std::vector<Variable*> fields;
    // Set by the checker.
    StructType structure;
    bool is_checked = false;
};

struct Statement {
    enum class Kind : uint8_t {
        Block,
        Variables,
        Typedef,
        Expression,
        If,
        For,
        While,
        Do,
        Switch,
        Case,
        Break,
        Continue,
        Discard,
        Return
    };

    Kind kind = Kind::Block;
    TokenIndex token = no_index;
    // The condition, the selector or the value. Null for `default`.
    Expression* expression = nullptr;
    Expression* step = nullptr;
    // The statements of a block, the branches of an `if`, or a loop body (preceded by the initializer in a `for`).
    std::vector<Statement*> children;
    // A declaration may define a struct and no variable.
    StructDefinition* definition = nullptr;
    std::vector<Variable*> variables;
};

struct Function {
    // Holds the function's name, return type and semantic.
    Variable* result = nullptr;
    std::vector<Variable*> parameters;
    Statement* body = nullptr;

    // Set by the checker. In a prototype, `definition` points to the function with the body.
    Function* definition = nullptr;
    std::vector<const Expression*> calls;
    bool has_return = false;
};

struct Pass {
    TokenIndex token = no_index;
    std::string_view name;
    std::vector<Variable*> annotations;
    std::vector<State> states;
};

struct Technique {
    TokenIndex token = no_index;
    std::string_view name;
    std::vector<Variable*> annotations;
    std::vector<Pass> passes;
};

struct SyntaxTree {
    // In source order.
    std::vector<std::variant<Statement*, Function*>> declarations;
    std::vector<Technique> techniques;
    // Identifiers skipped during error recovery. The skipped code may have declared them.
    std::set<std::string_view> skipped_names;
    // Node storage.
    std::deque<Expression> expressions;
    std::deque<Statement> statements;
    std::deque<Variable> variables;
    std::deque<Function> functions;
    std::deque<StructDefinition> structs;
};

}  // namespace lampc::fx
