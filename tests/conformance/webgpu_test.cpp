// WGSL validation and differential tests. tools/test --all runs these.

#include <random>

#include <nlohmann/json.hpp>

#include "conformance/job.h"

using namespace test;

namespace {

// Generates compute shaders that terminate and have no undefined results. Random numbers are drawn only in a defined
// evaluation order, so a seed produces the same shader with every C++ compiler.
class ShaderGenerator {
public:
    explicit ShaderGenerator(uint32_t seed) : random_(seed) {}

    std::string generate_shader() {
        std::string text =
            "#version 450\nlayout(local_size_x = 64) in;\nbuffer Results { ivec2 results[]; };\nint trace = 0;\n";
        for (; function_count_ < 3; ++function_count_) {
            text += substitute_arguments(
                "int f$(int a, inout int b) {\nint c = a ^ 5;\n$$return a + b * 3 + c;\n}\n",
                {std::to_string(function_count_), generate_block(3, false), generate_block(2, false)});
        }
        return text + R"(void main() {
int i = int(gl_LocalInvocationIndex), b = i * 7919 - 200000;
int sum = f0(i - 32, b) + f1(i, b) * 5 + f2(i * i, b) * 7;
results[i] = ivec2(sum ^ b, trace);
})";
    }

private:
    static std::string substitute_arguments(std::string text, std::initializer_list<std::string> arguments) {
        for (const std::string& argument : arguments) text.replace(text.find('$'), 1, argument);
        return text;
    }

    uint32_t pick_index(size_t count) { return random_() % count; }
    std::string pick_choice(std::initializer_list<const char*> choices) {
        return choices.begin()[pick_index(choices.size())];
    }
    // Picks the pattern after `arguments` are evaluated.
    std::string fill_random_pattern(std::initializer_list<const char*> patterns,
                                    std::initializer_list<std::string> arguments) {
        return substitute_arguments(pick_choice(patterns), arguments);
    }
    std::string pick_variable() { return pick_choice({"a", "b", "c"}); }

    std::string generate_value(int depth) {
        if (depth == 0)
            return pick_index(4) == 0 ? pick_choice({"1", "7", "(-3)", "1000003", "2147483647"}) : pick_variable();
        if (pick_index(6) == 0)
            return substitute_arguments(
                "($ ? $ : $)", {generate_condition(depth - 1), generate_value(depth - 1), generate_value(depth - 1)});
        return fill_random_pattern(
            {"($ + $)", "($ - $)", "($ * $)", "($ ^ $)", "($ & ~$)", "($ | $)", "($ << ($ & 31))", "($ >> ($ & 31))",
             "int(uint($) >> ($ & 31))", "($ / (($ & 15) + 1))", "(($ & 65535) % (($ & 15) + 1))",
             "int(uint($) % (uint($) | 1u))", "min($, $)", "(bitCount($) - findMSB($))"},
            {generate_value(depth - 1), generate_value(depth - 1)});
    }

    std::string generate_condition(int depth) {
        return fill_random_pattern({"($ < $)", "(uint($) >= uint($))", "(($ & 3) == ($ & 3))",
                                    "(($ & 1) == 0 && $ > 0)", "(($ & 2) == 0 || ++trace > $)"},
                                   {generate_value(depth), generate_value(depth)});
    }

    std::string generate_block(int depth, bool in_loop) {
        std::string text;
        for (uint32_t count = 1 + pick_index(3); count > 0; --count) text += generate_statement(depth, in_loop) + '\n';
        return text + substitute_arguments("trace = trace * 31 + $;\n", {pick_variable()});
    }

    std::string generate_loop(int depth) {
        const std::string counter = fmt::format("i{}", depth);
        const std::string bound = generate_value(1);
        const std::string body = generate_block(depth - 1, true);
        const std::string pattern = pick_choice({"for (int {0} = 0; {0} < ($ & 3); ++{0}, ++c) {{\n$}}",
                                                 "{{ int {0} = $ & 3; while ({0}-- > 0) {{\n$}} }}",
                                                 "{{ int {0} = $ & 3; do {{\n$}} while (--{0} > 0 && a != b); }}"});
        return substitute_arguments(fmt::format(fmt::runtime(pattern), counter), {bound, body});
    }

    std::string generate_statement(int depth, bool in_loop) {
        const auto generate_inner_block = [&] { return generate_block(depth - 1, in_loop); };
        const auto pick_case_end = [&] {
            return pick_choice({"break;", "break;", "", in_loop ? "continue;" : "return c;"});
        };
        switch (pick_index(depth == 0 ? 4 : 9)) {
            case 0:
                if (in_loop)
                    return substitute_arguments("if $ $;", {generate_condition(1), pick_choice({"break", "continue"})});
                [[fallthrough]];
            case 1:
                return substitute_arguments("$ $ $;",
                                            {pick_variable(), pick_choice({"=", "+=", "^="}), generate_value(2)});
            case 2: return substitute_arguments("if (($ & 7) == 3) return $;", {generate_value(1), generate_value(1)});
            case 3:
                if (function_count_ == 0 || in_loop)
                    return substitute_arguments("a = b++ + (c ^ $);", {pick_choice({"a", "9"})});
                return substitute_arguments("a = c + f$($, c);",
                                            {std::to_string(pick_index(function_count_)), generate_value(1)});
            case 4:
                return substitute_arguments("if $ {\n$} else {\n$}",
                                            {generate_condition(1), generate_inner_block(), generate_inner_block()});
            case 5:
                return substitute_arguments(
                    "switch ($ & 7) {\ncase 0: case 5:\n$$\n$:\n$$\ncase 2:\n$}",
                    {generate_value(1), generate_inner_block(), pick_case_end(), pick_choice({"default", "case 1"}),
                     generate_inner_block(), pick_case_end(), generate_inner_block()});
            default: return generate_loop(depth);
        }
    }

    std::mt19937 random_;
    int function_count_ = 0;
};

}  // namespace

