// operands.h: works out what a command is to work on, from its operands and the project around it.
#ifndef WITHY_TOOLS_OPERANDS_H
#define WITHY_TOOLS_OPERANDS_H
#include "options.h"

typedef enum {
  TAKES_OWN_OPERANDS, // the command reads them itself; `file` is the first, if any
  TAKES_PROGRAM,      // a file, or else the project's main file
  TAKES_MODULES,      // a file, or else all the project's files
  TAKES_TESTS,        // the same, and then a filter
} Operands;

// Fills in the options' `file`, `project`, `other_files` and `filter`. Reports any failure.
Status operands_resolve(Arena *arena, Operands takes, Options *options);

#endif
