// translate.h: runs the compiler on the command line's files, and prints its diagnostics.
#ifndef WITHY_TOOLS_TRANSLATE_H
#define WITHY_TOOLS_TRANSLATE_H
#include "options.h"

// What is done with a program that has no errors. It fails by returning false or by adding one.
typedef bool ProgramAction(Arena *arena, const Options *options, const Program *program,
                           Diags *diags, Compiled *out);

// These two return false if there was an error.
bool translate_with(Arena *arena, const Options *options, ProgramAction *action, Compiled *out);
// Fills `out` with the stage. STAGE_NONE only finds the errors.
bool translate_file(Arena *arena, const Options *options, Stage stage, Compiled *out);
// Appends all that decides the C of an executable, other than the source files.
void translate_describe(Arena *arena, const Options *options, Text *out);

#endif
