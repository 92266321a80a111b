// ownership.h: decides who owns each reference, and inserts `dup`, `drop`, `open` and `freeze`.
//
// A function that can use an owned cell is copied for the callers that can only lend one, so that
// passing a value never shares it. The program is left made of such variants.
#ifndef WITHY_PASSES_OWNERSHIP_H
#define WITHY_PASSES_OWNERSHIP_H
#include "ir/ir.h"

// Afterwards `checked` holds each `@inplace` function in use, in the variant that owns all it can.
void ownership_infer(IrProgram *program);

#endif
