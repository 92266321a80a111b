// reuse.h: lets a constructor take over the cell of a value that was just taken apart.
// Runs after ownership inference. It changes where a result is stored, never what it is.
#ifndef WITHY_PASSES_REUSE_H
#define WITHY_PASSES_REUSE_H
#include "ir/ir.h"

void reuse_pair_cells(IrProgram *program, IrFunction *function);
// Whether the cell that `made` takes over already holds this one of its leaves.
bool reuse_keeps_leaf(const IrInstruction *made, uint32_t leaf);

#endif
