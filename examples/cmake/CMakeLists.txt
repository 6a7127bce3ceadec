cmake_minimum_required(VERSION 3.22)
project(lit_scene LANGUAGES C CXX)

if(NOT COMMAND lampc_add_effects)
    find_package(lampc 0.1 REQUIRED)
endif()
find_package(OpenGL REQUIRED COMPONENTS EGL OpenGL)

lampc_add_effects(effects SOURCES assets TARGETS glsl EMBED STRICT)

add_executable(lit_scene main.cpp)
target_compile_features(lit_scene PRIVATE cxx_std_17)
target_link_libraries(lit_scene PRIVATE effects OpenGL::EGL OpenGL::OpenGL)
