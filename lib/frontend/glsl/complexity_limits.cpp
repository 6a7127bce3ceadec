#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "frontend/glsl/token_checks.h"
#include "frontend/glsl/token_cursor.h"
#include "source/preprocessor/condition.h"
#include "support/limits.h"

namespace lampc {
namespace {

StageDiagnostic make_limit_diagnostic(TokenIndex token, std::string_view subject, size_t limit) {
    return {Code::Limit, token, fmt::format("{} exceeds the limit of {}", subject, limit)};
}

std::optional<StageDiagnostic> check_counts(std::span<const Token> tokens) {
    std::unordered_set<std::string_view> numbers;
    size_t function_count = 0;
    // The number of case labels in each open brace.
    std::vector<size_t> case_counts;
    for (TokenIndex i = 1; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.is("{") && case_counts.empty() && tokens[i - 1].is(")") &&
            ++function_count > limits::shader_functions)
            return make_limit_diagnostic(i, "the number of functions", limits::shader_functions);
        if (token.is("{")) case_counts.push_back(0);
        if (token.is("}") && !case_counts.empty()) case_counts.pop_back();
        if (token.is("case") && !case_counts.empty() && ++case_counts.back() > limits::switch_cases)
            return make_limit_diagnostic(i, "the number of cases in this switch", limits::switch_cases);
        if (!token.is(Token::Kind::Number) || tokens.size() <= limits::distinct_numbers) continue;
        numbers.insert(token.text);
        if (numbers.size() > limits::distinct_numbers)
            return make_limit_diagnostic(i, "the number of distinct numeric literals", limits::distinct_numbers);
    }
    return std::nullopt;
}

// The counts are doubles so that they cannot overflow.
struct TypeSize {
    // A scalar, vector or matrix counts as one element.
    double element_count = 1;
    // Includes the members of nested structs.
    double member_count = 0;
    size_t depth = 0;
};

// Tracks declarations by name and ignores scopes. An ambiguous name gets the smallest of its sizes, so a shader within
// the limits is never rejected.
class SizeChecker : TokenCursor {
public:
    using TokenCursor::TokenCursor;

    std::optional<StageDiagnostic> check_sizes() {
        while (!is_at_end() && !diagnostic_) read_token_or_declaration();
        return diagnostic_;
    }

private:
    // Returns the end of the expression that starts at `position`.
    TokenIndex find_expression_end(TokenIndex position) const {
        for (int depth = 0; position < tokens_.size(); ++position) {
            depth += get_depth_change(tokens_[position]);
            if (depth < 0 || tokens_[position].is(";") || (depth == 0 && tokens_[position].is(","))) break;
        }
        return position;
    }

    std::optional<int64_t> evaluate_constant(TokenIndex begin, TokenIndex end) const {
        std::vector<Token> expression;
        for (Token token : tokens_.subspan(begin, end - begin)) {
            if (token.is(Token::Kind::Identifier)) {
                const auto entry = constants_.find(token.text);
                if (entry == constants_.end()) return std::nullopt;
                token = {.text = entry->second, .kind = Token::Kind::Number};
            }
            expression.push_back(token);
        }
        return evaluate_integer(expression);
    }

    double read_dimensions() {
        double count = 1;
        for (; peek().is("["); ++position_) {
            const TokenIndex begin = ++position_;
            position_ = find_expression_end(begin);
            count *= static_cast<double>(std::max<int64_t>(evaluate_constant(begin, position_).value_or(1), 1));
        }
        return count;
    }

    // Consumes one token, or the declaration that starts at it. Returns the total size of the declared variables.
    TypeSize read_token_or_declaration() {
        const TypeSize empty_size{.element_count = 0};
        if (!is_at_identifier()) {
            ++position_;
            return empty_size;
        }
        if (peek().is("struct")) return read_declarators(read_struct());
        if (position_ > 0 && tokens_[position_ - 1].is("}") && peek(1).is(";")) struct_variables_.insert(peek().text);
        // A cooperative matrix load or store accesses only part of its array argument.
        if (peek().text.starts_with("coop") && peek(1).is("(")) {
            position_ = find_expression_end(position_);
            return empty_size;
        }
        if (peek().is("layout") && peek(1).is("(")) {
            while (!is_at_end() && !peek().is(")")) ++position_;
            return empty_size;
        }
        const TokenIndex name = position_++;
        const auto structure = structs_.find(tokens_[name].text);
        TypeSize type = structure != structs_.end() ? structure->second : TypeSize();
        // The first identifier of `const float x` or `return x` is not a type.
        const bool is_qualifier_or_keyword =
            is_at_identifier() && (is_at_identifier(1) || tokens_[name].is("return") || tokens_[name].is("else"));
        if (is_qualifier_or_keyword) return empty_size;
        const TokenIndex after_name = position_;
        if (!variables_.contains(tokens_[name].text)) type.element_count *= read_dimensions();
        if (is_at_identifier()) return read_declarators(type);
        position_ = after_name;
        if (!peek().is("[") && !peek().is(".") && !peek().is("(")) record_aggregate_use(name);
        return empty_size;
    }

