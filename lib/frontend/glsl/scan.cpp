#include "frontend/glsl/scan.h"

#include <set>

#include "frontend/glsl/token_cursor.h"
#include "glslang/reserved_names.h"
#include "support/strings.h"

namespace lampc {
namespace {

using Storage = Declarations::Storage;

constexpr std::string_view precisions[] = {"lowp", "mediump", "highp"};
const std::vector<std::string_view> other_qualifiers = split_string(
    "const attribute varying shared centroid sample patch flat smooth invariant precise coherent volatile restrict "
    "readonly writeonly noperspective pervertexEXT pervertexNV perprimitiveEXT nonuniformEXT devicecoherent "
    "workgroupcoherent queuefamilycoherent subgroupcoherent nonprivate",
    " ");
constexpr std::string_view storages[] = {"uniform", "buffer", "in", "out"};

class Scanner : TokenCursor {
public:
    using TokenCursor::TokenCursor;

    GlobalScope scan_globals() {
        while (!is_at_end()) {
            if (peek().is(Token::Kind::Directive)) {
                ++position_;
            } else {
                parse_statement(nullptr);
            }
        }
        return std::move(scope_);
    }

private:
    struct Qualifiers {
        Storage storage = Storage::Other;
        TokenIndex precision = no_index;
        bool has_explicit_set = false;
        bool has_explicit_binding = false;
    };

    // Skips one token, or a bracket and its contents.
    void skip_balanced() {
        int depth = 0;
        do {
            depth += get_depth_change(peek());
            ++position_;
        } while (depth > 0 && !is_at_end());
    }

    TokenRange parse_dimensions() {
        const TokenIndex begin = position_;
        while (peek().is("[")) skip_balanced();
        return {begin, position_};
    }

    void parse_layout(Qualifiers& qualifiers) {
        const TokenIndex begin = ++position_;
        skip_balanced();
        for (TokenIndex i = begin; i + 1 < std::min<size_t>(position_, tokens_.size()); ++i) {
            if (!tokens_[i + 1].is("=")) continue;
            qualifiers.has_explicit_set |= equals_ignoring_case(tokens_[i].text, "set");
            qualifiers.has_explicit_binding |= equals_ignoring_case(tokens_[i].text, "binding");
        }
    }

    Qualifiers parse_qualifiers() {
        Qualifiers qualifiers;
        for (;;) {
            const std::string_view keyword = peek().text;
            if (keyword == "layout") {
                parse_layout(qualifiers);
                continue;
            }
            if (const auto* storage = std::ranges::find(storages, keyword); storage != std::end(storages)) {
                qualifiers.storage = static_cast<Storage>(storage - std::begin(storages));
            } else if (contains(precisions, keyword)) {
                qualifiers.precision = position_;
            } else if (!contains(other_qualifiers, keyword)) {
                return qualifiers;
            }
            ++position_;
        }
    }

    StructDefinition parse_member_list() {
        StructDefinition definition{.declarations = &scope_.declarations.member_lists.emplace_back()};
        ++position_;
        while (!is_at_end() && !peek().is("}")) parse_statement(&definition);
        ++position_;
        return definition;
    }

    // Returns the definition if the type is a struct, and null otherwise.
    const StructDefinition* parse_type_specifier() {
        const StructDefinition* structure = nullptr;
        if (peek().is("struct")) {
            ++position_;
            const std::string_view name = is_at_identifier() ? tokens_[position_++].text : "";
            global_names_.insert(name);
            if (peek().is("{")) structure = &(scope_.structs[name] = parse_member_list());
        } else if (is_at_identifier()) {
            const auto entry = scope_.structs.find(tokens_[position_++].text);
            if (entry != scope_.structs.end()) structure = &entry->second;
        }
        parse_dimensions();
        return structure;
    }

    void parse_block(const Qualifiers& qualifiers) {
        Declaration block{unescape_identifier(peek().text), position_, false, qualifiers.has_explicit_set,
                          qualifiers.has_explicit_binding};
        global_names_.insert(tokens_[position_++].text);
        const StructDefinition definition = parse_member_list();
        block.members = definition.declarations;
        scope_.declarations.blocks.try_emplace({qualifiers.storage, block.name}, block);
        if (is_at_identifier()) {
            global_names_.insert(peek().text);
            return;
        }
        for (const Declarator& member : definition.members) global_names_.insert(tokens_[member.name].text);
    }

    // Parses a declaration or function: a member of `parent`, or a global if `parent` is null.
    void parse_statement(StructDefinition* parent) {
        Declarator declarator{.statement = position_};
        const Qualifiers qualifiers = parse_qualifiers();
        if (parent == nullptr && qualifiers.storage != Storage::Other && is_at_identifier() && !peek().is("struct") &&
            peek(1).is("{")) {
            parse_block(qualifiers);
        } else {
            declarator.precision = qualifiers.precision;
            parse_declarators(declarator, qualifiers, parent);
        }
        finish_statement(parent != nullptr);
    }

    void parse_declarators(Declarator declarator, const Qualifiers& qualifiers, StructDefinition* parent) {
        const std::string_view type = peek().text;
        declarator.type.begin = position_;
        const StructDefinition* structure = parse_type_specifier();
        declarator.type.end = position_;
        Declaration declaration{.is_bool = type == "bool" || (type.size() == 5 && type.starts_with("bvec")),
                                .has_explicit_set = qualifiers.has_explicit_set,
                                .has_explicit_binding = qualifiers.has_explicit_binding,
                                .members = structure != nullptr ? structure->declarations : nullptr};
        for (; is_at_identifier() && !peek(1).is("("); ++position_) {
            declaration.name = unescape_identifier(peek().text);
            declaration.token = declarator.name = position_++;
            declarator.dimensions = parse_dimensions();
            TokenRange initializer{position_, position_};
            while (tokens_.size() > initializer.begin && tokens_[initializer.begin].is("=") && !is_at_end() &&
                   !peek().is(",") && !peek().is(";"))
                skip_balanced();
            if (!is_at_end() && type != "struct") initializer.end = position_;
            if (parent != nullptr) {
                parent->declarations->push_back(declaration);
                parent->members.push_back(declarator);
            } else {
                scope_.declarations.variables.try_emplace(declaration.name, declaration);
                const bool is_new = global_names_.insert(tokens_[declarator.name].text).second;
                if (qualifiers.storage == Storage::Uniform)
                    scope_.loose_uniforms.push_back({declarator, initializer, structure, !is_new});
            }
            if (!peek().is(",")) return;
        }
    }

    // Skips past the `;` or the function body.
    void finish_statement(bool in_member_list) {
        while (!is_at_end() && !(in_member_list && peek().is("}"))) {
            const bool is_last = peek().is(";") || peek().is("{");
            skip_balanced();
            if (is_last) return;
        }
    }

    GlobalScope scope_;
    std::set<std::string_view> global_names_;
};

}  // namespace

GlobalScope scan_global_scope(std::span<const Token> tokens) { return Scanner(tokens).scan_globals(); }

}  // namespace lampc
