// JSON-RPC: the start and end of a session, and the way from a message to what handles it.
#include "requests.h"
#include "server.h"
#include <string.h>

typedef enum {
  ERROR_PARSE = -32700,
  ERROR_INVALID_REQUEST = -32600,
  ERROR_UNKNOWN_METHOD = -32601,
  ERROR_INVALID_PARAMS = -32602,
  ERROR_NOT_INITIALIZED = -32002,
  ERROR_REQUEST_FAILED = -32803,
} ErrorCode;

enum { ESCAPE_BYTES = sizeof "\\u0000" - 1 };

typedef enum {
  NEEDS_NOTHING,
  NEEDS_DOCUMENT,
  NEEDS_POSITION,
  NEEDS_ANALYSIS,
  NEEDS_NEW_ANALYSIS, // it is compared with new ones, and not every editor reports a file's change
} Needs;

typedef struct {
  const char *name;
  Answer *answer;
  Needs needs; // each takes in those before it
} Method;

static const Method METHODS[] = {
    {"textDocument/hover", navigation_hover, NEEDS_ANALYSIS},
    {"textDocument/definition", navigation_definition, NEEDS_ANALYSIS},
    {"textDocument/documentHighlight", navigation_highlights, NEEDS_ANALYSIS},
    {"textDocument/references", navigation_references, NEEDS_NEW_ANALYSIS},
    {"textDocument/prepareRename", rename_prepare, NEEDS_ANALYSIS},
    {"textDocument/rename", rename_perform, NEEDS_NEW_ANALYSIS},
    {"textDocument/signatureHelp", signatures_help, NEEDS_ANALYSIS},
    {"textDocument/completion", completion_list, NEEDS_POSITION},
    {"textDocument/documentSymbol", outline_document, NEEDS_DOCUMENT},
    {"textDocument/formatting", formatting_edits, NEEDS_DOCUMENT},
    {"workspace/symbol", outline_workspace, NEEDS_NOTHING},
};

static const struct {
  const char *name;
  Notice *notice;
} NOTIFICATIONS[] = {
    {"textDocument/didOpen", sync_open},
    {"textDocument/didChange", sync_change},
    {"textDocument/didSave", sync_save},
    {"textDocument/didClose", sync_close},
    {"workspace/didChangeWatchedFiles", sync_files},
    {"workspace/didChangeWorkspaceFolders", sync_folders},
};

// A `change` of 2 asks for edits, and not the whole text each time.
static const char CAPABILITIES[] =
    "{\"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": {}},"
    " \"hoverProvider\": true,"
    " \"definitionProvider\": true,"
    " \"documentHighlightProvider\": true,"
    " \"referencesProvider\": true,"
    " \"renameProvider\": {\"prepareProvider\": true},"
    " \"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
    " \"completionProvider\": {\"triggerCharacters\": [\".\"]},"
    " \"documentSymbolProvider\": true,"
    " \"documentFormattingProvider\": true,"
    " \"workspaceSymbolProvider\": true,"
    " \"workspace\": {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": true}}}";

// Takes `result` over.
static void reply(Server *server, json_t *id, json_t *result) {
  server_send(server, json_pack("{sO so?}", "id", id, "result", result));
}

static void refuse(Server *server, json_t *id, ErrorCode code, const char *message) {
  server_send(server, json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message",
                                protocol_text(message)));
}

static json_t *initialize(Server *server, const json_t *params) {
  json_t *folders = server->workspace.folders;
  size_t index;
  const json_t *folder;
  json_array_foreach(json_object_get(params, "workspaceFolders"), index, folder) {
    json_object_set_new(folders, protocol_string(folder, "uri"), json_true());
  }
  json_object_set_new(folders, protocol_string(params, "rootUri"), json_true());
  const json_t *options = json_object_get(params, "initializationOptions");
  server->proves_on_save = !json_is_false(json_object_get(options, "proveOnSave"));
  server->phase = PHASE_RUNNING;
  return json_pack("{so s{ss ss}}", "capabilities", json_loads(CAPABILITIES, 0, NULL), "serverInfo",
                   "name", "withy", "version", WITHY_VERSION);
}

static bool is_position(const json_t *position) {
  return json_is_integer(json_object_get(position, "line")) &&
         json_is_integer(json_object_get(position, "character"));
}

// Gives what is wrong with the parameters, or null.
static const char *prepare(Server *server, Request *request, Needs needs) {
  if (needs < NEEDS_DOCUMENT) return NULL;
  request->path = sync_path(request->arena, request->params);
  if (!request->path) return "`textDocument.uri` must be a string";
  if (!workspace_can_read(request->workspace, request->path)) {
    return "the document is neither open nor a plain file";
  }
  if (needs < NEEDS_POSITION) return NULL;
  if (!is_position(json_object_get(request->params, "position"))) {
    return "`position` must have a `line` and a `character`, both integers";
  }
  if (needs < NEEDS_ANALYSIS) return NULL;
  if (needs == NEEDS_NEW_ANALYSIS) sync_forget_analysis(server);
  const Analysis *analysis = sync_analysis(server, request->path);
  request->analysis = analysis;
  if (analysis->tree) {
    request->use = analysis_use_at(analysis, request_offset(request, analysis->tree->source));
  }
  return NULL;
}

