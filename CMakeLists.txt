cmake_minimum_required(VERSION 3.20)
project(withy VERSION 0.1.0 LANGUAGES C)

set(WITHY_SANITIZE "" CACHE STRING "Sanitizers for the compiler and the unit tests, as for -fsanitize")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -g)
endif()
add_compile_options(-Wall -Wextra -Werror)
add_compile_definitions(_GNU_SOURCE)
find_package(Threads REQUIRED)
enable_testing()

# The runtime comes first: its archives choose their own sanitizers.
add_subdirectory(runtime)

if(WITHY_SANITIZE)
  add_compile_options(-fsanitize=${WITHY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WITHY_SANITIZE})
endif()

add_subdirectory(gc)

# One stage of the compiler. It sees only the stages that it USES.
function(withy_add_stage name)
  cmake_parse_arguments(STAGE "" "" "FILES;USES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${STAGE_FILES})
  if(sources)
    add_library(${name} STATIC ${sources})
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${name} ${scope} compiler runtime/include gc/include)
  target_link_libraries(${name} ${scope} ${STAGE_USES})
endfunction()

withy_add_stage(withy_base FILES compiler/base/*.c USES xxhash utf8proc m)
withy_add_stage(withy_syntax FILES compiler/syntax/*.c USES withy_base)
withy_add_stage(withy_check FILES compiler/check/*.c compiler/check/*/*.c USES withy_syntax)
withy_add_stage(withy_backend
  FILES compiler/ir/*.c compiler/passes/*.c compiler/emit/*.c compiler/compil[e].c
  USES withy_check)

withy_add_stage(withy_verify FILES compiler/verify/*.c compiler/verify/*/*.c USES withy_check)
withy_add_stage(withy_format FILES tools/fmt/*.c USES withy_syntax)
withy_add_stage(withy_doc FILES tools/doc/*.c USES withy_syntax cmark jansson)

add_subdirectory(tools)
add_dependencies(withy gc_compat)
add_subdirectory(packaging)
add_subdirectory(tests/fuzz)

# Each NAME_test.c is a program. The other files beside them are support code that all share.
file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/*_test.c)
file(GLOB unit_support CONFIGURE_DEPENDS tests/unit/*.c)
list(FILTER unit_support EXCLUDE REGEX "_test\\.c$")
add_library(withy_unit_support INTERFACE)
target_link_libraries(withy_unit_support INTERFACE withy_backend withy_format cmocka Threads::Threads)
target_compile_definitions(withy_unit_support INTERFACE
  WITHY_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" WITHY_STD_FOLDER="${PROJECT_SOURCE_DIR}/std")
if(unit_support)
  add_library(withy_unit_shared STATIC ${unit_support})
  target_link_libraries(withy_unit_shared PUBLIC withy_unit_support)
endif()
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:withy_unit_shared> withy_unit_support)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
