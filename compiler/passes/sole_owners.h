// sole_owners.h: finds the buffers that certainly have one owner, so that writes need not ask.
#ifndef WITHY_PASSES_SOLE_OWNERS_H
#define WITHY_PASSES_SOLE_OWNERS_H
#include "ir/ir.h"

// Sets `is_proved` on each `unique` and `reserve` of such a buffer. Runs after ownership inference.
void sole_owners_prove(IrProgram *program);

#endif
