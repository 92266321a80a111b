// server.h: the state of `withy lsp`, and the parts of its loop.
//
// One thread does everything but proofs. It answers what has arrived, and only then checks the
// documents that have changed, so a burst of keystrokes costs one check.
#ifndef WITHY_TOOLS_LSP_SERVER_H
#define WITHY_TOOLS_LSP_SERVER_H
#include "analysis.h"
#include "frames.h"
#include "proofs.h"

typedef enum { PHASE_STARTING, PHASE_RUNNING, PHASE_SHUT_DOWN } Phase;

typedef struct {
  Workspace workspace;
  Analysis *analysis; // the latest, kept until something changes; or null
  ProofJob proof;
  Phase phase;
  bool proves_on_save, has_exited;
} Server;

// Takes the message over.
void server_send(Server *server, json_t *message);

// messages.c
void messages_handle(Server *server, Frame frame);

// sync.c: keeps the documents, and their diagnostics, in step with the editor.
typedef void Notice(Server *server, Arena *arena, const json_t *params);
Notice sync_open, sync_change, sync_save, sync_close, sync_files, sync_folders;
// Valid until the next call, or the next change.
const Analysis *sync_analysis(Server *server, const char *path);
void sync_forget_analysis(Server *server);
bool sync_has_work(const Server *server);
// Publishes one document's diagnostics, or starts one proof.
void sync_work(Server *server);
// Null if the parameters name no document.
const char *sync_path(Arena *arena, const json_t *params);

#endif
