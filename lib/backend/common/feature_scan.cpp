#include <algorithm>
#include <bit>
#include <map>

#include "backend/common/features.h"
#include "ir/builder.h"
#include "ir/opcodes.h"
#include "support/strings.h"

namespace lampc {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::is_resource_storage;
using F = Feature;

class FeatureScanner {
public:
    explicit FeatureScanner(const spirv::Module& module)
        : module_(module),
          model_(static_cast<spv::ExecutionModel>(module.get_entry_point()[0])),
          types_(module.collect_value_types()) {}

    FeatureUses run() {
        for (const Instruction& annotation : module_.annotations) {
            if (annotation.op == spv::OpDecorate) scan_decoration(annotation);
        }
        for (const Instruction& global : module_.get_globals()) {
            line_ = global.line;
            if (global.op == spv::OpVariable) scan_variable(global);
            if (global.op == spv::OpSpecConstant || global.op == spv::OpSpecConstantOp) scan_type(global.type);
        }
        for (const Instruction& instruction : module_.get_instructions()) {
            line_ = instruction.line;
            scan_instruction(instruction);
        }
        features_.merge(find_thread_hazards(module_));
        line_ = no_index;
        for (const Instruction& instruction : module_.preamble) scan_preamble(instruction);
        return std::move(features_);
    }

private:
    void add_feature(std::optional<Feature> feature, bool is_used = true) {
        if (!feature || !is_used) return;
        TokenIndex& token = features_.try_emplace(*feature, line_).first->second;
        if (token == no_index) token = line_;
    }

    void scan_preamble(const Instruction& instruction) {
        if (instruction.op == spv::OpCapability)
            add_feature(find_required_feature(static_cast<spv::Capability>(instruction[0])));
        if (instruction.op == spv::OpEntryPoint) {
            add_feature(F::ComputeStage, model_ == spv::ExecutionModelGLCompute);
            add_feature(F::GeometryStage, model_ == spv::ExecutionModelGeometry);
            add_feature(F::TessellationStage, model_ == spv::ExecutionModelTessellationControl ||
                                                  model_ == spv::ExecutionModelTessellationEvaluation);
        }
        if (instruction.op != spv::OpExecutionMode) return;
        add_feature(F::GeometryInvocations, instruction[1] == spv::ExecutionModeInvocations && instruction[2] > 1);
        add_feature(F::EarlyTests, instruction[1] == spv::ExecutionModeEarlyFragmentTests);
        add_feature(F::DepthLayout, instruction[1] >= spv::ExecutionModeDepthGreater &&
                                        instruction[1] <= spv::ExecutionModeDepthUnchanged);
    }

    void scan_decoration(const Instruction& annotation) {
        if (annotation[1] == spv::DecorationBuiltIn)
            builtins_[annotation[0]] = static_cast<spv::BuiltIn>(annotation[2]);
        if (annotation[1] == spv::DecorationNoContraction) decoration_features_.emplace(annotation[0], F::Precise);
        if (annotation[1] == spv::DecorationNonUniform) decoration_features_.emplace(annotation[0], F::NonUniformIndex);
    }

    const Instruction& get_scalar_type(Id type) const { return spirv::get_scalar_type(module_, type); }
    bool is_float(Id type, uint32_t bits) const {
        return get_scalar_type(type).op == spv::OpTypeFloat && get_scalar_type(type)[0] == bits;
    }

    uint32_t compute_struct_depth(Id type) {
        const Instruction& definition = module_[module_.strip_array_types(type)];
        const auto [depth, is_new] = struct_depths_.try_emplace(definition.id, 0);
        for (size_t i = 0; is_new && definition.op == spv::OpTypeStruct && i < definition.operands.size(); ++i)
            depth->second = std::max(depth->second, 1 + compute_struct_depth(definition[i]));
        return depth->second;
    }

    // Returns a lower bound: each member of a struct counts as one vector.
    uint64_t count_vectors(Id id) const {
        const Instruction& type = module_[id];
        if (type.op == spv::OpTypeArray)
            return std::min<uint64_t>(module_.get_constant_int(type[1]).value_or(1) * count_vectors(type[0]),
                                      UINT32_MAX);
        return type.op == spv::OpTypeStruct ? type.operands.size() : type.op == spv::OpTypeMatrix ? type[1] : 1;
    }