    void record_aggregate_use(TokenIndex name) {
        const std::string_view text = tokens_[name].text;
        const bool may_be_swizzle = name > 1 && tokens_[name - 1].is(".") &&
                                    !struct_variables_.contains(tokens_[name - 2].text) && text.size() <= 4 &&
                                    text.find_first_not_of("xyzwrgbastpq") == std::string_view::npos;
        if (may_be_swizzle) return;
        const auto variable = variables_.find(text);
        const double element_count = variable != variables_.end() ? variable->second : 1;
        used_element_count_ += element_count;
        check_aggregate_size(name, element_count);
    }

    void check_aggregate_size(TokenIndex token, double element_count) {
        if (element_count <= limits::aggregate_value_elements) return;
        diagnostic_ = make_limit_diagnostic(token, "this aggregate is used as a value, and its element count",
                                            limits::aggregate_value_elements);
    }

    TypeSize read_struct() {
        const TokenIndex keyword = position_++;
        const std::string_view name = is_at_identifier() ? tokens_[position_++].text : "";
        TypeSize size{.element_count = 0};
        if (!peek().is("{")) return {};
        // check_nesting bounds the depth of this recursion.
        for (++position_; !is_at_end() && !peek().is("}") && !diagnostic_;) {
            const TypeSize declared_size = read_token_or_declaration();
            size = {size.element_count + declared_size.element_count, size.member_count + declared_size.member_count,
                    std::max(size.depth, declared_size.depth + 1)};
        }
        ++position_;
        if (size.member_count > limits::block_members)
            diagnostic_ = make_limit_diagnostic(keyword, "this struct's member count, including nested members,",
                                                limits::block_members);
        if (size.depth > limits::struct_depth)
            diagnostic_ = make_limit_diagnostic(keyword, "this struct's nesting depth", limits::struct_depth);
        return structs_[name] = size;
    }

    TypeSize read_declarators(const TypeSize& type) {
        TypeSize sum{.element_count = 0, .depth = type.depth};
        for (bool has_more = is_at_identifier(); has_more && !peek(1).is("(") && !is_at_identifier(1);) {
            const std::string_view name = tokens_[position_++].text;
            if (type.member_count > 0) struct_variables_.insert(name);
            double element_count = type.element_count * read_dimensions();
            // `= {}` initializes every element.
            if (peek().is("=") && peek(2).is("}")) check_aggregate_size(position_, element_count);
            // `float a[][] = {b, b}` is sized by its initializer.
            if (peek().is("=")) {
                const bool is_array = tokens_[position_ - 1].is("]");
                const double used_count = read_initializer(name);
                if (is_array && element_count == type.element_count)
                    element_count = std::max(element_count, used_count);
            }
            double& smallest_count = variables_.try_emplace(name, element_count).first->second;
            smallest_count = std::min(smallest_count, element_count);
            sum.element_count += element_count;
            sum.member_count += 1 + type.member_count;
            has_more = peek().is(",") && is_at_identifier(1);
            if (has_more) ++position_;
        }
        return sum;
    }

    // Returns the total element count of the variables in an array's initializer list, or 0 for other initializers.
    double read_initializer(std::string_view name) {
        const TokenIndex begin = ++position_;
        const TokenIndex end = find_expression_end(begin);
        const bool is_list = peek().is("{") || (peek(1).is("[") && peek(2).is("]"));
        const std::optional<int64_t> value = is_list ? std::nullopt : evaluate_constant(begin, end);
        if (value) {
            const auto [entry, is_new] = constants_.try_emplace(name, std::to_string(*value));
            if (!is_new && entry->second != std::to_string(*value)) entry->second.clear();
        }
        const double initial_used_count = used_element_count_;
        for (; position_ < end; ++position_) {
            if (is_at_identifier() && !peek(1).is("[") && !peek(1).is(".") && !peek(1).is("("))
                record_aggregate_use(position_);
        }
        return is_list ? used_element_count_ - initial_used_count : 0;
    }

    std::unordered_map<std::string_view, TypeSize> structs_;
    // The element count of the smallest variable with each name.
    std::unordered_map<std::string_view, double> variables_;
    std::unordered_map<std::string_view, std::string> constants_;
    // Variables of struct or block type.
    std::unordered_set<std::string_view> struct_variables_;
    double used_element_count_ = 0;
    std::optional<StageDiagnostic> diagnostic_;
};

}  // namespace

std::optional<StageDiagnostic> check_complexity_limits(std::span<const Token> tokens) {
    if (auto diagnostic = check_counts(tokens)) return diagnostic;
    return SizeChecker(tokens).check_sizes();
}

}  // namespace lampc
