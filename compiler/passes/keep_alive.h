// keep_alive.h: keeps the address of each buffer where the collector can see it.
// Left alone, a C compiler may keep only `elements - 8 * low`, which points at nothing.
#ifndef WITHY_PASSES_KEEP_ALIVE_H
#define WITHY_PASSES_KEEP_ALIVE_H
#include "ir/ir.h"

// Puts a `keep_alive` wherever a buffer that has lived through a safepoint ends.
void keep_alive_insert(IrProgram *program, IrFunction *function);

#endif