    void scan_type(Id id) {
        // Each type is scanned at its first use, and again at its first use with line information.
        const auto [was_located, is_new] = scanned_types_.try_emplace(id, false);
        if (!is_new && (was_located->second || line_ == no_index)) return;
        was_located->second = line_ != no_index;
        const Instruction& type = module_[id];
        switch (type.op) {
            case spv::OpTypeInt:
            case spv::OpTypeFloat:
                add_feature(type.op == spv::OpTypeInt ? F::Int64 : F::Double, type[0] == 64);
                add_feature(F::Scalars16, type[0] == 16);
                add_feature(F::Scalars8, type[0] == 8);
                break;
            case spv::OpTypeMatrix: add_feature(F::NonSquareMatrix, module_[type[0]][1] != type[1]); [[fallthrough]];
            case spv::OpTypeVector:
            case spv::OpTypeSampledImage: scan_type(type[0]); break;
            case spv::OpTypeArray:
            case spv::OpTypeRuntimeArray:
                add_feature(F::ArraysOfArrays, module_[type[0]].op == spv::OpTypeArray);
                scan_type(type[0]);
                break;
            case spv::OpTypeStruct:
                add_feature(F::DeepStruct, compute_struct_depth(id) > 4);
                for (const Id member : type.operands) scan_type(member);
                break;
            case spv::OpTypePointer:
                add_feature(F::BufferReference, type[0] == spv::StorageClassPhysicalStorageBuffer);
                if (type[0] == spv::StorageClassFunction) scan_type(type[1]);
                if (type[0] == spv::StorageClassFunction || type[0] == spv::StorageClassPrivate)
                    add_feature(F::LargeArray, count_vectors(type[1]) > 4096);
                break;
            case spv::OpTypeImage: scan_image(type); break;
            case spv::OpTypeRayQueryKHR:
            case spv::OpTypeAccelerationStructureKHR: add_feature(F::RayQuery); break;
            default: break;
        }
    }

    void scan_image(const Instruction& image) {
        const uint32_t dimension = image[1];
        const bool is_arrayed = image[3] != 0;
        const bool is_multisampled = image[4] != 0;
        const bool is_storage = is_storage_image(image);
        add_feature(F::Image, is_storage);
        add_feature(find_required_feature(static_cast<spv::ImageFormat>(image[6])), is_storage);
        add_feature(F::CubeImage, is_storage && dimension == spv::DimCube);
        add_feature(F::MultisampledImage, is_storage && is_multisampled);
        add_feature(F::Texture1D, dimension == spv::Dim1D);
        add_feature(F::Texture3D, dimension == spv::Dim3D);
        add_feature(F::TexelBuffer, dimension == spv::DimBuffer);
        add_feature(F::SubpassInput, dimension == spv::DimSubpassData);
        add_feature(is_multisampled             ? F::MultisampledArray
                    : dimension == spv::DimCube ? F::CubeArray
                                                : F::TextureArray,
                    is_arrayed);
        add_feature(F::Multisampled, is_multisampled);
        add_feature(F::ShadowSampler, image[2] == 1);
        add_feature(F::IntegerTexture, module_[image[0]].op == spv::OpTypeInt);
    }

    void scan_variable(const Instruction& variable) {
        const Id type = module_.get_pointee_type(variable.type);
        const Instruction& base = module_[module_.strip_array_types(type)];
        if (builtins_.contains(variable.id) || module_.find_member_decoration(base.id, 0, spv::DecorationBuiltIn))
            return;
        scan_type(type);
        add_feature(F::SharedInitializer, variable[0] == spv::StorageClassWorkgroup && variable.operands.size() > 1);
        if (is_resource_storage(variable[0])) {
            const bool is_storage = variable[0] == spv::StorageClassStorageBuffer ||
                                    module_.find_decoration(base.id, spv::DecorationBufferBlock);
            add_feature(F::StorageBlock, is_storage);
            add_feature(F::BlockArray, !is_storage && base.op == spv::OpTypeStruct && type != base.id);
            add_feature(F::SamplerArray, base.op == spv::OpTypeSampler && type != base.id);
            add_feature(F::UnsizedResources, module_[type].op == spv::OpTypeRuntimeArray);
        } else if (variable[0] == spv::StorageClassInput || variable[0] == spv::StorageClassOutput) {
            scan_stage_variable(variable, type, base);
        }
    }

    void scan_stage_variable(const Instruction& variable, Id type, const Instruction& base) {
        const bool is_input = variable[0] == spv::StorageClassInput;
        const bool is_pipeline_boundary =
            model_ == (is_input ? spv::ExecutionModelVertex : spv::ExecutionModelFragment);
        add_feature(is_pipeline_boundary ? F::IntegerAttribute : F::Flat, get_scalar_type(type).op == spv::OpTypeInt);
        add_feature(F::ArrayAttribute, is_pipeline_boundary && is_input && type != base.id);
        add_feature(F::DoubleVarying, is_float(type, 64));
        add_feature(F::VaryingBlockArray, type != base.id && module_.find_decoration(base.id, spv::DecorationBlock));
        for (const Instruction& annotation : module_.annotations) {
            const bool is_member = annotation.op == spv::OpMemberDecorate;
            if (annotation[0] != (is_member ? base.id : variable.id)) continue;
            const uint32_t decoration = annotation[is_member ? 2 : 1];
            add_feature(F::Flat, decoration == spv::DecorationFlat);
            add_feature(F::Centroid, decoration == spv::DecorationCentroid);
            add_feature(F::NoPerspective, decoration == spv::DecorationNoPerspective);
            add_feature(F::PerSample, decoration == spv::DecorationSample);
            add_feature(F::Component, decoration == spv::DecorationComponent);
            add_feature(F::DualSource, decoration == spv::DecorationIndex && annotation.operands.back() != 0);
            add_feature(F::Barycentrics, decoration == spv::DecorationPerVertexKHR);
        }
    }

