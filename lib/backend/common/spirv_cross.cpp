#include "backend/common/spirv_cross.h"

#include "backend/common/identifiers.h"
#include "support/strings.h"

namespace lampc {
namespace {

// Removes the initial capital letter and the final period.
std::string to_clause(std::string message) {
    if (message.size() > 1 && message[1] >= 'a' && message[1] <= 'z') message[0] = to_lower_case(message)[0];
    return message.substr(0, message.find_last_not_of(". \n") + 1);
}

}  // namespace

void rename_reserved_identifiers(spirv_cross::CompilerGLSL& compiler, const PrintContext& context) {
    const spirv::Id entry_function = context.module.get_entry_point()[1];
    for (const spirv::Instruction& entry : context.module.names) {
        const bool is_member = entry.op == spv::OpMemberName;
        const std::string mangled_name = entry.get_string(is_member ? 2 : 1);
        const std::string name = mangled_name.substr(0, mangled_name.find('('));
        if (name.empty() || name.starts_with("gl_") || entry[0] == entry_function) continue;
        const std::string escaped_name = escape_identifier(context.language, name);
        if (escaped_name == name) continue;
        if (is_member) {
            compiler.set_member_name(entry[0], entry[1], escaped_name);
        } else {
            compiler.set_name(entry[0], escaped_name);
        }
    }
    for (const ResourcePlan& resource : context.plan.resources) {
        if (is_block(resource.kind))
            compiler.set_name(resource.variable, escape_identifier(context.language, resource.instance_name));
    }
}

TokenIndex find_last_line_token(std::string_view text) {
    constexpr std::string_view marker = "#line ";
    const size_t offset = text.rfind(marker);
    if (offset == std::string_view::npos) return no_index;
    text.remove_prefix(offset + marker.size());
    return parse_unsigned(text.substr(0, text.find(' '))).value_or(no_index);
}

Shader run_spirv_cross(spirv_cross::CompilerGLSL& compiler, const PrintContext& context) {
    auto options = compiler.get_common_options();
    options.emit_line_directives = context.emit_line_directives;
    compiler.set_common_options(options);
    std::string text;
    try {
        text = compiler.compile();
    } catch (const spirv_cross::CompilerError& error) {
        throw BackendError(to_clause(error.what()), find_last_line_token(compiler.get_partial_source()));
    }
    Shader shader{Blob(text)};
    for (const spirv_cross::SpecializationConstant& constant : compiler.get_specialization_constants()) {
        const std::string guard = "#ifndef " + get_spec_constant_macro(constant.constant_id) + '\n';
        if (text.find(guard) != std::string::npos) shader.macro_constants.push_back(constant.constant_id);
    }
    return shader;
}

DescriptorKey assign_descriptor_key(spirv_cross::Compiler& compiler, const ResourcePlan& resource) {
    if (resource.kind == ResourceKind::PushConstants)
        return {spirv_cross::ResourceBindingPushConstantDescriptorSet, spirv_cross::ResourceBindingPushConstantBinding};
    compiler.set_decoration(resource.variable, spv::DecorationDescriptorSet, 0);
    compiler.set_decoration(resource.variable, spv::DecorationBinding, resource.variable);
    return {0, resource.variable};
}

}  // namespace lampc
