#pragma once

#include <filesystem>

#include "source/diagnostic.h"

namespace lampc {

// Writes the files of starter/ and their schemas. Writes nothing if any of them already exists.
void write_new_project(const fs::path& directory, Diagnostics& diagnostics);

}  // namespace lampc
