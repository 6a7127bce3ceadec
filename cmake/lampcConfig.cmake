include("${CMAKE_CURRENT_LIST_DIR}/lampcTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LampcEffects.cmake")
