// compile.h: from a checked program to IR or C.
#ifndef WITHY_COMPILE_H
#define WITHY_COMPILE_H
#include "base/diag.h"
#include "check/checked.h"
#include "ir/lower.h"

typedef enum {
  COMPILE_CHECK, // only the errors that need instantiation, such as those of `@inplace`
  COMPILE_SELECTORS,
  COMPILE_IR,
  COMPILE_C,
} CompileGoal;

typedef struct {
  CompileGoal goal;
  LowerOptions lowering;
  bool verify_ir; // runs the IR and ownership checkers after every pass
  bool is_profiled;
} CompileOptions;

// The IR as `--emit=ir` shows it. It is of no use if the goal is only to check, or after an error.
IrProgram *compile_to_ir(Arena *arena, Diags *diags, const Program *program,
                         CompileOptions options);

typedef struct {
  Text text; // what the goal asks for
  bool is_debug;
  const Program *clean_program; // what it was made from, unless that drew a warning
  // The rest comes with C, and the last two only with a library's.
  FunctionVec imports; // the natives and the externs that it calls
  FunctionVec tests;   // by their numbers, in a build for tests
  VEC(const char *) exports;
  Text header;
} Compiled;

// Fills `out`, unless it adds an error to `diags`.
void compile_program(Arena *arena, Diags *diags, const Program *program, CompileOptions options,
                     Compiled *out);

#endif
