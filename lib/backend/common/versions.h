#pragma once

#include <cstdint>
#include <span>

#include "asset/target.h"
#include "backend/common/features.h"
#include "ir/module.h"
#include "program/linked_program.h"
#include "source/diagnostic.h"
#include "source/preprocessor/token.h"

namespace lampc {

struct TargetVersion {
    Target target;
    uint32_t version = 0;
};

// Returns the pinned version of `target`, or else the lowest version that supports `features`. Unversioned `essl` is
// raised only for a stage that WebGL lacks.
uint32_t select_version(Target target, const FeatureUses& features);

bool has_unsupported_features(const TargetVersion& target, const FeatureUses& features);

// Reports each of `features` that one of `targets` lacks. `linked` is the unoptimized module, which provides the source
// locations.
void report_unsupported_features(std::span<const TargetVersion> targets, const FeatureUses& features,
                                 const spirv::Module& linked, const TokenStream& source, Diagnostics& diagnostics);

}  // namespace lampc
