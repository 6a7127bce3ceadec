#include "platform/spill_file.h"

#include <cerrno>
#include <system_error>
#include <utility>

namespace lampc {
namespace {

constexpr size_t max_bytes_in_memory = size_t{48} << 20;

void check_errno(bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category());
}

}  // namespace

void SpillFile::store_blob(Blob& blob) {
    const size_t size = blob.size();
    if (total_bytes_.fetch_add(size) + size <= max_bytes_in_memory) return;
    const std::string bytes = blob.get_bytes();
    const std::lock_guard lock(mutex_);
    if (!file_) {
        file_.reset(std::tmpfile());
        check_errno(file_ && std::setvbuf(file_.get(), nullptr, _IONBF, 0) == 0);
    }
    check_errno(std::fseek(file_.get(), file_size_, SEEK_SET) == 0 &&
                std::fwrite(bytes.data(), 1, size, file_.get()) == size);
    const long offset = std::exchange(file_size_, file_size_ + static_cast<long>(size));
    blob = Blob(blob.get_digest(), size, [this, offset, size] { return read_range(offset, size); });
}

std::string SpillFile::read_range(long offset, size_t size) {
    std::string bytes(size, '\0');
    const std::lock_guard lock(mutex_);
    check_errno(std::fseek(file_.get(), offset, SEEK_SET) == 0 &&
                std::fread(bytes.data(), 1, size, file_.get()) == size);
    return bytes;
}

}  // namespace lampc
