#include "backend/common/passes.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "backend/glsl/essl100/passes.h"
#include "backend/hlsl/passes.h"
#include "support/pass_fixture.h"

using namespace lampc;
using spirv::Id;
using spirv::Instruction;
using test::PassFixture;

namespace {

constexpr std::span<const spv::Op> no_core_operations;
const std::string sized_types = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

PassFixture make_fragment_shader(const std::string& statements, const std::string& declarations = "") {
    return PassFixture(declarations +
                       "uniform vec4 a[4]; uniform int n; in vec4 v; out vec4 o;\nvoid main() { o = v; " + statements +
                       " }");
}

// Interprets straight-line scalar code in which each load yields `input`, and returns the last stored value.
double evaluate_scalar_code(const spirv::Module& module, double input) {
    std::map<Id, double> values;
    for (const Instruction& global : module.get_globals()) {
        if (global.op == spv::OpConstant) values[global.id] = std::bit_cast<float>(global[0]);
    }
    double result = 0;
    for (const Instruction& instruction : module.get_instructions()) {
        const auto get_operand = [&](size_t index) { return values.at(instruction[index]); };
        double& value = values[instruction.id];
        if (instruction.op == spv::OpLoad) value = input;
        if (instruction.op == spv::OpStore) result = get_operand(1);
        if (instruction.op == spv::OpFNegate) value = -get_operand(0);
        if (instruction.op == spv::OpFAdd) value = get_operand(0) + get_operand(1);
        if (instruction.op == spv::OpFSub) value = get_operand(0) - get_operand(1);
        if (instruction.op == spv::OpFMul) value = get_operand(0) * get_operand(1);
        if (instruction.op == spv::OpFDiv) value = get_operand(0) / get_operand(1);
        if (instruction.op != spv::OpExtInst) continue;
        const double x = get_operand(2);
        switch (instruction[1]) {
            case GLSLstd450FAbs: value = std::abs(x); break;
            case GLSLstd450FSign: value = x == 0 ? 0 : std::copysign(1.0, x); break;
            case GLSLstd450Floor: value = std::floor(x); break;
            case GLSLstd450Fract: value = x - std::floor(x); break;
            case GLSLstd450Step: value = get_operand(3) < x ? 0 : 1; break;
            case GLSLstd450Exp: value = std::exp(x); break;
            case GLSLstd450Log: value = std::log(x); break;
            case GLSLstd450Sqrt: value = std::sqrt(x); break;
            default: FAIL("unexpected GLSL.std.450 operation ", instruction[1]);
        }
    }
    return result;
}

double evaluate_polyfill(const std::string& function, GLSLstd450 operation, double input) {
    PassFixture shader("in float x; out float o; void main() { o = " + function + "(x); }");
    shader.run_pass(apply_polyfills, no_core_operations, std::span(&operation, 1));
    return evaluate_scalar_code(shader.module, input);
}

// The opcode and the constant of the comparison that controls the first loop.
std::pair<spv::Op, int32_t> get_loop_condition(const PassFixture& shader) {
    const auto& blocks = shader.module.functions[0].blocks;
    const Instruction& comparison = std::ranges::find_if(blocks, &spirv::BasicBlock::is_loop_header)[1].instructions[1];
    return {comparison.op, static_cast<int32_t>(shader.module.get_constant_int(comparison[1]).value_or(0))};
}

}  // namespace

TEST_CASE("adjust_clip_space converts depth and y, unless the convention matches or is unset") {
    const ClipSpace gl{ClipSpace::Depth::MinusOneToOne, ClipSpace::Y::Up};
    const ClipSpace vulkan{ClipSpace::Depth::ZeroToOne, ClipSpace::Y::Down};
    const PassFixture original("in vec4 p; void main() { gl_Position = p; }", "vert");
    PassFixture shader = original;
    CHECK_FALSE(shader.run_pass(adjust_clip_space, gl, gl));
    CHECK_FALSE(shader.run_pass(adjust_clip_space, ClipSpace{}, vulkan));
    CHECK(shader.run_pass(adjust_clip_space, ClipSpace{.y = ClipSpace::Y::Up}, vulkan));
    CHECK(shader.count_instructions(spv::OpFNegate) == 1);
    CHECK(shader.count_instructions(spv::OpFMul) == 0);

    // The far plane has z = w in both conventions.
    for (const auto& [source, target] : {std::pair(gl, vulkan), std::pair(vulkan, gl)}) {
        shader = original;
        CHECK(shader.run_pass(adjust_clip_space, ClipSpace{.depth = source.depth}, target));
        CHECK(evaluate_scalar_code(shader.module, 3) == 3);
    }
}

