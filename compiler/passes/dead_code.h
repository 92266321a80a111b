// dead_code.h: removes the instructions and block parameters that nothing needs.
#ifndef WITHY_PASSES_DEAD_CODE_H
#define WITHY_PASSES_DEAD_CODE_H
#include "ir/ir.h"

// True if it removed any.
bool dead_code_remove(IrProgram *program, IrFunction *function);

// Keeps the values at the positions that `is_kept` marks.
void dead_code_filter(IrValues *values, const bool *is_kept);

#endif
