// prefetch.h: fetches memory ahead of a function that walks a whole tree.
// A tree lies in the order in which it was built, children first. A walk moves up through that
// memory, but in zigzags that the processor's own prefetcher does not follow. Nor does it keep up
// with the returns from a deep recursion, so those fetch the stack.
#ifndef WITHY_PASSES_PREFETCH_H
#define WITHY_PASSES_PREFETCH_H
#include "ir/ir.h"

// Runs after tail calls have become jumps.
void prefetch_insert(IrProgram *program, IrFunction *function);

#endif
