// source.h: source files, and places in them.
#ifndef WITHY_BASE_SOURCE_H
#define WITHY_BASE_SOURCE_H
#include "base/vec.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *path; // as diagnostics and panics show it
  const char *text;
  uint32_t length;
  const uint32_t *line_starts;
  uint32_t line_count;
  const uint32_t *block_characters; // how many come before each block, for columns in long lines
  bool is_std;                      // part of the standard library
} Source;

// The bytes start..end of a source.
typedef struct {
  const Source *source;
  uint32_t start, end;
} Span;

// Both count from 1. A column counts characters.
typedef struct {
  uint32_t line, column;
} Position;

typedef VEC(const char *) Paths;

enum { SOURCE_MAX_BYTES = 64 << 20 };

typedef struct Diags Diags;

// Reads a file. The text has no byte-order mark, has `\n` for each line ending, is valid UTF-8 and
// ends in its only NUL. Anything that cannot be read so gives one error and null. `asked_at` is
// where to report a file that cannot be opened: its `import`, or a zeroed span.
Source *source_load(Arena *arena, Diags *diags, const char *path, Span asked_at);
// The same, for bytes that are already in memory. They are copied.
Source *source_from_bytes(Arena *arena, Diags *diags, const char *path, const char *bytes,
                          size_t length);

Position source_position(const Source *source, uint32_t offset);

// From the start of `first` to the end of `last`.
static inline Span span_join(Span first, Span last) {
  return (Span){first.source, first.start, last.end};
}

#endif
