#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include "ir/analysis/control_flow.h"
#include "ir/analysis/def_use.h"
#include "ir/analysis/size.h"
#include "ir/analysis/uniformity.h"
#include "ir/analysis/value_ranges.h"
#include "support/spirv_module.h"

using namespace lampc::spirv;
using namespace lampc::test;

namespace {

using Indices = std::vector<size_t>;

Indices to_vector(std::span<const size_t> indices) { return {indices.begin(), indices.end()}; }

// A loop that contains a switch with a fallthrough, and whose continue target no branch reaches. Label 10n has index n.
Module make_loop_module() {
    return assemble_module(R"(
        %100 = OpLabel OpBranch %101
        %101 = OpLabel OpLoopMerge %107 %106 None OpBranch %102
        %102 = OpLabel OpSelectionMerge %105 None OpSwitch %one %105 0 %103 1 %104
        %103 = OpLabel OpBranch %104
        %104 = OpLabel OpBranch %105
        %105 = OpLabel OpBranch %107
        %106 = OpLabel OpBranch %101
        %107 = OpLabel OpReturn
        %108 = OpLabel OpUnreachable)");
}

// One letter for each barrier in layout order: 'd' if it is divergent and 'u' if it is not. `varying` differs between
// invocations and `u` does not.
std::string classify_barriers(UniformityRules rules, const std::string& body, const std::string& functions = "") {
    Module module = compile_module(
        "layout(local_size_x = 8) in;\n#define varying (gl_LocalInvocationID.x == 0)\n"
        "layout(binding = 0) uniform U { int u; }; layout(binding = 1) buffer B { int values[]; };\n" +
        functions + "void main() {" + body + "}");
    // As in the back ends: HLSL is generated from the optimized module, and WGSL from the unoptimized one.
    if (rules == UniformityRules::Fxc) module = optimize_with_lines(module);
    const DefUse def_use(module);
    const Uniformity uniformity(def_use, rules, [&](const Instruction& variable) {
        return variable[0] == spv::StorageClassInput || module.get_name(module.get_pointee_type(variable.type)) == "B";
    });
    std::string result;
    for (const Function& function : module.functions) {
        for (const BasicBlock& block : function.blocks) {
            for (const Instruction& instruction : block.instructions) {
                if (instruction.op == spv::OpControlBarrier) result += uniformity.is_divergent(block) ? 'd' : 'u';
            }
        }
    }
    return result;
}

// The range of the index in the only access to `values`.
ValueRange get_index_range(const std::string& body) {
    const Module module = optimize_with_lines(compile_module(
        "layout(binding = 0) uniform U { int u; }; layout(binding = 1) buffer B { int data[64]; } values;\n"
        "#define values values.data\nvoid main() {" +
        body + "}"));
    const DefUse def_use(module);
    const ValueRanges ranges(def_use);
    for (const BasicBlock& block : module.functions[0].blocks) {
        for (const Instruction& chain : block.instructions) {
            if (is_access_chain(chain) && module.get_name(chain[0]) == "values")
                return ranges.get_range(chain[2], block);
        }
    }
    FAIL("the shader has no access to 'values'");
    return {};
}

using Bounds = std::pair<int64_t, int64_t>;

Bounds get_index_bounds(const std::string& body) {
    const ValueRange range = get_index_range(body);
    CHECK(!range.is_dynamic);
    return {range.low, range.high};
}

}  // namespace

TEST_CASE("the control-flow graph has an edge for each branch target") {
    const Module module = make_loop_module();
    const ControlFlowGraph graph(module.functions[0]);
    CHECK(graph.get_index(104) == 4);
    CHECK(graph.get_block(107).get_terminator().op == spv::OpReturn);
    CHECK(to_vector(graph.get_successors(1)) == Indices{2});
    CHECK(to_vector(graph.get_successors(2)) == Indices{5, 3, 4});
    CHECK(graph.get_successors(7).empty());
}

