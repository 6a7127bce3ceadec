#include "ir/module.h"

#include <algorithm>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "ir/builder.h"
#include "ir/pass_manager.h"
#include "ir/passes/passes.h"
#include "ir/validator.h"
#include "support/spirv_module.h"

using namespace lampc::spirv;
using namespace lampc::test;

namespace {

Module make_two_function_module() {
    return assemble_module(R"(
        %100 = OpLabel
        %110 = OpFunctionCall %int %200 %one
        OpSelectionMerge %102 None
        OpBranchConditional %true %101 %102
        %101 = OpLabel
        %111 = OpIMul %int %110 %two
        OpBranch %102
        %102 = OpLabel
        OpReturn)",
                           R"(
        %200 = OpFunction %int None %int_function_type
        %201 = OpFunctionParameter %int
        %202 = OpLabel
        OpReturnValue %201
        OpFunctionEnd)");
}

std::vector<spv::Op> get_opcodes(const Module& module) {
    std::vector<spv::Op> opcodes;
    for (const Instruction& instruction : module.get_instructions()) opcodes.push_back(instruction.op);
    return opcodes;
}

void remove_calls(Module& module) {
    module.erase_instructions([](const Instruction& instruction) { return instruction.op == spv::OpFunctionCall; });
}

}  // namespace

TEST_CASE("a module is parsed into functions and basic blocks") {
    const Module module = make_two_function_module();
    REQUIRE(module.functions.size() == 2);
    const std::vector<BasicBlock>& blocks = module.functions[0].blocks;
    REQUIRE(blocks.size() == 3);
    CHECK(blocks[0].label == 100);
    CHECK(blocks[0].get_body().size() == 1);
    CHECK((*blocks[0].find_merge())[0] == 102);
    CHECK(!blocks[0].is_loop_header());
    CHECK(blocks[1].find_merge() == nullptr);
    CHECK(blocks[2].get_terminator().op == spv::OpReturn);
    CHECK(module.functions[1].get_id() == 200);
    REQUIRE(module.functions[1].get_parameters().size() == 1);
    CHECK(module.functions[1].get_parameters()[0].id == 201);
    CHECK(get_opcodes(module) == std::vector{spv::OpFunction, spv::OpFunctionCall, spv::OpSelectionMerge,
                                             spv::OpBranchConditional, spv::OpIMul, spv::OpBranch, spv::OpReturn,
                                             spv::OpFunction, spv::OpFunctionParameter, spv::OpReturnValue});
    CHECK(get_opcodes(Module()).empty());
}

TEST_CASE("assembling and serializing preserve a module") {
    const Module module = compile_module("shared int x;\nvoid main() {\nif (x > 0)\nx = 1;\n}");
    const auto get_store_line = [](const Module& copy) {
        return std::ranges::find(copy.get_instructions(), spv::OpStore, &Instruction::op)->line;
    };
    CHECK(get_validation_error(module) == "");
    CHECK(Module(module.assemble()).assemble() == module.assemble());
    CHECK(Module(module.serialize()).assemble(LineInfo::Keep) == module.assemble(LineInfo::Keep));
    CHECK(find_universal_validation_error(module.assemble(LineInfo::Keep)).value_or("") == "");
    CHECK(get_store_line(Module(module.assemble(LineInfo::Keep))) == 4);
    CHECK(get_store_line(Module(module.assemble(LineInfo::Drop))) == no_line);
}

TEST_CASE("globals are interned, and removed with their annotations") {
    Module module = make_two_function_module();
    const Id bound = module.get_id_bound();
    CHECK(module.intern_int_constant(2) < bound);
    CHECK(module.intern_int_constant(3) == bound);
    CHECK(module.intern_int_constant(3) == bound);
    CHECK(module.get_constant_int(bound) == 3U);

    const size_t entry_point_size = module.get_entry_point().operands.size();
    const Id input = module.add_variable(spv::StorageClassInput, module[bound].type);
    module.set_name(input, "input");
    module.set_decoration(input, spv::DecorationLocation, 1);
    module.set_decoration(input, spv::DecorationLocation, 2);
    CHECK(module.get_entry_point().operands.back() == input);
    CHECK(module.get_name(input) == "input");
    CHECK(module.find_decoration(input, spv::DecorationLocation) == 2U);
    module.remove_global(input);
    CHECK(module.find_global(input) == nullptr);
    CHECK(module.names.empty());
    CHECK(module.annotations.empty());
    CHECK(module.get_entry_point().operands.size() == entry_point_size);
}

TEST_CASE("Builder::rewrite replaces an instruction and keeps its result id") {
    Module module = make_two_function_module();
    Builder builder(module);
    builder.rewrite([&](const Instruction& instruction) {
        if (instruction.op != spv::OpIMul) return false;
        CHECK(builder.get_function().blocks[builder.get_block_index()].label == 101);
        const Id negation = builder.emit(spv::OpSNegate, instruction.type, {instruction[0]});
        CHECK(builder.get_type(negation) == instruction.type);
        builder.set_result_id(builder.emit(spv::OpISub, instruction.type, {instruction[0], negation}), instruction.id);
        return true;
    });
    const std::vector<Instruction>& instructions = module.functions[0].blocks[1].instructions;
    REQUIRE(instructions.size() == 3);
    CHECK(instructions[1].op == spv::OpISub);
    CHECK(instructions[1].id == 111);
    CHECK(get_validation_error(module) == "");
}

