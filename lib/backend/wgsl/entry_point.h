#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <spirv.hpp>

#include "backend/wgsl/expression.h"
#include "backend/wgsl/module_index.h"
#include "backend/wgsl/namer.h"
#include "backend/wgsl/types.h"
#include "backend/wgsl/usage.h"

namespace lampc::wgsl {

// Maps stage inputs to parameters of `main`, and outputs to members of `out`, which `main` returns. An input or output
// that another function uses is a private variable. A matrix, array or struct occupies one location per vector.
class EntryPoint {
public:
    EntryPoint(const ModuleIndex& index, const UsageAnalysis& usages, TypeTable& types, Namer& namer);

    // Returns the reference to an input or output variable. For gl_PerVertex, use `get_built_in_member`.
    Expression get_reference(Id variable);
    // Returns nullopt for gl_PointSize, whose stores are dropped.
    std::optional<Expression> get_built_in_member(Id variable, uint32_t member);
    // Returns gl_FragCoord, even if the shader does not declare it.
    Expression get_frag_coord();

    // The text from `(` to the return type. Call this after all functions have been emitted.
    std::string format_signature() const;
    std::string format_declarations() const;
    std::vector<std::string> format_prologue() const;
    // The last statements of `main`, including the return.
    std::vector<std::string> format_epilogue() const;

private:
    struct LocationCursor {
        Id variable;
        uint32_t location;
        // For a member of an interface block: the struct type and the member index.
        std::optional<std::pair<Id, uint32_t>> member;
    };

    std::string format_attributes(LocationCursor& cursor, Id type);
    void for_each_element(Id type, const std::string& name, LocationCursor& cursor,
                          const std::function<void(Id, const std::string&, const std::string&)>& visit);
    Expression add_input(Id type, const std::string& name, LocationCursor& cursor);
    Expression add_built_in_input(Id variable, spv::BuiltIn built_in);
    Expression copy_input(Id variable, const Expression& value, const std::string& name);
    void add_output(const Instruction& variable);
    void add_output_elements(const Expression& source, const std::string& name, LocationCursor& cursor);
    Expression add_output_member(const std::string& attributes, const std::string& preferred_name,
                                 const std::string& type_name, Id type);

    const ModuleIndex& index_;
    const UsageAnalysis& usages_;
    TypeTable& types_;
    Namer& namer_;
    spv::ExecutionModel model_;
    std::string output_variable_;
    std::string outputs_type_;
    bool is_output_private_ = false;
    bool reads_subpass_ = index_.module.has_capability(spv::CapabilityInputAttachment);
    std::map<Id, Expression> references_;
    std::optional<Expression> position_;
    std::optional<Expression> frag_coord_;
    std::vector<std::string> parameters_;
    Namer member_names_;
    std::string output_members_;
    std::string private_declarations_;
    std::vector<std::string> input_copies_;
    std::vector<std::string> output_copies_;
};

}  // namespace lampc::wgsl
