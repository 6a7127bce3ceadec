#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "driver/build_session.h"
#include "driver/options.h"
#include "driver/preview.h"
#include "source/code.h"
#include "source/diagnostic.h"

// Each run_* function exits the process.
namespace lampc::cli {

struct Depfile {
    std::string path;
    std::string target;
};
enum class FixMode : uint8_t { None, Write, Diff };

[[noreturn]] void run_build(const Options& options, const Depfile& depfile);
// Exits only if the first build has a usage error or an I/O error.
[[noreturn]] void run_watch(const Options& options);
[[noreturn]] void run_check(const Options& options, FixMode fix_mode);
[[noreturn]] void run_reflect(const Options& options, bool as_json);
[[noreturn]] void run_reflect_against(const Options& options, const fs::path& baseline);
// Lists the codes when `name` is empty.
[[noreturn]] void run_explain(const std::string& name);
[[noreturn]] void run_init(const fs::path& directory);
// Prints to standard output if `destination` is empty.
[[noreturn]] void run_header(const Options& options, const fs::path& destination);
[[noreturn]] void run_preview(const Options& options, const PreviewOptions& preview);

// 0 on success, 1 for an error in the input, 2 for a usage error or an I/O error.
int get_exit_status(const Diagnostics& diagnostics, const Options& options);
void print_diagnostics(const Diagnostics& diagnostics, const Options& options);
// Prints notes about skipped work and, with -v, rebuild reasons and cache statistics.
void print_build_summary(const BuildSession& session);
[[noreturn]] void report_and_exit(const Diagnostics& diagnostics, const Options& options);
[[noreturn]] void report_and_exit(const BuildSession& session);
[[noreturn]] void exit_with_error(Code code, std::string message);
[[noreturn]] void exit_out_of_memory();
// Must be called before any thread starts.
void initialize_allocator();
// Returns true if standard error is a terminal that supports escape sequences.
bool has_terminal();
void draw_progress(size_t done_count, size_t total_count);
// Returns the content of each output of the units that succeeded.
std::vector<std::string> collect_output_texts(const BuildSession& session);
void print_text(std::string_view text, Diagnostics& diagnostics);

}  // namespace lampc::cli
