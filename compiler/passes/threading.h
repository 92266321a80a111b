// threading.h: sends a jump straight to where the block that it enters would go on to.
// That block only tests a parameter, such as the tag of an `Option` that was just made.
#ifndef WITHY_PASSES_THREADING_H
#define WITHY_PASSES_THREADING_H
#include "ir/ir.h"

void threading_shorten_jumps(IrProgram *program, IrFunction *function);

#endif
