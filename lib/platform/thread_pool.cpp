#include "platform/thread_pool.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace lampc {
namespace {

// The nesting depth of `for_each` calls on this thread.
thread_local size_t current_depth = 0;

}  // namespace

Thread::Thread(std::function<void()> body) : body_(std::move(body)) {
    constexpr size_t stack_bytes = size_t{64} << 20;
    const auto run_body = [](void* self) -> void* {
        static_cast<Thread*>(self)->body_();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    const int error = pthread_create(&handle_, &attributes, run_body, this);
    pthread_attr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category());
}

Thread::~Thread() { pthread_join(handle_, nullptr); }

ThreadPool::~ThreadPool() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    condition_.notify_all();
    threads_.clear();
}

bool ThreadPool::run_iteration(std::unique_lock<std::mutex>& lock, const Loop* awaited_loop) {
    // Prefer `awaited_loop`, to avoid a deadlock, and then the oldest loop, which has the longest iterations.
    auto position = std::ranges::find(pending_loops_, awaited_loop);
    if (position == pending_loops_.end())
        position = std::ranges::find_if(pending_loops_, [&](const Loop* loop) {
            return awaited_loop == nullptr || loop->depth >= awaited_loop->depth;
        });
    if (position == pending_loops_.end()) return false;
    Loop& loop = **position;
    const size_t index = loop.started_count++;
    if (loop.started_count == loop.count) pending_loops_.erase(position);
    lock.unlock();

    const size_t outer_depth = std::exchange(current_depth, loop.depth + 1);
    std::exception_ptr exception;
    try {
        (*loop.body)(index);
    } catch (...) {
        exception = std::current_exception();
    }
    current_depth = outer_depth;

    lock.lock();
    if (exception) loop.exception = exception;
    if (++loop.finished_count == loop.count) condition_.notify_all();
    return true;
}

void ThreadPool::run_worker() {
    std::unique_lock lock(mutex_);
    while (!is_stopping_) {
        if (!run_iteration(lock, nullptr)) condition_.wait(lock);
    }
}

void ThreadPool::for_each(size_t count, const std::function<void(size_t)>& body) {
    if (count < 2 || thread_count_ < 2) {
        for (size_t i = 0; i < count; ++i) body(i);
        return;
    }
    Loop loop{&body, count, current_depth};
    std::unique_lock lock(mutex_);
    size_t pending_count = count;
    for (const Loop* pending_loop : pending_loops_) pending_count += pending_loop->count - pending_loop->started_count;
    while (threads_.size() + 1 < std::min<size_t>(thread_count_, pending_count))
        threads_.emplace_back([this] { run_worker(); });
    pending_loops_.push_back(&loop);
    condition_.notify_all();

    while (loop.finished_count < count) {
        if (!run_iteration(lock, &loop)) condition_.wait(lock);
    }
    if (loop.exception) std::rethrow_exception(loop.exception);
}

}  // namespace lampc
