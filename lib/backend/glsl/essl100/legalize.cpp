#include <array>

#include "backend/common/passes.h"
#include "backend/glsl/essl100/passes.h"
#include "ir/passes/optimizer.h"

namespace lampc {
namespace {

constexpr std::array unsupported_core_operations = {spv::OpSMod, spv::OpSRem, spv::OpIsNan, spv::OpIsInf,
                                                    spv::OpOuterProduct};
constexpr std::array unsupported_extended_operations = {
    GLSLstd450SAbs,  GLSLstd450SSign,       GLSLstd450SMin,          GLSLstd450SMax,  GLSLstd450SClamp,
    GLSLstd450Trunc, GLSLstd450Round,       GLSLstd450RoundEven,     GLSLstd450Modf,  GLSLstd450ModfStruct,
    GLSLstd450Sinh,  GLSLstd450Cosh,        GLSLstd450Tanh,          GLSLstd450Asinh, GLSLstd450Acosh,
    GLSLstd450Atanh, GLSLstd450Determinant, GLSLstd450MatrixInverse, GLSLstd450Fma};

void run_optimizer(spirv::Module& module, spirv::OptimizationLevel level, spirv::LineInfo lines) {
    module = spirv::Module(optimize_module(module, level, lines));
}

}  // namespace

void legalize_for_essl100(spirv::PassManager& passes, spirv::LineInfo lines) {
    passes.run("make_loops_counted", make_loops_counted);
    // After inlining, an index that a callee computes from a loop counter is a valid WebGL 1 index.
    passes.run("inline_functions", run_optimizer, spirv::OptimizationLevel::KeepLoops, lines);
    passes.run("apply_polyfills", apply_polyfills, unsupported_core_operations, unsupported_extended_operations);
    passes.run("split_array_values", split_array_values);
    passes.run("lower_dynamic_indices", lower_dynamic_indices, IndexRule::WebGl1);
    passes.run("remove_dead_code", run_optimizer, spirv::OptimizationLevel::DeadCode, lines);
}

}  // namespace lampc
