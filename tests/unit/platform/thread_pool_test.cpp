#include "platform/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <stdexcept>
#include <vector>

#include <doctest/doctest.h>

namespace {

TEST_CASE("ThreadPool runs each iteration of nested loops exactly once") {
    constexpr size_t size = 20;
    lampc::ThreadPool pool(4);
    std::vector<std::atomic<int>> run_counts(size * size);
    pool.for_each(size,
                  [&](size_t row) { pool.for_each(size, [&](size_t column) { ++run_counts[row * size + column]; }); });
    CHECK(std::ranges::all_of(run_counts, [](const std::atomic<int>& count) { return count == 1; }));
}

TEST_CASE("ThreadPool rethrows an exception on the calling thread") {
    lampc::ThreadPool pool(4);
    const auto throw_at_index_3 = [](size_t index) {
        if (index == 3) throw std::runtime_error("index 3");
    };
    CHECK_THROWS_WITH(pool.for_each(8, throw_at_index_3), "index 3");
}

}  // namespace
