// The GLSL and GLSL ES back ends. GL links stages by name and derives block layouts from declarations, so both are made
// identical across stages. SPIRV-Cross can print invalid GLSL, so the output is validated with glslang.

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "backend/common/identifiers.h"
#include "backend/common/passes.h"
#include "backend/common/spirv_cross.h"
#include "backend/glsl/essl100/passes.h"
#include "backend/glsl/resources.h"
#include "glslang/message_format.h"
#include "support/strings.h"

namespace lampc {
namespace {

using spirv::Id;

bool is_webgl1(const PrintContext& context) { return context.language == Language::Essl && context.version == 100; }

bool loads_array_of_matrices(const spirv::Module& module) {
    return std::ranges::any_of(module.get_instructions(), [&](const spirv::Instruction& load) {
        return load.op == spv::OpLoad && module[load.type].op == spv::OpTypeArray &&
               module[module.strip_array_types(load.type)].op == spv::OpTypeMatrix;
    });
}

// GLSL ES 1.00 has no unsigned type, and the feature check has rejected unsigned arithmetic. Each remaining unsigned
// value is a bool in a block or an index, and is printed as an int. In a pass, that would duplicate a type.
spirv_cross::ParsedIR copy_parsed_ir(const PrintContext& context) {
    spirv_cross::ParsedIR ir = context.get_parsed_ir();
    if (!is_webgl1(context)) return ir;
    ir.for_each_typed_id<spirv_cross::SPIRType>([](uint32_t /*id*/, spirv_cross::SPIRType& type) {
        if (type.basetype == spirv_cross::SPIRType::UInt) type.basetype = spirv_cross::SPIRType::Int;
    });
    return ir;
}

class GlslPrinter {
public:
    explicit GlslPrinter(const PrintContext& context) : context_(context), compiler_(copy_parsed_ir(context)) {}

    Shader print() {
        auto options = compiler_.get_common_options();
        options.version = context_.version;
        options.es = context_.language == Language::Essl;
        options.enable_420pack_extension = false;
        // The wrapper function of this driver workaround does not accept arrays.
        options.enable_row_major_load_workaround = !loads_array_of_matrices(module_);
        // A nonzero base instance needs an extension and a hidden uniform. Direct3D also counts instances from 0.
        options.vertex.support_nonzero_base_instance = false;
        options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
        options.fragment.default_int_precision = spirv_cross::CompilerGLSL::Options::Highp;
        options.emit_push_constant_as_uniform_buffer =
            std::ranges::any_of(plan_.resources, [&](const ResourcePlan& resource) {
                return resource.kind == ResourceKind::PushConstants &&
                       !is_plain_uniforms(resource.kind, resource.gl_layout, context_.language, context_.version);
            });
        compiler_.set_common_options(options);

        rename_reserved_identifiers(compiler_, context_);
        for (const ResourcePlan& resource : plan_.resources) bind_resource(resource);
        combine_textures();
        for (const StageVariable& input : plan_.inputs) set_variable_name(input, "in");
        for (const StageVariable& output : plan_.outputs) set_variable_name(output, "out");
        rename_conflicting_identifiers();
        return run_spirv_cross(compiler_, context_);
    }

private:
    std::string escape_name(std::string_view name) const { return escape_identifier(context_.language, name); }

    Id get_struct_type(Id variable) const {
        return module_.strip_array_types(module_.get_pointee_type(module_[variable].type));
    }

    void set_interface_name(Id id, const std::string& name) {
        compiler_.set_name(id, name);
        interface_ids_.insert(id);
        interface_names_.insert(name);
    }

    void set_binding(Id variable, const std::array<Slots, language_count>& slots) {
        compiler_.unset_decoration(variable, spv::DecorationDescriptorSet);
        if (const auto& slot = slots[static_cast<size_t>(context_.language)].main)
            compiler_.set_decoration(variable, spv::DecorationBinding, slot->index);
    }

