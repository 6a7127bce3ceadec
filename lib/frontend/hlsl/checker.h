#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/states.h"
#include "frontend/hlsl/syntax.h"
#include "frontend/hlsl/types.h"
#include "source/preprocessor/token.h"

namespace lampc::fx {

// Returns "; remove the quotes" if `actual` is a string and `expected` is numeric.
std::string_view get_quotes_hint(const Expression& actual, const Type& expected);

// Variables and states are checked in checker.cpp, everything else in check_*.cpp.
class Checker {
public:
    Checker(SyntaxTree& syntax, Reporter& reporter) : syntax_(syntax), reporter_(reporter) {}
    // Resolves names, infers types, makes every conversion explicit and folds constants. In state values, expressions
    // are checked; keywords remain `Name` nodes with a null `variable`.
    void check_effect();

private:
    struct Scope {
        std::unordered_map<std::string_view, Variable*> variables;
        std::unordered_map<std::string_view, Type> types;
    };

    // Reports an error and returns the error type.
    template <typename... Args>
    Type report_error(TokenIndex token, fmt::format_string<const Args&...> format, const Args&... args) const {
        reporter_.report_error(token, format, args...);
        return {};
    }
    using NameList = std::vector<std::string_view>;
    // Returns no suggestion once `compared_name_count_` exceeds a limit, to bound the time for a file with many errors.
    std::string suggest_name(std::string_view name, const std::function<NameList()>& list_candidates);
    Type report_undeclared(TokenIndex token, std::string_view description,
                           const std::function<NameList()>& list_candidates);
    // Returns "; '0,5' has a decimal comma..." if decimal commas account for the `excess` items.
    std::string get_decimal_comma_hint(std::span<Expression* const> items, size_t excess) const;
    Variable* find_variable(std::string_view name) const;
    Type resolve_type_name(TokenIndex token);
    Type apply_type_arguments(Type type, const TypeName& name);
    // An omitted array length resolves to 0.
    Type resolve_type(const TypeName& name);
    Type resolve_with_semantic(const Variable& variable);
    uint32_t evaluate_array_length(Expression*& length);
    bool is_within_limits(const Type& type, TokenIndex token);
    void define_struct(StructDefinition& definition);
    void declare_variable(Variable& variable, bool allow_redeclaration = false);
    void check_declaration(Statement& declaration, bool allow_redeclaration = false);
    void check_initializer(Variable& variable);
    void check_initializer_list(Variable& variable);

    void flatten_list(Expression* list, std::vector<Expression*>& items);
    void resolve_storage(Variable& variable);
    void check_annotations(const std::vector<Variable*>& annotations);
    void declare_implicit_textures();
    void check_states(std::vector<State>& states, StateOwner owner);
    void check_function(Function& function);
    void check_parameter(Variable& parameter);
    void register_function(Function& function);
    void check_recursion();

    const Type& check_expression(Expression*& expression);
    Type infer_type(Expression& e);
    void finalize_expression(Expression& e);
    bool convert_implicitly(Expression*& e, const Type& to, std::string_view context = {});
    void insert_conversion(Expression*& e, const Type& to);
    Type check_literal(Expression& e);
    Type check_name(Expression& e);
    Type check_unary(Expression& e);
    std::optional<Type> infer_operand_type(const Expression& e, std::string_view op);
    Type check_binary(Expression& e);
    Type check_assignment(Expression& e);
    Type check_conditional(Expression& e);
    Type check_member(Expression& e);
    Type check_swizzle(Expression& e);
    Type check_index(Expression& e);
    Type check_cast(Expression& e);
    Type check_constructor(Expression& e);
    bool require_writable(Expression& target);

    Type check_call(Expression& e);
    Type check_method_call(Expression& e, std::string_view name);
    Type check_compile(Expression& e);
    Type report_undeclared_function(const Expression& e);
    void check_texel_offset(const Expression& offset, const Intrinsic& method);
    Function* resolve_overload(const Expression& e, bool has_intrinsic);
    Type check_arguments(Expression& e, const std::vector<Variable*>& parameters);
    void check_output_argument(Expression& argument, const Type& type, bool is_read, std::string_view callee);
    Type report_argument_count(const Expression& e, const std::set<size_t>& counts, size_t actual_count) const;
    Type check_intrinsic_call(Expression& e, const Intrinsic& intrinsic);
    Type infer_common_type(Expression& e, const Intrinsic& intrinsic);
    Type check_mul(Expression& e);
    Type check_get_dimensions(Expression& e);

    // The bool result is whether the end of the statement is reachable.
    bool check_statement(Statement& statement);
    bool check_in_scope(Statement& statement);
    bool check_loop(Statement& loop);
    bool check_switch(Statement& statement);
    void check_return(Statement& statement);
    void check_condition(Expression*& condition);

    struct BreakTarget {
        bool is_loop;
        bool has_break = false;
    };

    SyntaxTree& syntax_;
    Reporter& reporter_;
    std::vector<Scope> scopes_{1};
    std::map<std::string_view, std::vector<Function*>> functions_;
    Function* function_ = nullptr;
    std::vector<BreakTarget> break_targets_;
    // True if every shader targets a shader model below 4.
    bool is_direct3d9_ = true;
    size_t compared_name_count_ = 0;
};

}  // namespace lampc::fx
