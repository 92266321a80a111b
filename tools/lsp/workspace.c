#include "workspace.h"
#include "protocol.h"
#include <string.h>
#include <sys/stat.h>

Document *workspace_find(const Workspace *workspace, const char *path) {
  Document *document = workspace->documents;
  while (document && strcmp(document->path, path) != 0) document = document->next;
  return document;
}

static void unlink_document(Workspace *workspace, const Document *document) {
  Document **link = &workspace->documents;
  while (*link != document) link = &(*link)->next;
  *link = document->next;
}

static void link_first(Workspace *workspace, Document *document) {
  document->next = workspace->documents;
  workspace->documents = document;
}

Document *workspace_open(Workspace *workspace, const char *uri, const char *path) {
  Arena *arena = arena_new();
  Document *document = ARENA_NEW(arena, Document);
  *document = (Document){arena, arena_format(arena, "%s", uri), arena_format(arena, "%s", path),
                         .text.arena = arena_new(), .dependencies = json_object()};
  link_first(workspace, document);
  return document;
}

// A position past the end of its line, or of the text, stands for that end.
static size_t offset_of(const Text *text, const json_t *position) {
  const char *bytes = text_string(text);
  size_t offset = 0;
  for (size_t line = protocol_count(position, "line"); line > 0 && offset < text->length;) {
    char byte = bytes[offset++];
    if (byte == '\n' || (byte == '\r' && bytes[offset] != '\n')) line--;
  }
  return offset + protocol_skip_units(bytes + offset, text->length - offset,
                                      protocol_count(position, "character"));
}

void workspace_edit(Workspace *workspace, Document *document, const json_t *range,
                    const json_t *text) {
  const Text *old = &document->text;
  size_t start = range ? offset_of(old, json_object_get(range, "start")) : 0;
  size_t end = range ? offset_of(old, json_object_get(range, "end")) : old->length;
  if (end < start) end = start;
  Text edited = {.arena = arena_new()};
  text_append(&edited, text_string(old), start);
  text_append(&edited, json_string_value(text), json_string_length(text));
  text_append(&edited, text_string(old) + end, old->length - end);
  arena_free(old->arena);
  document->text = edited;
  unlink_document(workspace, document);
  link_first(workspace, document);
}

void workspace_close(Workspace *workspace, Document *document) {
  unlink_document(workspace, document);
  json_decref(document->dependencies);
  json_decref(document->verdicts);
  arena_free(document->text.arena);
  arena_free(document->arena);
}

bool workspace_can_read(const Workspace *workspace, const char *path) {
  struct stat status;
  return workspace_find(workspace, path) || (stat(path, &status) == 0 && S_ISREG(status.st_mode));
}

bool workspace_is_library(const Workspace *workspace, const char *path) {
  size_t length = strlen(workspace->std_folder);
  return strncmp(path, workspace->std_folder, length) == 0 && path[length] == '/';
}

bool workspace_has_mark(const Workspace *workspace, const char *path) {
  static const char MARK[] = "\xEF\xBB\xBF";
  const Document *document = workspace_find(workspace, path);
  return document && strncmp(text_string(&document->text), MARK, strlen(MARK)) == 0;
}