    void bind_resource(const ResourcePlan& resource) {
        if (module_.find_global(resource.variable) == nullptr) return;
        set_binding(resource.variable, resource.slots);
        if (is_block(resource.kind)) set_interface_name(get_struct_type(resource.variable), resource.gl_name);
        set_interface_name(resource.variable, is_block(resource.kind) ? resource.instance_name : resource.gl_name);
    }

    void combine_textures() {
        if (std::ranges::find(plan_.resources, ResourceKind::Texture, &ResourcePlan::kind) == plan_.resources.end())
            return;
        const Id dummy_sampler = compiler_.build_dummy_sampler_for_combined_images();
        compiler_.build_combined_image_samplers();
        for (const spirv_cross::CombinedImageSampler& combined : compiler_.get_combined_image_samplers()) {
            const Id sampler = combined.sampler_id == dummy_sampler ? 0 : static_cast<Id>(combined.sampler_id);
            const auto pair = std::ranges::find_if(plan_.texture_pairs, [&](const TexturePairPlan& candidate) {
                return candidate.texture == combined.image_id && candidate.sampler == sampler;
            });
            if (pair == plan_.texture_pairs.end())
                throw BackendError("a texture and sampler pair that is not known at compile time");
            set_binding(combined.combined_id, pair->slots);
            set_interface_name(combined.combined_id, pair->gl_name);
        }
    }

    void set_member_names(Id structure, const TypeLayout& type) {
        for (uint32_t i = 0; i < type.members.size(); ++i) {
            const Member& member = type.members[i];
            compiler_.set_member_name(structure, i, escape_name(member.name));
            if (member.type.is_struct())
                set_struct_names(module_.strip_array_types(module_[structure][i]), member.type);
        }
    }

    void set_struct_names(Id structure, const TypeLayout& type) {
        compiler_.set_name(structure, escape_name(type.struct_name));
        set_member_names(structure, type);
    }

    void set_variable_name(const StageVariable& variable, std::string_view direction) {
        if (variable.id == 0 || module_.find_global(variable.id) == nullptr) return;
        // `invariant` must match between stages, except in GLSL ES 300 and later, which allow it only on outputs.
        compiler_.unset_decoration(variable.id, spv::DecorationInvariant);
        if (variable.invariant && (direction == "out" || context_.language == Language::Glsl || is_webgl1(context_)))
            compiler_.set_decoration(variable.id, spv::DecorationInvariant);
        if (!variable.is_block) {
            set_interface_name(variable.id, variable.gl_name);
            if (variable.type.is_struct()) set_struct_names(get_struct_type(variable.id), variable.type);
            return;
        }
        set_interface_name(get_struct_type(variable.id), variable.gl_name);
        set_member_names(get_struct_type(variable.id), variable.type);
        // In a flattened block the instance name is part of each varying's name, so it must match between stages.
        const std::string_view suffix = is_intermediate_stage(plan_.stage) ? direction : "v";
        set_interface_name(variable.id, escape_name(fmt::format("{}_{}", variable.gl_name, suffix)));
    }

    // SPIRV-Cross resolves a collision by renaming the later declaration, which could be a name that the host uses.
    void rename_conflicting_identifiers() {
        for (const spirv::Instruction& entry : module_.names) {
            if (entry.op != spv::OpName || interface_ids_.contains(entry[0])) continue;
            const std::string mangled_name = compiler_.get_name(entry[0]);
            const std::string name = mangled_name.substr(0, mangled_name.find('('));
            if (interface_names_.contains(name)) compiler_.set_name(entry[0], escape_name(name + "_own"));
        }
    }

