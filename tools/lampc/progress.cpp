#include <chrono>

#include <fmt/format.h>

#include "commands.h"

namespace lampc::cli {

void draw_progress(size_t done_count, size_t total_count) {
    using namespace std::chrono_literals;
    constexpr size_t width = 30;
    const auto now = std::chrono::steady_clock::now();
    // A short build shows no progress bar.
    static auto next_draw_time = now + 500ms;
    static bool is_drawn = false;
    if (done_count == total_count && is_drawn) fmt::print(stderr, "\r\x1b[K");
    if (done_count == total_count || now < next_draw_time) return;
    next_draw_time = now + 100ms;
    is_drawn = true;
    fmt::print(stderr, "\r[{:<{}}] {}/{}", std::string(done_count * width / total_count, '#'), width, done_count,
               total_count);
}

}  // namespace lampc::cli