TEST_CASE("PassManager names the pass that invalidates a module") {
    Module module = make_two_function_module();
    PassManager passes(module, true);
    passes.run(
        "add_constant", [](Module& target, int value) { target.intern_int_constant(value); }, 7);
    CHECK(module.get_globals().back()[0] == 7);
    std::string message;
    try {
        passes.run("remove_calls", remove_calls);
    } catch (const InvalidModuleError& error) {
        message = error.what();
    }
    CHECK(message.starts_with("internal error: the pass 'remove_calls' produced invalid SPIR-V: ID '110"));
    // A pass is not responsible for invalid input.
    CHECK_NOTHROW(passes.run("add_constant", [](Module& target) { target.intern_int_constant(8); }));
}

TEST_CASE("PassManager copies a shared module only for a pass that modifies it") {
    const Module original = make_two_function_module();
    CopyOnWriteModule module(original);
    PassManager passes(module, false);
    passes.run("read_only", [](CopyOnWriteModule&) {});
    CHECK(!module.is_modified());
    CHECK_NOTHROW(passes.run("remove_calls", remove_calls));
    CHECK(count_instructions(*module, spv::OpFunctionCall) == 0);
    CHECK(count_instructions(original, spv::OpFunctionCall) == 1);
}

TEST_CASE("convert_layout_copies makes copies between layouts valid") {
    const std::string declarations = R"(
        struct S { bool flag; float values[2]; };
        layout(std140, binding = 0) uniform U { S u; };
        layout(std430, binding = 1) buffer B { S b; bool result; };
    )";
    for (const std::string statement :
         {"b = u;", "b = result ? u : b;", "result = u == b;", "result = bvec2(u.flag, true).x;"}) {
        CAPTURE(statement);
        Module module = compile_module(fmt::format("{}void main() {{{}}}", declarations, statement));
        convert_layout_copies(module);
        CHECK(get_validation_error(module) == "");
    }
}

TEST_CASE("hoist_switch_continues leaves no continue inside a switch") {
    Module module = compile_module(R"(shared int x; void main() {
        for (int i = 0; i < 4; ++i) {
            switch (i) {
                case 0: switch (x) { case 1: continue; } break;
                case 1: for (int j = 0; j < 2; ++j) { if (x == j) continue; x++; } break;
            }
            x++;
        }
    })");
    const size_t variable_count = count_instructions(module, spv::OpVariable);
    hoist_switch_continues(module);
    CHECK(get_validation_error(module) == "");
    // One flag for each of the two switches.
    CHECK(count_instructions(module, spv::OpVariable) == variable_count + 2);

    Function& function = module.functions[0];
    const Id continue_target = (*std::ranges::find_if(function.blocks, &BasicBlock::is_loop_header)->find_merge())[1];
    const auto outer_switch = std::ranges::find_if(
        function.blocks, [](const BasicBlock& block) { return block.get_terminator().op == spv::OpSwitch; });
    CHECK(std::none_of(
        outer_switch, function.find_block((*outer_switch->find_merge())[0]),
        [&](const BasicBlock& block) { return block.get_terminator().operands == Words{continue_target}; }));

    const Words hoisted = module.assemble();
    hoist_switch_continues(module);
    CHECK(module.assemble() == hoisted);
}

TEST_CASE("each optimization level does only its own work") {
    const Module module = compile_module(R"(layout(binding = 0) buffer B { int x; }; int unused_global;
        int add_one(int a) { return a + 1; }
        void main() { for (int i = 0; i < 4; ++i) x = add_one(x); })");
    const Module none(optimize_module(module, OptimizationLevel::None));
    CHECK(std::ranges::count(none.get_globals(), spv::OpVariable, &Instruction::op) == 1);
    CHECK(none.functions.size() == 2);
    const Module keep_loops(optimize_module(module, OptimizationLevel::KeepLoops));
    CHECK(keep_loops.functions.size() == 1);
    CHECK(count_instructions(keep_loops, spv::OpPhi) == 0);
    const Module full(optimize_module(module, OptimizationLevel::Full));
    CHECK(count_instructions(full, spv::OpVariable) == 0);
    CHECK(count_instructions(full, spv::OpPhi) == 1);
}

TEST_CASE("optimizing a shader with buffer references yields a valid module") {
    const std::string declarations = R"(#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node { int x; };
        layout(push_constant) uniform P { Node first; Node second; };
        struct Pair { Node a; Node b[2]; };
        Node get_first() { return first; }
        Node choose() { if (first.x > 0) return first; return second; }
    )";
    // Inlining, merging returns and scalar replacement each create variables.
    for (const std::string body :
         {"get_first().x = 1;", "choose().x = 1;", "Pair p; p.b[1] = first; p.b[second.x].x = 1;"}) {
        CAPTURE(body);
        const Module optimized =
            optimize_with_lines(compile_module(fmt::format("{}void main() {{{}}}", declarations, body)));
        CHECK(get_validation_error(optimized) == "");
        CHECK(optimized.functions.size() == 1);
    }
}

TEST_CASE("folded 8-bit and 16-bit constants are extended according to their type") {
    const Module module =
        optimize_with_lines(compile_module(R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) buffer B { uint16_t a; int16_t b; uint8_t c; };
        void main() {
            int16_t x = int16_t(-2); uint16_t y = uint16_t(65533); int8_t z = int8_t(-4);
            a = uint16_t(x); b = int16_t(y); c = uint8_t(z);
        })"));
    CHECK(get_validation_error(module) == "");
    Words values;
    for (const Instruction& store : module.get_instructions()) {
        if (store.op == spv::OpStore) values.push_back(module.get_constant_int(store[1]).value_or(0));
    }
    CHECK(values == Words{0xFFFE, 0xFFFFFFFD, 0xFC});
}
