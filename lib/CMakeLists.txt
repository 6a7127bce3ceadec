# lampc_add_library(<directory> [PUBLIC <dependency>...] [PRIVATE <dependency>...]) defines lampc_<directory>.
# A library may include only the libraries that precede it in this file; tests/architecture enforces that.
function(lampc_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "PUBLIC;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    if(arg_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX "/${name}/(${arg_EXCLUDE})\\.cpp$")
    endif()
    add_library(lampc_${name} STATIC ${sources})
    target_link_libraries(lampc_${name} PUBLIC ${arg_PUBLIC} PRIVATE lampc_warnings ${arg_PRIVATE})
    set_property(GLOBAL APPEND PROPERTY LAMPC_LIBRARIES ${name})
endfunction()

if(LAMPC_HAS_PREVIEW)
    set(unused_preview_sources unavailable)
else()
    set(unused_preview_sources "gl_context|image|render")
endif()

lampc_add_library(support PUBLIC fmt::fmt PRIVATE Threads::Threads)
lampc_add_library(platform PUBLIC lampc_support PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
lampc_add_library(source PUBLIC lampc_platform PRIVATE nlohmann_json::nlohmann_json)
lampc_add_library(ir PUBLIC lampc_source spirv-cross-core PRIVATE SPIRV-Tools-opt)
lampc_add_library(asset PUBLIC lampc_source glm::glm
                  PRIVATE nlohmann_json::nlohmann_json protobuf::libprotobuf PkgConfig::inih)
lampc_add_library(program PUBLIC lampc_asset lampc_ir)
lampc_add_library(glslang PUBLIC lampc_program
                  PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
lampc_add_library(frontend PUBLIC lampc_glslang)
lampc_add_library(backend PUBLIC lampc_glslang spirv-cross-msl spirv-cross-hlsl spirv-cross-glsl)
lampc_add_library(codegen PUBLIC lampc_backend PRIVATE nlohmann_json::nlohmann_json)
lampc_add_library(compiler PUBLIC lampc_codegen lampc_frontend)
lampc_add_library(preview PUBLIC lampc_compiler EXCLUDE "${unused_preview_sources}")
lampc_add_library(driver PUBLIC lampc_preview)

target_include_directories(lampc_support PUBLIC .)
target_include_directories(lampc_support SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(lampc_support PUBLIC LAMPC_VERSION="${PROJECT_VERSION}" SPV_ENABLE_UTILITY_CODE)
if(LAMPC_HAS_PREVIEW)
    target_include_directories(lampc_preview SYSTEM PUBLIC "${EGL_INCLUDE_DIR}" "${GL_INCLUDE_DIR}" "${STB_INCLUDE_DIR}")
endif()

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/effects/*" "${PROJECT_SOURCE_DIR}/schemas/*" "${PROJECT_SOURCE_DIR}/starter/*")
lampc_embed(lampc_support ${embedded} docs/explanations.md lib/asset/light_packing.h)

# glslang and SPIRV-Tools report their versions at run time. SPIRV-Cross does not, so its libraries are hashed.
file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS *.cpp *.h)
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/")
lampc_add_build_digest(lampc_compiler ${all_sources} ${embedded} "${PROJECT_SOURCE_DIR}/CMakeLists.txt"
    $<TARGET_FILE:spirv-cross-core> $<TARGET_FILE:spirv-cross-glsl> $<TARGET_FILE:spirv-cross-hlsl>
    $<TARGET_FILE:spirv-cross-msl>)
