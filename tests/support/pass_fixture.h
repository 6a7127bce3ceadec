#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <GLSL.std.450.h>
#include <doctest/doctest.h>
#include <spirv.hpp>

#include "asset/target.h"
#include "backend/backends.h"
#include "backend/common/stage_plan.h"
#include "compiler/compiler.h"
#include "ir/function.h"
#include "ir/module.h"
#include "ir/pass_manager.h"
#include "ir/passes/optimizer.h"
#include "program/linked_module.h"
#include "program/linked_program.h"
#include "support/memory_project.h"

namespace test {

// The linked module of one GLSL 450 shader, on which back-end passes run with validation.
class PassFixture {
public:
    // `source` omits the #version line. `extension` selects the stage.
    explicit PassFixture(const std::string& source, const std::string& extension = "frag")
        : PassFixture({std::pair("a." + extension, "#version 450\n" + source)}) {}

    // The module is that of the last stage.
    explicit PassFixture(std::initializer_list<std::pair<std::string, std::string>> files) {
        MemoryProject project(files);
        const lampc::CompiledMaterial result = project.compile("spirv");
        REQUIRE_MESSAGE(result.program.has_value(), format_headlines(result.diagnostics));
        const lampc::LinkedProgram& program = result.program->variants[0];
        module = lampc::create_linked_module(program, program.stages.back());
        plan = lampc::create_stage_plan(program, program.stages.back(), {});
    }

    PassFixture& optimize(lampc::spirv::OptimizationLevel level = lampc::spirv::OptimizationLevel::Full) {
        module = lampc::spirv::Module(lampc::spirv::optimize_module(module, level));
        return *this;
    }

    // Calls `run_passes(PassManager&)`, and returns whether a pass requested a mutable module.
    template <typename RunPasses>
    bool run_passes(const RunPasses& run_passes) {
        lampc::spirv::CopyOnWriteModule result(module);
        lampc::spirv::PassManager passes(result, true);
        run_passes(passes);
        if (result.is_modified()) module = *result;
        return result.is_modified();
    }

    template <typename Pass, typename... Arguments>
    bool run_pass(const Pass& pass, const Arguments&... arguments) {
        return run_passes([&](lampc::spirv::PassManager& passes) { passes.run("test", pass, arguments...); });
    }

    bool run_backend_passes(lampc::Language language, uint32_t version) {
        return run_passes(
            [&](lampc::spirv::PassManager& passes) { get_backend(language).run_passes(passes, plan, version); });
    }

    size_t count_instructions(spv::Op op) const {
        return static_cast<size_t>(std::ranges::count(module.get_instructions(), op, &lampc::spirv::Instruction::op));
    }

    size_t count_calls(GLSLstd450 operation) const {
        return static_cast<size_t>(std::ranges::count_if(module.get_instructions(), [&](const auto& instruction) {
            return get_glsl_operation(module, instruction) == operation;
        }));
    }

    const lampc::spirv::Instruction& get_first(spv::Op op) const {
        REQUIRE(count_instructions(op) != 0);
        return *std::ranges::find(module.get_instructions(), op, &lampc::spirv::Instruction::op);
    }

    // Returns 0 if no global has that name.
    lampc::spirv::Id find_global(std::string_view name) const {
        for (const lampc::spirv::Instruction& global : module.get_globals()) {
            if (module.get_name(global.id) == name) return global.id;
        }
        return 0;
    }

    lampc::spirv::Module module;
    lampc::StagePlan plan;
};

}  // namespace test
