// shallow.h: lets a recursion over a tree make plain calls while it is near the top of the stack.
//
// A constructor around a last call needs no stack, but its holes cost more than the call where the
// function has had to keep a frame anyway, for an earlier call of itself. Such a function keeps its
// calls, and hands over to a copy that makes them jumps once the stack is deep.
#ifndef WITHY_PASSES_SHALLOW_H
#define WITHY_PASSES_SHALLOW_H
#include "ir/ir.h"

// These go before and after the base cases are inlined.
void shallow_make_copies(IrProgram *program);
void shallow_hand_over(IrProgram *program, IrFunction *function);

#endif