    const PrintContext& context_;
    const spirv::Module& module_ = context_.module;
    const StagePlan& plan_ = context_.plan;
    spirv_cross::CompilerGLSL compiler_;
    std::set<Id> interface_ids_;
    std::set<std::string> interface_names_;
};

std::vector<std::string> collect_required_extensions(std::string_view text) {
    std::vector<std::string> extensions;
    constexpr std::string_view marker = "\n#extension ";
    for (size_t offset = text.find(marker); offset != std::string_view::npos; offset = text.find(marker, offset + 1)) {
        const std::vector<std::string_view> fields =
            split_string(text.substr(offset + 1, text.find('\n', offset + 1) - offset - 1), " :");
        if (fields.back() == "require") extensions.emplace_back(fields[1]);
    }
    return extensions;
}

void validate_glsl_output(const std::string& text, const PrintContext& context) {
    // With the `#line` directives commented out, glslang reports physical line numbers of `text`.
    std::string validated_text = context.emit_line_directives ? replace_all(text, "#line ", "//") : text;
    // glslang does not know this extension, and accepts gl_FragData without it.
    if (is_webgl1(context)) validated_text = replace_all(validated_text, "#extension GL_EXT_draw_buffers", "//");
    const glslang_api::Result result =
        glslang_api::validate_for_gl(validated_text, context.plan.stage, is_webgl1(context));
    if (result.succeeded) return;
    const auto error = std::ranges::find(result.messages, true, &glslang_api::Message::is_error);
    if (error == result.messages.end()) throw BackendError("the generated GLSL does not compile");
    size_t end = 0;
    for (uint32_t line = 0; line < error->line && end != std::string::npos; ++line) end = text.find('\n', end + 1);
    throw BackendError(format_glslang_message(*error), find_last_line_token(std::string_view(text).substr(0, end)));
}

// SPIRV-Cross hard-codes the names gl_FragData and gl_FragDepth, so they can be changed only in its output.
std::string patch_webgl1_outputs(std::string text, const StagePlan& plan) {
    for (const StageVariable& output : plan.outputs) {
        const std::string color = fmt::format("gl_FragData[{}]", output.location.value_or(0));
        if (output.type.rows < 4)
            text = replace_all(text, color, fmt::format("{}.{:.{}}", color, "xyz", output.type.rows));
    }
    if (text.find("gl_FragDepth") == std::string::npos) return text;
    return replace_all(replace_all(text, "gl_FragDepth", "gl_FragDepthEXT"), "#version 100\n",
                       "#version 100\n#extension GL_EXT_frag_depth : require\n");
}

void run_glsl_passes(spirv::PassManager& passes, const StagePlan& plan, uint32_t version) {
    passes.run("unify_block_layouts", unify_block_layouts, plan, Language::Glsl, version);
    // Mesa rejects a 64-bit shift count, which glslang generates for every shift of a 64-bit value.
    passes.run("narrow_shift_counts", narrow_shift_counts);
}

void run_essl_passes(spirv::PassManager& passes, const StagePlan& plan, uint32_t version) {
    passes.run("unify_block_layouts", unify_block_layouts, plan, Language::Essl, version);
    passes.run("split_read_write_images", split_read_write_images, plan);
}

Shader print_glsl(const PrintContext& context) {
    Shader shader = GlslPrinter(context).print();
    if (is_webgl1(context) && context.plan.stage == Stage::Fragment)
        shader.code = Blob(patch_webgl1_outputs(shader.code.get_bytes(), context.plan));
    const std::string text = shader.code.get_bytes();
    validate_glsl_output(text, context);
    shader.extensions = collect_required_extensions(text);
    return shader;
}

}  // namespace

extern const Backend glsl_backend = {
    .clip_space = {ClipSpace::Depth::MinusOneToOne, ClipSpace::Y::Up},
    .has_lower_left_origin = true,
    .check = check_gl_blocks,
    .run_passes = run_glsl_passes,
    .print = print_glsl,
    .is_plain_uniforms = is_plain_uniforms,
};

extern const Backend essl_backend = {
    .clip_space = {ClipSpace::Depth::MinusOneToOne, ClipSpace::Y::Up},
    .has_lower_left_origin = true,
    .check = check_gl_blocks,
    .needs_linked_module = [](uint32_t version) { return version == 100; },
    .run_lowering_passes = legalize_for_essl100,
    .run_passes = run_essl_passes,
    .print = print_glsl,
    .is_plain_uniforms = is_plain_uniforms,
    .count_uniform_vectors = count_uniform_vectors,
};

}  // namespace lampc
