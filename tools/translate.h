// translate.h: runs the compiler on the command line's file, and prints its diagnostics.
#ifndef WITHY_TOOLS_TRANSLATE_H
#define WITHY_TOOLS_TRANSLATE_H
#include "options.h"

// Appends what `goal` asks for to `out`. Returns false if there was an error.
bool translate_file(Arena *arena, const Options *options, CompileGoal goal, Text *out);

#endif
