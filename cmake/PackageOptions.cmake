# CPack reads this once for each generator. An archive bundles its shared libraries, whereas a .deb depends on them.
if(NOT CPACK_GENERATOR MATCHES "^(DEB|RPM)$" AND CPACK_INSTALL_CMAKE_PROJECTS)
    list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_dir)
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build_dir}" lampc libraries /)
endif()
