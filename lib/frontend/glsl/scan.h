#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "program/declarations.h"
#include "source/preprocessor/token.h"

namespace lampc {

// `QUALIFIERS TYPE name DIMENSIONS`. One statement may have several declarators.
struct Declarator {
    TokenIndex statement = 0;
    TokenIndex precision = no_index;
    TokenRange type;
    TokenIndex name = 0;
    TokenRange dimensions;
};

// Also used for the members of a block.
struct StructDefinition {
    std::vector<Declarator> members;
    std::vector<Declaration>* declarations = nullptr;
};

struct LooseUniform {
    Declarator declarator;
    // Starts at the `=`.
    TokenRange initializer;
    // Null unless the uniform has a struct type.
    const StructDefinition* structure = nullptr;
    bool is_redeclaration = false;
};

struct GlobalScope {
    Declarations declarations;
    std::map<std::string_view, StructDefinition> structs;
    std::vector<LooseUniform> loose_uniforms;
};

// Collects the global declarations. Malformed ones are left for glslang to report.
GlobalScope scan_global_scope(std::span<const Token> tokens);

}  // namespace lampc
