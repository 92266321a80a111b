# What compiled programs are built with: the headers, libbacktrace, and one archive of the runtime
# and the collector for each sanitizer, and one for `build --lib`. All of it goes in WITHY_HOME.
set(WITHY_HOME ${PROJECT_BINARY_DIR}/lib/withy)
set(WITHY_HOME ${WITHY_HOME} PARENT_SCOPE)

# libbacktrace comes with gcc, and clang finds it there too.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libbacktrace.a
  OUTPUT_VARIABLE backtrace OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT IS_ABSOLUTE ${backtrace})
  message(FATAL_ERROR "libbacktrace.a was not found; it comes with gcc")
endif()
get_filename_component(gcc_folder ${backtrace} DIRECTORY)
configure_file(${backtrace} ${WITHY_HOME}/libbacktrace.a COPYONLY)
configure_file(${gcc_folder}/include/backtrace.h backtrace/backtrace.h COPYONLY)

# Copies, so that the headers always match the archives.
file(GLOB headers CONFIGURE_DEPENDS include/*.h ${PROJECT_SOURCE_DIR}/gc/include/*.h)
foreach(header ${headers})
  get_filename_component(name ${header} NAME)
  configure_file(${header} ${WITHY_HOME}/include/${name} COPYONLY)
endforeach()
install(DIRECTORY ${WITHY_HOME}/include DESTINATION lib/withy)
configure_file(gdb/withy.py ${WITHY_HOME}/withy_gdb.py COPYONLY)
install(FILES ${WITHY_HOME}/libbacktrace.a ${WITHY_HOME}/withy_gdb.py DESTINATION lib/withy)

file(GLOB sources CONFIGURE_DEPENDS *.c actors/*.c events/*.c natives/*.c system/*.c
  ${PROJECT_SOURCE_DIR}/gc/src/*.c)
add_custom_target(withy_runtimes)
# A build for sanitizing the compiler has no need to repeat the other archives, or the tests.
set(variants plain)
if(NOT WITHY_SANITIZE)
  list(APPEND variants library address thread)
endif()
foreach(variant ${variants})
  set(archive withy_${variant})
  add_library(${archive} STATIC ${sources})
  set_target_properties(${archive} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${WITHY_HOME})
  target_include_directories(${archive} PUBLIC . include ${PROJECT_SOURCE_DIR}/gc/include)
  target_include_directories(${archive} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/backtrace)
  # Line tables only: every program links these, and a panic reads them.
  target_compile_options(${archive}
    PUBLIC -gdwarf-4 -fno-strict-aliasing -fstack-clash-protection -ffp-contract=off
    PRIVATE -g1 -ffunction-sections -fdata-sections)
  if(variant STREQUAL plain)
    target_compile_options(${archive} PRIVATE -ftls-model=local-exec)
  else()
    target_compile_options(${archive} PRIVATE -fPIC -fvisibility=hidden)
    set_target_properties(${archive} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  target_link_libraries(${archive} PUBLIC ${backtrace} gmp utf8proc m Threads::Threads)
  if(variant MATCHES "address|thread")
    target_compile_options(${archive} PUBLIC -fsanitize=${variant} -fno-omit-frame-pointer)
    target_link_options(${archive} PUBLIC -fsanitize=${variant})
  endif()
  add_dependencies(withy_runtimes ${archive})
  install(TARGETS ${archive} DESTINATION lib/withy)
endforeach()

if(NOT WITHY_SANITIZE)
  # ThreadSanitizer's record of open calls has no room for a deep recursion.
  target_compile_options(withy_thread PUBLIC
    "$<$<C_COMPILER_ID:GNU>:--param=tsan-instrument-func-entry-exit=0>"
    "$<$<C_COMPILER_ID:Clang>:SHELL:-mllvm -tsan-instrument-func-entry-exit=0>")
  add_subdirectory(tests)
endif()
