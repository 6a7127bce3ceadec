#include "backend/common/identifiers.h"

#include <algorithm>
#include <unordered_set>

#include "backend/common/reserved_words.h"
#include "glslang/reserved_names.h"
#include "support/strings.h"

namespace lampc {
namespace {

using namespace reserved_words;
using WordSet = std::unordered_set<std::string_view>;

WordSet make_word_set(std::initializer_list<std::string_view> lists) {
    WordSet words;
    for (const std::string_view list : lists) {
        for (const std::string_view word : split_string(list, " ")) words.insert(word);
    }
    return words;
}

// SPIRV-Cross renames GLSL's reserved words in every language. Escaping them first makes the output name predictable.
bool is_glsl_reserved(std::string_view name) {
    static const WordSet words = [] {
        WordSet result = make_word_set({glsl_extensions});
        result.insert(get_glsl_keywords().begin(), get_glsl_keywords().end());
        result.insert(get_glsl_function_names().begin(), get_glsl_function_names().end());
        return result;
    }();
    return words.contains(name);
}

// Matches names such as float, float3, float3x4, packed_half2, min16uint4 and uint16_t2.
bool is_numeric_type(std::string_view name) {
    static const WordSet scalars = make_word_set({scalar_types});
    const auto strip_size = [&] {
        const bool has_size = name.size() > 1 && name.back() >= '1' && name.back() <= '4';
        if (has_size) name.remove_suffix(1);
        return has_size;
    };
    if (name.starts_with("packed_")) name.remove_prefix(std::string_view("packed_").size());
    if (strip_size() && name.ends_with('x')) {
        name.remove_suffix(1);
        if (!strip_size()) return false;
    }
    return scalars.contains(name);
}

bool is_math_macro(std::string_view name) {
    static const WordSet macros = make_word_set({c_macros});
    if (name.starts_with("M_") && (name.ends_with("_F") || name.ends_with("_H"))) name.remove_suffix(2);
    return macros.contains(name) || name.starts_with("FLT_") || name.starts_with("DBL_") ||
           name.starts_with("HALF_M") || name.starts_with("FP_");
}

bool is_reserved(Language language, std::string_view name) {
    if (language == Language::Wgsl) {
        static const WordSet words = make_word_set({wgsl_keywords});
        return words.contains(name);
    }
    if (is_glsl_reserved(name)) return true;
    if (language == Language::Hlsl) {
        static const WordSet words = make_word_set({cpp_keywords, hlsl_keywords, hlsl_functions});
        // The keywords of the effect syntax are case-insensitive in FXC.
        static const WordSet case_insensitive_words = make_word_set({hlsl_case_insensitive});
        const bool matches_generated_sampler = name.starts_with('_') && name.ends_with("_sampler");
        return words.contains(name) || matches_generated_sampler || is_numeric_type(name) ||
               case_insensitive_words.contains(to_lower_case(name));
    }
    if (language == Language::Msl) {
        static const WordSet words = make_word_set({cpp_keywords, msl_keywords, msl_functions});
        return words.contains(name) || is_numeric_type(name) || is_math_macro(name);
    }
    return false;
}

bool has_reserved_prefix(std::string_view name) {
    constexpr std::string_view prefixes[] = {"spv", "SPIRV_", "GL_", "webgl_", "_webgl_", "METAL_"};
    // SPIRV-Cross generates names such as _12 and _m3.
    const bool matches_temporary = name.size() > 1 && name[0] == '_' &&
                                   (is_digit(name[1]) || (name[1] == 'm' && name.size() > 2 && is_digit(name[2])));
    return matches_temporary ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

std::string escape_identifier(Language language, std::string_view name) {
    if (language == Language::Spirv) return std::string(name);
    std::string escaped(name);
    // Every language reserves consecutive underscores.
    escaped.erase(std::unique(escaped.begin(), escaped.end(), [](char a, char b) { return a == '_' && b == '_'; }),
                  escaped.end());
    if (language == Language::Wgsl ? escaped == "_" : has_reserved_prefix(escaped))
        return (escaped.starts_with('_') ? "x" : "x_") + escaped;
    return is_reserved(language, escaped) && !escaped.ends_with('_') ? escaped + '_' : escaped;
}

bool is_reserved_in_c(std::string_view name) {
    static const WordSet words = make_word_set({cpp_keywords, c_words});
    return words.contains(name) || is_math_macro(name) || name.starts_with("__");
}

}  // namespace lampc