TEST_CASE("Tint and naga accept the WGSL of the assets and the examples" * doctest::test_suite("webgpu")) {
    CHECK(validate_wgsl(CONFORMANCE_OUTPUT) >= 23);
    const Sandbox sandbox;
    sandbox.copy("examples");
    sandbox.build("-t wgsl");
    CHECK(validate_wgsl(sandbox.get_directory() / "out") > 0);
}

TEST_CASE(
    "naga accepts a final loop that exits only by return, and an out-of-range constant index in unreachable code" *
    doctest::test_suite("webgpu")) {
    const Sandbox sandbox;
    sandbox.write("a.comp", R"(#version 450
buffer Data { int count; int values[2]; };
int find_next(int x) { if (x < 0) return 0; else for (;; ++x) if (x > count) return x; }
void main() { int index = 5; count = index < 2 ? values[index] : find_next(values[0]); })");
    sandbox.build("-t wgsl");
    CHECK(validate_wgsl(sandbox.get_directory() / "out") == 1);
}

TEST_CASE("generated loops, switches, returns and integer operations produce the same results on wgpu and Vulkan" *
          doctest::test_suite("webgpu")) {
    constexpr uint32_t seed_count = 24;
    const Sandbox sandbox;
    for (uint32_t seed = 0; seed < seed_count; ++seed)
        sandbox.write(fmt::format("{}.comp", seed), ShaderGenerator(seed).generate_shader());
    const CommandResult build_result = sandbox.run_lampc("build -t spirv,wgsl -o out");
    REQUIRE_MESSAGE(build_result.exit_code == 0, build_result.standard_error);
    CHECK(validate_wgsl(sandbox.get_directory() / "out") == seed_count);
    const Job job{.blocks = {{"Results", std::string(64 * sizeof(glm::ivec2), '\0')}},
                  .dispatch = Dispatch{1, 1, "Results"}};
    for (uint32_t seed = 0; seed < seed_count; ++seed) {
        // INFO is evaluated under doctest's lock, where read's own assertion would deadlock.
        const std::string source = sandbox.read(fmt::format("{}.comp", seed));
        INFO("seed ", seed, "\n", source);
        nlohmann::json reflection = sandbox.read_json(fmt::format("out/reflection/{}.json", seed));
        for (nlohmann::json& target : reflection["targets"]) {
            nlohmann::json& file = target["stages"]["compute"]["file"];
            file = (sandbox.get_directory() / "out" / file.get<std::string>()).string();
        }
        const std::string expected = run_spirv(job, reflection);
        CHECK(compute_max_difference(expected, job.blocks.at("Results")) > 0);
        CHECK(compute_max_difference(run_wgsl(job, reflection), expected) == 0);
    }
}
