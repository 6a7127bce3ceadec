# Each file is one CTest test, which runs the executable as a user would.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(lampc_integration_tests ${sources})
target_link_libraries(lampc_integration_tests PRIVATE lampc_test_support)
add_dependencies(lampc_integration_tests lampc lampc_faults)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    lampc_add_test(${name} lampc_integration_tests "--source-file=*/${name}.cpp")
endforeach()

get_property(libraries GLOBAL PROPERTY LAMPC_LIBRARIES)
list(JOIN libraries "," libraries)
set_property(SOURCE architecture_test.cpp PROPERTY COMPILE_DEFINITIONS "LAMPC_LIBRARIES=\"${libraries}\"")
