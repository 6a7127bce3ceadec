cmake_minimum_required(VERSION 3.22)
project(lampc VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/LampcEffects.cmake)
if(LAMPC_EXECUTABLE AND NOT PROJECT_IS_TOP_LEVEL)
    # The parent project has a lampc already, and wants only lampc_add_effects.
    add_executable(lampc::lampc IMPORTED GLOBAL)
    set_target_properties(lampc::lampc PROPERTIES IMPORTED_LOCATION "${LAMPC_EXECUTABLE}")
    return()
endif()
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR AND NOT PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "When cross-compiling, set LAMPC_EXECUTABLE to a lampc that runs on this machine.")
endif()

option(LAMPC_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(LAMPC_BUILD_TESTS "Build the test suite" ${PROJECT_IS_TOP_LEVEL})
option(LAMPC_WERROR "Treat compiler warnings as errors" OFF)
option(LAMPC_PREVIEW "Build `lampc preview`, if its headers are found" ON)
option(LAMPC_MIMALLOC "Allocate with mimalloc" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/BuildDigest.cmake)
include(cmake/Embed.cmake)

add_library(lampc_warnings INTERFACE)
if(MSVC)
    target_compile_options(lampc_warnings INTERFACE /W4 /utf-8 $<$<BOOL:${LAMPC_WERROR}>:/WX>)
else()
    # Designated initialisers leave members at their defaults on purpose.
    target_compile_options(lampc_warnings INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                                                    $<$<BOOL:${LAMPC_WERROR}>:-Werror>)
endif()

add_subdirectory(lib)
add_subdirectory(tools/lampc)
if(LAMPC_INSTALL)
    include(cmake/Install.cmake)
endif()
if(LAMPC_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
