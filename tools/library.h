// library.h: from a program's exports to a library for C.
//
// A library has a runtime of its own inside, and shows no symbol but its exports. So any number of
// them can be in one process.
#ifndef WITHY_TOOLS_LIBRARY_H
#define WITHY_TOOLS_LIBRARY_H
#include "options.h"

// A descriptor for reading the library. Negative if there was an error, which is reported.
// `soname` is null for a static one.
int library_open(Arena *arena, const Options *options, const char *soname, Text *header);

// An export with the name of a function of libc would be called in its place, by the runtime too.
void library_check_exports(const Program *program, Diags *diags);

#endif
