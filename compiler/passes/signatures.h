// signatures.h: takes out of every call what it need not pass or return.
// Lowering passes each leaf of a struct, returns each leaf of an `inout`, and adds flags and sites.
// Most of these are constant, come back unchanged, or are never read.
#ifndef WITHY_PASSES_SIGNATURES_H
#define WITHY_PASSES_SIGNATURES_H
#include "ir/ir.h"

// Puts the constant in place of a parameter that only ever receives that constant.
void signatures_spread_constants(IrProgram *program);
// Where a function always returns one of its parameters, its callers use their argument instead.
void signatures_bypass_results(IrProgram *program);
// Removes the parameters and results that nothing reads.
void signatures_remove_unused(IrProgram *program);

#endif