static void answer(Server *server, json_t *id, const Method *method, Request *request) {
  const char *mistake = prepare(server, request, method->needs);
  if (mistake) {
    refuse(server, id, ERROR_INVALID_PARAMS, mistake);
    return;
  }
  json_t *result = method->answer(request);
  if (request->refusal) {
    json_decref(result);
    refuse(server, id, ERROR_REQUEST_FAILED, request->refusal);
  } else {
    reply(server, id, result);
  }
}

static const Method *find_method(const char *name) {
  for (size_t i = 0; i < sizeof METHODS / sizeof *METHODS; i++) {
    if (strcmp(METHODS[i].name, name) == 0) return &METHODS[i];
  }
  return NULL;
}

static void handle_request(Server *server, Arena *arena, json_t *id, const char *name,
                           const json_t *params) {
  bool is_start = strcmp(name, "initialize") == 0;
  const Method *method = find_method(name);
  if (server->phase == PHASE_STARTING && is_start) {
    reply(server, id, initialize(server, params));
  } else if (server->phase == PHASE_STARTING) {
    refuse(server, id, ERROR_NOT_INITIALIZED, "`initialize` must come first");
  } else if (server->phase == PHASE_SHUT_DOWN || is_start) {
    refuse(server, id, ERROR_INVALID_REQUEST,
           is_start ? "`initialize` has been sent already" : "the server has shut down");
  } else if (strcmp(name, "shutdown") == 0) {
    server->phase = PHASE_SHUT_DOWN;
    proofs_cancel(&server->proof);
    reply(server, id, NULL);
  } else if (method) {
    answer(server, id, method, &(Request){arena, &server->workspace, .params = params});
  } else {
    refuse(server, id, ERROR_UNKNOWN_METHOD, "there is no such method");
  }
}

static void handle_notification(Server *server, Arena *arena, const char *name,
                                const json_t *params) {
  if (strcmp(name, "exit") == 0) server->has_exited = true;
  if (server->phase != PHASE_RUNNING) return;
  for (size_t i = 0; i < sizeof NOTIFICATIONS / sizeof *NOTIFICATIONS; i++) {
    if (strcmp(NOTIFICATIONS[i].name, name) == 0) NOTIFICATIONS[i].notice(server, arena, params);
  }
}

static void handle_message(Server *server, const json_t *message) {
  const char *name = protocol_string(message, "method");
  const json_t *params = json_object_get(message, "params");
  json_t *id = json_object_get(message, "id");
  bool has_id = json_is_integer(id) || json_is_string(id);
  // The server asks nothing, so it has no use for a response.
  if (!name && (json_object_get(message, "result") || json_object_get(message, "error"))) return;
  if (!name || (id && !has_id)) {
    refuse(server, has_id ? id : NULL, ERROR_INVALID_REQUEST,
           "a request is an object with a `method`, and an integer or a string for its `id`");
    return;
  }
  Arena *arena = arena_new();
  if (id) {
    handle_request(server, arena, id, name, params);
  } else {
    handle_notification(server, arena, name, params);
  }
  arena_free(arena);
}

// Which half of a surrogate pair the escape at `text` is: 1, 2, or 0 for neither.
static int surrogate_half(const char *text, const char *end) {
  if (end - text < ESCAPE_BYTES || strncasecmp(text, "\\ud", 3) != 0 || !text[3]) return 0;
  if (strchr("89abAB", text[3])) return 1;
  return strchr("cdefCDEF", text[3]) ? 2 : 0;
}

// An editor's text may hold half a pair. Jansson would refuse the edit, and every later one would
// then miss its place, so the half becomes U+FFFD, which is as wide.
static void mend_surrogates(char *text, const char *end) {
  while (text < end) {
    int half = surrogate_half(text, end);
    if (half == 1 && surrogate_half(text + ESCAPE_BYTES, end) == 2) {
      text += 2 * ESCAPE_BYTES;
      continue;
    }
    if (half != 0) memcpy(text, (char[]){'\\', 'u', 'F', 'F', 'F', 'D'}, ESCAPE_BYTES);
    text += *text == '\\' && text + 1 < end ? 2 : 1;
  }
}

static void handle_body(Server *server, Frame frame) {
  mend_surrogates(frame.body, frame.body + frame.length);
  json_error_t error;
  json_t *message = json_loadb(frame.body, frame.length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
  if (message) {
    handle_message(server, message);
    json_decref(message);
  } else {
    refuse(server, NULL, ERROR_PARSE, error.text);
  }
}

void messages_handle(Server *server, Frame frame) {
  switch (frame.kind) {
  case FRAME_NONE: break;
  case FRAME_MESSAGE: handle_body(server, frame); break;
  case FRAME_MALFORMED:
    refuse(server, NULL, ERROR_PARSE, "a message needs a `Content-Length` header");
    break;
  case FRAME_OVERSIZED:
    refuse(server, NULL, ERROR_INVALID_REQUEST, "a message may have at most 128 MiB");
    break;
  }
}
