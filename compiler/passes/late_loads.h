// late_loads.h: moves the load of a number down to the arithmetic that first needs it.
// All the leaves of a value are loaded at once, and the C compiler moves none past a check. Each
// would hold a register meanwhile, and could not become an operand in memory.
#ifndef WITHY_PASSES_LATE_LOADS_H
#define WITHY_PASSES_LATE_LOADS_H
#include "ir/ir.h"

// Runs once owners have been checked. A load passes only arithmetic, checks and other loads.
void late_loads_sink(IrProgram *program, IrFunction *function);

#endif
