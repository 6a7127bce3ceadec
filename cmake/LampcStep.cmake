# Runs before and after lampc in the build rule of lampc_add_effects.
#
# Ninja runs a rule again for as long as one of its byproducts is missing, so an empty directory is created for each
# possible header that lampc did not write. Unlike an empty file, it hides no header further down the include path.
cmake_minimum_required(VERSION 3.22)

file(READ "${STATE}/headers" headers)
if(STEP STREQUAL "before")
    foreach(header IN LISTS headers)
        if(IS_DIRECTORY "${header}")
            string(REGEX REPLACE "[][*?]" "[\\0]" directory "${header}")
            file(GLOB contents "${directory}/*")
            if(NOT contents)
                file(REMOVE_RECURSE "${header}")
            endif()
        endif()
    endforeach()
    # The stamp has the start time, so that a file saved while lampc runs is newer.
    file(TOUCH "${STATE}/started")
else()
    foreach(header IN LISTS headers)
        if(NOT EXISTS "${header}")
            file(MAKE_DIRECTORY "${header}")
        endif()
    endforeach()
    # For Make, CMake adds each depfile to the earlier ones, so a deleted input would keep the rule stale permanently.
    file(REMOVE "${MERGED_DEPS}")
    file(RENAME "${STATE}/started" "${STATE}/stamp")
endif()
