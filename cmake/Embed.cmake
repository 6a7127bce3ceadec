# lampc_embed(<target> <file>...) compiles files, given relative to the project root, into the table
# of lib/support/embedded.h.
if(CMAKE_SCRIPT_MODE_FILE)
    set(entries "")
    string(REPLACE "|" ";" FILES "${FILES}")
    foreach(file IN LISTS FILES)
        file(READ "${ROOT}/${file}" text)
        string(APPEND entries "    {\"${file}\", R\"embedded(${text})embedded\"},\n")
    endforeach()
    file(WRITE "${OUTPUT}" "#include \"support/embedded.h\"\n\nstatic constexpr lampc::EmbeddedFile files[] = {\n${entries}};\n\n"
                           "std::span<const lampc::EmbeddedFile> lampc::get_embedded_files() { return files; }\n")
    return()
endif()

function(lampc_embed target)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp")
    list(JOIN ARGN "|" files)
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE paths)
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${files}" "-DOUTPUT=${output}"
                -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()
