// variants.h: the copies of a function that differ in which of its cells they own.
#ifndef WITHY_PASSES_VARIANTS_H
#define WITHY_PASSES_VARIANTS_H
#include "passes/wants.h"

typedef struct {
  const IrFunction *source;
  IrFunction *function; // its values have the ids of the source's
} Variant;

typedef struct {
  Arena *arena;
  IrProgram *program;
  Want **wants;
  VEC(Variant) all; // in the order of first use; each starts with parameters and no body
  Table by_key;
  uint32_t *counts; // by source
} Variants;

Variants variants_new(Arena *arena, IrProgram *program);
// `is_lent` marks the parameters whose arguments the caller cannot give up; null marks none.
IrFunction *variants_choose(Variants *variants, const IrFunction *source, const bool *is_lent);

#endif
