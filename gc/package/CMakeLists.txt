# The libraries that are installed, and the files by which pkg-config and CMake find them.
include(CMakePackageConfigHelpers)

# One object in which only the `wgc_` names are global. A client may well have a `gc_collect` too.
add_custom_command(OUTPUT wgc.o DEPENDS wgc_pic VERBATIM
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:wgc_pic> -o wgc.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=wgc_* wgc.o)
add_custom_target(wgc_object DEPENDS wgc.o)

add_library(wgc_static STATIC wgc.o)
add_library(wgc_shared SHARED wgc.o)
set_target_properties(wgc_static PROPERTIES EXPORT_NAME static)
set_target_properties(wgc_shared PROPERTIES EXPORT_NAME wgc VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
foreach(library wgc_static wgc_shared)
  add_dependencies(${library} wgc_object)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME wgc LINKER_LANGUAGE C)
  target_link_options(${library} PUBLIC -pthread)
  install(TARGETS ${library} EXPORT wgc DESTINATION lib COMPONENT wgc INCLUDES DESTINATION include)
endforeach()

configure_file(wgc.pc.in wgc.pc @ONLY)
write_basic_package_version_file(wgc-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ../include/wgc.h DESTINATION include COMPONENT wgc)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wgc.pc DESTINATION lib/pkgconfig COMPONENT wgc)
install(EXPORT wgc NAMESPACE wgc:: FILE wgc-config.cmake DESTINATION lib/cmake/wgc COMPONENT wgc)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wgc-config-version.cmake
  DESTINATION lib/cmake/wgc COMPONENT wgc)
