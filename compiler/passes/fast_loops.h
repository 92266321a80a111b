// fast_loops.h: gives a counted loop a copy without its checks, which the C compiler can vectorise.
//
// The first round runs as it is, and so unshares the buffers. A guard then tests, with no effect,
// that no check would fail in the rounds to come. If so they run in the copy. The copy always ends
// by jumping back to the original's header, so a panic or an exit happens just where it would have.
#ifndef WITHY_PASSES_FAST_LOOPS_H
#define WITHY_PASSES_FAST_LOOPS_H
#include "ir/ir.h"

// Runs once owners have been checked, since the copy has none.
void fast_loops_add(IrProgram *program, IrFunction *function);

#endif
