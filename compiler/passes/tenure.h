// tenure.h: on what terms a function has each of its references when it is defined.
#ifndef WITHY_PASSES_TENURE_H
#define WITHY_PASSES_TENURE_H
#include "ir/liveness.h"
#include "passes/wants.h"

typedef enum {
  TENURE_DERIVED, // borrowed for as long as what it came from is intact, and owned after that
  TENURE_OWNED,
  TENURE_FREE,    // intact for the whole call
  TENURE_FROZEN,  // an owned cell that is only read, and so is made free at once
  TENURE_EXPOSED, // a field of a class that is written while it is in use, and so is owned at once
} Tenure;

// By value. Also decides which parameters of blocks are owned, and finds the lenders of the others.
Tenure *tenure_find(Arena *scratch, IrProgram *program, const IrFunction *function,
                    const Liveness *liveness, const Want *wants);

#endif
