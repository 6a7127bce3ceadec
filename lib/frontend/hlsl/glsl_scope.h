#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/syntax.h"
#include "frontend/hlsl/types.h"
#include "source/preprocessor/token.h"
#include "support/name_generator.h"

namespace lampc::fx {

// Adds the GLSL front end's escape prefix, so that the result is never a keyword.
std::string escape_name(std::string_view name);
// The NameGenerator formatter of generated GLSL: the escaped forms of base, base_1, base_2 and so on.
std::string format_glsl_name(std::string_view base, size_t collision_count);

// How an effect's shaders use a texture or sampler. It determines the declaration in every stage.
struct HandleUse {
    // The dimension with which it is sampled, and the first use that establishes it.
    Dim dim = Dim::Any;
    TokenIndex first_use = no_index;
    // True if it is used through texture methods such as `Sample`.
    bool is_separate = false;
};

// State shared by all stages of one effect.
struct EffectScope {
    struct Block {
        std::string name;
        std::vector<const Variable*> members;
    };

    EffectScope(const SyntaxTree& syntax, Reporter& reporter, bool prefers_separate);

    Reporter& reporter;
    // Whether an unused plain `sampler` is declared as a separate sampler.
    bool prefers_separate;
    std::vector<const Variable*> parameters;
    NameGenerator names{format_glsl_name};
    std::map<const StructType*, const StructDefinition*> definitions;
    std::map<const StructType*, std::string> struct_names;
    std::vector<Block> blocks;
    // The index in `blocks` of each numeric parameter.
    std::map<const Variable*, size_t> block_indices;
    std::map<const Variable*, HandleUse> uses;

    // Returns the parameter that the sampler's `Texture` state refers to, or null.
    const Variable* find_texture(const Variable& sampler) const;
    // True if `sampler` is used with both tex2D and texture methods; tex2D then combines it with a separate texture.
    bool is_split_sampler(const Variable& sampler) const;
    std::string get_split_texture_name(const Variable& sampler) const;
};

}  // namespace lampc::fx
