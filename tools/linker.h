// linker.h: the libraries that a program's externs and natives name, and why a link has failed.
#ifndef WITHY_TOOLS_LINKER_H
#define WITHY_TOOLS_LINKER_H
#include "driver.h"

// What goes after the runtime on a command that links these functions.
Words linker_options(Arena *arena, FunctionVec imports);
// Whether they name libraries that the user may rebuild, unseen by the cache.
bool linker_uses_own_libraries(FunctionVec imports);
// Links small programs to find the libraries and symbols that are missing, and reports each at its
// declaration. `stem` starts the names of its scratch files. False if it has found any.
bool linker_check(Arena *arena, const Driver *driver, FunctionVec imports, const char *stem);

#endif
