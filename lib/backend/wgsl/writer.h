#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "backend/common/backend.h"
#include "backend/common/stage_plan.h"
#include "backend/wgsl/entry_point.h"
#include "backend/wgsl/expression.h"
#include "backend/wgsl/module_index.h"
#include "backend/wgsl/namer.h"
#include "backend/wgsl/polyfills.h"
#include "backend/wgsl/structurizer.h"
#include "backend/wgsl/types.h"
#include "backend/wgsl/usage.h"
#include "ir/module.h"

namespace lampc::wgsl {

// Emits one stage from a linked, unoptimized module with line information. Throws BackendError. The methods are defined
// in wgsl.cpp, globals.cpp, statements.cpp, values.cpp, memory.cpp, operations.cpp and textures.cpp.
class Writer {
public:
    Writer(const spirv::Module& module, const StagePlan& plan) : index_(module), plan_(plan) {}
    Shader emit_shader();

private:
    struct Line {
        std::string text;
        size_t indent = 0;
        // The variable that the line declares, or 0.
        Id declared_id = 0;
    };
    using Lines = std::vector<Line>;

    // A value is inlined at its use if possible, and otherwise bound to a `let`.
    struct Value {
        Expression expression;
        uint32_t remaining_uses = 0;
    };

    std::string format_entry_attributes();
    bool is_varying_global(Id global) const;
    void check_barriers() const;

    Expression get_global(Id id);
    Expression emit_constant(const Instruction& definition);
    Expression emit_scalar_constant(const Instruction& definition);
    Expression emit_spec_constant(const Instruction& definition);
    Expression declare_resource(const ResourcePlan& plan, const Instruction& variable);
    Expression declare_variable(const Instruction& variable);
    void require_storable(Id type, StorageLayout layout, bool allows_atomics);

    std::string emit_function(Id id);
    std::string emit_parameter(const Instruction& parameter);
    void add_line(std::string text, Id declared_id = 0) { lines_.push_back({std::move(text), 0, declared_id}); }
    void add_indented_lines(Lines lines);
    void add_block(const std::string& header, Lines body);
    Lines capture_lines(const std::function<void()>& emit_lines);
    void emit_statements(std::span<const Statement> nodes);
    void emit_statement(const Statement& node);
    void emit_if(const Statement& node);
    void emit_short_circuit(const Statement& node);
    void emit_loop(const Statement& node);
    void emit_switch(const Statement& node);
    void emit_exit(const Instruction& terminator);
    Expression emit_break_condition(const Statement& test);
    void emit_instruction(const Instruction& instruction, std::span<const Instruction> sequence);
    void emit_call(const Instruction& instruction, const Instruction* next);
    void emit_barrier(const Instruction& instruction, std::span<const Instruction> sequence);

    Expression use_value(Id id);
    Expression use_repeatable(Id id) { return make_repeatable(use_value(id)); }
    Expression make_repeatable(Expression expression);
    Expression bind_to_let(Expression expression, std::string_view preferred_name = {});
    void define_value(Id id, Expression expression);
    void define_side_effect(const Instruction& instruction, Expression expression, const Instruction* next);
    void add_side_effect(std::string text, Id declared_id = 0);
    void flush_pending_loads();
    Expression make_local_variable(Id id, Id type, bool is_declared_inline);

    Expression emit_index(const Expression& base, Id index);
    Expression get_element(const Expression& base, uint32_t index, const Expression* dynamic_index = nullptr);
    Expression emit_reference(Id pointer);
    Expression emit_load(Expression reference);
    void emit_store(const Instruction& instruction);
    void emit_initializer(const Instruction& variable);
    void emit_assignment(const Expression& reference, Expression value);
    Expression to_storage_layout(const Expression& value, Id type, StorageLayout layout);
    Expression emit_composite(Id type, std::vector<Expression> elements, StorageLayout layout = {});
    Expression emit_logical_copy(const Expression& value, Id type, StorageLayout layout);
    void emit_atomic(const Instruction& instruction, const Instruction* next);

    Expression emit_operation(const Instruction& instruction);
    Expression emit_table_operation(const Instruction& instruction, std::string_view spelling, std::string_view kinds,
                                    std::span<const Id> operands);
    Expression convert_scalar_type(const Expression& value, std::string_view scalar);
    Expression emit_shuffle(const Instruction& instruction);
    Expression emit_constructor(const Instruction& instruction);
    Expression emit_select(const Instruction& instruction);
    Expression emit_insert(const Instruction& instruction);
    Expression emit_wide_arithmetic(const Instruction& instruction);
    Expression emit_extended(const Instruction& instruction);
    Expression emit_modf_or_frexp(const Instruction& instruction);

    static std::string format_handle_type(const ResourcePlan& resource);
    static std::string format_sampler_type(const ResourcePlan& texture) {
        return texture.webgpu.type == "depth" ? "sampler_comparison" : "sampler";
    }
    std::vector<Expression> emit_coordinates(const Expression& texture, Expression coordinate, bool is_projected);
    Expression emit_sample(const Instruction& instruction);
    Expression emit_texel_access(const Instruction& instruction);
    Expression emit_image_query(const Instruction& instruction);

    ModuleIndex index_;
    const StagePlan& plan_;
    Namer namer_;
    TypeTable types_{index_, namer_};
    UsageAnalysis usages_{index_};
    EntryPoint entry_{index_, usages_, types_, namer_};
    Polyfills polyfills_{namer_};
    std::unordered_map<Id, Expression> globals_;
    std::map<Id, std::string> function_names_;
    std::set<Id> called_functions_;
    // For each texture or sampler parameter, the resource that the first call passes.
    std::map<Id, const ResourcePlan*> handle_arguments_;
    std::string constants_;
    std::map<std::pair<uint32_t, uint32_t>, std::string> resources_;
    std::string variables_;
    bool has_derivatives_ = false;
    size_t rebuilt_constant_count_ = 0;

    Id function_ = 0;
    Lines lines_;
    Lines hoisted_lines_;
    size_t loop_depth_ = 0;
    std::unordered_map<Id, Value> values_;
    // Values that read memory and have not been emitted yet. They must be bound before the next side effect.
    std::vector<Id> pending_loads_;
};

}  // namespace lampc::wgsl
