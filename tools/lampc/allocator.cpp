// glslang, SPIRV-Tools and SPIRV-Cross spend a quarter of their time allocating.

#include <cerrno>
#include <new>

#include "commands.h"

#ifdef LAMPC_MIMALLOC
#include <mimalloc-new-delete.h>
#endif

namespace lampc::cli {

void initialize_allocator() {
    std::set_new_handler(exit_out_of_memory);
#ifdef LAMPC_MIMALLOC
    // When built as C, mimalloc aborts without calling the new-handler.
    const auto handle_error = [](int error, void* /*context*/) {
        if (error == ENOMEM) exit_out_of_memory();
    };
    mi_register_error(handle_error, nullptr);

    // A small build spends a sixth of its time on page faults. A thread's memory gets large pages only if it is
    // committed at once.
    mi_option_enable(mi_option_large_os_pages);
    mi_option_set(mi_option_eager_commit_delay, 0);
#endif
}

}  // namespace lampc::cli
