// verify.h: checks on the IR, which find the compiler's own faults.
// Each gives a description of the first fault that it finds, or null.
#ifndef WITHY_IR_VERIFY_H
#define WITHY_IR_VERIFY_H
#include "ir/ir.h"

// Definitions come before their uses, and arguments fit their parameters.
const char *verify_structure(Arena *arena, const IrFunction *function);

// Every owned value is consumed once on each path, no borrow outlives a write, reuse, move or drop
// of its owner, and a cell is reused at most once.
const char *verify_ownership(Arena *arena, const IrFunction *function);

// Says what is wrong at `instruction`.
const char *verify_describe(Arena *arena, const IrInstruction *instruction, const char *fault);

#endif
