find_package(Vulkan REQUIRED)

# The tests fill their buffers through the headers that this writes.
set(output "${CMAKE_CURRENT_BINARY_DIR}/out")
file(GLOB assets CONFIGURE_DEPENDS assets/*)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/assets" assets/*.material.json)
list(TRANSFORM headers REPLACE "(.*)\\.material\\.json" "${output}/include/\\1.h")
add_custom_command(
    OUTPUT built.stamp
    BYPRODUCTS ${headers}
    COMMAND lampc build "${CMAKE_CURRENT_SOURCE_DIR}/assets" --strict -o "${output}"
    COMMAND "${CMAKE_COMMAND}" -E touch built.stamp
    DEPENDS lampc ${assets}
    VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lampc_conformance ${sources} built.stamp)
target_include_directories(lampc_conformance SYSTEM PRIVATE "${output}/include")
target_compile_definitions(lampc_conformance PRIVATE CONFORMANCE_OUTPUT="${output}")
target_link_libraries(lampc_conformance PRIVATE lampc_test_support Vulkan::Vulkan)

set(LAMPC_WEBGPU_DIR "" CACHE PATH "Holds wgpu-native and npm's webgpu package, to run and validate WGSL in the tests")
if(LAMPC_WEBGPU_DIR)
    add_library(wgpu_native SHARED IMPORTED)
    set_target_properties(wgpu_native PROPERTIES IMPORTED_NO_SONAME ON IMPORTED_LOCATION
        "${LAMPC_WEBGPU_DIR}/lib/${CMAKE_SHARED_LIBRARY_PREFIX}wgpu_native${CMAKE_SHARED_LIBRARY_SUFFIX}")
    target_link_libraries(lampc_conformance PRIVATE wgpu_native)
    set_source_files_properties(run_wgsl.cpp PROPERTIES
        COMPILE_DEFINITIONS "WEBGPU_DIR=\"${LAMPC_WEBGPU_DIR}\"" COMPILE_OPTIONS "-isystem${LAMPC_WEBGPU_DIR}/include")
endif()

foreach(name effects fx language acceptance)
    lampc_add_test(conformance_${name} lampc_conformance "--source-file=*/${name}_test.cpp" --test-suite-exclude=browser,compilers,webgpu)
endforeach()
# tools/test chooses whether these run.
lampc_add_test(browser lampc_conformance --test-suite=browser)
lampc_add_test(webgpu lampc_conformance --test-suite=webgpu)
lampc_add_test(hosts lampc_conformance --test-suite=hosts)
lampc_add_test(compilers lampc_conformance --test-suite=compilers)
