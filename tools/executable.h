// executable.h: from the command line's file to a program that can run.
#ifndef WITHY_TOOLS_EXECUTABLE_H
#define WITHY_TOOLS_EXECUTABLE_H
#include "options.h"

// A descriptor for reading the executable. Negative if there was an error, which is reported.
int executable_open(Arena *arena, const Options *options);
// The same, from C that the compiler has made.
int executable_from_code(Arena *arena, Sanitizer sanitizer, const Compiled *code);

#endif
