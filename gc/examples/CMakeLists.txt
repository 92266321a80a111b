add_executable(wgc_first first.c)
target_link_libraries(wgc_first PRIVATE wgc)

file(GLOB sprig_sources CONFIGURE_DEPENDS sprig/*.c)
add_executable(sprig ${sprig_sources})
target_compile_definitions(sprig PRIVATE _GNU_SOURCE)
target_link_libraries(sprig PRIVATE wgc)
