// An LD_PRELOAD library that counts the calls that modify the file system. Call number KILL_AT raises SIGKILL. From
// call number FULL_AT, writes fail with ENOSPC. An affected write stores half of its bytes first. With FAIL_TOUCH=1,
// setting a modification time fails with EPERM. With CRASH_IN_CROSS=1, SPIRV-Cross raises SIGSEGV when it starts.

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include <dlfcn.h>
#include <sys/types.h>

namespace {

long read_environment_number(const char* variable) {
    const char* text = std::getenv(variable);
    return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

template <typename Result, typename... Arguments>
Result call_real(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

enum class Fault : char { None, Kill, DiskFull };

Fault get_next_fault() {
    static std::atomic<long> call_count = 0;
    // Sanitizer runtimes call mkdir before the environment is initialized.
    if (read_environment_number("KILL_AT") == 0 && read_environment_number("FULL_AT") == 0) return Fault::None;
    const long call_index = ++call_count;
    if (call_index == read_environment_number("KILL_AT")) return Fault::Kill;
    return read_environment_number("FULL_AT") != 0 && call_index >= read_environment_number("FULL_AT") ? Fault::DiskFull
                                                                                                       : Fault::None;
}

int inject_fault(Fault fault) {
    if (fault == Fault::Kill) std::raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

// For calls that cannot fail with ENOSPC.
template <typename... Arguments>
int call_unless_killed(const char* name, Arguments... arguments) {
    return get_next_fault() == Fault::Kill ? inject_fault(Fault::Kill) : call_real<int>(name, arguments...);
}

}  // namespace

// Assembler labels avoid redeclaring these functions, which the C library declares with attributes.
extern "C" {
ssize_t intercept_write(int descriptor, const void* bytes, size_t size) __asm__("write");
int intercept_mkdir(const char* path, mode_t mode) __asm__("mkdir");
int intercept_rename(const char* from, const char* to) __asm__("rename");
int intercept_remove(const char* path) __asm__("remove");
int intercept_unlink(const char* path) __asm__("unlink");
char* intercept_nl_langinfo(int item) __asm__("nl_langinfo");
int intercept_utimensat(int directory, const char* path, const timespec* times, int flags) __asm__("utimensat");
}

ssize_t intercept_write(int descriptor, const void* bytes, size_t size) {
    const Fault fault = descriptor > 2 ? get_next_fault() : Fault::None;
    const auto written_size = call_real<ssize_t>("write", descriptor, bytes, fault == Fault::None ? size : size / 2);
    return fault == Fault::None ? written_size : inject_fault(fault);
}

int intercept_mkdir(const char* path, mode_t mode) { return call_unless_killed("mkdir", path, mode); }
int intercept_rename(const char* from, const char* to) { return call_unless_killed("rename", from, to); }
int intercept_remove(const char* path) { return call_unless_killed("remove", path); }
int intercept_unlink(const char* path) { return call_unless_killed("unlink", path); }

int intercept_utimensat(int directory, const char* path, const timespec* times, int flags) {
    if (read_environment_number("FAIL_TOUCH") == 0) return call_real<int>("utimensat", directory, path, times, flags);
    errno = EPERM;
    return -1;
}

// Only SPIRV-Cross calls this, to get the decimal separator.
char* intercept_nl_langinfo(int item) {
    if (read_environment_number("CRASH_IN_CROSS") == 1) std::raise(SIGSEGV);
    return call_real<char*>("nl_langinfo", item);
}
