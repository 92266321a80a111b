// fold.h: what can be said of one instruction from its operands alone.
#ifndef WITHY_PASSES_FOLD_H
#define WITHY_PASSES_FOLD_H
#include "ir/ir.h"

// A value that the one result of this instruction always equals, so that it may go; else null.
IrValue *fold_result(IrProgram *program, const IrInstruction *instruction);
// Whether an instruction with no result does nothing.
bool fold_is_idle(const IrInstruction *instruction);

#endif
