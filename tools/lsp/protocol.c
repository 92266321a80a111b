#include "protocol.h"
#include "uri.h"
#include <string.h>
#include <utf8proc.h>

const char *protocol_string(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

size_t protocol_count(const json_t *object, const char *key) {
  json_int_t count = json_integer_value(json_object_get(object, key));
  return count > 0 ? (size_t)count : 0;
}

json_t *protocol_text(const char *text) {
  Text valid = {.arena = arena_new()};
  for (const char *end = text + strlen(text); text < end;) {
    utf8proc_int32_t character;
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text, end - text, &character);
    if (size > 0) text_append(&valid, text, (size_t)size);
    if (size <= 0) text_add(&valid, "\xEF\xBF\xBD");
    text += size > 0 ? size : 1;
  }
  json_t *string = json_string(text_string(&valid));
  arena_free(valid.arena);
  return string;
}

json_t *protocol_markdown(const char *text) {
  return json_pack("{ss so}", "kind", "markdown", "value", protocol_text(text));
}

// A character's first byte carries all of its units.
static size_t units_of(char byte) {
  uint8_t value = (uint8_t)byte;
  if ((value & 0xC0) == 0x80) return 0;
  return value >= 0xF0 ? 2 : 1;
}

size_t protocol_count_units(const char *text, size_t length) {
  size_t units = 0;
  for (size_t offset = 0; offset < length; offset++) units += units_of(text[offset]);
  return units;
}

size_t protocol_skip_units(const char *text, size_t length, size_t units) {
  size_t offset = 0;
  while (offset < length && text[offset] != '\n' && text[offset] != '\r' &&
         units_of(text[offset]) <= units) {
    units -= units_of(text[offset++]);
  }
  return offset;
}

uint32_t protocol_offset(const Workspace *workspace, const Source *source, const json_t *position) {
  size_t line = protocol_count(position, "line");
  size_t units = protocol_count(position, "character");
  if (line >= source->line_count) return source->length;
  if (line == 0 && units > 0 && workspace_has_mark(workspace, source->path)) units--;
  uint32_t start = source->line_starts[line];
  return start + (uint32_t)protocol_skip_units(source->text + start, source->length - start, units);
}

static json_t *position_of(const Workspace *workspace, const Source *source, uint32_t offset) {
  if (offset > source->length) offset = source->length;
  Position position = source_position(source, offset);
  uint32_t start = source->line_starts[position.line - 1];
  size_t units = offset - start;
  bool is_ascii = units == position.column - 1;
  if (!is_ascii) units = protocol_count_units(source->text + start, offset - start);
  if (position.line == 1 && workspace_has_mark(workspace, source->path)) units++;
  return json_pack("{si si}", "line", (int)position.line - 1, "character", (int)units);
}

json_t *protocol_range(const Workspace *workspace, Span span) {
  return json_pack("{so so}", "start", position_of(workspace, span.source, span.start), "end",
                   position_of(workspace, span.source, span.end));
}

json_t *protocol_uri(const Workspace *workspace, const char *path) {
  const Document *document = workspace_find(workspace, path);
  if (document) return json_string(document->uri);
  Arena *scratch = arena_new();
  json_t *uri = json_string(uri_from_path(scratch, path));
  arena_free(scratch);
  return uri;
}

json_t *protocol_location(const Workspace *workspace, Span span) {
  return json_pack("{so so}", "uri", protocol_uri(workspace, span.source->path), "range",
                   protocol_range(workspace, span));
}

json_t *protocol_edit(const Workspace *workspace, Span span, const char *text) {
  return json_pack("{so so}", "range", protocol_range(workspace, span), "newText",
                   protocol_text(text));
}
