// specialise.h: copies a function for a closure or trait object that its caller makes.
// The copy takes what the closure captured, so the caller's cell is usually never built.
#ifndef WITHY_PASSES_SPECIALISE_H
#define WITHY_PASSES_SPECIALISE_H
#include "ir/ir.h"

typedef struct {
  Arena *arena;
  IrProgram *program;
  Table copies, depths;
} Specialiser;

// Redirects one callee of a call or a fork to such a copy. False if there is nothing to gain.
bool specialise_call(Specialiser *specialiser, IrInstruction *call);

#endif
