// workspace.h: the editor's folders and its open documents.
#ifndef WITHY_TOOLS_LSP_WORKSPACE_H
#define WITHY_TOOLS_LSP_WORKSPACE_H
#include "base/text.h"
#include <jansson.h>
#include <stdbool.h>

typedef struct Document {
  Arena *arena; // holds all but the text, which has its own
  const char *uri, *path;
  Text text; // as the editor has it
  json_int_t version;
  json_t *dependencies; // the set of URIs that its last check read, as an object
  json_t *verdicts;     // the diagnostics from its last save, until something changes; or null
  bool is_stale;        // its diagnostics are due
  bool wants_proof;
  struct Document *next;
} Document;

typedef struct {
  const char *std_folder; // a real path
  json_t *folders;        // the set of their URIs, as an object
  Document *documents;    // the most recently changed first
} Workspace;

// Null unless it is open.
Document *workspace_find(const Workspace *workspace, const char *path);
// With no text yet.
Document *workspace_open(Workspace *workspace, const char *uri, const char *path);
// Replaces a range, or with a null one the whole text.
void workspace_edit(Workspace *workspace, Document *document, const json_t *range,
                    const json_t *text);
void workspace_close(Workspace *workspace, Document *document);

// It is open, or a plain file. A pipe might never end.
bool workspace_can_read(const Workspace *workspace, const char *path);
bool workspace_is_library(const Workspace *workspace, const char *path);
// Whether the text starts with a byte-order mark, which an editor counts and the compiler drops.
bool workspace_has_mark(const Workspace *workspace, const char *path);

#endif
