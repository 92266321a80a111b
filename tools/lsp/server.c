// `withy lsp`: the loop over standard input and output.
#include "server.h"
#include "../command.h"
#include "../files.h"
#include "../home.h"
#include "../report.h"
#include "../stack.h"
#include "base/invariant.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void server_send(Server *server, json_t *message) {
  json_object_set_new(message, "jsonrpc", json_string("2.0"));
  char *body = json_dumps(message, JSON_COMPACT);
  ASSERT(body, "a message holds only what JSON can say");
  char header[64];
  int header_length = snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n", strlen(body));
  bool is_sent = files_write(STDOUT_FILENO, header, (size_t)header_length) &&
                 files_write(STDOUT_FILENO, body, strlen(body));
  server->has_exited |= !is_sent;
  free(body);
  json_decref(message);
}

static void read_input(Server *server, FrameReader *reader) {
  char chunk[1 << 16];
  ssize_t length = read(STDIN_FILENO, chunk, sizeof chunk);
  if (length < 0 && (errno == EINTR || errno == EAGAIN)) return;
  server->has_exited |= length <= 0;
  const char *bytes = chunk;
  for (size_t count = (size_t)length; !server->has_exited && count > 0;) {
    messages_handle(server, frames_read(reader, &bytes, &count));
  }
}

static void *serve(void *argument) {
  Server *server = argument;
  FrameReader reader = {0};
  while (!server->has_exited) {
    struct pollfd sources[] = {
        {STDIN_FILENO, .events = POLLIN},
        {server->proof.document ? server->proof.channel : -1, .events = POLLIN}};
    bool has_work = sync_has_work(server);
    poll(sources, 2, has_work ? 0 : -1);
    if (sources[0].revents) {
      read_input(server, &reader);
    } else if (sources[1].revents) {
      proofs_collect(&server->proof);
    } else if (has_work) {
      sync_work(server);
    }
  }
  frames_release(&reader);
  proofs_cancel(&server->proof);
  return NULL;
}

Status command_lsp(Arena *arena, const Options *options) {
  if (options->operands.count > 0) {
    report_usage("`withy lsp` takes no file: the editor names them");
    return STATUS_USAGE;
  }
  const char *home = home_find(arena);
  if (!home) return STATUS_FAILURE;
  signal(SIGPIPE, SIG_IGN);
  const char *std_folder = inquiry_real_path(arena, arena_format(arena, "%s/std", home));
  Server server = {.workspace = {std_folder, .folders = json_object()}};
  stack_run_on_large(serve, &server);
  sync_forget_analysis(&server);
  while (server.workspace.documents) workspace_close(&server.workspace, server.workspace.documents);
  json_decref(server.workspace.folders);
  return server.phase == PHASE_SHUT_DOWN ? STATUS_SUCCESS : STATUS_FAILURE;
}
