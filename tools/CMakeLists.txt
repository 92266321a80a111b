# The `withy` command. It finds lib/withy by its own path.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(withy ${sources})
# For a witness test: the same command, with trace kinds left out of selectors.
add_executable(withy_witness ${sources})
target_compile_definitions(withy_witness PRIVATE WITHY_WITNESS)
set_target_properties(withy_witness PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(command withy withy_witness)
  target_compile_definitions(${command} PRIVATE WITHY_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${command} PRIVATE withy_backend Threads::Threads)
  set_target_properties(${command} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(${command} withy_runtimes)
endforeach()

# A link, so that an edit to the library needs no build.
file(MAKE_DIRECTORY ${WITHY_HOME})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/std ${WITHY_HOME}/std SYMBOLIC)

install(TARGETS withy DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/std DESTINATION lib/withy FILES_MATCHING PATTERN *.wy)
