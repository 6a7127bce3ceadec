include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The installed program looks for bundled libraries first, then where it was linked.
if(UNIX AND NOT APPLE)
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_BINDIR BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE bin_dir)
    file(RELATIVE_PATH bundle_dir "${bin_dir}" "${CMAKE_INSTALL_PREFIX}/lib/lampc")
    set_property(TARGET lampc APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bundle_dir}")
    set_target_properties(lampc PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
endif()

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/lampc")
install(TARGETS lampc EXPORT lampc RUNTIME_DEPENDENCY_SET libraries)
install(EXPORT lampc NAMESPACE lampc:: FILE lampcTargets.cmake DESTINATION "${package_dir}")
# The package contains nothing to link, so it is architecture-independent.
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/lampcConfigVersion.cmake"
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/lampcConfig.cmake cmake/LampcEffects.cmake cmake/LampcStep.cmake
              "${PROJECT_BINARY_DIR}/package/lampcConfigVersion.cmake"
        DESTINATION "${package_dir}")

install(DIRECTORY schemas DESTINATION "${CMAKE_INSTALL_DATADIR}/lampc")
# The manual links to the other directories.
install(DIRECTORY docs examples effects schemas DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES packaging/lampc.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES packaging/lampc.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME lampc)
install(FILES packaging/lampc.fish DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
# Debian's zsh looks in site-functions under /usr/local, but not under /usr.
install(CODE "
    set(lampc_zsh_dir site-functions)
    if(CMAKE_INSTALL_PREFIX MATCHES \"(^|/)usr/?$\" AND EXISTS /etc/debian_version)
        set(lampc_zsh_dir vendor-completions)
    endif()")
install(FILES packaging/lampc.zsh DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${lampc_zsh_dir}" RENAME _lampc)

# The optional `libraries` component, which the archive includes, bundles the non-system shared libraries.
install(RUNTIME_DEPENDENCY_SET libraries
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\." "^(api|ext)-ms-"
        POST_EXCLUDE_REGEXES "[/\\][Ss]ystem32[/\\]"
        LIBRARY DESTINATION lib/lampc COMPONENT libraries EXCLUDE_FROM_ALL
        RUNTIME COMPONENT libraries EXCLUDE_FROM_ALL)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    find_program(DPKG_SHLIBDEPS_PROGRAM dpkg-shlibdeps)
    if(DPKG_SHLIBDEPS_PROGRAM)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
    set(CPACK_PACKAGE_CONTACT "The lampc maintainers" CACHE STRING "The Maintainer field of the .deb")
    set(CPACK_PACKAGE_VENDOR lampc)
    set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Offline shader compiler and validator")
    set(CPACK_PACKAGE_DESCRIPTION "lampc checks lights, scenes and materials, compiles their GLSL for every
graphics API, and writes C headers that describe the buffer layouts.")
    set(CPACK_PACKAGE_FILE_NAME "lampc-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
    set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/cmake/PackageOptions.cmake")
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build(-[^/]*)?/")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_VERBATIM_VARIABLES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    if(LAMPC_HAS_PREVIEW)
        # The preview loads EGL when it runs, which dpkg-shlibdeps cannot see.
        set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgl1-mesa-dri")
    endif()
    include(CPack)
endif()
