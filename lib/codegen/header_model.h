#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "asset/material.h"
#include "asset/stage.h"
#include "backend/common/built_program.h"
#include "backend/common/webgpu_layout.h"
#include "codegen/header_identifiers.h"
#include "codegen/records.h"

// The language-independent contents of a program's header.
namespace lampc {

struct HeaderConstant {
    using Value = std::variant<int64_t, double, std::string>;

    std::string name;
    Value value;
};

// One layout of a block.
struct HeaderBlock {
    std::string name;
    // The records that no earlier block defines. The block's own record is last.
    std::vector<Record> records;
    // The block's names in the other variants that have this layout.
    std::vector<std::string> aliases;
    std::vector<HeaderConstant> constants;
    // Empty for a storage block.
    std::string defaults_function;
    std::vector<DefaultScalar> defaults;
    // Set only for a LightBuffer.
    std::string add_light_function;
    uint32_t light_capacity = 0;
};

// A lookup function that returns one value per variant.
struct VariantTable {
    std::string function;
    std::vector<uint32_t> values;
};

struct HeaderSection {
    std::string title;
    std::vector<HeaderBlock> blocks;
    std::vector<HeaderConstant> constants;
    std::vector<VariantTable> tables;
};

struct HeaderVariants {
    std::vector<VariantAxis> axes;
    std::vector<std::string> names;
    std::string index_function;
    std::string name_function;
};

// The bind group layouts and vertex attributes of a WebGPU pipeline, merged over all variants and passes.
struct WebGpuLayout {
    struct Entry {
        StageSet visibility;
        BindingLayout layout;
    };

    std::string groups_name;
    // Indexed by group, then keyed by binding. Omits resources that no stage uses.
    std::vector<std::map<uint32_t, Entry>> groups;
    std::string attributes_name;
    // Keyed by input name, with an index suffix if the input occupies several locations.
    std::map<std::string, VertexAttribute> attributes;
};

struct HeaderModel {
    std::string name;
    std::string guard;
    std::vector<HeaderSection> sections;
    std::optional<HeaderVariants> variants;
    std::optional<WebGpuLayout> webgpu;
    std::vector<std::string> identifiers;
};

HeaderModel build_header_model(const BuiltProgram& program);

// Returns the constants for an effect's annotations, sampler states, passes and render states. If the variants differ,
// each constant has the value from the first variant that defines it.
std::vector<HeaderSection> build_effect_sections(std::span<const BuiltEffect> variants, HeaderIdentifiers& names);

}  // namespace lampc