TEST_CASE("adjust_clip_space converts the position before each return from main and each emitted vertex") {
    const ClipSpace up{.y = ClipSpace::Y::Up};
    const ClipSpace down{.y = ClipSpace::Y::Down};
    PassFixture shader("in vec4 p; void f() { gl_Position = p; }\nvoid main() { f(); if (p.x > 0) return; f(); }",
                       "vert");
    shader.run_pass(adjust_clip_space, up, down);
    CHECK(shader.count_instructions(spv::OpFNegate) == 2);

    shader = PassFixture(
        "layout(points) in; layout(points, max_vertices = 3) out;\n"
        "void main() { gl_Position = vec4(1); EmitVertex(); EmitVertex(); EmitVertex(); }",
        "geom");
    shader.run_pass(adjust_clip_space, up, down);
    CHECK(shader.count_instructions(spv::OpFNegate) == 3);
}

TEST_CASE("apply_polyfills agrees with the C library") {
    for (const double x : {-2.5, -1.5, -0.25, 0.5, 1.75, 3.5}) {
        INFO(x);
        CHECK(evaluate_polyfill("trunc", GLSLstd450Trunc, x) == std::trunc(x));
        CHECK(evaluate_polyfill("roundEven", GLSLstd450RoundEven, x) == std::nearbyint(x));
        CHECK(evaluate_polyfill("sinh", GLSLstd450Sinh, x) == doctest::Approx(std::sinh(x)));
        CHECK(evaluate_polyfill("cosh", GLSLstd450Cosh, x) == doctest::Approx(std::cosh(x)));
        CHECK(evaluate_polyfill("tanh", GLSLstd450Tanh, x) == doctest::Approx(std::tanh(x)));
        CHECK(evaluate_polyfill("asinh", GLSLstd450Asinh, x) == doctest::Approx(std::asinh(x)));
        CHECK(evaluate_polyfill("acosh", GLSLstd450Acosh, x + 4) == doctest::Approx(std::acosh(x + 4)));
        CHECK(evaluate_polyfill("atanh", GLSLstd450Atanh, x / 4) == doctest::Approx(std::atanh(x / 4)));
    }
}

TEST_CASE("apply_polyfills expands only the listed operations") {
    PassFixture shader = make_fragment_shader("o.x = n % 3; o.yz = inverse(mat2(v))[0]; o.w = sinh(v.x);");
    constexpr std::array core = {spv::OpSMod};
    constexpr std::array extended = {GLSLstd450MatrixInverse};
    CHECK(shader.run_pass(apply_polyfills, core, extended));
    CHECK(shader.count_instructions(spv::OpSMod) == 0);
    CHECK(shader.count_calls(GLSLstd450MatrixInverse) == 0);
    CHECK(shader.count_calls(GLSLstd450Sinh) == 1);
    CHECK_FALSE(shader.run_pass(apply_polyfills, core, extended));
}

TEST_CASE("promote_float16_operations converts the operand and the result") {
    constexpr std::array operations = {GLSLstd450Sinh};
    PassFixture shader = make_fragment_shader("o.x = sinh(float16_t(v.x));", sized_types);
    const size_t conversion_count = shader.count_instructions(spv::OpFConvert);
    CHECK(shader.run_pass(promote_float16_operations, operations));
    CHECK(shader.count_instructions(spv::OpFConvert) == conversion_count + 2);
    CHECK(shader.module[shader.get_first(spv::OpExtInst).type][0] == 32);
}

TEST_CASE("promote_float16_operations converts a matrix by column") {
    constexpr std::array operations = {GLSLstd450MatrixInverse};
    PassFixture shader = make_fragment_shader("o.xy = inverse(f16mat2(v))[0];", sized_types);
    const size_t conversion_count = shader.count_instructions(spv::OpFConvert);
    CHECK(shader.run_pass(promote_float16_operations, operations));
    CHECK(shader.count_instructions(spv::OpFConvert) == conversion_count + 2 + 2);
}