    void scan_access_chain(const Instruction& chain) {
        const bool has_dynamic_index = std::ranges::any_of(
            std::span(chain.operands).subspan(1), [&](Id index) { return module_.find_global(index) == nullptr; });
        add_feature(F::DoubleIndex, has_dynamic_index && module_[chain.type][0] == spv::StorageClassFunction &&
                                        is_float(module_.get_pointee_type(chain.type), 64));
        const Instruction* variable = module_.find_global(chain[0]);
        if (variable == nullptr || variable->op != spv::OpVariable || chain.operands.size() < 2) return;
        const Id type = module_.get_pointee_type(variable->type);
        const Id base = module_.strip_array_types(type);
        add_feature(F::DynamicResourceIndex,
                    is_resource_storage((*variable)[0]) && type != base && !module_.get_constant_int(chain[1]));
        const size_t member_operand = type != base ? 2 : 1;
        if (is_resource_storage((*variable)[0]) || module_[base].op != spv::OpTypeStruct ||
            chain.operands.size() <= member_operand)
            return;
        const uint32_t member = module_.get_constant_int(chain[member_operand]).value_or(0);
        if (const auto builtin = module_.find_member_decoration(base, member, spv::DecorationBuiltIn))
            builtins_[chain.id] = static_cast<spv::BuiltIn>(*builtin);
    }

    void scan_builtin_use(const Instruction& instruction, spv::BuiltIn builtin) {
        add_feature(find_required_feature(builtin, model_));
        add_feature(F::ClipDistanceInput,
                    model_ == spv::ExecutionModelFragment &&
                        (builtin == spv::BuiltInClipDistance || builtin == spv::BuiltInCullDistance));
        if (builtin != spv::BuiltInPointSize) return;
        const Instruction* value = instruction.op == spv::OpStore ? module_.find_global(instruction[1]) : nullptr;
        add_feature(F::PointSize,
                    value == nullptr || value->op != spv::OpConstant || std::bit_cast<float>((*value)[0]) != 1);
    }

    void scan_sampler_use(const Instruction& instruction) {
        if (instruction.op == spv::OpLoad && module_[instruction.type].op == spv::OpTypeSampler)
            sampler_sources_[instruction.id] = instruction[0];
        if (instruction.op != spv::OpSampledImage || !sampler_sources_.contains(instruction[1])) return;
        const bool is_comparison = module_[module_[instruction.type][0]][2] == 1;
        add_feature(F::MixedSampler,
                    is_comparison_sampler_.try_emplace(sampler_sources_[instruction[1]], is_comparison).first->second !=
                        is_comparison);
    }

    void scan_image_use(const Instruction& instruction) {
        if (instruction.op == spv::OpImageRead || instruction.op == spv::OpImageQuerySize) {
            const Instruction& image = module_[types_[instruction[0]]];
            const bool is_storage = is_storage_image(image);
            add_feature(F::ImageSize, is_storage && instruction.op == spv::OpImageQuerySize);
            add_feature(F::ImageWithoutFormat,
                        is_storage && instruction.op == spv::OpImageRead && image[6] == spv::ImageFormatUnknown);
        }
        const std::optional<size_t> index = spirv::find_image_mask_index(instruction.op);
        if (!index) return;
        add_feature(F::IntegerSampling,
                    instruction.op < spv::OpImageFetch && get_scalar_type(instruction.type).op == spv::OpTypeInt);
        const uint32_t mask = *index < instruction.operands.size() ? instruction[*index] : 0;
        const Instruction* level =
            (mask & spv::ImageOperandsLodMask) != 0 ? module_.find_global(instruction[*index + 1]) : nullptr;
        const bool is_level_zero = level != nullptr && level->op == spv::OpConstant && (*level)[0] == 0;
        const uint32_t lod_operand_mask =
            spv::ImageOperandsBiasMask | spv::ImageOperandsLodMask | spv::ImageOperandsGradMask;
        add_feature(F::ShadowLod,
                    spirv::is_depth_comparison(instruction.op) && (mask & lod_operand_mask) != 0 && !is_level_zero);
        add_feature(F::TextureOffset, (mask & spv::ImageOperandsConstOffsetMask) != 0);
        add_feature(F::GatherVariableOffset, (mask & spv::ImageOperandsOffsetMask) != 0);
        add_feature(F::GatherOffsets, (mask & spv::ImageOperandsConstOffsetsMask) != 0);
        add_feature(F::LodClamp, (mask & spv::ImageOperandsMinLodMask) != 0);
    }

