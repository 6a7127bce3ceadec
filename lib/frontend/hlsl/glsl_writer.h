#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "asset/stage.h"
#include "frontend/hlsl/glsl_builder.h"
#include "frontend/hlsl/glsl_scope.h"
#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/semantics.h"
#include "frontend/hlsl/syntax.h"
#include "frontend/hlsl/types.h"
#include "source/preprocessor/token.h"
#include "support/name_generator.h"

namespace lampc::fx {

// Generates Vulkan GLSL for one stage, including only reachable functions. A function is instantiated once for each
// combination of texture and sampler arguments, so every use of a handle refers directly to an effect parameter.
//
// Implemented in glsl_stage.cpp, glsl_statement.cpp, glsl_expression.cpp, glsl_call.cpp and glsl_textures.cpp.
class GlslWriter {
public:
    // `shader` is a `compile` expression, or null for SpriteBatch's vertex stage.
    GlslWriter(EffectScope& scope, Stage stage, const Expression* shader, TokenIndex pass);

    // Returns GLSL with origin markers. Call it after constructing every stage's writer: declarations depend on all.
    std::string emit_source();
    Stage get_stage() const { return stage_; }
    // Returns the GLSL version that the result of `emit_source` requires.
    uint32_t get_version() const { return builder_.version; }
    // Returns the outputs of a vertex stage, or the inputs of a pixel stage.
    const VaryingMap& get_varyings() const { return varyings_; }

private:
    // A texture or sampler parameter, or an element of an array of them.
    struct Handle {
        const Variable* parameter = nullptr;
        std::string index;
        bool is_constant = true;

        auto operator<=>(const Handle&) const = default;
    };
    using Handles = std::vector<Handle>;
    // The cost of each reference to a handle, counted against the code size limit.
    static constexpr size_t handle_bytes = 8;

    struct Instance {
        const Function* function;
        Handles handles;

        auto operator<=>(const Instance&) const = default;
    };

    struct LocalHandles {
        Handles handles;
        size_t branch_depth;
    };

    void write_entry_point(const Expression& shader);
    void write_sprite_stage();
    void write_reachable_definitions();
    std::string emit_block_declarations();
    std::string emit_handle_declarations();

    void write_function(const Instance& instance, const std::string& name);
    void write_static(const Variable& variable);
    // These append to `function_`.
    void write_statement(const Statement& statement);
    void write_expression_statement(const Expression& e);
    void write_branch(const Statement& statement);
    void write_local(const Variable& variable);
    void bind_local_handle(const Variable& variable);

    void record_field_uses(const Type& type);
    void record_access(const Expression& e);
    GlslExpression emit_expression(const Expression& e);
    GlslExpression emit_operation(const Expression& e);
    GlslExpression emit_variable(const Expression& e);
    GlslExpression emit_unary(const Expression& e);
    GlslExpression emit_binary(const Expression& e);
    GlslExpression emit_conditional(const Expression& e);
    GlslExpression emit_destructuring(const Expression& e);
    GlslExpression emit_assignment(const Expression& e);

    GlslExpression emit_user_call(const Expression& e);
    std::string instantiate_function(const Function& function, Handles handles, TokenIndex call_token);
    GlslExpression emit_converting_call(const std::string& function, const Type& result, GlslExpressions arguments,
                                        std::span<const Type> types, std::span<const std::string_view> directions);
    GlslExpression emit_output_argument(const Expression& argument);
    GlslExpression emit_intrinsic_call(const Expression& e);
    GlslExpression emit_output_intrinsic(const Expression& e);
    GlslExpression emit_integer_power(const GlslExpression& base, int exponent);
    std::string emit_clip(const GlslExpression& value);
    void require_pixel_stage(TokenIndex token);

    Handles resolve_handles(const Expression& e);
    static Handles make_element_handles(const Variable* parameter, const Type& type);
    void check_texture_dimension(const Variable& texture, Dim dim, TokenIndex token);
    void record_dimension(const Variable& parameter, Dim dim, TokenIndex token);
    std::span<Handle> find_assignable_handles(const Expression& target);
    GlslExpression emit_combined_sampler(const Expression& sampler, Dim dim);
    GlslExpression emit_separate_handle(const Expression& handle);
    GlslExpression emit_method_call(const Expression& e);
    GlslExpression emit_get_dimensions(const Expression& e);

    EffectScope& scope_;
    Reporter& reporter_;
    Stage stage_;
    TokenIndex shader_token_;
    bool is_direct3d9_ = false;
    GlslBuilder builder_{scope_};
    NameGenerator names_{format_glsl_name, &scope_.names};

    std::map<Instance, std::string> instances_;
    std::vector<Instance> pending_functions_;
    std::map<const Variable*, std::string> variable_names_;
    std::vector<const Variable*> pending_statics_;
    std::map<const Variable*, LocalHandles> local_handles_;
    size_t branch_depth_ = 0;
    bool is_writing_static_ = false;
    std::set<const StructType*> fully_used_structs_;
    // The arguments and struct fields that the stage refers to.
    VariableUses used_variables_;
    VaryingMap varyings_;

    // Keyed by source position: the declaration, and the initialization at the start of `main`.
    std::map<TokenIndex, std::pair<std::string, std::string>> statics_;
    std::string interface_;
    std::string prototypes_;
    // Keyed by source position, so callees usually come first; otherwise glslang's recursion check is slow.
    std::multimap<TokenIndex, std::string> functions_;
    // The text of the function being generated.
    std::string function_;
    std::string main_;
};

}  // namespace lampc::fx
