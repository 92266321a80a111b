// effects.h: which fields of classes each function may touch, and what follows from that.
#ifndef WITHY_PASSES_EFFECTS_H
#define WITHY_PASSES_EFFECTS_H
#include "ir/ir.h"

// Gives a lock to each field that might be touched while it is lent, and removes the lends and the
// checks of all the others.
void effects_place_locks(IrProgram *program);
// Sets each function's `writes`.
void effects_find_writes(IrProgram *program);

#endif
