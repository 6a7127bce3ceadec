#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "frontend/glsl/rewrites.h"
#include "support/limits.h"

namespace lampc {
namespace {

class LooseUniformAdapter {
public:
    LooseUniformAdapter(std::span<const Token> tokens, GlobalScope& scope, TokenEdits& edits)
        : tokens_(tokens), scope_(scope), edits_(edits) {}

    std::vector<StageDiagnostic> adapt_uniforms() {
        std::vector<StageDiagnostic> diagnostics;
        size_t hoisted_count = 0;
        for (const LooseUniform& uniform : scope_.loose_uniforms) {
            const TokenIndex token = uniform.declarator.name;
            const std::string_view name = tokens_[token].text;
            if (uniform.is_redeclaration)
                diagnostics.push_back({Code::ShaderError, token, fmt::format("'{}' is already declared", name)});
            if (name.starts_with("gl_"))
                diagnostics.push_back({Code::ShaderError, token, "names that start with 'gl_' are reserved"});
            if (!uniform.initializer.empty()) preserve_initializer(uniform);
            if (uniform.structure == nullptr) continue;
            hoisted_count += count_samplers(*uniform.structure);
            if (hoisted_count > limits::samplers_in_structs) {
                return {{Code::Limit, token,
                         fmt::format("the number of samplers in uniform structs exceeds the limit of {}",
                                     limits::samplers_in_structs)}};
            }
            hoist_samplers(uniform);
        }
        return diagnostics;
    }

private:
    void insert_declaration(TokenIndex position, const Declarator& prototype, const std::string& name) {
        if (prototype.precision != no_index)
            edits_.copy_before(position, {prototype.precision, prototype.precision + 1});
        edits_.copy_before(position, prototype.type);
        edits_.insert_before(position, name, prototype.name);
    }

    // Moves the initializer to a plain global, which glslang constant-folds and reflection reads.
    void preserve_initializer(const LooseUniform& uniform) {
        const Declarator& declarator = uniform.declarator;
        const std::string default_name = fmt::format("{}{}", default_value_prefix, tokens_[declarator.name].text);
        insert_declaration(declarator.statement, declarator, default_name);
        edits_.copy_before(declarator.statement, declarator.dimensions);
        edits_.copy_before(declarator.statement, uniform.initializer);
        edits_.insert_before(declarator.statement, ";", uniform.initializer.end);
        edits_.remove(uniform.initializer);
        // Without its initializer, `weights[]` needs an explicit length.
        for (const TokenRange range : {declarator.type, declarator.dimensions}) {
            for (TokenIndex i = range.begin + 1; i < range.end; ++i) {
                if (tokens_[i - 1].is("[") && tokens_[i].is("]"))
                    edits_.insert_before(i, default_name + ".length()", i);
            }
        }
    }

    bool is_sampler(const Declarator& member) const { return tokens_[member.type.begin].text.find("sampler") <= 1; }

    size_t count_samplers(const StructDefinition& structure) const {
        return std::ranges::count_if(structure.members, [&](const Declarator& member) { return is_sampler(member); });
    }

    // The sampler `material.diffuse` becomes the separate uniform `material_diffuse`.
    void hoist_samplers(const LooseUniform& uniform) {
        const Declarator& declarator = uniform.declarator;
        const std::vector<Declarator>& members = uniform.structure->members;
        for (const Declarator& member : members) {
            if (!is_sampler(member)) continue;
            const std::string name = fmt::format("{}_{}", tokens_[declarator.name].text, tokens_[member.name].text);
            edits_.insert_before(declarator.statement, "uniform", declarator.name);
            insert_declaration(declarator.statement, member, name);
            edits_.copy_before(declarator.statement, declarator.dimensions);
            edits_.copy_before(declarator.statement, member.dimensions);
            edits_.insert_before(declarator.statement, ";", declarator.name);
            scope_.declarations.variables.try_emplace(name, Declaration{name, member.name});
            redirect_uses(declarator, tokens_[member.name].text, name);
            remove_member(member);
        }
        // A struct cannot be empty.
        const bool has_only_samplers = count_samplers(*uniform.structure) == members.size();
        if (has_only_samplers && !members.empty() && padded_structs_.insert(uniform.structure).second) {
            edits_.insert_before(members.front().statement, "bool lampc_unused;", members.front().name);
        }
    }

    void remove_member(const Declarator& member) {
        const auto semicolon = std::find_if(tokens_.begin() + member.name, tokens_.end(),
                                            [](const Token& token) { return token.is(";"); });
        edits_.remove({member.statement, static_cast<TokenIndex>(semicolon - tokens_.begin() + 1)});
    }

    void redirect_uses(const Declarator& declarator, std::string_view member, const std::string& name) {
        for (TokenIndex use = declarator.dimensions.end; use < tokens_.size(); ++use) {
            if (!tokens_[use].is(tokens_[declarator.name].text) || tokens_[use - 1].is(".")) continue;
            TokenIndex dot = use + 1;
            for (int depth = 0; dot < tokens_.size() && (depth > 0 || tokens_[dot].is("[")); ++dot) {
                depth += tokens_[dot].is("[") ? 1 : tokens_[dot].is("]") ? -1 : 0;
            }
            if (dot + 1 >= tokens_.size() || !tokens_[dot].is(".") || !tokens_[dot + 1].is(member)) continue;
            edits_.rename(use, name);
            edits_.remove({dot, dot + 2});
        }
    }

    std::span<const Token> tokens_;
    GlobalScope& scope_;
    TokenEdits& edits_;
    std::set<const StructDefinition*> padded_structs_;
};

}  // namespace

std::vector<StageDiagnostic> adapt_loose_uniforms(std::span<const Token> tokens, GlobalScope& scope,
                                                  TokenEdits& edits) {
    return LooseUniformAdapter(tokens, scope, edits).adapt_uniforms();
}

}  // namespace lampc
