#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "asset/material.h"
#include "asset/stage.h"
#include "asset/target.h"
#include "backend/common/backend.h"
#include "backend/common/versions.h"
#include "program/effect.h"
#include "program/linked_program.h"

namespace lampc {

// One variant of an effect.
struct BuiltEffect {
    Variant variant;
    Effect effect;
    // The range of its passes in `BuiltProgram::variants`.
    size_t first_program = 0;
    size_t program_count = 0;
};

// A material with every variant linked and every stage emitted for every target.
struct BuiltProgram {
    // The material's relative path without its extension. Output paths and generated identifiers derive from it.
    std::string name;
    fs::path root;
    std::vector<VariantAxis> axes;
    // For an effect, one program for each pass of each variant.
    std::vector<LinkedProgram> variants;
    std::vector<TargetVersion> targets;
    // Intermediate stages are missing, so the varyings of the stages are not matched.
    bool has_missing_stages = false;
    // Indexed by variant, stage and target. Empty if only layouts were requested.
    std::vector<std::vector<std::vector<std::shared_ptr<const Shader>>>> shaders;

    std::vector<BuiltEffect> effects;

    // Returns `name`, followed by `.VARIANT` if the variant has a name.
    std::string get_stem(const LinkedProgram& variant) const {
        return variant.variant.name.empty() ? name : name + '.' + variant.variant.name;
    }
    std::string get_shader_path(const LinkedProgram& variant, Stage stage, Target target) const {
        return target.get_name() + '/' + get_stem(variant) + '.' + std::string(get_info(stage).extension) + '.' +
               std::string(get_info(target.language).extension);
    }
};

}  // namespace lampc
