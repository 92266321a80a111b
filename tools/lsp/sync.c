#include "diagnostics.h"
#include "protocol.h"
#include "server.h"
#include "uri.h"
#include <string.h>

static const json_t *identifier_of(const json_t *params) {
  return json_object_get(params, "textDocument");
}

const char *sync_path(Arena *arena, const json_t *params) {
  const char *uri = protocol_string(identifier_of(params), "uri");
  return uri ? uri_to_path(arena, uri) : NULL;
}

static Document *find_document(Server *server, Arena *arena, const json_t *params) {
  const char *path = sync_path(arena, params);
  return path ? workspace_find(&server->workspace, path) : NULL;
}

// What has gone out of date

void sync_forget_analysis(Server *server) {
  analysis_free(server->analysis);
  server->analysis = NULL;
}

static bool depends_on(Arena *arena, const Document *document, const char *path) {
  return strcmp(document->path, path) == 0 ||
         json_object_get(document->dependencies, uri_from_path(arena, path));
}

static void note_new_text(Server *server, Arena *arena, const char *path) {
  sync_forget_analysis(server);
  for (Document *document = server->workspace.documents; document; document = document->next) {
    if (!depends_on(arena, document, path)) continue;
    if (server->proof.document == document) proofs_cancel(&server->proof);
    json_decref(document->verdicts);
    document->verdicts = NULL;
    document->wants_proof = false;
    document->is_stale = true;
  }
}

// A file that comes or goes may be the one that any import lacks.
static void note_new_files(Server *server) {
  sync_forget_analysis(server);
  for (Document *document = server->workspace.documents; document; document = document->next) {
    document->is_stale = true;
  }
}

// Notifications

static void publish(Server *server, const Document *document, json_t *diagnostics) {
  server_send(server, json_pack("{ss s{ss sI so}}", "method", "textDocument/publishDiagnostics",
                                "params", "uri", document->uri, "version", document->version,
                                "diagnostics", diagnostics));
}

static void read_version(Document *document, const json_t *params) {
  document->version = json_integer_value(json_object_get(identifier_of(params), "version"));
}

static bool has_same_text(const Source *first, const Source *second) {
  return first && second && strcmp(first->text, second->text) == 0;
}

// Opening or closing a file changes nothing for its importers, unless it differs from the disk's.
static void note_swap(Server *server, Arena *arena, const char *path, const Source *before) {
  if (!has_same_text(before, analysis_read(arena, &server->workspace, path))) {
    note_new_text(server, arena, path);
  }
  note_new_files(server);
}

void sync_open(Server *server, Arena *arena, const json_t *params) {
  const char *path = sync_path(arena, params);
  const json_t *text = json_object_get(identifier_of(params), "text");
  if (!path || !json_is_string(text)) return;
  Workspace *workspace = &server->workspace;
  const Source *before = analysis_read(arena, workspace, path);
  Document *document =
      workspace_find(workspace, path)
          ?: workspace_open(workspace, protocol_string(identifier_of(params), "uri"), path);
  workspace_edit(workspace, document, NULL, text);
  read_version(document, params);
  note_swap(server, arena, path, before);
}

void sync_change(Server *server, Arena *arena, const json_t *params) {
  Document *document = find_document(server, arena, params);
  if (!document) return;
  size_t index;
  const json_t *change;
  json_array_foreach(json_object_get(params, "contentChanges"), index, change) {
    const json_t *range = json_object_get(change, "range");
    const json_t *text = json_object_get(change, "text");
    if (!json_is_string(text)) continue;
    workspace_edit(&server->workspace, document, json_is_object(range) ? range : NULL, text);
  }
  read_version(document, params);
  note_new_text(server, arena, document->path);
}

void sync_save(Server *server, Arena *arena, const json_t *params) {
  Document *document = find_document(server, arena, params);
  if (!document) return;
  note_new_files(server);
  document->wants_proof = !workspace_is_library(&server->workspace, document->path);
}

void sync_close(Server *server, Arena *arena, const json_t *params) {
  Document *document = find_document(server, arena, params);
  if (!document) return;
  const char *path = arena_format(arena, "%s", document->path);
  const Source *before = analysis_read(arena, &server->workspace, path);
  if (server->proof.document == document) proofs_cancel(&server->proof);
  publish(server, document, json_array());
  workspace_close(&server->workspace, document);
  note_swap(server, arena, path, before);
}

void sync_files(Server *server, Arena *arena, const json_t *params) {
  size_t index;
  const json_t *change;
  json_array_foreach(json_object_get(params, "changes"), index, change) {
    const char *uri = protocol_string(change, "uri");
    const char *path = uri ? uri_to_path(arena, uri) : NULL;
    if (path && !workspace_find(&server->workspace, path)) note_new_text(server, arena, path);
  }
  note_new_files(server);
}

void sync_folders(Server *server, Arena *arena, const json_t *params) {
  (void)arena;
  const json_t *event = json_object_get(params, "event");
  size_t index;
  const json_t *folder;
  json_array_foreach(json_object_get(event, "removed"), index, folder) {
    json_object_del(server->workspace.folders, protocol_string(folder, "uri"));
  }
  json_array_foreach(json_object_get(event, "added"), index, folder) {
    json_object_set_new(server->workspace.folders, protocol_string(folder, "uri"), json_true());
  }
}

// Work

const Analysis *sync_analysis(Server *server, const char *path) {
  bool is_kept = server->analysis && strcmp(server->analysis->path, path) == 0;
  if (is_kept && workspace_find(&server->workspace, path)) return server->analysis;
  sync_forget_analysis(server);
  server->analysis = analysis_run(&server->workspace, (AnalysisPlan){.path = path});
  return server->analysis;
}

static void refresh(Server *server, Document *document) {
  const Analysis *analysis = sync_analysis(server, document->path);
  json_object_clear(document->dependencies);
  VEC_EACH (i, analysis->program->sources) {
    const Source *source = analysis->program->sources.items[i];
    if (source->is_std) continue;
    json_object_set_new(document->dependencies, uri_from_path(analysis->arena, source->path),
                        json_true());
  }
  json_t *diagnostics = diagnostics_list(&server->workspace, analysis);
  if (document->verdicts) json_array_extend(diagnostics, document->verdicts);
  document->is_stale = false;
  publish(server, document, diagnostics);
}

static Document *find_work(const Server *server) {
  for (Document *document = server->workspace.documents; document; document = document->next) {
    if (document->is_stale || (document->wants_proof && !server->proof.document)) return document;
  }
  return NULL;
}

bool sync_has_work(const Server *server) {
  return server->phase == PHASE_RUNNING && find_work(server);
}

void sync_work(Server *server) {
  Document *document = find_work(server);
  if (document->is_stale) {
    refresh(server, document);
    return;
  }
  document->wants_proof = false;
  proofs_start(&server->proof, &server->workspace, document, server->proves_on_save);
}