TEST_CASE("narrow_shift_counts makes the count of a 64-bit shift 32 bits wide") {
    PassFixture shader = make_fragment_shader("o.x = float(int64_t(v.x) << int64_t(v.y));", sized_types);
    shader.run_pass(narrow_shift_counts);
    const Instruction& count = shader.get_first(spv::OpSConvert);
    CHECK(shader.get_first(spv::OpShiftLeftLogical)[1] == count.id);
    CHECK(shader.module[count.type][0] == 32);
}

TEST_CASE("lower_dynamic_indices selects among all elements for WebGL 1, unless the index is a loop counter") {
    const auto count_selects = [](const std::string& statements) {
        PassFixture shader = make_fragment_shader(statements);
        shader.run_pass(make_loops_counted);
        shader.run_pass(lower_dynamic_indices, IndexRule::WebGl1);
        return shader.count_instructions(spv::OpSelect);
    };
    CHECK(count_selects("o = a[n];") == 3);
    CHECK(count_selects("o[n] = 1.0;") == 4);
    CHECK(count_selects("o.x = (v + v)[n];") == 3);
    CHECK(count_selects("for (int i = 0; i < 2; ++i) for (int j = 0; j < 2; ++j) if (n > 0) o += a[i * 2 + j];") == 0);
    CHECK(count_selects("int i; for (i = 0; i < 3; ++i) o += v; o += a[i];") == 3);
}

TEST_CASE("lower_dynamic_indices rewrites only stores to vectors and matrices for Direct3D") {
    PassFixture shader = make_fragment_shader("vec4 t[2]; t[n] = a[n]; o = t[0]; o.x = t[1][n];");
    shader.run_pass(lower_dynamic_indices, IndexRule::Direct3D);
    CHECK(shader.count_instructions(spv::OpSelect) == 0);
    shader = make_fragment_shader("mat3 m = mat3(1); m[n] = v.xyz; o.xyz = m[0];");
    shader.run_pass(lower_dynamic_indices, IndexRule::Direct3D);
    CHECK(shader.count_instructions(spv::OpSelect) == 3);
}

TEST_CASE("lower_dynamic_indices rejects an index that needs more than 8192 comparisons") {
    PassFixture shader = make_fragment_shader("o.x = large[n];", "float large[8194];");
    CHECK_THROWS_AS(shader.run_pass(lower_dynamic_indices, IndexRule::WebGl1), BackendError);
}

TEST_CASE("make_loops_counted keeps a constant bound, and limits every other loop") {
    const auto rewrite_loop = [](const std::string& statements) {
        PassFixture shader = make_fragment_shader(statements);
        shader.run_pass(make_loops_counted);
        return get_loop_condition(shader);
    };
    CHECK(rewrite_loop("for (int i = 0; i <= 3; ++i) o += v;") == std::pair(spv::OpSLessThanEqual, 3));
    CHECK(rewrite_loop("for (int i = 1; i < n; i += 2) o += v;") == std::pair(spv::OpSLessThan, 1 + 2 * 32767));
    CHECK(rewrite_loop("for (int i = 9; i > n; --i) o += v;") == std::pair(spv::OpSGreaterThan, 9 - 32767));
    CHECK(rewrite_loop("for (int i = 0; i < 3; ++i) i += n;") == std::pair(spv::OpSLessThan, 32767));
    CHECK(rewrite_loop("while (o.x < 1) o += v;") == std::pair(spv::OpSLessThan, 32767));
    CHECK(rewrite_loop("do { o += v; } while (o.x < 1 && sin(o.y) < 0);") == std::pair(spv::OpSLessThan, 32767));
}

TEST_CASE("legalize_for_essl100 inlines functions, so a loop counter is a valid index in a callee") {
    PassFixture shader = make_fragment_shader("for (int i = 0; i < 4; ++i) o += get_element(i);",
                                              "uniform vec4 b[4]; vec4 get_element(int index) { return b[index]; }");
    shader.run_passes([](spirv::PassManager& passes) { legalize_for_essl100(passes, spirv::LineInfo::Drop); });
    CHECK(shader.module.functions.size() == 1);
    CHECK(shader.count_instructions(spv::OpSelect) == 0);
    // The counter is still a variable, which SPIRV-Cross needs to print a for loop.
    CHECK(shader.count_instructions(spv::OpPhi) == 0);
    CHECK(get_loop_condition(shader) == std::pair(spv::OpSLessThan, 4));
}

