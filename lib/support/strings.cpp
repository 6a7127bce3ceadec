#include "support/strings.h"

#include <charconv>
#include <numeric>

#include <fmt/format.h>

namespace lampc {
namespace {

char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Returns 0 unless `text` starts with a well-formed sequence (Unicode table 3-7).
size_t get_utf8_sequence_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (text.size() < length || !std::ranges::all_of(text.substr(1, length - 1), is_continuation_byte)) return 0;
    const auto second = static_cast<unsigned char>(text[1]);
    const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
    const bool out_of_range = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
    return overlong || out_of_range ? 0 : length;
}

// For example, AmbientColor lacks the middle word of AmbientLightColor.
bool lacks_middle_word(std::string_view word, std::string_view candidate) {
    constexpr size_t min_word_length = 3;
    if (candidate.size() <= word.size() || candidate.size() > 2 * word.size()) return false;
    for (size_t split_index = min_word_length; split_index + min_word_length <= word.size(); ++split_index) {
        const bool starts_word = word[split_index] == '_' || (word[split_index] >= 'A' && word[split_index] <= 'Z');
        if (starts_word && candidate.starts_with(word.substr(0, split_index)) &&
            candidate.ends_with(word.substr(split_index)))
            return true;
    }
    return false;
}

// Counts insertions, deletions, case-insensitive substitutions and transpositions of adjacent characters.
size_t compute_edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> second_previous(b.size() + 1);
    std::vector<size_t> previous(b.size() + 1);
    std::vector<size_t> row(b.size() + 1);
    std::iota(previous.begin(), previous.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t substitution_cost = to_lower(a[i - 1]) == to_lower(b[j - 1]) ? 0 : 1;
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + substitution_cost});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], second_previous[j - 2] + 1);
            }
        }
        second_previous.swap(previous);
        previous.swap(row);
    }
    return previous[b.size()];
}

}  // namespace

std::string to_upper_case(std::string text) {
    for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return text;
}

std::string to_lower_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), to_lower);
    return result;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_identifier_character);
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    std::string result;
    size_t copied_length = 0;
    for (size_t position = text.find(from); position != std::string::npos; position = text.find(from, copied_length)) {
        result.append(text, copied_length, position - copied_length).append(to);
        copied_length = position + from.size();
    }
    if (copied_length == 0) return text;
    result.append(text, copied_length);
    return result;
}

std::string_view trim_whitespace(std::string_view text) {
    constexpr std::string_view whitespace = " \t\r\n";
    const size_t first = text.find_first_not_of(whitespace);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(whitespace) + 1 - first);
}

std::vector<std::string_view> split_string(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> tokens;
    for (size_t start = 0; start < text.size();) {
        const size_t end = std::min(text.find_first_of(separators, start), text.size());
        if (end > start) tokens.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return tokens;
}

std::optional<uint32_t> parse_unsigned(std::string_view text) {
    uint32_t value = 0;
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return value;
}

uint32_t count_characters(std::string_view utf8) {
    return static_cast<uint32_t>(utf8.size() - std::ranges::count_if(utf8, is_continuation_byte));
}

std::string to_printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const size_t length = get_utf8_sequence_length(text);
        const bool is_control = length == 1 && ((text[0] < ' ' && text[0] != '\t') || text[0] == '\x7F');
        result += length == 0 || is_control ? "\xEF\xBF\xBD" : text.substr(0, length);
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return result;
}

std::string format_list(const std::vector<std::string>& words, std::string_view conjunction) {
    std::string result;
    for (size_t i = 0; i < words.size(); ++i) {
        if (i > 0) result += i + 1 == words.size() ? fmt::format(" {} ", conjunction) : ", ";
        result += words[i];
    }
    return result;
}

std::string format_count(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<std::string_view> find_closest_match(std::string_view word,
                                                   const std::vector<std::string_view>& candidates) {
    constexpr size_t max_word_length = 80;
    if (word.size() > max_word_length) return {};
    std::string_view best;
    size_t best_distance = std::max<size_t>(word.size() / 3, 1) + 1;
    for (const std::string_view candidate : candidates) {
        if (candidate == word || candidate.size() > max_word_length) continue;
        size_t distance = compute_edit_distance(word, candidate);
        const bool is_abbreviation = word.size() >= 4 && to_lower_case(candidate).starts_with(to_lower_case(word));
        if (is_abbreviation) distance = std::min<size_t>(distance, 1);
        if (lacks_middle_word(word, candidate)) distance = std::min<size_t>(distance, 2);
        if (distance < best_distance && distance < word.size()) {
            best = candidate;
            best_distance = distance;
        }
    }
    return best.empty() ? std::nullopt : std::optional(best);
}

std::string format_suggestion(std::string_view word, const std::vector<std::string_view>& candidates) {
    const auto best = find_closest_match(word, candidates);
    return best ? fmt::format("; did you mean '{}'?", *best) : std::string();
}

}  // namespace lampc
