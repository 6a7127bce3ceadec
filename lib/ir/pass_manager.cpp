#include "ir/pass_manager.h"

#include <cstdlib>

#include <fmt/format.h>

#include "ir/validator.h"

namespace lampc::spirv {

PassError::PassError(std::string_view pass_name, std::string_view problem)
    : std::logic_error(
          fmt::format("internal error: the pass '{}' {}", pass_name, problem.substr(0, problem.find('\n')))) {}

InvalidModuleError::InvalidModuleError(std::string_view pass_name, std::string_view validator_message)
    : PassError(pass_name, fmt::format("produced invalid SPIR-V: {}", validator_message)) {}

bool is_pass_validation_enabled() {
    static const char* const value = std::getenv("LAMPC_VALIDATE_PASSES");
    return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

PassManager::PassManager(CopyOnWriteModule& module, bool validates)
    : module_(module), validates_(validates), previous_words_(validates ? module->assemble() : Words()) {}

PassManager::PassManager(Module& module, bool validates)
    : in_place_module_(module),
      module_(*in_place_module_),
      validates_(validates),
      previous_words_(validates ? module.assemble() : Words()) {
    module_.in_place_ = &module;
}

void PassManager::validate_result(std::string_view pass_name) {
    const Words input = std::exchange(previous_words_, module_->assemble());
    if (input == previous_words_) return;
    // glslang accepts some shaders that have no valid SPIR-V. Those are reported to the user after linking.
    const std::optional<std::string> error = find_universal_validation_error(previous_words_);
    if (error && !find_universal_validation_error(input)) throw InvalidModuleError(pass_name, *error);
}

}  // namespace lampc::spirv