TEST_CASE("dominance includes the edges to merge blocks and continue targets") {
    const Module module = make_loop_module();
    const DominatorTree tree{ControlFlowGraph(module.functions[0])};
    Indices dominators;
    for (size_t block = 0; block < 9; ++block) dominators.push_back(tree.get_immediate_dominator(block));
    CHECK(dominators == Indices{no_block, 0, 1, 2, 2, 2, 1, 1, no_block});
}

TEST_CASE("constructs nest, and exclude their merge blocks") {
    const Module module = make_loop_module();
    const ConstructTree tree{ControlFlowGraph(module.functions[0])};
    REQUIRE(tree.get_constructs().size() == 2);
    const Construct& loop = tree.get_constructs()[0];
    const Construct& selection = tree.get_constructs()[1];
    CHECK(loop.kind == Construct::Kind::Loop);
    CHECK(Words{loop.header, loop.continue_target, loop.merge} == Words{101, 106, 107});
    CHECK(selection.kind == Construct::Kind::Switch);
    CHECK(selection.parent == &loop);
    CHECK(selection.depth == 2);
    CHECK(selection.loop_depth == 1);
    const Construct* const expected[] = {nullptr, &loop, &selection, &selection, &selection,
                                         &loop,   &loop, nullptr,    nullptr};
    for (size_t block = 0; block < 9; ++block) {
        CAPTURE(block);
        CHECK(tree.find_innermost(block) == expected[block]);
        CHECK(tree.find_loop(block) == (expected[block] != nullptr ? &loop : nullptr));
    }
}

TEST_CASE("def-use follows access chains and ignores literal operands") {
    const Module module = assemble_module(R"(
        %100 = OpLabel
        %101 = OpVariable %array_pointer Function
        %102 = OpAccessChain %ivec2_pointer %101 %one
        %103 = OpAccessChain %int_pointer %102 %zero
        %104 = OpLoad %int %103
        %105 = OpIAdd %int %104 %104
        OpStore %103 %105
        OpSelectionMerge %106 None
        OpSwitch %105 %106 104 %106
        %106 = OpLabel
        OpReturn)");
    const DefUse def_use(module);
    const auto get_user_opcodes = [&](Id id) {
        std::vector<spv::Op> opcodes;
        for (const Instruction* user : def_use.get_users(id)) opcodes.push_back(user->op);
        return opcodes;
    };
    const Id one = def_use[102][1];
    CHECK(def_use[one].op == spv::OpConstant);
    CHECK(def_use.find_local_definition(one) == nullptr);
    CHECK(&def_use.get_function(module.get_entry_point()[1]) == module.functions.data());
    CHECK(def_use.get_root(103) == 101);
    CHECK(def_use.get_access_path(103).indices == Words{one, def_use[103][1]});
    CHECK(get_user_opcodes(103) == std::vector{spv::OpLoad, spv::OpStore});
    CHECK(get_user_opcodes(104) == std::vector{spv::OpIAdd});
    CHECK(get_user_opcodes(105) == std::vector{spv::OpStore, spv::OpSwitch});
}

TEST_CASE("control flow diverges at a varying condition and reconverges at the merge block") {
    const std::pair<std::string, std::string> cases[] = {
        {"if (u > 0) barrier();", "u"},
        {"if (varying) barrier(); barrier();", "du"},
        {"if (values[0] > 0) barrier();", "d"},
        {"switch (gl_LocalInvocationID.x) { case 0: barrier(); } barrier();", "du"},
        {"int x = 0; if (varying) x = u; if (x > 0) barrier();", "d"},
        {"for (int i = 0; i < u; ++i) { if (varying) values[i] = 0; barrier(); }", "u"},
        {"for (int i = 0; i < u; ++i) { barrier(); if (varying) break; } barrier();", "du"},
        {"for (int i = 0; i < u; ++i) { if (varying) continue; barrier(); } barrier();", "du"},
        {"do { barrier(); } while (varying); barrier();", "du"},
        {"do { barrier(); } while (u > 0);", "u"},
        {"barrier(); if (varying) return; barrier();", "ud"},
    };
    for (const auto& test_case : cases) {
        CAPTURE(test_case.first);
        CHECK(classify_barriers(UniformityRules::Fxc, test_case.first) == test_case.second);
        CHECK(classify_barriers(UniformityRules::Wgsl, test_case.first) == test_case.second);
    }
}

