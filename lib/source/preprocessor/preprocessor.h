#pragma once

#include <optional>

#include "source/diagnostic.h"
#include "source/preprocessor/defines.h"
#include "source/preprocessor/include_resolver.h"
#include "source/preprocessor/macros.h"
#include "source/preprocessor/token.h"
#include "source/source_file.h"

namespace lampc {

struct PreprocessorInput {
    const SourceFile& file;
    // The location of the material key that references `file`.
    SourceLocation reference_location;
    IncludeResolver include_resolver;
    const Defines& defines;
    MacroTable::PredefinedLookup find_predefined;
    bool allows_comment_continuation = true;
    // If true, `<>` searches the same paths as quotes, and a macro redefinition or trailing tokens after a condition
    // are warnings.
    bool is_hlsl = false;
};

// Replaces glslang's preprocessor, which tracks neither columns nor include chains, lacks `#pragma once`, and has no
// resource limits. Returns nullopt after reporting an error.
std::optional<TokenStream> preprocess(const PreprocessorInput& input, FileReader& files, Diagnostics& diagnostics);

}  // namespace lampc
