// wrappers.h: finds the cells that may be closures or trait objects with buffers in them.
// When such a cell dies it gives their counts back, or else reading through it would make the next
// update copy. Dropping any other cell of unknown kind stays free.
#ifndef WITHY_PASSES_WRAPPERS_H
#define WITHY_PASSES_WRAPPERS_H
#include "ir/ir.h"

// Sets `is_wrapper`, following cells through calls and jumps but not through memory.
void wrappers_find(IrProgram *program);

#endif
