#include <string>
#include <string_view>

#include "backend/wgsl/expression.h"
#include "backend/wgsl/namer.h"
#include "backend/wgsl/structurizer.h"
#include "support/memory_project.h"
#include "support/sandbox.h"

using namespace lampc::wgsl;

namespace {

// `source` starts at line 4.
std::string make_compute_shader(std::string_view source) {
    return "#version 450\nlayout(local_size_x = 8) in;\n"
           "uniform Input { int count; }; buffer Output { int result; };\n" +
           std::string(source);
}

std::string compile_to_wgsl(std::string_view source) {
    test::MemoryProject project({{"a.comp", make_compute_shader(source)}});
    return test::get_output(project.compile("wgsl"), "wgsl/a.comp.wgsl");
}

std::string check_on_wgsl(std::string_view source) {
    test::MemoryProject project({{"a.comp", make_compute_shader(source)}});
    return test::format_headlines(project.compile("wgsl").diagnostics);
}

// Prints the control flow of `statements`, with each body in braces and `.` for consecutive instruction sequences.
std::string format_statements(const StatementList& statements) {
    constexpr std::string_view names[] = {".",    "if",    "shortcircuit", "loop", "switch",
                                          "test", "break", "continue",     "exit"};
    std::string text;
    for (const Statement& statement : statements) {
        if (statement.kind == Statement::Kind::Sequence && text.ends_with('.')) continue;
        text += names[static_cast<size_t>(statement.kind)];
        for (const StatementList& body : statement.bodies) text += '{' + format_statements(body) + '}';
    }
    return text;
}

std::string structurize_main(const std::string& body) {
    test::MemoryProject project({{"a.comp", make_compute_shader("void main() {" + body + "}")}});
    project.options.emit.optimize = false;
    const lampc::spirv::Module module(
        lampc::spirv::to_words(test::get_output(project.compile("spirv"), "spirv/a.comp.spv")));
    return format_statements(structurize_function(ModuleIndex(module), module.get_entry_point()[1]));
}

}  // namespace

TEST_CASE("WGSL names are unique and do not shadow predeclared names") {
    Namer namer;
    CHECK(namer.make_global_name("light", "") == "light");
    CHECK(namer.make_global_name("light", "") == "light2");
    CHECK(namer.make_global_name("light2", "") == "light2_2");
    CHECK(namer.make_global_name("array<f32>", "fallback") == "fallback");
    CHECK(namer.make_global_name("step", "") == "step_");
    CHECK(make_member_name("step") == "step");
    CHECK(namer.make_global_name("vec", "") == "vec");
    CHECK(namer.make_global_name("vec", "") == "vec2_");
}

TEST_CASE("a WGSL local name is reusable in the next function, and a global name is not") {
    Namer namer;
    CHECK(namer.make_global_name("color", "") == "color");
    CHECK(namer.make_local_name("sum", "") == "sum");
    CHECK(namer.make_global_name("sum", "") == "sum2");
    namer.begin_function();
    CHECK(namer.make_local_name("sum", "") == "sum");
    CHECK(namer.make_local_name("sum", "") == "sum3");
    CHECK(namer.make_local_name("color", "") == "color2");
}

// The expected text follows the section "Operator Precedence and Associativity" of the WGSL specification.
TEST_CASE("WGSL expressions have the parentheses that the grammar requires") {
    const Expression a = make_identifier("a", 0);
    const auto apply_left = [&](std::string_view inner, std::string_view outer) {
        return make_binary(make_binary(a, inner, a, 0), outer, a, 0).text;
    };
    CHECK(apply_left("*", "+") == "a * a + a");
    CHECK(apply_left("+", "*") == "(a + a) * a");
    CHECK(apply_left("-", "-") == "a - a - a");
    CHECK(apply_left("&&", "&&") == "a && a && a");
    CHECK(apply_left("&&", "||") == "(a && a) || a");
    CHECK(apply_left("<", "==") == "(a < a) == a");
    CHECK(apply_left("+", "<<") == "(a + a) << a");
    CHECK(make_binary(a, "-", make_binary(a, "-", a, 0), 0).text == "a - (a - a)");
    CHECK(make_unary("-", make_literal("-1")).text == "-(-1)");
    CHECK(make_call("f", 0, {make_binary(a, "<", a, 0), make_binary(a, ">", a, 0)}).text == "f((a < a), a > a)");
}

