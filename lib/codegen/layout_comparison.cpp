#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asset/json/json.h"
#include "codegen/reflection.h"

namespace lampc {
namespace {

// The reflection keys that host code depends on.
constexpr std::string_view layout_keys[] = {
    "kind",      "type",     "size",      "offset", "count", "stride",         "inner_dimensions",      "matrix_stride",
    "row_major", "location", "component", "index",  "id",    "workgroup_size", "input_attachment_index"};
constexpr std::string_view slot_keys[] = {"set",   "binding",      "group",         "sampler_binding",   "slot",
                                          "space", "sampler_slot", "sampler_space", "atomic_buffer_slot"};
constexpr std::string_view compared_lists[] = {
    "blocks",        "members",       "textures",         "samplers",
    "texture_pairs", "vertex_inputs", "fragment_outputs", "specialization_constants",
    "techniques",    "passes"};

const Json* find_member(const Json& object, std::string_view key) {
    const auto iterator =
        std::ranges::find_if(object.members, [&](const JsonMember& member) { return member.key.value == key; });
    return iterator != object.members.end() ? &iterator->value : nullptr;
}

// Formats `value` independently of whitespace and key order.
std::string format_value(const Json* value) {
    if (value == nullptr) return "none";
    if (value->is(Json::Kind::String)) return value->string;
    if (value->is(Json::Kind::Number)) return fmt::to_string(value->number);
    if (!value->is(Json::Kind::Array) && !value->is(Json::Kind::Object)) return std::string(value->get_spelling());
    std::vector<std::string> parts;
    for (const Json& item : value->items) parts.push_back(format_value(&item));
    for (const JsonMember& member : value->members)
        parts.push_back(fmt::format("{}={}", member.key.value, format_value(&member.value)));
    if (value->is(Json::Kind::Object)) std::ranges::sort(parts);
    return fmt::format("[{}]", fmt::join(parts, ", "));
}

// Resources are matched by "id" because names can repeat. A specialization constant's numeric "id" is not a name.
std::string get_entry_name(const Json& entry) {
    const Json* id = find_member(entry, "id");
    return format_value(id != nullptr && id->is(Json::Kind::String) ? id : find_member(entry, "name"));
}

std::string get_program_name(const Json& reflection) {
    const Json* variant = find_member(reflection, "variant");
    const bool has_variant = variant != nullptr && !variant->members.empty();
    return format_value(find_member(reflection, "program")) + (has_variant ? " " + format_value(variant) : "");
}

class LayoutComparator {
public:
    LayoutComparator(std::string program, Diagnostics& diagnostics)
        : program_(std::move(program)), diagnostics_(diagnostics) {}

    void compare_entries(const Json& baseline, const Json& current, const std::string& path) {
        compare_keys(layout_keys, baseline, current, path, "");
        for (const std::string_view key : compared_lists) {
            if (const Json* list = find_member(baseline, key))
                compare_lists(*list, find_member(current, key), path.empty() ? "" : path + '.');
        }
        const Json* slots = find_member(baseline, "slots");
        const Json* current_slots = find_member(current, "slots");
        if (slots == nullptr || current_slots == nullptr) return;
        // A target that is absent from `current` is not a change.
        for (const JsonMember& target : slots->members) {
            if (const Json* current_value = find_member(*current_slots, target.key.value))
                compare_keys(slot_keys, target.value, *current_value, path, target.key.value + ' ');
        }
    }

private:
    void report_change(const Json& baseline_value, std::string_view message) {
        diagnostics_.add(Code::LayoutChanged, baseline_value.location, fmt::format("in '{}', {}", program_, message));
    }

    void compare_keys(std::span<const std::string_view> keys, const Json& baseline, const Json& current,
                      const std::string& path, std::string_view target_prefix) {
        for (const std::string_view key : keys) {
            const Json* baseline_value = find_member(baseline, key);
            const std::string current_value = format_value(find_member(current, key));
            if (format_value(baseline_value) == current_value) continue;
            report_change(baseline_value != nullptr ? *baseline_value : baseline,
                          fmt::format("the {}{} of '{}' changed from {} to {}", target_prefix, key,
                                      path.empty() ? program_ : path, format_value(baseline_value), current_value));
        }
    }

    void compare_lists(const Json& baseline, const Json* current, const std::string& parent_path) {
        std::map<std::string, const Json*> entries_by_name;
        for (size_t i = 0; current != nullptr && i < current->items.size(); ++i)
            entries_by_name[get_entry_name(current->items[i])] = &current->items[i];
        for (const Json& entry : baseline.items) {
            const std::string name = get_entry_name(entry);
            if (const auto match = entries_by_name.find(name); match != entries_by_name.end())
                compare_entries(entry, *match->second, parent_path + name);
            else
                report_change(entry, fmt::format("'{}{}' was removed", parent_path, name));
        }
    }

    std::string program_;
    Diagnostics& diagnostics_;
};

}  // namespace

void compare_reflections(const SourceFile& baseline, std::span<const std::string> current, Diagnostics& diagnostics) {
    const std::optional<Json> json = parse_json(baseline, diagnostics);
    if (!json) return;
    std::map<std::string, const Json*> unmatched_programs;
    for (const Json& reflection : json->items.empty() ? std::span(&*json, 1) : std::span(json->items)) {
        if (format_value(find_member(reflection, "format")) != "1" || find_member(reflection, "program") == nullptr) {
            diagnostics.add(Code::WrongType, reflection.location, "expected the output of 'lampc reflect --json'");
            return;
        }
        unmatched_programs[get_program_name(reflection)] = &reflection;
    }
    for (const std::string_view text : current) {
        const SourceFile file({}, "the reflection", std::string(text));
        const std::optional<Json> reflection = parse_json(file, diagnostics);
        if (!reflection) continue;
        if (const auto match = unmatched_programs.extract(get_program_name(*reflection)))
            LayoutComparator(match.key(), diagnostics).compare_entries(*match.mapped(), *reflection, "");
    }
    for (const auto& [name, reflection] : unmatched_programs) {
        diagnostics.add(Code::LayoutChanged, find_member(*reflection, "program")->location,
                        fmt::format("the program '{}' is missing from the current inputs", name));
    }
}

}  // namespace lampc
