#include "backend/wgsl/entry_point.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lampc::wgsl {
namespace {

struct BuiltIn {
    spv::BuiltIn built_in;
    std::string_view name;
    std::string_view type;
};

constexpr BuiltIn built_ins[] = {
    {spv::BuiltInVertexIndex, "vertex_index", "u32"},
    {spv::BuiltInInstanceIndex, "instance_index", "u32"},
    {spv::BuiltInFragCoord, "position", "vec4f"},
    {spv::BuiltInFrontFacing, "front_facing", "bool"},
    {spv::BuiltInFragDepth, "frag_depth", "f32"},
    {spv::BuiltInSampleId, "sample_index", "u32"},
    {spv::BuiltInSampleMask, "sample_mask", "u32"},
    {spv::BuiltInLocalInvocationId, "local_invocation_id", "vec3u"},
    {spv::BuiltInLocalInvocationIndex, "local_invocation_index", "u32"},
    {spv::BuiltInGlobalInvocationId, "global_invocation_id", "vec3u"},
    {spv::BuiltInWorkgroupId, "workgroup_id", "vec3u"},
    {spv::BuiltInNumWorkgroups, "num_workgroups", "vec3u"},
};

BuiltIn get_built_in(uint32_t built_in, const std::string& source_name) {
    const auto* entry = std::ranges::find(built_ins, static_cast<spv::BuiltIn>(built_in), &BuiltIn::built_in);
    if (entry == std::end(built_ins)) throw BackendError(source_name);
    return *entry;
}

std::string format_private(std::string_view name, std::string_view type) {
    return fmt::format("var<private> {}: {};\n", name, type);
}

bool is_scalar_or_vector(const Instruction& type) { return type.op <= spv::OpTypeVector; }

}  // namespace

EntryPoint::EntryPoint(const ModuleIndex& index, const UsageAnalysis& usages, TypeTable& types, Namer& namer)
    : index_(index),
      usages_(usages),
      types_(types),
      namer_(namer),
      model_(static_cast<spv::ExecutionModel>(index.module.get_entry_point()[0])),
      output_variable_(namer.make_global_name("out", "")),
      outputs_type_(namer.make_global_name("Outputs", "")) {
    if (model_ == spv::ExecutionModelVertex) {
        const bool is_invariant = std::ranges::any_of(index.module.annotations, [&](const Instruction& annotation) {
            return annotation.op == spv::OpMemberDecorate && annotation[2] == spv::DecorationInvariant &&
                   index.find_decoration(annotation[0], spv::DecorationBuiltIn, annotation[1]) == spv::BuiltInPosition;
        });
        position_ = add_output_member(is_invariant ? "@builtin(position) @invariant" : "@builtin(position)", "position",
                                      "vec4f", 0);
    }
    for (const Instruction& variable : index.module.get_globals()) {
        if (variable.op == spv::OpVariable && variable[0] == spv::StorageClassOutput) add_output(variable);
    }
}

std::string EntryPoint::format_attributes(LocationCursor& cursor, Id type) {
    const auto has_decoration = [&](spv::Decoration decoration) {
        return index_.find_decoration(cursor.variable, decoration) ||
               (cursor.member && index_.find_decoration(cursor.member->first, decoration, cursor.member->second));
    };
    std::string location = fmt::format("@location({})", cursor.location++);
    const bool is_varying =
        (index_[cursor.variable][0] == spv::StorageClassOutput) == (model_ == spv::ExecutionModelVertex);
    if (!is_varying) return location;
    if (has_decoration(spv::DecorationFlat) || types_.get_scalar_name(type) != "f32")
        return location + " @interpolate(flat)";
    const std::string_view sampling = has_decoration(spv::DecorationSample)     ? ", sample"
                                      : has_decoration(spv::DecorationCentroid) ? ", centroid"
                                                                                : "";
    if (sampling.empty() && !has_decoration(spv::DecorationNoPerspective)) return location;
    return fmt::format("{} @interpolate({}{})", location,
                       has_decoration(spv::DecorationNoPerspective) ? "linear" : "perspective", sampling);
}

