# Always compiled, so that it keeps up with the library. Linking it needs clang's libFuzzer.
add_library(lampc_fuzz_targets OBJECT fuzz.cpp)
target_link_libraries(lampc_fuzz_targets PUBLIC lampc_driver PRIVATE lampc_warnings)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(lampc_fuzz)
    target_link_libraries(lampc_fuzz PRIVATE lampc_fuzz_targets)
    target_link_options(lampc_fuzz PRIVATE -fsanitize=fuzzer)
endif()
