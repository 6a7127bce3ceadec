#include "glslang/message_format.h"

#include <cstddef>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "glslang/reserved_names.h"
#include "program/type_layout.h"
#include "support/strings.h"

namespace lampc {
namespace {

// Converts " temp 2-element array of highp 3-component vector of float" to "vec3[2]".
std::string format_glsl_type(std::string_view description) {
    const size_t brace = description.find('{');
    std::string name = brace != std::string_view::npos ? "a struct" : "";
    std::string shape;
    std::string arrays;
    for (const std::string_view word : split_string(description.substr(0, brace), " ")) {
        const std::string_view count = word.substr(0, word.find('-'));
        if (word.ends_with("-element")) arrays += fmt::format("[{}]", count);
        if (word.ends_with("-component")) shape = fmt::format("vec{}", count);
        if (word.size() == 3 && word[1] == 'X')
            shape = word[0] == word[2] ? fmt::format("mat{}", word[0]) : fmt::format("mat{}x{}", word[0], word[2]);
        if (brace == std::string_view::npos) name = word;
    }
    if (shape.empty()) return name + arrays;
    for (auto scalar = Scalar::Bool; scalar != Scalar::Address;
         scalar = static_cast<Scalar>(static_cast<int>(scalar) + 1)) {
        if (get_info(scalar).name == name) return fmt::format("{}{}{}", get_info(scalar).prefix, shape, arrays);
    }
    return std::string(description);
}

std::vector<std::string> collect_quoted_strings(std::string_view text) {
    std::vector<std::string> strings;
    for (size_t open = text.find('\''); open != std::string_view::npos;) {
        const size_t close = text.find('\'', open + 1);
        if (close == std::string_view::npos) break;
        strings.emplace_back(text.substr(open + 1, close - open - 1));
        open = text.find('\'', close + 1);
    }
    return strings;
}

struct MessageRewrite {
    std::string_view prefix;
    // `{}` is replaced with Message::subject.
    std::string_view format;
};

constexpr MessageRewrite message_rewrites[] = {
    {"Missing entry point", "the shader has no main function"},
    {"redefinition", "'{}' is already declared"},
    {"no such field in structure", "there is no member '{}'"},
    {"vector swizzle selection out of range", "'.{}' selects a component that this vector does not have"},
    {"unknown swizzle selection", "'.{}' is not a swizzle or a member"},
    {"not enough data provided for construction", "too few components in this constructor"},
    {"too many arguments", "too many arguments in this constructor"},
    {"boolean expression expected", "this condition must be a bool"},
    {"l-value required", "this expression is not assignable"},
    {"Recursion detected", "a shader cannot be recursive"},
    {"type does not match, or is not convertible to, the function's return type",
     "this value does not match the function's return type"},
};

}  // namespace

std::string format_glslang_message(const glslang_api::Message& message) {
    const std::string_view text = message.text;
    const std::vector<std::string> quoted = collect_quoted_strings(text);
    if (text.starts_with("cannot convert from") && quoted.size() == 2) {
        return fmt::format("cannot convert {} to {}", format_glsl_type(quoted[0]), format_glsl_type(quoted[1]));
    }
    if (text.starts_with("wrong operand type") && quoted.size() >= 2) {
        const std::string right = quoted.size() > 2 ? " and " + format_glsl_type(quoted[2]) : "";
        return fmt::format("'{}' cannot be applied to {}{}", quoted[0], format_glsl_type(quoted[1]), right);
    }
    if (constexpr std::string_view prefix = "extension not supported: "; text.starts_with(prefix)) {
        return fmt::format("the glslang that lampc was built with does not support the extension {}",
                           text.substr(prefix.size()));
    }
    for (const MessageRewrite& rewrite : message_rewrites) {
        if (text.starts_with(rewrite.prefix)) return fmt::format(fmt::runtime(rewrite.format), message.subject);
    }
    std::string sentence = replace_all(replace_all(message.text, "  ", " "), escape_prefix, "");
    if (sentence.size() > 1 && to_lower_case(sentence.substr(1, 1)) == sentence.substr(1, 1))
        sentence[0] = to_lower_case(sentence)[0];
    if (sentence.ends_with('.')) sentence.pop_back();
    if (message.subject.empty()) return sentence;
    return sentence.empty() ? message.subject : fmt::format("'{}': {}", message.subject, sentence);
}

}  // namespace lampc
