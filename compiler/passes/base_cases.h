// base_cases.h: inlines the quick ways out of a recursive function where it calls itself.
// Half the calls on a tree are for its leaves.
#ifndef WITHY_PASSES_BASE_CASES_H
#define WITHY_PASSES_BASE_CASES_H
#include "ir/ir.h"

// Runs before tail calls become jumps, and leaves those calls alone.
void base_cases_inline(IrProgram *program, IrFunction *function);

#endif
