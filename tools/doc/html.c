#include "html.h"
#include <ctype.h>
#include <string.h>

void html_bytes(Text *out, const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) {
    switch (bytes[i]) {
    case '&': text_add(out, "&amp;"); break;
    case '<': text_add(out, "&lt;"); break;
    case '>': text_add(out, "&gt;"); break;
    case '"': text_add(out, "&quot;"); break;
    default: text_append(out, bytes + i, 1);
    }
  }
}

void html_text(Text *out, const char *text) { html_bytes(out, text, strlen(text)); }

static void percent_encode(Text *out, const char *text) {
  for (; *text; text++) {
    if (isalnum((uint8_t)*text) || strchr("._-", *text)) {
      text_append(out, text, 1);
    } else {
      text_format(out, "%%%02X", (uint8_t)*text);
    }
  }
}

const char *html_address(Arena *arena, const char *page, const char *anchor) {
  Text address = {.arena = arena};
  percent_encode(&address, page);
  if (anchor) {
    text_add(&address, "#");
    percent_encode(&address, anchor);
  }
  return text_string(&address);
}

void html_link(Text *out, const char *page, const char *anchor, const char *text) {
  text_format(out, "<a href=\"%s\">", html_address(out->arena, page, anchor));
  html_text(out, text);
  text_add(out, "</a>");
}