TEST_CASE("legalize_for_essl100 removes the access chain that lower_dynamic_indices has replaced") {
    const auto has_dynamic_index = [](const spirv::Module& module) {
        return std::ranges::any_of(module.get_instructions(), [&](const Instruction& chain) {
            return is_access_chain(chain) && module.find_global(chain.operands.back()) == nullptr;
        });
    };
    PassFixture shader = make_fragment_shader("o = a[n];");
    PassFixture lowered_only = shader;
    lowered_only.run_pass(lower_dynamic_indices, IndexRule::WebGl1);
    REQUIRE(has_dynamic_index(lowered_only.module));
    shader.run_passes([](spirv::PassManager& passes) { legalize_for_essl100(passes, spirv::LineInfo::Drop); });
    CHECK(shader.count_instructions(spv::OpSelect) == 3);
    CHECK_FALSE(has_dynamic_index(shader.module));
}

TEST_CASE("split_array_values copies an array by element") {
    PassFixture shader = make_fragment_shader("vec4 copy[4] = source; o = copy[1];", "vec4 source[4];");
    const size_t store_count = shader.count_instructions(spv::OpStore);
    shader.run_pass(split_array_values);
    CHECK(shader.count_instructions(spv::OpStore) == store_count - 1 + 4);
    CHECK(std::ranges::none_of(shader.module.get_instructions(), [&](const Instruction& instruction) {
        return instruction.type != 0 && shader.module[instruction.type].op == spv::OpTypeArray;
    }));

    shader = make_fragment_shader("float copy[4097] = source; o.x = copy[1];", "float source[4097];");
    CHECK_THROWS_AS(shader.run_pass(split_array_values), BackendError);
}

TEST_CASE("split_storage_arrays copies a storage block's array by element") {
    PassFixture shader("buffer B { float source[3]; float target[3]; }; void main() { target = source; }", "comp");
    CHECK(shader.run_pass(split_storage_arrays, shader.plan));
    CHECK(shader.count_instructions(spv::OpLoad) == 3);
    CHECK(shader.count_instructions(spv::OpStore) == 3);
}

TEST_CASE("clamp_constant_indices guards only operands that can be invalid at compile time") {
    CHECK_FALSE(make_fragment_shader("for (int i = 0; i < 4; ++i) o += a[i] / (n / (i + 1)) + a[n];")
                    .optimize()
                    .run_pass(clamp_constant_indices));

    PassFixture shader = make_fragment_shader("for (int i = 0; i < 5; ++i) o += a[i] * (n / i);").optimize();
    CHECK(shader.run_pass(clamp_constant_indices));
    REQUIRE(shader.count_calls(GLSLstd450UMin) == 1);
    CHECK(shader.module.get_constant_int(shader.get_first(spv::OpExtInst)[3]) == 3U);
    CHECK(shader.get_first(spv::OpSDiv)[1] == shader.get_first(spv::OpSelect).id);
}

TEST_CASE("disable_loop_unrolling marks exactly the loops that contain a derivative") {
    PassFixture shader = make_fragment_shader(
        "for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j) o += dFdx(o);\n"
        "[[unroll]] for (int i = 0; i < n; ++i) o += v;\no += dFdy(o);",
        "#extension GL_EXT_control_flow_attributes : require\n");
    shader.optimize().run_passes(run_fxc_passes);
    spirv::Words controls;
    for (const Instruction& instruction : shader.module.get_instructions()) {
        if (instruction.op == spv::OpLoopMerge) controls.push_back(instruction[2]);
    }
    CHECK(controls == spirv::Words{spv::LoopControlDontUnrollMask, spv::LoopControlDontUnrollMask, 0});
}

TEST_CASE("add_returns_after_discards changes only functions that return a value") {
    PassFixture shader(
        "in float x; out float o; float f() { if (x < 0) discard; return x; }\n"
        "void main() { if (x > 1) discard; o = f(); }");
    shader.run_passes(run_fxc_passes);
    CHECK(shader.count_instructions(spv::OpKill) == 1);
    CHECK(shader.count_instructions(spv::OpDemoteToHelperInvocation) == 1);
    CHECK(shader.count_instructions(spv::OpReturnValue) == 2);
}

