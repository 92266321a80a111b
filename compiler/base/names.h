// names.h: one copy of each name per compilation, so that names compare by address.
// Start a set as `Names names = {.arena = arena}`.
#ifndef WITHY_BASE_NAMES_H
#define WITHY_BASE_NAMES_H
#include "base/table.h"

typedef struct Names {
  Arena *arena;
  Table table;
  const struct Names *shared; // may be null. It outlives this set, and gets no more names.
} Names;

// The one NUL-terminated copy of these bytes.
const char *names_intern(Names *names, const char *bytes, size_t length);
const char *names_intern_string(Names *names, const char *string);

#endif
