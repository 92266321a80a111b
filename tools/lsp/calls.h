// calls.h: the call whose parentheses hold the cursor. They need not be closed yet.
#ifndef WITHY_TOOLS_LSP_CALLS_H
#define WITHY_TOOLS_LSP_CALLS_H
#include "analysis.h"

typedef struct {
  const char *name; // null if it has none
  const char *label;
} CallParameter;

typedef struct {
  const Referent *callee;
  VEC(CallParameter) parameters;
  const char *result; // null if it is not worth showing
  uint32_t active;    // the parameter that is being given; may be past the last
} Call;

// False if there is none, or if what it calls is unknown.
bool calls_find_open(Arena *arena, const Analysis *analysis, uint32_t offset, Call *call);

#endif
