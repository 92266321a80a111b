// lower.h: from the checked tree to IR, with one function for each instantiation that is reached.
#ifndef WITHY_IR_LOWER_H
#define WITHY_IR_LOWER_H
#include "base/diag.h"
#include "check/checked.h"
#include "ir/ir.h"

typedef struct {
  bool checks_contracts;
  bool ignores_trace_kinds; // see CompileOptions
} LowerOptions;

// The result is of no use if this adds an error to `diags`.
IrProgram *lower_program(Arena *arena, Diags *diags, const Program *program, LowerOptions options);

#endif
