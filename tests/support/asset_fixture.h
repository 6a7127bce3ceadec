#pragma once

#include <initializer_list>
#include <string>
#include <utility>

#include "source/diagnostic.h"
#include "source/source_file.h"
#include "support/memory_project.h"

namespace test {

// The arguments of an asset reader, for in-memory files under /project.
struct AssetFixture {
    AssetFixture(std::initializer_list<std::pair<std::string, std::string>> files = {}) : memory(files) {}

    lampc::FileReader& get_reader() { return memory.get_sources(); }

    const lampc::SourceFile& get_file(const std::string& path) {
        const lampc::SourceFile* file = get_reader().read_file(project.root / path).file;
        REQUIRE(file != nullptr);
        return *file;
    }

    const lampc::SourceFile& add_file(const std::string& path, std::string text) {
        memory.write_file(path, std::move(text));
        return get_file(path);
    }

    std::string format_diagnostics() const { return format_headlines(diagnostics); }

    MemoryProject memory;
    lampc::Project project{.root = "/project"};
    lampc::Diagnostics diagnostics;
};

}  // namespace test
