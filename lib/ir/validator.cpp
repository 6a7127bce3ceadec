#include "ir/validator.h"

#include <cstddef>
#include <vector>

#include <spirv-tools/libspirv.hpp>

#include "ir/module.h"

namespace lampc::spirv {
namespace {

std::optional<std::string> run_validator(const Words& words, spv_target_env environment,
                                         spvtools::ValidatorOptions& options) {
    spvtools::SpirvTools tools(environment);
    std::string error;
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        if (error.empty()) error = message;
    });
    options.SetFriendlyNames(false);
    if (tools.Validate(words.data(), words.size(), options)) return std::nullopt;
    return error;
}

}  // namespace

spv_target_env get_target_environment(const Words& words) {
    switch (words[1] >> 8 & 0xFF) {
        case 0: return SPV_ENV_VULKAN_1_0;
        case 3: return SPV_ENV_VULKAN_1_1;
        case 4: return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
        case 5: return SPV_ENV_VULKAN_1_2;
        default: return SPV_ENV_VULKAN_1_3;
    }
}

std::optional<std::string> find_validation_error(const Words& words, bool scalar_layout) {
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(scalar_layout);
    return run_validator(words, get_target_environment(words), options);
}

std::optional<std::string> find_universal_validation_error(const Words& words) {
    spvtools::ValidatorOptions options;
    options.SetSkipBlockLayout(true);
    std::optional<std::string> error = run_validator(words, SPV_ENV_UNIVERSAL_1_6, options);
    if (!error || error->find("Select") == std::string::npos) return error;
    // The validator has no option to accept these before SPIR-V 1.4, so they are checked here and replaced.
    Module module(words);
    const std::vector<Id> types = module.collect_value_types();
    for (Instruction& select : module.get_instructions()) {
        const auto get_type = [&](size_t operand) {
            return select[operand] < types.size() ? types[select[operand]] : 0;
        };
        if (select.op != spv::OpSelect || get_type(1) != select.type || get_type(2) != select.type) continue;
        const Instruction* condition_type = module.find_global(get_type(0));
        if (condition_type != nullptr && condition_type->op == spv::OpTypeBool)
            select = {spv::OpCopyObject, select.type, select.id, {select[1]}};
    }
    return run_validator(module.assemble(), SPV_ENV_UNIVERSAL_1_6, options);
}

}  // namespace lampc::spirv
