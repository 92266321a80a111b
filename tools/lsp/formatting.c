// Formatting, as one edit over the lines that differ.
#include "../fmt/format.h"
#include "requests.h"
#include <string.h>

static bool starts_line(const char *text, size_t offset) {
  return offset == 0 || text[offset - 1] == '\n';
}

// With the line endings that the document has.
static const char *in_own_endings(const Request *request, const char *text, size_t length) {
  const Document *document = workspace_find(request->workspace, request->path);
  bool has_returns = document && strstr(text_string(&document->text), "\r\n");
  Text out = {.arena = request->arena};
  for (size_t offset = 0; offset < length; offset++) {
    if (has_returns && text[offset] == '\n') text_add(&out, "\r");
    text_append(&out, text + offset, 1);
  }
  return text_string(&out);
}

static json_t *edit_between(const Request *request, const Source *old, Formatted formatted) {
  const char *text = formatted.text;
  size_t start = 0;
  while (old->text[start] == text[start]) start++;
  while (!starts_line(text, start)) start--;
  size_t old_end = old->length;
  size_t end = formatted.length;
  while (old_end > start && end > start && old->text[old_end - 1] == text[end - 1]) {
    old_end--;
    end--;
  }
  while (old_end < old->length && !(starts_line(old->text, old_end) && starts_line(text, end))) {
    old_end++;
    end++;
  }
  return protocol_edit(request->workspace, (Span){old, (uint32_t)start, (uint32_t)old_end},
                       in_own_endings(request, text + start, end - start));
}

// A file that does not parse is left as it is. Its errors are on show already.
json_t *formatting_edits(Request *request) {
  const Source *source = analysis_read(request->arena, request->workspace, request->path);
  if (!source) return NULL;
  Formatted formatted = format_source(request->arena, diag_list_new(request->arena), source);
  if (formatted.status == FORMAT_FAULT) {
    request->refusal = "the formatter would have changed this file's meaning, which is its own bug";
  }
  if (formatted.status != FORMAT_DONE) return NULL;
  if (strcmp(formatted.text, source->text) == 0) return json_array();
  return json_pack("[o]", edit_between(request, source, formatted));
}
