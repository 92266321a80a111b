// text.h: a growing string in an arena. Start one as `Text text = {.arena = arena}`.
#ifndef WITHY_BASE_TEXT_H
#define WITHY_BASE_TEXT_H
#include "base/arena.h"

typedef struct {
  Arena *arena;
  char *bytes;
  size_t length, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The contents, ended by a NUL. Valid until the next addition.
const char *text_string(const Text *text);

#endif
