#include "emit/spelling.h"
#include "base/text.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char PREFIX[] = "wy$";

const char *spelling_encode(Arena *arena, const char *text, uint32_t number) {
  Text name = {.arena = arena};
  text_add(&name, PREFIX);
  for (; *text; text++) {
    int byte = (unsigned char)*text;
    if (isascii(byte) && (isalnum(byte) || byte == '_')) {
      text_append(&name, text, 1);
    } else {
      text_format(&name, "$%02x", byte);
    }
  }
  text_format(&name, "$%u", number);
  return text_string(&name);
}

void spelling_restore(char *name) {
  if (strncmp(name, PREFIX, strlen(PREFIX)) != 0) return;
  const char *end = strrchr(name, '$');
  char *out = name;
  for (const char *next = name + strlen(PREFIX); next < end; out++) {
    if (*next == '$' && end - next > 2) {
      *out = (char)strtol((char[]){next[1], next[2], '\0'}, NULL, 16);
      next += 3;
    } else {
      *out = *next++;
    }
  }
  *out = '\0';
}
