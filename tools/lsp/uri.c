#include "uri.h"
#include "check/inquiry/inquiry.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *escape(Arena *arena, const char *text, const char *kept) {
  Text escaped = {.arena = arena};
  for (; *text; text++) {
    if (isalnum((unsigned char)*text) || strchr(kept, *text)) {
      text_append(&escaped, text, 1);
    } else {
      text_format(&escaped, "%%%02X", (unsigned char)*text);
    }
  }
  return text_string(&escaped);
}

// A path cannot hold a NUL, so that one escape stays as it is.
static const char *unescape(Arena *arena, const char *text) {
  Text plain = {.arena = arena};
  while (*text) {
    bool is_escape =
        text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
    char byte = is_escape ? (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16) : '\0';
    text_append(&plain, byte ? &byte : text, 1);
    text += byte ? 3 : 1;
  }
  return text_string(&plain);
}

const char *uri_to_path(Arena *arena, const char *uri) {
  static const char *const LOCAL_STARTS[] = {"file:///", "file://localhost/"};
  for (size_t i = 0; i < sizeof LOCAL_STARTS / sizeof *LOCAL_STARTS; i++) {
    size_t length = strlen(LOCAL_STARTS[i]);
    if (strncasecmp(uri, LOCAL_STARTS[i], length) != 0) continue;
    return inquiry_real_path(arena, unescape(arena, uri + length - 1));
  }
  return arena_format(arena, "/%s", escape(arena, uri, "-._~:"));
}

const char *uri_from_path(Arena *arena, const char *path) {
  return arena_format(arena, "file://%s", escape(arena, path, "-._~/"));
}
