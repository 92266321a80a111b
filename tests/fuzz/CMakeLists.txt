# Every build compiles the fuzzers, so that they are linted and keep up with the code. Only the
# build of fuzz.py links them: it sets WITHY_FUZZ_COMMAND to a `withy` that is already built.
foreach(name source_fuzzer format_fuzzer json_fuzzer frames_fuzzer mutate)
  add_library(${name}_object OBJECT ${name}.c)
  target_include_directories(${name}_object PRIVATE ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(${name}_object PUBLIC withy_base)
endforeach()
target_compile_definitions(source_fuzzer_object PRIVATE WITHY_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
if(NOT WITHY_FUZZ_COMMAND)
  return()
endif()

# Tracing comparisons slows the compiler several times over, and the seeds hold all its words.
foreach(stage withy_base withy_syntax withy_check withy_backend withy_format)
  target_compile_options(${stage} PRIVATE -g1 -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
endforeach()

function(withy_add_fuzzer name)
  add_executable(${name} $<TARGET_OBJECTS:${name}_object>)
  target_link_libraries(${name} PRIVATE ${ARGN} withy_base)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

withy_add_fuzzer(source_fuzzer mutate_object withy_backend)
withy_add_fuzzer(format_fuzzer mutate_object withy_format)
withy_add_fuzzer(frames_fuzzer)
target_sources(frames_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tools/lsp/frames.c)

set(json_library ${CMAKE_CURRENT_BINARY_DIR}/libjson_round_trip.a)
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/std/*.wy)
add_custom_command(OUTPUT ${json_library}
  COMMAND ${CMAKE_COMMAND} -E env WITHY_CHECK_LIBRARY=1
    "CC=${CMAKE_C_COMPILER} -fsanitize=fuzzer-no-link"
    ${WITHY_FUZZ_COMMAND} build --lib --sanitize=address
    ${CMAKE_CURRENT_SOURCE_DIR}/json_round_trip.wy -o ${json_library}
  DEPENDS json_round_trip.wy ${library_sources} ${WITHY_FUZZ_COMMAND}
  VERBATIM)
withy_add_fuzzer(json_fuzzer ${json_library} jansson gmp)
target_sources(json_fuzzer PRIVATE ${json_library})
target_link_options(json_fuzzer PRIVATE -Wl,--wrap=_exit)
