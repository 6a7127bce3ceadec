#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "ir/function.h"
#include "ir/module.h"

namespace lampc::spirv {

// An internal error: a pass failed on a valid module.
struct PassError : std::logic_error {
    PassError(std::string_view pass_name, std::string_view problem);
};

// A pass turned a valid module into an invalid one.
struct InvalidModuleError : PassError {
    InvalidModuleError(std::string_view pass_name, std::string_view validator_message);
};

// Whether the environment variable LAMPC_VALIDATE_PASSES is set to a value other than 0, as it is in the tests.
bool is_pass_validation_enabled();

// Runs named passes on one module. With `validates`, it throws InvalidModuleError after a pass that invalidates it.
class PassManager {
public:
    explicit PassManager(CopyOnWriteModule& module, bool validates = is_pass_validation_enabled());
    // The passes modify `module` in place.
    explicit PassManager(Module& module, bool validates = is_pass_validation_enabled());
    PassManager(const PassManager&) = delete;

    // Calls `pass(module, arguments...)`. The first parameter of `pass` is a `CopyOnWriteModule&` or a `Module&`.
    template <typename Pass, typename... Arguments>
    void run(std::string_view name, const Pass& pass, Arguments&&... arguments) {
        if constexpr (std::is_invocable_v<const Pass&, CopyOnWriteModule&, Arguments...>) {
            pass(module_, std::forward<Arguments>(arguments)...);
        } else {
            pass(module_.get_mutable(), std::forward<Arguments>(arguments)...);
        }
        if (validates_) validate_result(name);
    }

private:
    void validate_result(std::string_view pass_name);

    std::optional<CopyOnWriteModule> in_place_module_;
    CopyOnWriteModule& module_;
    bool validates_;
    // With `validates_`, the input of the next pass.
    Words previous_words_;
};

}  // namespace lampc::spirv
