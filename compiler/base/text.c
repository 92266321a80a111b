#include "base/text.h"
#include "base/invariant.h"
#include <stdio.h>
#include <string.h>

enum { SMALLEST_CAPACITY = 64 };

// Makes room for `extra` bytes and a NUL.
static void reserve(Text *text, size_t extra) {
  size_t needed = text->length + extra + 1;
  if (text->bytes && needed <= text->capacity) return;
  text->capacity = needed < SMALLEST_CAPACITY ? SMALLEST_CAPACITY : needed * 2;
  char *grown = arena_alloc(text->arena, text->capacity);
  if (text->bytes) memcpy(grown, text->bytes, text->length);
  text->bytes = grown;
}

void text_append(Text *text, const char *bytes, size_t length) {
  reserve(text, length);
  if (length > 0) memcpy(text->bytes + text->length, bytes, length);
  text->length += length;
  text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }

void text_format(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  ASSERT(length >= 0, "a format could not be expanded");
  reserve(text, (size_t)length);
  va_start(arguments, format);
  vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
  va_end(arguments);
  text->length += (size_t)length;
}

const char *text_string(const Text *text) {
  if (!text->bytes) return "";
  text->bytes[text->length] = '\0'; // the owner may have lowered `length`
  return text->bytes;
}
