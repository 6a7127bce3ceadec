#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "asset/project.h"
#include "asset/stage.h"
#include "asset/target.h"
#include "backend/common/stage_plan.h"
#include "ir/builder.h"
#include "ir/module.h"
#include "ir/pass_manager.h"
#include "program/linked_program.h"
#include "program/stage_interface.h"
#include "program/type_layout.h"
#include "source/diagnostic.h"
#include "source/preprocessor/token.h"
#include "support/blob.h"

namespace spirv_cross {
class ParsedIR;
}

namespace lampc {

// One stage in the language of one target.
struct Shader {
    Blob code;
    std::string entry_point = "main";
    // The GL extensions that `code` requires.
    std::vector<std::string> extensions;
    // The ids of the specialization constants that the host sets by defining a macro, and of those that it cannot set.
    std::vector<uint32_t> macro_constants;
    std::vector<uint32_t> fixed_constants;
    bool needs_workgroup_count = false;
    bool needs_buffer_sizes = false;
    bool needs_view_mask = false;
};

inline std::string get_spec_constant_macro(uint32_t id) { return "SPIRV_CROSS_CONSTANT_ID_" + std::to_string(id); }

// Thrown by a back end for code that its target cannot express.
struct BackendError {
    BackendError() = default;
    explicit BackendError(std::string message, TokenIndex token_index = no_index)
        : message(std::move(message)), token(token_index) {}

    // A defect of lampc or of one of its libraries, as opposed to a limitation of the target.
    bool is_internal() const { return message.starts_with("internal error"); }

    std::string message;
    // `no_index` unless the module has line information.
    TokenIndex token = no_index;
};

struct PrintContext {
    // The validated result of the back end's passes, as a module and as a SPIR-V binary.
    const spirv::Module& module;
    const Blob& binary;
    // Parses `module` with SPIRV-Cross. Targets whose passes change nothing share the result.
    std::function<const spirv_cross::ParsedIR&()> get_parsed_ir;
    const StagePlan& plan;
    Language language;
    uint32_t version;
    // Set in a second run, whose only purpose is to locate a BackendError in the source.
    bool emit_line_directives;
};

// An output language, listed in backend/backends.cpp. Every function except `print` may be null.
struct Backend {
    // The conventions of gl_Position.
    ClipSpace clip_space = {ClipSpace::Depth::ZeroToOne, ClipSpace::Y::Up};
    // gl_FragCoord has its origin at the lower left, even with the `origin_upper_left` qualifier.
    bool has_lower_left_origin = false;
    // The output is a Vulkan module: it has no slot limits, keeps non-semantic instructions, and obeys Vulkan's rules.
    bool is_vulkan_module = false;

    // Reports each resource of `program` that `target` cannot lay out or bind.
    void (*check)(const LinkedProgram& program, Target target, uint32_t version, Diagnostics& diagnostics) = nullptr;
    // Whether the passes start from the linked module instead of the optimized one.
    bool (*needs_linked_module)(uint32_t version) = nullptr;
    // Runs only on the linked module, in place of the optimizer.
    void (*run_lowering_passes)(spirv::PassManager& passes, spirv::LineInfo lines) = nullptr;
    // Runs after the passes that all back ends share.
    void (*run_passes)(spirv::PassManager& passes, const StagePlan& plan, uint32_t version) = nullptr;
    Shader (*print)(const PrintContext& context) = nullptr;
    // Returns the printed `code` with source lines and the source text. File names are relative to `root`.
    std::string (*add_debug_info)(std::string_view code, const TokenStream& source, const fs::path& root) = nullptr;

    // Whether a block is emitted as a struct of plain uniforms, which the host sets individually.
    bool (*is_plain_uniforms)(ResourceKind kind, const TypeLayout& layout, Language language,
                              uint32_t version) = nullptr;
    // Returns the number of uniform vectors that `stage` occupies, or nullopt if `version` does not limit them.
    std::optional<uint32_t> (*count_uniform_vectors)(const LinkedProgram& program, Stage stage,
                                                     uint32_t version) = nullptr;
};

}  // namespace lampc
