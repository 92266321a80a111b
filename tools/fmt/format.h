// format.h: lays a source file out in Withy's one style. It touches no file and keeps no state.
#ifndef WITHY_TOOLS_FMT_FORMAT_H
#define WITHY_TOOLS_FMT_FORMAT_H
#include "base/diag.h"

typedef enum {
  FORMAT_DONE,
  FORMAT_SYNTAX_ERROR, // or too large a file; the errors are in `diags`
  FORMAT_FAULT,        // our own mistake: the result would have meant something else
} FormatStatus;

typedef struct {
  FormatStatus status;
  const char *text; // when done: the whole file, ended by a NUL, and living as long as the arena
  size_t length;
} Formatted;

Formatted format_source(Arena *arena, Diags *diags, const Source *source);

#endif
