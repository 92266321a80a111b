// continuation.h: what a function does after a call, if that is only to build its result.
// Such code has no effects and does not look at the call's results, so it may run before the call.
#ifndef WITHY_PASSES_CONTINUATION_H
#define WITHY_PASSES_CONTINUATION_H
#include "ir/build.h"

typedef struct {
  IrInstruction *call;
  IrInstructions steps; // up to the return, without the jumps between
  IrValues returned;
  Table arguments; // what each block parameter on the way stands for
} Continuation;

// Null unless the call is a tail call, or one modulo constructors. A function with a deep copy
// leaves the second sort of its own recursion to that.
Continuation *continuation_find(Arena *arena, IrInstruction *call);

// Whether it makes a cell or an object.
bool continuation_builds(const Continuation *continuation);

// Builds the steps, with a hole for each result of the call that they store. Sets `holes[i]` to
// the address for result i, if it is one of those. Returns the values to return, in which the
// call's own results stand for themselves.
IrValues continuation_build(Arena *arena, const Continuation *continuation, IrBuilder *builder,
                            IrValue **holes);

// Which of the call's results `value` is, or -1.
int32_t continuation_position(const Continuation *continuation, const IrValue *value);

#endif
