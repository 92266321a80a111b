// simplify.h: folds constants and known cells, merges blocks, and removes what is then dead.
// It runs only before ownership is inferred. Afterwards no two loads of one field of one cell are
// in reach at once, which lets a single `open` hand that field over.
#ifndef WITHY_PASSES_SIMPLIFY_H
#define WITHY_PASSES_SIMPLIFY_H
#include "ir/ir.h"

void simplify_function(IrProgram *program, IrFunction *function);

#endif
