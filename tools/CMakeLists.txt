# The `withy` command. It finds lib/withy by its own path.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(withy ${sources})
target_compile_definitions(withy PRIVATE WITHY_VERSION="${PROJECT_VERSION}")
target_link_libraries(withy PRIVATE withy_backend Threads::Threads)
set_target_properties(withy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(withy withy_runtimes)

# A link, so that an edit to the library needs no build.
file(MAKE_DIRECTORY ${WITHY_HOME})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/std ${WITHY_HOME}/std SYMBOLIC)

install(TARGETS withy DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/std DESTINATION lib/withy FILES_MATCHING PATTERN *.wy)
