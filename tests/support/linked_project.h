#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "program/linked_program.h"
#include "program/type_layout.h"
#include "support/memory_project.h"

namespace test {

// Fails the test if no element of `list` has that `name`.
template <typename T>
const T& get_by_name(const std::vector<T>& list, std::string_view name) {
    const auto element = std::ranges::find(list, name, &T::name);
    REQUIRE_MESSAGE(element != list.end(), std::string(name));
    return *element;
}

// An in-memory project with one GLSL program, for tests of what linking computes.
class LinkedProject : public MemoryProject {
public:
    // Writes the stage `a.EXTENSION`, with `declarations` on line 2 and the body of `main` on line 4.
    void write_stage(std::string_view extension, std::string_view declarations, std::string_view body = "") {
        write_file(fmt::format("a.{}", extension),
                   fmt::format("#version 450\n{}\nvoid main() {{\n{}\n}}\n", declarations, body));
    }

    // Fails the test on any diagnostic. The result is valid until the next call.
    const std::vector<lampc::LinkedProgram>& link_variants(std::string_view targets = "spirv") {
        result_ = compile(targets);
        REQUIRE(format_headlines(result_.diagnostics) == "");
        REQUIRE(result_.program);
        return result_.program->variants;
    }
    const lampc::LinkedProgram& link_program(std::string_view targets = "spirv") {
        return link_variants(targets).front();
    }

    std::string get_diagnostics(std::string_view targets = "spirv") {
        return format_headlines(compile(targets).diagnostics);
    }

private:
    lampc::CompiledMaterial result_;
};

// Returns "NAME@OFFSET" for each member, separated by spaces.
inline std::string format_offsets(const lampc::TypeLayout& structure) {
    std::string text;
    for (const lampc::Member& member : structure.members)
        text += fmt::format("{}{}@{}", text.empty() ? "" : " ", member.name, member.offset);
    return text;
}

}  // namespace test
