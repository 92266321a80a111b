// requests.h: the editor's questions. Each group is answered in the file of its prefix.
#ifndef WITHY_TOOLS_LSP_REQUESTS_H
#define WITHY_TOOLS_LSP_REQUESTS_H
#include "analysis.h"
#include "protocol.h"

typedef struct {
  Arena *arena; // lasts until the reply is sent
  const Workspace *workspace;
  const json_t *params;
  const char *path;         // of the document, if the request has one
  const Analysis *analysis; // of that, if the answer needs it
  const Use *use;           // at the request's position, in that analysis; may be null
  const char *refusal;      // set by an answer that fails
} Request;

// Gives a new value. Null stands for JSON's.
typedef json_t *Answer(Request *request);

Answer navigation_hover, navigation_definition, navigation_highlights, navigation_references;
Answer rename_prepare, rename_perform;
Answer completion_list;
Answer signatures_help;
Answer outline_document, outline_workspace;
Answer formatting_edits;

static inline uint32_t request_offset(const Request *request, const Source *source) {
  return protocol_offset(request->workspace, source, json_object_get(request->params, "position"));
}

#endif