// Calls `visit` with the type, the name and the access suffix of each element of a matrix, array or struct.
void EntryPoint::for_each_element(Id type, const std::string& name, LocationCursor& cursor,
                                  const std::function<void(Id, const std::string&, const std::string&)>& visit) {
    const Instruction& definition = index_[type];
    const bool is_struct = definition.op == spv::OpTypeStruct;
    if (!types_.get_wrapper_name(type, {}).empty())
        throw BackendError("a varying whose struct type has a buffer layout with padding",
                           index_[cursor.variable].line);
    const size_t count = is_struct                            ? definition.operands.size()
                         : definition.op == spv::OpTypeMatrix ? definition[1]
                                                              : types_.get_array_length(type);
    for (uint32_t i = 0; i < count; ++i) {
        if (is_struct && index_.find_decoration(type, spv::DecorationBlock)) cursor.member = {type, i};
        if (is_struct)
            cursor.location = index_.find_decoration(type, spv::DecorationLocation, i).value_or(cursor.location);
        const std::string element = is_struct ? types_.get_member(type, i).name : std::to_string(i);
        visit(get_element_type(index_.module, type, i), fmt::format("{}_{}", name, element),
              is_struct ? '.' + element : '[' + element + ']');
    }
}

Expression EntryPoint::add_input(Id type, const std::string& name, LocationCursor& cursor) {
    if (is_scalar_or_vector(index_[type])) {
        Expression parameter = make_identifier(namer_.make_global_name(name, "input"), type);
        parameters_.push_back(
            fmt::format("{} {}: {}", format_attributes(cursor, type), parameter.text, types_.get_name(type)));
        return parameter;
    }
    std::vector<Expression> elements;
    for_each_element(type, name, cursor, [&](Id element, const std::string& element_name, const std::string&) {
        elements.push_back(add_input(element, element_name, cursor));
    });
    return make_call(types_.get_name(type), type, elements);
}

Expression EntryPoint::add_built_in_input(Id variable, spv::BuiltIn built_in) {
    const Id type = index_.get_pointee_type(variable);
    const BuiltIn info = get_built_in(built_in, index_.get_name(variable));
    Expression value =
        make_identifier(namer_.make_global_name(info.name == "position" ? "frag_coord" : info.name, ""), type);
    parameters_.push_back(fmt::format("@builtin({}) {}: {}", info.name, value.text, info.type));
    if (types_.get_name(type) == info.type) return value;
    if (built_in == spv::BuiltInSampleMask && types_.get_array_length(type) > 1)
        throw BackendError("a sample mask of more than 32 samples");
    value = make_call(types_.get_scalar_name(index_.module.strip_array_types(type)), type, {value});
    value.is_cheap = true;
    return built_in == spv::BuiltInSampleMask ? make_call(types_.get_name(type), type, {value}) : value;
}

Expression EntryPoint::copy_input(Id variable, const Expression& value, const std::string& name) {
    const bool is_private = usages_.is_used_outside_entry(variable);
    if (!is_private && value.is_cheap) return value;
    Expression copy = make_identifier(namer_.make_global_name(name, "input"), value.type);
    if (is_private) private_declarations_ += format_private(copy.text, types_.get_name(value.type));
    input_copies_.push_back(fmt::format("{}{} = {};", is_private ? "" : "let ", copy.text, value.text));
    return copy;
}

Expression EntryPoint::get_reference(Id variable) {
    if (const auto cached = references_.find(variable); cached != references_.end()) return cached->second;
    const Id type = index_.get_pointee_type(variable);
    const std::string name = index_.get_name(variable).empty() ? "varyings" : index_.get_name(variable);
    const auto built_in = index_.find_decoration(variable, spv::DecorationBuiltIn);
    if (built_in == spv::BuiltInFragCoord && reads_subpass_) {
        Expression reference = get_frag_coord();
        reference.type = type;
        return references_[variable] = reference;
    }
    LocationCursor cursor{variable, index_.find_decoration(variable, spv::DecorationLocation).value_or(0)};
    const bool is_copied = usages_.is_used_outside_entry(variable) && is_scalar_or_vector(index_[type]);
    const Expression value = built_in ? add_built_in_input(variable, static_cast<spv::BuiltIn>(*built_in))
                                      : add_input(type, is_copied ? name + "_in" : name, cursor);
    return references_[variable] = copy_input(variable, value, name);
}

Expression EntryPoint::get_frag_coord() {
    if (frag_coord_) return *frag_coord_;
    const std::string parameter = namer_.make_global_name("frag_coord", "");
    frag_coord_ = make_identifier(namer_.make_global_name("gl_FragCoord", ""), 0);
    parameters_.push_back(fmt::format("@builtin(position) {}: vec4f", parameter));
    private_declarations_ += format_private(frag_coord_->text, "vec4f");
    input_copies_.push_back(fmt::format("{} = {};", frag_coord_->text, parameter));
    return *frag_coord_;
}

