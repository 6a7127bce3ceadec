#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "asset/stage.h"
#include "backend/common/versions.h"
#include "source/diagnostic.h"

namespace lampc {

// Shell commands of the platform compilers. An empty command is not run.
struct CompilerCommands {
    std::string fxc;
    std::string dxc;
    std::string metal;

    bool has_any() const { return !fxc.empty() || !dxc.empty() || !metal.empty(); }
};

struct Bytecode {
    // dxbc, dxil or air.
    std::string_view extension;
    std::string bytes;
};

// Runs each configured compiler for the target's language on `shader`. Errors are reported at `source`.
std::vector<Bytecode> compile_bytecode(const CompilerCommands& commands, std::string_view shader, Stage stage,
                                       const TargetVersion& target, const ResolvedLocation& source,
                                       Diagnostics& diagnostics);

}  // namespace lampc
