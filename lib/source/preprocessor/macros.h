#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "source/diagnostic.h"
#include "source/preprocessor/token.h"
#include "source/source_file.h"

namespace lampc {

// Long tokens and included text count toward the token limit at this rate.
constexpr size_t bytes_per_token = 32;

struct Macro {
    SourceLocation location;
    // Predefined, or defined by a material, the project or the command line.
    bool is_external = false;
    bool is_function_like = false;
    // Maps each name to its index.
    std::map<std::string_view, size_t> parameters;
    std::vector<Token> body;
    bool is_expanding = false;
};

// Thrown after a fatal diagnostic has been reported.
struct PreprocessingAborted : std::exception {};

// Macro definitions, and their expansion by the rules of C.
class MacroTable {
public:
    using TokenSource = std::function<Token()>;
    // Returns the value of a compiler-defined macro, or nullopt if `name` is not one.
    using PredefinedLookup = std::function<std::optional<std::string>(std::string_view name)>;

    MacroTable(TokenStream& stream, PredefinedLookup find_predefined, Diagnostics& diagnostics)
        : stream_(stream), find_predefined_(std::move(find_predefined)), diagnostics_(diagnostics) {}

    // `line` holds the tokens after `#define` and must not be empty.
    void define(std::span<const Token> line, bool allows_redefinition);
    void define_external(std::string_view name, std::string_view value, SourceLocation location);
    void undefine(std::string_view name) { table_.erase(name); }
    bool is_defined(std::string_view name);

    void expand(const TokenSource& source, std::vector<Token>& output);
    // If `in_condition` is true, each `defined X` is replaced with 0 or 1.
    std::vector<Token> expand(std::span<const Token> tokens, bool in_condition = false);
    // Throws PreprocessingAborted if the token limit or the diagnostic limit is exceeded.
    void consume_budget(size_t token_count, const Token& token);

private:
    class Expansion;

    std::shared_ptr<Macro> find(std::string_view name);
    bool read_parameters(std::span<const Token>& line, const Token& name, Macro& macro);

    TokenStream& stream_;
    PredefinedLookup find_predefined_;
    Diagnostics& diagnostics_;
    std::unordered_map<std::string_view, std::shared_ptr<Macro>> table_;
    size_t consumed_tokens_ = 0;
    size_t depth_ = 0;
};

}  // namespace lampc
