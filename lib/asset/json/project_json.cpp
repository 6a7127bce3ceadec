#include <fmt/format.h>

#include "asset/builtin_effects.h"
#include "asset/json/readers.h"
#include "asset/paths.h"
#include "source/macro_name.h"
#include "support/limits.h"
#include "support/strings.h"

namespace lampc {
namespace {

ClipSpace read_clip_space(const JsonField& field) {
    constexpr std::string_view depths[] = {"0..1", "-1..1"};
    constexpr std::string_view directions[] = {"up", "down"};
    const ObjectReader object(field, {"depth", "y"});
    return {object["depth"].read_enum<ClipSpace::Depth>(depths), object["y"].read_enum<ClipSpace::Y>(directions)};
}

void read_warning_levels(const JsonField& field, WarningLevels& levels) {
    constexpr std::string_view level_names[] = {"off", "on", "error"};
    for (const JsonMember& member : field.read_members()) {
        const std::optional<Code> code = find_code(member.key.value);
        if (!code) {
            field.get_diagnostics().add(Code::UnknownKey, member.key.location, explain_unknown_code(member.key.value));
        } else if (get_code_info(*code).severity == Severity::Error) {
            field.get_diagnostics().add(
                Code::BadValue, member.key.location,
                fmt::format("'{}' is an error code; 'warnings' accepts only warning codes", member.key.value));
        } else if (const auto level = field.make_member_field(member).read_enum<WarningLevel>(level_names)) {
            levels[*code] = *level;
        }
    }
}

std::optional<BindingPin> read_pin(const JsonField& field) {
    constexpr uint32_t max_set = 31;
    constexpr uint32_t max_binding = 65534;
    if (!field.is(Json::Kind::Object)) {
        const auto binding = field.read_integer(0, max_binding);
        if (!binding) return std::nullopt;
        return BindingPin{0, *binding, *binding, field.get_location()};
    }
    const ObjectReader object(field, {"set", "binding", "slot"});
    if (!object["binding"])
        field.get_diagnostics().add(Code::MissingKey, object.get_brace_location(),
                                    "an entry of 'bindings' requires 'binding'");
    const auto set = object["set"].read_integer(0, max_set);
    const auto binding = object["binding"].read_integer(0, max_binding);
    const auto slot = object["slot"].read_integer(0, max_binding);
    if (!binding) return std::nullopt;
    return BindingPin{set.value_or(0), *binding, slot.value_or(*binding), field.get_location()};
}

}  // namespace

std::vector<Located<Target>> read_targets(const JsonField& field) {
    std::vector<Located<Target>> targets;
    if (field.is(Json::Kind::Array) && field.get_json().items.empty()) {
        field.report(Code::BadValue, "targets must name at least one target");
    }
    for (const JsonField& item : field.read_items()) {
        const auto name = item.read_string();
        if (!name) continue;
        if (const auto target = parse_target(*name)) {
            targets.push_back({*target, item.get_location()});
        } else {
            item.report(Code::BadValue, describe_invalid_target(*name));
        }
    }
    return targets;
}

std::optional<std::string> read_macro_value(const JsonField& field) {
    // `#if` evaluates `true` as 0. A number keeps its spelling, because 1.0 and 1 differ in GLSL.
    if (field.is(Json::Kind::Bool)) return field.get_json().number != 0 ? "1" : "0";
    if (field.is(Json::Kind::Number)) return std::string(field.get_json().get_spelling());
    if (!field.is(Json::Kind::String)) {
        field.report_wrong_type("a number, a string, true or false");
        return std::nullopt;
    }
    if (field.get_json().string.find_first_of("\r\n") == std::string::npos) return field.get_json().string;
    field.report(Code::BadValue, "a macro's value must be on one line");
    return std::nullopt;
}

Defines read_defines(const JsonField& field) {
    Defines defines;
    for (const JsonMember& member : field.read_members()) {
        if (const auto error_message = validate_macro_name(member.key.value)) {
            field.get_diagnostics().add(Code::BadValue, member.key.location, *error_message);
        } else if (const auto value = read_macro_value(field.make_member_field(member))) {
            defines[member.key.value] = {normalize_macro_value(member.key.value, *value), member.key.location};
        }
    }
    return defines;
}

void read_project_file(const SourceFile& file, Project& project, Diagnostics& diagnostics) {
    project.exclude_base = file.get_path().parent_path();
    const std::optional<Json> json = parse_json(file, diagnostics);
    if (!json) return;
    const auto document = ObjectReader::open_document(
        {&*json, "a project", diagnostics},
        {"light", "targets", "include_dirs", "defines", "clip_space", "bindings", "exclude", "warnings", "fx_profile"});

    const ObjectReader light(document["light"], {"max_count"});
    project.max_light_count =
        light["max_count"].read_integer(0, limits::max_light_count).value_or(project.max_light_count);
    if (document["targets"]) project.targets.clear();
    for (const Located<Target>& target : read_targets(document["targets"])) {
        if (!contains(project.targets, target.value)) project.targets.push_back(target.value);
    }
    for (const JsonField& item : document["include_dirs"].read_items()) {
        if (const auto path = item.read_string())
            project.include_dirs.push_back(resolve_path(*path, file.get_path(), project.root));
    }
    project.defines = read_defines(document["defines"]);
    project.fx_profile = document["fx_profile"].read_enum<FxProfile>(fx_profile_names).value_or(project.fx_profile);
    project.clip_space = read_clip_space(document["clip_space"]);
    read_warning_levels(document["warnings"], project.warnings);
    const JsonField bindings = document["bindings"];
    for (const JsonMember& member : bindings.read_members()) {
        if (const auto pin = read_pin(bindings.make_member_field(member))) project.bindings[member.key.value] = *pin;
    }
    for (const JsonField& item : document["exclude"].read_items()) {
        if (const auto glob = item.read_string()) project.exclude.push_back(*glob);
    }
}

}  // namespace lampc