Expression EntryPoint::add_output_member(const std::string& attributes, const std::string& preferred_name,
                                         const std::string& type_name, Id type) {
    const std::string name = member_names_.make_global_name(preferred_name, "output");
    output_members_ += fmt::format("    {} {}: {},\n", attributes, name, type_name);
    return make_identifier(output_variable_ + '.' + name, type, true);
}

void EntryPoint::add_output_elements(const Expression& source, const std::string& name, LocationCursor& cursor) {
    if (is_scalar_or_vector(index_[source.type])) {
        const std::string attributes = format_attributes(cursor, source.type);
        const Expression member = add_output_member(attributes, name, types_.get_name(source.type), 0);
        output_copies_.push_back(fmt::format("{} = {};", member.text, source.text));
        return;
    }
    for_each_element(source.type, name, cursor,
                     [&](Id element, const std::string& element_name, const std::string& suffix) {
                         add_output_elements(make_postfix(source, suffix, element), element_name, cursor);
                     });
}

void EntryPoint::add_output(const Instruction& variable) {
    const Id type = index_.module.get_pointee_type(variable.type);
    const std::string name = index_.get_name(variable.id).empty() ? "varyings" : index_.get_name(variable.id);
    const auto built_in = index_.find_decoration(variable.id, spv::DecorationBuiltIn);
    is_output_private_ |= usages_.is_used_outside_entry(variable.id);
    if (index_.find_decoration(type, spv::DecorationBuiltIn, 0) || (built_in && usages_[variable.id].write_count == 0))
        return;
    Expression& reference = references_[variable.id];
    LocationCursor cursor{variable.id, index_.find_decoration(variable.id, spv::DecorationLocation).value_or(0)};
    if (built_in == spv::BuiltInPosition) {
        reference = make_identifier(position_->text, type, true);
    } else if (is_scalar_or_vector(index_[type]) && built_in != spv::BuiltInPointSize) {
        const std::string member(built_in ? get_built_in(*built_in, name).name : name);
        reference = add_output_member(built_in ? fmt::format("@builtin({})", member) : format_attributes(cursor, type),
                                      member, types_.get_name(type), type);
    } else {
        reference = make_identifier(namer_.make_global_name(name, "output"), type, true);
        private_declarations_ += format_private(reference.text, types_.get_name(type));
        if (!built_in) add_output_elements(reference, name, cursor);
        if (!built_in || built_in == spv::BuiltInPointSize) return;
        const std::string member(get_built_in(*built_in, name).name);
        const Expression target = add_output_member(fmt::format("@builtin({})", member), member, "u32", 0);
        output_copies_.push_back(fmt::format("{} = u32({}[0]);", target.text, reference.text));
    }
}

std::optional<Expression> EntryPoint::get_built_in_member(Id variable, uint32_t member) {
    const Id block = index_.get_pointee_type(variable);
    const auto built_in = index_.find_decoration(block, spv::DecorationBuiltIn, member);
    if (built_in == spv::BuiltInPointSize) return std::nullopt;
    if (built_in != spv::BuiltInPosition) throw BackendError(index_.get_member_name(block, member));
    return make_identifier(position_->text, index_[block][member], true);
}

std::string EntryPoint::format_signature() const {
    const std::string result = output_members_.empty() ? "" : " -> " + outputs_type_;
    if (parameters_.size() < 2) return fmt::format("({}){}", fmt::join(parameters_, ""), result);
    return fmt::format("(\n    {},\n){}", fmt::join(parameters_, ",\n    "), result);
}

std::string EntryPoint::format_declarations() const {
    const std::string outputs =
        output_members_.empty() ? "" : fmt::format("struct {} {{\n{}}}\n\n", outputs_type_, output_members_);
    std::string privates = private_declarations_;
    if (is_output_private_ && !output_members_.empty()) privates += format_private(output_variable_, outputs_type_);
    return outputs + privates + (privates.empty() ? "" : "\n");
}

std::vector<std::string> EntryPoint::format_prologue() const {
    std::vector<std::string> lines = input_copies_;
    if (!is_output_private_ && !output_members_.empty())
        lines.push_back(fmt::format("var {}: {};", output_variable_, outputs_type_));
    return lines;
}

std::vector<std::string> EntryPoint::format_epilogue() const {
    std::vector<std::string> lines = output_copies_;
    lines.push_back(output_members_.empty() ? "return;" : fmt::format("return {};", output_variable_));
    return lines;
}

}  // namespace lampc::wgsl