    void scan_bit_cast(const Instruction& source_type, const Instruction& result_type) {
        add_feature(F::FloatBits, source_type.op != result_type.op);
        const auto [min_width, max_width] = std::minmax({get_bit_width(source_type), get_bit_width(result_type)});
        const bool is_sign_cast = source_type.op == result_type.op && min_width == max_width;
        const bool packs_halves = source_type.op != result_type.op && min_width == 16 && max_width == 32;
        add_feature(F::SizedBits,
                    min_width != 0 && (min_width != 32 || max_width != 32) && !is_sign_cast && !packs_halves);
    }

    void scan_result(const Instruction& instruction) {
        scan_type(instruction.type);
        const Instruction& scalar = get_scalar_type(instruction.type);
        // A bool in a block is stored as an unsigned integer, which is only copied and compared.
        const bool is_move = instruction.op == spv::OpLoad || instruction.op == spv::OpCompositeExtract;
        add_feature(F::Unsigned, scalar.op == spv::OpTypeInt && scalar[1] == 0 && !is_move);
        if (instruction.op == spv::OpBitcast) scan_bit_cast(get_scalar_type(types_[instruction[0]]), scalar);
        if (const auto decorated = decoration_features_.find(instruction.id); decorated != decoration_features_.end())
            add_feature(decorated->second);

        const GLSLstd450 operation = get_glsl_operation(module_, instruction);
        add_feature(find_required_feature(operation));
        // Direct3D supports only basic arithmetic on doubles, and evaluates other functions in single precision.
        constexpr GLSLstd450 exact_operations[] = {GLSLstd450Bad,  GLSLstd450FAbs,   GLSLstd450FMin,
                                                   GLSLstd450FMax, GLSLstd450FClamp, GLSLstd450Fma};
        const bool is_inexact = !contains(exact_operations, operation) ||
                                (instruction.op >= spv::OpFRem && instruction.op <= spv::OpFMod) ||
                                (instruction.op >= spv::OpVectorTimesMatrix && instruction.op <= spv::OpDot);
        add_feature(F::DoubleFunctions, is_inexact && is_float(instruction.type, 64));
        // The result type of these is not a double, so the operand type is tested.
        if (operation == GLSLstd450FrexpStruct || operation == GLSLstd450ModfStruct || instruction.op == spv::OpIsNan ||
            instruction.op == spv::OpIsInf)
            add_feature(F::DoubleFunctions, is_float(types_[get_input_operands(instruction)[0]], 64));
    }

    void scan_instruction(const Instruction& instruction) {
        add_feature(find_required_feature(instruction.op));
        add_feature(F::HelperInvocation, instruction.op == spv::OpIsHelperInvocationEXT);
        add_feature(F::VertexBarrier, instruction.op == spv::OpMemoryBarrier && model_ == spv::ExecutionModelVertex);
        if (instruction.type != 0) scan_result(instruction);
        scan_sampler_use(instruction);
        scan_image_use(instruction);
        if (is_access_chain(instruction)) scan_access_chain(instruction);
        for (const Id pointer : get_pointer_operands(instruction)) {
            if (const auto builtin = builtins_.find(pointer); builtin != builtins_.end())
                scan_builtin_use(instruction, builtin->second);
        }
        if (is_access_chain(instruction) && builtins_.contains(instruction.id))
            add_feature(find_required_feature(builtins_[instruction.id], model_));
    }

    const spirv::Module& module_;
    spv::ExecutionModel model_;
    std::vector<Id> types_;
    // Indexed by built-in variable, or by pointer into gl_PerVertex.
    std::map<Id, spv::BuiltIn> builtins_;
    std::map<Id, Feature> decoration_features_;
    // For each scanned type, whether line information was available.
    std::map<Id, bool> scanned_types_;
    std::map<Id, uint32_t> struct_depths_;
    // The source variable of each loaded sampler.
    std::map<Id, Id> sampler_sources_;
    // For each sampler variable, whether its first use is a depth comparison.
    std::map<Id, bool> is_comparison_sampler_;
    TokenIndex line_ = no_index;
    FeatureUses features_;
};

}  // namespace

FeatureUses collect_features(const spirv::Module& module) { return FeatureScanner(module).run(); }

}  // namespace lampc
