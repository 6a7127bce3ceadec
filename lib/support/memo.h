#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "support/hash.h"

namespace lampc {

// Computes the result for each key once. Other threads that request the key wait for that result.
template <typename Result>
class Memo {
public:
    template <typename Compute>
    std::shared_ptr<const Result> get_or_compute(const Digest& key, const Compute& compute) {
        Entry& entry = get_entry(key);
        const std::lock_guard lock(entry.mutex);
        if (!entry.result) entry.result = std::make_shared<const Result>(compute());
        return entry.result;
    }

private:
    struct Entry {
        std::mutex mutex;
        std::shared_ptr<const Result> result;
    };

    Entry& get_entry(const Digest& key) {
        const std::lock_guard lock(mutex_);
        return entries_[key];
    }

    std::mutex mutex_;
    std::map<Digest, Entry> entries_;
};

}  // namespace lampc
