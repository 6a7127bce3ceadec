#pragma once

#include <functional>
#include <map>
#include <string>

#include "source/source_file.h"

namespace lampc {

// Maps each macro name to its replacement text. The location is empty for a define from the command line.
using Defines = std::map<std::string, Located<std::string>, std::less<>>;

}  // namespace lampc
