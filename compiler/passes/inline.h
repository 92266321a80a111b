// inline.h: inlines calls, and resolves those through a closure or a trait object that is in sight.
// Functions are improved on demand, callees first, so one that nothing ends up calling costs
// nothing.
#ifndef WITHY_PASSES_INLINE_H
#define WITHY_PASSES_INLINE_H
#include "ir/ir.h"

// Afterwards every function that can be reached has a body, dispatchers included.
void inline_program(IrProgram *program);
// For the functions that no longer call themselves, now that their tail calls are jumps.
void inline_loops(IrProgram *program);
// Inlines the calls that are keys of `chosen`. The function must be simplified afterwards.
void inline_chosen(IrProgram *program, IrFunction *function, const Table *chosen);

#endif
