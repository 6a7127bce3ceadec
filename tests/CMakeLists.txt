if(NOT LAMPC_HAS_PREVIEW)
    message(FATAL_ERROR "The tests draw with GL, so they need what `lampc preview` needs.")
endif()
find_package(doctest REQUIRED)

find_program(JSONSCHEMA_PROGRAM jsonschema REQUIRED NO_DEFAULT_PATH PATHS /usr/bin ENV PATH)
find_program(GLSLANG_PROGRAM NAMES glslang glslangValidator REQUIRED)

add_library(lampc_test_support STATIC support/main.cpp support/sandbox.cpp)
target_include_directories(lampc_test_support PUBLIC .)
target_compile_definitions(lampc_test_support PUBLIC
    LAMPC_PROGRAM="$<TARGET_FILE:lampc>" LAMPC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    JSONSCHEMA_PROGRAM="${JSONSCHEMA_PROGRAM}" GLSLANG_PROGRAM="${GLSLANG_PROGRAM}")
target_link_libraries(lampc_test_support PUBLIC lampc_driver doctest::doctest nlohmann_json::nlohmann_json lampc_warnings)
# The tests spend their time in lampc, so optimizing them would only slow the build.
target_compile_options(lampc_test_support PUBLIC $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

add_library(lampc_faults MODULE fault_injection/fault_injection.cpp)
target_link_libraries(lampc_faults PRIVATE lampc_warnings ${CMAKE_DL_LIBS})
# It is loaded before any sanitizer has started.
target_compile_options(lampc_faults PRIVATE -fno-sanitize=all)
target_link_options(lampc_faults PRIVATE -fno-sanitize=all)
target_compile_definitions(lampc_test_support PUBLIC FAULTS_LIBRARY="$<TARGET_FILE:lampc_faults>")

# A filter that matches no test case is a failure.
function(lampc_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 "
                                            ENVIRONMENT LAMPC_VALIDATE_PASSES=1)
endfunction()

add_subdirectory(unit)
add_subdirectory(integration)
add_subdirectory(conformance)
add_subdirectory(cmake)
add_subdirectory(fuzz)
