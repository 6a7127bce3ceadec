# These install or package the built tree, and use it from a temporary directory. None of them compiles lampc.
if(NOT LAMPC_INSTALL)
    message(FATAL_ERROR "The tests install lampc, so they need LAMPC_INSTALL.")
endif()

function(lampc_add_script_test name script)
    add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_property(TEST ${name} PROPERTY ENVIRONMENT "LAMPC_SOURCE_DIR=${PROJECT_SOURCE_DIR}"
                 "LAMPC_BUILD_DIR=${PROJECT_BINARY_DIR}" "LAMPC_PROGRAM=$<TARGET_FILE:lampc>")
endfunction()

lampc_add_script_test(cmake_ninja rebuild.sh Ninja)
lampc_add_script_test(cmake_make rebuild.sh "Unix Makefiles")
lampc_add_script_test(cmake_example example.sh)
lampc_add_script_test(tutorial tutorial.sh)
lampc_add_script_test(cmake_fetch fetch.sh)
lampc_add_script_test(cmake_package package.sh)
set_tests_properties(cmake_package PROPERTIES SKIP_RETURN_CODE 77)
lampc_add_script_test(manual_and_completions options.sh)
