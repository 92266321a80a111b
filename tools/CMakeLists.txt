# The `withy` command. It finds lib/withy by its own path.
file(GLOB sources CONFIGURE_DEPENDS *.c lsp/*.c)
list(FILTER sources EXCLUDE REGEX "/faults\\.c$")
add_library(withy_tools OBJECT ${sources})
target_compile_definitions(withy_tools PRIVATE WITHY_VERSION="${PROJECT_VERSION}")
target_link_libraries(withy_tools PUBLIC
  withy_backend withy_verify withy_format withy_doc jansson Threads::Threads)
add_executable(withy faults.c)
# For witness tests: the same command, with the fault that WITHY_FAULT names.
add_executable(withy_witness faults.c)
target_compile_definitions(withy_witness PRIVATE WITHY_WITNESS)
set_target_properties(withy_witness PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(command withy withy_witness)
  target_link_libraries(${command} PRIVATE withy_tools)
  set_target_properties(${command} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(${command} withy_runtimes)
endforeach()

# A link, so that an edit to the library needs no build.
file(MAKE_DIRECTORY ${WITHY_HOME})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/std ${WITHY_HOME}/std SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs/errors ${WITHY_HOME}/errors SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/doc/assets ${WITHY_HOME}/doc SYMBOLIC)

install(TARGETS withy DESTINATION bin)
install(DIRECTORY doc/assets/ DESTINATION lib/withy/doc)
# Every file of the prelude is read, so none may stay from an earlier version.
install(CODE [[file(REMOVE_RECURSE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/withy/std")]])
install(DIRECTORY ${PROJECT_SOURCE_DIR}/std DESTINATION lib/withy FILES_MATCHING PATTERN *.wy)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/errors DESTINATION lib/withy)
