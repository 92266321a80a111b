// foreign.h: what a program asks of C.
#ifndef WITHY_CHECK_FOREIGN_H
#define WITHY_CHECK_FOREIGN_H
#include "check/checked.h"

typedef struct {
  const char *name; // as for `-l`
  Span span;
} Library;
typedef VEC(Library) Libraries;

// Those that the function's `@link` attributes name.
Libraries foreign_libraries(Arena *arena, const Function *function);

#endif