TEST_CASE("the WGSL structurizer rebuilds the statements of the source") {
    CHECK(structurize_main("if (count > 0) result = 1; else result = 2;") == ".if{.}{.}exit");
    CHECK(structurize_main("for (int i = 0; i < count; ++i) { if (i == 2) continue; result += i; }") ==
          ".loop{.test.if{continue}{}.}{.}exit");
    CHECK(structurize_main("do { ++result; } while (result < count);") == "loop{.}{.test}exit");
    CHECK(structurize_main("if (count > 0 && ++result > 2) return;") == ".shortcircuit{.}if{exit}{}exit");
}

TEST_CASE("the WGSL structurizer duplicates a case that another case falls into") {
    CHECK(structurize_main("switch (count) { case 0: ++result; case 1: return; default: result = 5; }") ==
          ".switch{.exit}{exit}{.}exit");
}

TEST_CASE("WGSL rejects a loop without an exit") {
    CHECK_HAS(check_on_wgsl("void main() { for (;;) ++result; }"), "an infinite loop with no break, return or discard");
}

TEST_CASE("a WGSL variable is a let unless it is reassigned") {
    const std::string wgsl =
        compile_to_wgsl("void main() { int once = count; int twice = count; twice *= once; result = twice; }");
    CHECK_HAS(wgsl, "let once = input.count;");
    CHECK_HAS(wgsl, "var twice = input.count;");
}

TEST_CASE("a WGSL parameter is a pointer only if the caller reads the argument after the call") {
    CHECK_HAS(compile_to_wgsl("void add(int x, inout int sum) { sum += x; }\n"
                              "void main() { int sum = 1; add(count, sum); result = sum; }"),
              "fn add(x: i32, sum: ptr<function, i32>)");
}

TEST_CASE("WGSL structs reproduce the offsets and strides of std140") {
    const std::string wgsl = compile_to_wgsl(
        "uniform B { float taps[2]; layout(row_major) mat4x3 rows; float gain; layout(offset = 96) float last; } b;\n"
        "void main() { result = int(b.taps[count] + b.rows[1].z + b.gain + b.last); }");
    CHECK_HAS(wgsl, "struct Padded_f32 {\n    @size(16) value: f32,\n}");
    // `gain` is at offset 2 * 16 + 3 * 16 = 80, which is 16 bytes before `last`.
    CHECK_HAS(wgsl, "    taps: array<Padded_f32, 2>,\n    rows: mat3x4f,\n    @size(16) gain: f32,\n    last: f32,\n");
    CHECK_HAS(wgsl, "b.rows[2][1]");
}

TEST_CASE("in WGSL only the member that an atomic operation accesses is atomic") {
    CHECK_HAS(compile_to_wgsl("buffer B { uint plain; uint bins[4]; }; void main() { atomicAdd(bins[count], plain); }"),
              "    plain: u32,\n    bins: array<atomic<u32>, 4>,\n");
}

// The expected results follow the section "Uniformity" of the WGSL specification.
TEST_CASE("WGSL accepts a barrier in uniform control flow") {
    for (const char* body : {"if (count > 0) barrier();", "if (gl_WorkGroupID.x > 0) barrier();",
                             "for (int i = 0; i < count; ++i) { if (id > i) ++result; barrier(); }",
                             "for (int i = 0; i < count; ++i) { if (id > i) break; } barrier();",
                             "switch (id) { case 0: result = 1; break; } barrier();"}) {
        INFO(std::string(body));
        CHECK_HAS(compile_to_wgsl(std::string("void main() { int id = int(gl_LocalInvocationIndex);") + body + "}"),
                  "workgroupBarrier();");
    }
}

TEST_CASE("WGSL rejects a barrier in divergent control flow, at its line") {
    for (const char* body :
         {"if (id > 0)\nbarrier();", "if (++result > 0)\nbarrier();", "if (id > 0) return;\nbarrier();",
          "for (int i = 0; i < count; ++i) {\nbarrier(); if (id > i) break; }",
          "for (int i = 0; i < count; ++i) { if (id > i) continue;\nbarrier(); }",
          "int limit = 0; if (id > 0) limit = 1; if (limit > 0)\nbarrier();"}) {
        INFO(std::string(body));
        const std::string diagnostics =
            check_on_wgsl(std::string("void main() { int id = int(gl_LocalInvocationIndex);") + body + "}");
        CHECK(diagnostics.starts_with("a.comp:5:"));
        CHECK_HAS(diagnostics, "a barrier under a condition that may differ among invocations");
    }
    CHECK(check_on_wgsl("void synchronize() { barrier(); }\nvoid main() { if (++result > 0) synchronize(); }")
              .starts_with("a.comp:4:"));
}