TEST_CASE("remove_conservative_depth removes the execution mode") {
    PassFixture shader = make_fragment_shader("gl_FragDepth = v.z;", "layout(depth_less) out float gl_FragDepth;");
    const auto has_mode = [&] {
        return std::ranges::any_of(shader.module.preamble, [](const Instruction& mode) {
            return mode.op == spv::OpExecutionMode && mode[1] == spv::ExecutionModeDepthLess;
        });
    };
    REQUIRE(has_mode());
    shader.run_passes(run_fxc_passes);
    CHECK_FALSE(has_mode());
}

TEST_CASE("zero_undefined_values replaces OpUndef with a null constant") {
    PassFixture shader = make_fragment_shader("");
    const Id undefined = shader.module.add_global({.op = spv::OpUndef, .type = shader.get_first(spv::OpLoad).type});
    shader.run_passes(run_fxc_passes);
    CHECK(shader.module[undefined].op == spv::OpConstantNull);
}

TEST_CASE("pad_constant_buffers fills the gaps that Direct3D would close") {
    PassFixture shader =
        make_fragment_shader("o.xy = s.second;", "struct S { float first; vec2 second; }; uniform U { S s; };");
    CHECK(shader.run_backend_passes(Language::Hlsl, 50));
    // std140 aligns the vec2 to offset 8, and Direct3D to offset 4.
    CHECK(shader.module.get_member_name(shader.find_global("S"), 1) == "lampc_pad4");
}

TEST_CASE("add_unused_inputs declares a varying that only the vertex stage has") {
    PassFixture shader(
        {{"a.vert", "#version 450\n" + sized_types +
                        "layout(location = 0) out float16_t unused; layout(location = 1) out vec4 v;\n"
                        "void main() { unused = 1.0hf; v = gl_Position = vec4(1); }"},
         {"a.frag", "#version 450\nlayout(location = 1) in vec4 v; out vec4 o; void main() { o = v; }"}});
    CHECK(shader.run_backend_passes(Language::Hlsl, 62));
    CHECK(shader.module.find_decoration(shader.find_global("unread_0"), spv::DecorationLocation) == 0U);
}

TEST_CASE("unify_block_layouts replaces an explicit offset with padding") {
    PassFixture shader =
        make_fragment_shader("o += late;", "uniform U { vec4 early; layout(offset = 32) vec4 late; };");
    CHECK(shader.run_backend_passes(Language::Glsl, 330));
    CHECK(shader.module.get_member_name(shader.find_global("U"), 1) == "lampc_pad16");
}

TEST_CASE("split_read_write_images splits an image unless its format is 32-bit and single-channel") {
    const auto make_shader = [](const std::string& format) {
        return PassFixture("layout(" + format +
                               ") uniform image2D canvas;\n"
                               "void main() { imageStore(canvas, ivec2(0), imageLoad(canvas, ivec2(1))); }",
                           "comp");
    };
    CHECK_FALSE(make_shader("r32f").run_backend_passes(Language::Essl, 310));
    PassFixture shader = make_shader("rgba8");
    CHECK(shader.run_backend_passes(Language::Essl, 310));
    CHECK(shader.module.find_decoration(shader.find_global("canvas"), spv::DecorationNonWritable).has_value());
    CHECK(shader.module.find_decoration(shader.find_global("lampc_store_canvas"), spv::DecorationNonReadable)
              .has_value());
}

TEST_CASE("make_struct_names_unique renames the layout variants of a struct") {
    PassFixture shader(
        "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Node;\n"
        "struct Link { Node next; }; buffer Root { Link first; };\n"
        "layout(buffer_reference) buffer Node { Link link; };\nvoid main() { Link copy = first; copy.next.link = "
        "first; }",
        "comp");
    const auto count_links = [&] {
        return std::ranges::count_if(shader.module.get_globals(), [&](const Instruction& type) {
            return shader.module.get_name(type.id) == "Link";
        });
    };
    REQUIRE(count_links() > 1);
    shader.run_backend_passes(Language::Msl, 22);
    CHECK(count_links() == 1);
}
