// constants.h: the order in which constants are worked out, before `main` starts.
#ifndef WITHY_PASSES_CONSTANTS_H
#define WITHY_PASSES_CONSTANTS_H
#include "ir/ir.h"

// Sets the program's `initialisers`. No constant depends on itself, but it may seem to through a
// closure or a trait object, and then all are marked lazy.
void constants_order(IrProgram *program);

#endif
