#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "source/preprocessor/token.h"

namespace lampc {

// Source information about a variable, block or member that SPIR-V lacks: its token, whether its set and binding are
// explicit, and whether a 32-bit integer in a buffer was declared as a bool.
struct Declaration {
    std::string name;
    TokenIndex token = no_index;
    bool is_bool = false;
    bool has_explicit_set = false;
    bool has_explicit_binding = false;
    // Set for a block, and for a variable or member of struct type.
    const std::vector<Declaration>* members = nullptr;
};

struct Declarations {
    Declarations() = default;
    Declarations(Declarations&&) = default;
    Declarations& operator=(Declarations&&) = default;

    std::map<std::string, Declaration, std::less<>> variables;
    // Block names are unique only within one storage qualifier.
    enum class Storage : uint8_t { Uniform, Buffer, In, Out, Other };
    std::map<std::pair<Storage, std::string>, Declaration> blocks;
    std::deque<std::vector<Declaration>> member_lists;
};

// The name that a front end assigns to the block of loose uniforms (those declared outside any block), and the name
// prefix of the global variable that stores the initializer of a loose uniform.
inline constexpr std::string_view loose_block_marker = "lampc_LooseUniforms";
inline constexpr std::string_view default_value_prefix = "lampc_default_";

}  // namespace lampc
