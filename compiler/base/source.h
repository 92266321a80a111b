// source.h: source files, and places in them.
#ifndef WITHY_BASE_SOURCE_H
#define WITHY_BASE_SOURCE_H
#include "base/arena.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *path; // as diagnostics and panics show it
  const char *text;
  uint32_t length;
  const uint32_t *line_starts;
  uint32_t line_count;
  bool is_std; // part of the standard library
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

Position source_position(const Source *source, uint32_t offset);

#endif
