# Each directory tests the library of the same name in-process, and is one CTest test.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
add_executable(lampc_unit_tests ${sources})
target_link_libraries(lampc_unit_tests PRIVATE lampc_test_support SPIRV-Tools-opt)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE libraries)
list(REMOVE_DUPLICATES libraries)
foreach(library IN LISTS libraries)
    lampc_add_test(unit_${library} lampc_unit_tests "--source-file=*/unit/${library}/*")
endforeach()
