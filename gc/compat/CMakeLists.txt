# libgc.so.1, in a folder of its own so that it never shadows the system's.
add_library(gc_compat SHARED allocate.c client.c finalize.c roots.c)
target_compile_definitions(gc_compat PRIVATE _GNU_SOURCE)
target_link_libraries(gc_compat PRIVATE wgc_pic)
target_link_options(gc_compat PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(gc_compat PROPERTIES
  OUTPUT_NAME gc SOVERSION 1 C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/wgc)
install(TARGETS gc_compat LIBRARY DESTINATION lib/wgc NAMELINK_SKIP)

# A sanitizer's red zones and fake frames are not a client's roots.
if(WGC_TESTS AND NOT WGC_SANITIZE AND NOT WITHY_SANITIZE)
  add_executable(gc_compat_test compat_test.c)
  target_link_libraries(gc_compat_test PRIVATE gc_compat cmocka Threads::Threads)
  add_test(NAME gc_compat_test COMMAND gc_compat_test)
  set_tests_properties(gc_compat_test PROPERTIES LABELS gc TIMEOUT 300)
endif()
