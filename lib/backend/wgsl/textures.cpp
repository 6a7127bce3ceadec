#include <fmt/format.h>

#include "backend/common/features.h"
#include "backend/wgsl/writer.h"
#include "support/strings.h"

namespace lampc::wgsl {
namespace {

uint32_t get_axis_count(const BindingLayout& texture) {
    return texture.view_dimension == "1d" ? 1 : texture.view_dimension.starts_with("2d") ? 2 : 3;
}

bool is_layered(const BindingLayout& texture) { return texture.view_dimension.ends_with("array"); }

struct ImageOperands {
    Id bias = 0;
    Id level = 0;
    Id gradient_x = 0;
    Id gradient_y = 0;
    Id constant_offset = 0;
    Id offset = 0;
    Id sample = 0;
};

ImageOperands parse_image_operands(const Instruction& instruction) {
    size_t index = find_image_mask_index(instruction.op).value();
    uint32_t mask = index < instruction.operands.size() ? instruction[index++] : 0;
    const auto read_operand = [&](uint32_t bit, bool is_last = true) -> Id {
        if ((mask & bit) == 0) return 0;
        if (is_last) mask &= ~bit;
        return instruction[index++];
    };
    const ImageOperands operands{
        read_operand(spv::ImageOperandsBiasMask),        read_operand(spv::ImageOperandsLodMask),
        read_operand(spv::ImageOperandsGradMask, false), read_operand(spv::ImageOperandsGradMask),
        read_operand(spv::ImageOperandsConstOffsetMask), read_operand(spv::ImageOperandsOffsetMask),
        read_operand(spv::ImageOperandsSampleMask)};
    if (index < instruction.operands.size())
        throw BackendError(
            "a texture lookup with image operands other than a bias, level, gradient, offset or sample index");
    return operands;
}

// A depth texture returns a scalar in WGSL and a vec4 in GLSL.
Expression to_texel(const Expression& result, const BindingLayout& texture) {
    return texture.type == "depth" ? make_call("vec4f", result.type,
                                               {result, make_literal("0.0"), make_literal("0.0"), make_literal("1.0")})
                                   : result;
}

}  // namespace

std::string Writer::format_handle_type(const ResourcePlan& resource) {
    const BindingLayout& layout = resource.webgpu;
    if (layout.kind == "sampler") return layout.type == "comparison" ? "sampler_comparison" : "sampler";
    const std::string shape =
        (layout.multisampled ? "multisampled_" : "") + replace_all(std::string(layout.view_dimension), "-", "_");
    if (layout.kind == "storageTexture")
        return fmt::format("texture_storage_{}<{}, {}>", shape, layout.format,
                           replace_all(replace_all(std::string(layout.type), "-only", ""), "-", "_"));
    if (layout.type == "depth") return "texture_depth_" + shape;
    return fmt::format("texture_{}<{}>", shape, layout.type == "sint" ? "i32" : layout.type == "uint" ? "u32" : "f32");
}

// Returns the coordinate argument, followed by the array index for an array texture.
std::vector<Expression> Writer::emit_coordinates(const Expression& texture, Expression coordinate, bool is_projected) {
    const BindingLayout& layout = texture.resource->webgpu;
    const uint32_t axis_count = get_axis_count(layout);
    if (index_.get_component_count(coordinate.type) == axis_count) return {coordinate};
    if (is_projected || is_layered(layout)) coordinate = make_repeatable(std::move(coordinate));
    const Expression position = make_postfix(coordinate, fmt::format(".{:.{}}", "xyz", axis_count), 0);
    const Expression extra_component = get_element(coordinate, axis_count);
    if (is_projected) return {make_binary(position, "/", extra_component, 0)};
    if (!is_layered(layout)) return {position};
    return {position, types_.get_scalar_name(coordinate.type) == "f32"
                          ? make_call("i32", 0, {make_call("round", 0, {extra_component})})
                          : extra_component};
}

Expression Writer::emit_sample(const Instruction& instruction) {
    const spv::Op op = instruction.op;
    const Expression texture = use_value(instruction[0]);
    const BindingLayout& layout = texture.resource->webgpu;
    const ImageOperands operands = parse_image_operands(instruction);
    const bool is_gather = op == spv::OpImageGather || op == spv::OpImageDrefGather;
    const bool is_comparison = spirv::is_depth_comparison(op);
    const bool is_projected = op >= spv::OpImageSampleProjImplicitLod && op <= spv::OpImageSampleProjDrefExplicitLod;
    const bool is_depth = layout.type == "depth";
    const bool has_bias_or_gradient = operands.bias != 0 || operands.gradient_x != 0;
    if (operands.offset != 0) throw BackendError(std::string(get_name(Feature::GatherVariableOffset)));
    if (!is_gather && layout.type.ends_with("int")) throw BackendError(std::string(get_name(Feature::IntegerSampling)));
    if (is_depth && has_bias_or_gradient) throw BackendError("a lookup in a depth texture with a bias or gradients");
    if (get_axis_count(layout) == 1 && (has_bias_or_gradient || operands.level != 0 || operands.constant_offset != 0))
        throw BackendError("a lookup in a 1D texture with a level, a bias, gradients or an offset");

    Expression coordinate = use_value(instruction[1]);
    if (coordinate.is_constant && is_projected) coordinate = bind_to_let(std::move(coordinate));
    if (is_projected) coordinate = make_repeatable(std::move(coordinate));
    std::vector<Expression> arguments = {texture, make_literal(texture.sampler)};
    if (op == spv::OpImageGather && !is_depth) arguments.insert(arguments.begin(), use_value(instruction[2]));
    std::ranges::move(emit_coordinates(texture, coordinate, is_projected), std::back_inserter(arguments));
    if (is_comparison)
        arguments.push_back(is_projected ? make_binary(use_value(instruction[2]), "/",
                                                       get_element(coordinate, get_axis_count(layout)), 0)
                                         : use_value(instruction[2]));
    if (operands.bias != 0) arguments.push_back(use_value(operands.bias));
    if (operands.level != 0 && !is_comparison)
        arguments.push_back(is_depth ? make_call("i32", 0, {use_value(operands.level)}) : use_value(operands.level));
    if (operands.gradient_x != 0)
        arguments.insert(arguments.end(), {use_value(operands.gradient_x), use_value(operands.gradient_y)});
    if (operands.constant_offset != 0) {
        const Instruction& offset = index_[operands.constant_offset];
        const auto is_in_range = [&](Id component) {
            return index_[component].op == spv::OpConstant && index_[component][0] + 8 < 16;
        };
        if (offset.op != spv::OpConstantComposite || !std::ranges::all_of(offset.operands, is_in_range))
            throw BackendError("a texel offset outside -8 to 7");
        arguments.push_back(use_value(operands.constant_offset));
    }
    has_derivatives_ |= !is_gather && operands.level == 0 && operands.gradient_x == 0;
    const std::string function =
        fmt::format("texture{}{}{}", is_gather ? "Gather" : "Sample", is_comparison ? "Compare" : "",
                    operands.level != 0        ? "Level"
                    : operands.bias != 0       ? "Bias"
                    : operands.gradient_x != 0 ? "Grad"
                                               : "");
    const Expression result = make_call(function, instruction.type, arguments);
    return is_comparison || is_gather ? result : to_texel(result, layout);
}

Expression Writer::emit_texel_access(const Instruction& instruction) {
    const Expression texture = use_value(instruction[0]);
    const BindingLayout& layout = texture.resource->webgpu;
    const ImageOperands operands = parse_image_operands(instruction);
    const bool is_subpass = texture.resource->kind == ResourceKind::SubpassInput;
    std::vector<Expression> arguments =
        is_subpass ? std::vector{make_call("vec2i", 0, {make_postfix(entry_.get_frag_coord(), ".xy", 0)})}
                   : emit_coordinates(texture, use_value(instruction[1]), false);
    for (const Id offset : {operands.constant_offset, operands.offset}) {
        if (offset != 0) arguments[0] = make_binary(arguments[0], "+", use_value(offset), 0);
    }
    arguments.insert(arguments.begin(), texture);
    if (instruction.op == spv::OpImageWrite) {
        arguments.push_back(use_value(instruction[2]));
        return make_call("textureStore", 0, arguments);
    }
    if (layout.kind == "texture")
        arguments.push_back(operands.sample != 0  ? use_value(operands.sample)
                            : operands.level != 0 ? use_value(operands.level)
                                                  : make_literal("0"));
    Expression texel = to_texel(make_call("textureLoad", instruction.type, arguments), layout);
    texel.reads_memory |= texture.resource->use.writes;
    return texel;
}

Expression Writer::emit_image_query(const Instruction& instruction) {
    const Expression texture = use_value(instruction[0]);
    const std::string type = types_.get_name(instruction.type);
    const bool is_level_count = instruction.op == spv::OpImageQueryLevels;
    if (is_level_count || instruction.op == spv::OpImageQuerySamples) {
        const Expression count = make_call(is_level_count ? "textureNumLevels" : "textureNumSamples", 0, {texture});
        return make_call(type, instruction.type, {count});
    }
    std::vector<Expression> arguments = {texture};
    if (instruction.op == spv::OpImageQuerySizeLod) arguments.push_back(use_value(instruction[1]));
    Expression size = make_call("textureDimensions", 0, arguments);
    if (is_layered(texture.resource->webgpu))
        size = make_call("vec3u", 0, {size, make_call("textureNumLayers", 0, {texture})});
    return make_call(type, instruction.type, {size});
}

}  // namespace lampc::wgsl
