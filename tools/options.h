// options.h: what the command line asks for.
#ifndef WITHY_TOOLS_OPTIONS_H
#define WITHY_TOOLS_OPTIONS_H
#include "compile.h"

typedef enum {
  STATUS_SUCCESS = 0,
  STATUS_FAILURE = 1,
  STATUS_USAGE = 2,
} Status;

typedef enum { SANITIZE_NONE, SANITIZE_ADDRESS, SANITIZE_THREAD } Sanitizer;

typedef enum { STAGE_NONE, STAGE_C, STAGE_IR, STAGE_SELECTORS, STAGE_STEPS, STAGE_SMT } Stage;

typedef struct {
  const char *command, *file;
  Paths operands;     // all the words after the command; `file` is the first
  const char *output; // null without -o
  char **arguments;   // those after `--`, ended by null; null if there is no `--`
  Sanitizer sanitizer;
  Stage emit;
  uint32_t solver_seconds; // 0 without --timeout
  bool is_release, is_verified, is_library, wants_json, wants_help, wants_version;
  bool only_checks, wants_std;
} Options;

// Returns false after it has reported wrong usage.
bool options_parse(int argc, char **argv, Options *options);

#endif
