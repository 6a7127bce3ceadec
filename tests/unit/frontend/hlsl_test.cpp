// The phases of the effect front end, without the preprocessor. Expected values follow from the HLSL reference.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "frontend/hlsl/checker.h"
#include "frontend/hlsl/literals.h"
#include "frontend/hlsl/parser.h"
#include "frontend/hlsl/reflection.h"
#include "source/preprocessor/lexer.h"

namespace lampc::fx {
namespace {

struct ParsedEffect {
    explicit ParsedEffect(std::string text) : file("a.fx", "a.fx", std::move(text)) {
        stream.inclusions.push_back({&file});
        Lexer lexer(file.get_text(), 0, stream);
        for (Token token = lexer.read_token(); !token.is(Token::Kind::End); token = lexer.read_token())
            stream.tokens.push_back(token);
        syntax = Parser(stream.tokens, reporter).parse_effect();
    }

    const Variable& get_variable(std::string_view name) const {
        const auto it = std::ranges::find(syntax.variables, name, &Variable::name);
        REQUIRE((it != syntax.variables.end()));
        return *it;
    }

    std::string format_messages() const {
        std::string text;
        for (const Diagnostic& entry : diagnostics.get_entries())
            text += fmt::format("{}:{}: {}\n", entry.location.line, entry.location.column, entry.message);
        return text;
    }

