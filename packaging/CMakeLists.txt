# `make install`, and the tarball and the Debian package of `make package`.
add_custom_target(installed)
add_dependencies(installed withy wgc_static wgc_shared gc_compat)

install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/withy)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
  DESTINATION share/doc/withy)

set(WITHY_MAINTAINER "Withy maintainers" CACHE STRING "The Debian package's maintainer")

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME withy-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT ${WITHY_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiled language for fast, parallel and proved programs")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The withy command, with its runtime and standard library, and libwgc, the\ngarbage collector.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# What the command itself loads is found by dpkg-shlibdeps. The rest is what programs are built with.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/install-packages --list programs
  OUTPUT_VARIABLE needed OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/scripts/install-packages)
string(REPLACE " " ", " needed ${needed})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, ${needed}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS z3)
include(CPack)
