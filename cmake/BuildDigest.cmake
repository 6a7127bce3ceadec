# lampc_add_build_digest(<target> <file>...) defines `lampc::build_digest` as a hash of the files. It is part of every
# cache key, so two builds of lampc share entries exactly when they were built from the same code.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ "${LIST}" files)
    set(hashes "")
    foreach(file IN LISTS files)
        file(MD5 "${file}" hash)
        string(APPEND hashes "${hash}")
    endforeach()
    string(MD5 hash "${hashes}")
    file(WRITE "${OUTPUT}" "#include <string_view>\n\n"
                           "namespace lampc {\nextern const std::string_view build_digest = \"${hash}\";\n}\n")
    return()
endif()

function(lampc_add_build_digest target)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/build_digest.cpp")
    set(list "${CMAKE_CURRENT_BINARY_DIR}/build_digest-$<CONFIG>.txt")
    file(GENERATE OUTPUT "${list}" CONTENT "${ARGN}")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DLIST=${list}" "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS ${ARGN} "${list}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()