    SourceFile file;
    TokenStream stream;
    Diagnostics diagnostics;
    Reporter reporter{stream, diagnostics};
    SyntaxTree syntax;
};

struct CheckedEffect : ParsedEffect {
    explicit CheckedEffect(std::string text) : ParsedEffect(std::move(text)) {
        Checker(syntax, reporter).check_effect();
    }
};

// Formats the tree in prefix notation.
std::string format_tree(const Expression& expression) {
    std::string text(expression.kind == Expression::Kind::Convert ? "cast" : expression.text);
    for (const Expression* operand : expression.operands) text += ' ' + format_tree(*operand);
    return expression.operands.empty() ? text : '(' + text + ')';
}

std::string parse_to_tree(const std::string& expression) {
    const ParsedEffect effect("float result = " + expression + ";");
    REQUIRE(effect.format_messages() == "");
    return format_tree(*effect.get_variable("result").initializer);
}

Type get_type(std::string_view name) { return find_builtin_type(name).value(); }

std::string infer_type(const std::string& expression) {
    const CheckedEffect effect("bool b; int i; uint u; float3 v; float3x4 m; float4x2 n; void F() { " + expression +
                               "; }");
    REQUIRE(effect.format_messages() == "");
    return effect.syntax.functions.front().body->children.front()->expression->type.get_name();
}

Value evaluate_default(const std::string& declarations) {
    const CheckedEffect effect(declarations);
    REQUIRE(effect.format_messages() == "");
    return *effect.get_variable("x").value;
}

std::string collect_messages(std::string text) { return CheckedEffect(std::move(text)).format_messages(); }

// Returns a line for each program: its name and its two entry points.
std::string list_programs(const std::string& techniques) {
    CheckedEffect effect(
        "float4 V() : POSITION { return 0; } float4 A() : COLOR { return 0; } float4 B() : COLOR { return 1; }"
        "PixelShader Shaders[] = {compile ps_3_0 A(), compile ps_3_0 B()};" +
        techniques);
    REQUIRE(effect.format_messages() == "");
    std::vector<ShaderPair> pairs;
    const Effect description{.techniques = describe_techniques(effect.syntax, {}, effect.reporter, pairs)};
    std::string text;
    description.for_each_program([&](const PassProgram& program) {
        text += fmt::format("{} {}/{}\n", program.name, program.vertex_shader, program.pixel_shader);
    });
    return text + effect.format_messages();
}

TEST_CASE("HLSL numeric literals have the value and type of their spelling") {
    const std::pair<std::string_view, Number> cases[] = {
        {"17", {17, BaseType::Int}},         {"017", {15, BaseType::Int}},
        {"0x1Fu", {31, BaseType::Uint}},     {"0xFFFFFFFF", {4294967295, BaseType::Uint}},
        {"1.5e3f", {1500, BaseType::Float}}, {".5h", {0.5, BaseType::Half}}};
    for (const auto& test_case : cases) {
        CAPTURE(test_case.first);
        const Number number = parse_number(test_case.first).value();
        CHECK(number.value == test_case.second.value);
        CHECK(number.base == test_case.second.base);
    }
    CHECK(std::isinf(parse_number("1e999").value().value));
    CHECK(!parse_number("08"));
    CHECK(!parse_number("1.2.3"));
}

TEST_CASE("HLSL operators have C's precedence and associativity") {
    CHECK(parse_to_tree("a + b * c - d") == "(- (+ a (* b c)) d)");
    CHECK(parse_to_tree("a || b && c | d ^ e & f == g < h << i") ==
          "(|| a (&& b (| c (^ d (& e (== f (< g (<< h i))))))))");
    CHECK(parse_to_tree("a = b += c") == "(= a (+= b c))");
    CHECK(parse_to_tree("a ? b : c ? d : e") == "(? a b (? c d e))");
    CHECK(parse_to_tree("-a.x++") == "(- (++ (x a)))");
    CHECK(parse_to_tree("0.5.xx") == "(xx 0.5)");
}

TEST_CASE("a parenthesized name is an HLSL cast only if it is a type") {
    CHECK(parse_to_tree("(float) - a") == "(cast (- a))");
    CHECK(parse_to_tree("(b) - a") == "(- b a)");
}

TEST_CASE("the HLSL parser resumes at the declaration after a syntax error") {
    const ParsedEffect effect("float a = ;\n}\nfloat b = 1;");
    CHECK(effect.format_messages() == "1:11: expected a value, not ';'\n2:1: this '}' has no matching '{'\n");
    CHECK(format_tree(*effect.get_variable("b").initializer) == "1");
}

TEST_CASE("HLSL implicit conversions splat and truncate, but never extend") {
    const auto find_conversion = [](std::string_view from, std::string_view to) {
        return find_implicit_conversion(get_type(from), get_type(to));
    };
    CHECK(find_conversion("float3", "float3").value().cost == 0);
    CHECK(!find_conversion("int", "float4x4").value().truncates);
    CHECK(!find_conversion("float4", "float2x2").value().truncates);
    CHECK(find_conversion("float4", "float2").value().truncates);
    CHECK(find_conversion("float4x4", "float3x3").value().truncates);
    CHECK(!find_conversion("float2", "float3"));
    CHECK(!find_conversion("float4x2", "float2x4"));
    CHECK(!find_conversion("Texture2D", "TextureCube"));
}

TEST_CASE("the HLSL checker infers expression types") {
    CHECK(infer_type("b + b") == "int");
    CHECK(infer_type("i + u") == "uint");
    CHECK(infer_type("i * v") == "float3");
    CHECK(infer_type("v < i") == "bool3");
    CHECK(infer_type("m[i]") == "float4");
    CHECK(infer_type("m._11_m23") == "float2");
    CHECK(infer_type("mul(v, m)") == "float4");
    CHECK(infer_type("mul(m, n)") == "float3x2");
    CHECK(infer_type("transpose(m)") == "float4x3");
    CHECK(infer_type("sqrt(i)") == "float");
}

TEST_CASE("HLSL constants are folded with the semantics of their type") {
    CHECK(evaluate_default("float2 x = {7 / 2, 7 / 2.0};") == Value{3, 3.5});
    CHECK(evaluate_default("int2 x = {-7 % 3, -2.7};") == Value{-1, -2});
    CHECK(evaluate_default("uint x = 0u - 1u;") == Value{UINT32_MAX});
    CHECK(evaluate_default("int x = 65536 * 65536 + (1 << 33);") == Value{2});
    CHECK(evaluate_default("float2 x = mul(float2(5, 6), float2x2(1, 2, 3, 4));") == Value{23, 34});
    CHECK(evaluate_default("float2x2 x = (float2x2)float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9);") == Value{1, 2, 4, 5});
    CHECK(evaluate_default("float k = 2; float x[] = {k, {k * 3}};") == Value{2, 6});
    CHECK(collect_messages("float x = 1.0 / 0.0;") ==
          "1:15: the default of 'x' must be a finite constant; to compute it at run time, declare it 'static'\n");
}

TEST_CASE("an HLSL name resolves to the innermost declaration") {
    const CheckedEffect effect("float3 a; void F() { { int a; a; } a; }");
    const std::vector<Statement*>& statements = effect.syntax.functions.front().body->children;
    CHECK(statements[0]->children[1]->expression->type.get_name() == "int");
    CHECK(statements[1]->expression->type.get_name() == "float3");
}

TEST_CASE("the HLSL checker reports missing returns and mutual recursion") {
    CHECK(collect_messages("float F(bool b) { if (b) return 1; else return 2; }") == "");
    CHECK(collect_messages("float F() {}") == "1:7: 'F' must return a value\n");
    CHECK(collect_messages("float F(bool b) { if (b) return 1; }") ==
          "1:7: 'F' returns 0 on a path without a return statement\n");
    CHECK(collect_messages("void G(); void F() { G(); } void G() { F(); }") ==
          "1:22: 'G' is called recursively, which shaders do not allow\n");
}

TEST_CASE("a pass inherits shaders only within its technique") {
    CHECK(
        list_programs(
            "technique T { pass P { VertexShader = compile vs_3_0 V(); } pass Q { PixelShader = compile ps_3_0 A(); } }"
            "technique U { pass P { PixelShader = compile ps_3_0 B(); } }") == "T.P V/\nT.Q V/A\nU.P /B\n");
}

TEST_CASE("pass names are unique regardless of letter case") {
    CHECK(list_programs("technique { pass P { PixelShader = compile ps_3_0 A(); } pass p {} pass {} pass P {} }") ==
          "Technique0.P /A\nTechnique0.p_1 /A\nTechnique0.Pass2 /A\nTechnique0.P_3 /A\n");
}

TEST_CASE("a selector produces one program for each value that is in range") {
    CHECK(list_programs("int I = 1; technique T { pass P { PixelShader = (Shaders[I]); } }") == "T.P /B\nT.P.I_0 /A\n");
    CHECK(list_programs("bool On; technique T { pass P { PixelShader = (Shaders[On]); } }") == "T.P /A\nT.P.On_1 /B\n");
}

}  // namespace
}  // namespace lampc::fx
