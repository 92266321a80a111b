// options.h: what the command line asks for.
#ifndef WITHY_TOOLS_OPTIONS_H
#define WITHY_TOOLS_OPTIONS_H
#include "compile.h"

typedef enum {
  STATUS_SUCCESS = 0,
  STATUS_FAILURE = 1,
  STATUS_USAGE = 2,
  STATUS_PANIC = 101,
} Status;

typedef enum { SANITIZE_NONE, SANITIZE_ADDRESS, SANITIZE_THREAD } Sanitizer;

typedef enum { STAGE_NONE, STAGE_C, STAGE_IR, STAGE_SELECTORS, STAGE_STEPS, STAGE_SMT } Stage;

typedef struct {
  const char *command;
  Paths operands;     // all the words after the command
  const char *output; // null without -o
  char **arguments;   // those after `--`, ended by null; null if there is no `--`
  Sanitizer sanitizer;
  Stage emit;
  uint32_t timeout_seconds, jobs, seed, seed_count; // each is 0 if it is not given
  bool is_debug, is_profiled;
  bool is_release, is_verified, is_library, wants_json, wants_help, wants_version;
  bool is_for_tests, shows_output, only_checks, wants_std;
  // What operands.h makes of the operands:
  const char *file;    // the main one; null in a project that has none
  const char *project; // its folder, if the command is about a whole project; else null
  Paths other_files;
  const char *filter; // may be null
} Options;

// Returns false after it has reported wrong usage.
bool options_parse(int argc, char **argv, Options *options);

#endif
