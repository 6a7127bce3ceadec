#include "backend/backends.h"

#include <cstddef>
#include <iterator>

namespace lampc {

extern const Backend spirv_backend, glsl_backend, essl_backend, hlsl_backend, msl_backend, wgsl_backend;

const Backend& get_backend(Language language) {
    // Indexed by Language.
    static constexpr const Backend* backends[] = {&spirv_backend, &glsl_backend, &essl_backend,
                                                  &hlsl_backend,  &msl_backend,  &wgsl_backend};
    static_assert(std::size(backends) == language_count);
    return *backends[static_cast<size_t>(language)];
}

}  // namespace lampc
