// wants.h: how much the rest of the program cares to own each reference.
#ifndef WITHY_PASSES_WANTS_H
#define WITHY_PASSES_WANTS_H
#include "ir/ir.h"

typedef enum {
  WANT_NONE,     // it is only read. Such a buffer is never counted, so it may be a window
  WANT_RETAINED, // a buffer that may gain an owner for a while
  WANT_OWNED,    // it is stored, returned, changed or reused
} Want;

// By function, and then by value.
Want **wants_find(Arena *arena, const IrProgram *program);

#endif