TEST_CASE("the rules of FXC and WGSL differ on early exits and on the length of a runtime array") {
    const std::string early_return = "if (u > 0) { barrier(); if (varying) return; } barrier();";
    CHECK(classify_barriers(UniformityRules::Fxc, early_return) == "dd");
    CHECK(classify_barriers(UniformityRules::Wgsl, early_return) == "ud");
    CHECK(classify_barriers(UniformityRules::Wgsl,
                            "switch (u) { case 0: barrier(); if (varying) break; case 1: barrier(); } barrier();") ==
          "udu");
    CHECK(classify_barriers(UniformityRules::Fxc, "if (values.length() > 0) barrier();") == "u");
    CHECK(classify_barriers(UniformityRules::Wgsl, "if (values.length() > 0) barrier();") == "d");
}

TEST_CASE("WGSL's uniformity follows calls, parameters and results") {
    const auto classify = [](const std::string& body, const std::string& functions) {
        return classify_barriers(UniformityRules::Wgsl, body, functions);
    };
    CHECK(classify("f(u > 0);", "void f(bool b) { if (b) barrier(); }") == "u");
    CHECK(classify("f(varying);", "void f(bool b) { if (b) barrier(); }") == "d");
    CHECK(classify("if (varying) f();", "void f() { barrier(); }") == "d");
    CHECK(classify("f(); barrier();", "void f() { if (varying) return; values[0] = 1; }") == "u");
    CHECK(classify("if (f()) barrier();", "bool f() { if (varying) return true; return false; }") == "d");
    CHECK(classify("bool b; f(b); if (b) barrier();", "void f(out bool b) { b = varying; }") == "d");
}

TEST_CASE("value ranges cover the iterations of counted loops") {
    CHECK(get_index_bounds("values[5] = 0;") == Bounds(5, 5));
    CHECK(get_index_bounds("for (int i = 0; i < 8; ++i) values[i] = 0;") == Bounds(0, 7));
    CHECK(get_index_bounds("for (int i = 1; i <= 8; i += 3) values[i] = 0;") == Bounds(1, 7));
    CHECK(get_index_bounds("for (int i = 8; i > 0; --i) values[2 * i - 3] = 0;") == Bounds(-1, 13));
    CHECK(get_index_bounds("for (int i = 0; i < 4; ++i) for (int j = 0; j < i; ++j) values[i + j] = 0;") ==
          Bounds(0, 5));
    // After the loop, the counter is beyond the bound.
    CHECK(!get_index_range("int i = 0; while (i < 8) { barrier(); ++i; } values[i] = 0;").is_within(0, 7));
}

TEST_CASE("a value that depends on a resource has a dynamic range") {
    CHECK(get_index_range("values[u + 1] = 0;").is_dynamic);
    CHECK(get_index_range("for (int i = 0; i < u; ++i) values[i] = 0;").is_dynamic);
}

TEST_CASE("sizes expand nested types and inline calls") {
    const Module module = compile_module(R"(
        struct S { vec3 a; mat2 b[4]; }; shared S s[5];
        void f() { if (s[0].a.x > 0) s[1].a.x = 0; }
        void g() { f(); f(); }
        void main() { for (int i = 0; i < 2; ++i) g(); g(); })");
    const auto variable = std::ranges::find(module.get_globals(), spv::OpVariable, &Instruction::op);
    const TypeSize type = measure_types(module)[module.get_pointee_type(variable->type)];
    CHECK(type.scalar_count == 5 * (3 + 4 * 4));
    CHECK(type.depth == 3);
    const CodeSize code = measure_inlined_code(module);
    CHECK(code.branch_count == 1 + 2 * 2);
    CHECK(code.depth == 2);
}
