// inplace.h: refuses an `@inplace` function that may allocate when its input is unshared.
#ifndef WITHY_PASSES_INPLACE_H
#define WITHY_PASSES_INPLACE_H
#include "base/diag.h"
#include "ir/ir.h"

// Runs after reuse. What is allocated on the way to a panic does not count.
void inplace_check(const IrProgram *program, Diags *diags);

#endif
