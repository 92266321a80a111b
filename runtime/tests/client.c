#include "client.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAILED_EXPECTATION = 99, HANG_SECONDS = 120 };

static const wy_kind kinds[] = {
    [KIND_BYTES] = {.name = "bytes", .size = 1, .is_buffer = true},
    [KIND_WORDS] = {.name = "words", .size = 8, .is_buffer = true},
    [KIND_ROWS] = {.name = "rows", .size = ROW_SIZE, .cells = 1, .buffers = 1, .is_buffer = true},
    [KIND_UNITS] = {.name = "units", .is_buffer = true},
    [KIND_NODE] = {.name = "node", .size = NODE_SIZE, .cells = 2},
};

static void set_variables(const char *variables, FILE *stats) {
  static char words[256];
  snprintf(words, sizeof words, "WITHY_STATS=/proc/self/fd/%d %s", fileno(stats),
           variables ? variables : "");
  for (char *word = strtok(words, " "); word; word = strtok(NULL, " ")) putenv(word);
}

static _Noreturn void become_program(const client_program *client) {
  char *argv[6] = {"program"};
  int argc = 1;
  for (int i = 0; i < 4 && client->arguments[i]; i++) argv[argc++] = client->arguments[i];
  wy_program program = {.kinds = kinds,
                        .kind_count = sizeof kinds / sizeof *kinds,
                        .sites = client->sites,
                        .calls = client->calls,
                        .call_count = client->call_count,
                        .entry = client->entry};
  signal(SIGSEGV, SIG_DFL); // cmocka's handler would carry on with the next test
  alarm(HANG_SECONDS);
  _exit(wy_main(&program, argc, argv));
}

static void read_and_close(FILE *file, char *text, size_t size) {
  rewind(file);
  text[fread(text, 1, size - 1, file)] = '\0';
  fclose(file);
}

const client_result *client_run(int status, client_program program) {
  static client_result result;
  FILE *output = tmpfile();
  FILE *errors = tmpfile();
  FILE *stats = tmpfile();
  if (!output || !errors || !stats) abort();
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(errors), STDERR_FILENO);
    set_variables(program.variables, stats);
    become_program(&program);
  }
  int ending = 0;
  assert_int_equal(waitpid(child, &ending, 0), child);
  result.status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
  read_and_close(output, result.output, sizeof result.output);
  read_and_close(errors, result.errors, sizeof result.errors);
  read_and_close(stats, result.stats, sizeof result.stats);
  if (result.status != status) {
    fputs(result.errors, stderr);
    fail_msg("the status is %d, not %d", result.status, status);
  }
  return &result;
}

uint64_t client_stat(const client_result *result, const char *key) {
  char quoted[64];
  snprintf(quoted, sizeof quoted, "\"%s\": ", key);
  client_assert_contains(result->stats, quoted);
  return strtoull(strstr(result->stats, quoted) + strlen(quoted), NULL, 10);
}

void client_assert_contains(const char *text, const char *part) {
  if (!strstr(text, part)) fail_msg("`%s` is not in `%s`", part, text);
}

void client_fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
  _exit(FAILED_EXPECTATION);
}

void client_print(const char *line) { wy_print_line((const uint8_t *)line, (int64_t)strlen(line)); }

wy_ref client_node(wy_ref left, wy_ref right, int64_t value) {
  wy_ref node = wy_new(KIND_NODE, NODE_SIZE);
  WY_AT(wy_ref, node, NODE_LEFT) = left;
  WY_AT(wy_ref, node, NODE_RIGHT) = right;
  WY_AT(int64_t, node, NODE_VALUE) = value;
  return node;
}

void client_make_garbage(void) {
  for (int i = 0; i < 1000; i++) client_node(NULL, NULL, -1);
}
