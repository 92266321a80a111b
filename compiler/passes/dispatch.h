// dispatch.h: turns calls through closures and trait objects into direct calls and switches.
#ifndef WITHY_PASSES_DISPATCH_H
#define WITHY_PASSES_DISPATCH_H
#include "ir/ir.h"

// Sends a call of a dispatcher straight to the right entry, if its receiver is made in plain sight.
void dispatch_resolve(IrInstruction *call);

typedef struct {
  IrFunctions functions;
  bool *is_made; // by kind
} DispatchUse;

// What the program can reach, where a dispatcher reaches only the kinds that such code makes.
DispatchUse dispatch_find_used(Arena *arena, const IrProgram *program);

// Gives each dispatcher in use a body that switches on those kinds, and returns them.
IrFunctions dispatch_expand(Arena *arena, IrProgram *program);

#endif
