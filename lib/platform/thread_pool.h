#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <mutex>

#include <pthread.h>

namespace lampc {

// Unlike std::thread, has the same stack size on every system: enough for input at the nesting limits. The destructor
// joins it.
class Thread {
public:
    explicit Thread(std::function<void()> body);
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;
    ~Thread();

private:
    std::function<void()> body_;
    pthread_t handle_{};
};

// Runs parallel loops. Loops may nest, so the variants of one material use all threads just as many materials do.
class ThreadPool {
public:
    // Threads are started on demand.
    explicit ThreadPool(unsigned thread_count) : thread_count_(thread_count) {}
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    void for_each(size_t count, const std::function<void(size_t)>& body);

private:
    struct Loop {
        const std::function<void(size_t)>* body;
        size_t count;
        size_t depth;
        size_t started_count = 0;
        size_t finished_count = 0;
        std::exception_ptr exception;
    };

    // Runs one pending iteration, or returns false. It skips loops that are nested less deeply than `awaited_loop`,
    // which bounds the stack depth.
    bool run_iteration(std::unique_lock<std::mutex>& lock, const Loop* awaited_loop);
    void run_worker();

    unsigned thread_count_;
    std::mutex mutex_;
    std::condition_variable condition_;
    std::list<Loop*> pending_loops_;
    std::list<Thread> threads_;
    bool is_stopping_ = false;
};

}  // namespace lampc
